package sheet

import (
	"maps"
	"slices"
	"strings"

	"compendium/internal/base/text"
)

type row []Cell

func hasNumber(c Cell) bool { return c.isNumber }

func isFigure(c Cell) bool { return c.isNumber && !text.IsYear(c.Text) }

// isDate matches digits in three parts, such as a date or a bank's code.
func isDate(c Cell) bool {
	return c.isNumber && max(strings.Count(c.Text, "-"), strings.Count(c.Text, "/"), strings.Count(c.Text, ".")) == 2
}

// isAmount is false for a date, and for a long run of digits such as an account's number.
func isAmount(c Cell) bool {
	return c.isNumber && !isDate(c) && (len(c.Text) < 8 || strings.Trim(c.Text, "0123456789 ") != "")
}

func (r row) hasNumber() bool { return slices.ContainsFunc(r, hasNumber) }

// isNames reports whether a row could name columns.
func (r row) isNames() bool { return len(r) > 1 && !slices.ContainsFunc(r, isFigure) }

func (r row) last() Cell { return r[len(r)-1] }

// over returns the cell that covers a column, or else an empty one.
func (r row) over(column int) Cell {
	if i := slices.IndexFunc(r, func(c Cell) bool { return c.Column <= column && column <= c.Column+c.across }); i >= 0 {
		return r[i]
	}
	return Cell{}
}

func isFull(l line) bool { return l.count > 1 }

func isLone(l line) bool { return l.count == 1 }

func (s *Sheet) columnsOf(lines []line) []int {
	used := map[int]bool{}
	for _, l := range lines {
		for _, c := range s.unpack(l) {
			for column := c.Column; column <= c.Column+c.across; column++ {
				used[column] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(used))
}

// tableAt returns the declared table that starts on a row, under one of its cells.
func (s *Sheet) tableAt(l line) (declaredTable, bool) {
	i := slices.IndexFunc(s.declared, func(t declaredTable) bool { return t.Top == l.number && t.Holds(l.number, s.unpack(l)[0].Column) })
	if i < 0 {
		return declaredTable{}, false
	}
	return s.declared[i], true
}

// isEdge reports whether a column starts a declared table that touches another, and the two hold all the rows.
func (s *Sheet) isEdge(column int, lines []line) bool {
	for _, right := range s.declared {
		if right.Left == column && slices.ContainsFunc(s.declared, func(left declaredTable) bool {
			return left.Right == column-1 && min(left.Top, right.Top) <= lines[0].number && max(left.Bottom, right.Bottom) >= lines[len(lines)-1].number
		}) {
			return true
		}
	}
	return false
}

// sideBySide parts tables that an empty column, or the edge between two declared tables, separates.
func (s *Sheet) sideBySide(lines []line) (regions [][]line) {
	const sample = 1000 // rows, which show whether two sides belong together
	columns := s.columnsOf(lines)
	var starts []int
	for i, column := range columns {
		if i == 0 || column > columns[i-1]+1 || s.isEdge(column, lines) {
			starts = append(starts, column)
		}
	}
	if len(starts) < 2 || len(starts) > maxMerged {
		return [][]line{lines}
	}
	between := func(lines []line, from, to int) []line {
		return s.narrow(nil, lines, func(_ int, c Cell) bool { return from <= c.Column && c.Column < to })
	}
	ends := lines
	if len(lines) > 2*sample {
		ends = slices.Concat(lines[:sample], lines[len(lines)-sample:])
	}
	from, starts := starts[0], append(starts, columns[len(columns)-1]+1)
	for i := 1; i < len(starts)-1; i++ {
		if s.standsApart(between(ends, from, starts[i]), between(ends, starts[i], starts[i+1])) {
			regions, from = append(regions, between(lines, from, starts[i])), starts[i]
		}
	}
	if regions == nil {
		return [][]line{lines}
	}
	defer clear(lines) // so that their memory is freed
	return append(regions, between(lines, from, starts[len(starts)-1]))
}

// standsApart tells two tables from one that has an empty column as a spacer. The right side must have a header of its own.
// It must also start and end on other rows than the left, or else label its own rows and look like a table by itself.
func (s *Sheet) standsApart(left, right []line) bool {
	i, j := slices.IndexFunc(left, isFull), slices.IndexFunc(right, isFull)
	if i < 0 || j < 0 {
		return false
	}
	leftNames, rightNames := s.unpack(left[i]), s.unpack(right[j])
	if _, isDeclared := s.tableAt(right[j]); isDeclared {
		return true
	}
	if !rightNames.isNames() || rightNames[0].isNumber || j == len(right)-1 {
		return false
	}
	longer := left[len(left)-1].number - right[len(right)-1].number // by one, if it has a total
	if left[i].number != right[j].number && longer != 0 && !rightNames.hasNumber() {
		return true
	}
	return leftNames.isNames() && s.labelsItsRows(right[j:]) && (s.unpack(right[j+1]).hasNumber() || i > 0 && j > 0 ||
		leftNames[0].Text == rightNames[0].Text || (longer < 0 || longer > 1) && right[j+1].number == right[j].number+1 && !slices.ContainsFunc(right[j:], isLone))
}

// labelsItsRows reports whether each row opens, in one column, with a word, a date or a year that no other has.
func (s *Sheet) labelsItsRows(lines []line) bool {
	seen, column := map[string]bool{}, s.unpack(lines[0])[0].Column
	for i, l := range lines {
		if i > 0 && l.number > lines[i-1].number+1 {
			break
		}
		label := s.unpack(l)[0]
		if label.Column != column || seen[label.Text] || isFigure(label) && !isDate(label) {
			return false
		}
		seen[label.Text] = true
	}
	return true
}

// kinds counts the numbers and the words in each column of a table's data.
type kinds map[int]struct{ numbers, words int }

func (k kinds) add(r row) {
	for _, c := range r {
		kind := k[c.Column]
		if c.isNumber {
			kind.numbers++
		} else {
			kind.words++
		}
		k[c.Column] = kind
	}
}

// misfits counts the words that a row has in columns of numbers, and its numbers in columns of words.
func (k kinds) misfits(r row) (words, numbers int) {
	for _, c := range r {
		switch kind := k[c.Column]; {
		case c.isNumber && kind.numbers == 0 && kind.words > 0:
			numbers++
		case !c.isNumber && kind.numbers > kind.words:
			words++
		}
	}
	return words, numbers
}

// tableLength counts the rows of the table that lines open with.
func (s *Sheet) tableLength(lines []line) int {
	if n := s.openingLines(lines); n > 0 {
		return n
	}
	data, hasNumbers := kinds{}, false
	for i := 1; i < len(lines); i++ {
		// Lone cells may be the title of the next table, or name a group of this one's rows.
		next := i
		for next < len(lines) && next < i+3 && !isFull(lines[next]) {
			next++
		}
		r, afterGap := s.unpack(lines[i]), lines[i].number > lines[i-1].number+1
		if next == len(lines) || !isFull(lines[next]) {
			if afterGap && i > 1 {
				return i
			}
			continue
		}
		first, rest := r, lines[next+1:]
		if next > i {
			first = s.unpack(lines[next])
		}
		_, isDeclared := s.tableAt(lines[next])
		switch words, numbers := data.misfits(r); {
		case isDeclared && (next > i || afterGap || hasNumbers || len(s.unpack(lines[0])) <= len(first)),
			afterGap && i == 1 && len(r) > lines[0].count && r.isNames(), // after a line such as "Exported, 4 May"
			afterGap && i > 1 && s.startsTable(first, rest, hasNumbers, next > i) && s.canHead(first, rest),
			i > 1 && s.renames(data, first, rest, next > i, len(first) > max(lines[0].count, len(data))) && s.canHead(first, rest),
			// A line such as "Closing balance, 900" ends a table, unless the table's rows go on below it.
			len(r) == 2 && lines[0].count > 2 && words == 1 && numbers == 1 && (len(rest) == 0 || rest[0].count <= 2 || rest[0].number > lines[i].number+1):
			return i
		}
		if hasNumbers = hasNumbers || r.hasNumber(); len(r) > 1 && (hasNumbers || i > 1 || len(rest) == 0 || !s.unpack(rest[0]).hasNumber()) {
			data.add(r)
		}
	}
	return len(lines)
}

// openingLines counts the short lines, such as "Account, 1234", that stand above a wider row of names.
func (s *Sheet) openingLines(lines []line) int {
	const most = 30
	widest, reach := 0, 0
	for i, l := range lines[:min(len(lines)-1, most)] {
		r := s.unpack(l)
		if i > 0 && len(r) > widest {
			below := s.unpack(lines[i+1])
			if !r.isNames() || !below.hasNumber() || r.last().Column <= reach || below.last().Column <= reach || !s.canHead(r, lines[i+1:]) {
				return 0
			}
			if top := s.unpack(lines[0]); top[0].Column != r[0].Column || top[1].Column != top[0].Column+1 || top.last().across > 0 {
				return 0
			}
			// A name over columns of figures, as in a pivot table, is part of their header.
			if above := s.unpack(lines[i-1]); above.isNames() && lines[i-1].number == l.number-1 && (i == 1 || lines[i-2].number < l.number-2) &&
				!slices.ContainsFunc(below, func(c Cell) bool { return c.Column >= above[1].Column && !c.isNumber }) {
				return i - 1
			}
			for !isFull(lines[i-1]) {
				i-- // its title
			}
			return i
		}
		widest, reach = max(widest, len(r)), max(reach, r.last().Column+r.last().across)
	}
	return 0
}

func (s *Sheet) startsTable(first row, rest []line, afterNumbers, hasTitle bool) bool {
	return len(rest) > 0 && first.isNames() && (hasTitle || s.unpack(rest[0]).hasNumber() &&
		(!first.hasNumber() || len(first) > 2 && afterNumbers && first.last().isNumber && first[len(first)-2].isNumber))
}

// noValue matches what people type in place of a figure.
var noValue = text.Pattern(`(?i)^(?:\PL*|#.*|n\.? ?[/.]? ?[adm]\.?|tb[acd]|x|nil|null|nan|none|unknown|missing|pending|absent|free|closed|not? .*)$`)

// renames reports whether a row gives new names to a table's columns, with no empty row above it. It has words, all
// different, where the next row has figures. A row of data can have those too, so it must also stand under a title, be bold or be wider.
func (s *Sheet) renames(data kinds, first row, rest []line, hasTitle, isWider bool) bool {
	if len(rest) == 0 || len(first) > maxMerged || !first.isNames() {
		return false
	}
	names, overFigures, below, isBold := map[string]bool{}, 0, s.unpack(rest[0]), true
	for _, c := range first {
		if names[c.Text] || !c.isNumber && noValue().MatchString(c.Text) {
			return false
		}
		names[c.Text], isBold = true, isBold && c.Bold
		if kind := data[c.Column]; !c.isNumber && below.over(c.Column).isNumber && (kind.numbers > kind.words || kind.words == 0 || hasTitle && kind.numbers == 0) {
			overFigures++
		}
	}
	turned, _ := data.misfits(first)
	return overFigures > 0 && (hasTitle || turned > 0 && (isBold || isWider))
}

// canHead is false for a row whose cells come again beneath it, or that stands over few of the cells beneath it.
func (s *Sheet) canHead(first row, rest []line) bool {
	const sample = 10
	var under, all int
	again := map[int]bool{}
	for i, l := range rest[:min(len(rest), sample)] {
		if i > 0 && l.number > rest[i-1].number+1 {
			break
		}
		for _, c := range s.unpack(l)[:min(l.count, maxMerged)] {
			name := first.over(c.Column)
			if all++; name.Text != "" {
				under++
			}
			if name.Text == c.Text {
				again[name.Column] = true
			}
		}
	}
	return 3*under > all && 2*len(again) < len(first)
}

// countHeaders counts the rows that name a table's columns. Wider is whether a wider table follows it.
func (s *Sheet) countHeaders(lines []line, wider bool) int {
	if len(lines) == 1 || s.AsGrid {
		return 0
	}
	if t, ok := s.tableAt(lines[0]); ok && t.headers != 1 {
		return min(t.headers, len(lines)-1)
	}
	first, second := s.unpack(lines[0]), s.unpack(lines[1])
	hasNoAmount := func(l line) bool { return isFull(l) && !isAmount(s.unpack(l).last()) }
	// Lines such as "Account, 1234" each name their own value.
	isPairs := len(first) == 2 && (isFigure(first[1]) && !isDate(first[1]) && first[1].Column == first[0].Column+1 && len(second) <= 2 || wider && slices.ContainsFunc(lines[1:], hasNoAmount))
	if isPairs || strings.HasSuffix(first[0].Text, ":") && strings.HasSuffix(second[0].Text, ":") ||
		first[0].isNumber && second[0].isNumber && first[0].Column == second[0].Column && !first.isNames() || first.isDataLike(second) {
		return 0
	}
	headers := 1
	for headers < min(len(lines)-1, 3) && headerGoesOn(s.unpack(lines[headers-1]), s.unpack(lines[headers]), s.unpack(lines[headers+1])) {
		headers++
	}
	return headers
}

// isDataLike is true of a plain row with one figure among its words, over a row with numbers and words in the
// same columns. Figures that name columns come as a series.
func (r row) isDataLike(below row) bool {
	figures := slices.DeleteFunc(slices.Clone(r), func(c Cell) bool { return !isFigure(c) || isDate(c) })
	return len(figures) == 1 && below.over(figures[0].Column).isNumber && !slices.ContainsFunc(r, func(c Cell) bool {
		under := below.over(c.Column)
		return under.Text != "" && (under.isNumber != c.isNumber || c.Bold && !under.Bold)
	})
}

// headerGoesOn reports whether r names the columns under a name for several of them, or gives their units.
func headerGoesOn(above, r, below row) bool {
	if slices.ContainsFunc(r, isFigure) {
		return false
	}
	isUnits := r[0].Column > above[0].Column && below[0].Column == above[0].Column
	return slices.ContainsFunc(above, func(c Cell) bool { return c.across > 0 }) ||
		below.hasNumber() && (len(above) < len(r) && !r[0].isNumber || isUnits) && (!r.hasNumber() || len(above) < len(r) && !above.hasNumber() && slices.ContainsFunc(below, isFigure))
}
