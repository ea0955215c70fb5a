package text

import (
	"slices"
	"strings"
	"unicode"
)

// RowGroup follows the rows of tables, to tell which earlier row says what a row is about.
// That is a label on a row of its own, such as "Operating income:", or the row that an indented one stands under.
type RowGroup struct {
	label, lead Block
}

// Above takes each row in turn, and returns the row that it belongs under, or an empty block.
func (g *RowGroup) Above(row Block) (above Block) {
	if row.OpensTable {
		*g = RowGroup{}
	}
	first, rest, _ := strings.Cut(row.Text, "|")
	switch {
	case row.Header:
	case first == "":
		if g.label == g.lead {
			g.label = Block{} // it heads an outline, which ends where the indent does
		}
		// A total belongs to all the rows above it, and a row of figures alone is most likely one.
		isNamed := strings.ContainsFunc(rest, unicode.IsLetter) || g.label.Text == "" && slices.ContainsFunc(Cells(rest), yearCell().MatchString)
		if isNamed && !total().MatchString(rest) {
			above = g.lead
		}
	case strings.Trim(rest, "| ") == "":
		g.label, g.lead = row, row
	default:
		if above, g.lead = g.label, row; above.Text != "" && total().MatchString(first) {
			g.label = Block{}
		}
	}
	return above
}

var (
	yearCell = Pattern(`^(?:19|20)\d\d$`)
	total    = Pattern(`(?i)total|totaal|\bsum\b|summe|gesamt|итого|合计|合計`)
)
