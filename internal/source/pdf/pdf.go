// Package pdf reads PDF.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"compendium/internal/disk"
	"compendium/internal/source/content"
	"compendium/internal/source/plain"
)

const (
	maxPDFPages    = 5000
	maxPDFTime     = 2 * time.Minute
	maxPDFMemory   = 1 << 30
	wasmPageBytes  = 64 << 10
	maxPDFsAtATime = 4
)

// pdfReaders runs PDFium as WebAssembly, with no access to files. Compiling it
// takes seconds, so that waits for the first PDF and is cached between runs.
var pdfReaders = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxPDFMemory / wasmPageBytes).
		WithCloseOnContextDone(true)
	// Without a cache folder, only speed is lost.
	if dir, err := disk.CacheDir("pdfium"); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal:      maxPDFsAtATime,
		FSConfig:      wazero.NewFSConfig(),
		RuntimeConfig: config,
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
})

func readPDF(ctx context.Context, data []byte) (*content.Content, error) {
	pool, err := pdfReaders()
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("starting the PDF reader: %w", err))
	}
	limited, cancel := context.WithTimeout(ctx, maxPDFTime)
	defer cancel()
	spare := context.AfterFunc(limited, func() { _ = reader.Kill() })
	c, err := pdfContent(reader, data)
	if spare() {
		_ = reader.Close() // it holds nothing but memory
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil || content.IsUnreadable(err):
		return c, err
	case limited.Err() != nil:
		return nil, content.Unreadable("PDF not read within %v", maxPDFTime)
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return nil, content.Unreadable("encrypted PDF")
	}
	return nil, content.Unreadable("broken PDF")
}

func pdfContent(reader pdfium.Pdfium, data []byte) (*content.Content, error) {
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return nil, err
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPDFPages {
		return nil, content.Unreadable("PDF of more than %d pages", maxPDFPages)
	}
	var pages []string
	size, lines := 0, 0
	for i := range count.PageCount {
		page, err := reader.GetPageText(&requests.GetPageText{
			Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}},
		})
		if err != nil {
			return nil, err
		}
		if size += content.Ink(page.Text); size > content.MaxTextBytes {
			return nil, content.Unreadable("PDF with more than %d MB of text", content.MaxTextBytes>>20)
		}
		if lines += strings.Count(page.Text, "\n"); lines > content.MaxItems {
			return nil, content.TooMany(content.MaxItems, "lines")
		}
		pages = append(pages, page.Text)
	}
	if size <= 4*len(pages) { // page numbers at most
		return nil, content.Unreadable("scanned PDF with no text layer")
	}
	declared := func(tag string) string {
		meta, err := reader.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: tag})
		if err != nil {
			return ""
		}
		return meta.Value
	}
	c := &content.Content{Root: content.NewRoot(), IsReport: declared("Creator") == content.ReportCreator}
	c.PublishedAt, c.Title = content.Date(declared("CreationDate")), declared("Title")
	for i, page := range pages {
		box := content.Add(c.Root, "div")
		content.SetPage(box, i+1)
		if err := plain.Add(box, strings.ReplaceAll(page, "\r", "")); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Format is PDF.
func Format() content.Format {
	return content.Format{
		Name: "PDF", Extensions: []string{".pdf"}, MediaTypes: []string{"application/pdf"}, Binary: true,
		Sniff: func(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) },
		Read:  func(ctx context.Context, file content.File) (*content.Content, error) { return readPDF(ctx, file.Data) },
	}
}
