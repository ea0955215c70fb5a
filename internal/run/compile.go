package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/disk"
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
		chosen, _ := options.Env.Resolve(c.Profile) // its error is reported if a run is started
		survey, err = compile.Take(ctx, w, c.Paths, compile.Options{Force: c.Force, IncludeIgnored: c.IncludeIgnored, Summarize: !chosen.Offline()})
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
	if base, ok := survey.Continues(*request.Compile, chosen.Name); ok && !c.DryRun {
		notes, err := survey.Record(ctx)
		if err != nil {
			return nil, err
		}
		options.notify(append(notes, "continuing the unfinished compile of these documents")...)
		return resume(ctx, base, Recovery{}, options, false)
	}
	record := func() ([]string, error) {
		ended, err := survey.EndOvertaken()
		if options.notify(ended...); err != nil {
			return nil, err
		}
		return survey.Record(ctx)
	}
	if c.DryRun || len(survey.Documents) == 0 {
		outcome := &Outcome{Run: journal.Run{Request: request}}
		if !c.DryRun {
			outcome.Warnings, err = record()
		}
		return outcome, err
	}
	// Two commands that begin the same work at once choose the same name, and only one can claim it.
	name := filepath.Join(w.RunsDir(), "compile-"+disk.Digest(fmt.Append(nil, survey.Found))[:12]+"-")
	base := journal.Base(name + "1")
	for n := 2; exists(base.State()) || exists(base.Trace()); n++ {
		base = journal.Base(fmt.Sprint(name, n))
	}
	save := func() (string, error) {
		hash, err := survey.Save(base.Sources())
		if err != nil {
			return "", err
		}
		notes, err := record()
		options.notify(notes...)
		return hash, err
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
