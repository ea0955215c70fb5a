package pdf

import (
	"cmp"
	"slices"

	"compendium/internal/collection/source/content"
)

// setRules joins the pieces in which a page draws each line.
func (f *frame) setRules() {
	for _, rule := range f.rules {
		if b := f.turn.box(rule); b.width() <= b.height() && b.height() > 4 {
			f.upright = append(f.upright, box{b.middleX(), b.y0, b.middleX(), b.y1})
		}
	}
	f.level = joinRules(f.levelPieces(), 4)
}

func (f *frame) levelPieces() (pieces []box) {
	for _, rule := range f.rules {
		if b := f.turn.box(rule); b.width() > b.height() {
			pieces = append(pieces, box{b.x0, b.middleY(), b.x1, b.middleY()})
		}
	}
	return pieces
}

// joinRules returns level rules from the top down, each made of the pieces that are at most gap apart.
func joinRules(pieces []box, gap float64) (joined []box) {
	slices.SortFunc(pieces, func(a, b box) int { return cmp.Compare(a.y0, b.y0) })
	for rest := pieces; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].y0-rest[0].y0 < 1.2 {
			end++
		}
		slices.SortFunc(rest[:end], func(a, b box) int { return cmp.Compare(a.x0, b.x0) })
		for i, rule := range rest[:end] {
			if last := len(joined) - 1; i > 0 && rule.x0 <= joined[last].x1+gap {
				joined[last].x1 = max(joined[last].x1, rule.x1)
			} else {
				joined = append(joined, rule)
			}
		}
		rest = rest[end:]
	}
	return joined
}

func isCaption(s string) bool { return content.IsTableCaption(s) || content.IsFigureCaption(s) }

// maxRuleSets bounds the widths of rule that are tried as the edges of tables on one page.
const maxRuleSets = 30

// takeRuledTables makes a table of the runs that lie between level rules of one width.
func (f *frame) takeRuledTables() {
	var sets [][]box
	for _, rule := range f.level {
		i := slices.IndexFunc(sets, func(set []box) bool { return near(set[0].x0, rule.x0, 7) && near(set[0].x1, rule.x1, 7) })
		if i >= 0 {
			sets[i] = append(sets[i], rule)
		} else if rule.width() > 60 {
			sets = append(sets, []box{rule})
		}
	}
	slices.SortStableFunc(sets, func(a, b []box) int { return cmp.Compare(b[0].width(), a[0].width()) })
	for _, set := range sets[:min(len(sets), maxRuleSets)] {
		for start, end := 0, 0; start < len(set); start = end + 1 {
			for end = start; end+1 < len(set) && f.isTableBand(set[end].union(set[end+1])); {
				end++
			}
			if end > start {
				f.takeTable(set[start].union(set[end]))
			}
		}
	}
}

func (f *frame) runsIn(region box) []*run {
	inside, _ := split(f.runs, func(r *run) bool {
		return region.y0 < r.middleY() && r.middleY() < region.y1 && region.meet(r.box).width() > 0
	})
	return inside
}

func sticksOut(b, region box) bool { return b.x0 < region.x0-8 || b.x1 > region.x1+8 }

// isTableBand reports whether what lies between two rules could be rows.
func (f *frame) isTableBand(band box) bool {
	runs := f.runsIn(band)
	if len(runs) == 0 {
		return band.height() < 40
	}
	letters, wide, wideLetters := 0, 0, 0
	for _, r := range runs {
		if r.table != nil || sticksOut(r.box, band) {
			return false
		}
		if letters += r.letters(); r.width() > 0.8*band.width() && r.isLong() {
			wide, wideLetters = wide+1, wideLetters+r.letters()
		}
	}
	lines := linesOf(runs)
	for i, l := range lines {
		if isCaption(l.text()) && (len(l.runs) <= 2 || i == 0 && l.runs[0].isLong()) || i > 0 && l.y0-lines[i-1].y1 > 8*l.size {
			return false
		}
	}
	if wide >= 2 && wideLetters*10 > letters*5 && !f.isDivided(band) {
		return false
	}
	// Two gridded tables of one width may have a heading between them.
	inside := func(y float64) box { return box{band.x0 - 2, y, band.x1 + 2, y} }
	if slices.ContainsFunc(f.upright, inside(band.y0-3).touches) && slices.ContainsFunc(f.upright, inside(band.y1+3).touches) &&
		!slices.ContainsFunc(f.upright, inside(band.middleY()).touches) && band.height() > 2*runs[0].size {
		return false
	}
	g := findGutter(runs)
	if g.score == 0 || len(lines) < 4 || f.isDivided(band) || alternates(runs, g.x) {
		return true
	}
	left, right := split(runs, func(r *run) bool { return r.middleX() < g.x })
	isSidebar := !near(left[len(left)/2].size, right[len(right)/2].size, 0.5)
	isProse := flows(left) && flows(right) || isSidebar && (flows(left) || flows(right))
	return !isProse
}

// isDivided reports whether an upright rule runs through the inside of a band.
func (f *frame) isDivided(band box) bool {
	return slices.ContainsFunc(f.upright, box{band.x0 + 10, band.middleY(), band.x1 - 10, band.middleY()}.touches)
}

// alternates reports whether the page goes back to the left of x several times, as it does for the rows of a table.
func alternates(runs []*run, x float64) bool {
	returns := 0
	for i := 1; i < len(runs); i++ {
		if runs[i].middleX() < x && runs[i-1].middleX() >= x {
			returns++
		}
	}
	return returns >= 2
}

// beyond returns the lines above or below a region and within its width, the nearest first.
func (f *frame) beyond(region box, upwards bool) []line {
	if !upwards {
		return linesOf(f.runsIn(box{region.x0, region.y1, region.x1, f.bounds.y1}))
	}
	lines := linesOf(f.runsIn(box{region.x0, f.bounds.y0, region.x1, region.y0}))
	slices.Reverse(lines)
	return lines
}

// extend takes in the rows that lie outside the rules, as when a table goes on to the next page.
func (f *frame) extend(region box, size float64, upwards bool) box {
	reached, alone := region, 0
	for _, l := range f.beyond(region, upwards) {
		isProse := func(r *run) bool { return r.width() > 0.4*region.width() && r.isLong() }
		if l.runs[0].table != nil || sticksOut(l.box, region) || !near(l.size, size, 0.1*size) || -reached.meet(l.box).height() > 1.4*size ||
			l.all(isProse) && l.x0 < region.x0+3*size || isCaption(l.text()) || len(l.runs) == 2 && isMarker(textOf(l.runs[0].words)) {
			break
		}
		reached = reached.union(l.box)
		endsCell := !upwards && alone == 0 && l.x0 > region.x0+region.width()/4 && l.y0-region.y1 < 0.4*size
		if alone++; len(l.runs) > 1 || endsCell {
			region, alone = reached, 0
		} else if alone > 3 || upwards {
			break
		}
	}
	return region
}

// withoutProse leaves out the sentences that stand between a table and some further rule of its width.
func (f *frame) withoutProse(region box) box {
	lines := linesOf(f.runsIn(region))
	isRow := func(l line) bool { return len(l.runs) > 1 || isAmount(l.runs[0].words[0].text) }
	isProse := func(l line) bool {
		return l.x0 < region.x0+l.size && l.isSentence() && !f.isDivided(box{region.x0, l.y0, region.x1, l.y1})
	}
	first, end := slices.IndexFunc(lines, isRow), len(lines)
	if first < 0 {
		return region
	}
	for !isRow(lines[end-1]) {
		end--
	}
	if slices.ContainsFunc(lines[:first], isProse) && f.captionAbove(region) == nil {
		region.y0 = lines[first].y0
	}
	if slices.ContainsFunc(lines[end:], isProse) {
		for end < len(lines) && lines[end].y0-lines[end-1].y1 < lines[end].size/2 {
			end++ // the rest of a cell
		}
		region.y1 = lines[end-1].y1
	}
	return region
}

func (f *frame) takeTable(region box) {
	var sizes []float64
	for _, r := range f.runsIn(region) {
		sizes = append(sizes, r.size)
	}
	if len(sizes) < 2 || slices.ContainsFunc(f.pictures, func(p *block) bool { return p.labels != nil && p.meet(region).area() > region.area()/4 }) {
		return
	}
	region = f.extend(f.extend(region, median(sizes), true), median(sizes), false)
	region = f.withoutProse(region)
	runs := f.runsIn(region)
	turned, _ := split(f.turned, func(t turnedRun) bool { return region.holdsMiddleOf(t.shown.box) })
	for _, t := range turned {
		runs = append(runs, t.shown)
	}
	t := f.tableOf(linesOf(runs), region)
	if t == nil {
		return
	}
	if f.captionAbove(region) == nil {
		isListing := !f.isMono && count(runs, func(r *run) bool { return r.mono }) == len(runs)
		if !isListing && !t.isDense() && !liesIn(f.doubted, region) {
			f.doubted = append(f.doubted, region)
			if !slices.ContainsFunc(f.pictures, func(p *block) bool { return p.touches(region) }) {
				f.pictures = append(f.pictures, &block{box: region, kind: picture, floats: true})
			}
		}
		if isListing || !t.isDense() {
			return
		}
	}
	for _, t := range turned {
		t.from.runs = slices.DeleteFunc(t.from.runs, func(r *run) bool { return r == t.run })
	}
	f.putTable(t, runs, region, median(sizes))
}

// putTable replaces a table's runs and its caption with one run, so that the table keeps its place in the reading order.
func (f *frame) putTable(t *table, runs []*run, region box, size float64) {
	whole := &run{box: region, table: t, order: runs[0].order, size: size}
	for i, l := range f.captionAbove(region) {
		t.caption, runs, whole.box = slices.Insert(t.caption, i, l.text()), append(runs, l.runs...), whole.union(l.box)
	}
	whole.base = whole.y0 + whole.size
	f.runs = append(slices.DeleteFunc(f.runs, func(r *run) bool { return slices.Contains(runs, r) }), whole)
}

// turnedRun is text that runs up or down the page, as the name of a narrow column does.
type turnedRun struct {
	from       *frame
	run, shown *run // in its own frame, and as one word of the main one
}

func (f *frame) noteTurned(other *frame) {
	for _, r := range other.runs {
		b := f.turn.box(other.turn.box(r.box)) // each turn undoes itself
		b.y0 = b.y1 - r.size
		shown := &run{box: b, words: []word{{textOf(r.words), b.x0, b.x1}}, base: b.y1, size: r.size}
		f.turned = append(f.turned, turnedRun{other, r, shown})
	}
}

// captionAbove returns the lines from one that starts like "Table 2" down to the region.
func (f *frame) captionAbove(region box) []line {
	const mostLines = 8
	lines, reached := f.beyond(region, true), region
	for i, l := range lines[:min(len(lines), mostLines)] {
		if gap := reached.y0 - l.y1; l.runs[0].table != nil || gap > 2.5*l.size || i > 0 && gap > 1.3*l.size {
			break
		}
		if reached = l.box; content.IsTableCaption(l.text()) {
			slices.Reverse(lines[:i+1])
			return lines[:i+1]
		}
	}
	return nil
}

// unruledTable returns the table that lines start with, and how many of them it takes.
func (f *frame) unruledTable(lines []line) (*table, int) {
	isRow := func(l line) bool {
		if len(l.runs) < 2 || len(l.runs) == 2 && isMarker(textOf(l.runs[0].words)) {
			return false
		}
		// Justified prose has wide gaps too, but all alike, with a word or two between them.
		widest := 0.0
		for i := 1; i < len(l.runs); i++ {
			widest = max(widest, l.runs[i].x0-l.runs[i-1].x1)
		}
		return widest > 1.6*l.size || count(l.runs, func(r *run) bool { return isNumeric(textOf(r.words)) })*2 >= len(l.runs)
	}
	if !isRow(lines[0]) {
		return nil, 0
	}
	region, end, rows, widest := lines[0].box, 1, 1, len(lines[0].runs)
	for i := 1; i < len(lines) && i < end+4; i++ {
		l := lines[i]
		if l.runs[0].table != nil || l.base-lines[i-1].base > 3.2*l.size || !near(l.size, lines[0].size, 0.25*l.size) || isCaption(l.text()) {
			break
		}
		if !isRow(l) && l.x0 < region.x0+l.size && l.width() > 0.7*region.width() {
			break // prose
		}
		if isRow(l) {
			region, end, rows, widest = region.union(l.box), i+1, rows+1, max(widest, len(l.runs))
		} else if i == end && l.x0 > lines[i-1].runs[0].x1 && l.base-lines[i-1].base < 1.4*l.size {
			region, end = region.union(l.box), i+1 // the rest of a cell
		}
	}
	if rows < 2 || rows == 2 && (widest < 3 || len(lines[0].runs) < widest-1 || len(lines[end-1].runs) < widest) {
		return nil, 0
	}
	if t := f.tableOf(lines[:end], region); t != nil && t.isDense() && t.spans*3 <= len(t.rows) {
		return t, end
	}
	return nil, 0
}
