// Package pdf reads PDF as a person sees it: by the positions of its words, into
// columns, paragraphs and tables, without what is hidden, covered or struck out.
//
// Each page's words and lines come from PDFium (words.go, drawing.go) or from tesseract (ocr.go).
// Then running heads go (margins.go), tables are found (statements.go, findtables.go, table.go, rows.go),
// the rest is put in reading order (columns.go, paragraphs.go), and the pages are joined (flow.go).
package pdf

import (
	"bytes"
	"context"
	"errors"
	"path"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

const (
	maxPages = 5000
	maxWords = 2_000_000
	// maxTime leaves out the time that scanned pages take.
	maxTime = 2 * time.Minute
)

// Format is PDF.
func Format() content.Format {
	return content.Format{
		Name: "PDF", Extensions: []string{".pdf"}, MediaTypes: []string{"application/pdf"}, Binary: true, Read: read,
		Sniff: func(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) },
	}
}

var readers = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(maxAtOnce) })

// read tries again alone if memory ran out, since another file may have taken it.
func read(ctx context.Context, file content.File) (*content.Content, error) {
	for _, share := range []int64{1, maxAtOnce} {
		if err := readers().Acquire(ctx, share); err != nil {
			return nil, err
		}
		before := refusals.Load()
		c, err := readWithin(ctx, file.Data)
		starved := refusals.Load() != before
		if readers().Release(share); !starved || ctx.Err() != nil {
			return c, err
		}
	}
	return nil, content.Unreadable("PDF that takes more than %d MB of memory", maxMemory>>20)
}

// document is an open file.
type document struct {
	*library
	id       handle
	fonts    map[handle]font
	deadline time.Time
	timer    *time.Timer
	scans    int
	unread   int // scanned pages, for want of tesseract
}

func readWithin(ctx context.Context, data []byte) (*content.Content, error) {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	l, err := openLibrary(limited)
	if err != nil {
		return nil, err
	}
	d := &document{library: l, deadline: time.Now().Add(maxTime), timer: time.AfterFunc(maxTime, cancel)}
	defer d.timer.Stop()
	c := &content.Content{Root: content.NewRoot()}
	pages, err := d.read(c, data)
	if l.close(); err == nil && l.err == nil {
		err = assemble(limited, c, pages)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, content.Unreadable("PDF not read within %v", maxTime)
	case l.err != nil:
		return nil, errBroken
	}
	return c, err
}

var (
	errBroken = &content.UnreadableError{Reason: "broken PDF"}
	// fileAsTitle matches what many writers put in place of a title.
	fileAsTitle = text.Pattern(`(?i)^(?:Microsoft \w+ - |untitled$|doi:)|^\S*\d{4}\S* \d+\.\.\d+$|^[\d_-]{8,}$`)
)

func (d *document) read(c *content.Content, data []byte) (pages []page, err error) {
	at := d.allocate(len(data) + 1)
	copy(d.bytes(at, len(data)), data)
	if d.id = d.call("FPDF_LoadMemDocument", at, handle(len(data)), 0); d.id == 0 {
		const password, security = 4, 5
		if cause := d.call("FPDF_GetLastError"); cause == password || cause == security {
			return nil, content.Unreadable("encrypted PDF")
		}
		return nil, errBroken
	}
	count := d.count("FPDF_GetPageCount", d.id)
	if count > maxPages {
		return nil, content.Unreadable("PDF of more than %d pages", maxPages)
	}
	words, size := 0, 0
	for i := 0; i < count && d.err == nil; i++ {
		p, err := d.page(i)
		if err != nil {
			return nil, err
		}
		for _, w := range p.pieces {
			words, size = words+1, size+len(w.text)
		}
		if pages = append(pages, p); words > maxWords || size > content.MaxTextBytes {
			return nil, content.Unreadable("PDF with more than %d million words or %d MB of text", maxWords/1_000_000, content.MaxTextBytes>>20)
		}
	}
	if c.Partial = d.unread > 0; c.Partial && size <= 20*count {
		return nil, errNoTesseract
	}
	d.declare(c)
	return pages, nil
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

func (d *document) page(index int) (page, error) {
	id := d.loadPage(index)
	if id == 0 {
		return page{}, errBroken
	}
	defer d.call("FPDF_ClosePage", id)
	d.call("FPDF_GetPageBoundingBox", id, d.out)
	p := page{number: index + 1, bounds: boxOf(d.single(0), d.single(1), d.single(2), d.single(3))}
	drawn := d.drawing(id, p.bounds)
	var err error
	if p.pieces, p.ocr, err = d.words(id, drawn); err != nil {
		return p, err
	}
	if p.rules = drawn.rules; needsOCR(p, drawn) {
		err = d.recognise(id, &p)
	}
	if errors.Is(err, errNoTesseract) {
		d.unread, p.unread, err = d.unread+1, true, nil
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
