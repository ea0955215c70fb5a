package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"compendium/internal/collection/source/content"
)

// takePictures finds the charts, drawings and images of a page, whose main frame is f, and takes their labels out of its text.
func (f *frame) takePictures(frames []*frame, body bodyType) {
	all, labelled := f.findPictures(body)
	for _, p := range all {
		picture := &block{box: p.box, kind: picture, floats: true}
		for _, other := range frames {
			inMain := func(r *run) box { return f.turn.box(other.turn.box(r.box)) } // each turn undoes itself
			var labels []*run
			labels, other.runs = split(other.runs, func(r *run) bool {
				at := inMain(r)
				if other != f {
					at = at.widened(2 * body.size) // the name of an axis stands further out
				}
				return !r.isText() && p.touches(at) && slices.ContainsFunc(labelled, func(l figure) bool { return l.holdsMiddleOf(at) || other != f && l.touches(at) })
			})
			for _, l := range linesOf(labels) {
				for _, r := range l.runs {
					picture.box, picture.labels = picture.union(inMain(r).widened(2)), append(picture.labels, strings.Map(withoutScripts, textOf(r.words)))
				}
			}
		}
		f.pictures = append(f.pictures, picture)
	}
}

// findPictures returns a page's pictures, and the parts of them whose words are labels.
// A table that is taken for a chart is lost, so in doubt the words stay in the text.
func (f *frame) findPictures(body bodyType) (all, labelled []figure) {
	captions, _ := split(f.runs, (*run).namesFigure)
	if len(f.shapes) == 0 && captions == nil {
		return nil, nil
	}
	f.findText(body)
	for _, p := range f.figuresOf(body.size) {
		whole := f.withLabels(p.box, body.size)
		values := count(f.runsIn(whole), (*run).isFigures)
		// A check mark or a letter is a curve too, but a small one.
		isDrawn, isDense := p.largest > 2*body.size, p.painted > f.bounds.area()/100
		if p.kinds == ink { // a shaded table has about as much type as shading
			isDrawn = isDense && p.painted > 2*areaOf(f.runsIn(whole)) && !holdsTable(f.runsIn(whole), 3)
		}
		isLarge := p.area() > f.leastPicture() && min(p.width(), p.height()) > leastSide
		isNamed := p.kinds != raster && slices.ContainsFunc(f.runsIn(box{whole.x0, whole.y1, whole.x1, whole.y1 + 3*body.size}), (*run).namesFigure)
		isChart := p.height() > 4*body.size && (isNamed || isDrawn && values >= 3 && whole.area() > f.leastPicture())
		switch holdsText := f.isUnderProse(p.box) || holdsTable(f.runsIn(p.box), 2); {
		case p.hasBars() && (values > 0 || p.kinds&curve != 0), isChart && !holdsText:
			p.box = whole
			labelled = append(labelled, p)
		case isLarge && isDrawn && !holdsText && p.kinds != ink:
			labelled = append(labelled, p)
		case isLarge && (isDrawn || isDense && (p.kinds == raster || f.isSlide && f.ocr || !holdsText)):
			all = append(all, p)
		}
	}
	all = joined(append(all, labelled...), 1, nil)
	// Only its caption tells of a picture that is all boxes and lines, or that is in a scan which came with its text.
	for _, c := range captions {
		space := f.spaceAbove(c.box)
		isFound := slices.ContainsFunc(all, func(p figure) bool { return p.touches(space) || p.touches(c.widened(4*body.size)) })
		if !isFound && f.ocr {
			all = append(all, figure{box: f.bounds})
		} else if !isFound && space.height() > 4*body.size && slices.ContainsFunc(f.level, space.touches) {
			all = append(all, figure{box: box{f.bounds.x0, space.y0, f.bounds.x1, space.y1}})
		}
	}
	// What is recognised on a slide with a picture is mostly noise, unless it is a sentence or a clean table.
	if f.isSlide && f.ocr && all != nil {
		clean, _ := split(f.runs, func(r *run) bool { return !strings.Contains(textOf(r.words), unknown) })
		if all, labelled = []figure{{box: f.bounds}}, nil; !holdsTable(clean, 3) {
			labelled = all
		}
	}
	return all, labelled
}

// leastPicture is an area larger than a logo's. Those on the first page are the largest.
func (f *frame) leastPicture() float64 {
	if f.number == 1 {
		return f.bounds.area() / 20
	}
	return f.bounds.area() / 40
}

func areaOf(runs []*run) (area float64) {
	for _, r := range runs {
		area += r.area()
	}
	return area
}

func (r *run) isFigures() bool {
	return !slices.ContainsFunc(r.words, func(w word) bool { return !isNumeric(w.text) && !isAmount(w.text) })
}

// findText gives a role to the headings, the captions and the lines of sentences, however narrow their column.
func (f *frame) findText(body bodyType) {
	const fewestWords = 8
	for start, end := 0, 1; start < len(f.runs); start, end = end, end+1 {
		for end < len(f.runs) && f.runs[end].follows(f.runs[end-1]) {
			end++
		}
		lines, words, gaps := f.runs[start:end], 0, 0
		for _, r := range lines {
			gaps += count(r.words, func(w word) bool { return w.text == unknown })
			words += count(r.words, func(w word) bool { return len(w.text) > 1 && strings.ContainsFunc(w.text, unicode.IsLetter) })
		}
		first, last := textOf(lines[0].words), textOf(lines[len(lines)-1].words)
		long, lower := count(lines, (*run).isLong), count(lines, func(r *run) bool { return continues(r.words[0].text) })
		isNoise := gaps > 1 && (len(lines) == 1 && !f.ocr || f.isSlide && gaps*4 > words) // the keys of a legend are gaps too
		isProse := long > 0 && (words >= fewestWords || endsSentence(last) || bullet().MatchString(first)) && (long+lower)*2 >= len(lines) ||
			words >= 2*fewestWords && lower*2 >= len(lines)
		for _, r := range lines {
			switch {
			case r.isText():
			case isProse && !isNoise:
				r.role = inProse
			case isCaption(first), r.size > 1.25*body.size && r.letters() > 3 && !r.isFigures() && !f.isSlide:
				r.role = inHeading
			}
		}
	}
	// A line that stands right over text, in type as large, is its heading.
	for i := len(f.runs) - 2; i >= 0; i-- {
		r, below := f.runs[i], f.runs[i+1]
		if !r.isText() && below.isText() && r.size > 0.95*body.size && near(below.x0-r.x0, r.size, 1.5*r.size) && near(below.base-r.base, 2*r.size, r.size) && !r.isFigures() {
			r.role = inHeading
		}
	}
}

// follows reports whether r is the next line of the paragraph that above is in.
func (r *run) follows(above *run) bool {
	pitch := r.base - above.base
	return near(r.size, above.size, 0.1*r.size) && pitch > 0 && pitch < 1.7*r.size && (near(r.x0, above.x0, 1) || above.isLong() && r.meet(above.box).width() > 0)
}

// withLabels widens a drawing by the labels that lead on from each of its sides, up to any text or table.
func (f *frame) withLabels(b box, size float64) box {
	for _, side := range []turn{0, 2, 1, 3} { // these put the right, left, lower and upper side on the right
		core, isSideways := side.box(b), side%2 == 0
		gap, columns := 3*size, 2
		if isSideways {
			gap, columns = 6*size, 3
		}
		beyond, _ := split(f.runs, func(r *run) bool { return side.box(r.box).x1 > core.x1 && side.box(r.box).meet(core).height() > 0 })
		slices.SortStableFunc(beyond, func(a, b *run) int { return cmp.Compare(side.box(a.box).x0, side.box(b.box).x0) })
		edge, taken := core.x1, 0
		for _, r := range beyond {
			at := side.box(r.box)
			isAxis := !isSideways && len(r.words) < 3 && strings.ContainsFunc(r.words[len(r.words)-1].text, unicode.IsDigit) && at.x0 < edge+3*gap // a line may run far above it
			if at.x0 > edge+gap && !isAxis || r.isText() || !isSideways && r.isLong() && r.bold {
				break
			}
			edge, taken = max(edge, at.x1), taken+1
		}
		if taken == 0 {
			continue
		}
		// A table may reach past the drawing's corner.
		around, _ := split(f.runsIn(extentOf(beyond[:taken]).widened(gap/2)), func(r *run) bool { return side.box(r.box).x0 > core.x1 })
		isTable := holdsTable(beyond[:taken], columns) || holdsTable(around, columns)
		for _, r := range beyond[:taken] {
			if !isTable || side.box(r.box).x0 < core.x1+size {
				b = b.union(r.box)
			}
		}
	}
	return b
}

// holdsTable reports whether most lines stand in some number of columns, or a few on end do so with their figures.
// Two columns of nothing but figures are a chart's axes.
func holdsTable(runs []*run, columns int) bool {
	const fewestCells = 6
	all, rows, cells := linesOf(runs), 1, 0
	lines, _ := split(all, func(l line) bool { return len(l.runs) > 1 })
	for i := 1; i < len(lines); i++ {
		inLine := count(lines[i].runs, func(r *run) bool {
			return slices.ContainsFunc(lines[i-1].runs, func(o *run) bool {
				return near(o.x0, r.x0, 1.5) || near(o.x1, r.x1, 1.5) || near(o.middleX(), r.middleX(), 1.5)
			})
		})
		isRow := inLine >= columns && inLine*3 >= len(lines[i].runs)*2 && (columns > 2 || !lines[i].all((*run).isFigures))
		if isRow {
			rows++
		}
		if cells += inLine; !isRow || inLine < 3 || !slices.ContainsFunc(lines[i].runs, (*run).isFigures) {
			cells = 0
		} else if cells >= fewestCells {
			return true
		}
	}
	return rows >= 3 && rows*2 > len(all)
}

// namesFigure is true of a caption that is a picture's, which "Exhibit 2" or "Listing 2" need not be.
func (r *run) namesFigure() bool {
	const initials = "FACS" // of Figure, Abbildung, Chart and Scheme
	return strings.ContainsAny(r.words[0].text[:1], initials) && content.IsFigureCaption(textOf(r.words))
}

// spaceAbove is the part of the page between a caption and the text above it.
func (f *frame) spaceAbove(caption box) box {
	space := box{caption.x0, f.bounds.y0, caption.x1, caption.y0}
	for _, r := range f.runsIn(space) {
		if r.isText() {
			space.y0 = max(space.y0, r.y1)
		}
	}
	return space
}

func liesIn(regions []box, b box) bool {
	return slices.ContainsFunc(regions, func(region box) bool { return region.holdsMiddleOf(b) })
}

// withPictureMarks puts each of a frame's pictures before the first block that stands below it.
func (f *frame) withPictureMarks(blocks []*block, body bodyType) []*block {
	whole := f.rotation.box(f.page.bounds)
	across := func(x float64) float64 { return min(max((x-whole.x0)/whole.width(), 0), 1) }
	down := func(y float64) float64 { return min(max((y-whole.y0)/whole.height(), 0), 1) }
	for _, p := range f.pictures {
		at := slices.IndexFunc(blocks, func(o *block) bool { return o.y0 > p.y0 && o.meet(p.box).width() > 0 })
		if at < 0 {
			at = len(blocks)
		}
		if name := nameOf(p, blocks, body); name != nil {
			if p.lines = name.lines; name.y0 < p.y0 {
				p.box = p.union(name.widened(2))
				// A title inside the chart's frame does not head the text that follows.
				name.floats = name.floats || slices.ContainsFunc(f.level, box{name.x0, name.y0 - 1.5*name.size, name.x1, name.y0}.touches)
			}
		}
		if len(blocks) > 0 && blocks[0].kind == heading { // a slide's title
			if at = max(at, 1); p.lines == nil {
				p.lines = blocks[0].lines
			}
		}
		shown := f.rotation.box(f.turn.box(p.box)) // each turn undoes itself
		p.shown = content.Box{Left: across(shown.x0), Top: down(shown.y0), Right: across(shown.x1), Bottom: down(shown.y1)}
		blocks = slices.Insert(blocks, at, p)
	}
	return blocks
}

// nameOf returns a picture's caption, or else the title that stands over a chart. It is nil if there is neither.
func nameOf(p *block, blocks []*block, body bodyType) (name *block) {
	nearest := 8 * body.size
	for _, b := range blocks {
		if b.kind == picture || b.kind == grid || b.meet(p.box).width() <= 0 {
			continue
		}
		gap := max(b.y0-p.y1, p.y0-b.y0-1.2*b.size*float64(len(b.lines)))
		if b.kind == caption && !content.IsTableCaption(b.first()) && gap < 4*body.size {
			gap -= 8 * body.size
		} else if p.labels == nil || b.y0 > p.y0 || !b.standsOut(body) || b.kind == heading {
			continue
		}
		if gap < nearest {
			name, nearest = b, gap
		}
	}
	return name
}
