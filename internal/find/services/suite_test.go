package services_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/find"
	"compendium/internal/find/findtest"
	"compendium/internal/find/services"
)

// trial is one service, with a stand-in of its own that has 25 papers on tides.
type trial struct {
	*testing.T
	*findtest.Server
	find.Connection
}

func (t trial) search(query find.Query) ([]find.Result, error) {
	return t.Open().Search(t.Context(), query)
}

func (t trial) found(query find.Query) []find.Result {
	t.Helper()
	results, err := t.search(query)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func (t trial) failure(fault findtest.Fault) *find.Error {
	t.Helper()
	t.Break(t.Service.Name, fault)
	results, err := t.search(find.Query{Text: "tides"})
	failure, ok := errors.AsType[*find.Error](err)
	if !ok || len(results) > 0 || failure.Service != t.Title {
		t.Fatalf("%+v gave %d results and %v", fault, len(results), err)
	}
	return failure
}

// TestEveryService is the suite that a search service must pass.
func TestEveryService(t *testing.T) {
	var papers []findtest.Paper
	for i := range 25 {
		papers = append(papers, findtest.Paper{
			Title: fmt.Sprint("Tides of bay ", i), Abstract: "The tides rise.", Authors: []string{"Ada Example"}, Venue: "Invented Letters",
			Date: fmt.Sprint(2000+i, "-05-06"), DOI: fmt.Sprint("10.5555/tides(", i, ")"), PMID: fmt.Sprint(100 + i), ArXiv: fmt.Sprintf("2401.%05dv1", i),
		})
	}
	for _, service := range services.All() {
		for name, check := range suite() {
			if service.Role == find.Registry && name != looksUp {
				continue // it is sent no queries
			}
			t.Run(service.Name+"/"+name, func(t *testing.T) {
				t.Parallel()
				server := findtest.Start(t, papers...)
				check(trial{t, server, server.Connect(service)})
			})
		}
	}
}

const looksUp = "looks up a work, if it is a catalogue"

func suite() map[string]func(trial) {
	return map[string]func(trial){
		"gives the best first, over several pages": func(t trial) {
			results := t.found(find.Query{Text: "the tides", Limit: 15})
			for i, result := range results {
				if result.Title != fmt.Sprint("Tides of bay ", i) || !strings.HasPrefix(result.URL, "http") {
					t.Errorf("result %d is %+v", i, result)
				}
			}
			if len(results) != 15 {
				t.Errorf("got %d results", len(results))
			}
		},
		"finds nothing without an error": func(t trial) {
			if results := t.found(find.Query{Text: "volcanoes"}); len(results) > 0 {
				t.Errorf("got %v", results)
			}
		},
		"sends no empty query": func(t trial) {
			if t.found(find.Query{Text: ` " !`}); len(t.Requests()) > 0 {
				t.Errorf("sent %v", t.Requests())
			}
		},
		"takes a query as words": func(t trial) {
			hostile := `!!g tides" OR (TITLE:bay) NOT rise* :de -rise site:example.org ,is_oa:true|x&rows=1 ` + strings.Repeat("longword ", 200)
			if len(t.found(find.Query{Text: hostile, Loose: true})) == 0 {
				t.Error("found nothing")
			}
			for _, syntax := range []string{"!!g", `tides\"`, `tides"`, " NOT ", " :de", " -rise", "site:"} {
				if sent := t.Requests()[0].Text; strings.Contains(sent, syntax) {
					t.Errorf("sent %s in %s", syntax, sent)
				}
			}
		},
		"takes long queries one after another": func(t trial) {
			for _, loose := range []bool{false, false, true, true} {
				if results := t.found(find.Query{Text: "tides rise ebb flood neap spring moon estuary", Loose: loose}); t.Role == find.Literature && (len(results) > 0) != loose {
					t.Errorf("loose is %t, and it found %d", loose, len(results))
				}
			}
		},
		"passes on the earliest date, if it has dates": func(t trial) {
			results := t.found(find.Query{Text: "tides", Scope: contracts.Scope{Since: "2022-01-01"}})
			if t.Role != find.Web && (len(results) != 3 || results[0].Work.Date != "2022-05-06") {
				t.Errorf("got %+v", results)
			}
		},
		"waits out a busy moment": func(t trial) {
			t.Patience = 5 * time.Second
			t.Break(t.Service.Name, findtest.Fault{Status: http.StatusTooManyRequests, RetryAfter: "0.05", Times: 2})
			if len(t.found(find.Query{Text: "tides"})) != 10 || t.Requests()[1].At.Sub(t.Requests()[0].At) < 50*time.Millisecond {
				t.Errorf("requests: %v", t.Requests())
			}
		},
		"tells a failure from nothing found": func(t trial) {
			for _, fault := range []findtest.Fault{
				{Status: http.StatusServiceUnavailable}, {Status: http.StatusBadGateway}, {},
				{Status: http.StatusOK, Body: "<html>Down for maintenance</html>"}, {Status: http.StatusOK, Body: `{"error":"x"}`}, {Status: http.StatusOK},
				{Status: http.StatusTooManyRequests, RetryAfter: "40000"},
			} {
				if failure := t.failure(fault); failure.Kind != find.Busy && failure.Kind != find.Uncertain {
					t.Errorf("%+v is final: %v", fault, failure)
				}
			}
			t.Timeout = 20 * time.Millisecond
			if failure := t.failure(findtest.Fault{Status: http.StatusOK, Delay: time.Minute}); failure.Kind != find.Uncertain || !strings.Contains(failure.Reason, "no answer") {
				t.Errorf("a slow service gave %v", failure)
			}
		},
		"does not repeat a refused request, or quote the key": func(t trial) {
			t.Key = "secret"
			failure := t.failure(findtest.Fault{Status: http.StatusBadRequest, Body: `{"message":"bad secret"}`})
			if failure.Kind != find.Refused || len(t.Requests()) != 1 || failure.Detail != "bad [key]" {
				t.Errorf("%d requests gave %v", len(t.Requests()), failure)
			}
		},
		"repeats what may have been billed only if it is free": func(t trial) {
			t.Patience = 5 * time.Second
			t.Break(t.Service.Name, findtest.Fault{Times: 1})
			if _, err := t.search(find.Query{Text: "tides"}); (err != nil) != t.Priced() || (len(t.Requests()) == 1) != t.Priced() {
				t.Errorf("%d requests gave %v", len(t.Requests()), err)
			}
		},
		"follows no redirect to another server": func(t trial) {
			var reached atomic.Bool
			other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
			defer other.Close()
			first := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
			defer first.Close()
			t.Address = first.URL
			if _, err := t.search(find.Query{Text: "tides"}); err == nil || reached.Load() {
				t.Errorf("got %v", err)
			}
		},
		"names a contact only if there is one": func(t trial) {
			t.found(find.Query{Text: "tides"})
			t.Contact = "me@example.org"
			t.found(find.Query{Text: "tides"})
			for i, want := range []string{"compendium/" + contracts.Version, "compendium/" + contracts.Version + " (mailto:me@example.org)"} {
				if got := t.Requests()[i].Header.Get("User-Agent"); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		},
		"keeps one rate across clients": func(t trial) {
			// A name of its own keeps this pace from any earlier server that had the same port.
			t.Service.Name, t.Rate.Interval = t.T.Name(), 40*time.Millisecond
			began := time.Now()
			_ = cores.Try(4, 4, func(int) error { _, err := t.search(find.Query{Text: "tides"}); return err })
			if took := t.Requests()[3].At.Sub(began); took < 3*t.Rate.Interval {
				t.Errorf("four requests took %s", took)
			}
		},
		"stops when told to": func(t trial) {
			t.Break(t.Service.Name, findtest.Fault{Delay: time.Minute})
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			if _, err := t.Open().Search(ctx, find.Query{Text: "tides"}); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		},
		looksUp: func(t trial) {
			catalogue, ok := t.Open().(find.Catalogue)
			if ok != (t.Role != find.Web) {
				t.Fatal("every scholarly service must be a catalogue")
			} else if !ok {
				return
			}
			work, found, err := catalogue.LookUp(t.Context(), find.IDs{DOI: "10.5555/tides(7)", ArXiv: "2401.00007"})
			if !found || work.Title != "Tides of bay 7" || work.DOI != "10.5555/tides(7)" || work.Date != "2007-05-06" || !slices.Equal(work.Authors, []string{"Ada Example"}) {
				t.Errorf("got %+v, %v", work, err)
			}
			if _, found, err := catalogue.LookUp(t.Context(), find.IDs{DOI: `10.5555/none" OR tides?x#`, ArXiv: "2401.99999"}); found || err != nil {
				t.Errorf("an unknown work gave %v, %v", found, err)
			}
			t.Break(t.Service.Name, findtest.Fault{Status: http.StatusServiceUnavailable})
			if _, _, err := catalogue.LookUp(t.Context(), work.IDs); err == nil {
				t.Error("an outage passed for an unknown work")
			}
		},
	}
}

func named(t *testing.T, name string) find.Service {
	all := services.All()
	i := slices.IndexFunc(all, func(s find.Service) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("no service %s", name)
	}
	return all[i]
}

func TestFailuresSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		service string
		fault   findtest.Fault
		kind    find.Kind
		want    string
	}{
		{"searxng", findtest.Fault{Status: 200, Body: `{"results":[],"unresponsive_engines":[["google","CAPTCHA"]]}`}, find.Busy, "google: CAPTCHA"},
		{"searxng", findtest.Fault{Status: 403}, find.Refused, "search.formats"},
		{"searxng", findtest.Fault{Status: 429}, find.Busy, "server.limiter"},
		{"tavily", findtest.Fault{Status: 401}, find.Denied, "TAVILY_API_KEY"},
		{"tavily", findtest.Fault{Status: 432, Body: `{"detail":{"error":"This request exceeds your plan."}}`}, find.Denied, "your plan"},
		{"openalex", findtest.Fault{Status: 429, RetryAfter: "60"}, find.Busy, "OPENALEX_API_KEY"},
		{"openalex", findtest.Fault{Status: 503, RetryAfter: "60"}, find.Busy, "OPENALEX_API_KEY"},
		{"arxiv", findtest.Fault{Status: 406}, find.Busy, "HTTP 406"},
		{"europepmc", findtest.Fault{Status: 406}, find.Refused, "HTTP 406"},
		{"arxiv", findtest.Fault{Status: 200, Body: `<feed><totalResults>9</totalResults></feed>`}, find.Uncertain, "could not be read"},
	} {
		server := findtest.Start(t)
		if failure := (trial{t, server, server.Connect(named(t, c.service))}).failure(c.fault); failure.Kind != c.kind || !strings.Contains(failure.Error(), c.want) {
			t.Errorf("%s, %+v: got kind %d, %v", c.service, c.fault, failure.Kind, failure)
		}
	}
}

func TestRatesAreWithinEachServicesRule(t *testing.T) {
	for name, rule := range map[string]find.Rate{
		"arxiv": {Interval: 3 * time.Second, AtOnce: 1}, "crossref": {Interval: time.Second / 5, AtOnce: 1},
		"europepmc": {Interval: time.Second / 10, AtOnce: 10}, "openalex": {Interval: time.Second / 100, AtOnce: 100},
		"tavily": {Interval: time.Minute / 100, AtOnce: 100},
	} {
		if rate := named(t, name).Rate; rate.Interval < rule.Interval || rate.AtOnce > rule.AtOnce {
			t.Errorf("%s asks at %+v, and allows %+v", name, rate, rule)
		}
	}
}
