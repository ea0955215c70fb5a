package grounding

import (
	"cmp"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/plant"
)

// Show lays out the findings that have not passed, for the verifier or the
// repairer, with each of their passages once. A finding gets its first passages, up
// to most; those that hold its quotes come first. It also returns the most words that any has.
func Show(d contracts.Dossier, most int) (findings []contracts.ShownFinding, sources []contracts.ShownSource, words int) {
	var ids []string
	for _, finding := range d.Pending() {
		own := finding.Passages[:min(most, len(finding.Passages))]
		findings = append(findings, contracts.ShownFinding{
			ID: finding.ID, Title: finding.Title, Claim: finding.Claim, Implications: finding.Implications, Problem: finding.Problem, PassageIDs: own,
		})
		count := 0
		for _, passage := range InOrder(d, own) {
			count += text.CountWords(passage.Text)
		}
		ids, words = append(ids, own...), max(words, count)
	}
	for _, passage := range InOrder(d, ids) {
		if n := len(sources); n == 0 || sources[n-1].URL != passage.URL {
			source, _ := d.Source(passage.URL)
			sources = append(sources, source.Shown())
		}
		last := &sources[len(sources)-1]
		last.Passages = append(last.Passages, contracts.ShownPassage{ID: passage.ID, Heading: Whereabouts(passage.Heading, passage.Setting), Place: passage.Place, Text: passage.Text})
	}
	return findings, sources, words
}

// Whereabouts is a passage's heading and, for rows of a table, its caption.
func Whereabouts(heading string, setting contracts.Setting) string {
	if table := setting.Table; table != nil && table.Caption != "" {
		return text.OneLine(heading + " / " + table.Caption)
	}
	return heading
}

// WithPlanted returns a verifier's findings with a false one among them.
func WithPlanted(d contracts.Dossier, input contracts.ReviewInput, seed string) ([]contracts.ShownFinding, plant.Item) {
	var claims []string
	findings := slices.Clone(input.Findings)
	for i := range findings {
		// A repaired claim is judged afresh, not against its old verdict.
		findings[i].Problem, claims = "", append(claims, findings[i].Claim)
	}
	item := plant.Falsify(claims, input.Sources, seed)
	planted := findings[item.Of]
	findings[item.Of].ID = item.Name(planted.ID, fmt.Sprintf("%s-F%02d", input.Section.ID, d.Count()+1), seed)
	planted.ID, planted.Claim = item.ID, item.Text
	return plant.Shuffled(append(findings, planted), seed), item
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
