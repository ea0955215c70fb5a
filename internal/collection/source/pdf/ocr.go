package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"compendium/internal/collection/source/content"
)

const (
	maxScans      = 500
	maxScanTime   = time.Minute
	maxScanPixels = 3600 // along a page's longer side
	scanDPI       = 300
	// leastConfidence, of 100, is what tesseract must have in a word for it to be more than a gap.
	leastConfidence = 50
)

var errNoTesseract = &content.UnreadableError{
	Reason: "scanned PDF with no text layer; install tesseract to read it (apt install tesseract-ocr, or brew install tesseract)", NeedsProgram: true,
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
	program, err := exec.LookPath("tesseract")
	if err != nil {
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
	words, err := runTesseract(d.reading.ctx, program, picture, int(scale*72))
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

func runTesseract(ctx context.Context, program string, picture []byte, dpi int) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, maxScanTime)
	defer cancel()
	arguments := []string{"stdin", "stdout", "--dpi", strconv.Itoa(dpi), "-c", "tessedit_create_tsv=1"}
	if languages := os.Getenv(content.OCRLanguages); languages != "" {
		arguments = append(arguments, "-l", languages)
	}
	command := exec.CommandContext(ctx, program, arguments...)
	// Its threads only slow it down, the more so when several files are read at once.
	command.Stdin, command.Env = bytes.NewReader(picture), []string{"OMP_THREAD_LIMIT=1"}
	// It is given what it needs to start and to find its data, and so no keys.
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "TESSDATA_PREFIX", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	out, err := command.Output()
	switch exit, _ := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", content.Unreadable("scanned page not read within %v", maxScanTime)
	case exit != nil && bytes.Contains(exit.Stderr, []byte("Failed loading language")):
		return "", content.Unreadable("scanned PDF, but tesseract lacks the data for its language; see tesseract --list-langs and %s", content.OCRLanguages)
	}
	return "", content.Unreadable("scanned PDF on which tesseract failed")
}

// recognised reads tesseract's table of lines and words. Scale is pixels to a point.
func recognised(table string, scale float64) (pieces []piece) {
	const lineLevel, wordLevel = "4", "5"
	var base float64
	var heights []float64
	for row := range strings.Lines(table) {
		fields := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(fields) < 12 {
			continue
		}
		number := func(i int) float64 {
			n, _ := strconv.ParseFloat(fields[i], 64) // the header row has no level, and is passed over
			return n
		}
		left, top, width, height := number(6)/scale, number(7)/scale, number(8)/scale, number(9)/scale
		switch word := strings.TrimSpace(fields[11]); {
		case fields[0] == lineLevel:
			base, heights = top+0.8*height, append(heights, height)
		case fields[0] == wordLevel && word != "" && word != "|" && heights != nil:
			if number(10) < leastConfidence {
				word = unknown
			}
			pieces = append(pieces, piece{text: word, x0: left, x1: left + width, base: base, size: heights[len(heights)-1], spaced: true})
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
