package literature_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/find"
	"compendium/internal/find/findtest"
	"compendium/internal/find/literature"
	"compendium/internal/find/services"
)

func newReader(t *testing.T, server *findtest.Server, edits ...func(*find.Connection)) *literature.Reader {
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: []string{server.Host()}, Patience: -1})
	if err != nil {
		t.Fatal(err)
	}
	var connections []find.Connection
	for _, service := range services.Scholarly() {
		connection := server.Connect(service)
		for _, edit := range edits {
			edit(&connection)
		}
		connections = append(connections, connection)
	}
	return literature.NewReader(connections, fetcher)
}

func search(t *testing.T, server *findtest.Server, request literature.Request) literature.Found {
	t.Helper()
	request.Queries, request.Papers = []string{findtest.Topic}, 8
	found, err := newReader(t, server).Search(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func wantVersions(t *testing.T, found literature.Found, want ...string) {
	t.Helper()
	var got []string
	for _, paper := range found.Papers {
		got = append(got, paper.Source.PublishedAt[:4]+" "+paper.Source.Version)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("read %q, want %q", got, want)
	}
}

const (
	closed     = "2015 abstract"
	manuscript = "2019 accepted manuscript at Invented Repository"
	open       = "2021 full text at Europe PMC"
	preprint   = "2024 preprint at arXiv"
)

func TestSearchReadsTheBestTextOfEachWorkOnce(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()...)
	found := search(t, server, literature.Request{})
	wantVersions(t, found, closed, manuscript, open, preprint)
	best := found.Papers[0]
	if s := best.Source; s.DOI != findtest.OpenDOI || s.Correction != findtest.CorrectionDOI || s.Venue != "Journal of Invented Ecology" ||
		s.Authors[1] != "Ben Sample" || s.URL != "https://europepmc.org/articles/PMC9000001" || !strings.Contains(best.Document.Text, "# Kelp recovery\n") {
		t.Errorf("the best is %+v", best)
	}
	for _, paper := range found.Papers {
		if paper.Source.Preprint != (paper.Source.URL == "https://arxiv.org/pdf/2402.90001v2") {
			t.Errorf("wrongly marked: %+v", paper.Source)
		}
	}
	if len(found.Retracted) != 1 || found.Retracted[0].DOI != findtest.RetractedDOI || len(found.Outages) > 0 {
		t.Errorf("left out %+v", found.Screening)
	}
	for _, request := range server.Requests("crossref") {
		if strings.Contains(request.Text, "otter") {
			t.Errorf("Crossref was sent a query: %s", request.Text)
		}
	}
}

func TestSearchFollowsReferences(t *testing.T) {
	wantVersions(t, search(t, findtest.Start(t, findtest.Papers()...), literature.Request{Follow: true}), "1998 abstract", closed, manuscript, open, preprint)
}

func TestSearchKeepsToTheScope(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()[:5]...)
	within := func(scope contracts.Scope) literature.Found {
		return search(t, server, literature.Request{Scope: scope})
	}
	wantVersions(t, within(contracts.Scope{Since: "2021-01-01"}), open, preprint)
	wantVersions(t, within(contracts.Scope{Domains: []string{"arxiv.org"}}), preprint)
	wantVersions(t, within(contracts.Scope{ExcludeDomains: []string{"arxiv.org", "europepmc.org"}}), closed, manuscript, "2021 abstract")
	// Excluding a publisher excludes its works, wherever else they can be read.
	wantVersions(t, within(contracts.Scope{ExcludeDomains: []string{"127.0.0.1"}}), preprint)
}

func TestAWorkDatedOnlyByItsYearIsNotOlderThanThatYear(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()[0])
	server.Change(findtest.OpenDOI, func(p *findtest.Paper) { p.Date = "2021" })
	for since, want := range map[string]int{"2021-01-01": 1, "2021-01-02": 0} {
		found, err := newReader(t, server).OpenCopy(t.Context(), find.Result{URL: find.DOIAddress(findtest.OpenDOI)}, contracts.Scope{Since: since})
		if err != nil || len(found.Papers) != want {
			t.Errorf("since %s: read %d papers, want %d (%v)", since, len(found.Papers), want, err)
		}
	}
}

func TestOneServiceDownDoesNotStopTheOthers(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()...)
	down := findtest.Fault{Status: http.StatusServiceUnavailable}
	server.Break("europepmc", down)
	found := search(t, server, literature.Request{})
	wantVersions(t, found, closed, manuscript, "2021 abstract", preprint)
	if !slices.Equal(found.Outages, []contracts.Outage{{Service: "Europe PMC", Reason: "HTTP 503"}}) {
		t.Errorf("outages: %v", found.Outages)
	}
	server.Break("openalex", down)
	server.Break("arxiv", down)
	_, err := newReader(t, server).Search(t.Context(), literature.Request{Queries: []string{"kelp"}, Papers: 1})
	if unavailable, ok := errors.AsType[*literature.UnavailableError](err); !ok || len(unavailable.Outages) != 3 {
		t.Errorf("with all down, got %v", err)
	}
}

func TestARationedSearchAdvisesAKeyToThoseWithNone(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()...)
	server.Break("openalex", findtest.Fault{Status: http.StatusTooManyRequests, RetryAfter: "60"})
	for _, key := range []string{"", findtest.Key} {
		found, err := newReader(t, server, func(c *find.Connection) { c.Key = key }).Search(t.Context(), literature.Request{Queries: []string{findtest.Topic}, Papers: 1})
		if err != nil || len(found.Outages) != 1 || strings.Contains(found.Outages[0].Reason, "OPENALEX_API_KEY") != (key == "") {
			t.Errorf("key %q: %v, %v", key, found.Outages, err)
		}
	}
}

func TestAnotherWorksPDFIsNotQuoted(t *testing.T) {
	papers := findtest.Papers()
	papers[1].PDF = findtest.Paper{Title: "Rainfall in deserts", Abstract: "Little rain falls in most deserts of the world."}.AsPDF()
	wantVersions(t, search(t, findtest.Start(t, papers...), literature.Request{}), closed, "2019 abstract", open, preprint)
}

func TestOpenCopy(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()...)
	reader := newReader(t, server)
	hinted := find.Work{IDs: find.IDs{DOI: findtest.OpenDOI}}
	for _, c := range []struct {
		page find.Result
		want []string
	}{
		{find.Result{URL: server.PageURL(findtest.OpenDOI)}, []string{open}},
		{find.Result{URL: server.URL + "/pubmed/9000001"}, []string{open}},
		{find.Result{URL: server.URL + "/abs/2402.90001"}, []string{preprint}},
		{find.Result{URL: server.URL + "/pii/1", Title: "Sea otters speed kelp forest ...", Work: hinted}, []string{open}},
		{find.Result{URL: server.URL + "/news", Title: "Ten facts about coasts", Work: hinted}, nil},
		{find.Result{URL: server.PageURL("10.5555/unknown")}, nil},
		{find.Result{URL: server.PageURL(findtest.RetractedDOI)}, nil},
	} {
		found, err := reader.OpenCopy(t.Context(), c.page, contracts.Scope{})
		if wantVersions(t, found, c.want...); err != nil || (len(found.Retracted) == 1) != strings.HasSuffix(c.page.URL, findtest.RetractedDOI) {
			t.Errorf("%s: left out %+v, with error %v", c.page.URL, found.Screening, err)
		}
	}
}

func TestAPrivatePagesDOIGoesToNoPublicAddress(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()...)
	// The stand-in plays each service's public address, and the user has set none.
	reader := newReader(t, server, func(c *find.Connection) { c.URL, c.Address = c.Address, "" })
	address := server.PageURL(findtest.OpenDOI)
	_, _ = reader.OpenCopy(t.Context(), find.Result{URL: address}, contracts.Scope{})
	_, _, _ = reader.Identify(t.Context(), literature.Paper{Document: source.Document{URL: "https://wiki.corp/a", DOI: findtest.OpenDOI}})
	_, _ = reader.Recheck(t.Context(), contracts.Source{URL: address, DOI: findtest.OpenDOI})
	if sent := server.Requests("openalex", "europepmc", "arxiv", "crossref"); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestRecheckReadsTheSameTextUntilTheWorkIsRetracted(t *testing.T) {
	server := findtest.Start(t, findtest.Papers()...)
	found := search(t, server, literature.Request{})
	wantVersions(t, found, closed, manuscript, open, preprint)
	if t.Failed() {
		return
	}
	for _, paper := range found.Papers {
		if again, err := newReader(t, server).Recheck(t.Context(), paper.Source); err != nil || again.Text != paper.Document.Text {
			t.Errorf("%s: got %q, %v", paper.Source.Version, again.Text, err)
		}
	}
	server.Change(findtest.OpenDOI, func(p *findtest.Paper) { p.Retracted = true })
	if _, err := newReader(t, server).Recheck(t.Context(), found.Papers[0].Source); !errors.Is(err, literature.ErrRetracted) {
		t.Errorf("got %v", err)
	}
	// The other services lag behind, so their silence about a retraction is no assurance.
	server.Break("crossref", findtest.Fault{Status: http.StatusServiceUnavailable})
	if _, err := newReader(t, server).Recheck(t.Context(), found.Papers[0].Source); err == nil || !strings.Contains(err.Error(), "Crossref") {
		t.Errorf("with Crossref down, got %v", err)
	}
}

func TestQueriesAreShortAndOnTheTopic(t *testing.T) {
	const topic = "Lithium-ion battery recycling: methods, economics, and regulation"
	want := []string{"Lithium-ion battery recycling", "lithium-ion battery recycling methods", "lithium-ion battery recycling economics", "lithium-ion battery recycling regulation"}
	if got := literature.TopicQueries(topic); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for question, want := range map[string]string{
		"What does the evidence say on hydrometallurgy yields, costs and waste streams?": "lithium-ion battery recycling hydrometallurgy yields costs",
		"direct recycling of battery cathodes":                                           "direct recycling battery cathodes",
	} {
		if got := literature.Within(topic, question); got != want {
			t.Errorf("%s: got %q", question, got)
		}
	}
}
