package ocr

import (
	"image"
	"slices"
)

// Patch is a small square of a picture, and its mean shade.
type Patch struct {
	image.Rectangle
	Shade uint8
}

// Drawn returns the patches of a picture that show more than its background, rules and the words that were read.
// Those at its edge are left out, since a scanner's shadow falls there.
func Drawn(picture *image.Gray, lines []Line) (drawn []Patch) {
	const patchesAcross, samples, contrast = 64, 8, 48
	whole := picture.Bounds()
	step := max(max(whole.Dx(), whole.Dy())/patchesAcross/samples, 1)
	side := step * samples
	var words []image.Rectangle
	for _, line := range lines {
		for _, w := range line.Words {
			if w.Text != Unknown {
				words = append(words, image.Rect(int(w.Left), int(line.Top), int(w.Left+w.Width), int(line.Top+line.Height)).Inset(-step))
			}
		}
	}
	var shades [256]int
	for i := 0; i < len(picture.Pix); i += 61 {
		shades[picture.Pix[i]]++
	}
	background := slices.Index(shades[:], slices.Max(shades[:]))
	differ := func(a, b int) int { return min(max(a-b, b-a)/contrast, 1) }
	for y := whole.Min.Y + 2*side; y+3*side <= whole.Max.Y; y += side {
		for x := whole.Min.X + 2*side; x+3*side <= whole.Max.X; x += side {
			// A rule changes the shade in one direction only.
			sum, across, down := 0, 0, 0
			for i := range samples * samples {
				at := picture.PixOffset(x+i%samples*step, y+i/samples*step)
				shade := int(picture.Pix[at])
				sum, across, down = sum+shade, across+differ(shade, int(picture.Pix[at+step])), down+differ(shade, int(picture.Pix[at+step*picture.Stride]))
			}
			p := Patch{image.Rect(x, y, x+side, y+side), uint8(sum / (samples * samples))}
			if (min(across, down) >= samples/2 || differ(int(p.Shade), background) > 0) && !slices.ContainsFunc(words, p.Overlaps) {
				drawn = append(drawn, p)
			}
		}
	}
	return drawn
}
