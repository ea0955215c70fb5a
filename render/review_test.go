package render_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/library"
	"compendium/okf"
	"compendium/render"
	"compendium/render/okfreport"
)

// reviewOf makes a review from rows of a document's name and its cells. A cell is its values, or its state after "!".
func reviewOf(columns []contracts.Column, rows ...[]string) *contracts.Compendium {
	c := &contracts.Compendium{
		Title: "Leases of the mills", Topic: "Who rents the mills, and on what terms?", Language: "en", GeneratedAt: generated, PlainText: true,
		Overview: "All documents here are invented.", Review: &contracts.Review{},
	}
	for i, column := range columns {
		column.ID, column.Question = fmt.Sprintf("S%02d", i+1), "What does the lease give as its "+column.Name+"?"
		c.Review.Columns = append(c.Review.Columns, column)
		c.Sections = append(c.Sections, contracts.Section{ID: column.ID, Title: column.Name, Verified: contracts.Stamp{By: "compendium-verifier/model", At: generated}})
	}
	for n, cells := range rows {
		source := contracts.Source{ID: fmt.Sprintf("C%02d", n+1), Title: fmt.Sprint("Lease ", n+1), URL: cells[0], TextHash: fmt.Sprintf("%064d", n)}
		row := contracts.ReviewRow{Source: source.URL, Title: source.Title, TextHash: source.TextHash, Whole: true}
		for i, written := range cells[1:] {
			section := &c.Sections[i]
			cell := contracts.Cell{Column: section.ID, State: contracts.CellVerified}
			if state, isEmpty := strings.CutPrefix(written, "!"); isEmpty {
				if cell.State = contracts.CellState(state); cell.State == contracts.CellFailed {
					cell.Reason = "the quote names another year"
				}
				row.Cells = append(row.Cells, cell)
				continue
			}
			for v, value := range strings.Split(written, "; ") {
				id := fmt.Sprintf("%s-F%02d", section.ID, len(section.Findings)+1)
				cell.Values = append(cell.Values, contracts.Value{Text: value, Finding: id})
				section.Findings = append(section.Findings, contracts.Finding{
					ID: id, Title: value, Claim: section.Title + ": " + value, Citations: []string{source.ID},
					Quotes: []contracts.Quote{{
						SourceID: source.ID, Text: value + " is what the parties agree on, and no earlier letter or custom of the estuary shall alter it.", Page: i + v + 2,
						Setting: contracts.Setting{Before: "The tenant keeps the gates and the pond in good repair.", After: "Notices are given in writing."},
					}},
				})
			}
			row.Cells = append(row.Cells, cell)
		}
		c.Sources, c.Review.Rows = append(c.Sources, source), append(c.Review.Rows, row)
	}
	return c
}

var leaseColumns = []contracts.Column{
	{Name: "Law", Type: contracts.ChoiceColumn, Choices: []string{"Delaware", "New York"}}, {Name: "Rent", Type: contracts.MoneyColumn},
	{Name: "Start", Type: contracts.DateColumn}, {Name: "Renews", Type: contracts.YesNoColumn},
}

func leases() *contracts.Compendium {
	c := reviewOf(leaseColumns,
		[]string{"leases/east.pdf", "Delaware", "1200.5 USD", "2021-03-01", "yes"},
		[]string{"leases/north.pdf", "New York; Delaware", "-75 USD", "2019", "no"},
		[]string{"leases/south.pdf", "!not_stated", "900 EUR", "!failed", "!not_examined"},
		[]string{"leases/west.pdf", "!not_examined", "!not_examined", "!not_examined", "!not_examined"})
	c.Review.Rows[3].Skipped, c.Review.Rows[3].Whole = "it needs a password", false
	return c
}

func manyLeases(n int) *contracts.Compendium {
	rows := make([][]string, n)
	for i := range rows {
		rows[i] = []string{fmt.Sprintf("leases/%05d.pdf", i), []string{"Delaware", "New York"}[i%2], fmt.Sprint(i*7919%10007, " USD"), fmt.Sprint(1990+i%30, "-03-01"), "yes"}
	}
	return reviewOf(leaseColumns, rows...)
}

var awkwardValues = []string{
	`=HYPERLINK("http://x.example")`, "+1+1", "-2+3", "@SUM(A1)", "a|b\\", "*bold*", "_x0041_", "[p](sections/a.md)", "--> <script>alert(1)</script>",
	"x *(corrected by hand)*", "not stated", "failed", "a;=1+1", "# Record", "潮 ]]> &amp;", "007",
}

func awkwardReview() *contracts.Compendium {
	var rows [][]string
	for _, value := range awkwardValues {
		rows = append(rows, []string{value + ".pdf", value, value})
	}
	return reviewOf([]contracts.Column{{Name: "=A|1", Type: contracts.TextColumn}, {Name: "*Sum*", Type: contracts.NumberColumn}}, rows...)
}

func loadReview(path string) *contracts.Review { return must(render.Load(path)).Compendium.Review }

func corrected(column string, values ...string) contracts.Cell {
	cell := contracts.Cell{Column: column, State: contracts.CellNotStated, Corrected: true}
	for _, value := range values {
		cell.State, cell.Values = contracts.CellVerified, append(cell.Values, contracts.Value{Text: value})
	}
	return cell
}

func TestAReviewComesBackWhole(t *testing.T) {
	byHand := leases()
	byHand.Review.Rows[0].Cells[0], byHand.Review.Rows[0].Cells[1] = corrected("S01", "Texas", "Ohio"), corrected("S02")
	byHand.Review.Rows[0].Cells[0].Reason = "the document has changed since this was corrected"
	for _, c := range []*contracts.Compendium{leases(), byHand, awkwardReview(), reviewOf(leaseColumns)} {
		base := written(t, c, render.OKF, render.XML)
		for _, path := range []string{base + ".okf", base + ".xml"} {
			loaded := must(render.Load(path))
			assertSame(t, c, loaded.Compendium)
			assertSame(t, nil, loaded.Warnings)
		}
		assertSame(t, nil, must(okfreport.CheckDir(base+".okf")))
		assertSame(t, []okf.Problem{}, must(okf.Load(base+".okf")).Lint(okf.LintOptions{}).Problems)

		// Once the page is touched its table is read, and must hold no correction that nobody made.
		edit(t, filepath.Join(base+".okf", "table.md"), "# Table\n", "# Table\n\n")
		assertSame(t, c, must(render.Load(base+".okf")).Compendium)
	}
}

func TestTheTablePageIsReadable(t *testing.T) {
	assertContains(t, string(must(render.ToOKF(leases()))["table.md"]),
		"* Law: Delaware 2, New York 1, not stated 1, not examined 1\n",
		"| leases/east.pdf | Delaware [quote, p. 2](sections/s01.md#delaware) |",
		"| leases/west.pdf *(skipped: it needs a password)* | *not examined* |")
}

func TestCorrectionsOutlastARewrite(t *testing.T) {
	base := written(t, leases(), render.OKF)
	dir, page := base+".okf", filepath.Join(base+".okf", "table.md")
	edit(t, page, "| Delaware [", "| Texas; Ohio [")
	edit(t, page, "| *failed* |", "|   _not stated_ |")
	edit(t, page, "| 900 EUR [quote, p. 3](sections/s02.md#900-eur) |", "| |")
	edit(t, page, "\n# Record", "Ask Mira about the west mill.\n\n# Record")
	want := leases()
	want.Review.Rows[0].Cells[0] = corrected("S01", "Texas", "Ohio")
	want.Review.Rows[2].Cells[1], want.Review.Rows[2].Cells[2] = corrected("S02"), corrected("S03")
	assertSame(t, want.Review, loadReview(dir))

	for range 2 {
		check(t, render.Update(dir, leases()))
		assertSame(t, want.Review, loadReview(dir))
		assertSame(t, 1, strings.Count(read(page), "Ask Mira"))
		assertContains(t, read(page), "| Texas; Ohio *(corrected by hand)* |", "Delaware 1, New York 1, Ohio 1, Texas 1")
		assertSame(t, nil, must(okfreport.CheckDir(dir)))
		if _, err := render.Write(leases(), base, []render.Format{render.OKF}, render.Options{}); !errors.Is(err, render.ErrNotOurs) {
			t.Fatalf("corrections were replaced: %v", err)
		}
	}

	t.Run("one typed during a run wins", func(t *testing.T) {
		edit(t, page, "| Texas; Ohio", "| Utah")
		check(t, render.Update(dir, want))
		assertSame(t, corrected("S01", "Utah"), loadReview(dir).Rows[0].Cells[0])
	})
	t.Run("one that is taken back is asked again", func(t *testing.T) {
		edit(t, page, "| *not stated* *(corrected by hand)* |", "| not examined |")
		assertSame(t, contracts.Cell{Column: "S02", State: contracts.CellNotExamined}, loadReview(dir).Rows[2].Cells[1])
	})
	t.Run("one whose document has gone becomes a note", func(t *testing.T) {
		fewer := leases()
		fewer.Review.Rows = fewer.Review.Rows[1:]
		check(t, render.Update(dir, fewer))
		assertContains(t, read(page), "# Corrections Without a Cell\n\n* leases/east.pdf, Law: Utah\n")
	})
}

func TestAValueThatIsReplacedEverywhereIsACorrection(t *testing.T) {
	base := written(t, leases(), render.OKF, render.XML)
	for path, file := range map[string]string{base + ".okf": filepath.Join(base+".okf", "table.md"), base + ".xml": base + ".xml"} {
		put(t, file, strings.ReplaceAll(read(file), "2021-03-01", "2022-04-02"))
		assertSame(t, corrected("S03", "2022-04-02"), loadReview(path).Rows[0].Cells[2])
	}
}

func TestFrozenReviewsStillRead(t *testing.T) {
	for _, name := range []string{"okf-1-review", "xml-1-review.xml"} {
		assertSame(t, correctedLeases(), must(render.Load(frozen+name)).Compendium)
	}
}

func TestFrozenConfirmationsStillRead(t *testing.T) {
	want := correctedLeases()
	want.Review.Rows[0].Cells[0].Confirmed, want.Review.Rows[1].Cells[0].Confirmed = true, true
	want.Review.Rows[2].Cells[3] = contracts.Cell{Column: "S04", State: contracts.CellNotStated, Confirmed: true}
	for _, name := range []string{"report.okf", "report.xml"} {
		assertSame(t, want, must(render.Load(frozen+"okf-2-confirmed/"+name)).Compendium)
	}
}

func TestADamagedRecordIsNamed(t *testing.T) {
	dir := written(t, leases(), render.OKF) + ".okf"
	edit(t, filepath.Join(dir, "table.md"), `"rows":[`, `"rows":`)
	_, err := render.Load(dir)
	assertContains(t, fmt.Sprint(err), "table.md: [invalid_record]")
}

func TestALibraryKeepsAReviewAndItsCorrections(t *testing.T) {
	shelf := filepath.Join(t.TempDir(), "shelf")
	entry := must(library.Publish(t.Context(), shelf, leases(), library.Options{}))
	edit(t, filepath.Join(entry.Path, "table.md"), "| *not stated* |", "| Texas |")
	check(t, library.Update(t.Context(), entry.Path, leases(), ""))
	assertSame(t, correctedLeases().Review, loadReview(entry.Path))
	if _, err := library.Publish(t.Context(), shelf, leases(), library.Options{}); !errors.Is(err, library.ErrEdited) {
		t.Errorf("a correction was replaced: %v", err)
	}
}

func TestThePDFHasTheCountsAndTheTable(t *testing.T) {
	page := must(exec.Command(testenv.Program(t, "pdftotext"), "-raw", written(t, correctedLeases(), render.PDF)+".pdf", "-").Output())
	assertContains(t, strings.Join(strings.Fields(string(page)), " "),
		"Delaware 2, New York 1, Texas 1, not examined 1", "leases/east.pdf Delaware [1.1] 1200.5 USD [2.1]", "Corrected by", "Delaware is what the parties")
}

func TestAnAuditChecksEachCellsQuote(t *testing.T) {
	c := reviewOf(leaseColumns[:2], []string{"leases/east.pdf", "Delaware", "900 EUR"})
	saved := c.Sections[0].Findings[0].Quotes[0].Text
	c.Sources[0].TextHash = fmt.Sprintf("%x", sha256.Sum256([]byte(saved)))
	base := written(t, c, render.OKF)
	put(t, filepath.Join(base+".evidence", c.Sources[0].TextHash+".txt"), saved)
	results := must(audit.Run(t.Context(), base+".okf", audit.Options{}))[0].Results
	assertSame(t, []bool{false, true}, []bool{results[0].Status.IsProblem(), results[1].Status.IsProblem()})
}
