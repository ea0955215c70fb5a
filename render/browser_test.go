package render_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"compendium/internal/testenv/browser"
	"compendium/render"
)

type reader struct{ browser.Tab }

func (b reader) open(dir string, width int64) {
	b.Helper()
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "index.html"))}
	b.Open(address.String(), width)
}

// search deletes the slash, which chromedp types even though the page took the key.
func (b reader) search(query string) {
	b.Helper()
	b.Do(chromedp.KeyEvent("/"), chromedp.KeyEvent(kb.Backspace), chromedp.KeyEvent(query))
}

func TestInBrowser(t *testing.T) {
	ctx, report := browser.Start(t).Ctx, written(t, sample(), render.HTML)
	run := func(name string, test func(reader)) {
		t.Run(name, func(t *testing.T) { test(reader{browser.Tab{T: t, Ctx: ctx}}) })
	}

	run("a citation opens its own quote", func(b reader) {
		b.open(report, 1200)
		b.Expect(`!text("main").includes("twelve ponds that")`)
		b.Do(chromedp.Click(chromedp.CSS(`#s01-f01 .prose a[href="#c01"]`)))
		b.Expect(`text(".popup").includes("twelve ponds that") && !text(".popup").includes("drove the wheel")`)
		b.Expect(`document.querySelector(".popup .passage").href.includes("#:~:text=The%20twelve")`)
		b.Do(chromedp.KeyEvent(kb.Escape))
		b.Expect(`!text(".popup") && document.activeElement.innerText === "A survey of mill ponds"`)
		b.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
		b.Expect(`text(".popup").includes("drove the wheel")`)
	})
	run("a citation with no hidden quote opens its source", func(b reader) {
		b.open(report, 1200)
		b.Do(chromedp.Click(chromedp.CSS(`#s01-f02 .cite`)))
		b.Expect(`text(".popup").includes("Timber in salt water")`)
		b.Do(chromedp.KeyEvent(kb.Escape), chromedp.Click(chromedp.CSS(`#s02-f01 .cite`)))
		b.Expect(`text(".popup").includes("The miller’s handbook")`)
	})
	run("search finds a quote by keyboard", func(b reader) {
		b.open(report, 1200)
		b.search("zebra")
		b.Expect(`text(".status") === "Nothing found"`)
		b.Do(chromedp.KeyEvent(kb.Escape))
		b.search("DRÔVE wheel")
		b.Expect(`document.querySelectorAll(".hits a").length === 1 && text(".hits mark") === "drove"`)
		b.Do(chromedp.KeyEvent(kb.Enter))
		b.Expect(`location.hash === "#s01-f01" && !text(".search") && text("#s01-f01").includes("drove the wheel")`)
	})
	run("search crosses the pages of a site", func(b reader) {
		dir, _ := site(b.T, untidyBundle(b.T))
		b.open(filepath.Join(dir, "places"), 1200)
		b.search("samphire")
		b.Expect(`text(".hits strong") === "Salt Marsh"`)
		b.Do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.Enter))
		b.Expect(`text("h1") === "Salt Marsh"`)
	})
	run("a sentence's citation opens its findings' quotes, and leads to them", func(b reader) {
		b.open(written(b.T, answered(), render.HTML), 360)
		b.Expect(`!text("#s01-f03") && document.querySelector("#_overview .cite").offsetHeight >= 24 && document.documentElement.scrollWidth <= 360`)
		b.Do(chromedp.Click(chromedp.CSS(`#_overview .cite`)))
		b.Expect(`text(".popup table").includes("Hectares") && !text(".popup").includes("twelve ponds")`)
		b.Do(chromedp.Click(chromedp.CSS(`.popup > a`)))
		b.Expect(`text("#s01-f03").includes("sheet Ponds, row 2")`)
	})
	run("a library's search lands on an unfolded quote", func(b reader) {
		dir, _ := site(b.T, frozen+"library-1")
		b.open(dir, 1200)
		b.search("twelve measured" + kb.Enter)
		b.Expect(`text("#s01-f01").includes("twelve ponds that")`)
	})
	run("a large site loads little of its index, and says how many results there are", func(b reader) {
		files := map[string]string{"index.md": "# Home\n\nKept by the harbour master.\n\n* [Page 1](p1.md) - Listed\n", "far.md": "潮の満ち引きで水車が回る。Ærø, Überflutung"}
		for n := range 300 {
			var words strings.Builder
			for i := range 500 {
				fmt.Fprintf(&words, "w%dx%d ", i, n)
			}
			files[fmt.Sprintf("p%d.md", n)] = fmt.Sprintf("# Page %d\n\nCommon %s", n, &words)
		}
		b.open(siteOf(b.T, files), 1200)
		b.search("w499x299")
		b.Expect(`text(".hits strong") === "Page 299" && document.querySelectorAll("script[src*='search/']").length <= 8`)
		for query, condition := range map[string]string{
			"harbour": `text(".hits strong") === "Home"`, "listed": `text(".status") === "Nothing found"`,
			`"master harbour"`: `text(".status") === "Nothing found"`, "flutung": `text(".hits mark") === "flutung"`,
			"ærø uberfl": `text(".hits").includes("far")`, "引きで水車": `text(".hits mark") === "引きで水車"`,
		} {
			b.ask(query, condition)
		}
		b.Do(chromedp.KeyEvent(kb.Escape))
		b.search("common")
		b.Expect(`text(".status") === "20 / 300"`)
		b.Do(chromedp.Click(chromedp.CSS(".more")))
		b.Expect(`text(".status") === "40 / 300" && document.activeElement.matches(".hits a")`)
		b.Do(chromedp.KeyEvent(" 77"))
		b.Expect(`text(".hits strong") === "Page 77"`)
	})
	run("hostile text fits a phone and stays text in search", func(b reader) {
		b.open(written(b.T, hostileSample(true), render.HTML), 360)
		b.Expect(`document.documentElement.scrollWidth <= 360 && !text(".contents nav")`)
		b.search("onerror")
		b.Expect(`text(".hits").includes("<img src=x") && document.images.length === 0`)
	})
}
