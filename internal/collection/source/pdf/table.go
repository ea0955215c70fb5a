package pdf

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"compendium/internal/base/text"
)

// maxTableLines bounds the work on one table. No page has as many lines.
const maxTableLines = 400

type table struct {
	caption []string // its lines
	columns int
	headers int // rows
	spans   int // cells of the body that cover several columns
	rows    []row
	// isStatement marks a table of amounts, whose one header row is known to name its columns.
	isStatement bool
	standsApart bool // from the text above, which is then not its title
}

type row struct {
	page  int
	base  float64 // of its first line
	cells []cell
}

// cell has the lines of its text, and covers the columns from first to last.
type cell struct {
	lines       []string
	first, last int
	start       float64 // of its first line
	end, base   float64 // of its last line
}

// isDense tells a table from the labels of a chart: half of its places are filled, or else
// most of its rows have a label and some row, such as a total, has a value in every column.
func (t *table) isDense() bool {
	cells, labelled, hasFullRow := 0, 0, false
	for _, r := range t.rows {
		if cells += len(r.cells); len(r.cells) > 1 && r.cells[0].first == 0 && !isNumeric(r.cells[0].lines[0]) {
			labelled, hasFullRow = labelled+1, hasFullRow || len(r.cells) == t.columns
		}
	}
	return cells*2 >= len(t.rows)*t.columns || hasFullRow && labelled*4 >= len(t.rows)*3
}

// phrase is words of one line that belong to one cell.
type phrase struct {
	words       []word
	first, last int // columns
	base        float64
}

func (p phrase) x0() float64 { return p.words[0].x0 }
func (p phrase) x1() float64 { return p.words[len(p.words)-1].x1 }

// tableLine is a printed line of a table.
type tableLine struct {
	line
	phrases []phrase
}

var (
	numeric = text.Pattern(`^[-−–+<>≤≥~≈$€£¥ ]*\.?\d[\d.,·]*[^\pL]*(?:[a-dEe][^\pL]*)?$`)
	// joiner matches what binds two numbers into one value, however wide the space beside it.
	joiner = text.Pattern(`^(?:[±=×]|to)$`)
	prefix = text.Pattern(`^[<>≤≥•]$`)
)

// isNumeric is true of a figure, and of the dash that stands for none.
func isNumeric(s string) bool {
	return s == "-" || s == "–" || s == "—" || len(s) < 60 && numeric().MatchString(s)
}

func (f *frame) phrasesOf(l line) (phrases []phrase) {
	words, start, widest := withSignsBound(l.words(), l.size), 0, 0.55*l.size
	if l.all(func(r *run) bool { return r.mono }) {
		widest = l.size
	}
	for i := 1; i <= len(words); i++ {
		if i < len(words) {
			a, b := words[i-1], words[i]
			gap := b.x0 - a.x1
			isBound := gap > widest && (gap < 1.5*l.size && (joiner().MatchString(a.text) || joiner().MatchString(b.text)) ||
				prefix().MatchString(a.text) && gap < 6*l.size || i == 1 && gap < 1.2*l.size && isMarker(a.text) && !isNumeric(b.text))
			// Justified words can stand far apart in a narrow cell, and typewritten figures just a space apart.
			isBound = isBound || gap > widest && !isNumeric(a.text) && !isNumeric(b.text) && f.cellWidthAt(a.x1, l.middleY()) < 13*l.size
			isClose := gap <= widest && (widest < l.size || !isNumeric(a.text) || !isNumeric(b.text))
			if (isClose || isBound) && !slices.ContainsFunc(f.upright, box{a.x1 - 0.5, l.middleY(), b.x0 + 0.5, l.middleY()}.touches) {
				continue
			}
		}
		phrases, start = append(phrases, phrase{words: words[start:i]}), i
	}
	return phrases
}

// cellWidthAt is the distance between the upright rules on either side of a point.
func (f *frame) cellWidthAt(x, y float64) float64 {
	left, right := math.Inf(-1), math.Inf(1)
	for _, rule := range f.upright {
		switch {
		case rule.y0 > y || rule.y1 < y:
		case rule.x0 < x:
			left = max(left, rule.x0)
		default:
			right = min(right, rule.x0)
		}
	}
	return right - left
}

// tableOf is nil if lines do not fall into rows and columns.
func (f *frame) tableOf(printed []line, region box) *table {
	if len(printed) < 2 || len(printed) > maxTableLines {
		return nil
	}
	lines := make([]tableLine, len(printed))
	for i, l := range printed {
		lines[i] = tableLine{l, f.phrasesOf(l)}
	}
	borders := bordersOf(lines)
	if len(borders) == 0 {
		return nil
	}
	for i := range lines {
		lines[i].place(borders)
	}
	t := f.rowsOf(lines, len(borders)+1, region)
	if full := count(t.rows, func(r row) bool { return len(r.cells) > 1 }); full < 2 || full*5 < len(t.rows)*2 {
		return nil
	}
	return t
}

// border is the white space between two columns.
type border struct{ x0, x1 float64 }

func (b border) middle() float64 { return (b.x0 + b.x1) / 2 }

// bordersOf finds the valleys in how many lines have ink at each place across the table.
func bordersOf(lines []tableLine) (borders []border) {
	type step struct {
		x     float64
		depth int // from x to the next step
	}
	var steps []step
	for _, l := range lines {
		for _, p := range l.phrases {
			if len(l.phrases) > 1 {
				steps = append(steps, step{p.x0(), 1}, step{p.x1(), -1})
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.x, b.x), b.depth-a.depth) })
	for i := 1; i < len(steps); i++ {
		steps[i].depth += steps[i-1].depth
	}
	for i := 1; i+1 < len(steps); i++ {
		floor, left, right := steps[i].depth, 0, 0
		for j := i - 1; j >= 0 && steps[j].depth >= floor; j-- {
			left = max(left, steps[j].depth)
		}
		for j := i + 1; j < len(steps) && steps[j].depth > floor; j++ {
			right = max(right, steps[j].depth)
		}
		if steps[i-1].depth > floor && right > floor && floor*5 <= min(left, right)*2 {
			borders = append(borders, border{steps[i].x, steps[i+1].x})
		}
	}
	return withoutIdle(borders, lines)
}

// withoutIdle drops a border that no line has text on both sides of, as when a column's name is at its left and its figures in its middle.
func withoutIdle(borders []border, lines []tableLine) []border {
	for {
		used := make([]int, len(borders))
		above := make([]float64, len(borders)+1) // the baseline of the latest text in each column
		for i := range above {
			above[i] = math.Inf(-1)
		}
		for _, l := range lines {
			l.place(borders)
			for _, p := range l.phrases {
				if p.first > 0 && l.base-above[p.first-1] < 0.8*l.size {
					used[p.first-1]++
				}
				if p.last < len(borders) && l.base-above[p.last+1] < 0.8*l.size {
					used[p.last]++
				}
				above[p.first], above[p.last] = l.base, l.base
			}
		}
		idle := -1
		for i, b := range borders {
			if used[i] == 0 && (idle < 0 || b.x1-b.x0 < borders[idle].x1-borders[idle].x0) {
				idle = i
			}
		}
		if idle < 0 {
			return borders
		}
		borders = slices.Delete(borders, idle, idle+1)
	}
}

// place gives each phrase its columns. It parts words that a border runs between, and joins phrases of one column.
func (l *tableLine) place(borders []border) {
	columnAt := func(x float64) int {
		return sort.Search(len(borders), func(i int) bool { return borders[i].middle() > x })
	}
	var placed []phrase
	for _, p := range l.phrases {
		for start, i := 0, 1; i <= len(p.words); i++ {
			if i < len(p.words) {
				a, b := p.words[i-1], p.words[i]
				column := columnAt(b.x0)
				isBorder := column > 0 && borders[column-1].x0 >= a.x1-0.3*l.size && borders[column-1].x1 <= b.x0+0.3*l.size
				if !isBorder || b.x0-a.x1 < 0.38*l.size && (!isNumeric(a.text) || !isNumeric(b.text)) {
					continue
				}
			}
			part := phrase{words: p.words[start:i], base: l.base}
			part.first, part.last, start = columnAt(part.x0()), columnAt(part.x1()), i
			// Text that only reaches into the white space stays in its column.
			if part.last > part.first && part.x1() < borders[part.last-1].x1+0.2*l.size {
				part.last--
			}
			if part.last > part.first && part.x0() > borders[part.first].x0-0.2*l.size {
				part.first++
			}
			last := len(placed) - 1
			if last >= 0 && placed[last].last >= part.first && placed[last].first < part.first {
				placed[last].last = part.first - 1
			} else if last >= 0 && placed[last].last >= part.first && part.last > placed[last].last {
				part.first = placed[last].last + 1
			}
			if last >= 0 && placed[last].last >= part.first {
				placed[last].words = slices.Concat(placed[last].words, part.words)
			} else {
				placed = append(placed, part)
			}
		}
	}
	l.phrases = placed
}
