// Package openalex searches OpenAlex, an index of works in every field and of their citations.
package openalex

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"compendium/internal/find"
)

// Service describes OpenAlex. It needs no key, and a free one allows ten times as many searches a day.
func Service() find.Service {
	return find.Service{
		Name: "openalex", Title: "OpenAlex", Role: find.Literature,
		URL: "https://api.openalex.org", URLEnv: "COMPENDIUM_OPENALEX_URL", Endpoint: endpoint, KeyEnv: "OPENALEX_API_KEY",
		Rate: find.Rate{Interval: 100 * time.Millisecond, AtOnce: 4},
		New:  func(client *find.Client) find.Searcher { return searcher{client} },
	}
}

const (
	endpoint    = "/works"
	largestPage = 100
	// mostOperators is as many as a search may have before it is held to one request a second.
	mostOperators = 5
	fields        = "id,ids,doi,display_name,type,publication_date,publication_year,is_retracted,is_paratext,authorships,primary_location,locations,abstract_inverted_index"
)

type searcher struct{ client *find.Client }

type list struct {
	Meta    struct{ Count int }
	Results []record
}

func (s searcher) Search(ctx context.Context, query find.Query) ([]find.Result, error) {
	return s.search(ctx, query)
}

func (s searcher) search(ctx context.Context, query find.Query, filters ...string) ([]find.Result, error) {
	words := expression(query)
	if words == "" {
		return nil, nil
	}
	values := url.Values{"search": {words}, "select": {fields}, "per_page": {strconv.Itoa(min(query.Wanted(), largestPage))}}
	if since := query.Scope.Since; since != "" {
		filters = append(filters, "from_publication_date:"+since)
	}
	if len(filters) > 0 {
		values.Set("filter", strings.Join(filters, ","))
	}
	page, seen := 0, 0
	return find.Paged(query, func() ([]find.Result, bool, error) {
		page++
		values.Set("page", strconv.Itoa(page))
		found, err := find.Ask(ctx, s.client, find.Request{Path: endpoint, Query: values}, find.JSON(func(l list) bool { return l.Results != nil }))
		var results []find.Result
		for _, r := range found.Results {
			results = append(results, r.work().Result())
		}
		seen += len(results)
		return results, seen < found.Meta.Count, err
	})
}

// expression writes no AND, which is the default. A work that has most of a loose query's words has one of its first six.
func expression(query find.Query) string {
	terms := query.Terms("")
	if query.Loose {
		return strings.Join(terms[:min(len(terms), mostOperators+1)], " OR ")
	}
	return strings.Join(terms, " ")
}

func (s searcher) LookUp(ctx context.Context, ids find.IDs) (find.Work, bool, error) {
	var name string
	switch {
	case ids.OpenAlex != "":
		name = ids.OpenAlex
	case ids.DOI != "":
		name = "doi:" + ids.DOI
	case ids.PMID != "":
		name = "pmid:" + ids.PMID
	default:
		return find.Work{}, false, nil
	}
	request := find.Request{Path: endpoint + "/" + url.PathEscape(name), Query: url.Values{"select": {fields}}}
	found, err := find.Ask(ctx, s.client, request, find.JSON(func(r record) bool { return r.ID != "" }))
	if find.HasStatus(err, http.StatusNotFound) {
		return find.Work{}, false, nil
	}
	return found.work(), err == nil, err
}

func (s searcher) Linked(ctx context.Context, ids find.IDs, query find.Query) ([]find.Result, error) {
	if ids.OpenAlex == "" {
		work, found, err := s.LookUp(ctx, ids)
		if !found {
			return nil, err
		}
		ids = work.IDs
	}
	references, err := s.search(ctx, query, "cited_by:"+ids.OpenAlex)
	if err != nil {
		return nil, err
	}
	citing, err := s.search(ctx, query, "cites:"+ids.OpenAlex)
	return slices.Concat(references, citing), err
}
