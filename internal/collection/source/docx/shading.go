package docx

import (
	"cmp"
	"strconv"

	"compendium/internal/collection/source/ooxml"
	"compendium/internal/collection/source/xmlzip"
)

// shade returns the colour that shading paints over outer, or "" for a pattern of two colours.
func shade(shading *xmlzip.Node, outer string) string {
	switch fill := shading.Attr("fill"); shading.Attr("val") {
	case "nil":
		return outer
	case "solid":
		return shading.Attr("color")
	case "", "clear":
		if fill == "" || fill == "auto" {
			return outer
		}
		return fill
	}
	return ""
}

// The bits that say which parts of its style a table uses.
const (
	usesFirstRow = 0x20 << iota
	usesLastRow
	usesFirstColumn
	usesLastColumn
	lacksRowBands
	lacksColumnBands
)

// tableShading is the colours that a table's style gives to its cells.
type tableShading struct {
	whole string
	// parts are by Word's name for them, such as "firstRow".
	parts                           map[string]*xmlzip.Node
	uses, rows, rowBand, columnBand int
}

func (s styles) shadingOf(own *xmlzip.Node, rows int, outer string) tableShading {
	id := own.Child("tblStyle").Attr("val")
	table := s.chain(own, id, "tblPr")
	t := tableShading{
		whole: shade(s.chain(nil, id, "tcPr").get("shd"), shade(table.get("shd"), outer)), parts: map[string]*xmlzip.Node{}, rows: rows,
		rowBand: max(table.get("tblStyleRowBandSize").Int("val"), 1), columnBand: max(table.get("tblStyleColBandSize").Int("val"), 1),
	}
	for style, depth := s[id], 0; style != nil && depth < maxBases; style, depth = s[style.Child("basedOn").Attr("val")], depth+1 {
		for part := range style.All("tblStylePr") {
			t.parts[part.Attr("type")] = cmp.Or(t.parts[part.Attr("type")], part.Child("tcPr", "shd"), part.Child("pPr", "shd"))
		}
	}
	look := own.Child("tblLook")
	bits, _ := strconv.ParseInt(look.Attr("val"), 16, 32) // newer files name each bit instead
	for i, name := range []string{"firstRow", "lastRow", "firstColumn", "lastColumn", "noHBand", "noVBand"} {
		if ooxml.IsTrue(look.Attr(name)) {
			bits |= usesFirstRow << i
		}
	}
	if t.uses = int(bits); look == nil {
		t.uses = usesFirstRow | usesFirstColumn | lacksColumnBands
	}
	return t
}

// at returns the colour of a cell, which is the one at x of so many in row y.
func (t tableShading) at(x, y, cells int, isHeader bool) string {
	uses := func(bit int) bool { return t.uses&bit != 0 }
	band := func(place, size int, hasFirst bool) string {
		if hasFirst {
			place--
		}
		return "band" + strconv.Itoa(1+place/size%2)
	}
	top, bottom := uses(usesFirstRow) && (y == 0 || isHeader), uses(usesLastRow) && y == t.rows-1
	left, right := uses(usesFirstColumn) && x == 0, uses(usesLastColumn) && x == cells-1
	colour := t.whole
	// Each part is painted over those before it.
	for _, part := range []struct {
		name    string
		applies bool
	}{
		{band(x, t.columnBand, uses(usesFirstColumn)) + "Vert", !uses(lacksColumnBands) && !left},
		{band(y, t.rowBand, uses(usesFirstRow)) + "Horz", !uses(lacksRowBands) && !top},
		{"firstCol", left}, {"lastCol", right}, {"firstRow", top}, {"lastRow", bottom},
		{"nwCell", top && left}, {"neCell", top && right}, {"swCell", bottom && left}, {"seCell", bottom && right},
	} {
		if part.applies {
			colour = shade(t.parts[part.name], colour)
		}
	}
	return colour
}
