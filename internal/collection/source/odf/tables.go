package odf

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// isHidden is false for a row that only a filter hides.
func isHidden(n *xmlzip.Node) bool { return n.Attr("visibility") == "collapse" }

func (r *reader) table(parent *html.Node, n *xmlzip.Node) *html.Node {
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
					return table
				}
				cell := content.AddCell(row, slices.Contains(headers, tr), tc.Int("number-columns-spanned"), tc.Int("number-rows-spanned"))
				if tc.Attr("value") != "NaN" { // a chart's point that has no value
					r.blocks(cell, tc)
				}
			}
		}
	}
	r.inBody, r.background = inBody, outer
	return table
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
	if r.background = content.White; table.Child("conditional-formats") != nil {
		r.background = "" // a condition may colour any cell
	}
	var columns []*xmlzip.Node
	for _, column := range table.Find("table-column") {
		for range min(max(column.Int("number-columns-repeated"), 1), sheet.MaxColumns-len(columns)) {
			columns = append(columns, column)
		}
	}
	s, number := r.book.NewSheet(table.Attr("name")), 1
	for _, tr := range table.Find("table-row") {
		row, repeats := r.sheetRow(s, number, tr, columns), max(tr.Int("number-rows-repeated"), 1)
		for i := 0; i < repeats && len(row) > 0; i++ {
			for _, cell := range row {
				if !r.count(cell.Text) {
					return
				}
			}
			if isHidden(tr) {
				s.HideRow(number + i)
			} else {
				s.AddRow(number+i, slices.Clone(row))
			}
		}
		number += repeats
	}
	r.apart(func() { r.blocks(s.AddDrawing(0, 0), table.Child("shapes")) })
	s.AppendTo(parent)
	r.remarks.AppendTo(parent)
	r.Fail(r.book.Err())
}

// sheetRow takes each cell's text, which the file stores as it is shown.
func (r *reader) sheetRow(s *sheet.Sheet, number int, tr *xmlzip.Node, columns []*xmlzip.Node) (cells []sheet.Cell) {
	column := 0
	for tc := range tr.All("") {
		end := min(column+max(tc.Int("number-columns-repeated"), 1), sheet.MaxColumns)
		var settings *xmlzip.Node
		if column < len(columns) {
			settings = columns[column]
		}
		for shape := range tc.All("") {
			if shape.Name == "annotation" && !isHidden(tr) && !isHidden(settings) {
				r.comment(shape, sheet.CellName(number, column+1))
			} else if shape.Name != "p" && !isHidden(tr) {
				r.apart(func() { r.block(s.AddDrawing(number, column+1), shape) })
			}
		}
		shown, style := content.NewRoot(), cmp.Or(tc.Attr("style-name"), settings.Attr("default-cell-style-name"))
		for p := range tc.All("p") {
			r.inline(content.AddText(shown, " "), p, r.styles.apply(look{}, "table-cell", style))
		}
		content.SpellOut(shown)
		cell := valueOf(tc)
		if cell.Text = text.Squeeze(content.TextOf(shown)); tc.Child("p") == nil {
			cell.Text = cmp.Or(tc.Attr("value"), tc.Attr("date-value"), tc.Attr("string-value"))
		}
		isBold := cell.Text != "" && r.styles.get("table-cell", style, "font-weight") == "bold"
		across, down := max(tc.Int("number-columns-spanned")-1, 0), max(tc.Int("number-rows-spanned")-1, 0)
		for ; cell.Text != "" && tc.Name == "table-cell" && column < end; column++ {
			if column < len(columns) && isHidden(columns[column]) {
				s.HideColumn(column + 1)
			} else if cells = append(cells, sheet.Cell{Cell: cell, Column: column + 1, Bold: isBold}); across+down > 0 {
				s.Merge(sheet.Area{Top: number, Left: column + 1, Bottom: number + down, Right: column + 1 + across})
			}
		}
		column = end
	}
	return cells
}

// valueOf returns the type and value that a cell declares.
func valueOf(tc *xmlzip.Node) content.Cell {
	switch tc.Attr("value-type") {
	case "float":
		return content.Cell{Type: content.Number, Value: tc.Attr("value")}
	case "currency":
		return content.Cell{Type: content.Money, Value: tc.Attr("value")}
	case "percentage":
		return content.Cell{Type: content.Percent, Value: tc.Attr("value")}
	case "date":
		return content.Cell{Type: content.Day, Value: strings.TrimSuffix(tc.Attr("date-value"), "T00:00:00")}
	case "boolean":
		return content.Cell{Type: content.Truth, Value: tc.Attr("boolean-value")}
	case "time":
		if d, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(tc.Attr("time-value"), "PT"))); err == nil {
			return content.Cell{Type: content.Clock, Value: sheet.Duration(d)}
		}
	case "string":
		if tc.Attr("formula") != "" && strings.HasPrefix(tc.Child("p").Text(), "#") {
			return content.Cell{Type: content.Failure}
		}
		return content.Cell{Type: content.Words}
	}
	return content.Cell{}
}
