package content

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// Every place in a table's grid is written out, however few cells the file has for them.
const (
	MaxCellSpan = 1000
	maxColumns  = 1000
	maxGrid     = 2 * MaxItems
	// MaxRepeated is the longest text that a merged cell repeats in each place that it covers.
	MaxRepeated = 300
)

// grid is a table with its spans worked out: a merged cell stands in every place that it covers.
type grid struct {
	rows    []*html.Node
	places  [][]*html.Node // nil where there is no cell
	width   int
	headers int // how many of the rows name the columns
	// runsOn is whether those rows read as one phrase, as "Three months ended" and "June 30" do.
	runsOn bool
}

// gridOf is nil for a table that arranges a page, or whose grid is out of proportion to its cells.
func gridOf(table *html.Node) *grid {
	if IsLayout(table) {
		return nil
	}
	g, cells := &grid{}, 0
	for n := range table.Descendants() {
		if n.DataAtom == atom.Tr {
			g.rows = append(g.rows, n)
		} else if isCell(n) {
			cells++
		}
	}
	g.places = make([][]*html.Node, len(g.rows))
	for y, row := range g.rows {
		x := 0
		for cell := range row.ChildNodes() {
			if !isCell(cell) {
				continue
			}
			for x < len(g.places[y]) && g.places[y][x] != nil {
				x++
			}
			columns, rows := spanOf(cell)
			g.width = max(g.width, x+columns)
			if g.width > maxColumns || g.width*len(g.rows) > min(32*cells+2*MaxCellSpan, maxGrid) {
				return nil
			}
			g.cover(cell, x, y, columns, rows)
			x += columns
		}
	}
	if g.width < 2 && len(g.rows) < 2 {
		return nil
	}
	if Attr(table, headlessKey) == "" {
		g.countHeaders()
	}
	return g
}

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

func (g *grid) cover(cell *html.Node, x, y, columns, rows int) {
	for row := y; row < min(y+rows, len(g.rows)); row++ {
		if missing := x + columns - len(g.places[row]); missing > 0 {
			g.places[row] = append(g.places[row], make([]*html.Node, missing)...)
		}
		for column := x; column < x+columns; column++ {
			g.places[row][column] = cell
		}
	}
}

// spanOf is 1 by 1 for a span that is too large to draw.
func spanOf(cell *html.Node) (columns, rows int) {
	span := func(key string) int {
		n, _ := strconv.Atoi(cmp.Or(Attr(cell, key), "1"))
		return min(max(n, 1), MaxCellSpan+1)
	}
	if columns, rows = span("colspan"), span("rowspan"); columns*rows > MaxCellSpan {
		return 1, 1
	}
	return columns, rows
}

// countHeaders takes the first row for the header unless the table says which rows
// are, or names each row in its first cell instead.
func (g *grid) countHeaders() {
	isData := func(cell *html.Node) bool { return cell != nil && cell.DataAtom == atom.Td && InkIn(cell) > 0 }
	isName := func(cell *html.Node) bool { return cell != nil && cell.DataAtom == atom.Th && InkIn(cell) > 0 }
	for y, places := range g.places[:len(g.rows)-1] {
		isHeader := g.rows[y].Parent.DataAtom == atom.Thead || slices.ContainsFunc(places, isName) && !slices.ContainsFunc(places, isData)
		if !isHeader || y > 0 && g.isBanner(y) {
			break
		}
		g.headers++
	}
	if g.headers == 0 && len(g.rows) > 1 && !slices.ContainsFunc(g.places[0], isName) {
		g.headers = 1
		// A name over several columns has their own names below it.
		if top := g.places[0]; len(g.rows) > 2 && !g.isBanner(0) && len(slices.Compact(slices.Clone(top))) < len(top) && !strings.ContainsAny(TextOf(g.rows[1]), "0123456789") {
			g.headers = 2
		}
		if rows := g.periodRows(); rows > g.headers {
			g.headers, g.runsOn = rows, true
		}
	}
}

// isBanner reports whether one cell fills a row, as the title of a table or of a group of rows does.
func (g *grid) isBanner(y int) bool {
	places := g.places[y]
	return g.width > 1 && len(places) == g.width && places[0] == places[g.width-1]
}

// IsLayout reports whether a table arranges a page rather than holding data.
func IsLayout(table *html.Node) bool {
	if Attr(table, "role") == "presentation" {
		return true
	}
	hasHeader := First(table, atom.Th) != nil
	for n := range table.Descendants() {
		if n.DataAtom == atom.Table || !hasHeader && (n.DataAtom == atom.Pre || HeadingLevel(n) > 0 || n.DataAtom == atom.Td && InkIn(n) > 1500) {
			return true
		}
	}
	return false
}

// table writes a caption, one header row and the rows, each of which can be read by itself.
// It reports whether n is a table of data.
func (w *blockWriter) table(n *html.Node) bool {
	if hasPackedRows(n) {
		w.packedTable(n)
		return true
	}
	g := gridOf(n)
	if g == nil || g.width < 2 || w.inChrome {
		return false
	}
	caption, first := "", 0
	if element := First(n, atom.Caption); element != nil {
		caption = cellText(element)
	}
	if last := len(w.blocks) - 1; caption == "" && last >= 0 && w.blocks[last].Kind == text.Paragraph && IsTableCaption(w.blocks[last].Text) {
		caption, w.blocks = w.blocks[last].Text, w.blocks[:last]
	}
	if g.isBanner(0) && len(g.rows) > 2 {
		caption, first = caption+" "+cellText(g.places[0][0]), 1
		if next := g.places[1]; g.headers == 1 && len(next) > 0 && next[0] != nil && next[0].DataAtom == g.places[0][0].DataAtom {
			g.headers = 2
		}
	}
	opens, place := true, w.open.Place
	add := func(kind text.Kind, s string, row *html.Node, isHeader bool) {
		w.open.Place = place
		if w.open = positioned(w.open, row); strings.Trim(s, "| ") != "" {
			block := w.open
			block.Kind, block.Text, block.Header = kind, s, isHeader
			if kind == text.Row {
				block.OpensTable, opens, w.rows = opens, false, w.rows+1
			}
			w.blocks = append(w.blocks, block)
		}
	}
	add(text.Caption, caption, n, false)
	if first < g.headers {
		add(text.Row, text.JoinCells(g.header(first)), g.rows[g.headers-1], true)
	}
	for y := max(first, g.headers); y < len(g.rows); y++ {
		add(text.Row, text.JoinCells(g.row(y)), g.rows[y], false)
		if First(g.rows[y], atom.Img) != nil {
			row := blockWriter{open: w.open}
			row.open.Kind = text.Row
			row.children(g.rows[y])
			w.pictures = append(w.pictures, row.pictures...)
		}
	}
	return true
}

// header names each column by all the header cells above it.
func (g *grid) header(first int) []string {
	names := make([]string, g.width)
	for y := first; y < g.headers; y++ {
		for x, s := range g.row(y) {
			if s == "" || y > first && x < len(g.places[y-1]) && g.places[y-1][x] == g.places[y][x] {
				continue
			}
			if names[x] != "" && g.runsOn {
				names[x] += " "
			} else if names[x] != "" {
				names[x] += ": "
			}
			names[x] += s
		}
	}
	return names
}

func (g *grid) row(y int) []string {
	cells := make([]string, g.width)
	for x, cell := range g.places[y] {
		isRepeat := cell != nil && (x > 0 && g.places[y][x-1] == cell || cell.Parent != g.rows[y])
		if cell != nil && (!isRepeat || !g.isBanner(y) && InkIn(cell) <= MaxRepeated) {
			cells[x] = cellText(cell)
		}
	}
	return cells
}

// hasBullet matches an item of a list inside a cell, unless it is all that the cell holds.
func hasBullet(n *html.Node) bool {
	if n.DataAtom != atom.Li || InkIn(n) == 0 {
		return false
	}
	for ; n.Parent != nil && !isCell(n); n = n.Parent {
		for sibling := range n.Parent.ChildNodes() {
			if sibling != n && InkIn(sibling) > 0 {
				return true
			}
		}
	}
	return false
}

func cellText(cell *html.Node) string {
	if only := cell.FirstChild; only != nil && only == cell.LastChild && only.Type == html.TextNode {
		return text.Squeeze(only.Data)
	}
	w := blockWriter{open: text.Block{Kind: text.Row}}
	w.children(cell)
	return text.Squeeze(string(w.line))
}

var tableCaption = text.Pattern(`^\s*(?i:table|tab\.|tabelle|tableau|tabla|tabela|tabel|tabella|таблица|表)\s*[A-Z]?[\dIVX][\dIVX.-]*[a-z]?\s*(?:$|[.:|–—(]|\s\p{Lu}|\p{Han})`)

// IsTableCaption tells "Table 2. Fees" from "Table 2 shows the fees".
func IsTableCaption(s string) bool { return len(s) < 1500 && tableCaption().MatchString(s) }
