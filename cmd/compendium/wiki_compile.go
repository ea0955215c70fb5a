package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/wiki"
)

type wikiCompileOptions struct {
	config compendium.CompileConfig
	tier   string
}

func newWikiCompileCommand() *cobra.Command {
	var opts wikiCompileOptions
	cmd := &cobra.Command{
		Use:   "compile PATH...",
		Short: "Fold documents into the wiki, a page for each topic",
		Long: `Fold files, and the documents in folders, into the project's wiki, which is made
if there is none, and commit the result. Files that git ignores are left out.
A model chooses the pages, or with --profile offline the
documents' own headings do. Code copies the text, word for word, and accounts for
every block. Each document gets passes until the wiki's hash stops moving.

An unchanged document costs nothing, and a corrected one replaces what it gave.
Where a source contradicts a page you are asked; with no terminal both stay, the
page is flagged, and the exit code is 3. After a stop, run the same command again.

` + exitCodeHelp,
		Example: `  compendium wiki compile docs/ --profile offline
  compendium wiki compile handbook.pdf -o handbook --max-cost 2`,
		Args: cobra.MinimumNArgs(1),
		RunE: opts.run,
	}
	flags, config := cmd.Flags(), &opts.config
	flags.StringVarP(&config.Wiki, "output", "o", "", "compile into the wiki in `DIR`")
	flags.StringVar(&config.Wiki, "bundle", "", "the same as --output `DIR`")
	flags.StringVar(&opts.tier, "tier", "local", "compile into the wiki of this `TIER`: local or global")
	cmd.MarkFlagsMutuallyExclusive("output", "bundle", "tier")
	flags.IntVarP(&config.Passes, "passes", "n", compendium.DefaultPasses, "fail if a document needs more than `N` passes")
	flags.BoolVar(&config.DryRun, "dry-run", false, "list the documents and their standing; write and spend nothing")
	flags.BoolVar(&config.Force, "force", false, "compile unchanged documents too")
	flags.BoolVar(&config.NoCommit, "no-commit", false, "leave the changes out of git")
	flags.StringVar(&config.Profile, "profile", "", "use the models of profile `NAME`: production, economy, local, offline or your own")
	addIncludeIgnoredFlag(cmd, &config.IncludeIgnored)
	addRuntimeFlags(cmd, &config.Runtime, capHelp)
	return cmd
}

func (o *wikiCompileOptions) run(cmd *cobra.Command, paths []string) (err error) {
	switch {
	case o.config.Passes < 1:
		return usageError(errors.New("-n must be at least 1"))
	case o.tier == string(wiki.Global):
		if o.config.Wiki, err = wiki.GlobalDir(); err != nil {
			return err
		}
	case o.tier != string(wiki.Local):
		return usageError(errors.New("a compile goes to one wiki: use --tier local or --tier global"))
	case !cmd.Flags().Changed("output") && !cmd.Flags().Changed("bundle"):
		if dir, inBundle := enclosingBundle(); inBundle && !cmd.Flags().Changed("tier") && isWiki(dir) {
			o.config.Wiki = dir
			break
		}
		if isHome(projectDir()) {
			return usageError(errors.New("the wiki in the home folder is the global one: add --tier global, or name another with -o DIR"))
		}
		o.config.Wiki = filepath.Join(projectDir(), wiki.DirName)
	}
	return followRun(cmd, &o.config.Runtime, func() (*compendium.Result, error) { return compendium.Compile(cmd.Context(), paths, o.config) })
}

// isWiki tells a bundle from a folder of documents that happens to have an index.
func isWiki(dir string) bool {
	_, err := wiki.Open(dir)
	return err == nil
}

// printCompiled prints what a compile did or, if it started no run, what it found.
func printCompiled(out io.Writer, c *compendium.Compiled, ran bool) {
	say := func(format string, args ...any) { fmt.Fprintln(out, printable(fmt.Sprintf(format, args...))) }
	if !ran {
		for _, found := range c.Found {
			say("%-10s %s", found.Standing, fromHere(found.File))
		}
		say("%.12s -> %.12[1]s", cmp.Or(c.Hash, "(empty)"))
		return
	}
	for _, pass := range c.Passes {
		say("%s, pass %d: %.12s -> %.12s", pass.Document, pass.Number, cmp.Or(pass.Before, "(empty)"), pass.After)
	}
	const mostListed = 20
	for i, d := range c.Coverage {
		if i >= mostListed && d.Unplaced == 0 {
			continue
		}
		line := fmt.Sprintf("%s: %d of %s on %s", d.Document, d.Placed, text.Count(d.Blocks, "block"), text.Count(d.Pages, "page"))
		for _, rest := range []struct {
			n    int
			fate string
		}{{d.LeftOut, "left out"}, {d.Unplaced, "with no topic"}, {d.Overridden, "as a person changed them"}} {
			if rest.n > 0 {
				line += fmt.Sprintf(", %d %s", rest.n, rest.fate)
			}
		}
		say("%s (%s)", line, filepath.Join(c.Wiki, d.Source))
	}
	if len(c.Coverage) > mostListed {
		say("%s in all; see %s", text.Count(len(c.Coverage), "document"), filepath.Join(c.Wiki, "sources"))
	}
	unchanged := c.Unchanged
	for _, found := range c.Found {
		if slices.Contains([]contracts.DocumentState{contracts.DocumentRenamed, contracts.DocumentRelabelled, contracts.DocumentDeleted}, found.Standing) {
			say("%-10s %s", found.Standing, fromHere(found.File))
			unchanged--
		}
	}
	if unchanged > 0 {
		say("%s needed nothing", text.Count(unchanged, "document"))
	}
	var commits []string
	for _, pass := range c.Passes {
		if pass.Commit != "" {
			commits = append(commits, pass.Commit)
		}
	}
	if commits != nil {
		say("Committed %s to git: %s", c.Wiki, text.FirstFew(commits))
	}
}
