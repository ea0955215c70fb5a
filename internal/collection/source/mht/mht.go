// Package mht reads a web page that was saved as one file.
package mht

import (
	"cmp"
	"context"
	"strconv"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/eml"
)

// Format is MHTML, as browsers and Word save it.
func Format() content.Format {
	return content.Format{Name: "MHTML", Extensions: []string{".mht", ".mhtml"}, Read: read}
}

// read takes no label from the file's header, whose date is the day of saving.
func read(_ context.Context, file content.File) (*content.Content, error) {
	message, err := eml.Parse(file.Data)
	pages := pagesOf(message)
	if err != nil || len(pages) == 0 || pages[0].Err != nil {
		return nil, content.Unreadable("broken MHTML: no whole page in it")
	}
	c, err := file.ReadInner(content.File{Name: "page.html", ContentType: pages[0].ContentType, Data: pages[0].Data})
	if err != nil {
		return nil, err
	}
	// The other pages are its frames, or the sheets of a workbook.
	for i, page := range pages[1:] {
		number := strconv.Itoa(i + 1)
		if _, err := file.AddInner(c.Root, page.Inner("frame "+number, "Frame "+number)); err != nil {
			return nil, err
		}
	}
	if c.Page != nil && content.InkIn(cmp.Or(c.Page.Subject, c.Root)) == 0 {
		c.Page = nil
	}
	return c, nil
}

func pagesOf(p eml.Part) (pages []eml.Part) {
	if p.Type == "text/html" {
		return []eml.Part{p}
	}
	for _, part := range p.Parts {
		pages = append(pages, pagesOf(part)...)
	}
	return pages
}
