package pdf

import (
	"cmp"
	"slices"
)

type shapeKind uint8

const (
	raster shapeKind = 1 << iota
	curve            // or anything else that is neither level nor upright
	bar              // at first any filled rectangle, until [frame.barsAmong] has judged it
	ink              // a small part of a scan that shows more than words and rules
)

// leastSide, in points, is longer than an icon's.
const leastSide = 30

// shape is something painted that may be part of a picture.
type shape struct {
	box
	kind   shapeKind
	colour colour
	bytes  int // of an image, which tells it from another in the same place
}

// dropOrnaments removes the shapes that recur through a document, such as a logo or the design of its slides.
func dropOrnaments(pages [][]*frame) {
	lastPage, times := map[shape]int{}, map[shape]int{}
	for _, frames := range pages {
		for _, s := range frames[0].shapes {
			if s.kind != bar && lastPage[s] != frames[0].number {
				lastPage[s], times[s] = frames[0].number, times[s]+1
			}
		}
	}
	for _, frames := range pages {
		frames[0].shapes = slices.DeleteFunc(frames[0].shapes, func(s shape) bool { return times[s] >= 3 && times[s]*3 > len(pages) })
	}
}

// withoutShading leaves out the rectangles that adjoin another of their colour, as shaded cells do and bars do not.
func withoutShading(fills []shape) (apart []shape) {
	const border = 1.5
	slices.SortFunc(fills, func(a, b shape) int { return cmp.Compare(a.y0, b.y0) })
	adjoins := make([]bool, len(fills))
	for i, s := range fills {
		for j := i + 1; j < len(fills) && fills[j].y0 <= s.y1+border; j++ {
			if fills[j].colour == s.colour && fills[j].touches(s.widened(border)) {
				adjoins[i], adjoins[j] = true, true
			}
		}
		if !adjoins[i] {
			apart = append(apart, s)
		}
	}
	return apart
}

// barsAmong returns the rectangles that run along a turn as a chart's bars do: each has a neighbour of its own thickness and another length.
func (f *frame) barsAmong(fills []shape, t turn) (bars []figure) {
	const hair = 0.75
	for _, s := range fills {
		b := t.box(s.box)
		if slices.ContainsFunc(fills, func(other shape) bool {
			o := t.box(other.box)
			isBeside := near(o.height(), b.height(), hair) && near(o.y0, b.y0, 5*b.height()) && o.meet(b).height() < hair
			return isBeside && !near(o.width(), b.width(), 2*hair) && (near(o.x0, b.x0, hair) || near(o.x1, b.x1, hair) || other.colour == s.colour && o.meet(b).width() > 0)
		}) && !f.isShading(s.box) {
			bars = append(bars, figure{box: s.box, kinds: bar, lengths: []int{int(b.width())}})
		}
	}
	return bars
}

// isShading tells a shaded row or highlighted words from a bar, which has a label or two on it and is not filled by them.
func (f *frame) isShading(b box) bool {
	on, _ := split(f.runs, func(r *run) bool { return r.meet(b).width() > 0 && b.y0 < r.middleY() && r.middleY() < b.y1 })
	return count(on, func(r *run) bool { return b.holdsMiddleOf(r.box) }) > 2 ||
		slices.ContainsFunc(on, func(r *run) bool { return !r.isFigures() && r.meet(b).width() > 0.8*b.width() && r.size > b.height()/2 })
}

// figure is shapes that lie together, and later their labels too.
type figure struct {
	box
	kinds   shapeKind
	largest float64 // the longest side of any curve
	lengths []int   // of the bars
	painted float64 // the area of the shapes
}

// joined makes one of the figures that are at most gap apart, unless areParted says that something stands between them.
func joined(parts []figure, gap float64, areParted func(a, b box) bool) (figures []figure) {
	for _, p := range parts {
		for i := 0; i < len(figures); i++ {
			if o := figures[i]; o.touches(p.widened(gap)) && (areParted == nil || !areParted(o.box, p.box)) {
				p = figure{p.union(o.box), p.kinds | o.kinds, max(p.largest, o.largest), append(o.lengths, p.lengths...), p.painted + o.painted}
				figures, i = slices.Delete(figures, i, i+1), -1
			}
		}
		figures = append(figures, p)
	}
	return figures
}

// figuresOf gathers the shapes of a page. One that prose is printed on is only a background.
func (f *frame) figuresOf(size float64) []figure {
	var images, drawn []figure
	var fills []shape
	for _, s := range f.shapes {
		s.box = f.turn.box(s.box)
		switch p := (figure{box: s.box, kinds: s.kind, painted: s.area()}); {
		case s.kind == bar:
			fills = append(fills, s)
		case s.kind == raster:
			images = append(images, p)
		case s.kind == ink:
			drawn = append(drawn, p)
		case !f.isUnderProse(s.box):
			p.largest, p.painted = max(s.width(), s.height()), max(p.painted, size*size) // a dot counts as a letter
			drawn = append(drawn, p)
		}
	}
	fills = withoutShading(fills)
	drawn = joined(slices.Concat(drawn, f.barsAmong(fills, 0), f.barsAmong(fills, 1)), 2*size, nil)
	areParted := func(a, b box) bool {
		between, _ := split(f.runs, func(r *run) bool { return a.union(b).holdsMiddleOf(r.box) && !a.touches(r.box) && !b.touches(r.box) })
		return slices.ContainsFunc(between, (*run).isText) || holdsTable(between, 3)
	}
	// A page may paint an image in parts.
	images = slices.DeleteFunc(joined(images, 1, nil), func(p figure) bool { return min(p.width(), p.height()) < leastSide || f.isUnderProse(p.box) })
	drawn = slices.DeleteFunc(joined(drawn, 6*size, areParted), func(p figure) bool { return max(p.width(), p.height()) < leastSide })
	return append(drawn, joined(images, 6*size, areParted)...)
}

func (f *frame) isUnderProse(b box) bool {
	return count(f.runs, func(r *run) bool { return r.role == inProse && b.holdsMiddleOf(r.box) }) >= 3
}

// hasBars tells a chart's bars, which are of many lengths, from shaded cells that happen to differ.
func (p figure) hasBars() bool {
	lengths := len(slices.Compact(slices.Sorted(slices.Values(p.lengths))))
	return lengths >= 3 && lengths*3 > len(p.lengths)
}
