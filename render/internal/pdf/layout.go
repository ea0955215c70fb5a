package pdf

import (
	"slices"
	"strings"
)

// An A4 page, in points.
const (
	pageWidth, pageHeight = 595.28, 841.89
	marginLeft            = 68.0
	marginRight           = pageWidth - 68
	marginTop             = 68.0
	marginBottom          = pageHeight - 74
	// gutter holds the numbers of sections, findings and sources.
	gutter  = 34.0
	leading = 1.48
)

// A page is what will be drawn. All pages are laid out before any is drawn, so
// that the contents and footers know their page numbers.
type page struct {
	shapes    []shape
	curves    []curve
	texts     []run
	bookmarks []bookmark
}

type shape struct {
	x, y, width, height float64
	color               color
}

type curve struct {
	x0, y0, x1, y1, width float64
	color                 color
}

// A run is text in one font and style, on the baseline y.
type run struct {
	x, y, width float64
	text        string
	// actual is what copying gives, where that is not text.
	actual string
	font   *font
	style  *style
}

type bookmark struct {
	title string
	level int
	y     float64
}

type position struct {
	page int
	y    float64
}

// A column is where lines go, and the bars and shading that run down beside them.
// Its x counts from the side where lines start, and is mirrored in a right-to-left report.
type column struct {
	left, right float64
	decorations []shape
}

type layout struct {
	typesetter
	column
	rtl     bool
	pages   []*page
	at      position
	anchors map[string]position
	// pending are set beside the next line: numbers and bullets.
	pending []label
}

type label struct {
	span
	left, right float64
}

func (l *layout) page() *page { return l.pages[l.at.page] }

func (l *layout) newPage() {
	l.pages = append(l.pages, &page{})
	l.at = position{len(l.pages) - 1, marginTop}
}

// need starts a new page unless this much is left.
func (l *layout) need(height float64) {
	if l.at.y+height > marginBottom && l.at.y > marginTop {
		l.newPage()
	}
}

// skip leaves space, except at the top of a page.
func (l *layout) skip(height float64) {
	if l.at.y > marginTop {
		l.advance(min(height, max(marginBottom-l.at.y, 0)))
	}
}

func (l *layout) advance(height float64) {
	for _, d := range l.decorations {
		// One tall shape shows no seams, where a stack of short ones would.
		shapes := l.page().shapes
		recent := shapes[max(len(shapes)-len(l.decorations)-2, 0):]
		x := l.mirror(d.x, d.width)
		if i := slices.IndexFunc(recent, func(s shape) bool { return s.x == x && s.color == d.color && s.y+s.height > l.at.y-0.01 }); i >= 0 {
			recent[i].height += height
		} else {
			l.fill(d.x, l.at.y, d.width, height, d.color)
		}
	}
	l.at.y += height
}

func (l *layout) mirror(x, width float64) float64 {
	if l.rtl {
		return pageWidth - x - width
	}
	return x
}

func (l *layout) fill(x, y, width, height float64, c color) {
	l.page().shapes = append(l.page().shapes, shape{l.mirror(x, width), y, width, height, c})
}

func (l *layout) rule() { l.fill(l.left, l.at.y, l.right-l.left, 0.6, ruleColor) }

// indented lays out content further in, with any decorations beside it.
func (l *layout) indented(by float64, content func(), decorations ...shape) {
	const narrowest = 120
	outer := l.column
	l.left = min(l.left+by, l.right-narrowest)
	l.decorations = slices.Concat(l.decorations, decorations)
	content()
	l.column = outer
}

func (l *layout) barred(c color, content func()) {
	l.indented(11, content, shape{x: l.left, width: 2, color: c})
}

// labelled lays out content with a number or bullet hanging before its first line.
func (l *layout) labelled(text string, s style, width float64, content func()) {
	mark := span{text, s}
	width = max(width, widthOf(l.line(mark))+6)
	l.pending = append(l.pending, label{mark, l.left, l.left + width})
	l.indented(width, func() {
		if content(); len(l.pending) > 0 {
			l.paragraph(span{" ", s})
		}
	})
}

func (l *layout) line(spans ...span) []glyph {
	glyphs, _ := l.glyphs(spans, l.rtl)
	return glyphs
}

func lineHeight(size float64) float64 {
	if size > 13 {
		return size * 1.22
	}
	return size * leading
}

// paragraph wraps spans in the column, leaving no first or last line alone on a page.
func (l *layout) paragraph(spans ...span) {
	glyphs, rtl := l.glyphs(spans, l.rtl)
	lines, size := breakLines(glyphs, l.right-l.left), 0.0
	for _, s := range spans {
		size = max(size, s.size)
	}
	height := lineHeight(size)
	for i, line := range lines {
		switch left := len(lines) - i; {
		case i == 0 && left == 3:
			l.need(3 * height)
		case i == 0 && left > 1, left == 2:
			l.need(2 * height)
		default:
			l.need(height)
		}
		baseline := l.at.y + height/2 + 0.33*size
		l.placeLabels(baseline)
		l.place(line, l.left, l.right, baseline, rtl && len(lines) > 1 || l.rtl && (rtl || len(lines) == 1))
		l.advance(height)
	}
}

func (l *layout) placeLabels(baseline float64) {
	for _, p := range l.pending {
		l.place(l.line(p.span), p.left, p.right, baseline, l.rtl)
	}
	l.pending = nil
}

// place sets one line between left and right, against the page's right side or its left.
func (l *layout) place(line []glyph, left, right, baseline float64, flushRight bool) {
	x := l.mirror(left, right-left)
	if flushRight {
		x += right - left - widthOf(line)
	}
	reorder(line)
	var text strings.Builder
	for i := 0; i < len(line); {
		first := line[i]
		r := run{x: x, y: baseline - first.style.rise, font: first.font, style: first.style, actual: first.style.copied}
		if first.standsIn() && r.actual == "" {
			r.actual = string(first.r)
		}
		for start := i; i < len(line) && (i == start || r.actual == "" && !line[i].standsIn() && line[i].font == r.font && line[i].style == r.style); i++ {
			text.WriteRune(line[i].shown)
			r.width += line[i].width
		}
		r.text, x = text.String(), x+r.width
		text.Reset()
		l.page().texts = append(l.page().texts, r)
	}
}

func (g glyph) standsIn() bool { return g.shown != g.r && g.shown > 0xFF }

// clipped is one line of at most this width, for a text that is given in full elsewhere.
func (l *layout) clipped(width float64, spans ...span) []glyph {
	line := l.line(spans...)
	total := widthOf(line)
	if total <= width {
		return line
	}
	ellipsis := l.line(span{"…", spans[len(spans)-1].style})
	for width -= widthOf(ellipsis); len(line) > 1 && total > width; line = line[:len(line)-1] {
		total -= line[len(line)-1].width
	}
	ellipsis[0].level = line[len(line)-1].level
	return append(line, ellipsis...)
}
