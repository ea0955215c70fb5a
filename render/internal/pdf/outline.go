package pdf

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// draw paints a run as shapes, for a font that cannot be embedded. Over it goes
// one invisible letter, stretched to fit, that carries the text for search and copying.
func (p *painter) draw(r run) {
	var ops strings.Builder
	scale, c := r.style.size/1000, r.style.color
	fmt.Fprintf(&ops, "q %.3f %.3f %.3f rg %.5f 0 0 %.5f %.2f %.2f cm\n", float64(c.r)/255, float64(c.g)/255, float64(c.b)/255, scale, -scale, r.x, pageHeight-r.y)
	for _, char := range r.text {
		if r.font.outlines[char] == "" {
			r.font.outlines[char] = r.font.outline(char)
		}
		ops.WriteString(r.font.outlines[char])
	}
	p.RawWriteStr(ops.String() + "Q")

	carrier, width := p.fonts.find(sans, 'M')
	p.use(carrier, r.style)
	p.RawWriteStr(fmt.Sprintf("q 3 Tr %.2f Tz", 100*r.width/(float64(width)*scale)))
	p.text(run{x: r.x, y: r.y, text: "M", actual: cmp.Or(r.actual, r.text), font: carrier, style: r.style})
	p.RawWriteStr("Q")
}

// outline fills a character, in thousandths of the size with y downwards, and moves past it.
func (f *font) outline(r rune) string {
	// The font has r, or it would not have been chosen; a glyph that fails to load is left blank.
	index, _ := f.tables.GlyphIndex(&f.buffer, r)
	segments, _ := f.tables.LoadGlyph(&f.buffer, index, fixed.Int26_6(1000), nil)
	var path strings.Builder
	for _, s := range segments {
		points, operator := 3, "c" // PostScript outlines have no quadratic curves
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			points, operator = 1, "m"
		case sfnt.SegmentOpLineTo:
			points, operator = 1, "l"
		}
		for _, point := range s.Args[:points] {
			fmt.Fprintf(&path, "%d %d ", point.X, point.Y)
		}
		path.WriteString(operator + " ")
	}
	if len(segments) > 0 {
		path.WriteString("f ")
	}
	width, _ := f.width(r)
	return fmt.Sprintf("%s1 0 0 1 %d 0 cm\n", &path, width)
}
