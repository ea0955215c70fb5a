package contracts_test

import (
	"encoding/json"
	"testing"

	"compendium/contracts"
)

func lawReview() *contracts.Compendium {
	row := func(source string, state contracts.CellState, values ...contracts.Value) contracts.ReviewRow {
		return contracts.ReviewRow{Source: source, Cells: []contracts.Cell{{Column: "S01", State: state, Values: values}}}
	}
	return &contracts.Compendium{
		Sections: []contracts.Section{{ID: "S01", Findings: []contracts.Finding{
			{ID: "S01-F01", Quotes: []contracts.Quote{{Text: "New York law governs.", Page: 3}}},
			{ID: "S01-F02", Quotes: []contracts.Quote{{Text: "Delaware law governs this letter.", Page: 9}}},
		}}},
		Review: &contracts.Review{
			Columns: []contracts.Column{{ID: "S01", Name: "Law", Type: contracts.TextColumn}},
			Rows: []contracts.ReviewRow{
				row("a.pdf", contracts.CellVerified, contracts.Value{Text: "New York", Finding: "S01-F01"}, contracts.Value{Text: "Delaware", Finding: "S01-F02"}),
				row("b.pdf", contracts.CellNotStated), row("c.pdf", contracts.CellNotStated), row("d.pdf", contracts.CellFailed),
				row("e.pdf", contracts.CellVerified, contracts.Value{Text: "DELAWARE"}),
			},
		},
	}
}

func TestCountsTakeEveryValueAndIgnoreCase(t *testing.T) {
	if got, want := lawReview().Review.Counts(0).String(), "Delaware 2, New York 1, not stated 2, failed 1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACellWithTwoValuesShowsBothQuotes(t *testing.T) {
	got, err := json.Marshal(lawReview().QuotedRows()[0])
	want := `{"source":"a.pdf","cells":[{"column":"Law","value":"New York; Delaware","quote":"New York law governs.\nDelaware law governs this letter.","page":3,"state":"verified",` +
		`"values":[{"value":"New York","quote":"New York law governs.","page":3},{"value":"Delaware","quote":"Delaware law governs this letter.","page":9}]}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
