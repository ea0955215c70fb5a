package model

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/internal/seal"
)

// tidyReview returns a copy in which each row has a cell for each column, and each name and value is one line.
func tidyReview(r *contracts.Review) *contracts.Review {
	if r == nil {
		return nil
	}
	columns := each(r.Columns, func(_ int, c *contracts.Column) {
		cleanLines(&c.ID, &c.Name, &c.Question)
		cleanLists(&c.Choices)
	})
	return &contracts.Review{Columns: columns, Rows: each(r.Rows, func(_ int, row *contracts.ReviewRow) {
		cleanLines(&row.Source, &row.Title, &row.Skipped)
		row.Cells = each(padded(row.Cells[:min(len(row.Cells), len(columns))], len(columns)), func(i int, cell *contracts.Cell) {
			cell.Column, cell.State, cell.Reason = columns[i].ID, cmp.Or(cell.State, contracts.CellNotExamined), Clean(cell.Reason)
			cell.Values = each(cell.Values, func(_ int, v *contracts.Value) { cleanLines(&v.Text) })
		})
	})}
}

// Shown is what a table has in a cell: its values, or else its state.
func Shown(cell contracts.Cell) string { return cmp.Or(cell.Text(), cell.State.Words()) }

// Fingerprint is a short hash, which is stored beside a text to tell whether a person has changed it.
func Fingerprint(s string) string { return seal.Sum("", []byte(s))[len("sha256:"):][:8] }

// Correct makes a cell what a person typed, unless that is what it showed when it had the fingerprint,
// and reports whether it did. "not examined" takes a correction back, so that the question is asked again.
func Correct(cell *contracts.Cell, typed, fingerprint string) bool {
	if Fingerprint(typed) == fingerprint {
		return false
	}
	*cell = contracts.Cell{Column: cell.Column, State: contracts.CellNotStated, Corrected: true}
	for value := range strings.SplitSeq(typed, ";") {
		switch value = text.OneLine(value); strings.ToLower(value) {
		case "", contracts.CellNotStated.Words():
		case contracts.CellNotExamined.Words():
			*cell = contracts.Cell{Column: cell.Column, State: contracts.CellNotExamined}
		default:
			cell.State, cell.Values = contracts.CellVerified, append(cell.Values, contracts.Value{Text: value})
		}
	}
	return true
}

// IsCorrected reports whether a review, which may be nil, has a cell that a person wrote.
func IsCorrected(r *contracts.Review) bool {
	return r != nil && slices.ContainsFunc(r.Rows, func(row contracts.ReviewRow) bool {
		return slices.ContainsFunc(row.Cells, func(cell contracts.Cell) bool { return cell.Corrected })
	})
}
