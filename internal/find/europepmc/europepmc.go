// Package europepmc searches Europe PMC, which indexes the life sciences and holds their open articles as JATS.
package europepmc

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"compendium/internal/find"
)

const (
	endpoint    = "/search"
	title       = "Europe PMC"
	largestPage = 100
)

// Service describes Europe PMC, which allows ten requests a second.
func Service() find.Service {
	return find.Service{
		Name: "europepmc", Title: title, Role: find.Literature,
		URL: "https://www.ebi.ac.uk/europepmc/webservices/rest", URLEnv: "COMPENDIUM_EUROPEPMC_URL", Endpoint: endpoint,
		Rate: find.Rate{Interval: 110 * time.Millisecond, AtOnce: 4},
		New:  func(client *find.Client) find.Searcher { return searcher{client} },
	}
}

type searcher struct{ client *find.Client }

type list struct {
	// HitCount is absent from the replies that report an error with HTTP 200.
	HitCount       *int
	NextCursorMark string
	ResultList     struct{ Result []record }
}

func (s searcher) Search(ctx context.Context, query find.Query) ([]find.Result, error) {
	words := query.Boolean("")
	if words == "" {
		return nil, nil
	}
	if since := query.Scope.Since; since != "" {
		words = "(" + words + ") AND FIRST_PDATE:[" + since + " TO 3000-01-01]"
	}
	return s.search(ctx, words, query)
}

func (s searcher) search(ctx context.Context, expression string, query find.Query) ([]find.Result, error) {
	cursor, seen := "*", 0
	return find.Paged(query, func() ([]find.Result, bool, error) {
		request := find.Request{Path: endpoint, Query: url.Values{
			"query": {expression}, "resultType": {"core"}, "format": {"json"},
			"pageSize": {strconv.Itoa(min(query.Wanted(), largestPage))}, "cursorMark": {cursor},
		}}
		found, err := find.Ask(ctx, s.client, request, find.JSON(func(l list) bool { return l.HitCount != nil }))
		if err != nil {
			return nil, false, err
		}
		var results []find.Result
		for _, r := range found.ResultList.Result {
			results = append(results, r.work().Result())
		}
		cursor, seen = found.NextCursorMark, seen+len(results)
		return results, cursor != "" && seen < *found.HitCount, nil
	})
}

func (s searcher) LookUp(ctx context.Context, ids find.IDs) (find.Work, bool, error) {
	var expression string
	switch {
	case ids.DOI != "":
		expression = `DOI:"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(ids.DOI) + `"`
	case ids.PMID != "":
		expression = "EXT_ID:" + ids.PMID + " AND SRC:MED"
	case ids.PMCID != "":
		expression = "PMCID:" + ids.PMCID
	default:
		return find.Work{}, false, nil
	}
	results, err := s.search(ctx, expression, find.Query{Limit: 5})
	if i := slices.IndexFunc(results, func(r find.Result) bool { return r.Work.Shares(ids) }); i >= 0 {
		return results[i].Work, true, nil
	}
	return find.Work{}, false, err
}

func (searcher) Holds(work find.Work) (find.Copy, bool) {
	held := find.Copy{URL: "https://europepmc.org/articles/" + work.PMCID, Keeper: title, JATS: true}
	if work.Manuscript {
		held.Edition = find.Accepted
	}
	if work.Preprint {
		held.Edition = find.Preprint
	}
	return held, work.PMCID != "" && !work.Closed
}

func (s searcher) Download(ctx context.Context, work find.Work) ([]byte, bool, error) {
	request := find.Request{Path: "/" + url.PathEscape(work.PMCID) + "/fullTextXML"}
	body, err := find.Ask(ctx, s.client, request, func(body []byte) ([]byte, error) { return body, nil })
	// An article that is not open gets a 404, or an error sent with HTTP 200.
	if find.HasStatus(err, http.StatusNotFound) || bytes.Contains(body[:min(len(body), 200)], []byte("<errorBean")) {
		return nil, false, nil
	}
	return body, err == nil, err
}
