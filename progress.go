package compendium

import (
	"errors"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/paid"
	"compendium/internal/report"
	"compendium/internal/run"
	"compendium/pricing"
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
	// Struck are the sentences of the answer that failed their check.
	Struck []contracts.Judged
	// Reviewed counts the documents that a review has been through, of the ToReview that it is to read, at an Expected cost.
	Reviewed, ToReview int
	Expected           decimal.Decimal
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
	// Verified counts the findings that have passed or, with no model, the passages that are quoted.
	Verified int
	// Questions are what it sets out to answer.
	Questions []string
	// Searched are the queries that have been run, and Read the addresses that researchers have seen.
	Searched, Read []string
	// Findings are all that it has had. Struck are the sentences of its text that failed their check.
	Findings, Struck []contracts.Judged
}

// Listing is what can be told of a run without reading its trace.
type Listing struct {
	Request contracts.Request
	Profile string
	Started time.Time
	// Working reports that some command is working on it now.
	Working bool
	// Stopping reports that it has been told to stop, and only waits for its calls to end.
	Stopping bool
	Finished bool
	// Stops are why it waits, if it is neither at work nor finished.
	Stops contracts.Stops
	// Published is nil until it has written a report, a draft or a plan.
	Published *contracts.Published
}

// Standing is a run as its sidecars have it at one moment.
type Standing struct {
	Progress
	Listing
	// Extractive reports that no model takes part, so that what passes is quoted and not verified.
	Extractive bool
	// Sessions counts the commands that have worked on it. While it is the same, so is the stop that a person saw.
	Sessions int
	// Result is what it has produced so far. Stopped is nil unless it waits to be continued.
	Result  *Result
	Stopped *StoppedError

	run journal.Run
}

// Estimate prices the run's request with a plan of so many sections. It is nil if the calls have no price.
func (s *Standing) Estimate(sections int) *pricing.Estimate { return paid.Estimate(s.run, sections) }

// Runs returns the sidecar of the run that input names or, for a folder, of each run in it and a few levels below.
func Runs(input string) ([]string, error) {
	listed, err := run.Discover(input)
	var sidecars []string
	for _, found := range listed {
		sidecars = append(sidecars, found.Base.State())
	}
	return sidecars, public(err)
}

// Glance looks at a run quickly enough for a long list. It checks nothing, and
// reports false if the sidecar cannot be read, for which [Inspect] gives the reason.
func Glance(sidecar string) (Listing, bool) {
	base := journal.BaseOf(sidecar)
	working := base.Busy()
	listed := journal.Describe(base)
	listing := Listing{Request: listed.Request, Profile: listed.Profile.Name, Started: listed.CreatedAt, Working: working, Published: listed.Published}
	return listing.ended(listed.Status == journal.StatusFinished, listed.Stops), listed.Status != ""
}

func (l Listing) ended(finished bool, stops contracts.Stops) Listing {
	l.Finished, l.Stopping = finished, l.Working && stops.Has(contracts.StopInterrupted)
	if !l.Working && !finished {
		if l.Stops = stops; len(stops) == 0 {
			l.Stops = contracts.Stopf(contracts.StopInterrupted, "it was left before its end")
		}
	}
	return l
}

// Inspect looks at a run, which may be at work in any process. It changes nothing.
func Inspect(sidecar string) (*Standing, error) {
	base := journal.BaseOf(sidecar)
	working := base.Busy()
	now, err := journal.Read(base)
	if err != nil {
		return nil, err
	}
	stops := now.Stops
	if len(stops) == 0 && now.Used(contracts.StageTargeted.Key()) == 0 && !now.Done(contracts.StageLedger.Key()) {
		stops = now.Issues // a request for approval outlasts a draft, and a crash
	}
	if len(now.Stops) == 0 && now.Published != nil && now.PublishedIn == now.Session {
		// A draft mends nothing, so the cap or the failure that led to it still stands.
		stops = stops.Join(slices.DeleteFunc(slices.Clone(now.Earlier), func(s contracts.Stop) bool { return s.Reason == contracts.StopAwaiting }))
	}
	listing := Listing{Request: now.Request, Profile: now.Profile.Name, Started: now.CreatedAt, Working: working, Published: now.Published}
	standing := &Standing{Progress: progressOf(base, now, 0), Listing: listing.ended(now.Finished(), stops), Sessions: now.Session, run: now}
	standing.Extractive = now.Profile.Offline()
	standing.Result, err = Runtime{}.conclude(&run.Outcome{Base: base, Run: now, Stops: standing.Stops}, nil)
	standing.Stopped, _ = errors.AsType[*StoppedError](err)
	return standing, nil
}

func progressOf(base journal.Base, now journal.Run, elapsed time.Duration) Progress {
	progress := Progress{Sidecar: base.State(), Topic: now.Request.Topic, Elapsed: elapsed, NotBefore: now.NotBefore}
	progress.Spent, progress.Reserved = now.Spend()
	progress.Stage, progress.Passes = report.Stage(now), len(now.Keys(contracts.StageFold))
	progress.Reviewed, progress.ToReview, progress.Expected = report.Reviewed(now)
	if len(now.Keys(contracts.StageAgenda, contracts.StageMatch)) == 0 {
		return progress
	}
	records, _ := report.Records(now) // progress can do without
	for _, record := range records {
		tally := report.Tally([]report.Record{record})
		section := SectionProgress{
			ID: record.ID, Title: record.Title, Stage: record.Stage(now), Verified: tally.Verified + tally.Quoted,
			Questions: record.GuidingQuestions, Findings: record.Fates(now), Struck: report.Struck(now, record.ID),
		}
		section.Searched, section.Read = report.Looked(now, record.ID)
		progress.Sections = append(progress.Sections, section)
	}
	progress.Struck = report.Struck(now, contracts.AnswerID)
	return progress
}
