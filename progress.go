package compendium

import (
	"context"
	"time"

	"github.com/shopspring/decimal"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/compile"
	"compendium/internal/journal"
	"compendium/internal/report"
)

// Progress is where a run stands or, if Notice is set, only something to tell the user.
type Progress struct {
	Notice string

	Topic string
	// Stage is the stage at work outside the sections, and is empty while they are.
	Stage    contracts.Stage
	Sections []SectionProgress
	// Passes counts those that a compile has made.
	Passes int
	// Elapsed counts from the start of this call.
	Elapsed time.Duration
	// Spent leaves out calls in flight, for which Reserved is set aside.
	Spent, Reserved decimal.Decimal
	// NotBefore is when the provider may be tried again, if it is limiting us.
	NotBefore time.Time
}

// SectionProgress is where one section stands.
type SectionProgress struct {
	ID, Title string
	// Stage is the next to finish, and is empty once the section has ended.
	Stage contracts.Stage
	// Verified counts the findings that have passed.
	Verified int
}

// watch reports progress from the journal, which shows the work of every worker.
func (s *session) watch(ctx context.Context) (stop func()) {
	if s.Progress == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		began, seen := time.Now(), 0
		for last := false; ; {
			if run, err := s.journal.Snapshot(); err == nil && run.Frontier.Events > seen {
				seen = run.Frontier.Events
				s.Progress(progressOf(run, time.Since(began)))
			}
			if last {
				return
			}
			select {
			case <-time.After(100 * time.Millisecond):
			case <-ctx.Done():
				last = true
			}
		}
	}()
	return func() { cancel(); <-done }
}

func progressOf(run journal.Run, elapsed time.Duration) Progress {
	progress := Progress{Topic: run.Request.Topic, Elapsed: elapsed, NotBefore: run.NotBefore}
	progress.Spent, progress.Reserved = run.Spend()
	next := func(stages ...contracts.Stage) contracts.Stage {
		for _, stage := range stages {
			if !run.Done(stage.Key()) && run.Published == nil {
				return stage
			}
		}
		return ""
	}
	if !run.Request.Task.Researches() {
		passes, _ := compile.Account(activities.SavedBy(run), *run.Request.Compile)
		progress.Stage, progress.Passes = next(contracts.StageFold), len(passes)
		return progress
	}
	if progress.Stage = next(contracts.StagePlan, contracts.StageAgenda); !run.Done(contracts.StageAgenda.Key()) {
		return progress
	}
	records, _ := report.Records(run) // progress can do without
	for _, record := range records {
		progress.Sections = append(progress.Sections, SectionProgress{
			ID: record.ID, Title: record.Title, Stage: sectionStage(run, record), Verified: len(record.Publishable()),
		})
	}
	if run.Done(contracts.StageLedger.Key()) {
		progress.Stage = next(contracts.StageSynthesis)
	}
	return progress
}

func sectionStage(run journal.Run, record report.Record) contracts.Stage {
	done := func(stage contracts.Stage) bool { return run.Done(stage.In(record.ID)) }
	switch {
	case record.Complete() || record.DeadEnd() != nil:
		return ""
	case done(contracts.StageRepair) || done(contracts.StageReground):
		return contracts.StageFinalVerify
	case record.Resolution == contracts.NeedsRepair:
		return contracts.StageRepair
	case record.Resolution == contracts.NeedsResearch:
		return contracts.StageTargeted
	case done(contracts.StageGround):
		return contracts.StageVerify
	case run.Request.Web() && !done(contracts.StageResearch), run.Request.SourcesHash != "" && !done(contracts.StageRead):
		return contracts.StageResearch
	}
	return contracts.StageGround
}
