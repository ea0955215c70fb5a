package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"compendium/wiki"
)

func newWikiCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "wiki", Short: "Keep a project's memory as linked Markdown pages"}
	cmd.Long = `Keep a wiki that people and agents share. Every change updates the indexes and
the log, is refused (exit 4) if it adds a lint error, and becomes one git commit
of its own files. Read a wiki with search, read, links, ask and mcp.`
	cmd.AddCommand(
		newWikiInitCommand(), newWikiIngestCommand(), newWikiUpdateCommand(), newWikiMoveCommand(), newWikiArchiveCommand(),
		newWikiCompileCommand(), newWikiSyncCommand(), newWikiForgetCommand(), newWikiResolveCommand(), newWikiDiffCommand(), newWikiStatusCommand(),
	)
	return cmd
}

// changeFlags is what the commands that change a wiki have in common.
type changeFlags struct {
	bundleFlags
	noCommit, dryRun bool
}

func (f *changeFlags) add(cmd *cobra.Command) {
	f.bundleFlags.add(cmd)
	cmd.Flags().BoolVar(&f.noCommit, "no-commit", false, "leave the change out of git")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "list the files that would change, and write nothing")
}

func addIncludeIgnoredFlag(cmd *cobra.Command, target *bool) {
	cmd.Flags().BoolVar(target, "include-ignored", false, "also take files that git ignores, and so commit their text")
}

// openWiki returns the wiki to write to. A project's notes go to the global one only on request.
func (f *bundleFlags) openWiki(cmd *cobra.Command) (*wiki.Wiki, error) {
	if _, inBundle := enclosingBundle(); !inBundle && f.tier == "" && !cmd.Flags().Changed("bundle") {
		f.tier = string(wiki.Local)
	}
	if f.tier == string(wiki.All) {
		return nil, usageError(errors.New("a change goes to one wiki: use --tier local or --tier global"))
	}
	dir, err := f.locateOne(cmd)
	if err != nil {
		return nil, err
	}
	return wiki.Open(fromHere(dir))
}

func (f *changeFlags) run(cmd *cobra.Command, verb string, change func(*wiki.Wiki) (wiki.Change, error)) error {
	w, err := f.openWiki(cmd)
	if err != nil {
		return err
	}
	w.NoCommit, w.DryRun = f.noCommit, f.dryRun
	done, err := change(w)
	if err != nil {
		return err
	}
	if f.dryRun && !wantsJSON(cmd) {
		for _, name := range done.Files {
			fmt.Fprintln(cmd.OutOrStdout(), printable("would change "+filepath.Join(w.Dir, name)))
		}
		return nil
	}
	return printChange(cmd, verb, w.Dir, done)
}

func printChange(cmd *cobra.Command, verb, dir string, change wiki.Change) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, change)
	}
	warn(cmd, change.Notes...)
	for _, p := range change.Warnings {
		p.Path = filepath.Join(dir, p.Path)
		warn(cmd, fmt.Sprintf("%s: [%s] %s", p.Place(), p.Code, p.Message))
	}
	if len(change.Files) == 0 {
		verb = "Unchanged:"
	} else if change.Created {
		verb = "Added"
	}
	line := verb + " " + filepath.Join(dir, change.Page)
	if change.Commit != "" {
		line += " (commit " + change.Commit + ")"
	}
	return printText(cmd, line+"\n")
}
