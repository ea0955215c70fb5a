package xlsx

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/sheet"
	"compendium/internal/collection/source/xmlzip"
)

// position reads a reference such as "B12". What is missing is 0.
func position(reference string) (row, column int) {
	for _, r := range strings.ToUpper(reference) {
		if r >= 'A' && r <= 'Z' {
			column = min(column*26+int(r-'A')+1, sheet.MaxColumns)
		} else if r >= '0' && r <= '9' {
			row = min(row*10+int(r-'0'), maxRows)
		}
	}
	return row, column
}

// areaOf reads a reference such as "B2:D9", "B2" or "B:D".
func areaOf(reference string) (a sheet.Area) {
	from, to, _ := strings.Cut(reference, ":")
	a.Top, a.Left = position(from)
	a.Bottom, a.Right = position(cmp.Or(to, from))
	a.Bottom, a.Right = cmp.Or(a.Bottom, maxRows), cmp.Or(a.Right, sheet.MaxColumns)
	return a
}

type areas []sheet.Area

func (list areas) hold(row, column int) bool {
	const most = 1000 // past that, trying each cell against each would be slow
	return len(list) > most || slices.ContainsFunc(list, func(a sheet.Area) bool { return a.Holds(row, column) })
}

// recolouredIn returns where white text may show although its cell has no fill of its own:
// under a conditional format, or in a part of a table that its style paints dark.
func recolouredIn(part *xmlzip.Node, tables []*xmlzip.Node) (list areas) {
	for format := range part.All("conditionalFormatting") {
		for reference := range strings.FieldsSeq(format.Attr("sqref")) {
			list = append(list, areaOf(reference))
		}
	}
	for _, table := range tables {
		whole, style := areaOf(table.Attr("ref")), table.Child("tableStyleInfo")
		isPale := strings.HasPrefix(style.Attr("name"), "TableStyleLight") || strings.HasPrefix(style.Attr("name"), "TableStyleMedium")
		if !isPale || ooxml.IsTrue(style.Attr("showFirstColumn")) || ooxml.IsTrue(style.Attr("showLastColumn")) {
			list = append(list, whole)
		}
		header, totals := whole, whole
		header.Bottom, totals.Top = whole.Top, whole.Bottom+1-table.Int("totalsRowCount")
		list = append(list, header, totals)
	}
	return list
}

// filteredIn returns the rows, by their first column, that a filter of the sheet or of one of its tables may hide.
func filteredIn(part *xmlzip.Node, tables []*xmlzip.Node) (list areas) {
	isFiltered := ooxml.IsTrue(part.Child("sheetPr").Attr("filterMode"))
	for _, owner := range append(tables, part) {
		if filter := owner.Child("autoFilter"); filter.Child("filterColumn") != nil || owner == part && isFiltered {
			a := areaOf(filter.Attr("ref"))
			if a.Left = 1; a.Bottom == a.Top {
				a.Bottom = maxRows // it names only the header
			}
			list = append(list, a)
		}
	}
	return list
}
