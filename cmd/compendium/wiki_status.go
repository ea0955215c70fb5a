package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"compendium/internal/base/text"
	"compendium/wiki"
)

func newWikiStatusCommand() *cobra.Command {
	var where bundleFlags
	cmd := &cobra.Command{
		Use:   "status [DIR]",
		Short: "Show a wiki's size and health",
		Long: `Show a wiki's pages, lint findings, last change and uncommitted files. If a change
was interrupted, this finishes it. With --tier all, --json prints an array.

` + bundleChoiceHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := where.locate(cmd, args...)
			if err != nil {
				return err
			}
			statuses := make([]wiki.Status, len(found))
			for i, location := range found {
				w, err := wiki.Open(fromHere(location.Dir))
				if err == nil {
					statuses[i], err = w.Status(cmd.Context())
				}
				if err != nil {
					return err
				}
				statuses[i].Tier = location.Tier
			}
			switch {
			case wantsJSON(cmd) && where.tier == string(wiki.All):
				return printJSON(cmd, statuses)
			case wantsJSON(cmd):
				return printJSON(cmd, statuses[0])
			}
			for i, status := range statuses {
				if i > 0 {
					fmt.Fprintln(cmd.OutOrStdout())
				}
				printWikiStatus(cmd, status)
			}
			return nil
		},
	}
	where.add(cmd)
	return cmd
}

func printWikiStatus(cmd *cobra.Command, s wiki.Status) {
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(cmd.OutOrStdout(), "%-13s %s\n", label, printable(value))
		}
	}
	line("Wiki", s.Dir)
	line("Pages", fmt.Sprint(s.Pages)+breakdown(s.Types))
	line("Originals", fmt.Sprint(s.Originals))
	line("Lint", text.Count(s.Errors, "error")+", "+text.Count(s.Warnings, "warning")+breakdown(s.Problems))
	line("Contradicted", text.FirstFew(s.Contradicted))
	line("Last change", s.LastChange)
	line("Uncommitted", text.FirstFew(s.Uncommitted))
	for _, note := range s.Notes {
		line("Note", note)
	}
}

func breakdown[Key ~string](counts map[Key]int) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

func newWikiDiffCommand() *cobra.Command {
	var where bundleFlags
	var previous int
	var since string
	cmd := &cobra.Command{
		Use:   "diff PAGE",
		Short: "Show how a page has changed",
		Long: `Show a page's uncommitted edits or, if it has none, its last committed change.
With --previous N, compare it as it is now with how it was N changes ago.

` + bundleChoiceHelp,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := where.locate(cmd)
			if err != nil {
				return err
			}
			var diff wiki.Diff
			for _, location := range found { // the first wiki that has the page
				w := wiki.Wiki{Dir: location.Dir}
				if since != "" {
					diff, err = w.DiffSince(cmd.Context(), args[0], since)
				} else {
					diff, err = w.Diff(cmd.Context(), args[0], previous)
				}
				if !errors.Is(err, wiki.ErrInvalid) {
					break
				}
			}
			switch {
			case err != nil:
				return err
			case wantsJSON(cmd):
				return printJSON(cmd, diff)
			case diff.Unified == "":
				fmt.Fprintln(cmd.ErrOrStderr(), "No difference.")
			}
			return printText(cmd, diff.Unified)
		},
	}
	cmd.Flags().IntVar(&previous, "previous", 0, "go back `N` commits of the page")
	cmd.Flags().StringVar(&since, "since", "", "go back to this `COMMIT`, branch or tag")
	cmd.MarkFlagsMutuallyExclusive("previous", "since")
	where.add(cmd)
	return cmd
}
