package ledger

import (
	"testing"

	"compendium/contracts"
)

func TestAHeadingsReachEndsWhereItIsInDoubt(t *testing.T) {
	const audit = "\f\n## Report\n### Critical Audit Matters\n\nWe tested the reserves of the mill.\n\n~ 34\n\n\f\n"
	const within = "Report > Critical Audit Matters"
	for page, want := range map[string]string{
		"We also tested all of its sales.\n\nHere": within,
		"~ Contents\n\n[picture]\n\n- Here":        within,
		"|= Table 2. Sales\n\n| a | b\n| Here | 1": within,
		"#### 3.2 Sales\n\nHere":                   within + " > 3.2 Sales",
		"MILL, INC.\n\nHere":                       "",
		"| Year | Sales\n| Here | 1":               "",
		"#### Balance Sheets\n\nHere":              "Balance Sheets",
	} {
		if p, _ := NewEvidence(audit + page + "\n").Locate("Here"); p.Heading != want || p.Page != 2 {
			t.Errorf("%q: got %q on page %d", page, p.Heading, p.Page)
		}
	}
	if p, _ := NewEvidence("## Attachment: a.pdf\n\n\f\nMILL, INC.\n\n\f\nHere\n").Locate("Here"); p.Heading != "Attachment: a.pdf" {
		t.Errorf("a heading that is no guess became %q", p.Heading)
	}
}

func TestAQuoteRunsOverAPageBreak(t *testing.T) {
	const quote = "The gates are shut by the Harbour Board."
	for _, margin := range []string{"", "~ Mill notes\n~ 7\n\n"} {
		e := NewEvidence("\f\nIt is late. The gates are shut by the\n\n" + margin + "\f\nHarbour Board. So it ends.\n")
		if p, _ := e.Locate(quote); p.Text != quote || p.Page != 1 || p.Before != "It is late." || p.After != "So it ends." {
			t.Errorf("got %+v", p)
		}
		blocks, _ := e.Mark([]contracts.Quote{{Text: quote}})
		marked := ""
		for _, b := range blocks {
			for _, piece := range b.Pieces {
				if piece.Quote > 0 {
					marked += piece.Text + " "
				}
			}
		}
		if marked != quote+" " {
			t.Errorf("marked %q", marked)
		}
	}
}
