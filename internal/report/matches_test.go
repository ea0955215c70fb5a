package report

import (
	"strings"
	"testing"

	"compendium/contracts"
)

func TestTheOverviewHasATablesRowsInWords(t *testing.T) {
	table := &contracts.QuotedTable{Header: []string{"Gate", "Width"}, Rows: [][]string{{"North", "4"}, {"South", "5"}}}
	quote := contracts.Quote{Text: "| Gate | Width\n| North | 4\n| South | 5", Setting: contracts.Setting{Table: table}}
	c := &contracts.Compendium{Sections: []contracts.Section{{Findings: []contracts.Finding{{Quotes: []contracts.Quote{quote}}}}}}
	if addMatches(c, nil, phrasesFor("en")); !strings.Contains(c.Overview, "“Gate: North; Width: 4. Gate: South; Width: 5.”") {
		t.Errorf("got %q", c.Overview)
	}
}
