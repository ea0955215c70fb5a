package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
	"compendium/internal/run/supply"
	"compendium/render"
)

// Recovery says how to continue a run. Everything else comes from its sidecars.
type Recovery struct {
	// Approved allows one targeted search, RetryFailed one more attempt at whatever
	// has run out, and Partial publishes a draft instead of going on.
	Approved, RetryFailed, Partial bool
	// Sources is where the run's documents are, if they have moved. It is remembered.
	Sources []string
}

// Recover continues the run that input names, or the one unfinished run in that folder.
func Recover(ctx context.Context, input string, recovery Recovery, options Options) (*Outcome, error) {
	if recovery.Partial && (recovery.Approved || recovery.RetryFailed) {
		return nil, usageErrorf("--partial makes no model call, so it cannot go with --allow-paid-follow-up or --retry-failed")
	}
	base, err := findRun(input, recovery.Partial)
	if err != nil {
		return nil, &UsageError{err}
	}
	return resume(ctx, base, recovery, options, false)
}

// resume continues a run. With inTurn it first waits for whoever is working on the run,
// and starts no session if they have left it nothing to do.
func resume(ctx context.Context, base journal.Base, recovery Recovery, options Options, inTurn bool) (_ *Outcome, err error) {
	s := &session{Options: options, base: base}
	defer s.close()
	if inTurn {
		s.release, err = base.Await(ctx)
	} else {
		s.release, err = base.Own()
	}
	if err != nil {
		return nil, err
	}
	if s.journal, err = journal.Open(base); err != nil {
		return nil, err
	}
	if err := s.journal.Repair(); err != nil {
		return nil, err
	}
	run, err := s.journal.Snapshot()
	if err != nil {
		return nil, err
	}
	if isDelivered(base, run) {
		return &Outcome{Base: base, Run: run}, nil
	}
	if inTurn && !isBehind(base, run) {
		return &Outcome{Base: base, Run: run, Stops: run.Stops}, nil
	}
	if err := s.checkCanContinue(run, recovery); err != nil {
		return nil, &UsageError{err}
	}
	if len(recovery.Sources) > 0 && !run.Finished() {
		if err := s.relocate(ctx, run.Request, recovery.Sources); err != nil {
			return nil, &UsageError{err}
		}
	}
	// A run that began without a cluster has not copied its documents, which a cluster's workers need.
	if listed := supply.Sources(base).List(); s.TemporalAddress != "" && listed != nil {
		if err := supply.Sources(base).Save(listed, true); err != nil {
			return nil, err
		}
	}
	s.connect(ctx)
	return s.run(ctx, recovery)
}

// isDelivered reports whether a run has nothing left to write, or to delete from the provider.
func isDelivered(base journal.Base, run journal.Run) bool {
	return run.Finished() && !slices.ContainsFunc(run.Attempts(), journal.Attempt.Stored) &&
		!slices.ContainsFunc(Outputs(base, run.Request), func(path string) bool { return !exists(path) })
}

func (s *session) checkCanContinue(run journal.Run, recovery Recovery) error {
	switch {
	case recovery.Partial && !run.Request.Task.MakesReport():
		return errors.New("--partial applies only to research")
	case recovery.Partial && !report.HasDraft(run):
		return errors.New("nothing is verified yet, so there is no draft to publish; recover without --partial")
	case recovery.Partial || run.Finished() || report.IsWritten(run):
		return nil // no model is needed
	case s.TemporalAddress == "":
		if _, err := paid.Connect(s.Env, run); err != nil {
			return err
		}
	}
	limit := s.MaxCost.Or(run.Cap)
	if run.Stops.Has(contracts.StopFailed, contracts.StopExhausted) || paid.CheckPriced(run.Profile, limit) != nil {
		s.mended = s.mendedProfile(run.Profile)
	}
	return paid.CheckPriced(*cmp.Or(s.mended, &run.Profile), limit)
}

// mendedProfile returns the saved profile with today's models, limits and
// prices, if they differ. Without it, a run that stopped on a retired model or
// too small a limit could never go on.
func (s *session) mendedProfile(saved contracts.Profile) *contracts.Profile {
	today, err := s.Env.Resolve(saved.Name)
	mended := saved
	mended.Model, mended.Models, mended.ReasoningEffort = today.Model, today.Models, today.ReasoningEffort
	mended.Limits, mended.Prices = today.Limits, today.Prices
	was, _ := json.Marshal(saved)
	is, _ := json.Marshal(mended)
	if err != nil || bytes.Equal(was, is) {
		return nil
	}
	s.notify(fmt.Sprintf("profile %s has changed since the run stopped; going on with its present models (%s), limits and prices",
		saved.Name, strings.Join(mended.AllModels(), ", ")))
	return &mended
}

// named returns the run whose sidecar, output or base is input.
func named(input string) (journal.Base, bool) {
	for _, base := range []journal.Base{journal.BaseOf(input), journal.Base(render.Base(input))} {
		if input != "" && exists(base.State()) {
			return base, true
		}
	}
	return "", false
}

func findRun(input string, partial bool) (journal.Base, error) {
	if input == "" {
		input = "."
	}
	if base, ok := named(input); ok {
		return base, nil
	}
	if info, err := os.Stat(input); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return "", fmt.Errorf("there is no run at %s; pass its BASE%s file", input, journal.StateSuffix)
	}
	runs, err := journal.List(input)
	if err != nil {
		return "", err
	}
	runs = slices.DeleteFunc(append(runs, unnamedRuns(input)...), func(run journal.Listing) bool { return run.Status == journal.StatusFinished })
	// A run that cannot be continued, and can only give a draft, is chosen if there is no other.
	if resumable := slices.DeleteFunc(slices.Clone(runs), func(run journal.Listing) bool { return !run.Resumable }); len(resumable) > 0 && !partial {
		runs = resumable
	}
	switch len(runs) {
	case 0:
		return "", errors.New("there is no unfinished run in this folder; name one elsewhere with --input")
	case 1:
		return runs[0].Base, nil
	}
	var choices strings.Builder
	for _, run := range runs {
		fmt.Fprintf(&choices, "\n  %s  # %s", RecoverCommand(run.Base), run.Request.Topic)
	}
	return "", fmt.Errorf("%d runs are unfinished; choose one:%s", len(runs), &choices)
}
