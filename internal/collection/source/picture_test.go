package source

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
)

func notice(t *testing.T, width int, words string) *image.Gray {
	page := image.NewGray(image.Rect(0, 0, width, 200))
	draw.Draw(page, page.Bounds(), image.White, image.Point{}, draw.Src)
	face := get(opentype.NewFace(get(opentype.Parse(goregular.TTF))(t), &opentype.FaceOptions{Size: 32, DPI: 72}))(t)
	(&font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(20, 100)}).DrawString(words)
	return page
}

func asPNG(t *testing.T, picture image.Image) string {
	var out bytes.Buffer
	must(t, png.Encode(&out, picture))
	return out.String()
}

func TestPicturesOfTextAreReadAndOthersNamed(t *testing.T) {
	if !ocr.Installed() {
		t.Skip("needs tesseract")
	}
	const words = "The harbour closes at nine."
	sky := image.NewGray(image.Rect(0, 0, 800, 200))
	for i := range sky.Pix {
		sky.SetGray(i%800, i/800, color.Gray{Y: uint8(i % 800 * 255 / 800)})
	}
	var plain bytes.Buffer
	must(t, jpeg.Encode(&plain, notice(t, 800, words), nil))
	const exif = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x82\x9a\x00\x05\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00"
	byCamera := plain.String()[:2] + exif + plain.String()[2:]
	corpus, skipped := loadTree(t, map[string]string{
		"scan.png": asPNG(t, notice(t, 800, words)), "camera.jpg": byCamera, "named.jpg": byCamera, "icon.png": asPNG(t, notice(t, 500, words)),
		"logo.png": asPNG(t, notice(t, 800, "Harbour")), "sky.png": asPNG(t, sky), "list.png": "scan.png\n",
	}, "d/named.jpg")
	wantText(t, names(corpus), "d/named.jpg, d/scan.png")
	for _, d := range corpus.Documents {
		wantText(t, d.Text, "\f\n\fOCR\n"+words+"\n")
	}
	wantText(t, strings.ReplaceAll(skipped, "a photograph or small picture", "no page"),
		"d/camera.jpg: no page\nd/icon.png: no page\nd/list.png: broken picture\nd/logo.png: no text\nd/sky.png: no page\n")
}

func TestAPictureNeedsTesseract(t *testing.T) {
	t.Setenv("PATH", "")
	scan := asPNG(t, notice(t, 800, "Words"))
	corpus, skipped := loadTree(t, map[string]string{"a.png": scan})
	wantText(t, body(corpus.Documents[0]), "[picture]")
	if !strings.HasPrefix(skipped, "d/a.png (its words): install tesseract") {
		t.Errorf("skipped: %q", skipped)
	}
	_, err := convertFile(t.Context(), content.File{Name: "a.png", Data: []byte(scan)})
	wantUnreadable(t, err, "install tesseract")
	c := get(extract(t.Context(), content.File{Name: "a.zip", Data: []byte(zipped(t, map[string]string{"a.txt": "Text.", "b.png": scan}))}))(t)
	if !c.Partial {
		t.Error("the archive would be cached without its scan")
	}
}

func TestAPhotographIsTurnedAsItsExifSays(t *testing.T) {
	const words = "The harbour closes at nine."
	var onItsSide bytes.Buffer
	must(t, jpeg.Encode(&onItsSide, imaging.Rotate90(notice(t, 800, words)), nil))
	const turnRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	photo := []byte(onItsSide.String()[:2] + turnRight + onItsSide.String()[2:])
	pages, _, err := OpenPages(t.Context(), "a.jpg", photo)
	must(t, err)
	if size := get(pages.Size(1))(t); size.X != 4*size.Y {
		t.Errorf("it is shown as %v", size)
	}
	if !ocr.Installed() {
		t.Skip("needs tesseract")
	}
	wantText(t, body(get(Read(t.Context(), "a.jpg", photo))(t)), words)
	if first := get(pages.Words(1))(t)[0]; first.Text != "The" || first.Box.Right > .2 || first.Box.Bottom > .6 {
		t.Errorf("its first word is %+v", first)
	}
}

// asTIFF stores each picture uncompressed, as a page.
func asTIFF(pictures ...image.Image) []byte {
	file, link := []byte("II*\x00\x00\x00\x00\x00"), 4
	for _, picture := range pictures {
		grey := image.NewGray(picture.Bounds())
		draw.Draw(grey, grey.Rect, picture, image.Point{}, draw.Src)
		start := len(file)
		file = append(file, grey.Pix...)
		binary.LittleEndian.PutUint32(file[link:], uint32(len(file)))
		tags := [][2]int{{256, grey.Rect.Dx()}, {257, grey.Rect.Dy()}, {258, 8}, {259, 1}, {262, 1}, {273, start}, {278, grey.Rect.Dy()}, {279, len(grey.Pix)}}
		file = binary.LittleEndian.AppendUint16(file, uint16(len(tags)))
		for _, tag := range tags {
			file, _ = binary.Append(file, binary.LittleEndian, []uint32{uint32(tag[0]) | 4<<16, 1, uint32(tag[1])})
		}
		file, link = append(file, 0, 0, 0, 0), len(file)
	}
	return file
}

func TestEachPageOfATIFFIsReadAndShown(t *testing.T) {
	const first, last = "The harbour closes at nine.", "The ferry leaves at six."
	chart := image.NewGray(image.Rect(0, 0, 600, 600))
	draw.Draw(chart, image.Rect(100, 100, 300, 500), image.White, image.Point{}, draw.Src)
	fax := asTIFF(notice(t, 800, first), chart, notice(t, 800, last))
	pages, _, err := OpenPages(t.Context(), "a.tif", fax)
	must(t, err)
	if size := get(pages.Size(2))(t); pages.Count() != 3 || size.X != size.Y {
		t.Errorf("%d pages, and the second is %v", pages.Count(), size)
	}
	_, err = Read(t.Context(), "a.tif", asTIFF(slices.Repeat([]image.Image{image.NewGray(image.Rect(0, 0, 2, 2))}, 501)...))
	wantUnreadable(t, err, "500 pages")
	if !ocr.Installed() {
		t.Skip("needs tesseract")
	}
	var got []string
	for block := range get(Read(t.Context(), "a.tif", fax))(t).Blocks() {
		if block.Page > 0 {
			got = append(got, fmt.Sprint(block.Page, " ", block.Text))
		}
	}
	wantText(t, strings.Join(got, "\n"), "1 "+first+"\n2 [picture]\n3 "+last)
	if words := get(pages.Words(3))(t); len(words) != 5 || words[1].Text != "ferry" {
		t.Errorf("the last page's words are %+v", words)
	}
}
