package page

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
)

// Pages returns the pages that some spots are on, in order.
func Pages(spots []Spot) (pages []int) {
	for _, s := range spots {
		pages = append(pages, s.Page)
	}
	slices.Sort(pages)
	return slices.Compact(pages)
}

// Excerpt returns a small PNG of some spots, with the lit ones in yellow. All else on their pages is
// blank, and the space between their lines is closed up, so that it shows no words but theirs.
func (f *File) Excerpt(spots []Spot) ([]byte, error) {
	const shades, padding, margin = 8, 2, 10
	palette := make(color.Palette, 2*shades)
	for i := range shades {
		light := 255 - i*255/(shades-1)
		palette[i], palette[shades+i] = color.Gray{uint8(light)}, color.RGBA{uint8(light), uint8(light * 9 / 10), uint8(light / 2), 255}
	}
	excerpt := image.NewPaletted(image.Rect(0, 0, longSide, 2*longSide), palette)
	var used image.Rectangle
	for _, n := range Pages(spots) {
		whole, err := f.draw(n, Box{}, longSide)
		if err != nil {
			return nil, err
		}
		to, blank := used.Max.Y+margin, margin
		for y := range whole.Rect.Dy() {
			for _, s := range spots {
				at := inPixels(s.Box, whole.Rect.Size()).Inset(-padding).Intersect(whole.Rect)
				for x := at.Min.X; s.Page == n && at.Min.Y <= y && y < at.Max.Y && x < at.Max.X; x++ {
					shade := (255 - color.GrayModel.Convert(whole.RGBAAt(x, y)).(color.Gray).Y) / (256 / shades)
					if s.Role == Lit {
						shade += shades
					}
					excerpt.SetColorIndex(x, to, shade)
					used, blank = used.Union(image.Rect(x, to, x+1, to+1)), 0
				}
			}
			if blank++; blank <= margin {
				to++
			}
		}
	}
	return encode(excerpt.SubImage(used.Inset(-margin)), png.DefaultCompression)
}

// Thumbnail returns a part of a picture as a JPEG, of which a report can hold many.
func Thumbnail(ctx context.Context, name string, data []byte, part Box) ([]byte, error) {
	const pixels = 800
	f, err := Open(ctx, name, data)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var encoded bytes.Buffer
	picture, err := f.draw(1, part, pixels)
	if err == nil {
		err = jpeg.Encode(&encoded, picture, nil)
	}
	return encoded.Bytes(), err
}
