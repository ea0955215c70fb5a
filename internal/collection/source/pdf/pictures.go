package pdf

import (
	"slices"

	"compendium/internal/collection/source/content"
)

// picturesOf joins the parts in which a page paints each picture, and leaves out those as small as a logo or a rule.
func picturesOf(g *drawing, page int) (pictures []box) {
	const leastSide = 30
	leastShare := 0.025
	if page == 1 {
		leastShare *= 2 // a logo is largest there
	}
	for _, a := range g.areas {
		if b := a.meet(g.bounds); a.isImage && b.area() > 0 {
			if last := len(pictures) - 1; last >= 0 && pictures[last].touches(box{b.x0 - 1, b.y0 - 1, b.x1 + 1, b.y1 + 1}) {
				pictures[last] = pictures[last].union(b)
			} else {
				pictures = append(pictures, b)
			}
		}
	}
	return slices.DeleteFunc(pictures, func(b box) bool {
		return b.area() < leastShare*g.bounds.area() || min(b.width(), b.height()) < leastSide
	})
}

// placePictures gives the main frame of a page its pictures. One that prose is printed on is only a background.
func (f *frame) placePictures() {
	const fewestLines = 3
	for _, b := range f.page.pictures {
		if b = f.turn.box(b); count(f.runs, func(r *run) bool { return r.isLong() && b.holdsMiddleOf(r.box) }) < fewestLines {
			f.pictures = append(f.pictures, b)
		}
	}
}

func liesIn(regions []box, b box) bool {
	return slices.ContainsFunc(regions, func(region box) bool { return region.holdsMiddleOf(b) })
}

// withPictureMarks puts each of a frame's pictures and doubted regions before the first block that stands below it.
func (f *frame) withPictureMarks(blocks []*block) []*block {
	whole := f.rotation.box(f.page.bounds)
	across := func(x float64) float64 { return min(max((x-whole.x0)/whole.width(), 0), 1) }
	down := func(y float64) float64 { return min(max((y-whole.y0)/whole.height(), 0), 1) }
	_, apart := split(f.doubted, func(b box) bool { return liesIn(f.pictures, b) })
	for _, b := range slices.Concat(f.pictures, apart) {
		at := slices.IndexFunc(blocks, func(o *block) bool { return o.y0 > b.y0 && o.meet(b).width() > 0 })
		if at < 0 {
			at = len(blocks)
		}
		shown := f.rotation.box(f.turn.box(b)) // each turn undoes itself
		blocks = slices.Insert(blocks, at, &block{
			box: b, kind: picture, floats: true, shown: content.Box{Left: across(shown.x0), Top: down(shown.y0), Right: across(shown.x1), Bottom: down(shown.y1)},
		})
	}
	return blocks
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
