package source

import (
	"fmt"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/ocr"
	"compendium/ledger"
)

const aboutTides = "The tide is measured at each of the gates on every day of the year."

func fill(x, y, width, height int) string {
	return fmt.Sprintf("q 0.6 0.7 0.9 rg %d %d %d %d re f Q\n", x, y, width, height)
}

// gates prints a row for each of three gates, after whatever under paints there.
func gates(under func(y, value int) string) (page string) {
	for i, name := range []string{"North", "South", "Weir"} {
		y, value := 660-20*i, 80-25*i
		page += under(y, value) + at("R", 72, y, name) + at("R", 130, y, fmt.Sprint(value)) + at("R", 330, y, fmt.Sprint(100-value))
	}
	return at("R", 72, 740, aboutTides) + rule(715) + at("B", 72, 700, "The north gate is open most often") + page + rule(605)
}

func bars(y, value int) string { return fill(120, y-4, 2*value, 14) }

func looseWords(d Document) (words string) {
	for b := range text.Blocks(d.Text) {
		if b.Kind == text.Loose {
			words += b.Text
		}
	}
	return words
}

func TestABarChartIsAPictureWithLooseWords(t *testing.T) {
	const title = "The north gate is open most often"
	file := content.File{Name: "a.pdf", Data: []byte(drawn(gates(bars) + at("R", 72, 580, aboutTides)))}
	d := get(Read(t.Context(), file.Name, file.Data))(t)
	wantText(t, body(d), aboutTides+"\n"+title+"\n[picture: "+title+"]\nNorth • 80 • 20 • South • 55 • 45 • Weir • 30 • 70\n"+aboutTides)
	if b := d.Pictures[0].Box; b.Left > 72.0/600 || b.Right < 340.0/600 || b.Top > 93.0/800 || b.Top < 65.0/800 || b.Bottom < 184.0/800 || b.Bottom > 0.25 {
		t.Errorf("the box is %v", b)
	}
	if ledger.NewEvidence(d.Text).Has("South 55") || !ledger.NewEvidence(d.WithoutPictureMarks()[0]).Has("South 55") {
		t.Error("the labels must be no quote, except in an earlier release's report")
	}
	if markdown := get(convertFile(t.Context(), file))(t).Markdown; !strings.Contains(markdown, "\n[picture: "+title+"] "+text.LooseMark+"North • 80") {
		t.Errorf("converted to %q", markdown)
	}
}

func TestShadingMakesNoChartOfATable(t *testing.T) {
	for name, under := range map[string]func(y, value int) string{
		"stripes":            func(y, _ int) string { return fill(70, y-4, 350, 14) },
		"uneven stripes":     func(y, value int) string { return fill(70, y-4, 280+value, 14) },
		"cells":              func(y, value int) string { return fill(70, y-4, value, 14) + fill(70+value, y-4, 350-value, 14) },
		"a stepped header":   func(y, value int) string { return fill(120, y-4, 2*value, 20) },
		"blacked-out cells":  func(y, value int) string { return fmt.Sprintf("200 %d %d 12 re f\n", y-3, value) },
		"ticks":              func(y, _ int) string { return fmt.Sprintf("250 %d m 254 %d l 262 %d l S\n", y+4, y, y+10) },
		"a slanted backdrop": func(y, _ int) string { return fmt.Sprintf("q 0.9 g 60 %d m 420 690 l 420 600 l f Q\n", y-50) },
	} {
		if d := get(Read(t.Context(), "a.pdf", []byte(drawn(gates(under)))))(t); !strings.Contains(d.Text, "South | 55 | 45") {
			t.Errorf("%s: got %q", name, d.Text)
		}
	}
}

func TestALineChartLeavesItsCaptionAndTheTableBelow(t *testing.T) {
	const caption = "Figure 2. Tides by year."
	chart := "100 600 m 200 650 l 300 640 l 400 660 l S" + at("R", 80, 655, "9") + at("R", 80, 600, "3") + at("R", 100, 580, "2024") + at("R", 380, 580, "2025")
	table := cells(520, "Gate", "Neap", "Spring") + cells(508, "North", "6", "8") + cells(496, "South", "5", "7")
	d := get(Read(t.Context(), "a.pdf", []byte(drawn(at("R", 72, 740, aboutTides)+chart+at("R", 72, 560, caption+" They rose.")+table))))(t)
	wantText(t, d.Pictures[0].Description+" "+looseWords(d), caption+" 9 • 3 • 2024 • 2025")
	if !strings.Contains(d.Text, "| South | 5 | 7") || !ledger.NewEvidence(d.Text).Has("They rose.") {
		t.Errorf("got %q", d.Text)
	}
}

func TestWhatIsNoPictureHasNoMark(t *testing.T) {
	const roundBox = "80 600 m 400 600 l 405 600 405 600 405 605 c 405 695 l 405 700 405 700 400 700 c 80 700 l 75 700 75 700 75 695 c 75 605 l 75 600 75 600 80 600 c S"
	note := at("R", 90, 650, "Mind the gates.")
	for name, pages := range map[string][]string{
		"a box with round corners": {roundBox + note},
		"a logo":                   {"500 740 m 540 780 l 580 740 l f" + note},
		"the design of each page":  slices.Repeat([]string{"0 0 m 600 0 l 600 300 l f" + note}, 3),
	} {
		if d := get(Read(t.Context(), "a.pdf", []byte(drawn(pages...))))(t); d.Pictures != nil {
			t.Errorf("%s: got %q", name, d.Text)
		}
	}
}

func TestSlidesStayApart(t *testing.T) {
	slide := func(title string, lines ...string) string {
		return "BT/R 24 Tf 40 350 Td(" + title + ")Tj ET" + at("R", 40, 250, lines...)
	}
	deck := extras{page: "/MediaBox[0 0 720 405]"}.drawn(
		slide("The tide mill"),
		slide("Gates", "The gates are opened by the keeper at the", "turn of each tide and are shut again by the"),
		slide("Ponds", "north and south ponds hold the water"))
	d := wantBody(t, "a.pdf", deck, "# The tide mill\n# Gates\nThe gates are opened by the keeper at the turn of each tide and are shut again by the\n# Ponds\nnorth and south ponds hold the water")
	wantText(t, d.Title, "The tide mill")
}

func TestAPageThatHidesAllItsWordsIsAGap(t *testing.T) {
	hidden := "1 g" + at("R", 72, 700, slices.Repeat([]string{aboutTides}, 5)...)
	wantBody(t, "a.pdf", drawn(at("R", 72, 600, "Exhibit A")+hidden), "Exhibit A\n[unreadable]")
}

func TestAChartInAPictureFile(t *testing.T) {
	if !ocr.Installed() {
		t.Skip("needs tesseract")
	}
	page := image.NewGray(image.Rect(0, 0, 1200, 700))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	blank := asPNG(t, page)
	face := get(opentype.NewFace(get(opentype.Parse(goregular.TTF))(t), &opentype.FaceOptions{Size: 32, DPI: 72}))(t)
	for y, words := range map[int]string{80: aboutTides, 250: "North gate", 400: "South gate"} {
		(&font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(50, y)}).DrawString(words)
		if y > 80 {
			draw.Draw(page, image.Rect(300, y-60, 2*y+200, y+30), image.Black, image.Point{}, draw.Src)
		}
	}
	corpus, skipped := loadTree(t, map[string]string{"chart.png": asPNG(t, page), "named.png": blank, "other.png": blank}, "d/named.png")
	wantText(t, names(corpus)+"; "+skipped, "d/chart.png, d/named.png; d/other.png: no text\n")
	for _, d := range corpus.Documents {
		wantText(t, fmt.Sprint(d.Pictures), fmt.Sprint([]content.Picture{{Page: 1, Box: content.WholePage}}))
		if d.URL == "d/chart.png" && (!strings.Contains(looseWords(d), "North gate") || !ledger.NewEvidence(d.Text).Has(aboutTides)) {
			t.Errorf("got %q", d.Text)
		}
	}
}

func TestDiagramsAndCaptionsInOfficeFiles(t *testing.T) {
	const caption = `<p><r><t>Figure 1: The gates. They are of oak.</t></r></p>`
	for drawing, want := range map[string]string{
		`<inline><extent cx="900000" cy="900000"/></inline>`: "[picture: Figure 1: The gates.]\n",
		`<anchor><wgp><wsp/><wsp/><wsp/></wgp></anchor>`:     "[picture: Figure 1: The gates.]\n",
		`<anchor><wsp/></anchor>`:                            "",
	} {
		wantBody(t, "a.docx", zipped(t, map[string]string{
			"word/document.xml": `<document><body><p><r><drawing>` + drawing + `</drawing></r></p>` + caption + `</body></document>`,
		}), want+"Figure 1: The gates. They are of oak.")
	}
	for line, want := range map[string]string{`<nvCxnSpPr><cNvCxnSpPr><stCxn id="2"/></cNvCxnSpPr></nvCxnSpPr>`: "\n[picture] @slide 1", "": ""} {
		wantBody(t, "a.pptx", zipped(t, map[string]string{
			"ppt/presentation.xml":            `<presentation><sldIdLst><sldId id="1" r:id="a"/></sldIdLst></presentation>`,
			"ppt/_rels/presentation.xml.rels": `<Relationships><Relationship Id="a" Target="a.xml"/></Relationships>`,
			"ppt/a.xml":                       `<sld><cSld><spTree><sp><txBody><p><r><t>Pond.</t></r></p></txBody></sp><cxnSp>` + line + `</cxnSp></spTree></cSld></sld>`,
		}), "Pond. @slide 1"+want)
	}
}

func TestACaptionTellsOfADiagramOfBoxes(t *testing.T) {
	boxes := "80 600 60 40 re 80 520 60 40 re S" + at("R", 90, 615, "Pond")
	d := get(Read(t.Context(), "a.pdf", []byte(drawn(at("R", 72, 660, aboutTides)+boxes+at("R", 72, 500, "Figure 1. The ponds.")))))(t)
	if len(d.Pictures) != 1 || d.Pictures[0].Description != "Figure 1. The ponds." || !ledger.NewEvidence(d.Text).Has("Pond") {
		t.Errorf("got %q", d.Text)
	}
}

func TestATableBesideAChartIsNoPartOfIt(t *testing.T) {
	page := "330 400 m 400 570 l 470 560 l 540 580 l S"
	for i, name := range []string{"North", "South", "Weir", "Mill"} {
		y := 620 - 24*i
		page += at("R", 72, y, name) + at("R", 180, y, fmt.Sprint(10+i)) + at("R", 230, y, fmt.Sprint(20+i)) + at("R", 280, y, fmt.Sprint(30+i)) + at("R", 320, 575-18*i, fmt.Sprint(4-i))
	}
	d := get(Read(t.Context(), "a.pdf", []byte(drawn(page))))(t)
	if wantText(t, looseWords(d), "4 • 3 • 2 • 1"); !strings.Contains(d.Text, "South | 11 | 21 | 31") {
		t.Errorf("got %q", d.Text)
	}
}

func TestListsSideBySideAreReadInTurn(t *testing.T) {
	const item = `\225 `
	lists := at("R", 40, 250, item+"Remove", item+"Cache", item+"User mode") + at("R", 400, 250, item+"Add", item+"Timer", item+"Atomics")
	wantBody(t, "a.pdf", extras{page: "/MediaBox[0 0 720 405]"}.drawn(lists), "Remove\nCache\nUser mode\nAdd\nTimer\nAtomics")
}

func TestATitleOnABackgroundIsNoScan(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for tesseract is a shell script")
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "tesseract"), []byte("#!/bin/sh\n: >"+dir+"/called\n"), 0o700))
	t.Setenv("PATH", dir)
	t.Setenv("COMPENDIUM_NO_CACHE", "1")
	const title = "BT/R 24 Tf 250 200 Td(The tide mill)Tj ET"
	for _, c := range []struct {
		size, painted string
		isScan        bool
	}{
		{"720 405", title, false},
		{"720 405", title + " 100 90 300 60 re f", true}, // a stamp over more that may be words
		{"720 405", "BT/R 24 Tf 250 370 Td(The tide mill)Tj ET", true},
		{"600 405", title, true},
	} {
		slide := pictures()
		slide.page = "/MediaBox[0 0 " + c.size + "]"
		readBoth(t, "a.pdf", slide.drawn(paint("A", 0, 0, 720, 405)+c.painted))
		if wasCalled := os.Remove(filepath.Join(dir, "called")) == nil; wasCalled != c.isScan {
			t.Errorf("%+v: tesseract was called: %v", c, wasCalled)
		}
	}
}
