package main

import (
	"bufio"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"compendium/okf"
)

func newHashCommand() *cobra.Command {
	var where bundleFlags
	var rules okf.HashOptions
	var level int
	cmd := &cobra.Command{
		Use:   "hash [DIR]",
		Short: "Print a bundle's Merkle tree",
		Long: `Print a SHA-256 for each file and folder. The first line covers the whole bundle:
it changes with any file's name or bytes, and not with where the bundle is.

` + bundleChoiceHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := where.locateOne(cmd, args...)
			if err != nil {
				return err
			}
			tree, err := okf.Hash(dir, rules)
			if err != nil {
				return err
			}
			return printTree(cmd, tree, level, func(n *okf.Node, name string) string { return n.Hash + "  " + name })
		},
	}
	where.add(cmd)
	cmd.Flags().IntVarP(&level, "level", "L", -1, "print `N` levels below the root; 0 is the root alone, -1 all")
	cmd.Flags().BoolVar(&rules.NoLog, "nolog", false, "leave out every log.md")
	return cmd
}

// printTree prints format's line for each node, given its indented name.
func printTree(cmd *cobra.Command, tree *okf.Node, level int, format func(n *okf.Node, name string) string) error {
	if level >= 0 {
		tree.Prune(level)
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, tree)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	var visit func(n *okf.Node, depth int)
	visit = func(n *okf.Node, depth int) {
		name := strings.Repeat("  ", depth) + path.Base(n.Path)
		if n.Folder {
			name += "/"
		}
		fmt.Fprintln(out, printable(format(n, name)))
		for _, child := range n.Children {
			visit(child, depth+1)
		}
	}
	visit(tree, 0)
	return out.Flush()
}
