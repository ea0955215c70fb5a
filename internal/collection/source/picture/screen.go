package picture

import (
	"bufio"
	"bytes"
	"image"
	"image/color"
	"io"

	"compendium/internal/collection/source/content"
)

var errNoPage = content.Unreadable("a photograph or small picture; name the file itself to read any text in it")

// measure reads only a picture's header.
func measure(r io.Reader) (image.Config, error) {
	size, _, err := image.DecodeConfig(r)
	switch {
	case err != nil:
		return size, content.Unreadable("broken picture")
	case size.Width*size.Height > maxPixels:
		return size, content.TooMany(maxPixels, "pixels")
	}
	return size, nil
}

// screen spares a folder of logos and photographs the seconds that tesseract takes over each. It
// passes a picture that no camera took, that is large enough to hold lines of text, and that is mostly bare background.
func screen(_ string, r io.Reader) error {
	const headerBytes, leastWidth = 64 << 10, 600
	data := bufio.NewReaderSize(r, headerBytes)
	if header, _ := data.Peek(headerBytes); hasExposure(header) { // Peek fails on a shorter file, but returns it
		return errNoPage
	}
	var header bytes.Buffer
	switch size, err := measure(io.TeeReader(data, &header)); {
	case err != nil:
		return err
	case max(size.Width, size.Height) < leastWidth:
		return errNoPage
	}
	// Tesseract reads kinds of TIFF that Go does not.
	if picture, _, err := image.Decode(io.MultiReader(&header, data)); err == nil && !isMostlyBare(picture) {
		return errNoPage
	}
	return nil
}

// hasExposure looks for Exif's exposure time, which a camera records and a scanner does not, in either byte order.
func hasExposure(header []byte) bool {
	return bytes.Contains(header, []byte("\x82\x9a\x00\x05\x00\x00\x00\x01")) || bytes.Contains(header, []byte("\x9a\x82\x05\x00\x01\x00\x00\x00"))
}

// isMostlyBare reports whether most of a picture lies within one eighth of the range from black to white.
func isMostlyBare(picture image.Image) bool {
	const steps = 100
	var shades [16]int
	bounds := picture.Bounds()
	for i := range steps * steps {
		at := picture.At(bounds.Min.X+i%steps*bounds.Dx()/steps, bounds.Min.Y+i/steps*bounds.Dy()/steps)
		shades[color.GrayModel.Convert(at).(color.Gray).Y/16]++
	}
	for i := range shades[1:] {
		if shades[i]+shades[i+1] > steps*steps/2 {
			return true
		}
	}
	return false
}
