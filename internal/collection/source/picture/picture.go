// Package picture reads a scan, a screenshot or a photograph of text, through tesseract.
package picture

import (
	"bytes"
	"cmp"
	"context"
	_ "image/jpeg" // each of these registers its format
	_ "image/png"
	"strings"

	_ "golang.org/x/image/bmp" // as above
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
)

// Format is the pictures that scanners, cameras and screens make.
func Format() content.Format {
	return content.Format{
		Name: "PNG, JPEG, TIFF, BMP, WebP", Extensions: strings.Fields(".png .jpg .jpeg .tif .tiff .bmp .webp"),
		Binary: true, LocalOnly: true, Incidental: true, Screen: screen, Read: read, OpenPages: openPages,
	}
}

const (
	maxPixels = 64_000_000
	// fewestWords is more than a logo has, or than tesseract finds by chance in a photograph.
	fewestWords = 4
)

func read(ctx context.Context, file content.File) (*content.Content, error) {
	if _, err := measure(bytes.NewReader(file.Data)); err != nil {
		return nil, err
	}
	if !ocr.Installed() {
		return nil, &content.UnreadableError{Reason: "a picture; " + ocr.Advice, NeedsProgram: true}
	}
	lines, err := ocr.Read(ctx, file.Data, "--psm", "1") // which turns the page upright
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	c := &content.Content{Root: content.NewRoot()}
	var paragraph *html.Node
	sure, doubted := 0, 0
	for i, line := range lines {
		if i == 0 || line.Paragraph != lines[i-1].Paragraph || isRow(line) || isRow(lines[i-1]) {
			paragraph = content.Add(c.Root, "p")
			content.MarkOCR(paragraph)
			content.SetPage(paragraph, line.Page)
		}
		for _, word := range line.Words {
			if word.Text == ocr.Unknown {
				word.Text, doubted = text.Gap, doubted+1
			} else {
				sure++
			}
			content.AddText(paragraph, word.Text+" ")
		}
	}
	if sure < fewestWords || sure <= doubted {
		c.Root = content.NewRoot()
	}
	return c, nil
}

// isRow matches a line with a gap between columns in it, which must not run on into the next.
func isRow(line ocr.Line) bool {
	for i := 1; i < len(line.Words); i++ {
		if before := line.Words[i-1]; line.Words[i].Left-before.Left-before.Width > 2*line.Height {
			return true
		}
	}
	return false
}
