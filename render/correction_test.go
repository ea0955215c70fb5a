package render_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"compendium/contracts"
	"compendium/render"
	"compendium/render/okfreport"
)

func typeInto(t *testing.T, bundle string, correction okfreport.Correction) bool {
	t.Helper()
	file := filepath.Join(bundle, okfreport.TablePage)
	page, fits := correction.TypeInto(must(os.ReadFile(file)))
	if fits {
		if err := os.WriteFile(file, page, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return fits
}

// Whatever a cell holds, typing into its page must come to the same as changing the cell.
func TestACorrectionIsTheSameInTheCellAndOnThePage(t *testing.T) {
	for _, sample := range []func() *contracts.Compendium{leases, awkwardReview} {
		want, bundle := sample().Review, written(t, sample(), render.OKF)+".okf"
		for round := range 3 {
			for n, row := range want.Rows {
				for i := range row.Cells {
					cell := &row.Cells[i]
					was := cmp.Or(cell.Text(), cell.State.Words())
					correction := okfreport.Correction{Source: row.Source, Column: want.Columns[i].Name, Was: was, Typed: was, Confirmed: round != 1}
					if round == 2 && i == 0 {
						correction.Typed = "was " + awkwardValues[(n+3)%len(awkwardValues)]
					}
					if !correction.Apply(cell) || !typeInto(t, bundle, correction) {
						t.Fatalf("%+v does not fit", correction)
					}
				}
			}
			loaded := must(render.Load(bundle))
			assertSame(t, want, loaded.Compendium.Review)
			assertSame(t, nil, loaded.Warnings)
		}
	}
}

func TestACorrectionReplacesOnlyWhatItsAuthorSaw(t *testing.T) {
	bundle := written(t, leases(), render.OKF) + ".okf"
	for _, stale := range []okfreport.Correction{
		{Source: "leases/east.pdf", Column: "Law", Was: "Ohio", Typed: "Texas"},
		{Source: "leases/gone.pdf", Column: "Law", Was: "Delaware", Typed: "Texas"},
		{Source: "leases/east.pdf", Column: "Court", Was: "Delaware", Typed: "Texas"},
	} {
		if typeInto(t, bundle, stale) {
			t.Errorf("%+v was taken", stale)
		}
	}
}

func TestAConfirmedCellKeepsItsQuoteInEveryFormat(t *testing.T) {
	c := leases()
	c.Review.Rows[0].Cells[0].Confirmed = true
	base := written(t, c, render.OKF, render.XML, render.CSV)
	assertSame(t, c.Review, loadReview(base+".okf"))
	assertSame(t, c.Review, loadReview(base+".xml"))
	assertContains(t, string(must(os.ReadFile(base+".csv"))), `"Delaware","confirmed","Delaware is what the parties agree on`)
	assertContains(t, string(must(render.ToHTML(c))["index.html"]), "<small>Confirmed by hand</small>")
}
