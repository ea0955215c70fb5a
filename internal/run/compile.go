package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/model/backends"
	"compendium/internal/model/profile"
	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
	"compendium/wiki"
)

// Compile is a compile as the user asked for it.
type Compile struct {
	Wiki, Profile                           string
	Paths                                   []string
	Passes                                  int
	Force, DryRun, NoCommit, IncludeIgnored bool
}

// Start folds the documents into the wiki, or continues the same compile if it was
// stopped. It also returns what it found. If nothing needs doing, the outcome has a request and no run.
func (c Compile) Start(ctx context.Context, options Options) (*Outcome, []contracts.FoundDocument, error) {
	if len(c.Paths) == 0 || c.Wiki == "" || c.Passes < 1 {
		return nil, nil, usageErrorf("a compile needs documents, a wiki's folder and at least one pass")
	}
	w, _, err := wikistore.Inspect(c.Wiki)
	var survey compile.Survey
	if err == nil {
		w.NoCommit = c.NoCommit || c.DryRun
		survey, err = compile.Take(ctx, w, c.Paths, compile.Options{Force: c.Force, IncludeIgnored: c.IncludeIgnored})
	}
	if errors.Is(err, wiki.ErrInvalid) {
		return nil, nil, &UsageError{err}
	} else if err != nil {
		return nil, nil, err
	}
	options.notifySkipped(survey.Skipped)
	outcome, err := c.fold(ctx, w, survey, options)
	return outcome, survey.Found, err
}

func (c Compile) fold(ctx context.Context, w *wikistore.Store, survey compile.Survey, options Options) (_ *Outcome, err error) {
	chosen, _ := options.Env.Resolve(c.Profile) // its error is reported if a run is started
	request := contracts.Request{Task: contracts.TaskCompile, Topic: "compile into " + w.Dir, Scope: contracts.Scope{SourcesOnly: true}}
	request.Compile = &contracts.Compile{
		Documents: len(survey.Documents), Unchanged: len(survey.Found) - len(survey.Documents),
		Passes: c.Passes, NoCommit: c.NoCommit, ByHeadings: chosen.Offline(), Profile: chosen.Name,
	}
	// Runs of the same request share a name, so that paid work is found again. The digest covers which files were read.
	nameWith := func(named string) string {
		identity := sha256.Sum256(fmt.Appendln(nil, survey.Digest, named, c.Passes, c.Force, c.NoCommit))
		return filepath.Join(w.RunsDir(), fmt.Sprintf("compile-%x-", identity[:6]))
	}
	name := nameWith(chosen.Name)
	isSame := func(run journal.Listing) bool { // a run of the default profile may also go by no profile's name
		return run.Resumable && (strings.HasPrefix(string(run.Base), name) || chosen.Name == profile.Default && strings.HasPrefix(string(run.Base), nameWith("")))
	}
	runs, _ := journal.List(w.RunsDir()) // there may be none yet
	if i := slices.IndexFunc(runs, isSame); i >= 0 && !c.DryRun {
		options.notify("continuing the unfinished compile of these documents")
		return resume(ctx, runs[i].Base, Recovery{}, options, false)
	}
	if c.DryRun || len(survey.Documents) == 0 {
		outcome := &Outcome{Run: journal.Run{Request: request}}
		if !c.DryRun {
			outcome.Warnings, err = survey.Record(ctx)
		}
		return outcome, err
	}
	base := journal.Base(name + "1")
	for n := 2; exists(base.State()) || exists(base.Trace()); n++ {
		base = journal.Base(fmt.Sprint(name, n))
	}
	save := func() (string, error) {
		notes, err := survey.Record(ctx)
		if options.notify(notes...); err != nil {
			return "", err
		}
		return survey.Save(base.Sources())
	}
	return launch{Order: Order{Request: request, Profile: c.Profile}, base: base, save: save}.start(ctx, options)
}

// SyncProfile returns the profile for the compile that a sync needs, once it is known to be usable.
func (c Compile) SyncProfile(ctx context.Context, needed wiki.Recompile, options Options) (name string, err error) {
	if name = c.Profile; name == "" {
		name, err = c.rememberedProfile(ctx, needed, options.Env)
	}
	if err == nil {
		_, err = options.chooseProfile(name, contracts.Request{Task: contracts.TaskCompile, Scope: contracts.Scope{SourcesOnly: true}})
	}
	if err != nil {
		return "", &UsageError{err}
	}
	return name, nil
}

// rememberedProfile prefers what the user chose on this machine. Anyone may have written the name that
// the wiki's pages give, so it counts only if it sends text nowhere that the default would not.
func (c Compile) rememberedProfile(ctx context.Context, needed wiki.Recompile, env profile.Environment) (string, error) {
	if !needed.ByModel {
		return "offline", nil
	}
	var latest journal.Listing
	if w := (&wikistore.Store{Dir: c.Wiki}); !w.RunsAreShared(ctx) {
		runs, _ := journal.List(w.RunsDir()) // a fresh clone has none
		for _, run := range runs {
			if run.Request.Compile != nil && !run.Request.Compile.ByHeadings && !run.CreatedAt.Before(latest.CreatedAt) {
				latest = run
			}
		}
	}
	if name := cmp.Or(latest.Profile.Name, env.Named("")); name != "" || len(needed.Profiles) == 0 {
		return cmp.Or(name, profile.Default), nil
	}
	if named, err := env.Resolve(needed.Profiles[0]); err == nil && len(needed.Profiles) == 1 && (named.Name == profile.Default || !backends.TraitsOf(named).Metered) {
		return named.Name, nil
	}
	return "", fmt.Errorf("%s was compiled with profile %.60q, and a wiki cannot choose where your documents are sent; name a profile once, as in:\n  compendium wiki sync --bundle %s --profile NAME",
		c.Wiki, strings.Join(needed.Profiles, ", "), text.ShellWord(c.Wiki))
}
