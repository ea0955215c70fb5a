package main

import (
	"bytes"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"
	"github.com/chromedp/chromedp"

	"compendium/contracts"
	"compendium/internal/base/disk"
	pages "compendium/internal/collection/page"
	"compendium/internal/testenv/browser"
	"compendium/internal/testenv/fakeprovider"
	"compendium/render"
)

// accounts has a sentence on its second page, and on its third a table that is wider and longer than the pane.
func accounts(t *testing.T) []byte {
	file := fpdf.New("P", "pt", "A4", "")
	file.SetFont("Helvetica", "", 9)
	for _, words := range []string{"The board met in May, and again in June.", "The dredger cleared the channel in spring."} {
		file.AddPage()
		file.Text(60, 600, words)
	}
	file.AddPage()
	for row := range 50 {
		y := float64(100 + 13*row)
		file.Text(40, y, map[int]string{0: "Vessel", 48: "Dredger"}[row]+strings.Repeat(fmt.Sprintf("Tug %c%c", 'A'+row/26, 'a'+row%26), min(row%48, 1)))
		for column := range 10 {
			cell := fmt.Sprintf("%d,%03d", 100+row, 111+column)
			if row == 0 {
				cell = fmt.Sprint(2011 + column)
			}
			file.Text(float64(150+45*column)-file.GetStringWidth(cell), y, cell)
		}
	}
	var data bytes.Buffer
	if err := file.Output(&data); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// citeAccounts researches the accounts, and then words the findings as a model would.
func (s shell) citeAccounts(t *testing.T) {
	data := accounts(t)
	s.write("docs/accounts.pdf", string(data))
	s.run(s.command("create", "dredger", "--sources", "docs/accounts.pdf", "--profile", "offline", "--format", "okf,html", "--output", "r"))
	if html, _ := os.ReadFile(filepath.Join(s.dir, "r", "index.html")); bytes.Count(html, []byte(`<img class="lines"`)) != 2 {
		t.Error("the run's own HTML lacks the pictures of its two quotes")
	}
	loaded, err := render.Load(filepath.Join(s.dir, "r.okf"))
	seen, drawErr := pages.PNG(t.Context(), "a.pdf", data, 1, pages.Box{})
	if err != nil || drawErr != nil {
		t.Fatal(err, drawErr)
	}
	s.write("r.evidence/"+disk.Digest(seen)+".png", string(seen))
	c, quotes := loaded.Compendium, map[int]contracts.Quote{}
	for _, f := range c.Sections[0].Findings {
		quotes[f.Quotes[0].Page] = f.Quotes[0]
	}
	picture := contracts.Quote{SourceID: "C01", Text: "[picture]", Page: 1}
	picture.Picture = contracts.Picture{Drawing: contracts.Drawing{Hash: disk.Digest(seen), FileHash: disk.Digest(data)}, Box: contracts.Box{Top: .6, Right: .5, Bottom: .8}}
	quotes[1], c.Extractive, c.Sections[0].Findings = picture, false, nil
	for i, claim := range []string{"The board met twice.", "The channel was cleared.", "The dredger earned 148,119 in 2019 and 148,120 in 2020."} {
		finding := contracts.Finding{ID: fmt.Sprint("S01-F0", i+1), Title: claim, Claim: claim, Citations: []string{"C01"}, Quotes: []contracts.Quote{quotes[i+1]}}
		c.Sections[0].Findings = append(c.Sections[0].Findings, finding)
	}
	c.Answer = contracts.Text{Paragraphs: []contracts.Paragraph{{Sentences: []contracts.Sentence{{Text: "It earned 148,120.", Kind: contracts.Fact, Findings: []string{"S01-F03"}}}}}}
	c.Overview = c.Answer.Prose()
	if _, err := render.Write(c, filepath.Join(s.dir, "r"), []render.Format{render.OKF}, render.Options{Force: true}); err != nil {
		t.Fatal(err)
	}
}

func TestACitationOpensItsPage(t *testing.T) {
	b, s := browser.Start(t), newShell(t, fakeprovider.Script{})
	s.citeAccounts(t)
	server := s.serve()
	click := func(selector string) { b.Do(chromedp.Click(chromedp.CSS(selector))) }
	// A thing is in view if its middle is inside the pane's open view, and no other cell is over it.
	inView := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			b.Expect(fmt.Sprintf(`[document.querySelector(%q)].every((e) => {
				const at = e.getBoundingClientRect(), x = at.left + at.width / 2, y = at.top + at.height / 2, top = document.elementFromPoint(x, y);
				return top.closest(".saved") === e.closest(".saved") && top.closest("td, th") === e.closest("td, th");
			})`, selector))
		}
	}

	b.Open(server.address+"report/r.okf?finding=S01-F02&quote=0", 1280)
	b.Expect(`text(".proof").includes("Found on page 2") && document.querySelector("figure[data-page='2'] img").naturalHeight === 1500`)
	inView(`figure[data-page="2"] .lit.current`)
	original, err := chromedp.Run(b.Ctx, chromedp.Evaluate[string](`document.querySelector(".original").href`))
	original, isAtPage := strings.CutSuffix(strings.TrimPrefix(original, server.address), "#page=2")
	if err != nil || !isAtPage {
		t.Fatal(original, err)
	}
	server.get(original).want(http.StatusOK, "%PDF-")
	server.get(original+"&page=9").want(http.StatusNotFound, "its pages are 1 to 3")
	server.get(strings.Replace(original, "hash=", "hash=../", 1)).want(http.StatusNotFound)
	click(`[data-show=text]`)
	b.Expect(`text("mark.current").includes("cleared the channel")`)

	for _, width := range []int64{1280, 390} {
		b.Open(server.address+"report/r.okf", width)
		click(`.answer .cite`)
		inView(`.lit.current`, `.unlit.current`, `.pinned > div`)
		b.Expect(`document.querySelectorAll(".leaf .lit").length === 1 && document.querySelector(".leaf .lit").getBBox().x > 0.85`)
		click(`[data-show=text]`)
		b.Expect(`document.querySelectorAll(".cited").length === 1 && text(".cited") === "148,120"`)
		inView(`.cited`, `tr.current td`, `.saved th:last-child`)
	}

	b.Open(server.address+"report/r.okf?finding=S01-F01&quote=0", 1280)
	b.Expect(`text(".proof").includes("Read from a picture on page 1") && [document.querySelector("[data-view=cut]:not([hidden]) img")].every((cut) => Math.abs(cut.naturalHeight / cut.naturalWidth - 0.566) < 0.01)`)

	// Without the file, there is still the text.
	if err := os.RemoveAll(filepath.Join(s.dir, "r.evidence", ".originals")); err != nil {
		t.Fatal(err)
	}
	s.write("docs/accounts.pdf", lease(t, "These are other words."))
	b.Open(server.address+"report/r.okf?finding=S01-F02&quote=0", 1280)
	b.Expect(`text("mark.current").includes("cleared the channel") && !text(".views")`)
}

func lease(t *testing.T, words string) string {
	file := fpdf.New("P", "pt", "A4", "")
	file.SetFont("Helvetica", "", 9)
	file.AddPage()
	file.Text(60, 600, words)
	var data strings.Builder
	if err := file.Output(&data); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestACellOpensItsPageWhileTheReviewGoesOn(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Poll: func(call fakeprovider.Call) *fakeprovider.Fault {
		if call.Schema == contracts.Reviewer.SchemaName && strings.Contains(call.Input, "119.md") {
			return &fakeprovider.Fault{Status: http.StatusServiceUnavailable}
		}
		return nil
	}})
	const name = "leases/0 #1 50% é.pdf"
	s.writeLeases(120)
	s.write(name, lease(t, "The law is Maine."))
	server := s.serve()
	server.post("ask", form("job", "review", "topic", "Law", "direct", "1", "documents", "on", "typed", "leases"))
	server.waitFor("table/law", "Maine").want(http.StatusOK, "data-working")
	pane := server.get("table/law?"+form("pane", "", "document", name, "column", "Law").Encode()).want(http.StatusOK, `class="lit"`)
	_, picture, _ := strings.Cut(html.UnescapeString(pane.body), `/original/`)
	picture, _, _ = strings.Cut("original/"+picture, `"`)
	server.get(picture+"&page=1").want(http.StatusOK, "PNG")

	// It is never another file, nor another text.
	server.get(strings.Replace(picture, "file=leases", "file=leases%2F..%2F..%2Fleases", 1)).want(http.StatusNotFound)
	s.write(name, lease(t, "The law is Texas."))
	server.get(picture).want(http.StatusNotFound)
}
