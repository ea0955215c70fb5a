package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/fakeprovider"
	"compendium/internal/testenv"
)

// served is the real program, serving a shell's folder.
type served struct {
	t       *testing.T
	address string
	kill    func()
}

func (s shell) serve(args ...string) served {
	return startServer(s.t, s.command(append([]string{"serve", "--no-open", "--port", "0", "--allow-host", s.Host()}, args...)...))
}

func (s shell) serveWithoutKey(args ...string) served {
	cmd := s.command(append([]string{"serve", "--no-open", "--port", "0"}, args...)...)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasSuffix(variable, fakeprovider.Key) })
	return startServer(s.t, cmd)
}

func startServer(t *testing.T, cmd *exec.Cmd) served {
	t.Helper()
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	kill := testenv.Start(t, cmd)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil || !strings.HasPrefix(line, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q: %v", line, err)
	}
	return served{t, strings.TrimSpace(line), kill}
}

func (s shell) write(name, content string) {
	s.t.Helper()
	file := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		s.t.Fatal(err)
	}
}

func (s shell) wantBilled(want int, agent contracts.Agent) {
	s.t.Helper()
	if got := len(s.Billed(agent.SchemaName)); got != want {
		s.t.Errorf("the %s was billed %d times, want %d", agent.Name, got, want)
	}
}

// page is an answer, after any redirection. No answer may hold the key.
type page struct {
	t          *testing.T
	status     int
	path, body string
}

func (s served) send(request *http.Request) page {
	s.t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return page{t: s.t}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || bytes.Contains(body, []byte(fakeprovider.Key)) {
		s.t.Errorf("%s could not be read, or holds the key: %v", request.URL, err)
	}
	return page{s.t, response.StatusCode, strings.TrimPrefix(response.Request.URL.String(), s.address), string(body)}
}

func (s served) request(path string, form url.Values) *http.Request {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[form == nil]
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.address+path, strings.NewReader(form.Encode()))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func (s served) get(path string) page { return s.send(s.request(path, nil)) }

func (s served) post(path string, form url.Values) page { return s.send(s.request(path, form)) }

// clickOften sends one form many times at once, and returns one of the answers.
func (s served) clickOften(path string, form url.Values) page {
	var clicks sync.WaitGroup
	for range 5 {
		clicks.Go(func() { s.post(path, form) })
	}
	clicks.Wait()
	return s.post(path, form)
}

func (s served) waitFor(path, text string) (p page) {
	s.t.Helper()
	for end := time.Now().Add(40 * time.Second); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		if p = s.get(path); p.has(text) {
			return p
		}
	}
	s.t.Fatalf("%s never said %q:\n%s", path, text, p.body)
	return p
}

func (p page) has(text string) bool { return strings.Contains(html.UnescapeString(p.body), text) }

func (p page) want(status int, texts ...string) page {
	p.t.Helper()
	if p.status != status || slices.ContainsFunc(texts, func(text string) bool { return !p.has(text) }) {
		p.t.Fatalf("%s: want %d with %q, got %d:\n%s", p.path, status, texts, p.status, p.body)
	}
	return p
}

func (p page) lacks(text string) page {
	p.t.Helper()
	if strings.Contains(p.body, text) {
		p.t.Errorf("%s holds %q", p.path, text)
	}
	return p
}

func (p page) field(name string) string {
	p.t.Helper()
	match := regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("%s has no field %s:\n%s", p.path, name, p.body)
	}
	return match[1]
}

func form(pairs ...string) url.Values {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		values.Add(pair[0], pair[1])
	}
	return values
}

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
	server.post("research/safe-plan", form("section", "Safe", "focus", "", "questions", "")).want(http.StatusUnprocessableEntity, "outside this folder")
	server.waitFor(ask(filepath.Join(s.dir, "papers")).path, "Read the report")
}

func TestServeBuysNothingTwice(t *testing.T) {
	s := newShell(t, fakeprovider.Script{Answer: func(call fakeprovider.Call, answer *fakeprovider.Answer) {
		if needsApproval(call, answer); call.Schema == "bundle_answer" {
			answer.Text = `{"passage_ids":["P1"],"answer":"It fell."}`
		}
	}})
	server := s.serve()
	asking := form("once", "1", "topic", "Battery recycling", "web", "on")
	server.waitFor(server.clickOften("ask", asking).path, "Start the research")
	server.post("ask", asking).want(http.StatusOK, "Start the research")
	s.wantBilled(1, contracts.Planner)

	const run = "run/battery-recycling"
	plan := form("title", "Collecting cells", "section", "Collection", "focus", "", "questions", "What does it cost?", "cap", "0.01")
	server.clickOften("research/battery-recycling-plan", plan)
	capped := server.waitFor(run, "Raise the cap and continue")
	raising := form("sessions", capped.field("sessions"), "cap", "5")
	server.clickOften("continue/battery-recycling", raising)
	stopped := server.waitFor(run, "Approve one more search").want(http.StatusOK, wantedAudit, "of $5.00")

	// The form that raised the cap approves nothing, and a draft is free.
	server.post("continue/battery-recycling", raising).want(http.StatusOK, "Approve one more search")
	server.clickOften("continue/battery-recycling", form("sessions", stopped.field("sessions"), "draft", "1"))
	server.waitFor(run, "Read the draft")
	stopped = server.waitFor(run, "Approve one more search")
	server.get("report/battery-recycling.okf").want(http.StatusOK, "Draft")
	s.wantBilled(0, contracts.Targeted)

	server.clickOften("continue/battery-recycling", form("sessions", stopped.field("sessions")))
	server.waitFor(run, "Read the report").want(http.StatusOK, falseClaim, "do not say 99,000")
	server.post("research/battery-recycling-plan", plan).want(http.StatusOK, "Read the report")
	s.wantBilled(1, contracts.Researcher)
	s.wantBilled(1, contracts.Targeted)

	answered := server.clickOften("find", form("once", "2", "q", "How did the cost of collection change?", "profile", "production"))
	server.get(answered.path).want(http.StatusOK, "It fell.", "Collecting cells")
	if calls := len(s.Billed("bundle_answer")); calls != 1 {
		t.Errorf("the answer was billed %d times", calls)
	}

	server.waitFor(server.post("refresh/battery-recycling.okf", form("once", "3")).path, "Nothing needed refreshing")
	s.SetPage("collection", fakeprovider.Page{Title: "Notes", Facts: []string{"Battery collection handled 12,900 tonnes of spent cells in 2026."}})
	server.get("audit/battery-recycling.okf").want(http.StatusOK, "Every quote is in the saved copy")
	server.post("audit/battery-recycling.okf", form()).want(http.StatusOK, "could not be found as published", "11,500 tonnes")
	server.waitFor(server.clickOften("refresh/battery-recycling.okf", form("once", "4")).path, "Read the report").want(http.StatusOK, "Added", "12,900")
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
	server.post("stop/report", form())
	if _ = create.Wait(); create.ProcessState.ExitCode() != exitStopped {
		t.Fatalf("create ended with %s", create.ProcessState)
	}
	s.wantBilled(0, contracts.Verifier)
	server.post("continue/report", form("sessions", server.get("run/report").want(http.StatusOK, "The run has stopped").field("sessions")))
	server.waitFor("run/report", "Read the report")
	s.wantBilled(2, contracts.Researcher)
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
	server.waitFor(quoted.path, "Read the report").want(http.StatusOK, "Quoted").lacks("<img").lacks("? <b>")
	report := "report/" + strings.TrimPrefix(quoted.path, "run/") + ".okf?finding=S01-F01&quote=0"
	server.get(report).want(http.StatusOK, "Found in the copy saved", "<script>alert(1)</script> say.</mark>").lacks("<img").lacks("<script>alert")
	server.get("find?q=nitrogen").want(http.StatusOK, ".okf#s01").lacks("<script>alert").lacks("Write an answer")
	server.get("find?q=acid+leaches").want(http.StatusOK, "page/.llm-wiki/notes/leaching.md").lacks("pipes")
	server.get("page/.llm-wiki/notes/leaching.md").want(http.StatusOK, "page/.llm-wiki/notes/refining.md").lacks("<script>alert")

	saved, _ := filepath.Glob(filepath.Join(s.dir, "how-*.evidence", "*.txt"))
	for _, file := range saved {
		s.write(strings.TrimPrefix(file, s.dir), "Spent cells are never shredded.")
	}
	server.get(report).want(http.StatusOK, "has been changed since the research").lacks("Found in the copy")
}
