package activities

import (
	"context"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/report"
)

// Finish ends a session, however it went: it records why the run stopped, if it
// did, and deletes from the provider whatever is safe on disk.
func (a *Activities) Finish(ctx context.Context, step Step) (Outcome, error) {
	return a.attend(ctx, step, (*stage).finish)
}

func (s *stage) finish(ctx context.Context) (Outcome, error) {
	outcome := Outcome{Stops: s.Stops}
	if len(s.Stops) > 0 {
		records, err := report.Records(s.run)
		if err != nil {
			return outcome, err
		}
		if allVerified(records) && !report.HasDraft(s.run) {
			outcome.Stops = outcome.Stops.Join(report.NoEvidence(records))
		}
		if err := s.journal.Record(journal.Event{Type: journal.Stopped, Stops: outcome.Stops}); err != nil {
			return outcome, err
		}
	}
	if s.offline() || s.Stops.Has(contracts.StopInterrupted, contracts.StopUnavailable) {
		return outcome, nil
	}
	remaining, err := s.caller().Tidy(ctx)
	if remaining > 0 {
		outcome.Warnings = []string{fmt.Sprintf("the provider still stores %d of this run's responses; recover tries again to delete them", remaining)}
	}
	return outcome, err
}

// allVerified reports whether no section is still on its way to a verdict.
func allVerified(records []report.Record) bool {
	return len(records) > 0 && !slices.ContainsFunc(records, func(r report.Record) bool {
		return r.Verified.IsZero() || !r.Final && r.Resolution == contracts.NeedsRepair
	})
}
