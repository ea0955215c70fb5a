package pdf

import (
	"math"
	"slices"
)

// repeatMerged copies a cell into each row that it is merged over, so that a row can be read by itself.
// Only rules show a merge: they bound the cell above and below, and part its rows in other columns but not in its own.
// A cell that is merely empty stays so, since it may mean "none" as well as "the same".
func (f *frame) repeatMerged(t *table, lines []tableLine) {
	middles := make([]float64, t.columns)
	for _, l := range lines {
		for _, p := range l.phrases {
			if p.first == p.last {
				middles[p.first] = (p.x0() + p.x1()) / 2
			}
		}
	}
	// ruled says, above each row and below the last, which columns a rule crosses.
	ruled, size := make([][]bool, len(t.rows)+1), lines[0].size
	for y := range ruled {
		top, bottom := lines[0].base-3*size, lines[len(lines)-1].base+3*size
		if y > 0 {
			top = t.rows[y-1].base + size/4 // below any underline
		}
		if y < len(t.rows) {
			bottom = t.rows[y].base - size/2
		}
		ruled[y] = make([]bool, t.columns)
		for _, rule := range f.level {
			for x := 0; top < rule.y0 && rule.y0 <= bottom && x < t.columns; x++ {
				ruled[y][x] = ruled[y][x] || rule.x0 < middles[x] && middles[x] < rule.x1
			}
		}
	}
	for x := range t.columns {
		start := math.MaxInt
		for y := t.headers; y < len(ruled); y++ {
			if ruled[y][x] {
				if start < y-1 {
					repeatDown(t.rows[start:y], x)
				}
				start = y
			} else if !slices.Contains(ruled[y], true) {
				start = math.MaxInt
			}
		}
	}
}

// repeatDown gives all of rows the cell in a column, if just one of them has one.
func repeatDown(rows []row, column int) {
	place := phrase{first: column, last: column}
	filled, empty := 0, []*row(nil)
	var only cell
	for i := range rows {
		if c := rows[i].cellAt(place); c != nil {
			only, filled = *c, filled+1
		} else {
			empty = append(empty, &rows[i])
		}
	}
	if filled != 1 || only.first != only.last {
		return
	}
	for _, r := range empty {
		r.cells = append(r.cells, only)
		slices.SortFunc(r.cells, func(a, b cell) int { return a.first - b.first })
	}
}
