package model

import (
	"cmp"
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

// Correct makes a cell what a person typed. "not examined" takes a correction back, so that the question is asked again.
func Correct(cell *contracts.Cell, typed string) {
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
}

// Marked returns a cell in the state that every format gives it, which for a person's is never "verified".
func Marked(cell contracts.Cell) contracts.Cell {
	if cell.Corrected {
		cell.State = "corrected"
	}
	return cell
}

// StoredReview is a review as OKF and XML hold it, with the fingerprint of each cell.
type StoredReview struct {
	XMLName struct{}           `json:"-" xml:"review"`
	Columns []contracts.Column `json:"columns" xml:"column"`
	Rows    []storedRow        `json:"rows" xml:"document"`
}

type storedRow struct {
	contracts.ReviewRow
	Fingerprints []string `json:"fingerprints" xml:"fingerprint"`
}

// Store returns a review to be written.
func Store(r *contracts.Review) StoredReview {
	stored := StoredReview{Columns: r.Columns}
	for _, row := range r.Rows {
		var prints []string
		row.Cells = each(row.Cells, func(_ int, cell *contracts.Cell) {
			prints, *cell = append(prints, Fingerprint(Shown(*cell))), Marked(*cell)
		})
		stored.Rows = append(stored.Rows, storedRow{row, prints})
	}
	return stored
}

// Review undoes [Store]. A value that was changed in between is a correction.
func (s StoredReview) Review() *contracts.Review {
	r := &contracts.Review{Columns: s.Columns}
	for _, row := range s.Rows {
		for i, cell := range row.Cells {
			if cell.Corrected || i >= len(row.Fingerprints) || row.Fingerprints[i] != Fingerprint(Shown(cell)) {
				Correct(&row.Cells[i], cell.Text())
				row.Cells[i].Reason = cell.Reason
			}
		}
		r.Rows = append(r.Rows, row.ReviewRow)
	}
	return tidyReview(r)
}
