package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/internal/testenv/browser"
	"compendium/internal/testenv/fakeprovider"
)

func TestServeInABrowser(t *testing.T) {
	b := browser.Start(t)
	s := newShell(t, fakeprovider.Script{Sections: 3, Answer: needsApproval, Latency: map[string]time.Duration{contracts.Targeted.SchemaName: 3 * time.Second}})
	server := s.serve()
	click := func(selector string) { b.Do(chromedp.Click(chromedp.CSS(selector))) }
	clickTwice := func(selector string) {
		b.Expect(fmt.Sprintf(`[1, 2].map(() => document.querySelector(%q).click())`, selector))
	}

	b.Open(server.address, 1400)
	b.Expect(`document.activeElement.name === "topic"`)
	b.Do(chromedp.KeyEvent("Battery recycling"), chromedp.KeyEvent(kb.Enter))
	b.Expect(`text(".estimate").includes("About $")`)

	// The plan is edited, its price follows, and a reload keeps the edits.
	b.Expect(`window.price = text(".usual")`)
	click(`.plan li:nth-child(2) [data-do=remove]`)
	b.Expect(`Number(text(".usual").slice(1)) < Number(price.slice(1))`)
	b.Do(chromedp.Reload())
	b.Expect(`[...document.querySelectorAll(".plan [name=section]")].map((box) => box.value).join() === "Collection,Shredding"`)
	clickTwice(`.dock .primary`)
	b.Expect(fmt.Sprintf(`text(".decision").includes(%q) && text("#S02").includes("13,500 tonnes")`, wantedAudit))
	s.wantBilled(0, contracts.Targeted)

	// The server is killed while the approved search is under way.
	clickTwice(`.decision .primary`)
	testenv.WaitFor(t, "the search to be polled", func() bool {
		billed := s.Billed(contracts.Targeted.SchemaName)
		return len(billed) > 0 && billed[0].Polls > 0
	})
	b.Expect(`text("#head").includes("At work")`)
	server.kill()
	b.Expect(`text(".offline").includes("The server has stopped")`)

	restarted := s.serve()
	b.Open(restarted.address, 1400)
	b.Expect(`text("#open").includes("Stopped")`)
	click(`#open .row`)
	click(`.decision .primary`)
	b.Expect(`location.pathname.endsWith("/report/battery-recycling.okf") && text(".answer").includes("11,500 tonnes")`)
	s.wantBilled(1, contracts.Planner)
	s.wantBilled(2, contracts.Researcher)
	s.wantBilled(1, contracts.Targeted)

	// A citation opens its source at the quote, on a phone too, and the keyboard goes on from there.
	for _, width := range []int64{1400, 390} {
		b.Open(restarted.address+"report/battery-recycling.okf", width)
		click(`.answer .cite`)
		b.Expect(`text(".pane .current").includes("11,500 tonnes") && text(".pane header").includes("Published 2026-01-15") && text(".saved").includes("secretariat")`)
		b.Expect(`[".current", "[aria-expanded=true]"].map((s) => document.querySelector(s)).every((e) => {
			const box = e.getClientRects()[0];
			return document.elementFromPoint(box.left + 3, box.top + 8) === e;
		}) && document.documentElement.scrollWidth <= innerWidth`)
		b.Do(chromedp.KeyEvent("j"))
		b.Expect(`text(".pane .current").includes("13,500 tonnes")`)
		b.Do(chromedp.KeyEvent(kb.Escape))
		b.Expect(`!text(".pane") && document.activeElement.matches(".cite")`)
	}
	click(`.tabs a:nth-child(2)`)
	b.Expect(fmt.Sprintf(`text("#S01-lost").includes(%q) && text("#S01-lost .why").includes("99,000")`, falseClaim))

	// The first server's token opens nothing of the second.
	_, oldToken, _ := strings.Cut(strings.TrimPrefix(server.address, "http://"), "/")
	b.Open(restarted.address[:len(restarted.address)-len(oldToken)]+oldToken, 1400)
	b.Expect(`text("body").startsWith("Open the address")`)
}
