package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/wiki"
)

type wikiSyncOptions struct {
	changeFlags
	config compendium.CompileConfig
}

// syncReport is a sync's result as JSON.
type syncReport struct {
	wiki.Synced
	Drifted  bool       `json:"drifted"`
	Compiled *runReport `json:"compile,omitempty"`
}

func newWikiSyncCommand() *cobra.Command {
	var opts wikiSyncOptions
	cmd := &cobra.Command{
		Use:   "sync [PATH...]",
		Short: "Catch up with the sources, and mend the wiki after a merge",
		Long: `Bring the wiki up to date with the files and folders that it was compiled from,
and commit that. New and changed documents are compiled, renamed ones are followed,
and the pages of deleted ones are deprecated. A PATH is compiled too, and a folder
is followed from then on.

After a git merge it also joins the two sides of each conflict, and repairs the
indexes, the log, and links to pages that the other branch moved.

Unchanged blocks keep their pages, and only changed ones go to a model. Unless you
name a --profile, it uses the one that the wiki was compiled with.

` + exitCodeHelp,
		Example: `  compendium wiki sync
  compendium wiki sync --check`,
		RunE: opts.run,
	}
	cmd.Flags().BoolVar(&opts.dryRun, "check", false, "write nothing, and exit 4 if the wiki is out of step")
	cmd.Flags().StringVar(&opts.config.Profile, "profile", "", "use the models of profile `NAME` (default the one that compiled the wiki)")
	addIncludeIgnoredFlag(cmd, &opts.config.IncludeIgnored)
	addRuntimeFlags(cmd, &opts.config.Runtime, capHelp)
	opts.add(cmd)
	return cmd
}

func (o *wikiSyncOptions) run(cmd *cobra.Command, paths []string) error {
	// A lone argument that is a wiki names the wiki and not a source, as it does for lint and status.
	if len(paths) == 1 && o.dir+o.tier == "" && exists(filepath.Join(paths[0], okf.LogName)) && isWiki(paths[0]) {
		if err := cmd.Flags().Set("bundle", paths[0]); err != nil {
			return err
		}
		paths = nil
	}
	w, err := o.openWiki(cmd)
	if err != nil {
		return err
	}
	w.NoCommit, w.DryRun, o.config.Wiki = o.noCommit, o.dryRun, w.Dir
	var report syncReport
	report.Synced, err = w.Sync(cmd.Context(), wiki.SyncOptions{
		Paths: paths, IncludeIgnored: o.config.IncludeIgnored,
		Check: func(ctx context.Context, needed wiki.Recompile) (err error) {
			o.config.Profile, err = compendium.SyncProfile(ctx, needed, o.config)
			return err
		},
		Compile: func(ctx context.Context, needed wiki.Recompile) error { return o.compile(ctx, cmd, needed, &report) },
	})
	if report.Drifted = report.Synced.Drifted(); err != nil && report.Compiled == nil && (wantsJSON(cmd) || len(report.Files) == 0) {
		return err
	}
	if wantsJSON(cmd) {
		err = errors.Join(err, printJSON(cmd, report))
	} else {
		o.print(cmd, w.Dir, report.Synced, err == nil)
	}
	if err == nil && (cmd.Flags().Changed("check") && report.Drifted || len(report.Unreadable) > 0) {
		return errProblems
	}
	return err
}

func (o *wikiSyncOptions) compile(ctx context.Context, cmd *cobra.Command, needed wiki.Recompile, report *syncReport) error {
	o.config.NoCommit = needed.NoCommit
	if wantsJSON(cmd) {
		result, err := compendium.Compile(ctx, needed.Files, o.config)
		report.Compiled = new(newRunReport("", result, err))
		return err
	}
	return followRun(cmd, &o.config.Runtime, func() (*compendium.Result, error) {
		result, err := compendium.Compile(ctx, needed.Files, o.config)
		if result != nil && result.Compiled != nil {
			result.Compiled.Conflicts = nil // the sync goes on, and names them at its end
		}
		return result, err
	})
}

func (o *wikiSyncOptions) print(cmd *cobra.Command, dir string, s wiki.Synced, finished bool) {
	say := func(label, name string) {
		fmt.Fprintln(cmd.OutOrStdout(), printable(fmt.Sprintf("%-10s %s", label, name)))
	}
	for _, found := range s.Sources {
		say(string(found.Standing), fromHere(found.File))
	}
	for _, file := range s.Unreadable {
		say("unreadable", fromHere(file))
	}
	for _, name := range s.Files {
		say(map[bool]string{true: "to update", false: "updated"}[o.dryRun], filepath.Join(dir, name))
	}
	if len(s.Commits) > 0 {
		say("committed", strings.Join(s.Commits, ", "))
	}
	warn(cmd, s.Notes...)
	if len(s.Contradicted) > 0 {
		warn(cmd, fmt.Sprintf("a contradiction is flagged on %s; settle it with: compendium wiki resolve --bundle %s", text.FirstFew(s.Contradicted), text.ShellWord(dir)))
	}
	switch {
	case o.dryRun && s.Drifted():
		fmt.Fprintln(cmd.OutOrStdout(), printable("The wiki is out of step; run: compendium wiki sync --bundle "+text.ShellWord(dir)))
	case finished && len(s.Unreadable) == 0:
		fmt.Fprintln(cmd.OutOrStdout(), "The wiki is up to date.")
	}
}
