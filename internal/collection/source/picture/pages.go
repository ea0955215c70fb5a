package picture

import (
	"bytes"
	"context"
	"image"
	"net/http"

	"github.com/disintegration/imaging"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
)

// page is a picture as a file of one page. Of a TIFF with several, Go decodes only the first.
type page struct {
	image.Image
	ctx  context.Context
	data []byte
}

func openPages(ctx context.Context, file content.File) (content.Pages, error) {
	p, err := decode(ctx, file.Data)
	if err == nil && p.Image == nil {
		err = content.Unreadable("a picture that cannot be shown; save it as PNG")
	}
	return p, err
}

// decode turns a photograph as its Exif says, for tesseract too. The Image is nil for the kinds of TIFF that only tesseract reads.
func decode(ctx context.Context, data []byte) (page, error) {
	if _, err := measure(bytes.NewReader(data)); err != nil {
		return page{}, err
	}
	picture, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return page{nil, ctx, data}, nil
	} else if _, isRedrawn := picture.(*image.NRGBA); isRedrawn && http.DetectContentType(data) == "image/jpeg" {
		var turned bytes.Buffer
		err = imaging.Encode(&turned, picture, imaging.JPEG)
		data = turned.Bytes()
	}
	return page{picture, ctx, data}, err
}

func (page) Count() int { return 1 }
func (page) Close()     {}

func (p page) Words(int) ([]content.Word, error) {
	lines, err := ocr.Read(p.ctx, p.data, "--psm", "1")
	return ocr.WordsOf(lines, p.Bounds().Size()), err
}

// Size is twice the picture's own, which makes small type easier to read.
func (p page) Size(int) (image.Point, error) { return p.Bounds().Size().Mul(2), nil }

func (p page) Draw(_ int, size image.Point, part image.Rectangle) (*image.RGBA, error) {
	drawn, own := image.NewRGBA(part), p.Bounds()
	draw.Draw(drawn, part, image.White, image.Point{}, draw.Src)
	scale := f64.Aff3{float64(size.X) / float64(own.Dx()), 0, 0, 0, float64(size.Y) / float64(own.Dy()), 0}
	draw.BiLinear.Transform(drawn, scale, p.Image, own, draw.Over, nil)
	return drawn, nil
}
