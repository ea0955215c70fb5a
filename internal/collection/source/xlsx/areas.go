package xlsx

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/xmlzip"
)

// position reads a reference such as "B12". What is missing is 0.
func position(reference string) (row, column int) {
	for _, r := range strings.ToUpper(reference) {
		if r >= 'A' && r <= 'Z' {
			column = min(column*26+int(r-'A')+1, maxColumns)
		} else if r >= '0' && r <= '9' {
			row = min(row*10+int(r-'0'), maxRows)
		}
	}
	return row, column
}

type area struct{ top, left, bottom, right int }

// areaOf reads a reference such as "B2:D9", "B2" or "B:D".
func areaOf(reference string) (a area) {
	from, to, _ := strings.Cut(reference, ":")
	a.top, a.left = position(from)
	a.bottom, a.right = position(cmp.Or(to, from))
	a.bottom, a.right = cmp.Or(a.bottom, maxRows), cmp.Or(a.right, maxColumns)
	return a
}

type areas []area

func (list areas) hold(row, column int) bool {
	const most = 1000 // past that, trying each cell against each would be slow
	return len(list) > most || slices.ContainsFunc(list, func(a area) bool {
		return a.top <= row && row <= a.bottom && a.left <= column && column <= a.right
	})
}

// recolouredIn returns where white text may show although its cell has no fill of its own:
// under a conditional format, or in a part of a table that its style paints dark.
func recolouredIn(a *xmlzip.Archive, name string, sheet *xmlzip.Node) (list areas) {
	for format := range sheet.All("conditionalFormatting") {
		for reference := range strings.FieldsSeq(format.Attr("sqref")) {
			list = append(list, areaOf(reference))
		}
	}
	links := ooxml.RelationsOf(a, name)
	for link := range sheet.Child("tableParts").All("tablePart") {
		table := a.XML(links[link.Attr("r:id")].Target)
		whole, style := areaOf(table.Attr("ref")), table.Child("tableStyleInfo")
		isPale := strings.HasPrefix(style.Attr("name"), "TableStyleLight") || strings.HasPrefix(style.Attr("name"), "TableStyleMedium")
		if !isPale || ooxml.IsTrue(style.Attr("showFirstColumn")) || ooxml.IsTrue(style.Attr("showLastColumn")) {
			list = append(list, whole)
		}
		list = append(list, area{whole.top, whole.left, whole.top, whole.right}, area{whole.bottom + 1 - table.Int("totalsRowCount"), whole.left, whole.bottom, whole.right})
	}
	return list
}
