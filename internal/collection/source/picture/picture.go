// Package picture reads a scan, a screenshot or a photograph of text, through tesseract.
package picture

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"strings"

	_ "golang.org/x/image/webp" // imaging registers the other formats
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
	all := &pages{data: file.Data, tiff: directories(file.Data)}
	if all.Count() > ocr.MaxPages {
		return nil, content.Unreadable("a TIFF of more than %d pages", ocr.MaxPages)
	}
	c := &content.Content{Root: content.NewRoot(), Partial: !ocr.Installed()}
	if c.Partial {
		c.Unread = []content.Unread{{Place: "its words", Reason: ocr.Advice}}
	}
	for number := 1; number <= all.Count(); number++ {
		var lines []ocr.Line
		p, err := all.page(number)
		if err == nil && !c.Partial {
			lines, err = p.lines(ctx)
		}
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		addPage(c.Root, number, p.Image, lines)
	}
	return c, nil
}

// addPage writes what was read on a page. Picture is nil if only tesseract can decode it.
func addPage(root *html.Node, number int, picture image.Image, lines []ocr.Line) {
	words, doubted := 0, 0
	for _, line := range lines {
		words, doubted = words+len(line.Words), doubted+strings.Count(strings.Join(cellsOf(line), " "), ocr.Unknown)
	}
	if words-doubted < fewestWords || words <= 2*doubted {
		addMark(root, number, nil)
		return
	}
	if picture != nil && showsDrawing(picture, lines) {
		var labels []string
		labels, lines = takeLabels(lines)
		addMark(root, number, labels)
	}
	var paragraph *html.Node
	for i, line := range lines {
		if i == 0 || line.Paragraph != lines[i-1].Paragraph || len(cellsOf(line)) > 1 || len(cellsOf(lines[i-1])) > 1 { // a row does not run on
			paragraph = content.Add(root, "p")
			content.MarkOCR(paragraph)
			content.SetPage(paragraph, number)
		}
		content.AddText(paragraph, strings.ReplaceAll(strings.Join(cellsOf(line), " "), ocr.Unknown, text.Gap)+" ")
	}
}

func addMark(root *html.Node, number int, labels []string) {
	picture := content.AddPicture(root, "")
	content.SetPage(picture, number)
	content.SetBox(picture, content.WholePage)
	if content.SetLooseWords(picture, labels); labels != nil {
		content.MarkOCR(picture)
	}
}

// showsDrawing reports whether a fiftieth of a picture is neither background nor words.
func showsDrawing(picture image.Image, lines []ocr.Line) bool {
	grey := image.NewGray(picture.Bounds())
	draw.Draw(grey, grey.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(grey, grey.Rect, picture, grey.Rect.Min, draw.Over)
	drawn := ocr.Drawn(grey, lines)
	return drawn != nil && 50*len(drawn)*drawn[0].Dx()*drawn[0].Dy() > len(grey.Pix)
}

// takeLabels parts the labels of a page from its sentences and from the rows of its tables.
func takeLabels(lines []ocr.Line) (labels []string, rest []ocr.Line) {
	const wordsInProse, fewestRows = 6, 3
	for start, end := 0, 0; start < len(lines); start = end {
		columns, longest := len(cellsOf(lines[start])), 0
		for ; end < len(lines) && len(cellsOf(lines[end])) == columns && (columns > 1 || lines[end].Paragraph == lines[start].Paragraph); end++ {
			longest = max(longest, len(lines[end].Words))
		}
		if columns == 1 && longest >= wordsInProse || columns > 1 && end-start >= fewestRows {
			rest = append(rest, lines[start:end]...)
			continue
		}
		for _, line := range lines[start:end] {
			labels = append(labels, cellsOf(line)...)
		}
	}
	return labels, rest
}

// cellsOf cuts a line at the gaps between columns.
func cellsOf(line ocr.Line) (cells []string) {
	for i, word := range line.Words {
		if i == 0 || word.Left-line.Words[i-1].Left-line.Words[i-1].Width > 2*line.Height {
			cells = append(cells, word.Text)
		} else {
			cells[len(cells)-1] += " " + word.Text
		}
	}
	return cells
}
