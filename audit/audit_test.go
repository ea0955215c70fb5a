package audit_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/collection/source"
	"compendium/ledger"
	"compendium/library"
	"compendium/render"
)

const (
	ponds  = "The ponds cover four hectares on average."
	gates  = "The gates shut by themselves on the ebb."
	wheels = "Most wheels lay flat and needed no gears."
)

var filler = strings.Repeat("The estuary is wide, and the shore is low and muddy for miles. ", 10)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// A fixture is a report on one web page, which S01 quotes twice, and one local file, which S02 quotes.
type fixture struct {
	*testing.T
	c          *contracts.Compendium
	base, docs string
	live       audit.Options

	mu     sync.Mutex
	status int
	page   string
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.URL.Path == "/survey/map.png" {
		w.Header().Set("Content-Type", "image/png")
		return
	}
	if r.URL.Path != "/survey" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(f.status)
	fmt.Fprintf(w, "<title>Survey</title><p>%s</p><p>%s</p>", f.page, filler)
}

func (f *fixture) serve(status int, page string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.status, f.page = status, page
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, base: filepath.Join(t.TempDir(), "report"), docs: filepath.Join(t.TempDir(), "docs"), status: 200, page: ponds + " " + gates}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	put(t, f.docs+"/wheels.md", "# Wheels\n\n"+wheels)
	put(t, f.docs+"/other.md", filler)
	f.live = audit.Options{Live: true, Sources: []string{f.docs}, AllowHosts: []string{server.Listener.Addr().String()}}
	fetcher := must(source.NewFetcher(source.FetchOptions{AllowHosts: f.live.AllowHosts}))
	documents := must(cores.Map(0, must(source.Loader{Fetcher: fetcher}.Catalogue(t.Context(), []string{server.URL + "/survey", f.docs})).Entries, source.Entry.Read))
	finding := func(id, sourceID, quote string) contracts.Finding {
		return contracts.Finding{ID: id, Title: id, Claim: "A claim.", Citations: []string{sourceID}, Quotes: []contracts.Quote{{SourceID: sourceID, Text: quote}}}
	}
	f.c = &contracts.Compendium{Title: "Mills", GeneratedAt: time.Now(), PlainText: true, Sections: []contracts.Section{
		{ID: "S01", Findings: []contracts.Finding{finding("ponds", "C01", ponds), finding("gates", "C01", gates)}},
		{ID: "S02", Findings: []contracts.Finding{finding("wheels", "C02", wheels)}},
	}}
	for _, doc := range []source.Document{documents[0], documents[2]} {
		f.c.Sources = append(f.c.Sources, contracts.Source{Title: doc.Title, URL: doc.URL, TextHash: doc.Hash()})
		put(t, f.base+".evidence/"+doc.Hash()+".txt", doc.Text)
	}
	f.write()
	return f
}

func (f *fixture) write() {
	must(render.Write(f.c, f.base, []render.Format{render.OKF}, render.Options{}))
}

func (f *fixture) expect(opts audit.Options, want ...audit.Status) audit.Report {
	f.Helper()
	report := must(audit.Run(f.Context(), f.base+".okf", opts))[0]
	if !slices.EqualFunc(report.Results, want, func(r audit.Result, s audit.Status) bool { return r.Status == s }) {
		f.Errorf("got %+v, want %v", report.Results, want)
	}
	return report
}

func TestSavedEvidence(t *testing.T) {
	f := newFixture(t)
	f.serve(500, "") // it must not be asked
	if f.expect(audit.Options{}, audit.Intact, audit.Intact, audit.Intact).Failed() {
		t.Error("an intact report failed")
	}
	f.c.Sections[0].Findings[0].Quotes[0].Text = strings.Replace(ponds, "four", "nine", 1)
	f.write()
	f.expect(audit.Options{}, audit.Changed, audit.Intact, audit.Intact)

	// Planting the false quote in the saved copy does not make it pass.
	saved := f.base + ".evidence/" + f.c.Sources[0].TextHash + ".txt"
	put(t, saved, f.c.Sections[0].Findings[0].Quotes[0].Text+" "+gates)
	if !f.expect(audit.Options{}, audit.NotChecked, audit.NotChecked, audit.Intact).Failed() {
		t.Error("altered evidence passed")
	}
	if err := os.Remove(saved); err != nil || !f.expect(audit.Options{}, audit.NotChecked, audit.NotChecked, audit.Intact).Failed() {
		t.Error("quotes that could not be checked passed", err)
	}
}

func TestEvidenceSurvivesACheckoutOnWindows(t *testing.T) {
	f := newFixture(t)
	saved := f.base + ".evidence/" + f.c.Sources[0].TextHash + ".txt"
	data, err := os.ReadFile(saved)
	if err != nil || !strings.Contains(string(data), "\n") {
		t.Fatalf("saved text %q, %v", data, err)
	}
	put(t, saved, strings.ReplaceAll(string(data), "\n", "\r\n"))
	if f.expect(audit.Options{}, audit.Intact, audit.Intact, audit.Intact).Failed() {
		t.Error("line ends counted as an alteration")
	}
}

func TestFindingThatLostItsQuoteIsCounted(t *testing.T) {
	f := newFixture(t)
	f.c.Sections[0].Findings[1].Quotes = nil
	f.write()
	f.expect(audit.Options{}, audit.Intact, audit.NotChecked, audit.Intact)
}

func TestLiveNamesExactlyTheFindingsThatChanged(t *testing.T) {
	f := newFixture(t)
	f.serve(200, "A new first sentence. "+ponds+"\n  "+gates)
	f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
	f.serve(200, ponds+" The gates were shut by hand.")
	if got := f.expect(f.live, audit.Intact, audit.Changed, audit.Intact).Outdated(); !slices.Equal(got, []string{"S01"}) {
		t.Errorf("outdated: %v", got)
	}
	f.serve(200, "It is a myth that "+strings.ToLower(ponds)+" "+gates)
	f.expect(f.live, audit.Changed, audit.Intact, audit.Intact)
}

func TestUnreachableIsNotGone(t *testing.T) {
	f := newFixture(t)
	f.expect(audit.Options{Live: true}, audit.Unreachable, audit.Unreachable, audit.NotChecked) // loopback is not allowed
	f.serve(http.StatusForbidden, "")
	if got := f.expect(f.live, audit.Unreachable, audit.Unreachable, audit.Intact).Outdated(); got != nil {
		t.Errorf("outdated: %v", got)
	}
	f.serve(http.StatusGone, "")
	f.expect(f.live, audit.Gone, audit.Gone, audit.Intact)
}

func TestLocalSourcesAreReadOnlyWhereTheUserSays(t *testing.T) {
	f := newFixture(t)
	t.Chdir(filepath.Dir(f.docs))
	with := func(sources ...string) audit.Options {
		return audit.Options{Live: true, AllowHosts: f.live.AllowHosts, Sources: sources}
	}
	f.expect(with(), audit.Intact, audit.Intact, audit.NotChecked)
	put(t, "unrelated/notes.md", filler)
	if got := f.expect(with("unrelated"), audit.Intact, audit.Intact, audit.NotChecked).Results[2].Reason; !strings.HasSuffix(got, "do not include docs/") {
		t.Errorf("reason: %s", got)
	}
	f.expect(with("docs/wheels.md"), audit.Intact, audit.Intact, audit.Intact)
	f.expect(with("."), audit.Intact, audit.Intact, audit.Intact)
	put(t, "renamed/wheels.md", "# Wheels\n\nMost wheels stood upright.")
	f.expect(with("renamed"), audit.Intact, audit.Intact, audit.Changed)
	if err := os.Remove("docs/wheels.md"); err != nil {
		t.Fatal(err)
	}
	f.expect(with("docs"), audit.Intact, audit.Intact, audit.Gone)
}

func TestAQuoteFromAnEarlierReportIsStillChecked(t *testing.T) {
	f := newFixture(t)
	must(render.Write(f.c, f.docs+"/first", []render.Format{render.OKF, render.HTML}, render.Options{}))
	for _, page := range []string{"docs/first/index.html", "docs/first.okf/sections/s02.md"} {
		f.c.Sources[1].URL = page
		f.write()
		f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
	}
}

func TestWithoutQuotesTheLinksAreChecked(t *testing.T) {
	f := newFixture(t)
	f.c.Sections, f.c.Sources[1].URL = nil, f.c.Sources[0].URL+"/moved"
	f.write()
	if report := f.expect(audit.Options{AllowHosts: f.live.AllowHosts}, audit.Intact, audit.Gone); !report.Links || !report.Failed() {
		t.Errorf("got %+v", report)
	}
}

func TestAPictureIsAWorkingLinkButProvesNoQuote(t *testing.T) {
	f := newFixture(t)
	f.c.Sources[0].URL += "/map.png"
	f.write()
	f.expect(f.live, audit.Unreachable, audit.Unreachable, audit.Intact)
	f.c.Sections = nil
	f.write()
	f.expect(f.live, audit.Intact, audit.Intact)
}

func TestLibraryWithABrokenEntry(t *testing.T) {
	f, dir := newFixture(t), t.TempDir()
	must(library.Publish(t.Context(), dir, f.c, library.Options{EvidenceDir: f.base + ".evidence"}))
	f.c.Title = "Broken"
	put(t, must(library.Publish(t.Context(), dir, f.c, library.Options{})).Path+"/sections/s01.md", "no frontmatter")
	reports := must(audit.Run(t.Context(), dir, audit.Options{}))
	if len(reports) != 2 || !reports[0].Failed() || reports[1].Counts[audit.Intact] != 3 {
		t.Errorf("got %+v", reports)
	}
}

// cite makes S02 quote a new local file, as a run would.
func (f *fixture) cite(name, data, quote string) *contracts.Quote {
	put(f.T, f.docs+"/"+name, data)
	doc := must(source.Read(f.Context(), name, []byte(data)))
	put(f.T, f.base+".evidence/"+doc.Hash()+".txt", doc.Text)
	passage, _ := ledger.NewEvidence(doc.Text).Locate(quote)
	f.c.Sources[1] = contracts.Source{Title: doc.Title, URL: "docs/" + name, TextHash: doc.Hash(), Status: doc.Status}
	f.c.Sections[1].Findings[0].Quotes[0] = contracts.Quote{SourceID: "C02", Text: passage.Text, Setting: passage.Setting}
	f.write()
	return &f.c.Sections[1].Findings[0].Quotes[0]
}

func TestTwoSwappedCells(t *testing.T) {
	f := newFixture(t)
	quote := f.cite("gates.csv", "Tide,North,South\nNeap,6%,5%\nSpring,8%,\n", "8%")
	f.expect(audit.Options{}, audit.Intact, audit.Intact, audit.Intact)
	f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
	for _, swapped := range []string{"Tide,North,South\nNeap,6%,5%\nSpring,,8%\n", "Tide,South,North\nNeap,6%,5%\nSpring,8%,\n"} {
		put(t, f.docs+"/gates.csv", swapped)
		f.expect(f.live, audit.Intact, audit.Intact, audit.Changed)
	}
	quote.Text, quote.Table.Rows[0] = "Tide | North | South\nSpring | | 8%", []string{"Spring", "", "8%"}
	f.write()
	f.expect(audit.Options{}, audit.Intact, audit.Intact, audit.Changed)
}

func TestAChangedStatus(t *testing.T) {
	const body = "\n\nMills grind. " + wheels
	f := newFixture(t)
	for _, before := range []string{"Title: Wheels\nStatus: Final", "Title: Wheels\nType: Note"} {
		f.cite("wheels.rst", before+body, wheels)
		f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
		put(t, f.docs+"/wheels.rst", "Title: Wheels\nStatus: Superseded\nSuperseded-By: 7"+body)
		report := f.expect(f.live, audit.Intact, audit.Intact, audit.Changed)
		if !strings.HasSuffix(report.Results[2].Reason, `now "Superseded by 7"`) || !slices.Equal(report.Outdated(), []string{"S02"}) {
			t.Errorf("got %+v", report)
		}
	}
}

func TestAReportOfTheFirstReleaseIsStillIntact(t *testing.T) {
	const quote = "The ``wheel`` lies flat, as :pep:`7` says."
	f := newFixture(t)
	f.cite("wheels.rst", "Title: Wheels\nStatus: Final\n\n"+quote, "lies flat")
	saved := "Title: Wheels Status: Final\n\n" + quote + "\n"
	f.c.Sources[1].Status, f.c.Sources[1].TextHash = "", source.Document{Text: saved}.Hash()
	f.c.Sections[1].Findings[0].Quotes[0] = contracts.Quote{SourceID: "C02", Text: quote}
	put(t, f.base+".evidence/"+f.c.Sources[1].TextHash+".txt", saved)
	f.write()
	f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
}

func TestQuotesFromBeforePicturesWereMarkedAreStillIntact(t *testing.T) {
	for page, saved := range map[string]string{
		"<p>It tends to <img src=a.png> at noon.":               "It tends to [unreadable] at noon.",
		"<p>It fell at noon.<p><img src=a.png><p>Then it rose.": "It fell at noon.\n\nThen it rose.",
	} {
		f := newFixture(t)
		f.cite("wheels.html", page, "at noon")
		f.c.Sources[1].TextHash = source.Document{Text: saved}.Hash()
		f.c.Sections[1].Findings[0].Quotes[0] = contracts.Quote{SourceID: "C02", Text: saved}
		put(t, f.base+".evidence/"+f.c.Sources[1].TextHash+".txt", saved)
		f.write()
		f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
		put(t, f.docs+"/wheels.html", strings.Replace(page, "It ", "It never ", 1))
		f.expect(f.live, audit.Intact, audit.Intact, audit.Changed)
	}
}

func TestARowFromBeforeSignsJoinedTheirFiguresIsStillIntact(t *testing.T) {
	const page = "<table><tr><td><td colspan=3>2026<td colspan=3>2025<tr><td><td colspan=3>audited<td colspan=3>draft" +
		"<tr><td>Frost<td>$<td>(140<td>)<td colspan=2>12<td></table>"
	const header, row = "| 2026 | 2026 | 2026 | 2025 | 2025 | 2025", "Frost | $ | (140 | ) | 12 | 12 |"
	const saved = "| " + header + "\n| | audited | audited | audited | draft | draft | draft\n| " + row + "\n"
	f := newFixture(t)
	f.cite("frost.html", page, "Frost")
	passage, _ := ledger.NewEvidence(saved).Locate(row)
	f.c.Sources[1].TextHash = source.Document{Text: saved}.Hash()
	f.c.Sections[1].Findings[0].Quotes[0] = contracts.Quote{SourceID: "C02", Text: passage.Text, Setting: passage.Setting}
	put(t, f.base+".evidence/"+f.c.Sources[1].TextHash+".txt", saved)
	f.write()
	f.expect(f.live, audit.Intact, audit.Intact, audit.Intact)
	for _, change := range [][]string{{"(140<td>)", "140<td>"}, {"2026", "2025", "2025", "2026"}, {"draft", "restated"}, {"12", "120"}} {
		put(t, f.docs+"/frost.html", strings.NewReplacer(change...).Replace(page))
		f.expect(f.live, audit.Intact, audit.Intact, audit.Changed)
	}
}
