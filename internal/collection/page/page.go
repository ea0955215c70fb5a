// Package page shows a page of a file as a picture, and finds where a quote is on it.
//
// The pages of a presentation are its slides, of which the hidden ones are counted but never shown. Those of a
// Word file are as LibreOffice prints it, without hidden text or comments, and can differ from one machine to another.
package page

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/png"
	"math"
	"slices"

	"compendium/internal/collection/source"
	"compendium/internal/collection/source/content"
)

// Box is a part of a page as it is shown. The zero Box stands for all of it.
type Box = content.Box

// longSide, in pixels, is about the most that models take without scaling a picture down.
const longSide = 1500

// CanShow reports, by a file's name alone, whether its pages can be pictured on this machine.
func CanShow(name string) bool { return source.HasPages(name) }

// PNG returns page n of a file, from 1, or a part of that page. Whatever is wrong with the file, n or part is a [source.UnreadableError].
func PNG(ctx context.Context, name string, data []byte, n int, part Box) ([]byte, error) {
	f, err := Open(ctx, name, data)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.PNG(n, part)
}

// File is open for several pictures, in one goroutine. Only a few can be open at a time, so close one before opening the next.
type File struct {
	ctx    context.Context
	pages  content.Pages
	slides []int
	words  map[int][]word
}

// Open takes some seconds for slides and Word files.
func Open(ctx context.Context, name string, data []byte) (*File, error) {
	pages, slides, err := source.OpenPages(ctx, name, data)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return &File{ctx: ctx, pages: pages, slides: slides, words: map[int][]word{}}, nil
}

// Close frees the file's memory.
func (f *File) Close() { f.pages.Close() }

// Count is the number of the last page that can be shown.
func (f *File) Count() int {
	if f.slides != nil {
		return slices.Max(f.slides)
	}
	return f.pages.Count()
}

// printed returns where page n is among the pages that are shown.
func (f *File) printed(n int) (int, error) {
	switch {
	case n < 1 || n > f.Count():
		return 0, content.Unreadable("no page %d to show; its pages are 1 to %d", n, f.Count())
	case f.slides == nil:
		return n, nil
	case !slices.Contains(f.slides, n):
		return 0, content.Unreadable("slide %d is hidden", n)
	}
	return slices.Index(f.slides, n) + 1, nil
}

// Size is that of page n in pixels, at the finest that it is drawn.
func (f *File) Size(n int) (image.Point, error) {
	n, err := f.printed(n)
	if err != nil {
		return image.Point{}, err
	}
	return f.pages.Size(n)
}

// PNG is [PNG] for a file that is open.
func (f *File) PNG(n int, part Box) ([]byte, error) {
	picture, err := f.draw(n, part, longSide)
	if err != nil {
		return nil, err
	}
	return encode(picture, png.BestSpeed) // a review may draw hundreds, and packing takes longer than drawing
}

func encode(picture image.Image, level png.CompressionLevel) ([]byte, error) {
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: level}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}

// draw makes the longer side of a part as many pixels long, or fewer if the page has no more to show.
func (f *File) draw(n int, part Box, pixels float64) (*image.RGBA, error) {
	part = cmp.Or(part, Box{Right: 1, Bottom: 1})
	part = Box{Left: max(part.Left, 0), Top: max(part.Top, 0), Right: min(part.Right, 1), Bottom: min(part.Bottom, 1)}
	finest, err := f.Size(n)
	if err != nil {
		return nil, cmp.Or(f.ctx.Err(), err)
	}
	width, height := (part.Right-part.Left)*float64(finest.X), (part.Bottom-part.Top)*float64(finest.Y)
	if isRegion := width >= 1 && height >= 1; !isRegion {
		return nil, content.Unreadable("no such part of a page; give left, top, right and bottom from 0 to 1, with left less than right and top less than bottom")
	}
	scale := min(1, pixels/max(width, height))
	size := image.Pt(int(math.Ceil(scale*float64(finest.X))), int(math.Ceil(scale*float64(finest.Y))))
	n, _ = f.printed(n) // Size has checked it
	picture, err := f.pages.Draw(n, size, inPixels(part, size))
	return picture, cmp.Or(f.ctx.Err(), err)
}

// inPixels returns the pixels that a part of a page of some size touches.
func inPixels(b Box, size image.Point) image.Rectangle {
	x, y := float64(size.X), float64(size.Y)
	return image.Rect(int(b.Left*x), int(b.Top*y), int(math.Ceil(b.Right*x)), int(math.Ceil(b.Bottom*y)))
}
