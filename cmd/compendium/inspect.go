package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/wiki"
)

type inspectOptions struct {
	bundleFlags
	section string
	level   int
}

func newInspectCommand() *cobra.Command {
	var opts inspectOptions
	cmd := &cobra.Command{
		Use:   "inspect [PAGE|DIR]",
		Short: "Print a file's outline or one section, or a bundle's tree",
		Long: `For a Markdown file, or a page named by its id or title, print its headings with their line ranges and word counts, or
with --section the text of one. For a bundle, print its tree with word counts.

` + bundleChoiceHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: opts.run,
	}
	opts.add(cmd)
	cmd.Flags().StringVar(&opts.section, "section", "", "print the section with this `HEADING` or anchor")
	cmd.Flags().IntVarP(&opts.level, "level", "L", -1, "print `N` levels of headings or folders; -1 is all")
	return cmd
}

func (o *inspectOptions) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		if info, err := os.Stat(args[0]); err != nil {
			return o.inspectPage(cmd, args[0], err)
		} else if !info.IsDir() {
			return o.inspectFile(cmd, args[0])
		}
	}
	if o.section != "" {
		return usageError(errors.New("--section needs a Markdown file"))
	}
	dir, err := o.locateOne(cmd, args...)
	if err != nil {
		return err
	}
	bundle, err := okf.LoadCached(dir)
	if err != nil {
		return err
	}
	return printTree(cmd, bundle.Tree(wiki.Originals(bundle)), o.level, func(n *okf.Node, name string) string {
		detail := n.Title
		if n.Folder {
			detail = text.Count(n.Pages, "page")
		}
		return strings.TrimRight(fmt.Sprintf("%8d words  %s  %s", n.Words, name, detail), " ")
	})
}

// inspectPage looks in the bundle for a name that is no file.
func (o *inspectOptions) inspectPage(cmd *cobra.Command, name string, missing error) error {
	dir, err := o.locateOne(cmd)
	if err != nil {
		return usageError(missing)
	}
	page, err := (&wiki.Wiki{Dir: dir}).PagePath(name)
	if err != nil {
		return err
	}
	return o.inspectFile(cmd, filepath.Join(dir, page))
}

func (o *inspectOptions) inspectFile(cmd *cobra.Command, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, okf.MaxFileBytes+1))
	if err != nil {
		return err
	}
	doc := okf.Parse(name, data)
	if err := doc.Err(); err != nil && doc.Text == "" {
		return err
	} else if err != nil {
		warn(cmd, err.Error())
	}
	if o.section != "" {
		return o.printSection(cmd, doc)
	}
	sections := slices.DeleteFunc(doc.Sections(), func(s okf.Section) bool { return o.level >= 0 && s.Level > o.level })
	if wantsJSON(cmd) {
		return printJSON(cmd, sections)
	}
	if len(sections) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "No headings.")
	}
	for _, s := range sections {
		lines := fmt.Sprintf("%d-%d", s.Line, s.EndLine)
		fmt.Fprintf(cmd.OutOrStdout(), "%-11s %6d words  %s %s\n", lines, s.Words, strings.Repeat("#", s.Level), printable(s.Text))
	}
	return nil
}

func (o *inspectOptions) printSection(cmd *cobra.Command, doc *okf.Document) error {
	section, ok := doc.Section(o.section)
	if !ok {
		return usageError(fmt.Errorf("%s has no section %q; list them with: compendium inspect %s", doc.Path, o.section, text.ShellWord(doc.Path)))
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, struct {
			okf.Section
			Markdown string `json:"markdown"`
		}{section, section.Markdown})
	}
	return printText(cmd, section.Markdown)
}
