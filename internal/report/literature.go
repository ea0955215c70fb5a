package report

import (
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/journal"
)

// literatureSteps says where the literature was searched, how much of it was read, and what was left out.
func literatureSteps(say phrases, run journal.Run) (steps []string) {
	var (
		services []string
		found    []contracts.Source
		left     contracts.Screening
	)
	if refresh := run.Request.Refresh; refresh != nil {
		left.Retracted = refresh.Retracted
	}
	all, _ := journal.Papers(run) // one that cannot be decoded has stopped the run
	for _, papers := range all {
		services, left = append(services, papers.Searched...), left.Join(papers.Screening)
		for _, work := range papers.Sources {
			if len(papers.Searched) > 0 && !slices.ContainsFunc(found, work.SameWork) {
				found = append(found, work)
			}
		}
	}
	if slices.Sort(services); len(services) > 0 {
		abstracts := slices.DeleteFunc(slices.Clone(found), func(work contracts.Source) bool { return work.Version != contracts.AbstractOnly })
		steps = append(steps, fmt.Sprintf(say.Scholar, strings.Join(slices.Compact(services), ", "), len(found), len(abstracts)))
	}
	if len(left.Replaced) > 0 {
		steps = append(steps, fmt.Sprintf(say.OpenCopies, len(left.Replaced)))
	}
	// Sections finish in any order, and the same research must give the same report.
	var notes []string
	for _, work := range left.Retracted {
		name := work.Title
		if work.DOI != "" {
			name += " (doi:" + work.DOI + ")"
		}
		notes = append(notes, fmt.Sprintf(say.Retracted, name))
	}
	for _, outage := range left.Outages {
		notes = append(notes, fmt.Sprintf(say.Outage, outage.Service+" ("+outage.Reason+")"))
	}
	slices.Sort(notes)
	return append(steps, notes...)
}
