package render_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"compendium/internal/testenv"
	"compendium/render"
)

type browser struct {
	*testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b, chromedp.Do(b.ctx, steps...))
}

func (b browser) open(dir string, width int64) {
	b.Helper()
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "index.html"))}
	b.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate(address.String()))
}

// search deletes the slash, which chromedp types even though the page took the key.
func (b browser) search(query string) {
	b.Helper()
	b.do(chromedp.KeyEvent("/"), chromedp.KeyEvent(kb.Backspace), chromedp.KeyEvent(query))
}

// expect waits for a JavaScript expression to hold. In it, text(selector) is what the reader sees there.
func (b browser) expect(condition string) {
	b.Helper()
	script := fmt.Sprintf(`{ const text = (s) => { const e = document.querySelector(s); return e?.checkVisibility() ? e.innerText : "" }; Boolean(%s) }`, condition)
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("never true: %s (%v)", condition, err)
		}
	}
}

func TestInBrowser(t *testing.T) {
	ctx, report := startBrowser(t), written(t, sample(), render.HTML)
	run := func(name string, test func(browser)) { t.Run(name, func(t *testing.T) { test(browser{t, ctx}) }) }

	run("a citation opens its own quote", func(b browser) {
		b.open(report, 1200)
		b.expect(`!text("main").includes("twelve ponds that")`)
		b.do(chromedp.Click(chromedp.CSS(`#s01-f01 .prose a[href="#c01"]`)))
		b.expect(`text(".popup").includes("twelve ponds that") && !text(".popup").includes("drove the wheel")`)
		b.expect(`document.querySelector(".popup .passage").href.includes("#:~:text=The%20twelve")`)
		b.do(chromedp.KeyEvent(kb.Escape))
		b.expect(`!text(".popup") && document.activeElement.innerText === "C01"`)
		b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
		b.expect(`text(".popup").includes("drove the wheel")`)
	})
	run("a citation with no hidden quote opens its source", func(b browser) {
		b.open(report, 1200)
		b.do(chromedp.Click(chromedp.CSS(`#s01-f02 .cite`)))
		b.expect(`text(".popup").includes("Timber in salt water")`)
		b.do(chromedp.KeyEvent(kb.Escape), chromedp.Click(chromedp.CSS(`#s02-f01 .cite`)))
		b.expect(`text(".popup").includes("The miller’s handbook")`)
	})
	run("search finds a quote by keyboard", func(b browser) {
		b.open(report, 1200)
		b.search("zebra")
		b.expect(`text(".status") === "Nothing found"`)
		b.do(chromedp.KeyEvent(kb.Escape))
		b.search("DRÔVE wheel")
		b.expect(`document.querySelectorAll(".hits a").length === 1 && text(".hits mark") === "drove"`)
		b.do(chromedp.KeyEvent(kb.Enter))
		b.expect(`location.hash === "#s01-f01" && !text(".search") && text("#s01-f01").includes("drove the wheel")`)
	})
	run("search crosses the pages of a site", func(b browser) {
		dir, _ := site(b.T, untidyBundle(b.T))
		b.open(filepath.Join(dir, "places"), 1200)
		b.search("samphire")
		b.expect(`text(".hits strong") === "Salt Marsh"`)
		b.do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.Enter))
		b.expect(`text("h1") === "Salt Marsh"`)
	})
	run("a sentence's citation opens its findings' quotes, and leads to them", func(b browser) {
		b.open(written(b.T, answered(), render.HTML), 360)
		b.expect(`!text("#s01-f03") && document.querySelector("#_overview .cite").offsetHeight >= 24 && document.documentElement.scrollWidth <= 360`)
		b.do(chromedp.Click(chromedp.CSS(`#_overview .cite`)))
		b.expect(`text(".popup table").includes("Hectares") && !text(".popup").includes("twelve ponds")`)
		b.do(chromedp.Click(chromedp.CSS(`.popup > a`)))
		b.expect(`text("#s01-f03").includes("sheet Ponds, row 2")`)
	})
	run("a library's search lands on an unfolded quote", func(b browser) {
		dir, _ := site(b.T, frozen+"library-1")
		b.open(dir, 1200)
		b.search("twelve measured" + kb.Enter)
		b.expect(`text("#s01-f01").includes("twelve ponds that")`)
	})
	run("a large site loads little of its index, and says how many results there are", func(b browser) {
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
		b.expect(`text(".hits strong") === "Page 299" && document.querySelectorAll("script[src*='search/']").length <= 8`)
		for query, condition := range map[string]string{
			"harbour": `text(".hits strong") === "Home"`, "listed": `text(".status") === "Nothing found"`,
			"ærø uberfl": `text(".hits").includes("far")`, "引きで水車": `text(".hits mark") === "引きで水車"`,
		} {
			b.expect(fmt.Sprintf(`(query => { const input = document.querySelector("input"); input.value = query; return input.dispatchEvent(new Event("input")) })(%q)`, query))
			b.expect(`text(".status") !== "Loading…" && ` + condition)
		}
		b.do(chromedp.KeyEvent(kb.Escape))
		b.search("common")
		b.expect(`text(".status") === "20 / 300"`)
		b.do(chromedp.Click(chromedp.CSS(".more")))
		b.expect(`text(".status") === "40 / 300" && document.activeElement.matches(".hits a")`)
		b.do(chromedp.KeyEvent(" 77"))
		b.expect(`document.querySelectorAll(".hits a").length === 1 && text(".hits strong") === "Page 77"`)
	})
	run("hostile text fits a phone and stays text in search", func(b browser) {
		b.open(written(b.T, hostileSample(true), render.HTML), 360)
		b.expect(`document.documentElement.scrollWidth <= 360 && !text(".contents nav")`)
		b.search("onerror")
		b.expect(`text(".hits").includes("<img src=x") && document.images.length === 0`)
	})
}
