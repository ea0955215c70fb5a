package source

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

func readCase(t *testing.T, name string) Document {
	t.Helper()
	return get(Read(t.Context(), name, get(os.ReadFile(filepath.Join("testdata", name)))(t)))(t)
}

func located(t *testing.T, d Document, quote string) ledger.Passage {
	t.Helper()
	p, ok := ledger.NewEvidence(d.Text).Locate(quote)
	if !ok {
		t.Fatalf("no %q in %q", quote, d.Text)
	}
	return p
}

func stream(number int, keys, data string) string {
	return fmt.Sprintf("%d 0 obj<<%s/Length %d>>stream\n%s\nendstream endobj\n", number, keys, len(data), data)
}

// pictures has a grey picture as A, and as B one that its mask makes clear.
func pictures() extras {
	const grey = "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8"
	return extras{objects: stream(100, grey, "x") + stream(101, grey+"/SMask 102 0 R", "x") + stream(102, grey, "\x10")}
}

func paint(name string, x, y, width, height int) string {
	return fmt.Sprintf("\nq %d 0 0 %d %d %d cm /%s Do Q\n", width, height, x, y, name)
}

func TestPDFsThatWereOnceMisread(t *testing.T) {
	const opening = "The orchard is pruned in February, and the cuttings are chipped for the paths between rows. Pickers are hired in August, and they are housed in the barn beside the lower meadow."
	for name, want := range map[string]string{
		"pdf-black-highlight.pdf": opening + " The winning bid came from\n[unreadable] and it was accepted by the committee in May.",
		"pdf-review-marks.pdf":    "Stamp: NOT APPROVED\n" + opening + " Pickers are [proposed: not] paid for rainy days.",
		"pdf-level-watermark.pdf": opening + " Each picker fills about thirty crates a day, and the crates are weighed at the barn door. " +
			"Bruised fruit goes to the press, and the rest is kept cold until the winter markets open.\n~ CONFIDENTIAL",
		"pdf-portfolio.pdf": "Proof of posting. The letter that was sent is attached to this file.\n# Attachment: letter.pdf @attachment letter.pdf\n" +
			"We end the lease of the lower meadow on 30 September. @attachment letter.pdf",
	} {
		wantText(t, body(readCase(t, name)), want)
	}
}

func TestATableGoesOnWhereAColumnIsEmpty(t *testing.T) {
	row := located(t, readCase(t, "pdf-table-continued.pdf"), "Row G1")
	wantText(t, fmt.Sprint(row.Page, " ", row.Text), "2 Plot | Trees | Lost | Kilos | Pickers\nRow G1 | 56 | | 696 | 7")

	first := cells(700, "Gate", "Neap", "Spring") + cells(688, "North", "6", "8") + cells(676, "South", "5", "7")
	other := at("R", 72, 700, "West", "East", "Weir") + at("R", 260, 700, "1", "2", "3")
	if row := located(t, get(Read(t.Context(), "a.pdf", []byte(drawn(first, other))))(t), "East"); row.Table.Header != nil {
		t.Errorf("a table with other columns was joined: %q", row.Text)
	}
}

func TestAScanIsReadBesideItsTypedNotice(t *testing.T) {
	if _, err := exec.LookPath("tesseract"); err == nil {
		d := readCase(t, "scan-with-stamp.pdf")
		if p := located(t, d, "deliver 40 tonnes of apples"); !p.OCR || strings.Count(d.Text, "county records office") != 1 {
			t.Errorf("got %q", d.Text)
		}
	}
	t.Setenv("PATH", "")
	t.Setenv("COMPENDIUM_NO_CACHE", "1")
	if d := readCase(t, "scan-with-stamp.pdf"); !text.HasGap(d.Text) {
		t.Errorf("the scan has vanished from %q", d.Text)
	}
}

func TestADropCapitalOpensItsParagraph(t *testing.T) {
	for opening, page := range map[string]string{
		"Large ponds": "BT/R 28 Tf 72 688 Td(L)Tj ET" + at("R", 88, 700, "arge ponds fill on the flood tide and they hold all of the"),
		"A pond may":  "BT/R 28 Tf 72 688 Td(A)Tj ET" + at("R", 95, 700, "pond may fill on the flood tide and then hold all of the"),
	} {
		page += at("R", 92, 688, "water until the ebb has run for three hours, when the") + at("R", 72, 676, "miller opens the gate and the wheel starts to turn again.")
		got := body(get(Read(t.Context(), "a.pdf", []byte(drawn(page))))(t))
		if !strings.HasPrefix(got, opening) || !strings.Contains(got, "all of the water until the ebb has run for three hours, when the miller") {
			t.Errorf("got %q", got)
		}
	}
}

func TestPageLabels(t *testing.T) {
	p := located(t, readCase(t, "pdf-page-labels.pdf"), "Grafted trees")
	told, _ := text.TellPage(p.Place, p.Page)
	wantText(t, fmt.Sprint(p.Page, " ", told), "2 page 318, the 2nd of the file")

	labelled := func(start int) Document {
		return get(Read(t.Context(), "a.pdf", []byte(extras{catalogue: fmt.Sprintf("/PageLabels<</Nums[0<</S/D/St %d>>]>>", start)}.drawn(
			at("R", 72, 700, "The pond fills on the flood tide and holds all of the")+at("R", 300, 40, "11"),
			at("R", 72, 700, "water. The mill then grinds.")+at("R", 300, 40, "12"),
		))))(t)
	}
	wantText(t, located(t, labelled(11), "The mill").Place, "printed page 12")
	wantText(t, located(t, labelled(10), "The mill").Place, "") // which the pages belie
}

func TestWhatIsPutOnAPDFPage(t *testing.T) {
	const lease = "The lease is not renewable." // "not" lies from 129 to 143
	const overNot = "/Rect[128 697 144 709]/QuadPoints[128 709 144 709 128 697 144 697]"
	look := stream(100, "/Subtype/Form/BBox[128 697 144 709]", "128 703 m 144 703 l S") + stream(101, "/Type/EmbeddedFile", "Fees rise.") +
		stream(102, "/Subtype/Form/BBox[0 0 60 14]/Resources<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>", at("R", 2, 3, "Ada Lee"))
	for annotations, want := range map[string]string{
		"<</Subtype/Highlight/C[1 1 0]" + overNot + ">>":                                                                     lease,
		"<</Subtype/Highlight/C[0 0 0]/CA 0.3" + overNot + ">>":                                                              lease,
		"<</Subtype/Highlight/C[0 0 0]/F 2" + overNot + ">>":                                                                 lease,
		"<</Subtype/Highlight/C[0 0 0]/AP<</N 100 0 R>>/Contents(not)" + overNot + ">>":                                      "The lease is [unreadable] renewable.",
		"<</Subtype/Square/IC[0 0 0]" + overNot + ">>":                                                                       "The lease is [unreadable] renewable.",
		"<</Subtype/StrikeOut" + overNot + ">>":                                                                              "The lease is [proposed deletion: not] renewable.",
		"<</Subtype/StrikeOut" + overNot + ">><</Subtype/Caret/Rect[141 697 148 703]/Contents(now)>>":                        "The lease is [proposed: now; in place of: not] renewable.",
		"<</Subtype/Caret/Rect[66 697 73 703]/Contents(Note:)>>":                                                             "[proposed: Note:] " + lease,
		"<</Subtype/Stamp/Name/Void/Rect[300 300 400 340]>><</Subtype/StrikeOut/AP<</N 100 0 R>>" + overNot + ">>":           "Stamp: Void\nThe lease is [proposed deletion: not] renewable.",
		"<</Subtype/Stamp/Name(#x7Qa)/Rect[9 9 20 20]>>":                                                                     "Stamp: [unreadable]\n" + lease,
		"<</Subtype/Ink/Contents(Why?)/Rect[9 9 20 20]>>":                                                                    lease + "\nComment: Why? @comment",
		"<</Subtype/Stamp/Name/Void/Rect[290 290 400 340]>><</Subtype/FreeText/F 4/AP<</N 102 0 R>>/Rect[300 300 360 314]>>": "Stamp: Void\n" + lease + "\nAda Lee",
		"<</Subtype/Text/T(Clerk)/Contents(Is it?)/Rect[9 9 20 20]>>":                                                        lease + "\nComment by Clerk: Is it? @comment by Clerk",
		"<</Subtype/FileAttachment/FS<</F(../fees.txt)/EF<</F 101 0 R>>>>/Rect[9 9 20 20]>>":                                 lease + "\n# Attachment: fees.txt @attachment fees.txt\nFees rise. @attachment fees.txt",
		"<</Subtype/FileAttachment/FS<</F(fees.txt)>>/Rect[9 9 20 20]>>":                                                     lease + "\n# Attachment: fees.txt @attachment fees.txt\n(not read: broken) @attachment fees.txt",
	} {
		wantBody(t, "a.pdf", extras{page: "/Annots[" + annotations + "]", objects: look}.drawn(at("R", 72, 700, lease)), want)
	}
}

func TestTextUnderAPicture(t *testing.T) {
	lease := at("R", 72, 700, "The lease is not renewable.")
	unpainted := "BT 3 Tr ET" + lease
	for page, want := range map[string]string{
		lease + paint("A", 128, 696, 16, 14):                          "The lease is [unreadable] renewable.",
		lease + paint("B", 128, 696, 16, 14):                          "The lease is not renewable.",
		paint("A", 128, 696, 16, 14) + lease:                          "The lease is not renewable.",
		lease + paint("A", 0, 0, 600, 800):                            "The lease is not renewable.", // a scan over its recognised text
		paint("A", 0, 0, 600, 800) + unpainted + "128 696 16 14 re f": "The lease is [unreadable] renewable.",
	} {
		wantBody(t, "a.pdf", pictures().drawn(page), want)
	}
}

func TestAPDFsPicturesHaveTheirPlace(t *testing.T) {
	above, below := at("R", 72, 700, "The tides are shown here."), at("R", 72, 380, "They rise in May.")
	halves := paint("A", 60, 500, 300, 100) + paint("A", 60, 400, 300, 100)
	logoAndRule := paint("A", 400, 720, 120, 60) + paint("A", 20, 100, 560, 8)
	d := wantBody(t, "a.pdf", pictures().drawn(below+halves+logoAndRule+above), "The tides are shown here.\n[picture]\nThey rise in May.")
	wantText(t, fmt.Sprint(d.Pictures), fmt.Sprint([]content.Picture{{Page: 1, Box: content.Box{Left: 0.1, Top: 0.25, Right: 0.6, Bottom: 0.5}}}))

	turned := pictures()
	turned.page = "/Rotate 90"
	d = get(Read(t.Context(), "a.pdf", []byte(turned.drawn(above+halves))))(t)
	wantText(t, fmt.Sprint(d.Pictures[0].Box), "{0.5 0.1 0.75 0.6}")

	prose := []string{"The north pond fills on the flood tide and", "holds its water until the ebb has run for", "three hours, when the keeper lets it out."}
	wantBody(t, "a.pdf", pictures().drawn(halves+at("R", 72, 550, prose...)), strings.Join(prose, " "))
}

func TestScatteredLabelsAreAPictureAndNoTable(t *testing.T) {
	chart := rule(712) + rule(640)
	for i := range 5 {
		chart += at("R", 72+55*i, 700-12*i, fmt.Sprint(50-10*i)) + at("R", 127+55*i, 700-12*i, fmt.Sprint(47-9*i))
	}
	if d := get(Read(t.Context(), "a.pdf", []byte(drawn(chart))))(t); len(d.Pictures) != 1 || strings.Contains(d.Text, "|") {
		t.Errorf("got %q", d.Text)
	}
}

func TestASparseTableWithLabelsAndATotalIsATable(t *testing.T) {
	page := rule(712) + rule(610)
	for i, name := range []string{"Ash", "Elm", "Fir", "Oak", "Yew", "Box", "Bay"} {
		page += at("R", 72, 688-12*i, name) + at("R", 130+45*(i%6), 688-12*i, "1")
	}
	page += at("R", 72, 700, "All")
	for i := range 6 {
		page += at("R", 130+45*i, 700, "9")
	}
	if d := get(Read(t.Context(), "a.pdf", []byte(drawn(page))))(t); len(d.Pictures) > 0 || !strings.Contains(d.Text, "Elm | | 1") {
		t.Errorf("got %q", d.Text)
	}
}

func TestTurnedNamesOfColumnsAreReadOnce(t *testing.T) {
	page := rule(760) + rule(710) + rule(660) + at("R", 72, 715, "Gate") + cells(698, "North", "6", "8") + cells(686, "South", "5", "7") + cells(674, "Weir", "4", "9") +
		"BT /R 10 Tf 0 1 -1 0 200 715 Tm (Neap) Tj 0 1 -1 0 320 715 Tm (Spring) Tj ET"
	// Pages are laid out side by side, so it takes many to show that the order does not matter.
	d := get(Read(t.Context(), "a.pdf", []byte(drawn(slices.Repeat([]string{page, at("R", 72, 500, "The pond fills on the flood tide.")}, 100)...))))(t)
	if all, inTables := strings.Count(d.Text, "Spring"), strings.Count(d.Text, "| Spring"); all != inTables || all == 0 {
		t.Errorf("%d of %d are in tables: %.300s", inTables, all, d.Text)
	}
}

func TestALineThatIsUpsideDownKeepsItsOrder(t *testing.T) {
	line := at("R", 72, 700, "The loss was") + at("R", 133, 700, `\(3`) + at("R", 142, 700, `\)`) + at("R", 149, 700, "million.")
	for _, rotation := range []string{"0", "90", "180", "270"} {
		for _, matrix := range []string{"", "0 1 -1 0 750 0 cm ", "-1 0 0 -1 600 800 cm ", "0 -1 1 0 -200 800 cm "} {
			turned := pictures()
			turned.page = "/Rotate " + rotation
			d := get(Read(t.Context(), "a.pdf", []byte(turned.drawn(matrix+line))))(t)
			wantText(t, strings.TrimPrefix(body(d), "# "), "The loss was (3) million.")
		}
	}
}
