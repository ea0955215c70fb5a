package compendium_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/testenv/fakeprovider"
	"compendium/library"
	"compendium/pricing"
	"compendium/render"
)

// revise changes the second sentence of a stock page, and returns it as it was and is.
func (l *lab) revise(name string) (was, is string) {
	page, _ := fakeprovider.StockPage(name)
	was = page.Facts[1]
	page.Facts[1] = "The cost of battery " + name + " rose by 8 percent as wages went up."
	l.SetPage(name, page)
	return was, page.Facts[1]
}

func (l *lab) refresh(bundle string) (*compendium.Result, error) {
	config := l.Config
	config.Output = l.dir + string(filepath.Separator)
	return compendium.Refresh(l.t.Context(), bundle, config)
}

func (l *lab) wantSound(bundle string, options audit.Options) {
	l.t.Helper()
	reports, err := audit.Run(l.t.Context(), bundle, options)
	if err != nil || reports[0].Failed() || reports[0].Counts[audit.NotChecked] > 0 {
		l.t.Errorf("audit = %+v, %v", reports, err)
	}
}

func TestRefreshPaysOnlyForTheSectionThatChanged(t *testing.T) {
	l := newLab(t, script{Sections: 3})
	l.Formats = []string{"okf", "html", "xml"}
	before, bundle := l.done(l.create()).Compendium, l.path("report.okf")
	wantEqual(t, "run of an up-to-date bundle", l.done(l.refresh(bundle)).RunID, "")

	was, is := l.revise("sorting")
	live := audit.Options{Live: true, AllowHosts: l.AllowHosts}
	reports, _ := audit.Run(t.Context(), bundle, live)
	for _, checked := range reports[0].Results {
		wantEqual(t, checked.FindingID+" changed", checked.Status == audit.Changed, checked.FindingID == "S02-F02")
	}

	write(t, l.path("report.xml"), "mine")
	billed := len(l.Billed())
	result := l.done(l.refresh(bundle))
	wantAbsent(t, l.path("report"), was)
	wantText(t, strings.Join(result.Warnings, " "), "report.xml is now out of date")
	wantEqual(t, "the edited copy", read(t, l.path("report.xml")), "mine")
	var calls []string
	for _, c := range l.Billed()[billed:] {
		calls = append(calls, c.Schema+c.Section)
	}
	slices.Sort(calls)
	wantEqual(t, "calls", calls, []string{researcher + "S02", writer + "S02", synthesizer, checker, checker + "S02", verifier + "S02"})
	wantEqual(t, "changes", result.Changes, []compendium.Change{{SectionID: "S02", Title: "Sorting", Added: []string{is}, Removed: []string{was}, Unchanged: 2}})
	after := l.published()
	for i, source := range before.Sources {
		wantEqual(t, source.ID, after.Sources[i].ID+after.Sources[i].URL, source.ID+source.URL)
	}
	wantEqual(t, "an untouched section", after.Sections[2].Findings, before.Sections[2].Findings)
	l.wantSound(bundle, audit.Options{})
	l.wantSound(bundle, live)
}

func TestRefreshKeepsWhatWasWrittenByHand(t *testing.T) {
	l := newLab(t, script{})
	l.done(l.create())
	edited, annotated := l.path("report.okf/sections/s01.md"), l.path("report.okf/sections/s02.md")
	mine := strings.Replace(read(t, edited), "# Summary\n\n", "# Summary\n\nMy own *view*. ", 1)
	write(t, edited, mine)
	write(t, annotated, read(t, annotated)+"\n# Reading group\n\nDiscuss on Friday.\n")
	l.revise("collection")
	_, is := l.revise("sorting")

	result := l.done(l.refresh(l.path("report.okf")))
	wantText(t, strings.Join(result.Warnings, " "), "S01", "edited by hand")
	wantEqual(t, "the edited page", read(t, edited), mine)
	wantText(t, read(t, annotated), is, "Discuss on Friday.")
	l.wantBilled(3, researcher)
}

func TestRefreshOfAStaleLibraryEntryStopsAtTheCapAndRecovers(t *testing.T) {
	l := newLab(t, script{})
	c := l.done(l.create()).Compendium
	c.Sections[0].StaleAfter = c.GeneratedAt
	entry, err := library.Publish(t.Context(), l.path("library"), c, library.Options{EvidenceDir: l.base().Evidence()})
	if err != nil {
		t.Fatal(err)
	}
	l.Output, l.MaxCost = l.path("again"), pricing.Dollars(0.01)
	l.stopsFor(contracts.StopCap)(compendium.Refresh(t.Context(), entry.Path, l.Config))
	_, err = compendium.Refresh(t.Context(), entry.Path, compendium.Config{Output: l.path("third"), Runtime: l.Runtime})
	wantConfigError(t, err, "earlier refresh", "again.research.json")

	l.done(l.recover(compendium.Recovery{Runtime: compendium.Runtime{MaxCost: pricing.Dollars(2)}}))
	loaded, err := render.Load(entry.Path)
	if err != nil || !loaded.Compendium.Sections[0].StaleAfter.After(c.GeneratedAt) {
		t.Errorf("the entry is still stale: %v", err)
	}
	if problems, err := library.Validate(t.Context(), l.path("library")); err != nil || len(problems) > 0 {
		t.Errorf("validation = %v, %v", problems, err)
	}
	l.wantBilled(3, researcher)
}

func TestOfflineRefreshReadsOnlyTheSourcesGivenNow(t *testing.T) {
	l := newLab(t, script{})
	handbook := filepath.Join(t.TempDir(), "handbook")
	if err := os.CopyFS(handbook, os.DirFS("testdata/handbook")); err != nil {
		t.Fatal(err)
	}
	l.Profile, l.Sources = "offline", []string{handbook}
	l.done(compendium.Create(t.Context(), "Backups, restores and retention", l.Config))
	page := filepath.Join(handbook, "retention.md")
	write(t, page, regexp.MustCompile(`14 days`).ReplaceAllString(read(t, page), "30 days"))

	l.Profile, l.Sources = "", nil
	_, err := l.refresh(l.path("report.okf"))
	wantConfigError(t, err, "--sources")

	l.Sources = []string{handbook}
	changes := l.done(l.refresh(l.path("report.okf"))).Changes
	if len(changes) != 1 || len(changes[0].Added) != 1 || !strings.Contains(changes[0].Added[0], "30 days") {
		t.Errorf("changes = %+v", changes)
	}
	l.wantSound(l.path("report.okf"), audit.Options{Live: true, Sources: l.Sources})
}

func TestARefreshThatFindsNothingCanWithdrawWhatNoLongerStands(t *testing.T) {
	l := newLab(t, script{})
	l.done(l.create())
	l.SetPage("sorting", fakeprovider.Page{Status: http.StatusGone})
	l.SetScript(on(researcher, "", func(_ call, a *answer) { a.Text = "{}" }))
	result, err := l.refresh(l.path("report.okf"))
	wantText(t, l.stopsFor(contracts.StopApproval)(result, err).Draft, "--partial")

	l.done(compendium.Recover(t.Context(), result.Sidecar, compendium.Recovery{Partial: true, Runtime: l.Runtime}))
	draft := l.published()
	wantEqual(t, "gaps", draft.Gaps, []string{"Research on “Sorting” is not complete."})
	wantEqual(t, "claims", len(claims(draft)), 4)
	wantAbsent(t, l.path("report.okf"), "12,500")

	l.done(compendium.Recover(t.Context(), result.Sidecar, compendium.Recovery{AllowPaidFollowUp: true, Runtime: l.Runtime}))
	wantEqual(t, "status", l.published().Status, contracts.StatusStable)
}

func TestRecoveringAFinishedRunDoesNotUndoARefresh(t *testing.T) {
	l := newLab(t, script{})
	l.Formats, l.Library = []string{"okf", "xml"}, l.path("library")
	entry := l.done(l.create()).Paths[2]
	_, is := l.revise("sorting")
	l.done(l.refresh(l.path("report.okf")))
	l.done(l.refresh(entry))
	wantEqual(t, "removing the XML", os.Remove(l.path("report.xml")), nil)

	l.done(l.recover(compendium.Recovery{}))
	wantEqual(t, "the XML is back", exists(l.path("report.xml")), true)
	wantText(t, read(t, l.path("report.okf/sections/s02.md")), is)
	wantText(t, read(t, filepath.Join(entry, "sections", "s02.md")), is)
}
