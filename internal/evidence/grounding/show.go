package grounding

import (
	"cmp"
	"slices"

	"compendium/contracts"
)

// Show lays out the findings that have not passed for the repairer, with each of their
// passages once. A finding gets its first passages, up to most; those that hold its quotes come first.
func Show(d contracts.Dossier, most int) (findings []contracts.ShownFinding, sources []contracts.ShownSource) {
	var ids []string
	for _, finding := range d.Pending() {
		own := finding.Passages[:min(most, len(finding.Passages))]
		findings = append(findings, contracts.ShownFinding{
			ID: finding.ID, Title: finding.Title, Claim: finding.Claim, Implications: finding.Implications, Problem: finding.Problem, PassageIDs: own,
		})
		ids = append(ids, own...)
	}
	for _, passage := range InOrder(d, ids) {
		p := evidence(d, passage)
		if n := len(sources); n == 0 || sources[n-1].URL != passage.URL {
			sources = append(sources, p.Source)
		}
		last := &sources[len(sources)-1]
		last.Passages = append(last.Passages, p.Shown(p.ID))
	}
	return findings, sources
}

// InOrder returns the named passages by source, and within one as they stand there.
func InOrder(d contracts.Dossier, ids []string) []contracts.Passage {
	var passages []contracts.Passage
	var urls []string
	for i, id := range ids {
		if passage, ok := d.Passage(id); ok && !slices.Contains(ids[:i], id) {
			passages, urls = append(passages, passage), appendNew(urls, passage.URL)
		}
	}
	slices.SortStableFunc(passages, func(a, b contracts.Passage) int {
		return cmp.Or(slices.Index(urls, a.URL)-slices.Index(urls, b.URL), a.Start-b.Start)
	})
	return passages
}
