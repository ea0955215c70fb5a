package pdf

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
)

// rowFinder decides which printed lines of a table are further lines of the row above.
type rowFinder struct {
	lines     []tableLine
	rules     []box
	ruled     []bool    // a rule runs above the line
	rights    []float64 // of each column's text
	headerEnd int       // the first line of the body, where a rule shows it
	everyRow  bool      // a rule runs between all rows
	wrapPitch float64   // of the lines in a cell, where rows are further apart than that
}

func (f *frame) rowsOf(lines []tableLine, columns int, region box) *table {
	r := rowFinder{lines: lines, rules: f.level, ruled: make([]bool, len(lines)), rights: make([]float64, columns)}
	for i := range r.rights {
		r.rights[i] = region.x0
	}
	bands := 1
	for i, l := range lines {
		for _, p := range l.phrases {
			r.rights[p.last] = max(r.rights[p.last], p.x1())
		}
		if i == 0 {
			continue
		}
		width := f.ruleBetween(lines[i-1], l)
		if r.ruled[i] = width > region.width()/3; r.ruled[i] {
			bands++
		}
		if r.headerEnd == 0 && width > 0.85*region.width() && i <= 8 && (i > 1 || len(lines[0].phrases) > 1) {
			r.headerEnd = i
		}
	}
	// Lines of figures above the first rule are no header.
	if count(lines[:r.headerEnd], func(l tableLine) bool {
		return l.figures()*2 > len(l.phrases) || len(l.phrases) > 1 && l.phrases[0].isAmount() && !year().MatchString(l.text())
	}) > 1 {
		r.headerEnd = 0
	}
	r.everyRow = bands >= 3 && f.isDivided(region) && bands*8 >= len(lines) || bands >= 5 && bands*7 >= len(lines)*2
	r.findWrapPitch()
	t := &table{columns: columns, headers: 1}
	for i, l := range lines {
		if i == r.headerEnd && i > 0 {
			t.headers = len(t.rows)
		}
		if i == 0 || !r.joins(i, t.rows[len(t.rows)-1]) {
			t.rows = append(t.rows, row{page: f.number, base: l.base})
		}
		for _, p := range l.phrases {
			if t.rows[len(t.rows)-1].add(p); p.last > p.first && len(l.phrases) > 1 && i > 1 {
				t.spans++
			}
		}
	}
	if r.headerEnd == 0 && !lines[0].isBold() && count(t.rows[0].cells, func(c cell) bool { return isNumeric(c.lines[0]) && !year().MatchString(c.lines[0]) })*2 >= len(t.rows[0].cells) {
		t.headers = 0
	}
	if first := t.rows[0].cells[0].lines[0]; isAmount(first) && strings.ContainsFunc(first, isCurrency) {
		t.headers = 0 // a list that opens with a sum in bold
	}
	f.widenHeaders(t, lines[:r.headerEnd])
	f.repeatMerged(t, lines)
	return t
}

var year = text.Pattern(`^(?:1[89]|20)\d\d\b`)

// ruleBetween returns the width of the widest rule that parts text of two lines. An underline parts nothing.
func (f *frame) ruleBetween(above, below tableLine) (width float64) {
	for _, rule := range f.level {
		if rule.y0 <= above.base || rule.y0 > below.base-0.5*below.size {
			continue
		}
		underlines := rule.y0 < above.base+0.25*above.size && slices.ContainsFunc(above.phrases, func(p phrase) bool {
			return rule.x0 > p.x0()-2 && rule.x1 < p.x1()+2
		})
		if !underlines && slices.ContainsFunc(below.phrases, func(p phrase) bool { return rule.x0 < p.x1() && p.x0() < rule.x1 }) {
			width = max(width, rule.width())
		}
	}
	return width
}

func (l tableLine) figures() int {
	return count(l.phrases, func(p phrase) bool { return isNumeric(textOf(p.words)) })
}

func (r *row) cellAt(p phrase) *cell {
	if i := slices.IndexFunc(r.cells, func(c cell) bool { return c.first <= p.last && p.first <= c.last }); i >= 0 {
		return &r.cells[i]
	}
	return nil
}

func (r *row) add(p phrase) {
	if c := r.cellAt(p); c != nil {
		c.lines, c.end, c.base = append(c.lines, textOf(p.words)), p.x1(), p.base
		return
	}
	r.cells = append(r.cells, cell{[]string{textOf(p.words)}, p.first, p.last, p.x0(), p.x1(), p.base})
	slices.SortFunc(r.cells, func(a, b cell) int { return a.first - b.first })
}

// comparison is how the phrases of a line stand to the cells above them.
type comparison struct {
	clashes int // a figure under a figure
	wraps   int // text whose first word would not have fitted on the line above
	goesOn  int // of those, the ones that could not start a cell
	fresh   int // under no cell
}

func (r *rowFinder) compare(l tableLine, above row) (c comparison) {
	for _, p := range l.phrases {
		over, s := above.cellAt(p), textOf(p.words)
		if over == nil {
			c.fresh++
			continue
		}
		last := over.lines[len(over.lines)-1]
		isOpen := strings.ContainsAny(last[len(last)-1:], ",;/(&") || len(last) > 3 && (strings.HasSuffix(last, "-") || strings.HasSuffix(last, "–") || strings.HasSuffix(last, "±")) ||
			strings.Count(last, "(") > strings.Count(last, ")")
		opensLow := continues(s) || s[0] == '(' || s[0] == '['
		switch {
		case isNumeric(s) && isNumeric(over.lines[0]) && !isOpen, p.first == 0 && len(l.phrases) > 1 && isAmount(s) && isAmount(last):
			c.clashes++
		case isOpen || over.end+p.words[0].x1-p.x0() > r.rights[over.last]-l.size:
			if c.wraps++; isOpen || opensLow && s != last && (!continues(over.lines[0]) || strings.Contains(last, " ")) {
				c.goesOn++
			}
		}
	}
	return c
}

func (r *rowFinder) pitch(i int) float64 { return r.lines[i].base - r.lines[i-1].base }

// findWrapPitch sets wrapPitch if the closest lines of the body read like the lines of one cell.
func (r *rowFinder) findWrapPitch() {
	var pairs []int
	least := 0.0
	for i := r.headerEnd + 1; i < len(r.lines); i++ {
		if pitch := r.pitch(i); !r.ruled[i] && pitch > 0.9*r.lines[i].size {
			if pairs = append(pairs, i); least == 0 || pitch < least {
				least = pitch
			}
		}
	}
	closest, further := split(pairs, func(i int) bool { return r.pitch(i) < 1.09*least })
	wrapped := count(closest, func(i int) bool {
		var above row
		for _, p := range r.lines[i-1].phrases {
			above.add(p)
		}
		c := r.compare(r.lines[i], above)
		return c.clashes == 0 && (c.goesOn > 0 || len(r.lines[i].phrases) != len(above.cells))
	})
	if len(further) > 0 && len(further)*12 >= len(closest) && wrapped*10 >= len(closest)*7 && len(closest) > 0 && least < 1.55*r.lines[closest[0]].size {
		r.wrapPitch = 1.09 * least
	}
}

func (r *rowFinder) joins(i int, above row) bool {
	l := r.lines[i]
	c, hasLabel, pitch := r.compare(l, above), l.phrases[0].first == 0, r.pitch(i)
	switch {
	case r.ruled[i], isUnderOneName(above, l), r.isCutOff(l, above) && (i < r.headerEnd || len(l.phrases) > 1 && c.goesOn == 0 || l.figures() > 0):
		return false
	case i < r.headerEnd:
		return true
	case c.clashes > 0 && hasLabel && c.goesOn == 0, c.clashes > 1, c.clashes > 0 && len(l.phrases) > 1 && !r.everyRow && r.wrapPitch == 0:
		return false
	case hasLabel && len(above.cells) == 1 && above.cells[0].first > 0 && pitch > 0.9*l.size && l.figures() == len(l.phrases)-1:
		return false // a heading in the middle of the table
	case pitch < 0.8*l.size: // cells of different heights, each in the middle of the row
		return true
	case r.everyRow:
		return c.goesOn > 0 || len(l.phrases) < len(r.rights) || len(above.cells) < len(r.rights) || c.wraps == len(l.phrases)
	case r.wrapPitch > 0:
		return pitch < r.wrapPitch
	case pitch > 1.6*l.size || c.clashes > 0:
		return false
	case !hasLabel:
		return c.fresh == 0 && (c.goesOn > 0 || c.wraps == len(l.phrases) && len(l.phrases) < len(above.cells)-1 || len(l.phrases) == 1 && c.wraps == 1)
	}
	label := r.compare(tableLine{l.line, l.phrases[:1]}, above)
	isIndentedItem := c.fresh > 0 && strings.HasSuffix(above.cells[0].lines[0], ":")
	return label.goesOn > 0 && !isIndentedItem && (c.fresh > 0 && len(above.cells) == 1 || len(l.phrases) < len(above.cells) || c.goesOn == len(l.phrases))
}

// isUnderOneName reports whether a name over several columns has their own names in l.
func isUnderOneName(above row, l tableLine) bool {
	return slices.ContainsFunc(above.cells, func(c cell) bool {
		return count(l.phrases, func(p phrase) bool { return p.first <= c.last && c.first <= p.last }) > 1
	})
}

// isCutOff reports whether a short rule runs between some phrase of l and the cell above it.
func (r *rowFinder) isCutOff(l tableLine, above row) bool {
	return slices.ContainsFunc(l.phrases, func(p phrase) bool {
		over := above.cellAt(p)
		return over != nil && slices.ContainsFunc(r.rules, func(rule box) bool {
			isUnderline := rule.y0 < over.base+0.25*l.size && rule.x1 < over.end+2
			return !isUnderline && rule.touches(box{p.x0(), over.base, p.x1(), l.base - l.size/2})
		})
	})
}

// widenHeaders lets a name cover all the columns that the short rule under it does.
func (f *frame) widenHeaders(t *table, header []tableLine) {
	for y := range t.headers - 1 {
		for x := range t.rows[y].cells {
			c := &t.rows[y].cells[x]
			for i := 1; i < len(header); i++ {
				at := slices.IndexFunc(f.level, box{c.end - 1, header[i-1].base, c.end, header[i].base}.touches)
				if at < 0 || !slices.ContainsFunc(header[i-1].phrases, func(p phrase) bool { return p.x1() == c.end }) {
					continue
				}
				for _, p := range slices.Concat(header[i].phrases, header[len(header)-1].phrases) {
					wider := phrase{first: min(c.first, p.first), last: max(c.last, p.last)}
					isFree := count(t.rows[y].cells, func(o cell) bool { return o.first <= wider.last && wider.first <= o.last }) == 1
					if isFree && f.level[at].x0-3 < p.x0() && p.x1() < f.level[at].x1+3 && p.first > 0 {
						c.first, c.last = wider.first, wider.last
					}
				}
			}
		}
	}
}
