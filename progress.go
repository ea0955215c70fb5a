package compendium

import (
	"errors"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/report"
	"compendium/internal/run"
)

// Progress is where a run stands or, if Notice is set, only something to tell the user.
type Progress struct {
	Notice string

	// FilesRead and Files count the sources while they are read, before the run begins.
	FilesRead, Files int

	// Sidecar is the file that [Recover] and [Inspect] take.
	Sidecar string
	Topic   string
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

// Standing is a run as its sidecars have it at one moment.
type Standing struct {
	Progress
	Task    contracts.Task
	Profile string
	Started time.Time
	// Working reports that some command is working on it now.
	Working bool
	// Result is what it has produced so far. Stopped is nil unless it waits to be continued.
	Result  *Result
	Stopped *StoppedError
}

// Runs returns the sidecar of the run that input names or, for a folder, of each run in it and a few levels below.
func Runs(input string) ([]string, error) {
	listed, err := run.Discover(input)
	var sidecars []string
	for _, found := range listed {
		sidecars = append(sidecars, found.Base.State())
	}
	return sidecars, public(err)
}

// Inspect looks at a run, which may be at work in any process. It changes nothing.
func Inspect(sidecar string) (*Standing, error) {
	base := journal.BaseOf(sidecar)
	working := base.Busy()
	now, err := journal.Read(base)
	if err != nil {
		return nil, err
	}
	outcome := &run.Outcome{Base: base, Run: now}
	if !working && !now.Finished() {
		if outcome.Stops = now.Stops; len(now.Stops) == 0 {
			outcome.Stops = contracts.Stopf(contracts.StopInterrupted, "it was left before its end")
		}
	}
	standing := &Standing{Progress: progressOf(base, now, 0), Task: now.Request.Task, Profile: now.Profile.Name, Started: now.CreatedAt, Working: working}
	standing.Result, err = Runtime{}.conclude(outcome, nil)
	standing.Stopped, _ = errors.AsType[*StoppedError](err)
	return standing, nil
}

func progressOf(base journal.Base, now journal.Run, elapsed time.Duration) Progress {
	progress := Progress{Sidecar: base.State(), Topic: now.Request.Topic, Elapsed: elapsed, NotBefore: now.NotBefore}
	progress.Spent, progress.Reserved = now.Spend()
	progress.Stage, progress.Passes = report.Stage(now), len(now.Keys(contracts.StageFold))
	if !now.Done(contracts.StageAgenda.Key()) {
		return progress
	}
	records, _ := report.Records(now) // progress can do without
	for _, record := range records {
		progress.Sections = append(progress.Sections, SectionProgress{
			ID: record.ID, Title: record.Title, Stage: record.Stage(now), Verified: report.Tally([]report.Record{record}).Verified,
		})
	}
	return progress
}
