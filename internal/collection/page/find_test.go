package page

import (
	"fmt"
	"image"
	"math"
	"os"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
)

// at draws lines of 12 points, 16 apart, from a place that is measured from the top left corner.
func at(x, y int, lines ...string) (s string) {
	for i, line := range lines {
		s += fmt.Sprintf("BT /F 12 Tf %d %d Td (%s) Tj ET\n", x, 800-y-16*i, line)
	}
	return s
}

func row(y int, cells ...string) (s string) {
	for i, cell := range cells {
		s += at(50+150*i, y, cell)
	}
	return s
}

// described lists the spots of one role, each as its page, its baseline and the words that it covers.
func described(f *File, spots []Spot, role Role) string {
	var all []string
	for _, s := range spots {
		words := ""
		for _, w := range f.wordsOn(s.Page) {
			if x, y := (w.Box.Left+w.Box.Right)/2, (w.Box.Top+w.Box.Bottom)/2; s.Left < x && x < s.Right && s.Top < y && y < s.Bottom {
				words += " " + w.Text
			}
		}
		if s.Role == role {
			all = append(all, fmt.Sprintf("%d:%.0f%s", s.Page, s.Bottom*800-2.4, words))
		}
	}
	return strings.Join(all, "; ")
}

func sentence(before, words, after string) contracts.Quote {
	return contracts.Quote{Text: words, Page: 1, Setting: contracts.Setting{Before: before, After: after}}
}

func TestASentenceIsLitWhereItStands(t *testing.T) {
	f := opened(t, "a.pdf", pdfOf("",
		at(320, 100, "harbour sold its cranes. Ferries came.", "Dues fell. Tugs pay five. Barges", "Dues rose. Tugs pay five. Yachts do not.", "Nobody knew of the")+
			at(50, 100, "The harbour bought a first-rate dred-", "ger in May. It is the Agreement. The")+at(300, 780, "7"),
		at(50, 40, "Annual report")+at(50, 100, "Agreement. So it goes.")))
	for _, c := range []struct {
		quote contracts.Quote
		want  string
	}{
		{sentence("", "The harbour bought a ﬁrst-rate dredger in May.", "It is the Agreement."), "1:100 The harbour bought a first-rate dred-; 1:116 ger in May."},
		{sentence("It is the Agreement.", "The harbour sold its cranes.", "Ferries came."), "1:100 harbour sold its cranes.; 1:116 The"},
		{sentence("Dues rose.", "Tugs pay five.", ""), "1:132 Tugs pay five."},
		{sentence("", "Tugs pay five.", "Barges"), "1:116 Tugs pay five."},
		{sentence("Yachts do not.", "Nobody knew of the Agreement.", "So it goes."), "1:148 Nobody knew of the; 2:100 Agreement."},
		{sentence("", "Tugs pay five.", ""), ""},
		{sentence("Dues rose.", "Tugs pay nine pounds a day.", ""), ""},
		{contracts.Quote{Text: "So it goes.", Page: 3}, ""},
	} {
		if got := described(f, f.Find(c.quote, ""), Lit); got != c.want {
			t.Errorf("%q after %q is lit at %q, want %q", c.quote.Text, c.quote.Before, got, c.want)
		}
	}
}

func TestTheCitedCellIsLitUnderItsOwnHeader(t *testing.T) {
	f := opened(t, "a.pdf", pdfOf("", row(60, "Other", "20", "-")+row(100, "Dues", "2022", "2021")+row(116, "North:")+row(132, "Tugs", "74", "74")+row(148, "Ferries", "-", "9")+
		row(164, "South:")+row(180, "Barges", "1", "2")+row(196, "Tugs", "74", "74")))
	quote := func(rows ...[]string) contracts.Quote {
		return contracts.Quote{Page: 1, Setting: contracts.Setting{Table: &contracts.QuotedTable{Header: []string{"Dues", "2022", "2021"}, Rows: rows}}}
	}
	tugs := []string{"Tugs", "74", "74"}
	spots := f.Find(quote([]string{"South:", "", ""}, tugs), "Tugs paid 74 in 2021.")
	for role, want := range map[Role]string{Lit: "1:196 74", Unlit: "1:196 Tugs; 1:196 74", Label: "1:164 South:", Header: "1:100 Dues; 1:100 2022; 1:100 2021"} {
		if got := described(f, spots, role); got != want {
			t.Errorf("%v: %q, want %q", role, got, want)
		}
	}
	if last := spots[len(spots)-1]; last.Role != Lit {
		t.Errorf("the cell of 2021 is %v", last.Role)
	}
	for statement, want := range map[string]string{"Ferries paid 9.": "1:148 9", "Ferries paid little.": "1:148 Ferries; 1:148 -; 1:148 9"} {
		if got := described(f, f.Find(quote([]string{"Ferries", "-", "9"}), statement), Lit); got != want {
			t.Errorf("%s lights %q, want %q", statement, got, want)
		}
	}
	if spots := f.Find(quote(tugs), ""); spots != nil {
		t.Errorf("a row that stands twice is lit at %v", spots)
	}
}

func TestARowThatWrapsTakesNoCellOfTheRowAbove(t *testing.T) {
	f := opened(t, "a.pdf", pdfOf("", row(100, "Lease of the quay", "8-K", "-")+at(50, 116, "Charter of the tug", "and of all that it tows")+at(200, 116, "8-K")+at(350, 116, "-")))
	quote := contracts.Quote{Page: 1, Setting: contracts.Setting{Table: &contracts.QuotedTable{Rows: [][]string{{"Charter of the tug", "8-K", "-"}}}}}
	if got := described(f, f.Find(quote, "It is in form 8-K."), Lit); got != "1:116 8-K" {
		t.Errorf("lit: %q", got)
	}
}

// ink counts the dark pixels in a part of a picture.
func ink(picture image.Image, part image.Rectangle) (n int) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if r, _, _, _ := picture.At(x, y).RGBA(); r < 0x8000 {
				n++
			}
		}
	}
	return n
}

func TestSpotsCoverTheirWordsHoweverAPageIsTurnedOrCropped(t *testing.T) {
	for _, entries := range []string{"", "/Rotate 90", "/Rotate 180", "/Rotate 270/CropBox[30 300 500 790]"} {
		f := get(Open(t.Context(), "a.pdf", pdfOf(entries, at(50, 100, "Tugs pay five pounds.")+"BT /F 12 Tf 0 1 -1 0 400 400 Tm (Barges pay six.) Tj ET")))(t)
		whole, covered := get(f.draw(1, Box{}, longSide))(t), 0
		for _, words := range []string{"Tugs pay five pounds.", "Barges pay six."} {
			for _, s := range f.Find(sentence("", words, ""), "") {
				covered += ink(whole, inPixels(s.Box, whole.Rect.Size()).Inset(-1))
			}
		}
		if f.Close(); covered == 0 || covered != ink(whole, whole.Rect) {
			t.Errorf("%s: the spots cover %d of %d dark pixels", entries, covered, ink(whole, whole.Rect))
		}
	}
}

func TestAnExcerptShowsNothingButTheQuoteAndItsContext(t *testing.T) {
	excerpt := func(left, above string) string {
		f := get(Open(t.Context(), "a.pdf", pdfOf("", at(50, 100, above, left+" Dues rose. Tugs pay", "five. Yachts do not. "+left, above))))(t)
		defer f.Close()
		return string(get(f.Excerpt(f.Find(sentence("Dues rose.", "Tugs pay five.", "Yachts do not."), "")))(t))
	}
	one := excerpt("1234.", "A secret that is on the line above.")
	if picture := decoded(t, []byte(one)); one != excerpt("5678.", "Quite other words, just as long, stay here.") || ink(picture, picture.Bounds()) < 500 {
		t.Error("the excerpt is blank, or changes with the words around the context")
	}
}

func TestAnExcerptLeavesOutWordsThatAreStruck(t *testing.T) {
	excerpt := func(struck string) string {
		f := get(Open(t.Context(), "a.pdf", pdfOf("", at(50, 100, "Tugs pay "+struck+" five pounds.")+"101 703.5 m 128.5 703.5 l S")))(t)
		defer f.Close()
		return string(get(f.Excerpt(f.Find(sentence("", "Tugs pay five pounds.", ""), "")))(t))
	}
	if excerpt("1234") != excerpt("5678") {
		t.Error("the excerpt shows the struck figure")
	}
}

func TestAQuoteIsFoundInAScan(t *testing.T) {
	testenv.Program(t, "tesseract")
	scan := get(PNG(t.Context(), "a.pdf", pdfOf("", at(50, 100, "The harbour board met in May.", "Every tug pays five pounds a day.", "Barges pay nothing at all.")), 1, Box{}))(t)
	spots := opened(t, "a.png", scan).Find(sentence("", "Every tug pays five pounds a day.", ""), "")
	for _, s := range spots {
		if math.Abs(s.Bottom*800-117) > 3 || math.Abs(s.Top*800-107) > 3 {
			t.Errorf("%v is not on the second line", s)
		}
	}
	stamped := opened(t, "a.pdf", get(os.ReadFile("../source/testdata/scan-with-stamp.pdf"))(t))
	words := ""
	for _, w := range stamped.wordsOn(1)[4:12] {
		words += w.Text + " "
	}
	if spots == nil || stamped.Find(sentence("", words, ""), "") == nil {
		t.Errorf("not found: %v, or %q", spots, words)
	}
}

func TestWhatIsBlackedOutStaysSoOnceTheWordsAreRead(t *testing.T) {
	f := opened(t, "a.pdf", get(os.ReadFile("../source/testdata/pdf-black-highlight.pdf"))(t))
	before := get(f.PNG(1, Box{}))(t)
	if words := f.wordsOn(1); words == nil || string(get(f.PNG(1, Box{}))(t)) != string(before) {
		t.Error("reading the words changed the picture")
	}
}
