package grounding

import (
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/ledger"
)

func TestAQuoteIsPlacedWhereItWasRead(t *testing.T) {
	var blocks []text.Block
	for page := 1; page <= 3; page++ {
		blocks = append(blocks, text.Block{Page: page, Text: "The fleet’s costs rose."}, text.Block{Page: page, Kind: text.Row, Text: "Item | Euros"}, text.Block{Page: page, Kind: text.Row, Text: "Sails | 18"})
	}
	saved := text.Compose(blocks)
	pages := map[int]text.Span{}
	for block := range text.Blocks(saved) {
		pages[block.Page] = text.Span{Start: pages[block.Page-1].End, End: block.Start + len(block.Text)}
	}
	for _, c := range []struct {
		seen        []int
		named, want int
	}{{nil, 0, 1}, {[]int{2}, 0, 2}, {[]int{3, 2}, 0, 2}, {[]int{3, 2}, 3, 3}, {[]int{2}, 3, 2}, {[]int{9}, 0, 1}} {
		reading := Reading{Source: contracts.Source{URL: "a.pdf"}, Evidence: ledger.NewEvidence(saved)}
		for _, page := range c.seen {
			reading.Seen = append(reading.Seen, pages[page])
		}
		for _, quote := range []string{"Sails | 18", "| Item | Euros |\n| Sails | 18 |", "Sails 18", "The fleet’s costs rose.", "the fleet's costs rose", "The fleet’s ... rose."} {
			finding := contracts.DraftFinding{Claim: quote, Evidence: []contracts.DraftEvidence{{URL: "a.pdf", Quote: quote, Page: c.named}}}
			d := Ground(contracts.Dossier{}, "S01", Brief{SectionBrief: contracts.SectionBrief{Findings: []contracts.DraftFinding{finding}}, Readings: map[string]Reading{"a.pdf": reading}})
			if len(d.Passages) == 0 || d.Passages[0].Page != c.want || strings.Contains(quote, "Sails") != strings.Contains(d.Passages[0].Text, "Sails") {
				t.Errorf("%q with %+v: got %+v", quote, c, d.Passages)
			}
		}
	}
}
