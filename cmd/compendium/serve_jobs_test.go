package main

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"compendium"
	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/internal/testenv/browser"
	"compendium/internal/testenv/fakeprovider"
)

// visitor works a served folder with a mouse and a keyboard.
type visitor struct{ browser.Tab }

func (v visitor) click(selector string) { v.Helper(); v.Do(chromedp.Click(chromedp.CSS(selector))) }

func (v visitor) press(keys ...string) {
	v.Helper()
	for _, key := range keys {
		v.Do(chromedp.KeyEvent(key))
	}
}

// begin goes from the home page to a job's form, with the folder's documents as the only place to look.
func (v visitor) begin(server served, job string) {
	v.Helper()
	v.Open(server.address, 1400)
	v.Expect(`[...document.querySelectorAll(".jobs small")].filter((cost) => cost.innerText).length === 4`)
	v.click(fmt.Sprintf(`.jobs [href$=%s]`, job))
	v.Expect(fmt.Sprintf(`location.search === "?job=%s" && document.readyState === "complete" && document.activeElement.matches("textarea")`, job))
}

// download saves a file, which must have a suffix and some texts. Those of an Office file are looked for in all its parts.
func (v visitor) download(selector, suffix string, texts ...string) {
	v.Helper()
	name, content := v.Download(selector)
	if archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content))); err == nil {
		content = nil
		for _, part := range archive.File {
			data, _ := fs.ReadFile(archive, part.Name)
			content = append(content, data...)
		}
	}
	for _, text := range texts {
		if !strings.HasSuffix(name, suffix) || !bytes.Contains(content, []byte(text)) {
			v.Errorf("%s is no %s with %q", name, suffix, text)
		}
	}
}

func (s shell) writeLeases(n int) {
	for i := range n {
		s.write(fmt.Sprintf("leases/%03d.md", i), fmt.Sprintf("The rent is $%d.\n\nThe law is %s.\n", 500+7*i, []string{"Ohio", "Utah"}[i%2]))
	}
}

func TestServeAnswersFollowsUpAndReportsInABrowser(t *testing.T) {
	v, s := visitor{browser.Start(t)}, newShell(t, fakeprovider.Script{})
	s.write("docs/harbour.md", harbourFacts)
	server := s.serve("--sources", "docs")

	v.begin(server, "ask")
	v.Expect(`text(".jobs [aria-current] small").startsWith("About $")`)
	v.press("When did the harbour open?", kb.Enter)
	v.Expect(`text(".answer").includes("1987")`)
	v.click(`.onward textarea`)
	// Among typed words, j and k are letters and open no citation.
	v.Expect(`(() => {
		let clicked = false;
		addEventListener("click", () => { clicked = true; }, { capture: true, once: true });
		for (const key of "jk") document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
		return document.activeElement.matches(".onward textarea") && !clicked;
	})()`)
	v.press("How many ships did it handle?", kb.Enter)
	v.Expect(`text(".earlier").includes("When did the harbour open?") && text("h1").includes("ships")`)
	if asked := s.Billed(contracts.Answerer.SchemaName); !strings.Contains(asked[len(asked)-1].Input, "When did the harbour open?") {
		t.Error("the follow-up was not told the first question")
	}
	v.click(`.menu summary`)
	v.download(`.menu [href$=html]`, "handle.html", "40 ships")

	v.begin(server, "report")
	v.click(`.chip [name=web]`)
	v.click(`.chip [name=documents]`)
	v.click(`[name=topic]`)
	v.press("Battery recycling", kb.Enter)
	v.click(`.dock .primary`)
	v.Expect(`text(".answer").includes("11,500 tonnes")`)
	v.click(`.menu summary`)
	v.download(`.menu [href$=docx]`, "battery-recycling.docx", "11,500 tonnes")
}

func TestServeReviewsAcrossAKillInABrowser(t *testing.T) {
	// The result of the last document's call cannot be had until the first server is dead.
	var isKilled, isPolled atomic.Bool
	v, s := visitor{browser.Start(t)}, newShell(t, fakeprovider.Script{Poll: func(call fakeprovider.Call) *fakeprovider.Fault {
		if call.Schema != contracts.Reviewer.SchemaName || !strings.Contains(call.Input, "119.md") || isKilled.Load() {
			return nil
		}
		isPolled.Store(true)
		return &fakeprovider.Fault{Status: http.StatusServiceUnavailable}
	}})
	s.writeLeases(120)
	server := s.serve()
	cell := func(row, column int) string {
		return fmt.Sprintf(".grid tbody tr:nth-child(%d) td:nth-of-type(%d)", row, column)
	}
	expectCell := func(row, column int, words string) {
		t.Helper()
		v.Expect(fmt.Sprintf(`text(%q).replace(/\s+/g, " ").trim() === %q`, cell(row, column), words))
	}
	expectOpen := func(document string) {
		t.Helper()
		v.Expect(fmt.Sprintf(`text(".yours") && document.querySelector(".pane").textContent.includes(%q)`, document))
	}

	v.begin(server, "review")
	v.press("Law", kb.Enter)
	v.Expect(`text(".columns .estimate").includes("About $") && !document.querySelector("[data-working]")`)
	s.wantBilled(0, contracts.Reviewer)
	v.click(`.columns .primary`)

	// The first rows are checked by keyboard while the last are still being read.
	v.Expect(`text(".progress").includes("60 of 120")`)
	v.click(cell(1, 1) + " a")
	expectOpen("000.md")
	v.Expect(`text(".pane .current").includes("The law is Ohio")`)
	v.press(kb.Enter)
	expectOpen("001.md")
	v.press(kb.F2, "<b>Texas</b>", kb.Enter)
	expectOpen("002.md")
	expectCell(1, 1, "Ohio Confirmed by hand")
	expectCell(2, 1, "<b>Texas</b> Corrected by hand")
	v.Expect(`text("[data-value=Utah] b") === "29"`)

	// What cannot be saved is said.
	testenv.WaitFor(t, "the last call to be under way", isPolled.Load)
	server.kill()
	isKilled.Store(true)
	v.press(kb.F2, "Maine", kb.Enter)
	v.Expect(`text("#lost").includes("Not saved: leases/002.md, Law, “Maine”")`)
	expectCell(3, 1, "Ohio")

	server = s.serve()
	v.Open(server.address, 1400)
	v.click(`#open .row`)
	expectCell(2, 1, "<b>Texas</b> Corrected by hand")
	v.click(`[data-value=Ohio]`)
	v.click(`.decision .primary`)
	v.Expect(`document.querySelector("#workbook.primary") && !document.querySelector("[data-working]")`)
	s.wantBilled(2, contracts.Reviewer)

	// A finished table is corrected too, and a new column asks only for itself.
	v.click(cell(4, 1) + " a")
	expectOpen("003.md")
	v.press(kb.F2, "Iowa", kb.Enter)
	expectCell(4, 1, "Iowa Corrected by hand")
	v.press(kb.Escape)
	v.click(`.columns summary`)
	v.click(`.columns .add`)
	v.press("Rent", kb.Tab, "How much is the rent?", kb.Tab, "M")
	v.click(`.columns .primary`)
	v.Expect(`document.querySelector("#workbook.primary") && !document.querySelector("[data-working]") && text(".grid").includes("500 $")`)
	s.wantBilled(4, contracts.Reviewer)
	expectCell(1, 1, "Ohio Confirmed by hand")
	v.click(`th[data-type=money] button`)
	v.click(`th[data-type=money] button`)
	expectCell(1, 2, "1333 $")
	v.click(`[data-value=Iowa]`)
	v.Expect(`text(".filter output") === "1 / 120"`)
	v.download(`#workbook`, "law.xlsx", "&lt;b&gt;Texas&lt;/b&gt;", "Iowa", "Law: corrected by hand", "Law: confirmed by hand", "<v>1333</v>")

	v.Open(server.address+"report/law.okf", 360)
	v.click(cell(1, 2) + " a")
	expectOpen("000.md")
	v.Expect(`document.documentElement.scrollWidth <= 360 && document.querySelector(".yours .primary").getBoundingClientRect().bottom <= innerHeight`)
}

func TestServeChecksADraftInABrowser(t *testing.T) {
	v, s := visitor{browser.Start(t)}, newShell(t, fakeprovider.Script{})
	s.write("docs/harbour.md", harbourFacts+" The rent is 250 euros.")
	server := s.serve()

	v.begin(server, "check")
	v.Expect(`!document.querySelector("[name=web]").checked`)
	v.Expect(`(() => {
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/html", "<p>Harbour</p><p>");
		clipboardData.setData("text/plain", "Harbour\r\n");
		return !document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
	})()`)
	v.press(wrongDraft + " Type `<img src=x>` to see it.")
	v.click(`.composer .primary`)
	v.Expect(`text(".failures").includes("45 ships") && !text(".failures").includes("1987") && text(".checked p").trim() === "Harbour" && text(".checked").includes("<img src=x>") && !document.querySelector("main img")`)
	v.Expect(`document.readyState === "complete"`)
	v.press("j")
	v.Expect(`text(".popup").includes("45")`)
	v.click(`.checked p + p .opens`)
	v.Expect(`text(".judged-as").includes("Supported") && text(".pane .current").includes("1987") && !text(".popup")`)
	v.download(`.onward .primary`, ".html", "45 ships")
	v.click(`.onward [href*=again]`)
	v.Expect(`document.querySelector("[name=text]")?.value.startsWith("Harbour\n\nThe port opened")`)

	word, err := os.ReadFile(filepath.Join(absolute(t, scriptDir), "..", "..", "internal", "collection", "source", "testdata", "lease.docx"))
	if err != nil {
		t.Fatal(err)
	}
	v.begin(server, "check")
	v.Expect(fmt.Sprintf(`(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], "Orchard lease.docx"));
		document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
		return text(".upload").includes("Orchard lease.docx");
	})()`, base64.StdEncoding.EncodeToString(word)))
	v.click(`.composer .primary`)
	v.Expect(`text("h1") === "Check of Orchard lease.docx" && text(".failures").includes("days")`)
	v.download(`.onward .primary`, ".docx", "Pickers", "<w:comment ")
}

func (s served) upload(name, content string, fields ...string) page {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	file, err := parts.CreateFormFile("draft", name)
	if err == nil {
		_, err = io.WriteString(file, content)
	}
	for pair := range slices.Chunk(append(fields, "job", "check"), 2) {
		err = errors.Join(err, parts.WriteField(pair[0], pair[1]))
	}
	err = errors.Join(err, parts.Close())
	request, unsent := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.address+"check", &body)
	if err = errors.Join(err, unsent); err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", parts.FormDataContentType())
	return s.send(request)
}

func TestServeKeepsAnUploadWithItsRunAndReplacesNothing(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("served/harbour.md", harbourFacts)
	server := s.serveWithoutKey("served")
	where := []string{"profile", "offline", "documents", "on", "typed", "harbour.md"}
	for i, name := range []string{"harbour.md", "harbour.md", "../../harbour.md", `..\<b>.md`} {
		draft := fmt.Sprintf("There were %d ships in 2022, says `<script>alert(1)</script>`.", 41+i)
		run := strings.TrimPrefix(strings.TrimPrefix(server.upload(name, draft, where...).path, "run/"), "report/")
		server.waitFor("report/"+run+".okf", "1 failed").lacks("<script>alert").lacks(`\<b>`)
		if kept, err := os.ReadFile(filepath.Join(s.dir, "served", run+".evidence", "draft.md")); string(kept) != draft {
			t.Errorf("%s is kept as %q: %v", name, kept, err)
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(s.dir, "served", "harbour.md")); string(kept) != harbourFacts {
		t.Errorf("the document has become %q", kept)
	}
	if _, err := os.Stat(filepath.Join(s.dir, "harbour.md")); err == nil {
		t.Error("a file was written outside the folder")
	}
	server.waitFor(server.upload("my %22memo%22.md", wrongDraft, where...).path, `Check of my "memo".md`)
	server.upload("a.md", wrongDraft, append(where, "text", "Typed too.")...).want(http.StatusUnprocessableEntity, "not both", "Typed too.")
	server.waitFor(server.upload("a.docx", "PK\x03\x04 and no more", where...).path, `role="alert">a.docx`)
}

// answerAll plays the coding agent, until a page says something.
func (s shell) answerAll(server served, path, text string) {
	s.t.Helper()
	testenv.WaitFor(s.t, text, func() bool {
		runtime := compendium.Runtime{Getenv: func(string) string { return "" }}
		tasks, _ := compendium.Tasks(s.t.Context(), s.dir, runtime)
		for _, task := range tasks {
			reply := s.command("reply", task.ID, "-", "--input", task.Run)
			reply.Stdin = strings.NewReader(s.AnswerTask(task.Agent, string(task.Input), task.Search))
			exitOf(reply)
		}
		return server.get(path).has(text)
	})
}

func TestServeDoesEachJobWithoutAKey(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.writeLeases(3)
	server := s.serveWithoutKey()
	ask := func(pairs ...string) page {
		return server.post("ask", form(append(pairs, "documents", "on", "typed", "leases")...))
	}

	server.get("?job=review").want(http.StatusOK, `<option value="agent"`).lacks(`value="offline"`)
	ask("job", "ask", "topic", "Which law?", "profile", "offline")
	server.waitFor("report/which-law.okf", "The law is Utah")
	ask("job", "ask", "topic", "And the rent?", "follow", "which-law.okf", "profile", "agent")
	server.waitFor("run/and-the-rent", "Hand this to your coding agent")
	s.answerAll(server, "report/and-the-rent.okf", "Follows up “<bdi>Which law?")
	ask("job", "ask", "topic", "And outside?", "follow", "../which-law.okf", "profile", "agent").want(http.StatusUnprocessableEntity, "And outside?")

	server.upload("memo.md", "The rent is $999.", "profile", "agent", "documents", "on", "typed", "leases")
	server.waitFor("run/check-of-memo-md", "Hand this to your coding agent")
	s.answerAll(server, "report/check-of-memo-md.okf", "1 failed")

	// A correction that is made while the agent is awaited outlasts its answer, and an old tab cannot replace it.
	ask("job", "review", "topic", "Law", "profile", "agent", "direct", "1")
	server.waitFor("table/law", "Hand this to your coding agent")
	s.answerAll(server, "table/law", `class="verified"`)
	server.waitFor("table/law", `class="button primary" id="workbook"`)
	columns := form("profile", "agent", "name", "Law", "type", "text", "question", "Which state's law governs?", "choices", "")
	server.post("table/law", columns)
	server.waitFor("table/law", "Hand this to your coding agent").want(http.StatusOK, `class="not_examined"`)
	correction := form("document", "leases/001.md", "column", "Law", "was", "not examined", "value", "Texas;  Maine")
	server.post("cell/law", correction).want(http.StatusOK, `"text":"Maine"`)
	server.post("cell/law", correction).want(http.StatusConflict, "has changed since you saw it")
	s.answerAll(server, "table/law", `class="button primary" id="workbook"`)
	server.post("cell/law", correction).want(http.StatusConflict)
	server.post("cell/law", form("document", "leases/002.md", "column", "Law", "was", "Ohio", "value", "")).want(http.StatusOK)
	// A page that was opened before the end still names the run.
	for _, name := range []string{"law.okf", "law.research.json"} {
		server.get("download/"+name+"?format=csv").want(http.StatusOK, `"Texas; Maine","corrected"`, `"Ohio","verified"`, `"leases/002.md","","corrected"`)
	}

	for _, field := range []string{"name", "type", "question", "choices"} {
		columns.Add(field, columns.Get(field))
	}
	server.post("table/law", columns)
	if refused := server.waitFor("table/law", "two columns are named"); strings.Count(refused.body, `name="name" value="Law"`) != 2 {
		t.Error("the refused columns are not in the form")
	}

	// Corrections leave the table only once that has been said.
	renamed := form("profile", "agent", "name", "State", "type", "text", "question", "Which state?", "choices", "")
	server.post("table/law", renamed)
	warned := server.waitFor("table/law", "corrections under “Law” would leave").want(http.StatusOK, "<bdi>Maine", `name="name" value="State"`)
	_, warning, _ := strings.Cut(warned.body, `name="warned" value="`)
	warning, _, _ = strings.Cut(warning, `"`)
	renamed.Set("warned", warning)
	server.post("table/law", renamed)
	server.waitFor("table/law", "Hand this to your coding agent").lacks("<bdi>Maine")
}

func TestServeAnswersFromItsBundlesAndSaysWhenTheyAreSilent(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Answer: func(call fakeprovider.Call, answer *fakeprovider.Answer) {
		if call.Schema == contracts.Answerer.SchemaName && strings.Contains(call.Input, `"topic":"Who signs`) {
			fakeprovider.Edit(answer, func(reply *contracts.ShortAnswer) { reply.Sentences = nil })
		}
	}})
	server := s.serve()
	ask := func(topic string) page {
		return server.clickOften("ask", form("job", "ask", "topic", topic, "bundles", "on"))
	}
	server.waitFor(ask("Anything?").path, "no report or wiki page")
	s.write("kb/index.md", "# Contents\n")
	s.write("kb/log.md", "# Log\n")
	s.write("kb/refunds.md", "---\ntype: Note\n---\n# Refunds\n\nA refund takes two weeks, counted from the day of the return.\n")
	for _, config := range []string{".config", "Library/Application Support"} {
		s.write(config+"/compendium/profiles/unpriced.yaml", "extends: production\nmodel: novel\n")
		s.write(config+"/compendium/profiles/dear.yaml", "extends: production\nmodel: novel\nprices:\n  novel: {input: 9000, output: 9000}\n")
	}
	for profile, cause := range map[string]string{"unpriced": "novel has no price", "dear": "Raise the cap and continue"} {
		server.waitFor(server.post("ask", form("job", "ask", "topic", "Refunds, "+profile, "bundles", "on", "profile", profile)).path, cause)
	}
	ask("How long does a refund take?")
	server.waitFor("report/how-long-does-a-refund-take.okf", "two weeks")
	s.wantBilled(1, contracts.Answerer)
	ask("Who signs a refund?")
	server.waitFor("report/who-signs-a-refund.okf", "Who signs a refund?").want(http.StatusOK, "No answer")
}

func TestServeSearchesTheWebUnaskedOnlyIfThereAreNoDocuments(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	server := s.serve()
	server.get("").want(http.StatusOK, `name="web" checked`)
	s.writeLeases(1)
	for _, job := range []string{"ask", "report", "check"} {
		server.get("?job="+job).want(http.StatusOK, `name="documents" checked`, `leases" checked`).lacks(`name="web" checked`)
	}
}
