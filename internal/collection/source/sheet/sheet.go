// Package sheet finds the tables in a spreadsheet's cells, and shows numbers as their formats do.
package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// Cell is a cell that shows something. Its row and column count from 1.
type Cell struct {
	Row, Column int
	Text        string
	// Across and Down count the further columns and rows that it is merged over.
	Across, Down int
}

// Add appends a sheet's tables and notes to parent. A sheet without a name, as in a CSV file, gets no heading.
func Add(parent *html.Node, name string, cells []Cell) {
	cells = slices.DeleteFunc(cells, func(c Cell) bool { return strings.TrimSpace(c.Text) == "" })
	if len(cells) == 0 {
		return
	}
	slices.SortStableFunc(cells, func(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
	w := writer{parent: parent}
	if name != "" {
		heading := content.AddText(content.AddHeading(parent, 2), name)
		content.SetPlace(heading, "sheet "+name)
		w.prefix = "sheet " + name + ", "
	}
	for _, region := range sideBySide(cells) {
		w.region(rowsOf(region))
	}
}

type row []Cell

func rowsOf(cells []Cell) (rows []row) {
	for start, i := 0, 1; i <= len(cells); i++ {
		if i == len(cells) || cells[i].Row != cells[start].Row {
			rows, start = append(rows, cells[start:i]), i
		}
	}
	return rows
}

func (r row) number() int { return r[0].Row }

func (r row) hasNumber() bool {
	return slices.ContainsFunc(r, func(c Cell) bool { return isNumber(c.Text) })
}

func isNumber(s string) bool {
	return strings.ContainsAny(s, "0123456789") && strings.Trim(s, "0123456789.,:/%$€£¥+-−() \u00a0") == ""
}

func columnsOf(cells []Cell) []int {
	used := map[int]bool{}
	for _, c := range cells {
		for column := c.Column; column <= c.Column+min(c.Across, maxMerged); column++ {
			used[column] = true
		}
	}
	return slices.Sorted(maps.Keys(used))
}

// maxMerged is the widest merged cell that is drawn.
const maxMerged = 100

// sideBySide parts tables that an empty column separates. Where the next starts on a row of the
// first and both end together, the column is only a spacer, and the rows are kept whole.
func sideBySide(cells []Cell) (regions [][]Cell) {
	columns := columnsOf(cells)
	groupOf, groups := map[int]int{}, [][]Cell{nil}
	for i, column := range columns {
		if i > 0 && column > columns[i-1]+1 {
			groups = append(groups, nil)
		}
		groupOf[column] = len(groups) - 1
	}
	if len(groups) == 1 || len(groups) > maxMerged {
		return [][]Cell{cells}
	}
	for _, c := range cells {
		groups[groupOf[c.Column]] = append(groups[groupOf[c.Column]], c)
	}
	for _, group := range groups {
		if last := len(regions) - 1; last >= 0 && !standsApart(regions[last], group) {
			regions[last] = append(regions[last], group...)
			slices.SortStableFunc(regions[last], func(a, b Cell) int { return a.Row - b.Row })
		} else {
			regions = append(regions, group)
		}
	}
	return regions
}

func standsApart(left, right []Cell) bool {
	isFull := func(r row) bool { return len(r) > 1 }
	leftRows, rightRows := rowsOf(left), rowsOf(right)
	i, j := slices.IndexFunc(leftRows, isFull), slices.IndexFunc(rightRows, isFull)
	if i < 0 || j < 0 || rightRows[j].hasNumber() {
		return false
	}
	return leftRows[i].number() != rightRows[j].number() && left[len(left)-1].Row != right[len(right)-1].Row
}

type writer struct {
	parent *html.Node
	prefix string
}

func (w writer) place(n *html.Node, r row) *html.Node {
	content.SetPlace(n, w.prefix+"row "+strconv.Itoa(r.number()))
	return n
}

// region writes rows as tables. A lone cell above a table is its caption, and one below it a note.
func (w writer) region(rows []row) {
	for len(rows) > 0 {
		start := slices.IndexFunc(rows, func(r row) bool { return len(r) > 1 })
		if start < 0 {
			start = len(rows)
		}
		for i, r := range rows[:start] {
			if i < start-1 || start == len(rows) {
				content.AddText(w.place(content.Add(w.parent, "p"), r), r[0].Text)
			}
		}
		if start == len(rows) {
			return
		}
		table, end := w.place(content.Add(w.parent, "table"), rows[max(start-1, 0)]), start+tableLength(rows[start:])
		if start > 0 {
			content.AddText(content.Add(table, "caption"), rows[start-1][0].Text)
		}
		w.table(table, rows[start:end])
		rows = rows[end:]
	}
}

// tableLength ends a table at an empty row, unless data like its own goes on below.
func tableLength(rows []row) int {
	hasNumbers := false
	for i := 1; i < len(rows); i++ {
		switch afterGap := rows[i].number() > rows[i-1].number()+1; {
		case afterGap && i == 1 && len(rows[1]) > len(rows[0]) && !slices.ContainsFunc(rows[1], isFigure):
			return 1 // a line such as "Exported, 4 May"
		case afterGap && i > 1:
			next := i
			for next < len(rows) && next < i+3 && len(rows[next]) == 1 {
				next++
			}
			if next == len(rows) || len(rows[next]) == 1 || startsTable(rows[next], rows[next+1:], hasNumbers, next > i) && canHead(rows[next], rows[next+1:]) {
				return i
			}
		}
		hasNumbers = hasNumbers || rows[i].hasNumber()
	}
	return len(rows)
}

func startsTable(first row, rest []row, afterNumbers, hasTitle bool) bool {
	isName := func(c Cell) bool { return !isNumber(c.Text) || text.IsYear(c.Text) }
	namesColumns := len(rest) > 0 && !slices.ContainsFunc(first, func(c Cell) bool { return !isName(c) })
	return namesColumns && (hasTitle || rest[0].hasNumber() && (!first.hasNumber() || len(first) > 2 && afterNumbers && isNumber(first[len(first)-1].Text) && isNumber(first[len(first)-2].Text)))
}

// canHead is false for a row whose cells come again beneath it, or that stands over few of the cells beneath it.
func canHead(first row, rest []row) bool {
	const sample = 10
	var under, all int
	again := map[int]bool{}
	for i, r := range rest[:min(len(rest), sample)] {
		if i > 0 && r.number() > rest[i-1].number()+1 {
			break
		}
		for _, c := range r {
			all++
			at := slices.IndexFunc(first, func(name Cell) bool { return name.Column <= c.Column && c.Column <= name.Column+name.Across })
			if at >= 0 {
				under++
			}
			if at >= 0 && first[at].Text == c.Text {
				again[at] = true
			}
		}
	}
	return 3*under > all && 2*len(again) < len(first)
}

func isFigure(c Cell) bool { return isNumber(c.Text) && !text.IsYear(c.Text) }

// headerGoesOn reports whether r names the columns under a name for several of them, or gives their units.
func headerGoesOn(above, r, below row) bool {
	if slices.ContainsFunc(r, isFigure) {
		return false
	}
	isUnits := r[0].Column > above[0].Column && below[0].Column == above[0].Column
	return slices.ContainsFunc(above, func(c Cell) bool { return c.Across > 0 }) || (len(above) < len(r) || isUnits) && !r.hasNumber() && below.hasNumber()
}

func (w writer) table(table *html.Node, rows []row) {
	columns := columnsOf(slices.Concat(rows...))
	headers := 1
	for headers < min(len(rows)-1, 3) && headerGoesOn(rows[headers-1], rows[headers], rows[headers+1]) {
		headers++
	}
	if len(rows) == 1 || isNumber(rows[0][0].Text) && isNumber(rows[1][0].Text) && rows[0][0].Column == rows[1][0].Column && slices.ContainsFunc(rows[0], isFigure) {
		headers = 0
		content.MarkHeadless(table)
	}
	coveredTo := make([]int, len(columns)) // the last row that a merged cell covers in each column
	empty := 0
	for y, r := range rows {
		tr, x := w.place(content.Add(table, "tr"), r), 0
		for _, c := range r {
			at, _ := slices.BinarySearch(columns, c.Column)
			for ; x < at; x++ {
				// A sheet that is nearly all gaps loses its grid, and so needs none of them.
				if empty++; coveredTo[x] < c.Row && empty < content.MaxItems {
					content.AddCell(tr, y < headers, 1, 1)
				}
			}
			if at < x || coveredTo[at] >= c.Row {
				continue // hidden under a merged cell
			}
			across, down := 1+min(c.Across, maxMerged), 1
			for down < maxMerged && y+down < len(rows) && rows[y+down].number() <= c.Row+c.Down {
				down++
			}
			if across*down > content.MaxCellSpan {
				down = 1
			}
			content.AddText(content.AddCell(tr, y < headers, across, down), c.Text)
			for ; x < at+across; x++ {
				coveredTo[x] = rows[y+down-1].number()
			}
		}
	}
	if empty >= content.MaxItems {
		content.SetAttr(table, "role", "presentation")
	}
}
