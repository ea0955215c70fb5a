package render_test

import (
	"encoding/csv"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/render"
)

func correctedLeases() *contracts.Compendium {
	c := leases()
	c.Review.Rows[2].Cells[0] = corrected("S01", "Texas")
	return c
}

func csvRows(t *testing.T, c *contracts.Compendium) (rows []string) {
	t.Helper()
	table, hasMark := strings.CutPrefix(read(written(t, c, render.CSV)+".csv"), "\ufeff")
	assertSame(t, true, hasMark)
	for _, row := range must(csv.NewReader(strings.NewReader(table)).ReadAll()) {
		rows = append(rows, strings.Join(row, "|"))
	}
	return rows
}

func TestCSVHasEachValueWithItsQuoteAndPage(t *testing.T) {
	rows := csvRows(t, correctedLeases())
	assertContains(t, rows[0], "Document|Law|Law: state|Law: quote|Law: page|Rent|Rent: unit|Rent: state|")
	assertContains(t, rows[1], "leases/east.pdf|Delaware|verified|Delaware is what the parties", "alter it.|2|1200.5|USD|verified|")
	assertContains(t, rows[2], "|New York; Delaware|verified|New York is what", "\nDelaware is what", "|2; 3|-75|USD|verified|'-75 USD is what")
	assertContains(t, rows[3], "|Texas|corrected|||900|EUR|", "||failed|||", "|Start: the quote names another year|")
	assertContains(t, rows[4], "||not examined|||it needs a password|")

	rows = csvRows(t, sample())
	assertContains(t, rows[2], "Ponds and gates|Ponds covered about 4 hectares|", "|Verified|papers/miller handbook.pdf|A full pond drove the wheel for five hours.|3|")
}

func TestACellWhoseQuotesWereEditedIsNotVerified(t *testing.T) {
	dir := written(t, leases(), render.OKF) + ".okf"
	edit(t, filepath.Join(dir, "sections", "s01.md"), "> Delaware is what", "> Texas is what")
	assertContains(t, csvRows(t, must(render.Load(dir)).Compendium)[1], "|Delaware|not checked|", "|USD|verified|")
}

// openpyxl prints what that library reads in a workbook.
func openpyxl(t *testing.T, path, script string) string {
	t.Helper()
	python := testenv.Python(t, "openpyxl")
	out, err := exec.Command(python, "-W", "error::UserWarning", "-c", "import openpyxl, sys\nbook = openpyxl.load_workbook(sys.argv[1])\n"+script, path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestXLSXHasTypedCellsThatLeadToTheirQuotes(t *testing.T) {
	got := openpyxl(t, written(t, correctedLeases(), render.XLSX)+".xlsx", `
for sheet in book:
	print(sheet.title, sheet.freeze_panes, sheet.auto_filter.ref, *sheet.values)
for cell in book["Review"][3][1:]:
	if cell.hyperlink:
		print(cell.coordinate, cell.number_format, [c.value for c in book["Quotes"][cell.hyperlink.location.split("!")[1]][0]][:3])`)
	assertContains(t, got,
		"Review B2 A1:G5 ('Document', 'Law', 'Rent', 'Rent: unit', 'Start', 'Renews', 'Notes')",
		"('leases/east.pdf', 'Delaware', 1200.5, 'USD', datetime.datetime(2021, 3, 1, 0, 0), True, None)",
		"('leases/north.pdf', 'New York; Delaware', -75, 'USD', '2019', False, None)",
		"('leases/south.pdf', 'Texas', 900, 'EUR', 'failed', 'not examined', 'Law: corrected by hand')",
		"'not examined', 'it needs a password')",
		"('leases/east.pdf', 'Law', 'Delaware', 'verified', 'Delaware is what the parties", "alter it.', 2, None, 'h",
		"('leases/south.pdf', 'Law', 'Texas', 'corrected', ",
		"('Law', 'What does the lease give as its Law?', 'Delaware', 2)",
		"C3 #,##0.00 ['leases/north.pdf', 'Rent', '-75 USD']", "F3 General ['leases/north.pdf', 'Renews', 'no']")

	got = openpyxl(t, written(t, sample(), render.XLSX)+".xlsx", `print(*book["Findings"].values)`)
	assertContains(t, got, "'Verified', 'papers/miller handbook.pdf', 'A full pond drove the wheel for five hours.', 3)")
}

func TestALongCellIsNoLinkSoThatItWraps(t *testing.T) {
	c := reviewOf(leaseColumns[:1], []string{"a.pdf", "The law of the place where the land lies, or else Delaware"})
	got := openpyxl(t, written(t, c, render.XLSX)+".xlsx", `print(book["Review"]["A2"].hyperlink.location, book["Review"]["B2"].hyperlink)`)
	assertContains(t, got, "Quotes!A2:G2 None")
}

func TestXLSXKeepsToWhatACellCanHold(t *testing.T) {
	c := reviewOf(leaseColumns[1:3], []string{"a\x00\f\xff.pdf", "12345678901234567890", "1850-06-01"})
	c.Sections[0].Findings[0].Quotes[0].Text = strings.Repeat("𝄞", 20_000)
	got := openpyxl(t, written(t, c, render.XLSX)+".xlsx", `print(*book["Review"].values, len(book["Quotes"]["E2"].value.encode("utf-16-le")) // 2)`)
	assertContains(t, got, "('a\ufffd \ufffd.pdf', '12345678901234567890', None, '1850-06-01', None) 32766")
}

func TestLibreOfficeFindsNoFormula(t *testing.T) {
	soffice, base := testenv.Program(t, "soffice"), written(t, awkwardReview(), render.XLSX, render.CSV)
	for name, filter := range map[string]string{base + ".xlsx": "Calc MS Excel 2007 XML", base + ".csv": "CSV:44/59/9,34,76"} { // commas, semicolons or tabs; UTF-8
		dir := t.TempDir()
		out, err := exec.Command(soffice, "-env:UserInstallation=file://"+filepath.ToSlash(base)+"-profile", "--headless", "--infilter="+filter, "--convert-to", "fods", "--outdir", dir, name).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		opened := read(filepath.Join(dir, "report.fods"))
		assertLacks(t, opened, "table:formula")
		assertContains(t, opened, "=HYPERLINK(", "@SUM(A1)", "_x0041_", "潮", "a;=1+1")
	}
}

func TestAnEditedSheetIsNotReplaced(t *testing.T) {
	for _, format := range []render.Format{render.XLSX, render.CSV} {
		base, formats := written(t, leases(), format), []render.Format{format}
		first := read(format.Path(base))
		must(render.Write(leases(), base, formats, render.Options{}))
		assertSame(t, true, first == read(format.Path(base)))
		if format == render.CSV {
			edit(t, base+".csv", `"Delaware"`, `"Texas"`)
		} else {
			openpyxl(t, base+".xlsx", `book["Review"]["B2"] = "Texas"; book.save(sys.argv[1])`)
		}
		if _, err := render.Write(leases(), base, formats, render.Options{}); !errors.Is(err, render.ErrNotOurs) {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func BenchmarkReview(b *testing.B) {
	c := manyLeases(10_000)
	for _, format := range []render.Format{render.OKF, render.XML, render.HTML, render.XLSX, render.CSV, render.PDF} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				path := format.Path(written(b, c, format))
				if format == render.OKF || format == render.XML {
					must(render.Load(path))
				}
			}
		})
	}
}

func TestASheetSaysWhichValuesWereReadFromAPicture(t *testing.T) {
	c := leases()
	quote := &c.Sections[0].Findings[0].Quotes[0]
	quote.Text, quote.Picture = "[picture]", contracts.Picture{Drawing: contracts.Drawing{Hash: "a1", FileHash: "b2"}, Box: contracts.WholePage()}
	assertContains(t, csvRows(t, c)[1], "|Delaware|verified|[picture] (Read from a picture)|2|")
}
