package pdf

import (
	"math"
	"slices"
)

// PDFium's numbers for the kinds of object and path segment.
const (
	textObject, pathObject, imageObject, formObject = 1, 2, 3, 5
	lineSegment, curveSegment                       = 0, 1
)

const (
	// maxShapes bounds the shapes of a page that are looked at. Only a map or a plot has more.
	maxShapes   = 4000
	maxSegments = 1000
	maxForms    = 8
	// maxRuleWidth is the thickest line that is a rule rather than a shaded area.
	maxRuleWidth = 2.5
)

type colour struct{ r, g, b uint8 }

func (c colour) resembles(o colour) bool {
	return near(float64(c.r), float64(o.r), 6) && near(float64(c.g), float64(o.g), 6) && near(float64(c.b), float64(o.b), 6)
}

var white = colour{255, 255, 255}

// area is something painted that text may lie on or under.
type area struct {
	box
	order  int
	colour colour
	// plain marks a rectangle of one colour. Anything else, such as a picture, may have any colour at a point.
	plain   bool
	isImage bool
	// within are the object and the forms around it, any of which may clip it or let text show through.
	within []placed
}

type placed struct {
	object handle
	outer  matrix
}

// drawing is all that a page paints besides text.
type drawing struct {
	*review
	overlay int // the order at which the annotations start, if they are painted
	bounds  box
	rules   []box // lines, and the edges of shaded areas
	strokes []box // only the lines, any of which may strike out a word
	areas   []area
	figures []shape
	painted int
	shapes  int
	picture float64 // the area that pictures cover
}

func (g *drawing) isScan() bool { return g.picture > 0.5*g.bounds.area() }

func (d *document) drawing(page handle, bounds box, marks *review) *drawing {
	g := &drawing{review: marks, bounds: bounds}
	clear(d.orders)
	for i := range d.count("FPDFPage_CountObjects", page) {
		g.overlay = g.painted + 1
		d.paint(g, d.run(d.frequent.object, page, handle(i)), matrix{a: 1, d: 1}, nil)
	}
	for i, a := range g.areas {
		// Word shades each line of a cell again, which makes no new row.
		isRepeat := func(o area) bool { return o.plain && o.colour == a.colour && o.meet(a.box).area() > 0.95*a.area() }
		if a.plain && !a.colour.resembles(white) && a.area() < bounds.area()/2 && !slices.ContainsFunc(g.areas[max(i-50, 0):i], isRepeat) {
			g.rules = append(g.rules, box{a.x0, a.y0, a.x1, a.y0}, box{a.x0, a.y1, a.x1, a.y1}, box{a.x0, a.y0, a.x0, a.y1}, box{a.x1, a.y0, a.x1, a.y1})
		}
	}
	g.rules = append(g.rules, g.strokes...)
	// Each word is tried against all of these.
	g.strokes, g.areas = g.strokes[:min(len(g.strokes), maxShapes)], g.areas[:min(len(g.areas), 2*maxShapes)]
	g.rules = g.rules[:min(len(g.rules), 4*maxShapes)]
	for _, cover := range marks.covers {
		g.painted++
		g.areas = append(g.areas, area{box: cover, order: g.painted, plain: true})
	}
	return g
}

func (d *document) matrix(object handle) matrix {
	d.call("FPDFPageObj_GetMatrix", object, d.out)
	return d.results().matrix()
}

func (d *document) colour(getter function, object handle) (c colour, alpha uint32, ok bool) {
	ok = d.run(getter, object, d.out, d.out+4, d.out+8, d.out+12) != 0
	r := d.results()
	return colour{uint8(r.word(0)), uint8(r.word(1)), uint8(r.word(2))}, r.word(3), ok
}

func (d *document) paint(g *drawing, object handle, outer matrix, forms []placed) {
	kind := d.run(d.frequent.kind, object)
	if g.painted++; kind == textObject {
		d.orders[object] = g.painted
		return
	}
	within := append(slices.Clip(forms), placed{object, outer})
	if kind == formObject && len(forms) < maxForms {
		inner := d.matrix(object).then(outer)
		for i := range d.count("FPDFFormObj_CountObjects", object) {
			d.paint(g, d.call("FPDFFormObj_GetObject", object, handle(i)), inner, within)
		}
		return
	}
	if g.shapes++; g.shapes > maxShapes {
		return
	}
	d.call("FPDFPageObj_GetBounds", object, d.out, d.out+4, d.out+8, d.out+12)
	a := area{box: outer.box(d.results().box()), order: g.painted, within: within}
	switch {
	case kind == pathObject:
		d.path(g, a)
	case min(a.width(), a.height()) <= maxRuleWidth: // some writers draw rules as pictures
		g.rules = append(g.rules, a.box)
	default:
		a.isImage = kind == imageObject
		if g.areas = append(g.areas, a); a.isImage {
			g.picture += a.meet(g.bounds).area()
			d.addShape(g, a, shape{kind: raster, bytes: d.count("FPDFImageObj_GetImageDataRaw", object, 0, 0)})
		}
	}
}

func (d *document) path(g *drawing, a area) {
	at := a.within[len(a.within)-1]
	d.call("FPDFPath_GetDrawMode", at.object, d.out, d.out+4)
	filled, stroked := d.results().word(0) != 0, d.results().word(1) != 0
	if min(a.width(), a.height()) <= maxRuleWidth {
		if filled || stroked {
			g.strokes = append(g.strokes, a.box)
		}
		return
	}
	var lines, rectangles []box
	segments := d.count("FPDFPath_CountSegments", at.object)
	isCurve := segments > 5
	if max(a.width(), a.height()) > 8 && segments <= maxSegments { // anything smaller is a dot of a plot, or a letter drawn as a shape
		lines, rectangles, isCurve = d.straightParts(at, segments, a.box)
	}
	if stroked && len(lines) > 0 {
		d.stroke(g, a, lines)
	}
	fill, alpha, known := d.colour(d.frequent.fillColour, at.object)
	isColoured := filled && alpha > 0 && !fill.resembles(white)
	if isCurve && (stroked || isColoured) {
		d.addShape(g, a, shape{kind: curve})
	}
	if !filled {
		return
	}
	thin, wide := split(rectangles, func(r box) bool { return min(r.width(), r.height()) <= maxRuleWidth })
	for _, r := range wide {
		// Black boxes are words that were blacked out, and Word shades each line of a cell again.
		isRepeat := func(o shape) bool { return o.colour == fill && o.meet(r).area() > 0.95*r.area() }
		if isColoured && fill != (colour{}) && len(g.figures) < maxShapes && !slices.ContainsFunc(g.figures[max(len(g.figures)-10, 0):], isRepeat) {
			g.figures = append(g.figures, shape{box: r, kind: bar, colour: fill})
		}
	}
	if g.strokes = append(g.strokes, thin...); len(thin) == 0 || len(wide) > 0 {
		a.colour, a.plain = fill, known && alpha == 255 && len(rectangles) == 1
		g.areas = append(g.areas, a)
	}
}

// stroke notes the lines of a path. A thick one counts as a shaded area and not as a rule.
func (d *document) stroke(g *drawing, a area, lines []box) {
	at := a.within[len(a.within)-1]
	m := d.matrix(at.object).then(at.outer)
	d.call("FPDFPageObj_GetStrokeWidth", at.object, d.out)
	half := d.results().single(0) * math.Sqrt(math.Abs(m.a*m.d-m.b*m.c)) / 2
	if half <= maxRuleWidth {
		g.strokes = append(g.strokes, lines...)
		return
	}
	shade, alpha, known := d.colour(d.function("FPDFPageObj_GetStrokeColor"), at.object)
	for _, line := range lines[:min(len(lines), 50)] {
		if a.box = (box{line.x0, line.y0 - half, line.x1, line.y1 + half}); line.height() > line.width() {
			a.box = box{line.x0 - half, line.y0, line.x1 + half, line.y1}
		}
		g.painted++
		a.colour, a.plain, a.order = shade, known && alpha == 255, g.painted
		g.areas = append(g.areas, a)
	}
}

// straightParts returns the level and upright lines of a path, and the rectangles among them.
// A path that bends has none, and is a curve unless it is a box with round corners.
func (d *document) straightParts(at placed, segments int, bounds box) (lines, rectangles []box, isCurve bool) {
	const largestCorner = 15
	m := d.matrix(at.object).then(at.outer)
	var last, outline box
	sides, straight, bends := 0, 0.0, false
	closeOutline := func() {
		if sides == 3 || sides == 4 {
			rectangles = append(rectangles, outline)
		}
	}
	for i := range segments {
		segment := d.call("FPDFPath_GetPathSegment", at.object, handle(i))
		kind, point := d.call("FPDFPathSegment_GetType", segment), d.point(segment, m)
		switch line := last.union(point); {
		case kind == curveSegment, kind == lineSegment && min(line.width(), line.height()) > 0.5:
			if bends = true; max(line.width(), line.height()) > largestCorner {
				return nil, nil, true
			}
		case kind != lineSegment:
			closeOutline()
			outline, sides = point, 0
		case line != last:
			lines, outline, sides, straight = append(lines, line), outline.union(point), sides+1, straight+line.width()+line.height()
		}
		last = point
	}
	if closeOutline(); bends {
		return nil, nil, straight < 1.5*(bounds.width()+bounds.height())
	}
	return lines, rectangles, false
}

func (d *document) point(segment handle, m matrix) box {
	d.call("FPDFPathSegment_GetPoint", segment, d.out, d.out+4)
	x, y := m.point(d.results().single(0), d.results().single(1))
	return box{x, y, x, y}
}

// addShape notes what is seen of an image or a curve. Only a large one is worth asking how it is cropped.
func (d *document) addShape(g *drawing, a area, s shape) {
	if s.box = a.box; max(a.width(), a.height()) > leastSide {
		s.box, _ = d.clipped(a)
	}
	if s.box = s.meet(g.bounds); s.area() > 0 {
		g.figures = append(g.figures, s)
	}
}

// solidPart is the part of an area that hides what lies under it.
func (d *document) solidPart(a area) box {
	solid, isExact := d.clipped(a)
	if !isExact || slices.ContainsFunc(a.within, func(at placed) bool { return d.call("FPDFPageObj_HasTransparency", at.object) != 0 }) {
		return box{}
	}
	return solid
}

// clipped is the part of an area that is painted. It is not exact if something other than a rectangle clips it.
func (d *document) clipped(a area) (part box, isExact bool) {
	part, isExact = a.box, true
	for _, at := range a.within {
		clip := d.call("FPDFPageObj_GetClipPath", at.object)
		for path := range handle(d.count("FPDFClipPath_CountPaths", clip)) {
			segments := d.count("FPDFClipPath_CountPathSegments", clip, path)
			if segments > 5 {
				isExact = false
				continue
			}
			outline := d.point(d.call("FPDFClipPath_GetPathSegment", clip, path, 0), at.outer)
			for i := range handle(segments) {
				outline = outline.union(d.point(d.call("FPDFClipPath_GetPathSegment", clip, path, i), at.outer))
			}
			part = part.meet(outline)
		}
	}
	return part, isExact
}
