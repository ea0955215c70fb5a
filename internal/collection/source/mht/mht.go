// Package mht reads a web page that was saved as one file.
package mht

import (
	"context"
	"html"
	"strconv"
	"strings"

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
	pages := partsOf(message, "text/html")
	if err != nil || len(pages) == 0 || pages[0].Err != nil {
		return nil, content.Unreadable("broken MHTML: no whole page in it")
	}
	c, err := file.ReadInner(withSheets(pages[0], partsOf(message, "text/css")))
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
	if c.Page != nil && content.InkIn(c.Page.Subject) == 0 {
		c.Page = nil // all is in the frames
	}
	return c, nil
}

// withSheets points a page's links at the style sheets that were saved with it, since they may hide some of its text.
func withSheets(page eml.Part, sheets []eml.Part) content.File {
	var links []string
	saved := map[string][]byte{}
	for i, sheet := range sheets {
		name := "saved-" + strconv.Itoa(i) + ".css"
		links, saved[name] = append(links, `href="`+html.EscapeString(sheet.Header.Get("Content-Location"))+`"`, `href="`+name+`"`), sheet.Data
	}
	return content.File{
		Name: "page.html", ContentType: page.ContentType, Data: []byte(strings.NewReplacer(links...).Replace(string(page.Data))),
		ReadBeside: func(name string) []byte { return saved[name] },
	}
}

func partsOf(p eml.Part, mediaType string) (found []eml.Part) {
	if p.Type == mediaType {
		return []eml.Part{p}
	}
	for _, part := range p.Parts {
		found = append(found, partsOf(part, mediaType)...)
	}
	return found
}
