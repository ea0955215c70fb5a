package main

import (
	"fmt"
	"net/url"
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
	click(`.jobs [href$=report]`)
	b.Expect(`text(".composer .primary").includes("plan") && document.activeElement.name === "topic"`)
	b.Do(chromedp.KeyEvent("Battery recycling"), chromedp.KeyEvent(kb.Enter))
	b.Expect(`text(".estimate").includes("About $")`)

	// The plan is edited, its price follows, and a reload keeps the edits.
	b.Expect(`window.price = text(".usual")`)
	click(`.plan li:nth-child(2) [data-do=remove]`)
	b.Expect(`Number(text(".usual").slice(1)) < Number(price.slice(1))`)
	fill(b, `.dock [name=cap]`, "4")
	b.Do(chromedp.Reload())
	b.Expect(`document.querySelector("[name=cap]").value === "4"`)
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
		b.Expect(`!text(".pane") && document.activeElement.matches(".cite") && !location.search`)

		// Back closes the source, however many were opened, and Forward opens it again.
		click(`.answer .cite`)
		b.Expect(`text(".pane").includes("11,500 tonnes")`)
		b.Do(chromedp.KeyEvent("j"))
		b.Expect(`text(".pane .current").includes("13,500 tonnes") && !history.back()`)
		b.Expect(`!text(".pane") && text(".answer") && !location.search && !history.forward()`)
		b.Expect(`text(".pane .current").includes("13,500 tonnes")`)
	}
	click(`.tabs a:nth-child(2)`)
	b.Expect(fmt.Sprintf(`text("#S01-lost").includes(%q) && text("#S01-lost .why").includes("99,000")`, falseClaim))

	// The first server's token opens nothing of the second.
	_, oldToken, _ := strings.Cut(strings.TrimPrefix(server.address, "http://"), "/")
	b.Open(restarted.address[:len(restarted.address)-len(oldToken)]+oldToken, 1400)
	b.Expect(`text("body").startsWith("Open the address")`)
}

// fill types over what a field holds.
func fill(b browser.Tab, selector, text string) {
	b.Helper()
	b.Expect(fmt.Sprintf(`((field) => { field.focus(); field.select(); return true })(document.querySelector(%q))`, selector))
	b.Do(chromedp.KeyEvent(text))
}

func TestServeLosesNothingTypedAndLeavesNoPageWaiting(t *testing.T) {
	b := browser.Start(t)
	s := newShell(t, fakeprovider.Script{})
	s.write("matter/docs/cells.md", "# Cells\n\nSpent cells are shredded under nitrogen.\n")
	server := s.serve("matter")
	click := func(selector string) { b.Do(chromedp.Click(chromedp.CSS(selector))) }
	value := func(name string) string { return fmt.Sprintf(`document.querySelector("[name=%s]").value`, name) }
	// The old page stays as it is when its form is sent, and the new server's has what was typed.
	restartAndSend := func(button string) {
		address, _ := url.Parse(server.address)
		server.kill()
		server = s.serve("matter", "--port", address.Port())
		click(button)
		b.Expect(`text(".offline").includes("what you typed") && !document.querySelector("[aria-busy]")`)
	}

	b.Open(server.address+"?job=report", 1400)
	fill(b, `[name=topic]`, "Battery recycling")
	restartAndSend(`.composer .primary`)
	b.Open(server.address+"?job=report", 1400)
	b.Expect(value("topic") + ` === "Battery recycling"`)
	click(`.composer .primary`)

	// What the planner wrote for a title goes when the title is reworded, and can be put back.
	b.Expect(value("focus") + `.includes("collection")`)
	fill(b, `[name=section]`, "Shredding")
	b.Expect(value("focus") + ` + ` + value("questions") + ` === ""`)
	click(`[data-do=back]`)
	b.Expect(value("focus") + `.includes("collection")`)
	fill(b, `[name=cap]`, "1")
	restartAndSend(`.dock .primary`)
	b.Open(server.address+"run/battery-recycling-plan", 1400)
	b.Expect(value("section") + ` === "Shredding" && ` + value("cap") + ` === "1"`)
	s.wantBilled(0, contracts.Researcher)

	// A question that was taken is forgotten. One that comes to nothing comes back, with the reason.
	b.Open(server.address+"?job=report", 1400)
	b.Expect(value("topic") + ` === ""`)
	fill(b, `[name=topic]`, "Where do zebras graze?")
	b.Expect(`((select) => { select.value = "offline"; return select.dispatchEvent(new Event("change", {bubbles: true})) })(document.querySelector("[name=profile]"))`)
	click(`[name=direct]`)
	b.Expect(`text(".problem").includes("passage was found") && ` + value("topic") + ` === "Where do zebras graze?"`)
	b.Expect(`(` + value("since") + ` = "last year")`)
	click(`[name=direct]`)
	b.Expect(`text(".problem").startsWith("“Published since” \"last year\" is not a date")`)

	// A page that watches a run follows it to an error too.
	_ = s.command("create", "Cells", "--profile", "agent", "-o", "matter/handed").Run() // it stops for its first task
	b.Open(server.address+"run/handed", 1400)
	b.Expect(`text("#head").includes("Waits for your agent")`)
	s.write("matter/handed.research.trace.jsonl", "damaged\n")
	b.Expect(`text("h1") === "That did not work"`)

	// It can still be removed, from the list.
	b.Open(server.address, 360)
	click(`#open .tidy summary`)
	click(`#open .tidy[open] [formaction*=remove]`)
	b.Expect(`text(".undo").includes("Cells") && !text("#open").includes("Cells")`)

	b.Open(server.address+"documents", 360)
	b.Expect(`text("#files").includes("cells.md")`)
	s.write("matter/docs/acid.md", "# Acid\n\nAcid leaches the black mass.\n")
	b.Expect(`text("#files").includes("acid.md")`)
}
