package pdf

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
)

const (
	maxScanPixels = 3600 // along a page's longer side
	scanDPI       = 300
)

// needsOCR is true of a scan, of letters drawn as shapes, and of fonts that do not say what their letters are.
func needsOCR(p page, drawn *drawing) bool {
	letters, isGarbled := lettersOf(p.pieces)
	return drawn.isScan() && !p.ocr && (letters < 100 || isOnlyStamped(p, drawn)) || letters == 0 && (drawn.shapes > 300 || drawn.picture > p.bounds.area()/10) || isGarbled
}

func lettersOf(pieces []piece) (letters int, isGarbled bool) {
	lost := 0
	for _, p := range pieces {
		letters, lost = letters+utf8.RuneCountInString(p.text), lost+strings.Count(p.text, unknown)
	}
	return letters, lost > 50 && lost*3 > letters
}

// isOnlyStamped is true of a page that is nearly all picture, with no more type on it than a notice or a filled-in form has.
func isOnlyStamped(p page, drawn *drawing) bool {
	const largestType = 13 // a slide on a background has larger
	typed := 0.0
	for _, piece := range p.pieces {
		typed += piece.box().area()
	}
	return drawn.picture > 0.8*p.bounds.area() && typed < 0.04*p.bounds.area() && count(p.pieces, func(p piece) bool { return p.size > largestType })*2 < len(p.pieces)
}

// isTitleSlide is true of a page of a screen's shape whose middle third has type, and shows nothing else from there
// down to its margin. Its picture is a background.
func isTitleSlide(p *page, picture *image.Gray, scale float64) bool {
	b, top := p.rotation.box(p.bounds), math.Inf(1)
	for _, t := range p.pieces {
		if at := t.box(); t.turn == p.rotation && near(at.middleY(), b.middleY(), b.height()/6) && !strings.Contains(t.text, unknown) {
			top = min(top, at.y0)
		}
	}
	return b.width() > 1.7*b.height() && top < b.y1 && !slices.ContainsFunc(ocr.Drawn(picture, nil), func(patch ocr.Patch) bool {
		at := placeOf(patch, b, scale)
		return at.y0 > top && at.y1 < b.y1-b.height()/6 && !slices.ContainsFunc(p.pieces, func(t piece) bool { return t.box().touches(at) })
	})
}

func placeOf(patch ocr.Patch, shown box, scale float64) box {
	return box{shown.x0 + float64(patch.Min.X)/scale, shown.y0 + float64(patch.Min.Y)/scale, shown.x0 + float64(patch.Max.X)/scale, shown.y0 + float64(patch.Max.Y)/scale}
}

// recognise adds to the words of p those that tesseract finds in its picture. They replace words that are garbled.
func (d *document) recognise(id handle, p *page) error {
	if !ocr.Installed() {
		d.unread.Store(true)
		p.unread = true
		return nil
	}
	if d.scans.Add(1) > ocr.MaxPages {
		return content.Unreadable("PDF of more than %d scanned pages", ocr.MaxPages)
	}
	start := time.Now()
	d.postpone(ocr.MaxTime)
	defer func() { d.postpone(time.Since(start) - ocr.MaxTime) }()
	shown := p.rotation.box(p.bounds)
	width, height := shown.width(), shown.height()
	scale := min(scanDPI/72.0, maxScanPixels/max(width, height, 1))
	const grey, withAnnotations = 1, 1
	size := image.Pt(int(math.Ceil(width*scale)), int(math.Ceil(height*scale)))
	picture := &image.Gray{Pix: d.render(id, size, image.Rectangle{Max: size}, grey, withAnnotations), Stride: size.X, Rect: image.Rectangle{Max: size}}
	if d.err != nil {
		return errBroken
	}
	if isTitleSlide(p, picture, scale) {
		return nil
	}
	asPGM := append(fmt.Appendf(nil, "P5 %d %d 255\n", size.X, size.Y), picture.Pix...)
	words, err := ocr.Read(d.reading.ctx, asPGM, "--dpi", strconv.Itoa(int(scale*72)))
	if err != nil {
		return err
	}
	p.scanned = ocr.WordsOf(words, size)
	typed, fewest := p.pieces, min(len(p.pieces), 5)
	isWord := func(p piece) bool { return !strings.Contains(p.text, unknown) }
	if _, isGarbled := lettersOf(typed); isGarbled {
		typed, fewest = nil, count(typed, isWord)*3/2
	}
	var pieces []piece
	for _, word := range recognised(words, scale) {
		word.turn, word.x0, word.x1, word.base = p.rotation, word.x0+shown.x0, word.x1+shown.x0, word.base+shown.y0
		at := word.turn.box(word.box())
		if !slices.ContainsFunc(typed, func(t piece) bool {
			return t.text != "" && at.holdsMiddleOf(t.turn.box(t.box())) || t.turn.box(t.box()).holdsMiddleOf(at)
		}) {
			pieces = append(pieces, word)
		}
	}
	// In a photograph, it finds a few doubtful words.
	if sure := count(pieces, isWord); sure*2 > len(pieces) && sure > fewest {
		p.pieces, p.rules, p.shapes, p.ocr, p.unread = slices.Concat(pieces, typed), nil, nil, true, false
		for _, patch := range ocr.Drawn(picture, words) {
			p.shapes = append(p.shapes, shape{box: p.rotation.box(placeOf(patch, shown, scale)), kind: ink, colour: colour{r: patch.Shade / 8}})
		}
	} else if len(pieces)-sure > 20 {
		p.unread = true
	}
	return nil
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
