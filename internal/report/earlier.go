package report

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/ledger"
)

// Earlier returns what a follow-up is told of a compendium.
func Earlier(c *contracts.Compendium) *contracts.Earlier {
	const mostFindings = 40
	earlier := &contracts.Earlier{Question: c.Topic, Answer: c.Overview, Private: c.Coverage.Documents > 0 || c.Scope.SourcesOnly}
	if c.Topic == "" {
		earlier.Question = c.Title
	}
	urls := make(map[string]string, len(c.Sources))
	for _, source := range c.Sources {
		urls[source.ID], earlier.Private = source.URL, earlier.Private || !ledger.IsWeb(source.URL)
	}
	cited := map[string]bool{}
	for sentence := range c.Answer.Sentences() {
		for _, id := range sentence.Findings {
			cited[id] = true
		}
	}
	var others []contracts.ShownFinding
	for _, section := range c.Sections {
		for _, finding := range section.Findings {
			shown := contracts.ShownFinding{ID: finding.ID, Claim: finding.Claim}
			for _, id := range finding.Citations {
				shown.SourceURLs = append(shown.SourceURLs, urls[id])
			}
			if cited[finding.ID] || len(cited) == 0 {
				earlier.Findings, earlier.Named = append(earlier.Findings, shown), append(earlier.Named, shown.SourceURLs...)
			} else if c.Review == nil { // a table has a finding for every cell
				others = append(others, shown)
			}
		}
	}
	earlier.Findings = append(earlier.Findings, others...)
	earlier.Findings = earlier.Findings[:min(len(earlier.Findings), mostFindings)]
	earlier.Named = slices.DeleteFunc(earlier.Named, func(url string) bool { return strings.Contains(url, contracts.QueryMark) })
	earlier.Named = slices.Compact(slices.Sorted(slices.Values(earlier.Named)))
	return earlier
}
