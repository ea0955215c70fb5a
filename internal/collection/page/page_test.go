package page

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"compendium/internal/collection/source/content"
	"compendium/internal/testenv"
)

func get[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// pdfOf has a page of 600 by 800 points for each stream of drawing, with these entries in its dictionary.
func pdfOf(entries string, pages ...string) []byte {
	var kids, objects string
	for i, s := range pages {
		kids += fmt.Sprintf("%d 0 R ", 10+2*i)
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]%s/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>endobj\n", 10+2*i, entries, 11+2*i)
		objects += fmt.Sprintf("%d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 11+2*i, len(s), s)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count %d/Kids[%s]>>endobj\n"+
		"3 0 obj<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>endobj\n%strailer<</Root 1 0 R>>\n", len(pages), kids, objects)
}

func decoded(t *testing.T, data []byte) image.Image { return get(png.Decode(bytes.NewReader(data)))(t) }

// colourAt names the colour at a place that is given in fractions.
func colourAt(picture image.Image, x, y float64) string {
	r, g, b, _ := picture.At(int(x*float64(picture.Bounds().Dx())), int(y*float64(picture.Bounds().Dy()))).RGBA()
	return []string{"black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"}[r>>15<<2|g>>15<<1|b>>15]
}

const redTopLeft = "1 0 0 rg 0 400 300 400 re f"

func TestAPageWholeAndCut(t *testing.T) {
	data := pdfOf("", "", redTopLeft)
	whole := decoded(t, get(PNG(t.Context(), "a.pdf", data, 2, Box{}))(t))
	if size := whole.Bounds().Size(); size != image.Pt(1125, 1500) || colourAt(whole, .25, .25) != "red" || colourAt(whole, .75, .25) != "white" {
		t.Errorf("the page is %v, %s and %s", size, colourAt(whole, .25, .25), colourAt(whole, .75, .25))
	}
	cut := decoded(t, get(PNG(t.Context(), "no name", data, 2, Box{Left: .25, Top: .4, Right: .75, Bottom: .6}))(t))
	if width := cut.Bounds().Dx(); width < 1500 || width > 1502 || colourAt(cut, .45, .45) != "red" || colourAt(cut, .55, .45) != "white" || colourAt(cut, .45, .55) != "white" {
		t.Errorf("the cut is %v, or shows another part", cut.Bounds())
	}
	turned := decoded(t, get(PNG(t.Context(), "a.pdf", pdfOf("/Rotate 90", redTopLeft), 1, Box{}))(t))
	if turned.Bounds().Dx() != 1500 || colourAt(turned, .75, .25) != "red" {
		t.Error("a rotated page is not as it is shown")
	}
}

func TestWhatCannotBeShownSaysWhy(t *testing.T) {
	data := pdfOf("", "")
	for _, c := range []struct {
		name, data string
		n          int
		part       Box
		want       string
	}{
		{"a.pdf", string(data), 2, Box{}, "its pages are 1 to 1"},
		{"a.pdf", string(data), 0, Box{}, "no page 0"},
		{"a.pdf", string(data), 1, Box{Left: .5, Right: .4, Bottom: 1}, "no such part"},
		{"a.pdf", string(data), 1, Box{Left: math.NaN(), Right: .4, Bottom: 1}, "no such part"},
		{"a.pdf", "%PDF-1.4", 1, Box{}, "broken PDF"},
		{"a.png", "words", 1, Box{}, "broken picture"},
		{"a.md", "words", 1, Box{}, "no pages"},
		{"https://example.org/a.docx", "PK", 1, Box{}, "no pages"},
	} {
		if _, err := PNG(t.Context(), c.name, []byte(c.data), c.n, c.part); !content.IsUnreadable(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, page %d: %v, want %q", c.name, c.n, err, c.want)
		}
	}
	t.Setenv("PATH", "")
	if !CanShow("a.PDF") || !CanShow("a.jpg") || CanShow("a.xlsx") || CanShow("a") {
		t.Error("CanShow is wrong")
	}
}

func redPicture(t *testing.T) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 400, 200))
	draw.Draw(picture, image.Rect(200, 0, 400, 200), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	var data bytes.Buffer
	get(0, png.Encode(&data, picture))(t)
	return data.Bytes()
}

func TestAPictureIsAPageOnWhite(t *testing.T) {
	cut := decoded(t, get(PNG(t.Context(), "a.png", redPicture(t), 1, Box{Left: .25, Right: 1, Bottom: .5}))(t))
	if cut.Bounds().Size() != image.Pt(600, 200) || colourAt(cut, .3, .5) != "white" || colourAt(cut, .4, .5) != "red" {
		t.Errorf("the cut is %v, %s and %s", cut.Bounds(), colourAt(cut, .3, .5), colourAt(cut, .4, .5))
	}
}

// office has LibreOffice save a flat OpenDocument file in another format.
func office(t *testing.T, kind, styles, body, format string) []byte {
	const ns = "urn:oasis:names:tc:opendocument:xmlns:"
	dir, name := t.TempDir(), map[string]string{"text": "a.fodt", "presentation": "a.fodp"}[kind]
	get(0, os.WriteFile(filepath.Join(dir, name), []byte(`<?xml version="1.0"?><office:document xmlns:office="`+ns+`office:1.0" xmlns:text="`+ns+`text:1.0" xmlns:draw="`+ns+
		`drawing:1.0" xmlns:svg="`+ns+`svg-compatible:1.0" xmlns:style="`+ns+`style:1.0" xmlns:presentation="`+ns+`presentation:1.0" xmlns:xlink="http://www.w3.org/1999/xlink" `+
		`office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.`+kind+`"><office:automatic-styles>`+styles+`</office:automatic-styles><office:body><office:`+kind+`>`+
		body+`</office:`+kind+`></office:body></office:document>`), 0o600))(t)
	command := exec.Command(testenv.Program(t, "soffice"), "-env:UserInstallation=file://"+dir+"/profile", "--headless", "--convert-to", format, name)
	command.Dir = dir
	get(0, command.Run())(t)
	return get(os.ReadFile(filepath.Join(dir, "a."+format)))(t)
}

func opened(t *testing.T, name string, data []byte) *File {
	f := get(Open(t.Context(), name, data))(t)
	t.Cleanup(f.Close)
	return f
}

func textOn(t *testing.T, f *File, n int) (s string) {
	for _, w := range get(f.pages.Words(get(f.printed(n))(t)))(t) {
		s += w.Text + " "
	}
	return strings.TrimSpace(s)
}

func TestSlidesKeepTheirNumbersAndHiddenOnesAreNotShown(t *testing.T) {
	slide := func(style, words string) string {
		return `<draw:page draw:style-name="` + style + `"><draw:frame svg:x="2cm" svg:y="2cm" svg:width="9cm" svg:height="3cm"><draw:text-box><text:p>` + words + `</text:p></draw:text-box></draw:frame></draw:page>`
	}
	hidden := `<style:style style:name="h" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>`
	for _, format := range []string{"pptx", "odp"} {
		f := opened(t, "a."+format, office(t, "presentation", hidden, slide("", "One")+slide("h", "Two")+slide("", "")+slide("", "Four"), format))
		if _, err := f.PNG(2, Box{}); err == nil || err.Error() != "slide 2 is hidden" || textOn(t, f, 4) != "Four" || f.Count() != 4 {
			t.Errorf("%s: slide 2: %v; slide 4 of %d: %q", format, err, f.Count(), textOn(t, f, 4))
		}
	}
}

func TestAWordFileShowsNothingHiddenOrLinked(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.png")
	get(0, os.WriteFile(other, redPicture(t), 0o600))(t)
	hidden := `<style:style style:name="h" style:family="text"><style:text-properties text:display="none"/></style:style>`
	body := `<text:p><draw:frame text:anchor-type="as-char" svg:width="15cm" svg:height="15cm"><draw:image xlink:href="file://` + other + `" xlink:type="simple"/></draw:frame></text:p>` +
		`<text:p>Tugs pay <text:span text:style-name="h">secretly </text:span>five.<office:annotation><text:p>Remark</text:p></office:annotation></text:p>`
	for _, format := range []string{"docx", "odt"} {
		data := office(t, "text", hidden, body, format)
		parts := get(zip.NewReader(bytes.NewReader(data), int64(len(data))))(t)
		if links := get(fs.ReadFile(parts, map[string]string{"docx": "word/_rels/document.xml.rels", "odt": "content.xml"}[format]))(t); !bytes.Contains(links, []byte("other.png")) {
			t.Errorf("the %s has lost its link", format)
		}
		f := opened(t, "a."+format, data)
		if words, linked := textOn(t, f, 1), colourAt(decoded(t, get(f.PNG(1, Box{}))(t)), .65, .3); words != "Tugs pay five." || linked == "red" {
			t.Errorf("%s shows %q, and %s where a picture is linked", format, words, linked)
		}
	}
}
