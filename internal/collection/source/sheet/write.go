package sheet

import (
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"compendium/internal/collection/source/content"
)

type writer struct {
	*Sheet
	parent *html.Node
	prefix string // of a row's place
}

func (w writer) place(n *html.Node, l line) *html.Node {
	w.blocks++
	content.SetPlace(n, w.prefix+strconv.Itoa(l.number))
	return n
}

// notes writes each cell as a paragraph.
func (w writer) notes(lines []line) {
	for _, l := range lines {
		for _, c := range w.unpack(l) {
			if w.Err() == nil {
				content.AddText(w.place(content.Add(w.parent, "p"), l), c.Text)
			}
		}
	}
}

// region writes rows as tables. A lone cell above a table is its caption, and one below it a note.
func (w writer) region(lines []line) {
	for len(lines) > 0 && w.Err() == nil {
		start := slices.IndexFunc(lines, isFull)
		if start < 0 {
			w.notes(lines)
			return
		}
		end := start + w.tableLength(lines[start:])
		next := slices.IndexFunc(lines[end:], isFull)
		// What lies above or below two tables may cover the empty column between them.
		if regions := w.sideBySide(lines[start:end]); len(regions) > 1 {
			w.notes(lines[:start])
			for _, region := range regions {
				w.region(region)
			}
		} else {
			w.notes(lines[:max(start-1, 0)])
			w.table(lines[max(start-1, 0):start], lines[start:end], next >= 0 && lines[end+next].count > lines[start].count)
		}
		lines = lines[end:]
	}
}

// table writes lines as one table, and frees each as it goes. Title is one line or none.
func (w writer) table(title, lines []line, beforeWider bool) {
	g, cells := grid{Sheet: w.Sheet, columns: w.columnsOf(lines)}, 0
	for _, l := range lines {
		cells += l.count
	}
	if len(g.columns)*len(lines) > 32*cells+content.MaxItems { // nearly all gaps
		w.notes(slices.Concat(title, lines))
		return
	}
	headers, first := w.countHeaders(lines, beforeWider), slices.Concat(title, lines[:1])[0]
	g.above = make([]cover, len(g.columns))
	table := content.AddRows(w.parent, w.prefix, func(yield func(content.SheetRow) bool) {
		names := make([]content.Cell, len(g.columns))
		for y, l := range lines {
			cells := g.row(l, y < headers)
			if lines[y].packed = ""; y < headers {
				for x, c := range cells {
					if names[x].Text != "" && c.Text != "" {
						names[x].Text += ": "
					}
					names[x].Text += c.Text
				}
				cells = names
			}
			if w.Err() != nil || y >= headers-1 && !yield(content.SheetRow{Number: l.number, Cells: cells}) {
				return
			}
		}
	})
	if w.place(table, first); headers == 0 {
		content.MarkHeadless(table)
	}
	for _, l := range title {
		content.AddText(content.Add(table, "caption"), w.unpack(l)[0].Text)
	}
}

// grid lays out the rows of a table in turn.
type grid struct {
	*Sheet
	columns []int
	above   []cover // by the place in columns
	cells   []content.Cell
}

// cover is a merged cell, and the last row that it covers.
type cover struct {
	content.Cell
	until int
}

// row repeats a merged cell in each place that it covers, unless it is long or fills the row. A header repeats none from above.
func (g *grid) row(l line, isHeader bool) []content.Cell {
	g.cells = append(g.cells[:0], make([]content.Cell, len(g.columns))...)
	for x, above := range g.above {
		if above.until >= l.number && !isHeader {
			g.cells[x] = above.Cell
		}
	}
	for _, c := range g.unpack(l) {
		at, _ := slices.BinarySearch(g.columns, c.Column)
		if g.above[at].until >= l.number {
			continue // hidden under a merged cell
		}
		var again content.Cell
		if len(c.Text) <= content.MaxRepeated && c.across+1 < len(g.columns) {
			// A year, or a number that opens its row, names the rows that it covers.
			if again = c.Cell; at > 0 && isFigure(c) && !isDate(c) && c.Type != content.Day || c.Type == content.Money {
				again.Type = content.Repeated
			}
		}
		for x := at; x <= at+c.across; x++ {
			g.cells[x], g.above[x] = again, cover{again, l.number + c.down}
		}
		g.cells[at] = c.Cell
	}
	for _, c := range g.cells {
		g.written += max(len(c.Text), 1)
	}
	return g.cells
}
