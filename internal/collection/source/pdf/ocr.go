package pdf

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
)

const (
	maxScans      = 500
	maxScanTime   = ocr.MaxTime
	maxScanPixels = 3600 // along a page's longer side
	scanDPI       = 300
)

var errNoTesseract = &content.UnreadableError{
	Reason: "scanned PDF with no text layer; " + ocr.Advice, NeedsProgram: true,
}

// needsOCR is true of a scan, of letters drawn as shapes, and of fonts that do not say what their letters are.
func needsOCR(p page, drawn *drawing) bool {
	letters, lost := 0, 0
	for _, piece := range p.pieces {
		letters, lost = letters+utf8.RuneCountInString(piece.text), lost+strings.Count(piece.text, unknown)
	}
	return drawn.isScan() && letters < 100 && !p.ocr || letters == 0 && (drawn.shapes > 300 || drawn.picture > p.bounds.area()/10) || lost > 50 && lost*3 > letters
}

// recognise replaces the words of p with those that tesseract finds in its picture, if it finds more.
func (d *document) recognise(id handle, p *page) error {
	if !ocr.Installed() {
		return errNoTesseract
	}
	if d.scans.Add(1) > maxScans {
		return content.Unreadable("PDF of more than %d scanned pages", maxScans)
	}
	start := time.Now()
	d.postpone(maxScanTime)
	defer func() { d.postpone(time.Since(start) - maxScanTime) }()
	width, height := p.bounds.width(), p.bounds.height()
	if d.call("FPDFPage_GetRotation", id)%2 == 1 {
		width, height = height, width
	}
	scale := min(scanDPI/72.0, maxScanPixels/max(width, height, 1))
	picture := d.render(id, handle(math.Ceil(width*scale)), handle(math.Ceil(height*scale)))
	if d.err != nil {
		return errBroken
	}
	words, err := ocr.Read(d.reading.ctx, picture, "--dpi", strconv.Itoa(int(scale*72)))
	if err != nil {
		return err
	}
	pieces := recognised(words, scale)
	isWord := func(p piece) bool { return !strings.Contains(p.text, unknown) }
	// In a photograph, it finds a few doubtful words.
	if sure := count(pieces, isWord); sure*2 > len(pieces) && sure > count(p.pieces, isWord)*3/2 {
		*p = page{number: p.number, bounds: box{0, -height, width, 0}, pieces: pieces, ocr: true}
	} else if len(pieces)-sure > 20 {
		p.unread = true
	}
	return nil
}

// render returns a page as a grey picture in the PGM format.
func (d *document) render(id, width, height handle) []byte {
	const grey, withAnnotations = 1, 1
	bitmap := d.call("FPDFBitmap_CreateEx", width, height, grey, 0, 0)
	defer d.call("FPDFBitmap_Destroy", bitmap)
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, math.MaxUint32)
	d.call("FPDF_RenderPageBitmap", bitmap, id, 0, 0, width, height, 0, withAnnotations)
	pixels, stride := d.call("FPDFBitmap_GetBuffer", bitmap), d.call("FPDFBitmap_GetStride", bitmap)
	picture := fmt.Appendf(nil, "P5 %d %d 255\n", width, height)
	for y := range height {
		picture = append(picture, d.bytes(pixels+y*stride, int(width))...)
	}
	return picture
}

// recognised places tesseract's words on the page. Scale is pixels to a point.
func recognised(lines []ocr.Line, scale float64) (pieces []piece) {
	var heights []float64
	for _, line := range lines {
		heights = append(heights, line.Height/scale)
		for _, word := range line.Words {
			pieces = append(pieces, piece{
				text: word.Text, x0: word.Left / scale, x1: (word.Left + word.Width) / scale, base: (line.Top + 0.8*line.Height) / scale, size: line.Height / scale, spaced: true,
			})
		}
	}
	// A line's height depends on its letters, so those near the usual one are taken to be of one size.
	usual := median(heights)
	for i, p := range pieces {
		if p.size > 0.6*usual && p.size < 1.35*usual {
			pieces[i].size = usual * 1.1
		}
	}
	return pieces
}
