// Package searxng searches the web through a SearXNG instance.
package searxng

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"compendium/internal/find"
)

const endpoint = "/search"

// Service describes SearXNG. Its engines block an instance that asks in bursts.
func Service() find.Service {
	return find.Service{
		Name: "searxng", Title: "SearXNG", Role: find.Web, URLEnv: "SEARXNG_URL", Endpoint: endpoint,
		Rate: find.Rate{Interval: 20 * time.Millisecond, AtOnce: 2},
		New:  func(client *find.Client) find.Searcher { return searcher{client} },
	}
}

type searcher struct{ client *find.Client }

type reply struct {
	Results []struct{ URL, Title, DOI string }
	// Unresponsive pairs each engine that failed with the reason.
	Unresponsive [][]string `json:"unresponsive_engines"`
}

// fullPage is the fewest results that a page has when another follows. SearXNG does not say.
const fullPage = 10

func (s searcher) Search(ctx context.Context, query find.Query) ([]find.Result, error) {
	words := query.Plain()
	if words == "" {
		return nil, nil
	}
	if domains := query.Scope.Domains; len(domains) > 0 {
		words += " site:" + strings.Join(domains, " OR site:")
	}
	page := 0
	return find.Paged(query, func() ([]find.Result, bool, error) {
		page++
		request := find.Request{Path: endpoint, Query: url.Values{"q": {words}, "format": {"json"}, "pageno": {strconv.Itoa(page)}}}
		found, err := find.Ask(ctx, s.client, request, func(body []byte) (reply, error) { return s.decode(body, page) })
		var results []find.Result
		for _, r := range found.Results {
			results = append(results, find.Result{URL: r.URL, Title: r.Title, Work: find.Work{IDs: find.IDs{DOI: find.DOIIn(r.DOI)}}})
		}
		return results, len(results) >= fullPage, advise(err)
	})
}

// decode tells engines that are blocked from a search that found nothing: both answer 200 with no results.
func (s searcher) decode(body []byte, page int) (reply, error) {
	found, err := find.JSON(func(r reply) bool { return r.Results != nil })(body)
	if err != nil || page > 1 || len(found.Results) > 0 || len(found.Unresponsive) == 0 {
		return found, err
	}
	var engines []string
	for _, engine := range found.Unresponsive {
		engines = append(engines, strings.Join(engine, ": "))
	}
	return found, s.client.Failure(find.Busy, "its engines did not answer", "wait, or enable others in its settings.yml ("+strings.Join(engines, ", ")+")")
}

func advise(err error) error {
	if failure, ok := errors.AsType[*find.Error](err); ok {
		switch failure.Status {
		case http.StatusForbidden:
			failure.Detail = "it refuses JSON; add json to search.formats in its settings.yml"
		case http.StatusTooManyRequests:
			failure.Detail = "its limiter allows few JSON searches; set server.limiter to false in its settings.yml, or add this machine to pass_ip in its limiter.toml"
		}
	}
	return err
}
