package report

import (
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/writing"
	"compendium/internal/journal"
)

// earlier is the compendium that a refresh amends, and is empty for any other run.
func earlier(run journal.Run) contracts.Compendium {
	if run.Request.Refresh == nil {
		return contracts.Compendium{}
	}
	return run.Request.Refresh.Before
}

// contributes reports whether a section of the run goes into the report. A
// refresh never trades a whole section for part of one.
func contributes(run journal.Run, record Record) bool {
	if run.Request.Refresh != nil {
		return record.Complete()
	}
	return len(record.Publishable())+len(record.Unconfirmed) > 0
}

// keptSections are the earlier compendium's sections that the run does not
// replace. One that it tried to and could not loses its outdated findings, and
// stays due for the next refresh.
func keptSections(run journal.Run, records []Record) []contracts.Section {
	var kept []contracts.Section
	for _, section := range earlier(run).Sections {
		i := slices.IndexFunc(records, func(r Record) bool { return r.ID == section.ID })
		if i >= 0 {
			section.Findings = slices.DeleteFunc(slices.Clone(section.Findings), func(f contracts.Finding) bool {
				return slices.Contains(run.Request.Refresh.Outdated, f.ID)
			})
			section.Text = writing.Keep(section.Text, func(s contracts.Sentence) bool {
				return !slices.ContainsFunc(s.Findings, func(id string) bool { return slices.Contains(run.Request.Refresh.Outdated, id) })
			})
			section.Summary, section.StaleAfter = "", run.CreatedAt
		}
		if i < 0 || !contributes(run, records[i]) && (len(section.Findings) > 0 || len(section.Notes) > 0) {
			kept = append(kept, section)
		}
	}
	return kept
}

// inEarlierOrder puts kept and new sections where the earlier compendium had them.
func inEarlierOrder(run journal.Run, sections []contracts.Section) {
	position := func(section contracts.Section) int {
		return slices.IndexFunc(earlier(run).Sections, func(s contracts.Section) bool { return s.ID == section.ID })
	}
	slices.SortStableFunc(sections, func(a, b contracts.Section) int { return position(a) - position(b) })
}
