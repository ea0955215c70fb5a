package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"compendium/internal/base/text"
	"compendium/wiki"
)

type wikiResolveOptions struct {
	changeFlags
	keep string
}

func newWikiResolveCommand() *cobra.Command {
	var opts wikiResolveOptions
	cmd := &cobra.Command{
		Use:   "resolve [PAGE]",
		Short: "Settle the contradictions that are flagged",
		Long: `Show each flagged contradiction, on PAGE or anywhere, as a diff from the page's
text to the later source's, and ask which to keep. With no terminal and no
--keep, only show them. Exits 3 while any is left.`,
		Args: cobra.MaximumNArgs(1),
		RunE: opts.run,
	}
	cmd.Flags().StringVar(&opts.keep, "keep", "", "without asking, keep this `SIDE`: old, new or both")
	opts.add(cmd)
	return cmd
}

func (o *wikiResolveOptions) run(cmd *cobra.Command, args []string) error {
	if !slices.Contains([]wiki.Keep{"", wiki.KeepOld, wiki.KeepNew, wiki.KeepBoth}, wiki.Keep(o.keep)) {
		return usageError(errors.New("--keep takes old, new or both"))
	}
	w, err := o.openWiki(cmd)
	if err != nil {
		return err
	}
	w.NoCommit, w.DryRun = o.noCommit, o.dryRun
	conflicts, err := w.Conflicts()
	if err != nil {
		return err
	}
	if len(args) > 0 {
		page, err := w.PagePath(args[0])
		if err != nil {
			return err
		}
		conflicts = slices.DeleteFunc(conflicts, func(c wiki.Conflict) bool { return c.Page != page })
		if len(conflicts) == 0 {
			return usageError(fmt.Errorf("no contradiction is flagged on %s; list them with: compendium wiki resolve", args[0]))
		}
	}
	if wantsJSON(cmd) {
		return errors.Join(settleConflicts(cmd, w, conflicts, wiki.Keep(o.keep)), printJSON(cmd, conflicts))
	}
	if len(conflicts) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "No contradiction is flagged.")
	}
	return settleConflicts(cmd, w, conflicts, wiki.Keep(o.keep))
}

// settleConflicts shows each conflict and keeps the side that is named or, on a
// terminal, the one that the user picks.
func settleConflicts(cmd *cobra.Command, w *wiki.Wiki, conflicts []wiki.Conflict, keep wiki.Keep) error {
	quiet := wantsJSON(cmd)
	asks := keep == "" && !quiet && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
	answers, left := bufio.NewScanner(cmd.InOrStdin()), 0
	for i, c := range conflicts {
		if i > left && !w.DryRun { // an earlier choice may have settled this too, or shortened its text
			now, err := w.Conflicts()
			if err != nil {
				return err
			}
			at := slices.Index(now, c)
			if at < 0 {
				at = slices.IndexFunc(now, func(open wiki.Conflict) bool { return open.Page == c.Page && !slices.Contains(conflicts, open) })
			}
			if at < 0 {
				continue
			}
			c = now[at]
		}
		if !quiet {
			fmt.Fprintf(cmd.OutOrStdout(), "\n%s", printable(c.Diff()))
		}
		choice := keep
		if asks {
			choice = askToKeep(cmd, answers)
		}
		if choice == "" {
			left++
			continue
		}
		change, err := w.Resolve(cmd.Context(), c, choice)
		if err == nil && !quiet && !w.DryRun {
			err = printChange(cmd, "Kept "+string(choice)+":", w.Dir, change)
		}
		if err != nil {
			return err
		}
	}
	if left == 0 {
		return nil
	}
	return exitError{exitStopped, fmt.Errorf("%s flagged, with both texts on the page; choose with:\n  compendium wiki resolve [PAGE] --bundle %s --keep old|new|both", text.Count(left, "contradiction"), text.ShellWord(w.Dir))}
}

// askToKeep returns "" to leave the choice for later.
func askToKeep(cmd *cobra.Command, answers *bufio.Scanner) wiki.Keep {
	for cmd.Context().Err() == nil {
		fmt.Fprint(cmd.ErrOrStderr(), "Keep [o]ld (-), [n]ew (+) or [b]oth? Enter leaves it flagged: ")
		answered := make(chan bool, 1)
		go func() { answered <- answers.Scan() }()
		select {
		case <-cmd.Context().Done(): // Ctrl-C does not end a read
			return ""
		case <-answered:
		}
		answer := strings.ToLower(strings.TrimSpace(answers.Text()))
		if answer == "" {
			return ""
		}
		for _, keep := range []wiki.Keep{wiki.KeepOld, wiki.KeepNew, wiki.KeepBoth} {
			if strings.HasPrefix(string(keep), answer) {
				return keep
			}
		}
	}
	return ""
}
