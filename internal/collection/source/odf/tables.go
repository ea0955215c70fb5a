package odf

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// maxColumns is the width of a sheet in LibreOffice.
const maxColumns = 1 << 14

func isHidden(n *xmlzip.Node) bool { return cmp.Or(n.Attr("visibility"), "visible") != "visible" }

func (r *reader) table(parent *html.Node, n *xmlzip.Node) {
	table, headers := content.Add(parent, "table"), n.Child("table-header-rows").Find("table-row")
	inBody, outer := r.inBody, r.background
	fill := func(part *xmlzip.Node, under string) string {
		return paint(r.styles.get(part.Name, part.Attr("style-name"), "background-color"), under)
	}
	r.inBody = false
	for _, tr := range n.Find("table-row") {
		row := content.Add(table, "tr")
		for tc := range tr.All("table-cell") {
			r.background = fill(tc, fill(tr, fill(n, outer)))
			for range max(tc.Int("number-columns-repeated"), 1) {
				if !r.count(tc.Text()) {
					return
				}
				r.blocks(content.AddCell(row, slices.Contains(headers, tr), tc.Int("number-columns-spanned"), tc.Int("number-rows-spanned")), tc)
			}
		}
	}
	r.inBody, r.background = inBody, outer
}

// count reports whether there is room for one more paragraph or cell. A few bytes can repeat one a million times.
func (r *reader) count(shown string) bool {
	if r.cells, r.size = r.cells+1, r.size+len(shown); r.cells > content.MaxItems {
		r.Fail(content.TooMany(content.MaxItems, "cells or paragraphs"))
	} else if r.size > content.MaxTextBytes {
		r.Fail(content.Unreadable("OpenDocument file with more than %d MB of text", content.MaxTextBytes>>20))
	}
	return r.Err() == nil
}

func (r *reader) sheet(parent *html.Node, table *xmlzip.Node) {
	if r.styles.get("table", table.Attr("style-name"), "display") == "false" {
		return
	}
	if r.background = content.White; table.Child("conditional-formats") != nil {
		r.background = "" // a condition may colour any cell
	}
	var columns []*xmlzip.Node
	for _, column := range table.Find("table-column") {
		for range min(max(column.Int("number-columns-repeated"), 1), maxColumns-len(columns)) {
			columns = append(columns, column)
		}
	}
	var cells []sheet.Cell
	number := 1
	for _, tr := range table.Find("table-row") {
		row, repeats := r.sheetRow(tr, columns), max(tr.Int("number-rows-repeated"), 1)
		for i := 0; i < repeats && len(row) > 0; i++ {
			for _, cell := range row {
				if !r.count(cell.Text) {
					return
				}
				cell.Row = number + i
				cells = append(cells, cell)
			}
		}
		number += repeats
	}
	sheet.Add(parent, table.Attr("name"), cells)
}

// sheetRow takes each cell's text, which the file stores as it is shown.
func (r *reader) sheetRow(tr *xmlzip.Node, columns []*xmlzip.Node) (cells []sheet.Cell) {
	if isHidden(tr) {
		return nil
	}
	column := 0
	for tc := range tr.All("") {
		end := min(column+max(tc.Int("number-columns-repeated"), 1), maxColumns)
		var settings *xmlzip.Node
		if column < len(columns) {
			settings = columns[column]
		}
		shown := content.NewRoot()
		for p := range tc.All("p") {
			r.inline(content.AddText(shown, " "), p, r.styles.apply(look{}, "table-cell", cmp.Or(tc.Attr("style-name"), settings.Attr("default-cell-style-name"))))
		}
		content.SpellOut(shown)
		s := text.Squeeze(content.TextOf(shown))
		if tc.Child("p") == nil {
			s = cmp.Or(tc.Attr("value"), tc.Attr("date-value"), tc.Attr("string-value"))
		}
		for ; s != "" && tc.Name == "table-cell" && column < end; column++ {
			if column >= len(columns) || !isHidden(columns[column]) {
				cells = append(cells, sheet.Cell{
					Column: column + 1, Text: s, Across: max(tc.Int("number-columns-spanned")-1, 0), Down: max(tc.Int("number-rows-spanned")-1, 0),
				})
			}
		}
		column = end
	}
	return cells
}
