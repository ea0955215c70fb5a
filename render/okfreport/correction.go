package okfreport

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/render/internal/model"
)

// Correction is what a person says of one cell of a review.
type Correction struct {
	// Source is the row's document, and Column the column's name.
	Source, Column string
	// Was is the cell's values as the person saw them or, if it had none, its state in words. It keeps them from replacing what they have not seen.
	Was string
	// Typed replaces the values, as it would in the table's page. If it is the same as Was, only Confirmed changes.
	Typed     string
	Confirmed bool
}

// Cell is what was typed, as a cell.
func (c Correction) Cell() (cell contracts.Cell) {
	model.Correct(&cell, c.Typed)
	return cell
}

// Apply changes a cell, and reports false if it does not say what it was seen to.
func (c Correction) Apply(cell *contracts.Cell) bool {
	switch {
	case model.Shown(*cell) != c.Was:
		return false
	case c.Typed != c.Was:
		model.Correct(cell, c.Typed)
	default:
		cell.Confirmed = c.Confirmed && !cell.Corrected
	}
	return true
}

// TypeInto returns a table's page with the cell typed over, and every other byte as it was. It reports false as [Correction.Apply] does.
func (c Correction) TypeInto(page []byte) ([]byte, bool) {
	lines, column := strings.SplitAfter(string(page), "\n"), -1
	for n, line := range lines {
		cells := splitUnescaped(line, '|')
		switch {
		case len(cells) < 3 || cells[0] != "":
		case column < 0:
			column = slices.Index(mapped(cells[2:], cellText), c.Column)
		case column+2 < len(cells) && cellText(cells[1]) == c.Source:
			written := &cells[column+2]
			if cmp.Or(cellText(*written), contracts.CellNotStated.Words()) != c.Was {
				return nil, false
			}
			*written = c.over(strings.TrimSpace(*written))
			lines[n] = strings.Join(cells, "|")
			return []byte(strings.Join(lines, "")), true
		}
	}
	return nil, false
}

func (c Correction) over(written string) string {
	if c.Typed != c.Was {
		return " " + escapeAlso(markdown.EscapeLine(model.Shown(c.Cell())), "|") + " "
	}
	if written = confirmation().ReplaceAllString(written, ""); c.Confirmed {
		written += confirmedMark
	}
	return " " + written + " "
}
