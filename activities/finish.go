package activities

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/journal"
	"compendium/internal/report"
)

// FinishInput belongs to [Activities.Finish].
type FinishInput struct {
	Run Run
	// Stops are those that no activity could put in the journal.
	Stops contracts.Stops
	// Partial reports that a draft was all that was asked for.
	Partial bool
}

// FinishResult belongs to [Activities.Finish].
type FinishResult struct {
	Outcome
	// Stored counts the responses that the provider still keeps.
	Stored int
}

// Finish ends a session, however it went: it records why the run stopped, if it
// did, and deletes from the provider whatever is safe on disk.
func (a *Activities) Finish(ctx context.Context, in FinishInput) (out FinishResult, err error) {
	err = a.attend(ctx, in.Run, &out.Outcome, func(s *stage) error {
		stops, err := s.stops(in)
		if err == nil && stops != nil {
			err = s.journal.Record(journal.Event{Type: journal.Stopped, Stops: stops})
		}
		if err == nil && !stops.Has(contracts.StopInterrupted, contracts.StopUnavailable) {
			out.Stored, err = s.caller().Tidy(ctx)
		}
		return err
	})
	return out, err
}

// stops gathers why the session's stages stopped, in an order that does not depend on which was first.
func (s *stage) stops(in FinishInput) (contracts.Stops, error) {
	records, err := report.Records(s.run)
	if err != nil {
		return nil, err
	}
	stops := s.run.Held.Join(in.Stops)
	slices.SortStableFunc(stops, func(a, b contracts.Stop) int { return strings.Compare(a.Section, b.Section) })
	if stops.Has(contracts.StopAwaiting) {
		// One stop stands for all the waiting tasks, which are listed elsewhere.
		stops = slices.DeleteFunc(stops, func(stop contracts.Stop) bool { return stop.Reason == contracts.StopAwaiting })
		return stops.Join(contracts.Stopf(contracts.StopAwaiting, "waiting for replies to %s", text.Count(len(s.run.OpenAttempts()), "task"))), nil
	}
	if !in.Partial && !s.run.Finished() {
		stops = stops.Join(report.DeadEnds(s.run, records))
	}
	if stops != nil && isVerified(records) && !stops.Has(contracts.StopUnreachable) && !report.HasDraft(s.run) {
		stops = stops.Join(report.NoEvidence(s.run, records))
	}
	for i := range stops {
		// That the sources say nothing is true only of those that were read.
		for _, kind := range s.run.Request.SkippedKinds {
			if stops[i].Reason == contracts.StopNoEvidence {
				stops[i].Issues = append(slices.Clip(stops[i].Issues), fmt.Sprint("not read: ", kind))
			}
		}
	}
	return stops, nil
}

// isVerified reports whether no section is still on its way to a verdict.
func isVerified(records []report.Record) bool {
	return len(records) > 0 && !slices.ContainsFunc(records, func(r report.Record) bool { return r.Verified.IsZero() || r.NeedsRepair() })
}
