// Package pdf reads PDF as a person sees it: by the positions of its words, into
// columns, paragraphs and tables, without what is hidden, covered or struck out.
//
// Each page's words and lines come from PDFium (document.go, words.go, drawing.go, annotations.go) or from tesseract (ocr.go).
// Then running heads go (margins.go), tables are found (statements.go, findtables.go, table.go, rows.go),
// the rest is put in reading order (columns.go, paragraphs.go, pictures.go), and the pages are joined (flow.go).
// The title and date are those that the first page states (labels.go).
package pdf

import (
	"bytes"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"compendium/internal/base/cores"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
)

const (
	maxPages = 5000
	maxWords = 2_000_000
	// maxTime leaves out the time that scanned pages take.
	maxTime = 2 * time.Minute
	// pagesPerReader is the fewest pages for which it pays to open the file again on another core.
	pagesPerReader = 4
)

// Format is PDF.
func Format() content.Format {
	return content.Format{
		Name: "PDF", Extensions: []string{".pdf"}, MediaTypes: []string{"application/pdf"}, Binary: true, Read: read, OpenPages: openPages,
		Sniff: func(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) },
	}
}

var readers = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(maxAtOnce) })

func read(ctx context.Context, file content.File) (*content.Content, error) {
	c, attached, err := readPages(ctx, file)
	for i := 0; i < len(attached) && err == nil; i++ {
		_, err = file.AddInner(c.Root, attached[i])
	}
	return c, err
}

// readPages tries again alone if memory ran out, since another file may have taken it.
func readPages(ctx context.Context, file content.File) (*content.Content, []content.Inner, error) {
	for _, share := range []int64{1, maxAtOnce} {
		if err := readers().Acquire(ctx, share); err != nil {
			return nil, nil, err
		}
		before := refusals.Load()
		c, attached, err := readWithin(ctx, file, maxTime)
		starved := refusals.Load() != before
		if readers().Release(share); !starved || ctx.Err() != nil {
			return c, attached, err
		}
	}
	return nil, nil, content.Unreadable("PDF that takes more than %d MB of memory", maxMemory>>20)
}

// reading is what the readers of one file share.
type reading struct {
	ctx  context.Context
	file content.File

	declared properties
	files    []content.Inner

	words, size atomic.Int64
	scans       atomic.Int64
	attached    atomic.Int64 // bytes
	unread      atomic.Bool  // a scanned page, for want of tesseract

	clock    sync.Mutex
	deadline time.Time
	timer    *time.Timer
}

// postpone moves the time at which the reading is stopped.
func (r *reading) postpone(by time.Duration) {
	r.clock.Lock()
	defer r.clock.Unlock()
	r.deadline = r.deadline.Add(by)
	r.timer.Reset(time.Until(r.deadline))
}

func readWithin(ctx context.Context, file content.File, limit time.Duration) (*content.Content, []content.Inner, error) {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &reading{ctx: limited, file: file, deadline: time.Now().Add(limit), timer: time.AfterFunc(limit, cancel)}
	defer r.timer.Stop()
	c := &content.Content{Root: content.NewRoot()}
	pages, err := r.read(c)
	if err == nil {
		err = assemble(limited, c, r.declared, pages)
	}
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case limited.Err() != nil:
		return nil, nil, content.Unreadable("PDF not read within %v", limit)
	}
	return c, r.files, err
}

// read returns the frames of each page, and gives c what the file says of itself.
func (r *reading) read(c *content.Content) ([][]*frame, error) {
	first := &document{reading: r}
	defer first.close()
	if err := first.open(); err != nil {
		return nil, err
	}
	count := first.count("FPDF_GetPageCount", first.id)
	if count > maxPages {
		return nil, content.Unreadable("PDF of more than %d pages", maxPages)
	}
	if r.declared, r.files = first.declare(c), first.attachments(); first.err != nil {
		return nil, errBroken
	}
	// One PDFium works on one core, so other cores open the file again, while readers and memory are to spare.
	idle := make(chan *document, maxAtOnce)
	idle <- first
	for len(idle) < min(runtime.GOMAXPROCS(0), count/pagesPerReader) && memoryInUse.Load() < maxMemory/(2*maxAtOnce) && readers().TryAcquire(1) {
		another := &document{reading: r}
		defer readers().Release(1)
		defer another.close()
		idle <- another
	}
	pages := make([][]*frame, count)
	err := cores.Try(len(idle), count, func(i int) (err error) {
		d := <-idle
		defer func() { idle <- d }()
		pages[i], err = d.frames(i)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, frames := range pages {
		r.files = append(r.files, frames[0].files...)
	}
	if c.Partial = r.unread.Load(); c.Partial {
		c.Unread = []content.Unread{{Place: "scanned pages", Reason: ocr.Advice}}
	}
	return pages, nil
}

// tally counts a page's words against the limits of the whole file.
func (r *reading) tally(frames []*frame) error {
	words, size := 0, 0
	for _, f := range frames {
		for _, run := range f.runs {
			for _, w := range run.words {
				words, size = words+1, size+len(w.text)
			}
		}
	}
	if r.words.Add(int64(words)) > maxWords || r.size.Add(int64(size)) > content.MaxTextBytes {
		return content.Unreadable("PDF with more than %d million words or %d MB of text", maxWords/1_000_000, content.MaxTextBytes>>20)
	}
	return nil
}
