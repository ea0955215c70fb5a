package source

import (
	"context"
	"path"
	"strings"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/legacy"
	"compendium/internal/collection/source/pdf"
	"compendium/ledger"
)

// printFilter is empty unless LibreOffice can lay a file out. It is given nothing from the web.
func printFilter(format *content.Format, name string) string {
	if ledger.IsWeb(name) {
		return ""
	}
	return format.PrintFilters[strings.ToLower(path.Ext(name))]
}

// HasPages reports whether [OpenPages] can open a file of this name.
func HasPages(name string) bool {
	format := formatOfName(name)
	return format != nil && (format.OpenPages != nil || printFilter(format, name) != "" && legacy.Installed())
}

// OpenPages opens a file to be looked at. If it is a presentation, slides has the number of the slide that each page shows.
func OpenPages(ctx context.Context, name string, data []byte) (_ content.Pages, slides []int, err error) {
	file := content.File{Name: name, Data: data}
	format := formatOf(file)
	filter := printFilter(format, name)
	switch {
	case format.OpenPages != nil:
		pages, err := format.OpenPages(ctx, file)
		return pages, nil, err
	case filter == "":
		return nil, nil, unreadable("of a format that has no pages to show; PDFs and pictures have, as do local slides and Word files")
	case !legacy.Installed():
		return nil, nil, &UnreadableError{Reason: "slides or a Word file; install LibreOffice to see its pages, or save it as PDF", NeedsProgram: true}
	}
	// Reading it first keeps from LibreOffice what is past our limits.
	if slides, err = withContent(ctx, file, func(c *content.Content) ([]int, error) { return content.Slides(c.Root), nil }); err != nil {
		return nil, nil, err
	}
	if data, err = legacy.Print(ctx, data, filter); err != nil {
		return nil, nil, err
	}
	pages, err := pdf.Format().OpenPages(ctx, content.File{Data: data})
	if err == nil && slides != nil && len(slides) != pages.Count() {
		pages.Close()
		return nil, nil, unreadable("a presentation in which LibreOffice finds other slides than we do; save it as PDF")
	}
	return pages, slides, err
}
