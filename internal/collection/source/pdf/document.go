package pdf

import (
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// document is a file as one instance of PDFium has it open.
type document struct {
	*reading
	*library
	id, data handle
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

var errBroken = &content.UnreadableError{Reason: "broken PDF"}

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
	d.data = d.allocate(len(d.file.Data) + 1)
	copy(d.bytes(d.data, len(d.file.Data)), d.file.Data)
	if d.id = d.call("FPDF_LoadMemDocument", d.data, handle(len(d.file.Data)), 0); d.id != 0 {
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

// properties are what a file declares, and its first page may not bear out.
type properties struct{ title, authors string }

func (d *document) declare(c *content.Content) properties {
	property := func(name string) string { return text.Squeeze(d.keyed("FPDF_GetMetaText", d.id, name)) }
	c.IsReport = property("Creator") == content.ReportCreator
	c.Declare("doi", property("doi")+" "+property("Subject"))
	return properties{property("Title"), property("Author")}
}

// page holds what is seen on one page, in PDF's own coordinates.
type page struct {
	review
	number   int
	label    string // the number that it goes by, if that is not its position
	rotation turn   // in which it is shown
	bounds   box
	pieces   []piece
	rules    []box
	shapes   []shape
	scanned  []content.Word // what tesseract found, if it was asked
	ocr      bool
	unread   bool // a scan that could not be read, or a page that hides nearly all its words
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
	id, marks := d.loadPage(index)
	if id == 0 {
		return page{}, errBroken
	}
	defer d.call("FPDF_ClosePage", id)
	d.call("FPDF_GetPageBoundingBox", id, d.out)
	p := page{review: marks, number: index + 1, bounds: d.results().box()}
	p.label, p.rotation = d.text("FPDF_GetPageLabel", d.id, handle(index)), turn(d.call("FPDFPage_GetRotation", id)%4)
	drawn := d.drawing(id, p.bounds, &p.review)
	err := d.words(id, drawn, &p)
	if err != nil {
		return p, err
	}
	if p.rules = drawn.rules; !p.ocr {
		p.shapes = drawn.figures
	}
	if needsOCR(p, drawn) {
		err = d.recognise(id, &p)
	}
	p.pieces = p.withProposals(p.pieces, d.file.ToPublish)
	return p, err
}
