package content

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// signOf tells whether a cell holds nothing but what opens an amount, as "$" does, or what closes one, as ")" does.
func signOf(cell *html.Node) (opens, closes bool) {
	const longest = 6
	if ink := InkIn(cell); ink == 0 || ink > longest {
		return false, false
	}
	s := text.Squeeze(TextOf(cell))
	isCurrency := func(r rune) bool { return unicode.Is(unicode.Sc, r) }
	opens = strings.TrimFunc(s, func(r rune) bool { return isCurrency(r) || r == '(' || r == ' ' }) == "" || len(s) <= 3 && strings.HasSuffix(s, "$")
	return opens && s != "", strings.Trim(s, ")% ") == "" && s != ""
}

// joinSigns mends a table that lines up its figures by giving their signs cells of their own, as financial
// statements do. Each sign joins its figure, and the columns that are left with nothing of their own go.
func joinSigns(table *html.Node) {
	hasSign := false
	for n := range table.Descendants() {
		if isCell(n) && !hasSign {
			opens, closes := signOf(n)
			hasSign = opens || closes
		}
	}
	if !hasSign || Attr(table, pageKey) != "" { // on a fixed page, cells were found by their position
		return
	}
	if g := gridOf(table); g != nil && g.moveSigns() {
		g.dropSpareColumns()
	}
}

// moveSigns leaves alone a column with a name of its own, such as "Currency". It reports whether any sign moved.
func (g *grid) moveSigns() (moved bool) {
	isNamed := make([]bool, g.width)
	for y, places := range g.places {
		for x, cell := range places {
			// Below the first row, a few letters such as "n/a" are a value and no name.
			if cell != nil && Attr(cell, "colspan") == "" && (y == 0 || InkIn(cell) > 3) && !strings.ContainsFunc(TextOf(cell), unicode.IsDigit) && strings.ContainsFunc(TextOf(cell), unicode.IsLetter) {
				isNamed[x] = true
			}
		}
	}
	for _, places := range g.places {
		var before, opening *html.Node
		for x, cell := range places {
			if cell == nil || cell == before || InkIn(cell) == 0 {
				continue
			}
			switch opens, closes := signOf(cell); {
			case opens && !isNamed[x]:
				opening = cell
			case closes && !isNamed[x] && before != nil && isFigure(before):
				joinCells(before, cellText(before)+cellText(cell), cell)
				moved = true
				continue
			case opening != nil && opening == before && isFigure(cell):
				joinCells(cell, cellText(opening)+cellText(cell), opening)
				moved = true
			}
			before = cell
		}
	}
	return moved
}

func joinCells(figure *html.Node, joined string, sign *html.Node) {
	MoveChildren(sign, NewRoot())
	MoveChildren(figure, NewRoot())
	AddText(figure, joined)
}

// isFigure matches an amount that may lack a bracket, and the dash that stands for none. A year is no figure.
func isFigure(cell *html.Node) bool {
	s := text.Squeeze(TextOf(cell))
	return s != "" && !text.IsYear(s) && strings.Trim(s, "(") != "" && !strings.ContainsFunc(s, unicode.IsLetter) && strings.ContainsAny(s, "0123456789-–—")
}

// dropSpareColumns drops each column whose text all stands in other columns too.
func (g *grid) dropSpareColumns() {
	spans := map[*html.Node]int{}
	column := func(x int) (cells []*html.Node) {
		for _, places := range g.places {
			if x < len(places) && places[x] != nil {
				cells = append(cells, places[x])
			}
		}
		return slices.Compact(cells)
	}
	for x := range g.width {
		for _, cell := range column(x) {
			spans[cell]++
		}
	}
	for x := range g.width {
		cells := column(x)
		if slices.ContainsFunc(cells, func(cell *html.Node) bool {
			return spans[cell] == 1 && (InkIn(cell) > 0 || First(cell, atom.Img) != nil) && cellText(cell) != ""
		}) {
			continue
		}
		for _, cell := range cells {
			if spans[cell]--; spans[cell] == 0 {
				cell.Parent.RemoveChild(cell)
			}
			SetAttr(cell, "colspan", strconv.Itoa(spans[cell]))
		}
	}
}

// periodRows counts the rows that head a table of figures under an empty corner. They have no figure, and
// no label either, unless that is a note in brackets or stands beside years.
func (g *grid) periodRows() int {
	const most = 6
	isBlank := func(s string) bool { return s == "" }
	hasFigure := func(places []*html.Node) bool {
		return len(places) > 1 && slices.ContainsFunc(places[1:], func(cell *html.Node) bool {
			return cell != nil && isFigure(cell) && !wholeDate().MatchString(cellText(cell))
		})
	}
	figures := slices.IndexFunc(g.places[:min(len(g.places), 2*most)], hasFigure)
	if figures < 0 || !isBlank(g.row(0)[0]) {
		return 0
	}
	rows := 0
	for y := range min(figures, most) {
		cells := g.row(y)
		isNamed := slices.ContainsFunc(cells[1:], func(s string) bool { return !isBlank(s) })
		switch label := cells[0]; {
		case isBlank(label) && !isNamed:
		case isNamed && (isBlank(label) || label[0] == '('):
			rows = y + 1
		case isNamed && (rows == 0 || slices.ContainsFunc(cells, text.IsYear)):
			return y + 1
		default:
			return rows
		}
	}
	return rows
}

var wholeDate = text.Pattern(`^(?:\d{4}[-/]\d\d?[-/]\d\d?|\pL+ \d\d?,? \d{4}|\d\d?[ -]\pL+[ -]\d{4})$`)
