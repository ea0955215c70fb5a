package run

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/journal"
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
		Passes: c.Passes, NoCommit: c.NoCommit, ByHeadings: chosen.Offline(),
	}
	// Runs of the same request share a name, so that paid work is found again. The digest covers which files were read.
	identity := sha256.Sum256(fmt.Appendln(nil, survey.Digest, options.Env.Named(c.Profile), c.Passes, c.Force, c.NoCommit))
	name := filepath.Join(w.RunsDir(), fmt.Sprintf("compile-%x-", identity[:6]))
	runs, _ := journal.List(w.RunsDir()) // there may be none yet
	if i := slices.IndexFunc(runs, func(run journal.Listing) bool { return run.Resumable && strings.HasPrefix(string(run.Base), name) }); i >= 0 && !c.DryRun {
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
