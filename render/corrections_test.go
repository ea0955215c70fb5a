package render_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/render"
)

// corrections says what a file changes in a review, and how many of its changes were left out.
func corrections(t *testing.T, c *contracts.Compendium, path string) string {
	t.Helper()
	var before []string
	for _, row := range c.Review.Rows {
		for _, cell := range row.Cells {
			before = append(before, fmt.Sprint(cell))
		}
	}
	taken, left, err := render.Correct(t.Context(), c.Review, path)
	if err != nil {
		t.Fatal(err)
	}
	var changed []string
	for n, row := range c.Review.Rows {
		for i, cell := range row.Cells {
			if before[n*len(row.Cells)+i] != fmt.Sprint(cell) {
				assertSame(t, true, cell.Corrected)
				changed = append(changed, fmt.Sprintf("%s %s=%s", filepath.Base(row.Source), c.Review.Columns[i].Name, cell.Text()))
			}
		}
	}
	assertSame(t, len(changed), taken)
	return fmt.Sprintf("%s (%d)", strings.Join(changed, ", "), left)
}

func respellable() *contracts.Compendium {
	var rows [][]string
	for i, value := range append([]string{"00501", "1,200", "5%", "TRUE", "1.50", "12345678901234567890", "March 3, 2020", "$5", "-3", "1e3"}, awkwardValues...) {
		rows = append(rows, []string{fmt.Sprint(value, i, ".pdf"), value, []string{"1.125 USD", "950", "-0.5 %", "1234567.5 EUR", "5; 6"}[i%5], []string{"2021-03-01", "2019", "2020-11", "!failed"}[i%4], "no"})
	}
	return reviewOf(append([]contracts.Column{{Name: "Value", Type: contracts.TextColumn}}, leaseColumns[1:]...), rows...)
}

func TestSavingInLibreOfficeCorrectsNothing(t *testing.T) {
	soffice, base := testenv.Program(t, "soffice"), written(t, respellable(), render.XLSX, render.CSV)
	for _, format := range []render.Format{render.XLSX, render.CSV} {
		dir, args := t.TempDir(), []string{"-env:UserInstallation=file://" + filepath.ToSlash(base) + "-profile", "--headless", "--convert-to", "xlsx"}
		if format == render.CSV {
			// Quoted text is read as a value too, and special numbers are detected.
			args = append(args[:3], "csv:Text - txt - csv (StarCalc):59,34,76", "--infilter=CSV:44,34,76,1,,1033,false,true")
		}
		if out, err := exec.Command(soffice, append(args, "--outdir", dir, format.Path(base))...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		saved := format.Path(filepath.Join(dir, "report"))
		assertSame(t, " (0)", corrections(t, respellable(), saved))
		if format == render.CSV {
			edit(t, saved, ";501;", ";502;")
		} else {
			openpyxl(t, saved, `book["Review"]["B2"] = "502"; book.save(sys.argv[1])`)
		}
		assertSame(t, "005010.pdf Value=502 (0)", corrections(t, respellable(), saved))
	}
}

func TestCorrectionsAreReadFromAWorkbook(t *testing.T) {
	path := written(t, leases(), render.XLSX) + ".xlsx"
	openpyxl(t, path, `import datetime
s = book["Review"]
s["B2"], s["C2"], s["E2"], s["F2"] = "new york", 1300, datetime.date(2021, 1, 3), False
s["D3"], s["B3"], s["E4"], s["C4"] = "GBP", None, "not stated", "$950"
s["F3"] = "not examined"
s.move_range("A2:G2", rows=6)
s.row_dimensions[3].hidden = True
s.insert_cols(2); s["B1"], s["B3"] = "Mine", "call them"
book.save(sys.argv[1])`)
	assertSame(t, "east.pdf Law=New York, east.pdf Rent=1300 USD, east.pdf Start=2021-01-03, east.pdf Renews=no, "+
		"north.pdf Law=, north.pdf Rent=-75 GBP, south.pdf Rent=950 $, south.pdf Start= (1)", corrections(t, leases(), path))

	path = written(t, leases(), render.XLSX) + ".xlsx"
	openpyxl(t, path, `s = book["Review"]; s["C2"] = 7; s.delete_cols(4); book.save(sys.argv[1])`)
	assertSame(t, "east.pdf Rent=7 USD (0)", corrections(t, leases(), path))
}

func TestAnOlderCopyUndoesNothing(t *testing.T) {
	path := written(t, leases(), render.CSV) + ".csv"
	table := strings.NewReplacer(`"Delaware"`, "Ohio", "1200.5,", `"1200,50",`, `"2021-03-01"`, "3/1/2021", "900,", `"900,25",`, `"yes"`, "TRUE").Replace(read(path))
	if err := os.WriteFile(path, []byte(table), 0o600); err != nil {
		t.Fatal(err)
	}
	assertSame(t, "east.pdf Law=Ohio, south.pdf Rent=900.25 EUR (0)", corrections(t, leases(), path))
	newer := leases()
	newer.Review.Rows[0].Cells[0], newer.Review.Rows[1].Cells[1].Values[0].Text = corrected("S01", "Texas"), "80 USD"
	assertSame(t, "south.pdf Rent=900.25 EUR (1)", corrections(t, newer, path))
}
