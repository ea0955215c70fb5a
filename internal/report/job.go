package report

import (
	"cmp"

	"compendium/contracts"
	"compendium/internal/journal"
)

// job is how the journal of one kind of run becomes its result.
type job struct {
	// records returns the sections as they stand.
	records func(journal.Run) ([]Record, error)
	// compendium returns all that can be published so far. It fails if that is nothing.
	compendium func(journal.Run, []Record) (*contracts.Compendium, error)
	// isWritten reports that no more is needed of any model.
	isWritten func(journal.Run) bool
	// stage is the one at work outside the sections.
	stage func(journal.Run) contracts.Stage
	// deadEnds are the stops of the sections that nothing can complete. It is nil if a result can have no such gap.
	deadEnds func([]Record) contracts.Stops
}

func jobOf(run journal.Run) job {
	if run.Request.Draft != "" {
		return job{
			records: func(journal.Run) ([]Record, error) { return nil, nil }, compendium: checkOf,
			isWritten: func(run journal.Run) bool { file := judged(run); return file.Cases != nil && !file.IsOpen() },
			stage:     func(journal.Run) contracts.Stage { return contracts.StageGather },
		}
	}
	if run.Request.Task == contracts.TaskReview {
		return job{records: verifiedRecords, compendium: reviewOf, isWritten: isReviewed, stage: reviewStage}
	}
	if run.Request.Task == contracts.TaskAsk && !run.Profile.Offline() {
		return job{records: verifiedRecords, compendium: answerOf, isWritten: isAnswered, stage: answerStage}
	}
	return job{records: verifiedRecords, compendium: reportOf, isWritten: isReportWritten, stage: researchStage, deadEnds: deadEnds}
}

// Records returns the run's sections, in order. Before there is a plan there are none.
func Records(run journal.Run) ([]Record, error) { return jobOf(run).records(run) }

// Compendium returns the run's result. It is a draft while some of it is still to come.
func Compendium(run journal.Run) (*contracts.Compendium, error) {
	records, err := Records(run)
	if err != nil {
		return nil, err
	}
	c, err := jobOf(run).compendium(run, records)
	if err == nil && c.Review == nil && run.Done(contracts.StageLots.Key()) {
		err = addReview(run, c)
	}
	for _, finding := range cmp.Or(c, new(contracts.Compendium)).FindingsByID() {
		for i, quote := range finding.Quotes {
			if quote.Picture.Printed != "" {
				finding.Quotes[i].Picture.Printed = "" // they are more of the page than the result shows
			}
		}
	}
	return c, err
}

// HasDraft reports whether the run has anything to publish as it stands.
func HasDraft(run journal.Run) bool {
	if !run.Request.Task.MakesReport() {
		return false
	}
	_, err := Compendium(run)
	return err == nil
}

// IsWritten reports whether a run needs no more of any model.
func IsWritten(run journal.Run) bool { return jobOf(run).isWritten(run) }

// Stage is the stage at work outside the sections, and is empty while they are.
func Stage(run journal.Run) contracts.Stage {
	if run.Published != nil && run.PublishedIn == run.Session || run.Finished() {
		return ""
	}
	return jobOf(run).stage(run)
}

// DeadEnds returns the stops of the sections that no further stage can complete.
func DeadEnds(run journal.Run, records []Record) contracts.Stops {
	if find := jobOf(run).deadEnds; find != nil {
		return find(records)
	}
	return nil
}
