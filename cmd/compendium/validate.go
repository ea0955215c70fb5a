package main

import (
	"bufio"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"compendium/internal/base/text"
	"compendium/okf"
)

// checkOptions is what validate and lint have in common.
type checkOptions struct {
	bundleFlags
	quiet bool
}

func newValidateCommand() *cobra.Command {
	var opts checkOptions
	cmd := &cobra.Command{
		Use:   "validate [DIR]",
		Short: "Check that a bundle conforms to OKF",
		Long: `Check the specification's three rules: every page has frontmatter that parses,
every page has a type, and indexes and logs have their structure. For broken
links and the like, see "compendium lint". Exits 4 if the bundle does not conform.

` + bundleChoiceHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return opts.run(cmd, args, okf.Validate) },
	}
	opts.add(cmd)
	return cmd
}

func (o *checkOptions) add(cmd *cobra.Command) {
	o.bundleFlags.add(cmd)
	cmd.Flags().BoolVarP(&o.quiet, "quiet", "q", false, "list errors only")
}

func (o *checkOptions) run(cmd *cobra.Command, args []string, check func(dir string) (okf.Report, error)) error {
	bundles, err := o.locate(cmd, args...)
	if err != nil {
		return err
	}
	total := okf.Report{Problems: []okf.Problem{}}
	for _, bundle := range bundles {
		report, err := check(bundle.Dir)
		if err != nil {
			return err
		}
		total.Concepts += report.Concepts
		total.Errors += report.Errors
		total.Warnings += report.Warnings
		if o.quiet {
			report.Problems = okf.Errors(report.Problems)
		}
		for _, problem := range report.Problems {
			// Paths are those that an editor can open, except in JSON about one bundle.
			if len(bundles) > 1 || !wantsJSON(cmd) {
				problem.Path = filepath.Join(bundle.Dir, problem.Path)
			}
			total.Problems = append(total.Problems, problem)
		}
	}
	if wantsJSON(cmd) {
		err = printJSON(cmd, total)
	} else {
		err = printCheck(cmd, total)
	}
	if err == nil && total.Errors > 0 {
		return errProblems
	}
	return err
}

func printCheck(cmd *cobra.Command, report okf.Report) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, p := range report.Problems {
		fmt.Fprintf(out, "%s: %s [%s] %s\n", printable(p.Place()), p.Severity, p.Code, printable(p.Message))
	}
	fmt.Fprintf(out, "%s: %s, %s\n", text.Count(report.Concepts, "concept"), text.Count(report.Errors, "error"), text.Count(report.Warnings, "warning"))
	return out.Flush()
}
