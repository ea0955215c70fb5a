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

// pages is a picture as a file of one page, or a TIFF of several.
type pages struct {
	ctx  context.Context
	data []byte
	tiff []directory
	// last is the page that was decoded last, and number is its number.
	last   page
	number int
}

// page is one picture, and the file that has only it.
type page struct {
	image.Image
	data []byte
}

func openPages(ctx context.Context, file content.File) (content.Pages, error) {
	p := &pages{ctx: ctx, data: file.Data, tiff: directories(file.Data)}
	_, err := p.Size(1)
	return p, err
}

func (p *pages) Count() int { return max(len(p.tiff), 1) }
func (*pages) Close()       {}

func (p *pages) page(number int) (_ page, err error) {
	if number != p.number {
		data := p.data
		if len(p.tiff) > 1 {
			data = p.tiff[number-1].alone(data)
		}
		if p.last, err = decode(data); err != nil {
			number = 0
		}
		p.number = number
	}
	return p.last, err
}

func (p *pages) shown(number int) (page, error) {
	one, err := p.page(number)
	if err == nil && one.Image == nil {
		err = content.Unreadable("a picture that cannot be shown; save it as PNG")
	}
	return one, err
}

// decode turns a photograph as its Exif says, for tesseract too. The Image is nil for the kinds of TIFF that only tesseract reads.
func decode(data []byte) (page, error) {
	if _, err := measure(bytes.NewReader(data)); err != nil {
		return page{}, err
	}
	picture, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return page{nil, data}, nil
	} else if _, isRedrawn := picture.(*image.NRGBA); isRedrawn && http.DetectContentType(data) == "image/jpeg" {
		var turned bytes.Buffer
		err = imaging.Encode(&turned, picture, imaging.JPEG)
		data = turned.Bytes()
	}
	return page{picture, data}, err
}

func (p *pages) Words(number int) ([]content.Word, error) {
	one, err := p.shown(number)
	if err != nil {
		return nil, err
	}
	lines, err := one.lines(p.ctx)
	return ocr.WordsOf(lines, one.Bounds().Size()), err
}

// lines has tesseract turn the page upright, and read it.
func (p page) lines(ctx context.Context) ([]ocr.Line, error) {
	return ocr.Read(ctx, p.data, "--psm", "1")
}

// Size is twice the picture's own, which makes small type easier to read.
func (p *pages) Size(number int) (image.Point, error) {
	one, err := p.shown(number)
	if err != nil {
		return image.Point{}, err
	}
	return one.Bounds().Size().Mul(2), nil
}

func (p *pages) Draw(number int, size image.Point, part image.Rectangle) (*image.RGBA, error) {
	one, err := p.shown(number)
	if err != nil {
		return nil, err
	}
	drawn, own := image.NewRGBA(part), one.Bounds()
	draw.Draw(drawn, part, image.White, image.Point{}, draw.Src)
	scale := f64.Aff3{float64(size.X) / float64(own.Dx()), 0, 0, 0, float64(size.Y) / float64(own.Dy()), 0}
	draw.BiLinear.Transform(drawn, scale, one.Image, own, draw.Over, nil)
	return drawn, nil
}
