package render_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"compendium/internal/testenv/browser"
	"compendium/render"
)

// ask puts a query in the search box, and waits for a condition to hold of its results.
func (b reader) ask(query, condition string) {
	b.Helper()
	b.Expect(fmt.Sprintf(`(query => {
		const input = document.querySelector(".search input");
		if (!input.checkVisibility()) document.querySelector(".find").click();
		input.value = query;
		return input.dispatchEvent(new Event("input"));
	})(%q)`, query))
	b.Expect(`text(".status") !== "Loading…" && ` + condition)
}

func (b reader) run(statements string) {
	b.Helper()
	b.Expect(`(() => { ` + statements + `; return true })()`)
}

func inView(selector string) string {
	return fmt.Sprintf(`(box => box.height && box.top >= 0 && box.bottom <= innerHeight)(document.querySelector(%q).getBoundingClientRect())`, selector)
}

func TestAReaderFindsTheirWayInBrowser(t *testing.T) {
	ctx := browser.Start(t).Ctx
	run := func(name string, test func(reader, int64)) {
		for _, width := range []int64{1200, 360} {
			t.Run(fmt.Sprint(name, " at ", width), func(t *testing.T) { test(reader{browser.Tab{T: t, Ctx: ctx}}, width) })
		}
	}
	c := answered()
	quote := &c.Sections[0].Findings[0].Quotes[0]
	quote.Text, quote.After = "It took 7,840 in the winter trial of the Elektrofähre, at 10^6 litres.", "A trial in winter costs 78.40, so n := 1."
	report, shelf := written(t, c, render.HTML), t.TempDir()
	put(t, shelf+"/compendiums/index.md", "# Compendiums\n")
	check(t, os.CopyFS(shelf+"/compendiums/mills", os.DirFS(written(t, c, render.OKF)+".okf")))
	library, _ := site(t, shelf)

	run("a library and a report find the same", func(b reader, width int64) {
		for _, dir := range []string{report, library} {
			b.open(dir, width)
			for query, marked := range map[string]string{
				":=": ":=", `"winter trial"`: "winter trial", "“winter trial”": "winter trial", "7840": "7,840", "7.840": "7,840", "fahre": "fähre", "10^6": "10^6", "costs 78.4": "costs",
			} {
				b.ask(`"trial winter"`, `text(".status") === "Nothing found"`)
				b.ask(query, fmt.Sprintf(`document.querySelectorAll(".hits a").length === 1 && text(".hits mark") === %q`, marked))
			}
		}
	})
	long := siteOf(t, map[string]string{"index.md": "# Home\n", "long.md": "# Long\n\n" + strings.Repeat("The tide came in and went out.\n\n", 1500) + "The *winter* trial ended."})
	run("a result opens at its marked words, and Back returns to the results", func(b reader, width int64) {
		for _, dir := range []string{report, library, long} {
			b.open(dir, width)
			b.ask(`the "winter trial"`, `text(".hits a")`)
			for range 2 {
				b.run(`document.querySelector(".hits a").click()`)
				b.Expect(`!text(".search") && [...document.querySelectorAll("mark.found")].map((mark) => mark.innerText).join("").includes("winter trial")`)
				b.run(`[...document.querySelectorAll("mark.found")].find((mark) => mark.innerText.includes("winter")).id = "found"`)
				b.Expect(inView("#found"))
				b.run(`setTimeout(() => history.back())`)
				b.Expect(`text(".hits mark") && document.querySelector(".search input").value === 'the "winter trial"' && document.activeElement.matches(".hits a")`)
			}
		}
	})
	wide := siteOf(t, map[string]string{"index.md": "# Home\n\n|" + strings.Repeat(" Heading |", 14) + "\n|" + strings.Repeat("---|", 14) + "\n| Label |" + strings.Repeat(" 1,250 |", 13) + "\n"})
	run("a wide table shows that it has more, and keeps its row labels", func(b reader, width int64) {
		b.open(wide, width)
		b.Expect(`getComputedStyle(document.querySelector("table")).backgroundAttachment.includes("local") && document.documentElement.scrollWidth <= innerWidth`)
		b.run(`document.querySelector("table").scrollLeft = 2000`)
		b.Expect(`(table => table.scrollLeft > 0 && Math.abs(table.rows[1].cells[0].getBoundingClientRect().left - table.getBoundingClientRect().left) < 1)(document.querySelector("table"))`)
	})
	run("a popup follows its citation when the window turns", func(b reader, width int64) {
		b.open(report, width)
		b.Do(chromedp.Click(chromedp.CSS(`#_overview .cite`)), chromedp.EmulateViewport(640, 360))
		b.Expect(`((cite, popup) => Math.abs(popup.top - cite.bottom - 10) < 1 && popup.right <= innerWidth && popup.width > 500)(
			...["[aria-expanded=true]", ".popup"].map((selector) => document.querySelector(selector).getBoundingClientRect()))`)
		b.Do(chromedp.KeyEvent(kb.Escape))
	})
	run("raised text is copied with its mark", func(b reader, width int64) {
		b.open(report, width)
		b.run(`for (const details of document.querySelectorAll("details")) details.open = true; getSelection().selectAllChildren(document.querySelector(".words"))`)
		b.Expect(`document.querySelector(".words sup i").offsetWidth === 0 && getSelection().toString().includes("10^6 litres")`)
	})
	run("on paper a sentence names its findings", func(b reader, width int64) {
		const trace = `getComputedStyle(document.querySelector("#_overview .cite + span"), "::after").content`
		b.open(report, width)
		b.Expect(trace + ` === "none" && !text(".on-paper")`)
		// This applies the page's own rules for paper to the screen.
		b.run(`for (const rule of document.styleSheets[0].cssRules) if (rule.media) rule.media.mediaText = rule.media.mediaText === "print" ? "all" : "not all"`)
		b.Expect(trace + `.includes("1.2") && text("#s01-f03 .number") === "1.2" && text(".on-paper").includes("leads to the finding")`)
	})
	run("a topic page leads back to its place in a PDF", func(b reader, width int64) {
		dir, _ := site(b.T, wikiOfAPDF(b.T))
		b.open(dir+"/concepts", width)
		b.run(`document.querySelector(".prose a[href$='costs.html']").click()`)
		b.Expect(`text("h1") === "Costs"`)
		b.run(`document.querySelector(".prose a").click()`)
		b.Expect(`text(":target") === "p. 3" && text(":target + *").includes("third sheet") && ` + inView(":target + *"))
	})
}
