package display

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/render/internal/model"
)

// Cell is a cell of a review. Quoted is its findings' quotes, a line for each, and Pages is where each stands.
type Cell struct {
	contracts.Cell
	Findings      []*Finding
	Quoted, Pages string
}

// Cell returns a cell as it is shown. It is verified only if no person wrote it, and its findings are still as they were checked.
func (r *Report) Cell(row contracts.ReviewRow, column int) Cell {
	cell, quotes, pages := Cell{Cell: model.Marked(row.Cells[column])}, []string{}, []string{}
	for _, value := range cell.Values {
		f := r.findings[value.Finding]
		isOwn := f != nil && len(f.Quotes) > 0 && model.SameWords(f.Quotes[0].Source.URL, row.Source)
		if !cell.Corrected && (!isOwn || f.Section.Edited) {
			cell.State = "not_checked"
		}
		if isOwn {
			cell.Findings = append(cell.Findings, f)
			for _, q := range f.Quotes {
				if q.IsPicture() {
					q.Text += " (" + r.L.FromPicture + ")"
				}
				quotes, pages = append(quotes, q.Text), append(pages, cmp.Or(strings.TrimLeft(strconv.Itoa(q.Page), "0"), q.Quote.Place))
			}
		}
	}
	if cell.Confirmed && (cell.State == contracts.CellVerified || cell.State == contracts.CellNotStated) {
		cell.State = "confirmed"
	}
	cell.Quoted, cell.Pages = strings.Join(slices.Compact(quotes), "\n"), strings.Join(slices.Compact(pages), contracts.ValueSeparator)
	return cell
}
