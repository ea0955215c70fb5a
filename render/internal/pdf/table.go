package pdf

import (
	"cmp"
	"math"
	"slices"
)

const cellPadding = 11

// A cell is text that is set against the start of its column, or its end.
type cell struct {
	spans      []span
	flushRight bool
}

func plainCells(texts []string, s style) []cell {
	cells := make([]cell, len(texts))
	for i, text := range texts {
		cells[i].spans = []span{{text, s}}
	}
	return cells
}

// table lays its rows out a line at a time, so that a tall one can cross pages.
// A row that starts a page has the header above it again.
func (l *layout) table(header []cell, rows [][]cell) {
	var columns []demand
	set := func(cells []cell) (lines [][]glyph) {
		for c, cell := range cells {
			if c == len(columns) {
				columns = append(columns, demand{})
			}
			lines = append(lines, l.line(cell.spans...))
			columns[c].add(lines[c])
		}
		return lines
	}
	head, body := set(header), make([][][]glyph, len(rows))
	for i, row := range rows {
		body[i] = set(row)
	}
	widths := shareWidth(columns, l.right-l.left)
	height := lineHeight(tableStyle.size)
	wrap := func(cells [][]glyph) (wrapped [][][]glyph, tallest int) {
		for c, cell := range cells {
			wrapped = append(wrapped, breakLines(slices.Clone(cell), widths[c]-cellPadding))
			tallest = max(tallest, len(wrapped[c]))
		}
		return wrapped, max(tallest, 1)
	}
	putHeader := func() {
		if wrapped, tallest := wrap(head); len(head) > 0 {
			l.row(header, wrapped, widths, tallest, muted)
		}
	}
	l.need(4 * height)
	putHeader()
	for i, row := range rows {
		wrapped, tallest := wrap(body[i])
		page := l.at.page
		if l.need(min(float64(tallest), 8)*height + 5); l.at.page != page {
			putHeader()
		}
		l.row(row, wrapped, widths, tallest, ruleColor)
	}
}

func (l *layout) row(cells []cell, wrapped [][][]glyph, widths []float64, tallest int, rule color) {
	height := lineHeight(tableStyle.size)
	l.advance(2.5)
	for i := range tallest {
		l.need(height)
		l.placeLabels(l.at.y + 0.72*height)
		x := l.left
		for c, lines := range wrapped {
			if i < len(lines) {
				l.place(lines[i], x, x+widths[c]-cellPadding, l.at.y+0.72*height, l.rtl || cells[c].flushRight)
			}
			x += widths[c]
		}
		l.advance(height)
	}
	l.advance(2.5)
	total := 0.0
	for _, width := range widths {
		total += width
	}
	l.fill(l.left, l.at.y, total, 0.6, rule)
}

// A demand is the width that a column needs to break no word, and to break no line.
type demand struct{ word, line float64 }

func (d *demand) add(cell []glyph) {
	start := 0
	for i := 1; i <= len(cell); i++ {
		if i == len(cell) || canBreak(cell[i-1].r, cell[i].r) {
			d.word, start = max(d.word, widthOf(cell[start:i])+cellPadding+1), i
		}
	}
	d.line = max(d.line, widthOf(cell)+cellPadding+1)
}

// shareWidth first gives each column room for its longest word, up to an even share. The rest
// goes by the square root of what each still lacks, so that a column of prose is wider than one of figures.
func shareWidth(columns []demand, available float64) []float64 {
	widths, order := make([]float64, len(columns)), make([]int, len(columns))
	lack := func(c int) float64 { return columns[c].line - widths[c] }
	even, weights := available/float64(len(columns)), 0.0
	for c, column := range columns {
		widths[c], order[c] = min(column.word, even), c
		available, weights = available-widths[c], weights+math.Sqrt(lack(c))
	}
	// Columns that lack least go first, so that any share which they cannot use is left for the others.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lack(a), lack(b)) })
	for _, c := range order {
		if weight := math.Sqrt(lack(c)); weight > 0 {
			share := min(lack(c), available*weight/weights)
			widths[c], available, weights = widths[c]+share, available-share, weights-weight
		}
	}
	return widths
}
