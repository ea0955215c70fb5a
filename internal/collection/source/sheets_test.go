package source

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"compendium/internal/collection/source/xmlzip"
)

var longSheets = flag.Bool("long", false, "read sheets of a million rows")

func sample(t *testing.T, name string) string {
	return string(get(os.ReadFile(filepath.Join("testdata", name)))(t))
}

var places = regexp.MustCompile(` @.*`)

// workbook has one sheet, whose cells are given as in a CSV file. After is the sheet's markup below them.
func workbook(rows, after string) map[string]string {
	var data strings.Builder
	for y, row := range strings.Split(rows, "\n") {
		row, isHidden := strings.CutPrefix(row, "!")
		fmt.Fprintf(&data, `<row r="%d" hidden="%t">`, y+1, isHidden)
		for cell := range strings.SplitSeq(row, ",") {
			fmt.Fprintf(&data, `<c t="inlineStr"><is><t>%s</t></is></c>`, cell)
		}
		data.WriteString("</row>")
	}
	return map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="s.xml"/></Relationships>`,
		"xl/s.xml":                   "<worksheet><sheetData>" + data.String() + "</sheetData>" + after + "</worksheet>",
	}
}

func wantSheet(t *testing.T, parts map[string]string, want string) {
	t.Helper()
	d, _ := readBoth(t, "a.xlsx", zipped(t, parts))
	wantText(t, places.ReplaceAllString(body(d), ""), "# S\n"+want)
}

func TestEachTableOfASheetHasItsOwnHeader(t *testing.T) {
	wantBody(t, "a.xlsx", sample(t, "sheet-several-tables.xlsx"),
		regexp.MustCompile(`@(\d)`).ReplaceAllString("# Sheet1 @sheet Sheet1\n= Harvest @1\nVariety | Tonnes | Price (header) @2\nRusset | 14 | 410 @3\nPippin | 22 | 380 @4\n"+
			"= Storage @5\nBarn | Degrees | Crates (header) @6\nUpper | 3 | 900 @7\nLower | 5 | 650 @8", "@sheet Sheet1, row $1"))
	const harvest, storage = "Variety | Tonnes (header)\nRusset | 14\nPippin | 22", "Barn | Degrees (header)\nUpper | 3\nLower | 5"
	const payments = "Date,Text,Out,In\n2026-05-04,Rent,400,\n2026-05-05,Cider,,90"
	const paid = "Date | Text | Out | In (header)\n2026-05-04 | Rent | 400 |\n2026-05-05 | Cider | | 90"
	for rows, want := range map[string]string{
		"Variety,Tonnes\nRusset,14\nBarn,Degrees,Crates\nUpper,3,900":                             "Variety | Tonnes (header)\nRusset | 14\nBarn | Degrees | Crates (header)\nUpper | 3 | 900",
		"Variety,Tonnes\nRusset,14\nPippin,22\nStorage\nBarn,Degrees\nUpper,3\nLower,5":           harvest + "\n= Storage\n" + storage,
		"Variety,Tonnes,,Barn,Degrees\nRusset,14,,Upper,3\nPippin,22,,Lower,5":                    harvest + "\n" + storage,
		"Harvest,,,Storage\nVariety,Tonnes,,Barn,Degrees\nRusset,14,,Upper,3\nPippin,22,,Lower,5": "= Harvest\n" + harvest + "\n= Storage\n" + storage,
		"Variety,Tonnes,,Barn,Degrees\nRusset,14,,Upper,3\nPippin,22,,Lower,5\n\n" + payments:     harvest + "\n" + storage + "\n" + paid,
		"Variety,Tonnes,,Picker,Team\nRusset,14,,Ann,North\nPippin,22\nGala,9":                    harvest + "\nGala | 9\nPicker | Team (header)\nAnn | North",
		"Holder,Mill Ltd\nAccount,12345678\nOpening balance,50\n" + payments:                      "Holder | Mill Ltd\nAccount | 12345678\nOpening balance | 50\n" + paid,
		"Statement\nAccount,12345678\nCurrency,EUR\n\n" + payments + "\nClosing balance,-260":     "= Statement\nAccount | 12345678\nCurrency | EUR\n" + paid + "\nClosing balance | -260",
		"Holder,Mill Ltd\nAccount,12345678\nOpening balance,50\n\n" + payments:                    "Holder | Mill Ltd\nAccount | 12345678\nOpening balance | 50\n" + paid,
		"Holder,Mill Ltd\n" + payments:                                                            "Holder | Mill Ltd\n" + paid,
		"Farm,(All)\n\nSum of Tonnes,Year\nVariety,2025,2026,Total\nRusset,4,10,14\nGala,1,2,3":   "Farm | (All)\nSum of Tonnes: Variety | Year: 2025 | 2026 | Total (header)\nRusset | 4 | 10 | 14\nGala | 1 | 2 | 3",

		// These are one table each.
		"Open bugs,4,label:bug\nOpen tasks,11,label:task":                   "Open bugs | 4 | label:bug\nOpen tasks | 11 | label:task",
		"Size,10,20\nBolt,4,5":                                              "Size | 10 | 20 (header)\nBolt | 4 | 5",
		"Well,pH,Lead\nA,7,2\nB,Broken,Trace\nC,6,1":                        "Well | pH | Lead (header)\nA | 7 | 2\nB | Broken | Trace\nC | 6 | 1",
		"Id,Name,Note\n1,A,x\nTBD,,4\n3,C,z":                                "Id | Name | Note (header)\n1 | A | x\nTBD | | 4\n3 | C | z",
		"Variety,Q1,,Q2,Q3\nRusset,1,,2,3\nGala,4,,5,6":                     "Variety | Q1 | Q2 | Q3 (header)\nRusset | 1 | 2 | 3\nGala | 4 | 5 | 6",
		"Bill,Sum,,Unit,Rate\nA,1,,EUR,3\nB,4,,EUR,6":                       "Bill | Sum | Unit | Rate (header)\nA | 1 | EUR | 3\nB | 4 | EUR | 6",
		"Variety,Tonnes,Price\nRusset,14,410\nLate\nGala,n/a,TBD\nFuji,2,3": "Variety | Tonnes | Price (header)\nRusset | 14 | 410\nLate | |\nGala | n/a | TBD\nFuji | 2 | 3",
		"Variety,Tonnes,Price\nRusset,14,410\nGala,frozen,lost\nFuji,2,3":   "Variety | Tonnes | Price (header)\nRusset | 14 | 410\nGala | frozen | lost\nFuji | 2 | 3",
		"Variety,Tonnes\nRusset,14\nGala,Frozen\nFuji,2":                    "Variety | Tonnes (header)\nRusset | 14\nGala | Frozen\nFuji | 2",
		"Variety,2026-05-04\nRusset,14\nGala,2":                             "Variety | 2026-05-04 (header)\nRusset | 14\nGala | 2",
		"Variety,Tonnes\nRusset,14\nPippin,22\n\n" + payments:               harvest + "\n" + paid,
	} {
		d, _ := readBoth(t, "a.csv", rows)
		wantText(t, places.ReplaceAllString(body(d), ""), want)
		wantSheet(t, workbook(rows, ""), want)
	}
}

func TestABoldRowOfNamesStartsATable(t *testing.T) {
	parts := workbook("Variety,Tonnes\nRusset,14\nBarn,Degrees\nUpper,3", "")
	parts["xl/styles.xml"] = `<s><fonts><font/><font><b/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs></s>`
	parts["xl/s.xml"] = regexp.MustCompile(`(><is><t>(Barn|Degrees))`).ReplaceAllString(parts["xl/s.xml"], ` s="1"$1`)
	wantSheet(t, parts, "Variety | Tonnes (header)\nRusset | 14\nBarn | Degrees (header)\nUpper | 3")
}

func TestCommentsOnCellsAndSlides(t *testing.T) {
	parts := workbook("Ship,Fee\nTug,5\n!Yawl,6", "")
	parts["xl/_rels/s.xml.rels"] = `<r><r Id="c" Type="x/comments" Target="c.xml"/></r>`
	parts["xl/c.xml"] = `<comments><authors><author>Ann</author><author>tc={1}</author></authors><commentList>
		<comment ref="B2" authorId="0"><text><t>Ann: A guess.</t></text></comment><comment ref="B3"><text><t>Hidden.</t></text></comment>
		<comment ref="A2" authorId="1"><text><t>[Threaded comment] Comment:` + "\n" + `Sold?</t></text></comment></commentList></comments>`
	wantSheet(t, parts, "Ship | Fee (header)\nTug | 5\n~ (hidden, so not read: 1 row: 3)\nComment by Ann on “B2”: A guess.\nComment on “A2”: Sold?")

	wantBody(t, "a.pptx", zipped(t, map[string]string{
		"ppt/presentation.xml":            `<p><sldIdLst><sldId r:id="a"/></sldIdLst></p>`,
		"ppt/_rels/presentation.xml.rels": `<r><r Id="a" Target="a.xml"/><r Id="b" Type="x/authors" Target="b.xml"/></r>`,
		"ppt/_rels/a.xml.rels":            `<r><r Id="c" Type="x/comments" Target="c.xml"/></r>`,
		"ppt/a.xml":                       `<sld/>`,
		"ppt/b.xml":                       `<l><author id="1" name="Ann"/></l>`,
		"ppt/c.xml":                       `<l><cm authorId="1"><replyLst><reply><txBody><p>No.</p></txBody></reply></replyLst><text>True?</text></cm></l>`,
	}), "Comment by Ann on “slide 1”: True? @comment by Ann\nComment on “slide 1”: No. @comment")

	const note = `<annotation><creator>Ann</creator><p>A guess.</p></annotation>`
	for inside, want := range map[string]string{
		`<spreadsheet><table name="S"><table-row><table-cell>` + note + `<p>5</p></table-cell></table-row></table></spreadsheet>`: "# S @sheet S\n5 @sheet S, row 1\nComment by Ann on “A1”",
		`<presentation><page>` + note + `</page></presentation>`:                                                                  "Comment by Ann on “slide 1”",
	} {
		wantBody(t, "a.ods", zipped(t, map[string]string{"content.xml": "<c><body>" + inside + "</body></c>"}), want+": A guess. @comment by Ann")
	}
}

func TestTablesThatAWorkbookDeclares(t *testing.T) {
	parts := workbook("Name,Role,Barn,Use\nAnn,Chair,Upper,Hay\n\nSum,Month\nKind,1,2\nGala,5,6", `<tableParts><tablePart r:id="a"/><tablePart r:id="b"/></tableParts>`)
	parts["xl/_rels/s.xml.rels"] = `<r><r Id="a" Target="a.xml"/><r Id="b" Target="b.xml"/><r Id="p" Type="x/pivotTable" Target="p.xml"/></r>`
	parts["xl/a.xml"], parts["xl/b.xml"] = `<table ref="A1:B2"/>`, `<table ref="C1:D2"/>`
	parts["xl/p.xml"] = `<pivotTableDefinition><location ref="A4:C6" firstDataRow="2"/></pivotTableDefinition>`
	wantSheet(t, parts, "Name | Role (header)\nAnn | Chair\nBarn | Use (header)\nUpper | Hay\nSum: Kind | Month: 1 | 2 (header)\nGala | 5 | 6")
}

func TestMergedCellsOfASheet(t *testing.T) {
	wantSheet(t, workbook("Farm,Tonnes\n,May,June\nNorth,1,2\n,3,4\nAll closed\nSouth,5,6",
		`<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/><mergeCell ref="A3:A4"/><mergeCell ref="A5:C5"/></mergeCells>`),
		"Farm | Tonnes: May | Tonnes: June (header)\nNorth | 1 | 2\nNorth | 3 | 4\nAll closed | |\nSouth | 5 | 6")
}

// LibreOffice saved both files.
func TestAFilterHidesNothingAndCellsKeepTheirValues(t *testing.T) {
	for name, chart := range map[string]string{
		"invoices.xlsx": "Series | Category | Value (header)\nAmount | Mill | 1200.456",
		"invoices.ods":  "| Amount (header)\nMill | 1200.456",
	} {
		d, converted := readBoth(t, name, sample(t, name))
		wantText(t, places.ReplaceAllString(body(d), ""), "# Invoices\nCustomer | Due | Amount | Share | Paid | Opens (header)\nMill | 04/05/26 | €1,200.46 | 13% | yes | 09:30\n"+
			"Ferry | 05/05/26 | €80.00 | 13% | no | 09:30\nInn | 06/05/26 | -€5.00 | 13% | yes | 09:30\n= Owed\n"+chart+
			"\n~ (hidden, so not read: 1 row: 7; 1 column: F)\n~ (hidden, so not read: 1 sheet: Workings)")
		if cells := typedCells(t, d); !strings.HasPrefix(cells, "tMill d2026-05-04 m1200.456 p0.125 tyes c09:30:00 tFerry d2026-05-05 m80 ") || strings.Contains(converted.Markdown, "secret") {
			t.Errorf("%s: got %s", name, cells)
		}
	}
	// A filter that has no condition hides no row, so someone else did.
	wantSheet(t, workbook("Ship,Fee\n!Tug,5\n!Yawl,6\nFerry,7", `<autoFilter ref="A1:B4"/>`), "Ship | Fee (header)\nFerry | 7\n~ (hidden, so not read: 2 rows: 2 to 3)")
}

func TestDeclaredValuesStayWithTheirRows(t *testing.T) {
	parts := archives()["a.xlsx"]
	parts["xl/workbook.xml"] = `<workbook><sheets><sheet name="A" r:id="a"/><sheet name="B" r:id="a"/></sheets></workbook>`
	const sheet = "p0.0625 d2026-05-04 t10^6 ? e[unreadable] btrue"
	wantText(t, typedCells(t, get(Read(t.Context(), "a.xlsx", []byte(zipped(t, parts))))(t)), sheet+" "+sheet)
	wantText(t, typedCells(t, get(Read(t.Context(), "a.csv", []byte("A,B\n1,2\n3,=\"4\"\n5,6")))(t)), "?1 ?2 ?3 t4 ?5 ?6")
}

func TestWhatIsDrawnOverASheet(t *testing.T) {
	for _, name := range []string{"office-drawn-text.xlsx", "office-drawn-text.ods"} {
		if d, _ := readBoth(t, name, sample(t, name)); !strings.HasSuffix(body(d), "row 3\nPrices hold only for orders of 5 tonnes or more. @sheet Sheet1, drawn at D2") {
			t.Errorf("%s: got %s", name, body(d))
		}
	}
	parts := workbook("Checks", `<legacyDrawing r:id="v"/>`)
	parts["xl/_rels/s.xml.rels"] = `<r><r Id="v" Target="v.vml"/></r>`
	parts["xl/v.vml"] = `<xml><shape><textbox>Cold store</textbox><ClientData ObjectType="Checkbox"><Anchor>1, 0, 1, 0</Anchor><Checked>1</Checked></ClientData></shape></xml>`
	wantSheet(t, parts, "Checks\n☒ Cold store")
}

func TestASheetAsMarkdown(t *testing.T) {
	for rows, want := range map[string]string{
		"Fees\n,Fee,Note\n- Tug,5\" *x*,a|b\\\n<b>,,[x](y)\n\nBy us": "Fees\n\n| | Fee | Note |\n|---|---|---|\n| - Tug | 5\" \\*x\\* | a\\|b\\\\ |\n| \\<b> | | \\[x]\\(y) |\n\nBy us\n",
		"1,5\n2,6": "| | |\n|---|---|\n| 1 | 5 |\n| 2 | 6 |\n",
	} {
		_, converted := readBoth(t, "a.csv", rows)
		wantText(t, converted.Markdown, want)
	}
}

// TestLongSheets reads past the limits of other files, and with -long a million rows of twenty columns.
func TestLongSheets(t *testing.T) {
	rows, padding := 20_000, strings.Repeat("x", 1700)
	if *longSheets {
		rows, padding = 1_000_000, "x"
	}
	var csv, file bytes.Buffer
	archive := zip.NewWriter(&file)
	write := func(w io.Writer, s string) { get(io.WriteString(w, s))(t) }
	for name, part := range workbook("", "") {
		if name != "xl/s.xml" {
			write(get(archive.Create(name))(t), part)
		}
	}
	part := get(archive.Create("xl/s.xml"))(t)
	write(part, "<worksheet><sheetData>")
	for i := range rows {
		fmt.Fprintf(&csv, "%d,%s%s\r\n", i, padding, strings.Repeat(",1234.5", 18))
		write(part, fmt.Sprintf(`<row note="%[2]s"><c><v>%[1]d</v></c><c t="str"><v>%[2]s</v></c>%[3]s</row>`, i, padding, strings.Repeat("<c><v>1234.5</v></c>", 18)))
	}
	write(part, "</sheetData></worksheet>")
	must(t, archive.Close())
	for name, data := range map[string][]byte{"a.csv": csv.Bytes(), "a.xlsx": file.Bytes()} {
		path := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(path, data, 0o600))
		last := fmt.Sprintf("| %d | %s%s", rows-1, padding, strings.Repeat(" | 1234.5", 18))
		read, converted := get(Loader{}.Load(t.Context(), []string{path}))(t).Documents[0].Text, get(Convert(t.Context(), nil, path))(t).Markdown
		if !strings.HasSuffix(read, last+"\n") || !strings.HasSuffix(converted, last+" |\n") || strings.Count(read, "1234.5") != 18*rows {
			t.Errorf("%s lost rows", name)
		}
	}
}

func TestSheetsPastALimitAreRefused(t *testing.T) {
	_, err := Read(t.Context(), "a.csv", []byte(strings.Repeat("a,", 20_000)))
	wantUnreadable(t, err, "more than 16384 columns")
	_, err = Read(t.Context(), "a.xlsx", []byte(zipped(t, workbook("a", strings.Repeat(" ", xmlzip.MaxUnpackedBytes+1<<20)))))
	wantUnreadable(t, err, "unpacks to more than 64 MB")
}

func TestNoCellIsLostWhereverItStands(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var rows strings.Builder
		var cells []string
		for range 1 + random.IntN(12) {
			for range random.IntN(8) {
				if kind := random.IntN(3); kind > 0 {
					cells = append(cells, fmt.Sprintf([]string{1: "W%dw", 2: "1%d.5"}[kind], 100+len(cells)))
					rows.WriteString(cells[len(cells)-1])
				}
				rows.WriteString(",")
			}
			rows.WriteString("\n")
		}
		if len(cells) == 0 {
			continue
		}
		d, converted := readBoth(t, "a.csv", rows.String())
		for _, cell := range cells {
			if strings.Count(body(d), cell) != 1 || strings.Count(converted.Markdown, cell) != 1 {
				t.Fatalf("%s is not once in what was read from\n%s", cell, rows.String())
			}
		}
	}
}
