package compendium_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/audit"
	"compendium/contracts"
	"compendium/internal/find"
	"compendium/internal/find/findtest"
	"compendium/internal/journal"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/internal/testenv/fakeprovider"
	"compendium/pricing"
)

// scholarLab is a lab whose every search service is a stand-in too.
type scholarLab struct {
	*lab
	services *findtest.Server
}

// newScholarLab leaves out arXiv's paper, since each request there waits three seconds.
func newScholarLab(t *testing.T, papers ...findtest.Paper) scholarLab {
	t.Parallel()
	if papers == nil {
		papers = findtest.Papers()[:4]
	}
	l := scholarLab{newLab(t, script{}), findtest.Start(t, papers...)}
	maps.Copy(l.env, l.services.Env())
	l.AllowHosts = append(l.AllowHosts, l.services.Host())
	return l
}

func (l scholarLab) research() (*compendium.Result, error) {
	return compendium.Create(l.t.Context(), findtest.Topic, l.Config)
}

func (l scholarLab) scholarlyRequests() []findtest.Request {
	return l.services.Requests("openalex", "europepmc", "arxiv", "crossref")
}

func (l scholarLab) wantMethod(parts ...string) {
	l.t.Helper()
	wantText(l.t, strings.Join(l.published().Methodology, "\n"), parts...)
}

func (l scholarLab) cited(doi string) contracts.Source {
	for _, source := range l.published().Sources {
		if source.DOI == doi {
			return source
		}
	}
	return contracts.Source{}
}

func (l scholarLab) audit() audit.Report {
	reports, err := audit.Run(l.t.Context(), l.Output+".okf", audit.Options{Live: true, AllowHosts: l.AllowHosts, Getenv: l.Getenv})
	if err != nil {
		l.t.Fatal(err)
	}
	return reports[0]
}

// cite has the model's search return the publisher's page of each paper, and its researchers quote them.
func (l scholarLab) cite(papers ...findtest.Paper) {
	l.SetScript(on(researcher, "", func(_ call, a *answer) {
		fakeprovider.Edit(a, func(brief *contracts.SectionBrief) {
			for _, paper := range papers {
				page := l.services.PageURL(paper.DOI)
				a.Consulted, brief.Findings = append(a.Consulted, page), append(brief.Findings, fakeprovider.Finding(page, paper.Body[len(paper.Body)-1]))
			}
		})
	}))
}

func TestAnOfflineDigestOfTheLiteratureOutlivesARetraction(t *testing.T) {
	l := newScholarLab(t)
	l.Profile, l.Scholar = "offline", true
	l.done(l.research())
	wantText(t, strings.Join(claims(l.published()), " "), "82%", "only 6%")
	l.wantMethod("Europe PMC, OpenAlex, arXiv. Works read: 3 (only the abstract: 1)", "retracted: Sea otters triple")
	wantAbsent(t, l.dir, "ninety days")
	if open := l.cited(findtest.OpenDOI); open.Version != "full text at Europe PMC" || open.Correction != findtest.CorrectionDOI || len(open.Authors) != 2 {
		t.Errorf("cited %+v", open)
	}
	l.wantBilled(0)

	l.services.Change(findtest.OpenDOI, func(p *findtest.Paper) { p.Retracted = true })
	if report := l.audit(); report.Counts[audit.Retracted] == 0 || report.Counts[audit.Retracted]+report.Counts[audit.Intact] != len(report.Results) {
		t.Errorf("audit: %+v", report)
	}
	l.done(compendium.Refresh(t.Context(), l.Output+".okf", compendium.Config{AllowHosts: l.AllowHosts, Runtime: l.Runtime}))
	l.wantMethod("retracted: Sea otters speed")
	if after := l.published(); strings.Contains(strings.Join(append(claims(after), after.Overview), " "), "82%") || l.cited(findtest.OpenDOI).ID != "" {
		t.Errorf("the retracted work still supports %q", claims(after))
	}
}

func TestNothingFromTheUsersDocumentsGoesToTheLiterature(t *testing.T) {
	for _, name := range []string{"offline", "production"} {
		t.Run(name, func(t *testing.T) {
			l := newScholarLab(t)
			l.Profile, l.Scholar, l.Depth, l.Sections = name, true, contracts.Quick, 1
			l.Sources = []string{l.path("notes.html")}
			write(t, l.Sources[0], `<html><head><meta name="citation_doi" content="10.5555/private.1"></head><body><h1>Zanzibar kelp recovery</h1>
				<p>Sea otters brought about kelp forest recovery at our Zanzibar site within 31 months, the survey found.</p></body></html>`)
			l.done(l.research())
			wantText(t, strings.Join(claims(l.published()), " "), "Zanzibar", "otters")
			l.audit()
			for _, request := range l.services.Requests() {
				if sent := strings.ToLower(request.Text); strings.Contains(sent, "zanzibar") || strings.Contains(sent, "private") || request.Service == "searxng" {
					t.Errorf("sent %s", request.Text)
				}
			}
			if l.cited(findtest.OpenDOI).ID == "" || slices.ContainsFunc(l.run().Attempts(), func(a journal.Attempt) bool { return a.Search }) {
				t.Errorf("only the literature should have been searched; cited %+v", l.published().Sources)
			}
		})
	}
}

func TestAnUnreadablePageGivesWayToItsOpenCopyAndARetractedOneSupportsNothing(t *testing.T) {
	papers := findtest.Papers()[:4]
	papers[1].Concern, papers[3].Readable = true, true
	l := newScholarLab(t, papers...)
	l.cite(papers[0], papers[1], papers[3])
	result := l.done(l.create())
	wantEqual(t, "the copies", []string{l.cited(findtest.OpenDOI).Version, l.cited(findtest.RepositoryDOI).Version},
		[]string{"full text at Europe PMC", "accepted manuscript at Invented Repository"})
	if n := result.Findings; n.Unconfirmed != 0 || n.Dropped != 2 || l.cited(findtest.RetractedDOI).ID != "" {
		t.Errorf("findings = %+v", n)
	}
	wantEqual(t, "the status", l.cited(findtest.RepositoryDOI).Status, "Expression of concern")
	l.wantMethod("abstract of the same work: 2", "retracted: Sea otters triple")
	if report := l.audit(); report.Counts[audit.Intact] != len(report.Results) {
		t.Errorf("audit: %+v", report)
	}
}

func TestTheLocalProfileAsksNoScholarlyServiceUnlessTold(t *testing.T) {
	papers := findtest.Papers()[:4]
	papers[0].Readable, papers[3].Readable, papers[3].Title = true, true, "RETRACTED: "+papers[3].Title
	l := newScholarLab(t, papers...)
	l.Profile = "local"
	l.done(l.research())
	l.wantMethod("retracted: RETRACTED: Sea otters triple")
	l.done(compendium.Refresh(t.Context(), l.Output+".okf", compendium.Config{Profile: "local", AllowHosts: l.AllowHosts, Runtime: l.Runtime}))
	if sent := l.scholarlyRequests(); len(sent) > 0 || len(l.services.Requests("searxng")) == 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestAnOutageIsNotTakenForAnEmptyLiterature(t *testing.T) {
	l := newScholarLab(t)
	l.Profile, l.Scholar = "offline", true
	down := findtest.Fault{Status: http.StatusServiceUnavailable, RetryAfter: "3600"}
	for _, service := range []string{"openalex", "europepmc", "arxiv"} {
		l.services.Break(service, down)
	}
	wantText(t, l.stopsFor(contracts.StopUnavailable)(l.research()).Message, "OpenAlex (HTTP 503, with no key in OPENALEX_API_KEY")
	l.services.Mend()
	l.services.Break("openalex", down)
	l.done(l.recover(compendium.Recovery{}))
	l.wantMethod("searched at Europe PMC, arXiv.", "OpenAlex (HTTP 503, with no key in OPENALEX_API_KEY to raise its limit) did not answer")
}

func TestTavilysSearchesArePricedCappedAndBoughtOnce(t *testing.T) {
	papers := findtest.Papers()[:1]
	papers[0].Readable = true
	l := newScholarLab(t, papers...)
	l.useProfile("extends: local\nsearch: {backend: tavily}")
	delete(l.env, "TAVILY_API_KEY")
	_, err := l.research()
	wantConfigError(t, err, "TAVILY_API_KEY")

	l.env["TAVILY_API_KEY"], l.MaxCost = findtest.Key, pricing.Dollars(0.02)
	l.stopsFor(contracts.StopCap)(l.research())
	wantEqual(t, "searches under the cap", len(l.services.Requests("tavily")), 2)

	// One reply is lost, and counts although it has to be bought again.
	l.services.Break("tavily", findtest.Fault{Times: 1})
	result := l.done(l.recover(compendium.Recovery{Runtime: compendium.Runtime{MaxCost: pricing.Dollars(1)}}))
	var sent []string
	for _, request := range l.services.Requests("tavily") {
		sent = append(sent, request.Text)
	}
	if want := decimal.New(8*int64(len(sent)), -3); !result.Cost.USD.Decimal.Equal(want) {
		t.Errorf("%d searches cost %s, want %s", len(sent), result.Cost.USD.Decimal, want)
	}
	wantEqual(t, "different searches", len(slices.Compact(slices.Sorted(slices.Values(sent)))), len(sent)-1)
	wantText(t, read(t, l.base().Costs()), `"tavily"`)
	wantAbsent(t, l.dir, findtest.Key)
}

func TestASearchThatACrashCutOffCountsAndASavedOneIsNotSentAgain(t *testing.T) {
	l := newScholarLab(t)
	l.useProfile("extends: local\nsearch: {backend: tavily}")
	env, _ := profile.LoadEnvironment(l.Getenv, "")
	chosen, _ := env.Resolve(l.Profile)
	j, err := journal.Create(l.base(), contracts.Request{Task: contracts.TaskResearch}, chosen, pricing.DefaultCap)
	if err != nil {
		t.Fatal(err)
	}
	query := find.Query{Text: "kelp"}
	search := func() {
		t.Helper()
		reopened, err := journal.Open(l.base())
		if err != nil {
			t.Fatal(err)
		}
		caller := paid.Caller{Journal: reopened, Session: l.run().Session, Env: env}
		if results, err := caller.Search(t.Context(), query); err != nil || len(results) != 4 {
			t.Fatal(results, err)
		}
	}
	search()
	search()
	wantEqual(t, "searches sent", len(l.services.Requests("tavily")), 1)

	// This is all that a process leaves if it dies while another search is under way.
	query.Text = "otters"
	cutOff := l.run().Attempts()[0]
	key := paid.SearchKey(query)
	if err := j.Record(journal.Event{Type: journal.AttemptStarted, Invocation: key, Attempt: key.String() + "#1", Order: &cutOff.Order}); err != nil {
		t.Fatal(err)
	}
	search()
	spent, reserved := l.run().Spend()
	wantEqual(t, "spent and reserved", []string{spent.String(), reserved.String()}, []string{"0.024", "0"})
}

func TestAnAgentDigsDeepInTheLiterature(t *testing.T) {
	l := newScholarLab(t, slices.Delete(findtest.Papers(), 4, 5)...)
	l.Profile, l.Scholar, l.Depth, l.Sections = "agent", true, contracts.Deep, 1
	l.stopsFor(contracts.StopAwaiting)(l.research())
	if result := l.answerAll(); result == nil || result.Findings.Verified == 0 {
		t.Fatalf("the run ended with %+v", result)
	}
	l.wantBilled(1, critic)
	l.wantMethod("retracted: Sea otters triple")
	// Only the references of another paper lead to this one.
	wantText(t, l.Billed(researcher)[0].Input, "islands without them had bare rock")
	if slices.ContainsFunc(l.Billed(), func(b fakeprovider.Billed) bool { return b.Search || strings.Contains(b.Input, "ninety days") }) {
		t.Error("a task could search the web, or was shown the retracted work")
	}
}
