package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"compendium/internal/base/text"
)

// statement is a table of labels and amounts, as in a company's accounts. Its rules and stripes mark totals
// and not its edges, so it is found by how its amounts line up.
type statement struct {
	rules   []box
	body    []entry
	columns []box   // of amounts; a phrase's column 0 is the labels', and 1 is the first of these
	left    float64 // of the labels
}

// takeStatements replaces each statement's runs with its table.
func (f *frame) takeStatements() {
	if !slices.ContainsFunc(f.runs, func(r *run) bool {
		return r.showsUnit() && (!r.isLong() || namesUnit().MatchString(textOf(r.words)) || unitNote().MatchString(textOf(r.words)))
	}) {
		return
	}
	rules := joinRules(f.levelPieces(), 1)
	// A title beside a few names of columns can pass for a column of text, but only for a short one.
	const leastScore = 9
	zones := [][]*run{f.runs}
	if findGutter(f.runs).score >= leastScore {
		zones = zonesOf(f.runs, 0)
	}
	for _, zone := range zones {
		var entries []entry
		for _, l := range linesOf(zone) {
			entries = append(entries, entryOf(l))
		}
		for floor, i := 0, 0; i < len(entries) && len(entries) <= maxTableLines; i++ {
			if !entries[i].isRow {
				continue
			}
			end := endOfBody(entries, i)
			s := statement{rules: rules, body: entries[i:end]}
			if !isCutShort(entries, end) && s.findColumns() {
				if t, above := s.table(entries[floor:i]); t != nil {
					f.putStatement(t, entries[i-above:end])
				}
			}
			floor, i = end, end-1
		}
	}
}

func (f *frame) putStatement(t *table, entries []entry) {
	var runs []*run
	for _, e := range entries {
		runs = append(runs, e.runs...)
	}
	for i := range t.rows {
		t.rows[i].page = f.number
	}
	f.putTable(t, runs, extentOf(runs), entries[len(entries)-1].size)
}

// endOfBody follows rows down from start, over the lines between them that are only labels.
func endOfBody(entries []entry, start int) int {
	const mostLabels = 5
	end, edge := start+1, math.Inf(1) // no label reaches past the edge
	for i := start; i < len(entries) && i <= end+mostLabels; i++ {
		e := entries[i]
		if i > start && (e.base-entries[i-1].base > 4*e.size || e.size > 1.3*entries[start].size || isCaption(e.text())) {
			break
		}
		switch pitch := e.base - entries[max(i-1, start)].base; {
		case e.isRow:
			end, edge = i+1, min(edge, e.phrases[min(1, len(e.phrases)-1)].x1())
		case len(e.phrases) > 1, e.x1 > edge+4*e.size, e.x0 > edge-5*e.size, e.isUnitNote(), e.isSentence():
			return end
		case i == end && pitch < 1.4*e.size && (continues(e.text()) || pitch < 0.8*e.size):
			end++ // the rest of a label
		}
	}
	return end
}

// isCutShort reports whether cells of text follow at once, so that the rows before end are only part of a table.
func isCutShort(entries []entry, end int) bool {
	if end == len(entries) {
		return false
	}
	last, next := entries[end-1], entries[end]
	return next.base-last.base < 1.5*next.size && !next.isBold() && (len(next.phrases) > 1 && !isMarker(next.phrases[0].text()) || next.x0 > last.x0+10*next.size)
}

// findColumns gives each phrase of the body its column, and reports whether they make a table of amounts.
func (s *statement) findColumns() bool {
	labelsEnd := math.Inf(1)
	s.left = math.Inf(1)
	for _, e := range s.body {
		if s.left = min(s.left, e.x0); len(e.phrases) > 1 {
			labelsEnd = min(labelsEnd, e.phrases[1].x0())
		}
	}
	var values []*phrase
	labels := 0
	for _, e := range s.body {
		for i := range e.phrases {
			if p := &e.phrases[i]; i > 0 || e.isRow && (p.x0() >= labelsEnd || p.isAmount() && (p.x1() > labelsEnd || p.x0() > s.left+10*e.size)) {
				values = append(values, p)
			} else if !p.isAmount() || year().MatchString(p.text()) {
				labels++
			}
		}
	}
	slices.SortFunc(values, func(a, b *phrase) int { return cmp.Compare(a.x0(), b.x0()) })
	for _, p := range values {
		if last := len(s.columns) - 1; last >= 0 && p.x0() < s.columns[last].x1 {
			s.columns[last].x1 = max(s.columns[last].x1, p.x1())
		} else {
			s.columns = append(s.columns, box{x0: p.x0(), x1: p.x1()})
		}
		p.first, p.last = len(s.columns), len(s.columns)
	}
	for _, e := range s.body {
		for i := 1; i < len(e.phrases); i++ {
			if e.phrases[i].first == e.phrases[i-1].first {
				return false
			}
		}
	}
	return len(values) >= 2 && labels*2 >= len(s.body) && count(values, func(p *phrase) bool { return p.isAmount() })*5 >= len(values)*3
}

// table is nil for amounts that show no unit. It also returns how many of the lines above the body it takes.
func (s *statement) table(above []entry) (*table, int) {
	top := s.topOf(above)
	lines := slices.Concat(top.names, top.notes, s.body)
	hasUnit := slices.ContainsFunc(lines, func(e entry) bool { return slices.ContainsFunc(e.runs, (*run).showsUnit) }) ||
		slices.ContainsFunc(above[max(len(above)-top.lines-3, 0):], func(e entry) bool { return e.isUnitNote() || namesUnit().MatchString(e.text()) })
	// With no names, it is a list of sums under their unit, or goes on from the page before.
	if !hasUnit || len(top.names) == 0 && len(top.notes) == 0 && (top.lines < len(above) || len(s.body) < 3) {
		return nil, 0
	}
	header, ok := s.header(top.names)
	if !ok {
		return nil, 0
	}
	t := &table{columns: len(s.columns) + 1, isStatement: true, rows: s.rowsOf(slices.Concat(top.labels, s.body))}
	if len(top.names) > 0 {
		t.headers, t.rows = 1, slices.Insert(t.rows, 0, header)
	}
	if all, i := slices.Concat(above, s.body[:1]), len(above)-top.lines; i > 0 {
		t.standsApart = all[i].y0-all[i-1].y1 > 6*all[i].size
	}
	for _, e := range top.notes {
		t.caption = append(t.caption, e.phrases[0].text())
	}
	return t, top.lines
}

// rowsOf makes one row of the lines that a label is wrapped over.
func (s *statement) rowsOf(entries []entry) (rows []row) {
	for i, e := range entries {
		if i == 0 || !s.wraps(rows[len(rows)-1], entries[i-1], e) {
			rows = append(rows, row{base: e.base})
		}
		for _, p := range e.phrases {
			rows[len(rows)-1].add(p)
		}
	}
	return rows
}

var unfinished = text.Pattern(`(?:[,&/-]| (?:and|or|of|for|to|in|on|by|from|the|with))$`)

// wraps reports whether e goes on with the row that the line above it belongs to.
func (s *statement) wraps(r row, above, e entry) bool {
	pitch, label := e.base-above.base, e.phrases[0]
	isLabel := len(r.cells) == 1 && r.cells[0].first == 0
	switch {
	case pitch < 0.8*e.size: // cells of one row, at different heights
		return !slices.ContainsFunc(e.phrases, func(p phrase) bool { return p.first > 0 && r.cellAt(p) != nil })
	case e.isRow && !isLabel, pitch > 1.45*e.size:
		return false
	case label.first > 0:
		return !strings.HasSuffix(above.text(), ":")
	case strings.HasSuffix(above.text(), ":"), s.ruleUnder(above.phrases[0], e.base-e.size/2) != nil:
		return false
	}
	isFull := above.phrases[0].x1()+label.words[0].x1-label.x0() > s.columns[0].x0-2*e.size
	return continues(label.text()) && hasCase(label.text()) || isLabel && above.runs[0].bold == e.runs[0].bold && (isFull || unfinished().MatchString(above.text()))
}

// ruleUnder is the first rule below the middle of p and above y, or nil.
func (s *statement) ruleUnder(p phrase, y float64) *box {
	if i := slices.IndexFunc(s.rules, box{p.middle(), p.base, p.middle(), y}.touches); i >= 0 && y > p.base {
		return &s.rules[i]
	}
	return nil
}
