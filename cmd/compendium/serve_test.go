package main

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
)

const (
	wantedAudit = "Find an independent audit of the yields."
	falseClaim  = "Battery collection handled 99,000 tonnes of spent cells in 2025."
)

// needsApproval has the first section make a false claim, and then ask for another search.
func needsApproval(call fakeprovider.Call, answer *fakeprovider.Answer) {
	switch {
	case call.Section != "S01":
	case call.Schema == contracts.Researcher.SchemaName:
		fakeprovider.Edit(answer, func(brief *contracts.SectionBrief) {
			wrong := brief.Findings[0]
			wrong.Claim = falseClaim
			brief.Findings = append(brief.Findings, wrong)
		})
	case call.Schema == contracts.Verifier.SchemaName && call.Try == 1:
		fakeprovider.Edit(answer, func(report *contracts.VerificationReport) {
			report.Resolution, report.Issues = contracts.NeedsResearch, []string{wantedAudit}
		})
	}
}

func TestServeAdmitsOnlyItsOwnPages(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	server := s.serve()
	home, _ := url.Parse(server.address)
	asking := form("topic", "Battery recycling", "web", "on")
	for name, spoil := range map[string]func(*http.Request){
		"no token":       func(r *http.Request) { r.URL.Path = "/" + filepath.Base(r.URL.Path) },
		"another token":  func(r *http.Request) { r.URL.Path = "/x" + r.URL.Path[2:len(home.Path)-1] + "x/ask" },
		"another host":   func(r *http.Request) { r.Host = "rebound.example:" + home.Port() },
		"another origin": func(r *http.Request) { r.Header.Set("Origin", "https://elsewhere.example") },
		"another port":   func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") },
		"a null origin":  func(r *http.Request) { r.Header.Set("Origin", "null") },
	} {
		for _, request := range []*http.Request{server.request("find", nil), server.request("ask", asking)} {
			spoil(request)
			if answer := server.send(request).lacks(home.Path); answer.status != http.StatusForbidden {
				t.Errorf("%s with %s: status %d", request.Method, name, answer.status)
			}
		}
	}
	server.get("ask?" + asking.Encode()).want(http.StatusNotFound)
	server.post("ask", form("topic", strings.Repeat("x", 2<<20))).want(http.StatusBadRequest, "1 MB")
	server.get("").want(http.StatusOK, "What do you want to know?").lacks("No API key")
	if len(s.Billed()) > 0 {
		t.Errorf("%d calls were made", len(s.Billed()))
	}
}

func TestServeOpensABrowserAndEndsOnCtrlC(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the browser is played by a script named xdg-open")
	}
	s := newShell(t, everyCallTakes(time.Hour))
	if err := os.WriteFile(filepath.Join(s.dir, "xdg-open"), []byte("#!/bin/sh\nprintf %s \"$1\" > .opened\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	cmd := s.command("serve", "--port", "0")
	cmd.Env = append(cmd.Env, "DISPLAY=:none", "PATH="+s.dir)
	server := startServer(t, cmd)
	var opened []byte
	testenv.WaitFor(t, "the browser", func() bool {
		opened, _ = os.ReadFile(filepath.Join(s.dir, ".opened"))
		return len(opened) > 0
	})
	// Other users can read a command line, so the address there works only once.
	invited := served{t: t, address: string(opened)}
	invited.get("").want(http.StatusOK, "What do you want to know?")
	invited.get("").want(http.StatusForbidden)

	server.waitFor(server.post("ask", form("topic", "Battery recycling", "web", "on")).path, "set aside for calls under way")
	if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	s.serve().get("run/battery-recycling-plan").want(http.StatusOK, "The run has stopped", ">Continue<", "Calls sent before it stopped may cost up to $").lacks("under way")
}

func TestServeReadsOnlyItsFolderAndItsSources(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("private/diary.md", "# Diary\n\nThe safe opens with the word marmalade.\n")
	s.write("papers/cells.md", "# Cells\n\nSpent cells are shredded under nitrogen.\n")
	s.write("served/.env", "OPENAI_API_KEY="+fakeprovider.Key+"\n")
	s.run(s.command("create", "What opens the safe?", "--profile", "offline", "--sources", "private", "-o", "private/safe"))
	s.run(s.command("plan", "What opens the safe?", "--profile", "offline", "--sources", "private", "-o", "served/safe-plan"))
	s.run(s.command("render", "private/safe.okf", "-f", "okf", "-o", "served/copy"))
	for link, target := range map[string]string{"linked": "../private", "safe.okf": "../private/safe.okf", "copy.evidence": "../private/safe.evidence", "keys.txt": ".env"} {
		if err := os.Symlink(target, filepath.Join(s.dir, "served", link)); err != nil {
			t.Skip(err)
		}
	}
	server := s.serve("served", "--sources", "papers")
	for _, path := range []string{
		"report/safe.okf", "report/linked/safe.okf", "report/..%2Fprivate%2Fsafe.okf", "run/linked/safe", "run/..%2Fprivate%2Fsafe", "report/.env",
		"download/linked/safe.okf?format=xml", "audit/safe.okf", "page/linked/diary.md", "page/..%2Fprivate%2Fdiary.md", "report/copy.okf?finding=S01-F01&quote=0",
	} {
		if answer := server.get(path).lacks("marmalade"); answer.status != http.StatusNotFound && answer.status != http.StatusForbidden {
			t.Errorf("%s: status %d", path, answer.status)
		}
	}
	ask := func(source string) page {
		return server.post("ask", form("topic", "How are cells shredded?", "profile", "offline", "documents", "on", "typed", source, "direct", "1"))
	}
	for _, source := range []string{"../private", filepath.Join(s.dir, "private"), "linked", "linked/diary.md", ".env", "keys.txt"} {
		ask(source).want(http.StatusUnprocessableEntity, "hidden, or outside this folder", "How are cells shredded?")
	}
	server.get("run/safe-plan").want(http.StatusOK, "<b>Free</b>")
	server.post("research/safe-plan", form("section", "Safe", "focus", "", "questions", "")).want(http.StatusUnprocessableEntity, "outside this folder")
	server.waitFor(ask(filepath.Join(s.dir, "papers")).path, "Read the report")
}

func TestServeBuysNothingTwice(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Answer: needsApproval})
	server := s.serve()
	asking := form("once", "1", "topic", "Battery recycling", "web", "on")
	server.waitFor(server.clickOften("ask", asking).path, "Start the research")
	server.post("ask", asking).want(http.StatusOK, "Start the research")
	s.wantBilled(1, contracts.Planner)

	const run = "run/battery-recycling"
	plan := form("title", "Collecting cells", "section", "Collection", "focus", "", "questions", "What does it cost?", "cap", "0.01")
	server.clickOften("research/battery-recycling-plan", plan)
	capped := server.waitFor(run, "Raise the cap and continue")
	raising := form("sessions", capped.sessions(), "cap", "5")
	server.clickOften("continue/battery-recycling", raising)
	stopped := server.waitFor(run, "Approve one more search").want(http.StatusOK, wantedAudit, "of $5.00")

	// The form that raised the cap approves nothing, and a draft is free.
	server.post("continue/battery-recycling", raising).want(http.StatusOK, "Approve one more search")
	server.clickOften("continue/battery-recycling", form("sessions", stopped.sessions(), "draft", "1"))
	server.waitFor(run, "Read the draft")
	stopped = server.waitFor(run, "Approve one more search")
	server.get("report/battery-recycling.okf").want(http.StatusOK, "Draft")
	s.wantBilled(0, contracts.Targeted)

	server.clickOften("continue/battery-recycling", form("sessions", stopped.sessions()))
	server.waitFor(run, "Read the report").want(http.StatusOK, falseClaim, "do not say 99,000", ">battery recycling</li>", "/pages/collection")
	server.post("research/battery-recycling-plan", plan).want(http.StatusOK, "Read the report")
	s.wantBilled(1, contracts.Researcher)
	s.wantBilled(1, contracts.Targeted)

	server.waitFor(server.post("refresh/battery-recycling.okf", form("once", "3")).path, "Nothing needed refreshing")
	s.SetPage("collection", fakeprovider.Page{Title: "Notes", Facts: []string{"Battery collection handled 12,900 tonnes of spent cells in 2026."}})
	server.get("audit/battery-recycling.okf").want(http.StatusOK, "Every quote is in the saved copy")
	server.post("audit/battery-recycling.okf", form()).want(http.StatusOK, "could not be found as published", "11,500 tonnes")
	server.waitFor(server.clickOften("refresh/battery-recycling.okf", form("once", "4")).path, "Read the report").want(http.StatusOK, "Added", "12,900")
	// The report's log is then the refresh's, which leads to the first. The list has them as one.
	server.get("report/battery-recycling.okf").want(http.StatusOK, `run/battery-recycling-refresh">Research log`)
	server.get(run).want(http.StatusOK, "First research, ", `run/battery-recycling-refresh">Refresh, `)
	server.get("").want(http.StatusOK, "Finished <b>1<").lacks("Under way")
	s.wantBilled(2, contracts.Researcher)
}

func TestServeWatchesAndStopsARunOfTheTerminal(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Latency: map[string]time.Duration{contracts.Researcher.SchemaName: 3 * time.Second}})
	server, create := s.serve(), s.create()
	if err := create.Start(); err != nil {
		t.Fatal(err)
	}
	server.waitFor("run/report", "set aside for calls under way")
	server.waitFor("run/report", "researching")
	server.get("").want(http.StatusOK, "At work")
	server.post("stop/report", form()).lacks("At work")
	if _ = create.Wait(); create.ProcessState.ExitCode() != exitStopped {
		t.Fatalf("create ended with %s", create.ProcessState)
	}
	s.wantBilled(0, contracts.Verifier)
	server.post("continue/report", form("sessions", server.get("run/report").want(http.StatusOK, "The run has stopped").sessions()))
	server.waitFor("run/report", "Read the report")
	s.wantBilled(2, contracts.Researcher)
	server.get("").want(http.StatusOK, "Finished <b>1<")
	server.get("report/library/compendiums/battery-recycling?finding=S01-F01&quote=0").want(http.StatusOK, `<mark data-quote="1">Battery collection handled`)

	zipped := server.get("download/report.okf?format=okf").want(http.StatusOK).body
	archive, err := zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))
	if err != nil || !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "report.okf/compendium.md" }) {
		t.Errorf("the zipped bundle lacks its root page: %v", err)
	}
	for format, text := range map[string]string{"pdf": "%PDF", "html": "11,500 tonnes", "xml": "<compendium", "bibtex": "@", "csl-json": `"URL"`} {
		server.get("download/report.okf?format="+format).want(http.StatusOK, text)
	}
}

// A library must stay a strict bundle, whatever is researched in it.
func TestServeInALibrary(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.run(s.command("library", "import", "library", filepath.Join(absolute(t, scriptDir), "..", "formats", "okf-1")))
	server := s.serve("library")
	server.waitFor(server.post("ask", form("topic", "Battery recycling", "web", "on", "direct", "1")).path, "Read the report")
	server.get("").want(http.StatusOK, "report/compendiums/battery-recycling", "Tide mills", "Finished <b>2<").lacks("report/.research")
	server.get("find?q=tonnes").want(http.StatusOK, "report/compendiums/battery-recycling#s01").lacks("report/.research")
	server.get("report/compendiums/battery-recycling").want(http.StatusOK, "run/.research/battery-recycling")
	s.run(s.command("validate", "library"))

	// The entry goes and comes back with its run, its evidence and its line in the index.
	before := s.files("library")
	removed := server.post("remove/.research/battery-recycling", form()).want(http.StatusOK, "Finished <b>1<")
	if index := s.files("library")["compendiums/index.md"]; strings.Contains(index, "battery") {
		t.Errorf("the index is still:\n%s", index)
	}
	s.run(s.command("validate", "library"))
	server.post(removed.putBack(), form()).want(http.StatusOK, "Finished <b>2<")
	s.wantFiles("library", before)
	server.post("rename/.research/battery-recycling", form("title", "Cells")).want(http.StatusOK, ">Cells</h1>")
	server.post("rename/compendiums/tide-mills-on-the-estuary", form("title", "Mills")).want(http.StatusOK, ">Mills</h1>")
	s.run(s.command("validate", "library"))
}

func absolute(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestServeWithoutAKey(t *testing.T) {
	s := newShell(t, fakeprovider.Script{})
	s.write("docs/cells.txt", "Shredding\n\nSpent cells are shredded under nitrogen, as <img src=x> and <script>alert(1)</script> say.\n")
	s.run(s.command("wiki", "init", ".llm-wiki"))
	s.write(".llm-wiki/notes/leaching.md", "---\ntype: Note\ntitle: Leaching\n---\n\nAcid leaches the black mass. See [[Refining]]. <script>alert(1)</script>\n")
	s.write(".llm-wiki/notes/refining.md", "---\ntype: Note\ntitle: Refining\n---\n\nCobalt is won from the solution.\n")
	s.write("docs/unrelated.md", "# Unrelated\n\nAcid leaches the pipes too.\n")
	server := s.serveWithoutKey()
	server.get("").want(http.StatusOK, "No API key is set", `<option value="offline" data-hint="Free.`, "docs/", "<h2>Wikis")

	refused := server.post("ask", form("topic", "Battery recycling", "web", "on", "profile", "production"))
	server.waitFor(refused.path, "OPENAI_API_KEY, in the environment").want(http.StatusUnprocessableEntity, ">Battery recycling</textarea>")

	handed := server.post("ask", form("topic", "Battery recycling", "web", "on", "profile", "agent", "direct", "1"))
	server.waitFor(handed.path, "Waits for your agent").want(http.StatusOK, "compendium tasks ", "for the planner")

	quoted := server.post("ask", form("topic", "How are spent cells shredded? <b>", "documents", "on", "source", "docs", "profile", "offline", "direct", "1"))
	server.waitFor(quoted.path, "Read the report").want(http.StatusOK, "Quoted", "passages from 1 of 2 documents").lacks("<img").lacks("? <b>")
	report := "report/" + strings.TrimPrefix(quoted.path, "run/") + ".okf?finding=S01-F01&quote=0"
	server.get(report).want(http.StatusOK, "Quoted from: 1.", "Found in the copy saved", "<script>alert(1)</script> say.</mark>").lacks("<img").lacks("<script>alert")
	server.get("find?q=nitrogen").want(http.StatusOK, ".okf#s01").lacks("<script>alert").lacks("Write an answer")
	server.get("find?q=acid+leaches").want(http.StatusOK, "page/.llm-wiki/notes/leaching.md").lacks("page/docs")
	server.get("page/.llm-wiki/notes/leaching.md").want(http.StatusOK, "page/.llm-wiki/notes/refining.md").lacks("<script>alert")
	s.write(".llm-wiki/notes/old.md", "---\ntype: Note\nstale_after: 2020-01-01\n---\nPrices of 2019.\n")
	server.get("page/.llm-wiki/notes/old.md").want(http.StatusOK, ">stale<")
	s.write(".llm-wiki/notes/refunds.md", "---\ntype: Note\nverified: {by: 'human:ana', at: 2026-01-02T00:00:00Z, of: 52084d-0}\n---\nA refund takes two weeks.\n")
	server.get("page/.llm-wiki/notes/refunds.md").want(http.StatusOK, "edited since its review").lacks("human-reviewed")
	s.write(".llm-wiki/raw/paper.html", "<p>The original</p>")
	s.write(".llm-wiki/.secret", "hidden")
	server.get("page/.llm-wiki/raw/paper.html").want(http.StatusOK, "The original")
	server.get("page/.llm-wiki/.secret").want(http.StatusNotFound)

	saved, _ := filepath.Glob(filepath.Join(s.dir, "how-*.evidence", "*.txt"))
	for _, file := range saved {
		s.write(strings.TrimPrefix(file, s.dir), "Spent cells are never shredded.")
	}
	server.get(report).want(http.StatusOK, "has been changed since the research", "as the report quotes it").lacks("Found in the copy")
}

// BenchmarkServe times pages in a folder of 200 reports of eight sections. Each should take under 100 ms.
func BenchmarkServe(b *testing.B) {
	provider, dir := fakeprovider.New(b, fakeprovider.Script{Sections: 8}), b.TempDir()
	command := func(args ...string) *exec.Cmd { return shell{Server: provider, dir: dir}.command(args...) }
	if output, err := command("create", "Battery recycling", "-o", ".first/report", "--allow-host", provider.Host()).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	for n := range 200 {
		if err := os.CopyFS(filepath.Join(dir, fmt.Sprint(n)), os.DirFS(filepath.Join(dir, ".first"))); err != nil {
			b.Fatal(err)
		}
	}
	server := startServer(b, command("serve", "--no-open", "--port", "0"))
	for _, path := range []string{"", "run/0/report", "report/0/report.okf?finding=S01-F01&quote=0", "audit/0/report.okf", "find?q=cost+of+leaching"} {
		server.get(path)
		route, _, _ := strings.Cut(strings.ReplaceAll(path, "?", "/"), "/")
		b.Run(cmp.Or(route, "home"), func(b *testing.B) {
			for b.Loop() {
				server.get(path).want(http.StatusOK)
			}
		})
	}
}
