package compendium_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/testenv"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

// flakySite serves one page, or a 503 that asks for longer than a fetch waits.
func (l *lab) flakySite() (address, fact string, down *atomic.Bool) {
	down, fact = new(atomic.Bool), "Kerbside boxes gathered 640 tonnes of cells."
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case down.Load():
			w.Header().Set("Retry-After", "600")
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/robots.txt":
			http.NotFound(w, r)
		default:
			fmt.Fprintf(w, "<title>Boxes</title><p>%s</p>", fact)
		}
	}))
	l.t.Cleanup(site.Close)
	l.AllowHosts = append(l.AllowHosts, strings.TrimPrefix(site.URL, "http://"))
	down.Store(true)
	return site.URL + "/boxes", fact, down
}

// cites has the first section's researcher cite a page, alone or beside the usual ones.
func cites(address, fact string, alone bool) script {
	return on(researcher, "S01", func(_ call, a *answer) {
		a.Consulted = append(a.Consulted, address)
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) {
			if alone {
				b.Findings = nil
			}
			b.Findings = append(b.Findings, fakeprovider.Finding(address, fact))
		})
	})
}

func TestPagesThatFailForAWhileAreFetchedAgainAtNoCost(t *testing.T) {
	l := newLab(t, script{})
	address, fact, down := l.flakySite()
	l.SetScript(cites(address, fact, true))
	stopped := l.stopsFor(contracts.StopUnreachable)(l.create())
	wantEqual(t, "failed", stopped.Failed, false)
	wantText(t, stopped.Message, address, "503")

	down.Store(false)
	wantEqual(t, "the first claim", claims(l.done(l.recover(compendium.Recovery{})).Compendium)[0], fact)
	l.wantBilled(usualCalls)
}

func TestPagesThatStayDownCanBeGivenUpForTheFollowUp(t *testing.T) {
	l := newLab(t, script{})
	address, fact, _ := l.flakySite()
	l.SetScript(cites(address, fact, true))
	l.stopsFor(contracts.StopUnreachable)(l.create())
	wantText(t, l.stopsFor(contracts.StopApproval)(l.recover(compendium.Recovery{AllowPaidFollowUp: true})).Message, "S01-F01 is unconfirmed")
	wantEqual(t, "gaps", l.done(l.recover(compendium.Recovery{Partial: true})).Compendium.Gaps, []string{"Research on “Collection” is not complete."})
	wantEqual(t, "findings", l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true})).Findings, contracts.Tally{Verified: 4, Unconfirmed: 1})
}

func TestRefreshRetriesUnconfirmedFindings(t *testing.T) {
	l := newLab(t, script{})
	address, fact, down := l.flakySite()
	l.SetScript(cites(address, fact, false))
	wantEqual(t, "findings", l.done(l.create()).Findings, contracts.Tally{Verified: 6, Unconfirmed: 1})
	wantEqual(t, "the run while the page is down", l.done(l.refresh(l.path("report.okf"))).RunID, "")

	down.Store(false)
	wantEqual(t, "what was added", l.done(l.refresh(l.path("report.okf"))).Changes[0].Added, []string{fact})
}

func TestNoResearcherIsPaidWhileNoPageCanBeReached(t *testing.T) {
	l := newLab(t, script{})
	address, _, down := l.flakySite()
	l.SetScript(on(manager, "", func(_ call, a *answer) { a.Consulted = []string{address} }))
	wantText(t, l.stopsFor(contracts.StopUnreachable)(l.create()).Message, "HTTPS_PROXY")
	l.wantBilled(0, researcher)
	down.Store(false)
	l.done(l.recover(compendium.Recovery{}))
	l.wantBilled(usualCalls)
}

func TestTheSameCreateAgainNamesTheUnfinishedRun(t *testing.T) {
	l := newLab(t, resolves(contracts.NeedsResearch))
	l.Output = l.dir + string(filepath.Separator)
	result, err := l.create()
	l.stopsFor(contracts.StopApproval)(result, err)
	billed := len(l.Billed())
	_, err = l.create()
	wantConfigError(t, err, "compendium recover --input "+result.Sidecar, "--output")
	l.wantBilled(billed)

	l.Output = l.path("afresh")
	l.done(l.create())
}

// heavySearches makes each search use three times its allowance, and each call all of its searches.
func heavySearches(sections int) script {
	return script{Sections: sections, Answer: func(c call, a *answer) {
		if c.Search {
			a.Usage.WebSearches = c.MaxToolCalls
			a.Usage.InputTokens = int64(len(c.Instructions+c.Input)/4) + c.MaxToolCalls*36_000
			a.Usage.CacheWriteTokens, a.Usage.OutputTokens = a.Usage.InputTokens, c.MaxOutputTokens
		}
	}}
}

func TestHeavySearchesStayWithinTheCap(t *testing.T) {
	for _, limit := range []float64{0.5, 1, 2.5, 5} {
		l := newLab(t, heavySearches(6))
		l.MaxCost = pricing.Dollars(limit)
		stopped := l.stopsFor(contracts.StopCap)(l.create())
		if !l.MaxCost.Allows(l.billedUSD()) {
			t.Errorf("%v was billed under a cap of %v", l.billedUSD(), limit)
		}
		_, suggested, _ := strings.Cut(stopped.Continue, "--max-cost ")
		if !decimal.RequireFromString(suggested).GreaterThan(l.billedUSD()) {
			t.Errorf("%q is suggested after %v", stopped.Continue, l.billedUSD())
		}
	}
}

func TestABatchOfHeavySearchesStaysWithinItsCapAndKeepsItsTotal(t *testing.T) {
	l := newLab(t, heavySearches(3))
	config := compendium.BatchConfig{Config: l.Config}
	config.Output, config.MaxCost = l.path("out"), pricing.Dollars(10)
	for range 2 {
		items, err := compendium.Batch(t.Context(), []string{"Lead cells", "Zinc cells", "Sodium cells", "Nickel cells", "Iron cells"}, config)
		total := decimal.Zero
		for _, item := range items {
			if item.Result != nil {
				total = total.Add(item.Result.Cost.USD.Decimal)
			}
		}
		if err != nil || !config.MaxCost.Allows(l.billedUSD()) || !total.Equal(l.billedUSD()) {
			t.Errorf("%v was billed, and the total is %v: %v", l.billedUSD(), total, err)
		}
	}
}

func TestTheFollowUpSearchesForEachSection(t *testing.T) {
	l := newLab(t, scripts(on(planner, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(p *contracts.ResearchPlan) {
			p.Sections[0].GuidingQuestions = strings.Split("Who does collection?|Where is collection?|When is collection?|Why collection?", "|")
		})
	}), on(researcher, "", func(_ call, a *answer) { a.Text = "{}" })))
	l.Profile = "local"
	l.stopsFor(contracts.StopApproval)(l.create())
	_, _ = l.recover(compendium.Recovery{AllowPaidFollowUp: true})
	wantText(t, l.Billed(targeted)[0].Input, l.PageURL("collection"), l.PageURL("sorting"))
}

func TestALibraryNamedByARelativePathMovesWithTheRun(t *testing.T) {
	l := newLab(t, resolves(contracts.NeedsResearch))
	write(t, l.path("old/notes.txt"), "")
	t.Chdir(l.path("old"))
	l.Output, l.Library = "out/report", "lib"
	l.stopsFor(contracts.StopApproval)(l.create())
	t.Chdir(l.dir)
	wantEqual(t, "renaming the project", os.Rename("old", "new"), nil)
	l.Output = "new/out/report"
	paths := l.done(l.recover(compendium.Recovery{AllowPaidFollowUp: true})).Paths
	wantEqual(t, "the entry", paths[1], filepath.FromSlash("new/lib/compendiums/battery-recycling"))
	wantEqual(t, "the old folder is back", exists("old"), false)
}

func TestASecretInAnAddressIsUsedAndNotStored(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); r.URL.Path != "/notes" || password != "hunter2" || r.FormValue("access_token") != "SESAME" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, "<title>Notes</title><p>Battery collection is free.</p><p>Battery sorting is done by hand.</p>")
	}))
	t.Cleanup(site.Close)
	l := newLab(t, script{})
	host := strings.TrimPrefix(site.URL, "http://")
	l.Sources, l.AllowHosts, l.Library = []string{"http://ann:hunter2@" + host + "/notes?id=3&access_token=SESAME"}, []string{host}, l.path("library")
	wantEqual(t, "the source", l.done(l.create()).Compendium.Sources[0].URL, site.URL+"/notes?id=3")
	wantAbsent(t, l.dir, "hunter2", "SESAME")
	for _, billed := range l.Billed() {
		if strings.Contains(billed.Input, "SESAME") {
			t.Errorf("%s was given the token", billed.Schema)
		}
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "git"), args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestCopiesOfPrivateTextAreTheOwnersAloneAndIgnoredByGit(t *testing.T) {
	const uncited = "The safe opens with QUOKKA."
	l := newLab(t, resolves(contracts.NeedsResearch))
	l.Sources = []string{privateNotes(t)}
	write(t, l.Sources[0]+"/safe.md", uncited)
	git(t, l.dir, "init")
	write(t, l.path(".git/info/exclude"), "*.bak")
	l.Output = l.path("my [1] runs/report")
	check := func() {
		git(t, l.dir, "add", "-A")
		if staged := git(t, l.dir, "diff", "--cached"); strings.Contains(staged, uncited) || strings.Contains(staged, "report.evidence") || strings.Contains(staged, "research.json") || strings.Contains(staged, "trace.jsonl") {
			t.Errorf("staged:\n%s", git(t, l.dir, "status", "--short"))
		}
		for path, content := range files(t, l.dir) {
			working := !strings.Contains(path, "report.okf") && !strings.Contains(path, ".git"+string(filepath.Separator))
			if info, _ := os.Stat(path); working && strings.Contains(content, canary) && info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
				t.Errorf("%s is %v", path, info.Mode())
			}
		}
	}
	l.SetScript(scripts(resolves(contracts.NeedsResearch), on(researcher, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(b *contracts.SectionBrief) { b.Findings = b.Findings[:1] })
	})))
	l.stopsFor(contracts.StopApproval)(l.create())
	check()
	_, _ = l.recover(compendium.Recovery{AllowPaidFollowUp: true})
	wantEqual(t, "published", exists(l.Output+".okf"), true)
	check()
	wantEqual(t, "the clone's own rules", read(t, l.path(".git/info/exclude")),
		"*.bak\n"+`/my\ \[1]\ runs/report.research.json`+"\n"+`/my\ \[1]\ runs/report.research.trace.jsonl`+"\n")
}

func TestIgnoredFilesAreSkippedAndCountedUnlessAskedFor(t *testing.T) {
	l := newLab(t, script{})
	notes := privateNotes(t)
	git(t, notes, "init")
	write(t, notes+"/.gitignore", "secret*\n")
	write(t, notes+"/secret.md", "Battery collection by OKAPI costs nothing.")
	write(t, notes+"/plan.dwg", "\x00\x01")
	l.Sources = []string{notes}
	method := strings.Join(l.done(l.create()).Compendium.Methodology, " ")
	wantText(t, method, "Files that could not be read: 1", "1 file: ignored by git", "plan.dwg")
	wantAbsent(t, l.dir, "OKAPI", "secret.md")

	l.Output, l.IncludeIgnored = l.path("all"), true
	l.done(l.create())
	wantText(t, l.Billed(researcher)[2].Input, "OKAPI")
}

func TestStopsStayOutOfTemporalsHistory(t *testing.T) {
	l := newLab(t, on(verifier, "S01", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(r *contracts.VerificationReport) {
			r.Resolution, r.Issues = contracts.NeedsResearch, []string{"Find out more about " + canary}
		})
	}))
	l.Sources = []string{privateNotes(t)}
	wantText(t, l.stopsFor(contracts.StopApproval)(l.create()).Message, canary)
	for _, private := range []string{canary, "Collection"} {
		if strings.Contains(l.history().String(), private) {
			t.Errorf("the history holds %q", private)
		}
	}
}

func TestTheSidecarsNameTheirStageGraph(t *testing.T) {
	l := newLab(t, script{Sections: 1})
	l.done(l.create())
	var state struct {
		Format int `json:"format_version"`
		Graph  int `json:"graph_version"`
	}
	wantEqual(t, "decoding", json.Unmarshal([]byte(read(t, l.base().State())), &state), nil)
	wantEqual(t, "versions", []int{state.Format, state.Graph}, []int{journal.FormatVersion, contracts.GraphVersion})
}
