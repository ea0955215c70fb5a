package wiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// SyncOptions adjusts [Wiki.Sync].
type SyncOptions struct {
	// Paths are further files and folders to compile. The wiki follows the folders from then on.
	Paths []string
	// IncludeIgnored also reads, and so commits the text of, files that git ignores.
	IncludeIgnored bool
	// Check, if set, is called before anything is changed, and refuses a compile that could not be made.
	Check func(context.Context, Recompile) error
	// Compile folds files into the wiki, as compendium.Compile does. If it is nil, no model is asked.
	Compile func(context.Context, Recompile) error
}

// Recompile is the compile that a sync needs.
type Recompile struct {
	Files []string
	// ByModel reports that a model has placed some of the wiki's sources, and should be asked about one of these files.
	ByModel  bool
	NoCommit bool
	// Profiles are those that the wiki says it was compiled with. Anyone may have written them; see compendium.SyncProfile.
	Profiles []string
}

// Synced is what a sync did or, under [Wiki.DryRun], would do.
type Synced struct {
	// Sources are those that had changed.
	Sources []contracts.FoundDocument `json:"sources"`
	// Files were repaired or relabelled. The pages that the compile wrote are not among them.
	Files   []string `json:"files"`
	Commits []string `json:"commits"`
	// Unreadable are sources that have changed and cannot be read, so that their pages are out of date.
	Unreadable []string `json:"unreadable,omitempty"`
	// Contradicted are the pages that are flagged.
	Contradicted []string `json:"contradicted"`
	Notes        []string `json:"notes,omitempty"`
}

// Drifted reports whether the wiki was out of step.
func (s Synced) Drifted() bool { return len(s.Sources)+len(s.Files)+len(s.Unreadable) > 0 }

func (s *Synced) add(change wikistore.Change, err error) error {
	s.Files, s.Notes = slices.Compact(slices.Sorted(slices.Values(append(s.Files, change.Files...)))), append(s.Notes, change.Notes...)
	if s.Files == nil {
		s.Files = []string{}
	}
	if change.Commit != "" {
		s.Commits = append(s.Commits, change.Commit)
	}
	return err
}

// Sync brings the wiki up to date with its sources, whether new, changed, renamed or
// deleted, and repairs what a git merge has left. Doing so again changes nothing.
func (w *Wiki) Sync(ctx context.Context, options SyncOptions) (Synced, error) {
	s := Synced{Sources: []contracts.FoundDocument{}, Commits: []string{}, Contradicted: []string{}}
	store := w.store()
	operation := store.UnderWay(ctx)
	if operation == "" || w.DryRun {
		err := s.run(ctx, store, options)
		return s, err
	}
	store.NoCommit = true
	before, _ := store.Uncommitted(ctx) // git has just answered
	err := s.run(ctx, store, options)
	if (err == nil || len(s.Files) > 0) && !w.NoCommit && operation != "bisect" { // a later sync would not know what a stopped one had mended
		err = errors.Join(err, store.StageSince(ctx, before, s.Files))
		s.Notes = append(s.Notes, "git is in the middle of a "+operation+`, so these changes are staged and not committed; "git status" says how to finish it`)
	}
	return s, err
}

func (s *Synced) run(ctx context.Context, store *wikistore.Store, options SyncOptions) error {
	err := s.followSources(ctx, store, options)
	if store.DryRun && errors.As(err, new(*LintError)) && s.Drifted() {
		return nil // a dry run leaves the merge conflicts in place, so it can find out no more
	}
	if err != nil {
		return err
	}
	// Each repair may uncover the next: a link that follows a move can lead to a page that has gone.
	for _, repair := range []func(*draft) error{(*draft).followMoves, (*draft).settle, (*draft).tidy} {
		if err := s.add(store.Change(ctx, func(d *wikistore.Draft) error {
			d.Mends, d.Subject = true, "tidy up after edits and merges"
			return repair(&draft{d})
		})); err != nil {
			return err
		}
	}
	bundle, err := store.Load()
	if err != nil {
		return err
	}
	for _, problem := range wikistore.FlaggedPages(bundle) {
		s.Contradicted = append(s.Contradicted, problem.Path)
	}
	return nil
}

// followSources mends a merge and catches up with the sources. It works out both, and has them checked, before it writes.
func (s *Synced) followSources(ctx context.Context, store *wikistore.Store, options SyncOptions) error {
	notes, err := store.Recover(ctx)
	if s.Notes = append(s.Notes, notes...); err != nil {
		return err
	}
	var strays []string
	var mended *okf.Bundle
	mend := func(d *wikistore.Draft) (err error) {
		d.Mends, d.Subject = true, "mend a merge"
		strays, err = compile.Mend(d)
		mended = d.Base.With(d.Changes)
		return err
	}
	mending, err := (&wikistore.Store{Dir: store.Dir, DryRun: true}).Change(ctx, mend)
	if err != nil {
		return err
	}
	found, err := compile.TakeFollowed(ctx, store, mended, options.Paths, strays, compile.Options{IncludeIgnored: options.IncludeIgnored})
	if err != nil {
		return err
	}
	needed := Recompile{found.Files, found.ByModel, store.NoCommit, found.Profiles}
	if options.Check != nil && len(needed.Files) > 0 && !store.DryRun {
		err = options.Check(ctx, needed)
	}
	if err == nil && len(mending.Files) > 0 {
		mending, err = store.Change(ctx, mend)
	}
	if err := s.add(mending, err); err != nil {
		return err
	}
	s.Sources = append(s.Sources, slices.DeleteFunc(found.Found, func(f contracts.FoundDocument) bool { return f.Standing == contracts.DocumentUnchanged })...)
	s.Unreadable, s.Notes = found.Unreadable, append(s.Notes, found.Notes...)
	for _, kind := range source.GroupSkipped(found.Skipped) {
		if kind.Reason != source.UnsupportedFormat && kind.Reason != source.OnlyIfNamed {
			s.Notes = append(s.Notes, fmt.Sprintf("skipped %s: %s", cmp.Or(strings.Join(kind.Names, ", "), text.Count(kind.Count, "file")), kind.Reason))
		}
	}
	if err := s.add(store.Change(ctx, found.Draft)); err != nil || store.DryRun {
		return err
	}
	if options.Compile != nil && len(needed.Files) > 0 {
		return options.Compile(ctx, needed)
	}
	notes, err = found.EndOvertaken()
	if s.Notes = append(s.Notes, notes...); err != nil || len(found.Documents) == 0 {
		return err
	}
	jobs := make([]compile.Job, len(found.Documents))
	for i, doc := range found.Documents {
		jobs[i] = compile.Job{Document: doc, ByStructure: true}
	}
	pass, err := compile.Fold(ctx, store, jobs)
	return s.add(wikistore.Change{Commit: pass.Commit, Notes: pass.Notes}, err)
}
