package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	maxGutters = 12
	maxCuts    = 12
)

// zonesOf cuts runs into zones of one column each, in reading order.
func zonesOf(runs []*run, depth int) [][]*run {
	if len(runs) == 0 {
		return nil
	}
	g := findGutter(runs)
	if g.score == 0 || depth == maxCuts {
		return [][]*run{runs}
	}
	var above, left, right, below []*run
	for _, r := range runs {
		switch {
		case r.middleY() < g.top:
			above = append(above, r)
		case r.middleY() > g.bottom:
			below = append(below, r)
		case r.middleX() < g.x:
			left = append(left, r)
		default:
			right = append(right, r)
		}
	}
	if count(right, func(r *run) bool { return r.table == nil && startsLeftwards(r.words[0].text) })*2 > len(right) {
		left, right = right, left
	}
	return slices.Concat(zonesOf(above, depth+1), zonesOf(left, depth+1), zonesOf(right, depth+1), zonesOf(below, depth+1))
}

// gutter is white space between two columns. Score is 0 if there is none.
type gutter struct {
	x, top, bottom float64
	score          int
}

// findGutter tries each place at which several lines start.
func findGutter(runs []*run) (best gutter) {
	starts := map[float64]int{}
	for _, r := range runs {
		if starts[math.Floor(r.x0)]++; r.isLong() || r.isItem() || r.table != nil {
			starts[math.Floor(r.x0)] += 3
		}
	}
	places := slices.SortedFunc(maps.Keys(starts), func(a, b float64) int { return cmp.Or(starts[b]-starts[a], cmp.Compare(a, b)) })
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(a.y0, b.y0) })
	for _, place := range places[:min(len(places), maxGutters)] {
		x, start, top := place-4, 0, math.Inf(-1)
		for i := 0; i <= len(runs) && starts[place] > 2; i++ {
			if i < len(runs) && (runs[i].x1 <= x-1 || runs[i].x0 >= x+1) {
				continue
			}
			bottom := math.Inf(1)
			if i < len(runs) {
				bottom = runs[i].y0
			}
			if i-start >= 2 {
				if g := gutterAmong(runs[start:i], x, top, bottom); g.score > best.score {
					best = g
				}
			}
			if start = i + 1; i < len(runs) {
				top = max(top, runs[i].y1)
			}
		}
	}
	return best
}

// gutterAmong judges whether runs, which lie between top and bottom and do not cross x, are two columns rather than a table.
func gutterAmong(runs []*run, x, top, bottom float64) gutter {
	runs, _ = split(runs, func(r *run) bool { return r.middleY() > top && r.middleY() < bottom })
	slices.SortFunc(runs, func(a, b *run) int { return a.order - b.order })
	if end := endOfColumns(runs, x); end > 0 {
		runs, bottom = runs[:end], extentOf(runs[:end]).y1
	}
	left, right := split(runs, func(r *run) bool { return r.middleX() < x })
	if len(left) == 0 || len(right) == 0 || extentOf(left).meet(extentOf(right)).height() <= 0 {
		return gutter{}
	}
	// Columns are nearly always painted one after the other, and tables row by row.
	changes := 0
	for i := 1; i < len(runs); i++ {
		if (runs[i].middleX() < x) != (runs[i-1].middleX() < x) {
			changes++
		}
	}
	leftProse, rightProse := proseIn(left), proseIn(right)
	// Two lists side by side are columns, however short their items.
	if a, b := count(left, (*run).isItem), count(right, (*run).isItem); min(a, b) > 1 {
		leftProse, rightProse = max(leftProse, a), max(rightProse, b)
	}
	isApart := changes <= 2+min(len(left), len(right))/6 && max(leftProse, rightProse) >= 3 && (changes == 1 || min(leftProse, rightProse) > 0 || len(runs) > 12)
	if !isApart && (!flows(left) || !flows(right)) {
		return gutter{}
	}
	g := gutter{x: x, top: top, bottom: bottom, score: 1 + leftProse + rightProse + 4*min(leftProse, rightProse)}
	// A heading of what comes below the columns may be too short to cross the gutter.
	lines := linesOf(left)
	if n := len(lines) - 1; n > 0 && lines[n].y0 > extentOf(right).y1 && bottom-lines[n].y1 < lines[n].y0-lines[n-1].y1 {
		g.bottom = lines[n].y0
	}
	return g
}

// endOfColumns is where the page, having painted a left and a right column of prose, goes on below both. It is 0 if it does not.
func endOfColumns(runs []*run, x float64) int {
	second := slices.IndexFunc(runs, func(r *run) bool { return r.middleX() >= x })
	if second < 1 {
		return 0
	}
	end := second + slices.IndexFunc(runs[second:], func(r *run) bool { return r.middleX() < x })
	if end <= second || !flows(runs[max(second-3, 0):second]) || !flows(runs[second:end]) || extentOf(runs[end:]).y0 < extentOf(runs[:end]).y1 {
		return 0
	}
	return end
}

func extentOf(runs []*run) box {
	extent := runs[0].box
	for _, r := range runs {
		extent = extent.union(r.box)
	}
	return extent
}

// isItem is true of a line that opens an item of a list.
func (r *run) isItem() bool {
	return r.table == nil && bullet().MatchString(textOf(r.words[:min(len(r.words), 2)])) && !r.isFigures()
}

// proseIn counts lines of prose, and a table as a few.
func proseIn(runs []*run) int {
	return count(runs, (*run).isLong) + 3*count(runs, func(r *run) bool { return r.table != nil })
}

// flows reports whether runs are mostly long lines whose sentences go on from one to the next.
func flows(runs []*run) bool {
	long, _ := split(runs, (*run).isLong)
	return len(long) >= 2 && len(long)*5 >= len(runs)*3 && count(long, func(r *run) bool { return continues(r.words[0].text) })*3 >= len(long)
}

// continues reports whether s starts with a letter that could not start a sentence, or in a script that has no capitals.
func continues(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLetter(first) && !unicode.IsUpper(first)
}
