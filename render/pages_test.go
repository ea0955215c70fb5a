package render_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	pages "compendium/internal/collection/page"
	"compendium/internal/journal"
	"compendium/ledger"
	"compendium/render"
)

// cited returns a report with 50 quotes of a PDF and one picture, and a folder with their evidence.
func cited(t *testing.T) (c *contracts.Compendium, evidence string) {
	c, evidence = sample(), t.TempDir()
	file, finding := fpdf.New("P", "pt", "A4", ""), &c.Sections[1].Findings[0]
	file.SetFont("Times", "", 10)
	finding.Quotes = nil
	for i := range 50 {
		if i%10 == 0 {
			file.AddPage()
		}
		words := strings.Repeat(fmt.Sprintf("Mill %d ground the grain of the whole parish on each ebb, ", i), 6) + "and then stood still."
		file.MultiCell(0, 13, words, "", "L", false)
		finding.Quotes = append(finding.Quotes, contracts.Quote{SourceID: "C02", Text: words, Page: 1 + i/10})
	}
	var data bytes.Buffer
	check(t, file.Output(&data))
	original := journal.OriginalPath(evidence, c.Sources[1])
	check(t, os.MkdirAll(filepath.Dir(original), 0o700))
	put(t, original, data.String())
	seen := must(pages.PNG(t.Context(), "a.pdf", data.Bytes(), 1, pages.Box{}))
	put(t, filepath.Join(evidence, disk.Digest(seen)+".png"), string(seen))
	picture := contracts.Picture{Drawing: contracts.Drawing{Hash: disk.Digest(seen), FileHash: disk.Digest(data.Bytes())}, Box: contracts.Box{Right: 1, Bottom: .3}}
	finding.Quotes = append(finding.Quotes, contracts.Quote{SourceID: "C02", Text: "[picture: Mills]", Page: 1})
	finding.Quotes[50].Picture = picture
	return c, evidence
}

func htmlWith(t *testing.T, c *contracts.Compendium, evidence string) string {
	site := must(render.Write(c, filepath.Join(t.TempDir(), "a"), []render.Format{render.HTML}, render.Options{Evidence: evidence})).Paths[0]
	return read(filepath.Join(site, "index.html"))
}

func TestHTMLShowsEachQuoteAsItIsPrinted(t *testing.T) {
	c, evidence := cited(t)
	html := htmlWith(t, c, evidence)
	assertContains(t, html, `<img class="cut" src="data:image/jpeg;base64,`, "Read from a picture")
	if lines := strings.Count(html, `<img class="lines" src="data:image/png;base64,`); lines != 50 || len(html) > 3<<20 {
		t.Errorf("%d pictures in %d bytes", lines, len(html))
	}

	shelf := t.TempDir()
	bundle := must(render.Write(c, filepath.Join(shelf, "compendiums", "a"), []render.Format{render.OKF}, render.Options{})).Paths[0]
	put(t, filepath.Join(shelf, "compendiums", "index.md"), "# Compendiums\n")
	convert := func(input string) map[string]string {
		return readTree(must(render.Convert(input, filepath.Join(t.TempDir(), "site"), []render.Format{render.HTML}, render.Options{Evidence: evidence})).Paths[0])
	}
	assertSame(t, 51, strings.Count(convert(bundle)["index.html"], "<img "))
	for _, content := range convert(shelf) {
		assertLacks(t, content, ";base64,")
	}
}

func TestHTMLShowsNoFileThatIsLinkedOrChanged(t *testing.T) {
	c, evidence := cited(t)
	original, outside := journal.OriginalPath(evidence, c.Sources[1]), filepath.Join(t.TempDir(), "private.pdf")
	check(t, os.Rename(original, outside))
	if err := os.Symlink(outside, original); err != nil {
		t.Skip(err)
	}
	other := must(pages.PNG(t.Context(), "a.pdf", []byte(read(outside)), 2, pages.Box{}))
	put(t, filepath.Join(evidence, c.Sections[1].Findings[0].Quotes[50].Picture.Hash+".png"), string(other))
	html := htmlWith(t, c, evidence)
	assertLacks(t, html, "<img ")
	assertContains(t, html, "[picture: Mills]", "Read from a picture")
}

func TestAQuoteOfCodeHasNothingRaised(t *testing.T) {
	for saved, isRaised := range map[string]bool{text.Compose([]text.Block{{Kind: text.Code, Text: "return x^y"}}): false, "return x^y\n": true} {
		c, found := sample(), ledger.NewEvidence(saved).All()[0]
		c.Sections[1].Findings[0].Quotes = []contracts.Quote{{SourceID: "C02", Text: found.Text, Setting: found.Setting}}
		assertSame(t, isRaised, !strings.Contains(htmlWith(t, c, ""), "return x^y"))
	}
}
