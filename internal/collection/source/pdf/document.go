package pdf

import (
	"errors"
	"path"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// document is a file as one instance of PDFium has it open.
type document struct {
	*reading
	*library
	id       handle
	fonts    map[handle]font
	frequent frequentCalls
	// These are used again for each page, since a page can have a piece and an object for each letter.
	pieceRoom []piece
	orders    map[handle]int // of text objects, among all that is painted
}

// frequentCalls are the functions that may be called for each letter, where finding one by its name would take as long as the call.
type frequentCalls struct {
	object, kind, textObject, matrix, renderMode, fontSize, font, fillColour, origin, looseBox function
}

var (
	errBroken = &content.UnreadableError{Reason: "broken PDF"}
	// fileAsTitle matches what many writers put in place of a title.
	fileAsTitle = text.Pattern(`(?i)^(?:Microsoft \w+ - |untitled$|doi:)|^\S*\d{4}\S* \d+\.\.\d+$|^[\d_-]{8,}$`)
)

func (d *document) open() (err error) {
	if d.library, err = openLibrary(d.reading.ctx); err != nil {
		return err
	}
	d.orders, d.frequent = map[handle]int{}, frequentCalls{
		object: d.function("FPDFPage_GetObject"), kind: d.function("FPDFPageObj_GetType"),
		textObject: d.function("FPDFText_GetTextObject"), matrix: d.function("FPDFText_GetMatrix"),
		renderMode: d.function("FPDFTextObj_GetTextRenderMode"), fontSize: d.function("FPDFTextObj_GetFontSize"),
		font: d.function("FPDFTextObj_GetFont"), fillColour: d.function("FPDFPageObj_GetFillColor"),
		origin: d.function("FPDFText_GetCharOrigin"), looseBox: d.function("FPDFText_GetLooseCharBox"),
	}
	at := d.allocate(len(d.data) + 1)
	copy(d.bytes(at, len(d.data)), d.data)
	if d.id = d.call("FPDF_LoadMemDocument", at, handle(len(d.data)), 0); d.id != 0 {
		return nil
	}
	const password, security = 4, 5
	if cause := d.call("FPDF_GetLastError"); cause == password || cause == security {
		return content.Unreadable("encrypted PDF")
	}
	return errBroken
}

func (d *document) close() {
	if d.library != nil {
		d.library.close()
	}
}

func (d *document) declare(c *content.Content) {
	c.IsReport = d.property(d.id, "Creator") == content.ReportCreator
	title := strings.TrimSpace(d.property(d.id, "Title"))
	if extension := path.Ext(title); !fileAsTitle().MatchString(title) && (len(extension) < 3 || len(extension) > 5 || strings.ContainsAny(extension, " 0123456789")) {
		c.Declare("title", title)
	}
	c.Declare("author", d.property(d.id, "Author"))
	c.Declare("date", d.property(d.id, "CreationDate"))
	c.Declare("doi", d.property(d.id, "doi")+" "+d.property(d.id, "Subject"))
}

// page holds what is seen on one page, in PDF's own coordinates.
type page struct {
	number int
	bounds box
	pieces []piece
	rules  []box
	ocr    bool
	unread bool // a scan that could not be read
}

// frames reads one page, and first opens the file if it is not yet open.
func (d *document) frames(index int) ([]*frame, error) {
	if d.library == nil {
		if err := d.open(); err != nil {
			return nil, err
		}
	}
	p, err := d.page(index)
	switch {
	case d.err != nil:
		return nil, errBroken
	case err != nil:
		return nil, err
	}
	frames := framesOf(&p)
	return frames, d.tally(frames)
}

func (d *document) page(index int) (page, error) {
	id := d.loadPage(index)
	if id == 0 {
		return page{}, errBroken
	}
	defer d.call("FPDF_ClosePage", id)
	d.call("FPDF_GetPageBoundingBox", id, d.out)
	p := page{number: index + 1, bounds: d.results().box()}
	drawn := d.drawing(id, p.bounds)
	var err error
	if p.pieces, p.ocr, err = d.words(id, drawn); err != nil {
		return p, err
	}
	if p.rules = drawn.rules; needsOCR(p, drawn) {
		err = d.recognise(id, &p)
	}
	if errors.Is(err, errNoTesseract) {
		d.unread.Store(true)
		p.unread, err = true, nil
	}
	return p, err
}

// loadPage makes part of the page what was filled into its forms, typed on it or drawn over it.
func (d *document) loadPage(index int) handle {
	id := d.call("FPDF_LoadPage", d.id, handle(index))
	d.fonts = map[handle]font{} // a font's address can be used again once its page is closed
	hasOverlay := false
	d.eachAnnotation(id, func(_, kind handle) {
		hasOverlay = hasOverlay || kind == freeTextAnnotation || kind == squareAnnotation || kind == widgetAnnotation
	})
	if hasOverlay && d.call("FPDFPage_Flatten", id, 0) == 1 {
		d.call("FPDF_ClosePage", id)
		return d.call("FPDF_LoadPage", d.id, handle(index))
	}
	return id
}
