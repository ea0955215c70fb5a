// Package report turns what a run's journal holds into its compendium. It does
// no I/O, so the same journal always gives the same report.
package report

import (
	"fmt"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
)

// Record is how far one section has come.
type Record struct {
	contracts.PlannedSection
	// Dossier is the section as its latest verification left it, if Verified is set.
	contracts.Dossier
	Verified time.Time
	// Verifier is the model that verified it, if one did.
	Verifier string
	// Final reports that the section's one repair or targeted search is behind it.
	Final bool
}

// Records returns the run's sections, in the plan's order. Before there is a
// plan there are none.
func Records(run journal.Run) ([]Record, error) {
	sections, err := Sections(run)
	records := make([]Record, len(sections))
	for i, section := range sections {
		latest := contracts.StageFinalVerify
		if !run.Done(latest.In(section.ID)) {
			latest = contracts.StageVerify
		}
		if records[i], err = RecordAt(run, section, latest); err != nil {
			return nil, err
		}
	}
	return records, err
}

// Sections returns the agenda's sections or, before that, the plan's.
func Sections(run journal.Run) ([]contracts.PlannedSection, error) {
	for _, stage := range []contracts.Stage{contracts.StageAgenda, contracts.StagePlan} {
		if run.Done(stage.Key()) {
			agenda, err := journal.Output[contracts.ResearchAgenda](run, stage.Key())
			return agenda.Sections, err
		}
	}
	return nil, nil
}

// RecordAt returns a section's record as one of its two verifications left it.
func RecordAt(run journal.Run, section contracts.PlannedSection, verification contracts.Stage) (record Record, err error) {
	record.PlannedSection = section
	if key := verification.In(section.ID); run.Done(key) {
		record.Final = verification == contracts.StageFinalVerify
		record.Verifier, record.Verified = run.ModelOf(key), run.Checkpoints[key].At.Truncate(time.Second)
		record.Dossier, err = journal.Output[contracts.Dossier](run, key)
	}
	return record, err
}

// Complete reports whether the section is ready for a final report.
func (r Record) Complete() bool {
	return !r.Empty() && (r.Resolution == contracts.Accepted || r.Final && r.Resolution == contracts.NeedsRepair)
}

// DeadEnd is the stop of a section that no further stage can complete, or nil.
func (r Record) DeadEnd() contracts.Stops {
	stop := contracts.Stop{Reason: contracts.StopUnresolved, Section: r.ID, Issues: r.Issues()}
	switch {
	case r.Resolution == contracts.Fatal, r.Final && r.Resolution == contracts.NeedsResearch:
		stop.Message = fmt.Sprintf("%q ended with the resolution %q", r.Title, r.Resolution)
	case r.Empty() && !r.Verified.IsZero() && r.Resolution != contracts.NeedsResearch:
		stop.Message = fmt.Sprintf("%q has no finding left", r.Title)
		if len(r.Dropped) == 0 {
			stop.Message = fmt.Sprintf("nothing was found for %q", r.Title)
		}
	default:
		return nil
	}
	return contracts.Stops{stop}
}

// Publishable returns the findings that passed. A fatal resolution distrusts them all.
func (r Record) Publishable() []contracts.Candidate {
	var passed []contracts.Candidate
	for _, finding := range r.Findings {
		if finding.Passed() && r.Resolution != contracts.Fatal {
			passed = append(passed, finding)
		}
	}
	return passed
}

// HasDraft reports whether the run has anything to publish as it stands.
func HasDraft(run journal.Run) bool {
	if !run.Request.Task.MakesReport() {
		return false
	}
	_, _, err := Body(run)
	return err == nil
}

// Tally counts the findings of all sections by their fate.
func Tally(records []Record) contracts.Tally {
	var tally contracts.Tally
	for _, record := range records {
		passed := record.Publishable()
		tally.Verified += len(passed)
		tally.Unconfirmed += len(record.Unconfirmed)
		tally.Dropped += len(record.Dropped) + len(record.Findings) - len(passed)
		for _, finding := range passed {
			if finding.Repaired {
				tally.Repaired++
			}
		}
	}
	return tally
}
