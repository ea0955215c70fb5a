package pdf

import (
	"math"
	"slices"
)

type verdict uint8

const (
	seen verdict = iota
	// hidden text leaves no trace, and struck text no longer counts.
	hidden
	// blackedOut text leaves a gap that a reader sees.
	blackedOut
)

// smallestType is the size, in points, below which nobody can read.
const smallestType = 1.6

// strip is what is painted at the height of one line of text, in that line's frame.
type strip struct {
	turn       turn
	base, size float64
	strokes    []box
	areas      []framedArea
}

type framedArea struct {
	*area
	frame box
}

// stripOf returns what is painted at the height of p. It is kept for the next piece, which is usually on the same line.
func (t *textPage) stripOf(p piece) *strip {
	s := &t.strip
	if s.turn == p.turn && s.base == p.base && s.size == p.size {
		return s
	}
	*s = strip{p.turn, p.base, p.size, s.strokes[:0], s.areas[:0]}
	b := p.box()
	b.x0, b.x1 = math.Inf(-1), math.Inf(1)
	for _, stroke := range t.drawn.strokes {
		if line := p.turn.box(stroke); line.touches(b) {
			s.strokes = append(s.strokes, line)
		}
	}
	for i := range t.drawn.areas {
		if frame := p.turn.box(t.drawn.areas[i].box); frame.touches(b) {
			s.areas = append(s.areas, framedArea{&t.drawn.areas[i], frame})
		}
	}
	return s
}

// isMarked reports whether a line or a shape lies on some part of p, so that each of its characters must be judged.
func (t *textPage) isMarked(p piece) bool {
	b, order := p.box(), t.style.order
	b.x0, b.x1 = b.x0+p.size/4, b.x1-p.size/4
	isReviewed := slices.ContainsFunc(t.drawn.struck, func(struck box) bool { return p.turn.box(struck).touches(b) })
	return isReviewed || t.isStruck(p, b.touches) || slices.ContainsFunc(t.stripOf(p).areas, func(a framedArea) bool {
		return a.plain && (a.order > order || a.colour.resembles(t.style.colour)) && a.frame.touches(b)
	})
}

// isStruck looks for a line through the lower-case letters of p, at a place that reaches accepts.
func (t *textPage) isStruck(p piece, reaches func(box) bool) bool {
	for _, line := range t.stripOf(p).strokes {
		if rise := (p.base - line.middleY()) / p.size; rise > 0.17 && rise < 0.45 && line.width() > max(line.height(), p.size/3) && reaches(line) && t.endsAtText(line, p) {
			return true
		}
	}
	return false
}

// endsAtText tells a line that strikes out words, and so starts with them, from one of a chart or a table that runs behind them.
func (t *textPage) endsAtText(line box, p piece) bool {
	start := p.x0
	for _, earlier := range slices.Backward(t.pieces) {
		if start <= line.x0 || !near(earlier.base, p.base, p.size/2) || start-earlier.x1 > 1.5*p.size {
			break
		}
		start = earlier.x0
	}
	return line.x0 > start-p.size/2
}

func (t *textPage) judge(p piece) verdict {
	b, order := p.box(), t.style.order
	crossesMiddle := func(line box) bool { return line.x0 < b.middleX() && b.middleX() < line.x1 }
	if p.size < smallestType || !p.turn.box(t.drawn.bounds).touches(b) || t.isStruck(p, crossesMiddle) {
		return hidden
	}
	background := &area{colour: white, plain: t.drawn.shapes <= maxShapes}
	for _, framed := range t.stripOf(p).areas {
		switch a, frame := framed.area, framed.frame; {
		case !frame.holdsMiddleOf(b):
		case a.order < order || order == 0:
			background = a
		case !a.plain:
			if a.area() > t.drawn.bounds.area()/2 {
				t.buried++
			}
			if a.isImage && !t.style.invisible && frame.meet(b).height() > 0.6*b.height() && len(t.covered) < maxPageCharacters {
				t.covered = append(t.covered, covered{len(t.pieces), a})
			}
		case frame.meet(b).height() > 0.6*b.height() && p.turn.box(t.solid(a)).holdsMiddleOf(b):
			return lostIn(a)
		}
	}
	if t.style.hasColour && background.plain && background.colour.resembles(t.style.colour) && (background.order == 0 || p.turn.box(t.solid(background)).holdsMiddleOf(b)) {
		return lostIn(background)
	}
	return seen
}

// covered is a piece that a picture is painted over.
type covered struct {
	piece int
	by    *area
}

// loseCovered makes gaps of the words that a picture hides.
func (t *textPage) loseCovered(page handle) {
	opaque := map[*area]bool{}
	for _, c := range t.covered {
		if c.piece >= len(t.pieces) || t.pieces[c.piece].text == "" {
			continue
		}
		if _, known := opaque[c.by]; !known {
			opaque[c.by] = t.isOpaque(page, c.by)
		}
		if p := &t.pieces[c.piece]; opaque[c.by] && p.turn.box(t.solid(c.by)).holdsMiddleOf(p.box()) {
			p.text = unknown
		}
	}
}

func (t *textPage) solid(a *area) box {
	if _, ok := t.solids[a.order]; !ok {
		t.solids[a.order] = t.solidPart(*a)
	}
	return t.solids[a.order]
}

func lostIn(a *area) verdict {
	if a.colour.resembles(white) {
		return hidden
	}
	return blackedOut
}

// withPictures adds a gap where a small picture or shape stands between two words, and a bullet where a dot stands before a line.
func withPictures(pieces []piece, drawn *drawing) (all []piece) {
	const tallest = 40
	marks, _ := split(drawn.areas, func(a area) bool { return !a.plain && min(a.width(), a.height()) < tallest })
	if marks == nil || len(marks) > maxShapes/10 { // so many are a plot
		return pieces
	}
	for i, p := range pieces {
		inLine := i > 0 && near(pieces[i-1].base, p.base, p.size/2) && pieces[i-1].x1 < p.x0+p.size/2
		space := p.box()
		if space.x0, space.x1 = p.x0-2*p.size, p.x0; inLine {
			space.x0 = pieces[i-1].x1
		}
		var found []box
		for _, mark := range marks {
			if b := p.turn.box(mark.box); space.width() > p.size/2 && space.holdsMiddleOf(b) && b.height() < 2.5*p.size && b.width() < space.width()+1 {
				found = append(found, b)
			}
		}
		if found != nil {
			extent, stand := found[0].union(found[len(found)-1]), p
			stand.x0, stand.x1, stand.spaced = extent.x0, extent.x1, true
			switch {
			case inLine && space.width() < extent.width()+1.5*p.size:
				stand.text = unknown
				all = append(all, stand)
			case !inLine && max(extent.width(), extent.height()) < p.size/2 && near(extent.width(), extent.height(), 1):
				stand.text, stand.x1, p.spaced = "•", p.x0, true
				all = append(all, stand)
			}
		}
		all = append(all, p)
	}
	return all
}

// isOpaque reports whether nothing shows through a picture, which may have a mask of its own.
func (d *document) isOpaque(page handle, a *area) bool {
	const withAlpha = 4
	bitmap := d.call("FPDFImageObj_GetRenderedBitmap", d.id, page, a.within[len(a.within)-1].object)
	if bitmap == 0 {
		return false
	}
	defer d.call("FPDFBitmap_Destroy", bitmap)
	if d.call("FPDFBitmap_GetFormat", bitmap) != withAlpha {
		return true
	}
	width, height := d.count("FPDFBitmap_GetWidth", bitmap), d.count("FPDFBitmap_GetHeight", bitmap)
	pixels, seeThrough := d.bytes(d.call("FPDFBitmap_GetBuffer", bitmap), 4*width*height), 0
	for i := 3; i < len(pixels); i += 4 {
		if pixels[i] < 255 {
			seeThrough++
		}
	}
	return seeThrough*20 < width*height
}
