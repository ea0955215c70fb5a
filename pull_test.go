package compendium_test

import (
	"fmt"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
)

func TestAResearcherGetsAGlanceAndItsQuoteIsPlacedWhereItReadIt(t *testing.T) {
	const fee = "The gate fee is 12 euros."
	l := newArchiveLab(t, asks(
		func(b *contracts.SectionBrief) {
			b.Reads = []contracts.Read{{URL: "fees", Heading: "South"}, {URL: "archive/fees.md", Heading: "Zeppelins"}}
		},
		func(b *contracts.SectionBrief) {
			b.Findings = []contracts.DraftFinding{fakeprovider.Finding("archive/fees.md", fee)}
		},
	))
	write(t, l.Sources[0]+"/fees.md", fmt.Sprintf("# Fees\n\n## North\n\n%s\n\n## South\n\n%[1]s\n", fee))
	c := l.done(l.create()).Compendium
	first, second := l.Billed(researcher)[0], inputOf[contracts.ResearcherInput](t, l.Billed(researcher)[1].Input)
	if size := len(first.Instructions) + len(first.Input) + len(contracts.Researcher.Schema()); size > 16_000 {
		t.Errorf("the first task has %d bytes", size)
	}
	wantText(t, strings.Join(second.Notes, "\n"), `given for "fees"`, `no heading "Zeppelins"`)
	var headings []string
	for _, section := range c.Sections {
		for _, finding := range section.Findings {
			for _, quote := range finding.Quotes {
				if quote.Text == fee {
					headings = append(headings, quote.Heading)
				}
			}
		}
	}
	wantEqual(t, "the quote's headings", headings, []string{"South"})
}
