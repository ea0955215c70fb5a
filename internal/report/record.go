// Package report turns what a run's journal holds into its compendium. It does
// no I/O, so the same journal always gives the same report.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
)

// Record is how far one section's research has come.
type Record struct {
	contracts.PlannedSection
	// Dossier is the section as its latest verification left it, if Verified is set.
	contracts.Dossier
	Verified time.Time
	// Verifier is the model that verified it, if one did.
	Verifier string
	// FollowedUp reports that the targeted search is behind it.
	FollowedUp bool
	// Offline reports that its findings are passages that match, which nothing has judged.
	Offline bool
}

func verifiedRecords(run journal.Run) ([]Record, error) {
	return RecordsBefore(run, contracts.FollowUpPass+1)
}

// RecordsBefore returns the sections as they stood before a pass.
func RecordsBefore(run journal.Run, pass int) ([]Record, error) {
	sections, err := Sections(run)
	verifications := run.Keys(contracts.StageVerify, contracts.StageMatch)
	records := make([]Record, len(sections))
	for i, section := range sections {
		record, latest := &records[i], contracts.Key{}
		record.PlannedSection, record.Offline = section, run.Profile.Offline()
		for _, key := range verifications {
			if key.Section == section.ID && key.Pass < pass {
				latest = key
				if model := run.ModelOf(key); model != "" {
					record.Verifier = model
				}
			}
		}
		if run.Done(latest) {
			record.FollowedUp, record.Verified = latest.Pass == contracts.FollowUpPass, run.Checkpoint(latest).At.Truncate(time.Second)
			if record.Dossier, err = journal.Output[contracts.Dossier](run, latest); err != nil {
				return nil, err
			}
		}
	}
	return records, err
}

// Sections returns the agenda's sections or, before that, the plan's, and then any that the critic added.
func Sections(run journal.Run) ([]contracts.PlannedSection, error) {
	keys := run.Keys(contracts.StagePlan, contracts.StageAgenda)
	if len(keys) == 0 {
		return nil, nil
	}
	var sections []contracts.PlannedSection
	for _, key := range slices.Concat(keys[len(keys)-1:], run.Keys(contracts.StageGaps)) {
		listed, err := journal.Output[contracts.Gaps](run, key) // a plan and an agenda have their sections in the same field
		if err != nil {
			return nil, err
		}
		for _, section := range listed.Sections {
			if !slices.ContainsFunc(sections, func(s contracts.PlannedSection) bool { return s.ID == section.ID }) {
				sections = append(sections, section)
			}
		}
	}
	return sections, nil
}

// NeedsRepair reports whether findings have failed that may yet be mended.
func (r Record) NeedsRepair() bool { return r.Resolution != contracts.Fatal && len(r.Pending()) > 0 }

// NeedsFollowUp reports whether the section waits for the targeted search.
func (r Record) NeedsFollowUp() bool { return r.Resolution == contracts.NeedsResearch && !r.FollowedUp }

// Complete reports whether the section has findings, and lacks nothing.
func (r Record) Complete() bool {
	return !r.Empty() && !r.NeedsRepair() && r.Resolution != contracts.NeedsResearch && r.Resolution != contracts.Fatal
}

// NotFound reports that the sources were searched, and what was seen of them has nothing for the section. That is an answer, not a gap.
func (r Record) NotFound() bool { return r.Count() == 0 && r.Resolution == contracts.Accepted }

// DeadEnd is the stop of a section that no further stage can complete, or nil.
func (r Record) DeadEnd() contracts.Stops {
	stop := contracts.Stop{Reason: contracts.StopUnresolved, Section: r.ID, Issues: r.Issues()}
	switch {
	case r.Verified.IsZero() || r.Complete() || r.NotFound() || r.NeedsRepair() || r.NeedsFollowUp():
		return nil
	case !r.Empty():
		why := map[bool]string{true: "it cannot be mended", false: "it needs more research"}[r.Resolution == contracts.Fatal]
		stop.Message = fmt.Sprintf("the verifier did not accept %q: %s", r.Title, why)
	case r.Count() > 0:
		stop.Message = fmt.Sprintf("%q has no finding left", r.Title)
	default:
		stop.Message = fmt.Sprintf("nothing was found for %q", r.Title)
	}
	return contracts.Stops{stop}
}

func deadEnds(records []Record) (stops contracts.Stops) {
	for _, record := range records {
		stops = stops.Join(record.DeadEnd())
	}
	return stops
}

// Publishable returns the findings that passed. A fatal resolution distrusts them all.
func (r Record) Publishable() []contracts.Candidate {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f contracts.Candidate) bool { return !f.Passed() || r.Resolution == contracts.Fatal })
}

// Tally counts the findings of all sections by their fate.
func Tally(records []Record) contracts.Tally {
	var tally contracts.Tally
	for _, record := range records {
		passed := record.Publishable()
		if record.Offline {
			tally.Quoted += len(passed)
			continue
		}
		tally.Unconfirmed += len(record.Unconfirmed)
		tally.Dropped += len(record.Dropped) + len(record.Findings) - len(passed)
		for _, finding := range passed {
			if finding.Unverified {
				tally.Unverified++
			} else {
				tally.Verified++
			}
			if finding.Repaired {
				tally.Repaired++
			}
		}
	}
	return tally
}

// Cautions are what the user should know of a published report without opening it.
func Cautions(run journal.Run, records []Record) (cautions []string) {
	for _, record := range records {
		if record.NotFound() && record.Offline {
			cautions = append(cautions, fmt.Sprintf("no passage was found for %q; try the words that the documents use", record.Title))
		} else if record.NotFound() && run.Request.Task != contracts.TaskAsk {
			cautions = append(cautions, fmt.Sprintf("nothing was found for %q, and the report says so (looked for in %s)", record.Title, cmp.Or(Coverage(run).Where(), "the sources that were read")))
		}
	}
	if NearCap(run) && run.Request.Bundle != nil {
		cautions = append(cautions, "the run dug less than it would have, so as to finish within --max-tokens and --max-cost")
	} else if NearCap(run) {
		cautions = append(cautions, "the run dug less than it would have, so as to finish within --max-cost")
	}
	if slices.ContainsFunc(run.Keys(contracts.StageVerify, contracts.StageCheck, contracts.StageVerifyPart, contracts.StageCheckPart), func(key contracts.Key) bool {
		marked, _ := journal.Output[marks](run, key) // one that cannot be decoded has stopped the run
		return marked.Fooled
	}) {
		cautions = append(cautions, "a judge passed a planted false claim on every attempt, so what it judged is not called verified; use a more careful model")
	}
	return cautions
}
