package ledger

import (
	"fmt"
	"reflect"
	"testing"

	"compendium/contracts"
	"compendium/internal/base/text"
)

var gates = text.Compose([]text.Block{
	{Text: "Gates are timed. Both lag.[1] The pond holds 10^6 litres."},
	{Kind: text.Caption, Text: "Delay"},
	{Kind: text.Row, Place: "sheet Borrow list, row 2", Text: "| North | South"},
	{Kind: text.Row, Place: "sheet Borrow list, row 3", Text: "Neap | 6% | 5%"},
	{Kind: text.Row, Place: "sheet Borrow list, row 4", Text: "Spring | 8% |"},
})

func TestAQuoteFromATableIsWholeRows(t *testing.T) {
	evidence := NewEvidence(gates)
	want := contracts.Setting{Place: "sheet Borrow list, row 4", Table: &contracts.QuotedTable{
		Caption: "Delay", Header: []string{"", "North", "South"}, Rows: [][]string{{"Spring", "8%", ""}},
	}}
	const rows = "| North | South\nSpring | 8% |"
	for _, quote := range []string{"8%", "Spring | 8%", rows, "| | North | South |\n|-|-|-|\n| Spring | 8% | |"} {
		if got, _ := evidence.Locate(quote); got.Text != rows || !reflect.DeepEqual(got.Setting, want) {
			t.Errorf("%q: got %+v", quote, got)
		}
	}
	got := evidence.Passages("North lags by 6% and 8%.", "8%", 100)[0]
	if got.Text != "| North | South\nNeap | 6% | 5%\nSpring | 8% |" || got.Place != "sheet Borrow list, rows 3, 4" || !evidence.HasTable(*got.Table) {
		t.Errorf("got %+v", got)
	}
	for _, swapped := range []contracts.QuotedTable{
		{Rows: [][]string{{"Neap", "5%", "6%"}}},
		{Rows: [][]string{{"Spring", "", "8%"}}},
		{Header: []string{"", "South", "North"}, Rows: [][]string{{"Neap", "6%", "5%"}}},
	} {
		if evidence.HasTable(swapped) {
			t.Errorf("%v passes", swapped)
		}
	}
}

func TestAPassageKnowsItsNeighbours(t *testing.T) {
	evidence := NewEvidence(gates)
	got, _ := evidence.Locate("Both lag.[1]")
	if s := fmt.Sprint(got.Before, "/", got.After); s != "Gates are timed./The pond holds 10^6 litres." {
		t.Errorf("got %s", s)
	}
	for quote, want := range map[string]bool{"Both lag. The pond": true, "lag.[2] The": false, "holds 10⁶ litres": true, "holds 106 litres": false} {
		if _, ok := evidence.Locate(quote); ok != want {
			t.Errorf("%q found: %v", quote, ok)
		}
	}
}

func TestAPassageKnowsTheHeadingsAboveIt(t *testing.T) {
	got, _ := NewEvidence("@ Gates\n\n# Gates\n## Design\n### Hinges\n## Rejected ideas\n### Locks\n\nUse locks.\n").Locate("Use locks.")
	if got.Heading != "Rejected ideas > Locks" {
		t.Errorf("got %q", got.Heading)
	}
}

func TestARowBringsTheRowThatItBelongsUnder(t *testing.T) {
	evidence := NewEvidence(`| Segment | 2025 | 2026
| Revenue: | |
| Boats | |
| Tugs | 40 | 45
| | 90 | 95
| Berths | 11 | 12
| Total revenue | 130 | 140
| Interest | 3 | 4
| Profit: | |
| Tugs | 7 | 8

| Test | Step | Result
| Launch | |
| | a | fail
| Docking | | not built yet
| | a | fail
| | Total | 2 fail
`)
	for quote, want := range map[string]string{
		"Tugs | 7 | 8":     "Segment | 2025 | 2026\nProfit: | |\nTugs | 7 | 8",
		"40 | 45":          "Segment | 2025 | 2026\nRevenue: | |\nBoats | |\nTugs | 40 | 45",
		"11 | 12":          "Segment | 2025 | 2026\nRevenue: | |\nBerths | 11 | 12",
		"90 | 95":          "Segment | 2025 | 2026\n| 90 | 95",
		"Interest | 3 | 4": "Segment | 2025 | 2026\nInterest | 3 | 4",
		"a | fail":         "Test | Step | Result\nLaunch | |\n| a | fail",
		"2 fail":           "Test | Step | Result\n| Total | 2 fail",
		"not built yet":    "Test | Step | Result\nDocking | | not built yet",
		"Docking | | not built yet\n| a | fail\n": "Test | Step | Result\nDocking | | not built yet\n| a | fail",
	} {
		got, _ := evidence.Locate(quote)
		if again, _ := evidence.Locate(got.Text); got.Text != want || again.Text != want || !evidence.HasTable(*got.Table) {
			t.Errorf("%q gives %q, and that gives %q", quote, got.Text, again.Text)
		}
	}
}

func TestAnItemKnowsItsNumber(t *testing.T) {
	evidence := NewEvidence(text.Compose([]text.Block{
		{Kind: text.Item, Level: 2, Text: "Shut the gate."}, {Kind: text.Item, Level: 3, Text: "b. Ring the bell."}, {Text: "-(4) is a loss."},
	}))
	for quote, want := range map[string]string{"Shut the gate.": "item 2", "-(2) Shut the gate.\n-(3) b. Ring": "item 2", "3. b. Ring": "item 3", "is a loss": ""} {
		if got, ok := evidence.Locate(quote); !ok || got.Place != want {
			t.Errorf("%q is at %q", quote, got.Place)
		}
	}
	if got := evidence.Passages("Ring", "Ring the bell", 100)[0].Text; got != "b. Ring the bell." {
		t.Errorf("the sentence is %q", got)
	}
}

func TestARowComesWithTheNotesThatGiveItsScale(t *testing.T) {
	evidence := NewEvidence(`The following tables show the details (in millions):

## Inventories

| Item | 2023
| Parts | 7

| Item | 2022
| Tools | 5

# Staff

Counted in thousands. The mix follows.

| Mix | 2023
| Home | 60%
| Abroad | 30
`)
	for quote, want := range map[string]string{"Parts | 7": "The following tables show the details (in millions):", "Tools | 5": "The following tables show the details (in millions):", "Abroad | 30": "Counted in thousands. The mix follows."} {
		if got, _ := evidence.Locate(quote); got.Table.Caption != want {
			t.Errorf("%q is under %q", quote, got.Table.Caption)
		}
	}
	if got, _ := evidence.Locate("Abroad | 30"); got.Text != "Mix | 2023\nHome | 60%\nAbroad | 30" {
		t.Errorf("the row without its sign is quoted as %q", got.Text)
	}
}
