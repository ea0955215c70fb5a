package audit_test

import (
	"fmt"
	"testing"

	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// barChart is a PDF with a labelled bar for each of three values.
func barChart(values ...int) string {
	page := ""
	for i, name := range []string{"North", "South", "Weir"} {
		page += fmt.Sprintf("0.7 g 120 %d %d 14 re f 0 g BT/R 10 Tf 72 %d Td(%s)Tj 58 0 Td(%d)Tj ET\n", 556-20*i, 2*values[i], 560-20*i, name, values[i])
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"+
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"+
		"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>", len(page), page)
}

func TestARowThatWasReadFromAChartIsStillIntact(t *testing.T) {
	const saved = "\f\n|- North | 80\n| South | 55\n| Weir | 30\n"
	f := newFixture(t)
	f.cite("gates.pdf", barChart(80, 55, 30), "[picture]")
	passage, _ := ledger.NewEvidence(saved).Locate("South | 55")
	f.c.Sources[1].TextHash = source.Document{Text: saved}.Hash()
	f.c.Sections[1].Findings[0].Quotes[0] = contracts.Quote{SourceID: "C02", Text: passage.Text, Setting: passage.Setting}
	put(t, f.base+".evidence/"+f.c.Sources[1].TextHash+".txt", saved)
	f.write()
	f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
	put(t, f.docs+"/gates.pdf", barChart(80, 56, 30))
	f.expect(f.live, audit.Intact, audit.Intact, audit.Changed)
}
