package source

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/xmlzip"
	"compendium/internal/testenv"
	"compendium/ledger"
)

// drawn is a PDF with a page for each content stream. Its fonts are R, B (bold) and M (monospaced).
func drawn(pages ...string) string { return extras{}.drawn(pages...) }

// extras are further keys for the catalogue, each page and the trailer of a PDF, and its objects from number 100.
// Objects 100 and 101 can be painted as A and B.
type extras struct{ catalogue, page, trailer, objects string }

func (x extras) drawn(pages ...string) string {
	font := func(name string) string {
		return "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/" + name + ">>"
	}
	kids, objects := "", x.objects
	for i, stream := range pages {
		var packed bytes.Buffer
		packer := zlib.NewWriter(&packed)
		_, _ = packer.Write([]byte(stream)) // a buffer takes everything
		_ = packer.Close()
		kids += fmt.Sprintf("%d 0 R ", 3+2*i)
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R%s/Contents %d 0 R>>endobj\n%[3]d 0 obj<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream endobj\n",
			3+2*i, x.page, 4+2*i, packed.Len(), &packed)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R%s>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 600 800]"+
		"/Resources<</XObject<</A 100 0 R/B 101 0 R>>/Font<</R%s/B%s/M%s>>>>>>endobj\n%strailer<</Root 1 0 R%s>>",
		x.catalogue, kids, len(pages), font("Helvetica"), font("Helvetica-Bold"), font("Courier"), objects, x.trailer)
}

// at prints lines downwards from y, in 10 points.
func at(font string, x, y int, lines ...string) (s string) {
	for i, line := range lines {
		s += fmt.Sprintf("\nBT/%s 10 Tf %d %d Td(%s)Tj ET\n", font, x, y-12*i, line)
	}
	return s
}

func cells(y int, texts ...string) (s string) {
	for i, cell := range texts {
		s += at("R", 72+130*i, y, cell)
	}
	return s
}

func rule(y int) string { return fmt.Sprintf("70 %d m 420 %[1]d l S\n", y) }

func TestPDFAsItIsSeen(t *testing.T) {
	const lease = "The lease is not renewable." // "not" lies from 129 to 143
	for stream, want := range map[string]string{
		at("R", 72, 700, lease) + "128 703 m 144 703 l S":                                 "The lease is renewable.",
		at("R", 72, 700, lease) + "128 698 m 144 698 l S":                                 lease,
		at("R", 72, 700, "Pay 3010 days.") + "91.5 703 m 103 703 l S":                     "Pay 10 days.",
		at("R", 72, 700, lease) + "128 696 16 14 re f":                                    "The lease is [unreadable] renewable.",
		at("R", 72, 700, lease) + "1 g 70 696 200 14 re f 0 g" + at("R", 72, 700, "New."): "New.",
		at("R", 72, 700, lease) + "q 0 0 9 9 re W n 1 g 0 0 600 800 re f Q":               lease,
		"70 696 200 14 re f 1 g" + at("R", 72, 700, lease) + at("R", 72, 600, "White.") + "0 g" + at("R", 700, 500, "Outside.") +
			"\nBT/R 1 Tf 72 400 Td(Tiny.)Tj ET BT 3 Tr/R 10 Tf 72 300 Td(Unpainted.)Tj ET": lease,
		at("R", 72, 700, "It tends to") + "122 700 m 126 712 130 712 134 700 c f" + at("R", 137, 700, "in May."):             "It tends to [unreadable] in May.",
		at("R", 72, 700, "Run it:") + at("M", 72, 680, "Open Gate", "  Wait") + at("R", 72, 640, "It then shuts by itself."): "Run it:\n` Open Gate\n\t  Wait\nIt then shuts by itself.",
	} {
		t.Run(want, func(t *testing.T) { wantBody(t, "a.pdf", drawn(stream), want) })
	}
}

func TestPDFTables(t *testing.T) {
	header := rule(712) + cells(700, "Gate", "Neap", "Spring") + rule(695)
	first := at("B", 72, 720, "Table 1. Delays") + header + cells(680, "North gate by the old", "6%", "8%") + cells(668, "harbour wall") + cells(652, "South", "", "7%")
	second := header + at("R", 72, 680, "West") + "BT/R 10 Tf 124.4 Tc 202 680 Td(61)Tj 0 Tc ET\n" + cells(664, "East", "2", "3") + rule(658)
	d := wantBody(t, "a.pdf", drawn(first, second),
		"= Table 1. Delays\nGate | Neap | Spring (header)\nNorth gate by the old harbour wall | 6% | 8%\nSouth | | 7%\nWest | 6 | 1\nEast | 2 | 3")
	if row, _ := ledger.NewEvidence(d.Text).Locate("East"); row.Page != 2 || row.Table.Caption != "Table 1. Delays" {
		t.Errorf("got %+v", row)
	}
	wantBody(t, "a.pdf", drawn(cells(700, "Gate", "Neap")+cells(688, "North", "6%")+cells(676, "South", "5%")), "Gate | Neap (header)\nNorth | 6%\nSouth | 5%")
}

func TestAPDFCellMergedOverRowsStandsInEach(t *testing.T) {
	short := func(y int) string { return fmt.Sprintf("195 %d m 420 %[1]d l S\n", y) }
	header := rule(712) + cells(700, "Gate", "Tide", "Delay") + rule(695)
	north := cells(680, "North", "Neap", "6%") + short(675) + cells(660, "", "Spring", "8%") + rule(655)
	south := cells(640, "", "Neap", "5%") + short(635) + cells(620, "South", "Spring", "7%") + short(615) + cells(600, "", "Storm", "9%") + rule(595)
	west := cells(580, "", "Neap", "2%") + short(575) + cells(570, "West") + cells(560, "", "Spring", "3%") + rule(555)
	wantBody(t, "a.pdf", drawn(header+north+south+west), "Gate | Tide | Delay (header)\nNorth | Neap | 6%\nNorth | Spring | 8%\n"+
		"South | Neap | 5%\nSouth | Spring | 7%\nSouth | Storm | 9%\nWest | Neap | 2%\nWest | Spring | 3%")
	// The line over a total merges nothing.
	sum := cells(680, "North", "4", "6") + cells(660, "South", "1", "2") + short(655) + cells(640, "", "5", "8") + rule(635)
	wantBody(t, "a.pdf", drawn(header+sum), "Gate | Tide | Delay (header)\nNorth | 4 | 6\nSouth | 1 | 2\n| 5 | 8")
}

func TestASentenceRunsOnPastMargins(t *testing.T) {
	page := func(number int, lines ...string) string {
		return at("R", 72, 770, "Harbour notes") + at("R", 40, 700, fmt.Sprint(3*number), fmt.Sprint(3*number+1), fmt.Sprint(3*number+2)) +
			at("R", 72, 700, lines...) + at("R", 300, 40, fmt.Sprint(number))
	}
	d := wantBody(t, "a.pdf", drawn(
		page(1, "The pond fills on the flood tide and holds all of its", "water until the ebb has run for three hours, when", "the keeper opens the gates and lets out at least"),
		page(2, "ninety tonnes of it through the wheel. The mill then", "grinds barley for the town, and sells its flour at the", "market that is held beside the old harbour wall."),
	), "The pond fills on the flood tide and holds all of its water until the ebb has run for three hours, when the keeper opens the gates and lets out at least "+
		"ninety tonnes of it through the wheel.\nThe mill then grinds barley for the town, and sells its flour at the market that is held beside the old harbour wall.\n"+
		"~ Harbour notes\n~ 1\n~ Harbour notes\n~ 2")
	var pages []int
	for block := range text.Blocks(d.Text) {
		pages = append(pages, block.Page)
	}
	wantText(t, fmt.Sprint(pages), "[1 2 1 1 2 2]")
}

func TestScans(t *testing.T) {
	dir := writeTree(t, map[string]string{"a.pdf": drawn("2 0 0 2 0 0 cm " + at("R", 30, 350, "The mooring fee is 25 euros a month."))})
	if err := exec.Command("pdftoppm", "-png", "-singlefile", filepath.Join(dir, "a.pdf"), filepath.Join(dir, "a")).Run(); err != nil {
		t.Skip(err)
	}
	scan := pdfBytes(t, func(pdf *fpdf.Fpdf) {
		pdf.AddPage()
		pdf.ImageOptions(filepath.Join(dir, "a.png"), 0, 0, 210, 0, false, fpdf.ImageOptions{}, 0, "")
	})
	if _, err := exec.LookPath("tesseract"); err == nil {
		if quote, ok := ledger.NewEvidence(get(Read(t.Context(), "a.pdf", scan))(t).Text).Locate("fee is 25 euros"); !ok || !quote.OCR || quote.Page != 1 {
			t.Errorf("got %+v", quote)
		}
	}
	t.Setenv("PATH", "")
	wantText(t, body(get(Read(t.Context(), "a.pdf", scan))(t)), "[picture]\n[unreadable]")
	_, err := convertFile(t.Context(), content.File{Name: "a.pdf", Data: scan})
	wantUnreadable(t, err, "install tesseract")
}

func FuzzPDFLayout(f *testing.F) {
	f.Add(rule(712) + cells(700, "Gate", "Neap") + rule(695) + cells(680, "North", "6%") + cells(668, "a b-", "7") + rule(650) + at("M", 72, 600, "1. a", "- b"))
	f.Fuzz(func(t *testing.T, stream string) { readsOrRefuses(t, "a.pdf", []byte(drawn(stream, stream))) })
}

func lettersOf(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFKC.String(s)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), "")
}

func rowKey(cells []string) (key []string) {
	for _, cell := range cells {
		if s := lettersOf(cell); s != "" {
			key = append(key, s)
		}
	}
	return key
}

// TestTablesOfPapers holds each paper's PDF to its publisher's XML.
func TestTablesOfPapers(t *testing.T) {
	found, total := 0, 0
	for _, name := range get(filepath.Glob(filepath.Join(testenv.Data(t, "papers"), "*.pdf")))(t) {
		var got [][]string
		for line := range strings.Lines(get(Convert(t.Context(), nil, name))(t).Markdown) {
			got = append(got, rowKey(text.Cells(line)))
		}
		root := get(xmlzip.Parse(get(os.ReadFile(strings.TrimSuffix(name, "pdf") + "xml"))(t)))(t)
		for _, row := range append(root.Find("tr"), root.Find("row")...) {
			var texts []string
			for cell := range row.All("") {
				texts = append(texts, cell.Text())
			}
			if want := rowKey(texts); len(want) >= 3 {
				if total++; slices.ContainsFunc(got, func(key []string) bool { return slices.Equal(key, want) }) {
					found++
				}
			}
		}
	}
	if t.Logf("%d of %d rows", found, total); found*100 < total*95 {
		t.Error("want 95%")
	}
}

func BenchmarkConvertPapers(b *testing.B) {
	names := get(filepath.Glob(filepath.Join(testenv.Data(b, "papers"), "*.pdf")))(b)
	for b.Loop() {
		for _, name := range names {
			get(Convert(b.Context(), nil, name))(b)
		}
	}
}

func TestWhatStandsBelowColumnsComesAfterBoth(t *testing.T) {
	wantBody(t, "a.pdf", drawn(cells(760, "Ship", "Fee")+cells(748, "Tug", "5")+cells(736, "Ferry", "6")+
		at("R", 72, 700, "The north pond fills on the flood tide and", "holds its water until the ebb has run for", "three hours, when the keeper of the mill")+
		at("R", 320, 700, "opens the gates and lets all of it run out", "through the wheel, which grinds barley", "for the town and for the weekly market.")+
		at("R", 72, 640, "That is all.")),
		"Ship | Fee (header)\nTug | 5\nFerry | 6\nThe north pond fills on the flood tide and holds its water until the ebb has run for three hours, when the keeper of the mill "+
			"opens the gates and lets all of it run out through the wheel, which grinds barley for the town and for the weekly market.\nThat is all.")
}
