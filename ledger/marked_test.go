package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/ledger"
)

func TestMarkShowsEachQuoteWhereItWasCut(t *testing.T) {
	const saved = "# Spring\n\nThe mill stood idle. Ice held it.\n\n# Autumn\n\nRain came. The mill stood idle. Silt held it.\n\n" +
		"| Pond | Depth\n| North | 2 m\n| Middle | 3 m\n| South | 4 m\n\n\tturn()\n\tstop()\n"
	blocks, found := ledger.NewEvidence(saved).Mark([]contracts.Quote{
		{Text: "The mill stood idle.", Heading: "Autumn"},
		{Text: "stood idle. Silt held"},
		{Setting: contracts.Setting{Table: &contracts.QuotedTable{Header: []string{"Pond", "Depth"}, Rows: [][]string{{"North", "2 m"}, {"South", "4 m"}}}}},
		{Text: "stop()"},
		{Text: "The wheel broke."},
	})
	var got strings.Builder
	for _, block := range blocks {
		fmt.Fprintf(&got, "\n%s ", block.Role)
		for _, piece := range block.Pieces {
			fmt.Fprintf(&got, "%d%q", piece.Quote, piece.Text)
		}
		for _, row := range block.Rows {
			fmt.Fprintf(&got, "%d%v", row.Quote, row.Cells)
		}
	}
	const want = `
heading 0"Spring"
paragraph 0"The mill stood idle. Ice held it."
heading 0"Autumn"
paragraph 0"Rain came. "1"The mill stood idle."2" Silt held"0" it."
table 0[Pond Depth]3[North 2 m]0[Middle 3 m]3[South 4 m]
code 0"turn()\n"4"stop()"`
	if got.String() != want || !slices.Equal(found, []bool{true, true, true, true, false}) {
		t.Errorf("found %v in%s", found, &got)
	}
}
