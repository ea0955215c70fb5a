package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"compendium/audit"
	"compendium/internal/base/text"
	"compendium/render"
)

func newAuditCommand() *cobra.Command {
	var options audit.Options
	cmd := &cobra.Command{
		Use:   "audit BUNDLE",
		Short: "Check that every quote is still in its source",
		Long: `Check every quote of a compendium, or of a whole library, with no model: against the
saved evidence, or with --live against the sources as they are now. A compendium
without quotes, such as one from Compendium Scribe, has its links fetched instead.

With --live, Crossref is also asked whether each cited work that has a DOI still stands.

Each quote is intact, changed, gone, retracted, unreachable or not checked. A quoted
table must agree cell for cell, and a source that now declares another status counts
as changed. The exit code is 0 only if every quote is intact, and otherwise 4.`,
		Example: `  compendium audit report.okf
  compendium audit report.okf --live --sources docs
  compendium audit research-library --live --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runAudit(cmd, args[0], options) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Live, "live", false, "check against the sources as they are now")
	flags.StringArrayVar(&options.Sources, "sources", nil, "with --live, the `PATH` where the local sources are now (repeatable)")
	flags.StringArrayVar(&options.AllowHosts, "allow-host", nil, allowHostHelp)
	return cmd
}

func runAudit(cmd *cobra.Command, path string, options audit.Options) error {
	if len(options.Sources) > 0 && !options.Live {
		return usageError(errors.New("--sources are read only by a live audit: add --live"))
	}
	if err := requireReport(path); err != nil {
		return err
	}
	options.EnvFile = envFile
	reports, err := audit.Run(cmd.Context(), path, options)
	if err != nil {
		return usageIf(err, render.ErrNotCompendium)
	}
	for _, report := range reports {
		warn(cmd, report.Warnings...)
		if !wantsJSON(cmd) {
			fmt.Fprint(cmd.OutOrStdout(), printable(auditText(report)))
		}
	}
	if wantsJSON(cmd) {
		err = printJSON(cmd, reports)
	}
	if err == nil && slices.ContainsFunc(reports, audit.Report.Failed) {
		return errProblems
	}
	return err
}

func auditText(report audit.Report) string {
	var out strings.Builder
	for _, problem := range report.Problems {
		fmt.Fprintln(&out, problem)
	}
	var unchecked []string
	for _, r := range report.Results {
		switch {
		case r.Status.IsProblem() && report.Links:
			fmt.Fprintf(&out, "%s: %s %s: %s\n", r.Status, r.SourceID, r.URL, r.Reason)
		case r.Status.IsProblem():
			fmt.Fprintf(&out, "%s: %s %s\n  %s %s: %s\n  > %s\n", r.Status, cmp.Or(r.FindingID, r.SectionID), r.Finding,
				r.SourceID, r.URL, r.Reason, text.OneLine(r.Quote))
		case r.Status == audit.NotChecked && !slices.Contains(unchecked, r.Reason):
			unchecked = append(unchecked, r.Reason)
		}
	}
	noun := "quote"
	if report.Links {
		noun = "link"
	}
	fmt.Fprintf(&out, "%s: %s", report.Path, text.Count(len(report.Results), noun))
	for _, status := range []audit.Status{audit.Intact, audit.Changed, audit.Gone, audit.Retracted, audit.Unreachable, audit.NotChecked} {
		if n := report.Counts[status]; n > 0 {
			fmt.Fprintf(&out, ", %d %s", n, strings.ReplaceAll(string(status), "_", " "))
		}
	}
	if len(unchecked) > 0 {
		fmt.Fprintf(&out, " (%s)", strings.Join(unchecked, "; "))
	}
	return out.String() + "\n"
}
