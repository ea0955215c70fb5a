package text

import (
	"slices"
	"strings"
	"unicode"
)

// RowGroup follows the rows of tables, to tell which earlier row says what a row is about.
// That is a label on a row of its own, such as "Operating income:", or the row that an indented one stands under.
type RowGroup struct {
	// outer is the label above label, if they stand one after the other. lead is the last row with a first cell.
	outer, label, lead Block
}

// Above takes each row in turn, and returns the row that it belongs under, or an empty block.
func (g *RowGroup) Above(row Block) (above Block) {
	if row.OpensTable {
		*g = RowGroup{}
	}
	first, rest, _ := strings.Cut(row.Text, "|")
	followsLabel := g.label.Text != "" && g.label == g.lead
	switch {
	case row.Header:
	case first == "":
		if followsLabel {
			g.close() // the label is over indented rows, and its group ends with them
		}
		// A total belongs to all the rows above it, and a row of figures alone is most likely one.
		isNamed := strings.ContainsFunc(rest, unicode.IsLetter) || g.label.Text == "" && slices.ContainsFunc(Cells(rest), IsYear)
		if isNamed && !total().MatchString(rest) {
			above = g.lead
		} else if g.outer.Text != "" {
			g.close()
		}
	case strings.Trim(rest, "| ") == "":
		if followsLabel {
			above = g.label
		}
		g.outer, g.label, g.lead = above, row, row
	default:
		if above, g.lead = g.label, row; above.Text != "" && total().MatchString(first) {
			g.close()
		}
	}
	return above
}

func (g *RowGroup) close() { g.outer, g.label = Block{}, g.outer }

// IsYear reports whether a cell holds a year and nothing else.
func IsYear(cell string) bool { return yearCell().MatchString(cell) }

var (
	yearCell = Pattern(`^(?:19|20)\d\d$`)
	total    = Pattern(`(?i)total|totaal|\bsum\b|summe|gesamt|итого|合计|合計`)
)
