package main

import (
	"time"

	"github.com/spf13/cobra"

	"compendium/okf"
	"compendium/wiki"
)

func newLintCommand() *cobra.Command {
	var opts checkOptions
	var rules okf.LintOptions
	var staleDays int
	lint := func(dir string) (okf.Report, error) {
		bundle, err := okf.LoadCached(dir)
		if err != nil {
			return okf.Report{}, err
		}
		rules.StaleAge = time.Duration(staleDays) * 24 * time.Hour
		return wiki.Lint(bundle, rules), nil
	}
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "Find broken links, orphans, stale pages and more",
		Long: `Report what "validate" does, and broken links and anchors, orphans, missing
sources, bad timestamps, stale pages, duplicate titles, indexes out of step and
the markers of a git merge;
in a wiki, also changed originals and flagged contradictions.
Exits 4 if there are errors; warnings alone exit 0.

` + bundleChoiceHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return opts.run(cmd, args, lint) },
	}
	opts.add(cmd)
	cmd.Flags().BoolVar(&rules.StrictFrontmatter, "strict-frontmatter", false, "also ask for title, description, tags and generated")
	cmd.Flags().BoolVar(&rules.StrictOrphans, "strict-orphans", false, "report pages that only an index links to")
	cmd.Flags().IntVar(&staleDays, "stale-days", 0, "also call a page stale when it has not changed for `N` days")
	return cmd
}
