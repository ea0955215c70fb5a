package pdf

import (
	"context"
	"image"
	"math"
	"time"

	"compendium/internal/collection/source/content"
)

// pictureDPI shows the smallest type clearly.
const pictureDPI = 400

// pages is a file that is open to be looked at, for maxTime at the most.
type pages struct {
	*document
	// shown is the file once more, since the reading of a page's words changes its annotations.
	shown handle
	stop  func()
}

func openPages(ctx context.Context, file content.File) (content.Pages, error) {
	if err := readers().Acquire(ctx, 1); err != nil {
		return nil, err
	}
	limited, cancel := context.WithCancel(ctx)
	r := &reading{ctx: limited, file: file, deadline: time.Now().Add(maxTime), timer: time.AfterFunc(maxTime, cancel)}
	p := &pages{document: &document{reading: r}, stop: cancel}
	if err := p.open(); err != nil {
		p.Close()
		return nil, err
	}
	p.shown = p.call("FPDF_LoadMemDocument", p.data, handle(len(file.Data)), 0)
	return p, nil
}

func (p *pages) Close() {
	p.close()
	p.timer.Stop()
	p.stop()
	readers().Release(1)
}

func (p *pages) Count() int { return p.count("FPDF_GetPageCount", p.shown) }

func (p *pages) Size(number int) (image.Point, error) {
	if p.call("FPDF_GetPageSizeByIndexF", p.shown, handle(number-1), p.out) == 0 {
		return image.Point{}, errBroken
	}
	size := p.results()
	return image.Pt(int(size.single(0)*pictureDPI/72), int(size.single(1)*pictureDPI/72)), nil
}

func (p *pages) Draw(number int, size image.Point, part image.Rectangle) (*image.RGBA, error) {
	const colour, withAnnotations, redFirst = 4, 1, 16
	id := p.call("FPDF_LoadPage", p.shown, handle(number-1))
	defer p.call("FPDF_ClosePage", id)
	picture := &image.RGBA{Pix: p.render(id, size, part, colour, withAnnotations|redFirst), Stride: 4 * part.Dx(), Rect: part}
	if id == 0 || p.err != nil {
		return nil, errBroken
	}
	return picture, nil
}

// render returns the pixels of a part of a page that is scaled to size. The number of PDFium's format is that of the bytes in a pixel.
func (d *document) render(id handle, size image.Point, part image.Rectangle, format, flags handle) []byte {
	width, height := handle(part.Dx()), handle(part.Dy())
	pixels := d.allocate(int(width * height * format))
	defer d.call("free", pixels)
	bitmap := d.call("FPDFBitmap_CreateEx", width, height, format, pixels, width*format)
	defer d.call("FPDFBitmap_Destroy", bitmap)
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, math.MaxUint32)
	d.call("FPDF_RenderPageBitmap", bitmap, id, handle(-part.Min.X), handle(-part.Min.Y), handle(size.X), handle(size.Y), 0, flags)
	return append([]byte(nil), d.bytes(pixels, int(width*height*format))...)
}

func (p *pages) Words(number int) (words []content.Word, _ error) {
	frames, err := p.frames(number - 1)
	if err == nil && frames[0].ocr && frames[0].scanned != nil {
		return frames[0].scanned, nil
	}
	for _, f := range frames {
		shown := f.rotation.box(f.page.bounds)
		for _, r := range f.runs {
			for i, w := range r.words {
				b := f.rotation.box(f.turn.box(box{w.x0, r.y0, w.x1, r.y1})) // a turn undoes itself
				words = append(words, content.Word{Text: w.text, Opens: i == 0 || w.x0-r.words[i-1].x1 > r.size, Box: content.Box{
					Left: (b.x0 - shown.x0) / shown.width(), Top: (b.y0 - shown.y0) / shown.height(),
					Right: (b.x1 - shown.x0) / shown.width(), Bottom: (b.y1 - shown.y0) / shown.height(),
				}})
			}
		}
	}
	return words, err
}
