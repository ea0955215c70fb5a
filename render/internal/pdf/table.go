package pdf

import (
	"slices"
	"strings"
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
	var natural []float64
	set := func(cells []cell) (lines [][]glyph) {
		for c, cell := range cells {
			if c == len(natural) {
				natural = append(natural, 0)
			}
			lines = append(lines, l.line(cell.spans...))
			natural[c] = max(natural[c], widthOf(lines[c])+cellPadding+1)
		}
		return lines
	}
	head, body := set(header), make([][][]glyph, len(rows))
	for i, row := range rows {
		body[i] = set(row)
	}
	widths := shareWidth(natural, l.right-l.left)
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

// shareWidth gives narrow columns what they ask for, and divides the rest evenly.
func shareWidth(natural []float64, available float64) (widths []float64) {
	limit := available
	for i, width := range slices.Sorted(slices.Values(natural)) {
		if share := available / float64(len(natural)-i); width > share {
			limit = share
			break
		}
		available -= width
	}
	for _, width := range natural {
		widths = append(widths, min(width, limit))
	}
	return widths
}

// unbroken keeps a short mark on one line.
func unbroken(mark string) string { return strings.ReplaceAll(mark, " ", "\u00a0") }
