package review

import (
	"fmt"

	"github.com/shopspring/decimal"

	"compendium/contracts"
)

// Work is a table as it stands before any model is asked, and the lots in which its open cells are to be filled.
type Work struct {
	Table
	Division
}

// Division is the small part of a [Work], which can be decoded alone.
type Division struct {
	Lots []Lot `json:"lots"`
	// CallTokens is how much text one call shows.
	CallTokens int `json:"call_tokens"`
	// Expected is what all the lots should cost.
	Expected decimal.Decimal `json:"expected_usd"`
}

// Lot is a few documents that lack the same columns. They are read together, and their cells are checked together.
type Lot struct {
	Rows    []int `json:"rows"`
	Columns []int `json:"columns"`
	Tokens  int   `json:"tokens"`
	// USD is its expected cost, and is zero if its calls have no price.
	USD decimal.Decimal `json:"usd"`
}

// LotID stands in a section's place in the keys of a lot's stages.
func LotID(index int) string { return fmt.Sprintf("L%02d", index+1) }

// Divide makes lots of the cells that have not been examined, each of at most mostCells and of a few calls' text.
func (w *Work) Divide(tokensOf func(url string) int, mostCells int) {
	const mostCalls = 6
	filling := map[string]int{}
	for i, row := range w.Rows {
		var open []int
		for c, cell := range row.Cells {
			if cell.State == contracts.CellNotExamined && row.Skipped == "" {
				open = append(open, c)
			}
		}
		if open == nil {
			continue
		}
		kind, tokens := fmt.Sprint(open), tokensOf(row.Source.URL)
		at, isBegun := filling[kind]
		if !isBegun || (len(w.Lots[at].Rows)+1)*len(open) > mostCells || w.Lots[at].Tokens+tokens > mostCalls*w.CallTokens {
			at, filling[kind], w.Lots = len(w.Lots), len(w.Lots), append(w.Lots, Lot{Columns: open})
		}
		w.Lots[at].Rows, w.Lots[at].Tokens = append(w.Lots[at].Rows, i), w.Lots[at].Tokens+tokens
	}
}

// Usage is what a lot is expected to use of the reviewer and of the checker, if every document is read to its end.
func (w Work) Usage(lot Lot) (reading, checking contracts.Usage) {
	// Each call has instructions and thinks. The two further calls are for the cells that fail.
	const instructions, thinking, answer, evidence = 1_000, 1_500, 120, 300
	calls, cells := int64(lot.Tokens/w.CallTokens+2), int64(len(lot.Rows)*len(lot.Columns))
	return contracts.Usage{InputTokens: int64(lot.Tokens) + calls*instructions, OutputTokens: calls*thinking + cells*answer},
		contracts.Usage{InputTokens: 2*instructions + cells*evidence, OutputTokens: 2*thinking + cells*answer/4}
}
