package render_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"compendium/internal/testenv/browser"
	"compendium/render"
)

// expectRows waits for the table to show these documents, in this order.
func (b reader) expectRows(names string) {
	b.Helper()
	b.Expect(`[...document.querySelectorAll("tbody th bdi")].map((name) => name.innerText.slice(7, -4)).join(" ") === "` + names + `"`)
}

func TestReviewInBrowser(t *testing.T) {
	ctx, page := browser.Start(t).Ctx, written(t, correctedLeases(), render.HTML)
	run := func(name string, test func(reader)) {
		t.Run(name, func(t *testing.T) { test(reader{browser.Tab{T: t, Ctx: ctx}}) })
	}

	run("a column sorts by its type, with empty cells last", func(b reader) {
		b.open(page, 1200)
		b.Do(chromedp.Click(chromedp.CSS(`[data-type=money] button`)))
		b.expectRows("north south east west")
		b.Do(chromedp.KeyEvent(kb.Enter))
		b.expectRows("east south north west")
		b.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
		b.expectRows("north east south west")
	})
	run("words and counts filter", func(b reader) {
		b.open(page, 1200)
		b.Do(chromedp.Click(chromedp.CSS(`[data-value=Delaware]`)))
		b.expectRows("east north")
		b.Do(chromedp.Click(chromedp.CSS(`[data-column="0"] [data-state=not_examined]`)))
		b.expectRows("east north west")
		b.search("YORK")
		b.Expect(`text(".filter output") === "1 / 4"`)
	})
	run("a cell opens its quotes by keyboard, on a phone", func(b reader) {
		b.open(page, 360)
		b.Expect(`document.documentElement.scrollWidth <= 360 && !text("main").includes("parties agree")`)
		b.Expect(`text("td.corrected").includes("Corrected by hand") && text("td.failed") === "Failed its check"`)
		b.Do(chromedp.Focus(chromedp.CSS(`tbody tr:nth-child(2) summary`)), chromedp.KeyEvent(kb.Enter))
		b.Expect(`["New York is what", "p. 2", "Delaware is what", "p. 3", "Verified"].every((words) => text(".review dialog").includes(words))`)
		b.Do(chromedp.KeyEvent(kb.Escape))
		b.Expect(`!text(".review dialog") && document.activeElement.innerText.includes("New York")`)
		b.Do(chromedp.Click(chromedp.CSS(`td.failed summary`)))
		b.Expect(`text(".review dialog").includes("names another year")`)
	})
	run("markup in a value stays text", func(b reader) {
		b.open(written(b.T, awkwardReview(), render.HTML), 360)
		b.Expect(`text(".grid").includes("<script>alert(1)") && document.scripts.length === 1 && document.documentElement.scrollWidth <= 360`)
	})
	run("a long table shows some rows, and sorts them all", func(b reader) {
		b.open(written(b.T, manyLeases(350), render.HTML), 1200)
		b.Do(chromedp.Click(chromedp.CSS(`[data-type=text] button`)), chromedp.KeyEvent(kb.Enter))
		b.Expect(`text("tbody th") === "leases/00349.pdf" && document.querySelectorAll("tbody tr").length === 100`)
		b.Do(chromedp.Click(chromedp.CSS(`.review .more`)))
		b.Expect(`document.querySelectorAll("tbody tr").length === 300 && document.activeElement.innerText.includes("00249")`)
	})
}
