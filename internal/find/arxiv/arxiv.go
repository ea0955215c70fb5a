// Package arxiv searches arXiv, and reads its preprints.
package arxiv

import (
	"context"
	"encoding/xml"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"compendium/internal/base/text"
	"compendium/internal/find"
)

const (
	endpoint    = "/api/query"
	title       = "arXiv"
	largestPage = 100
)

// Service describes arXiv, which allows one request every three seconds on one connection.
func Service() find.Service {
	return find.Service{
		Name: "arxiv", Title: title, Role: find.Literature,
		URL: "https://export.arxiv.org", URLEnv: "COMPENDIUM_ARXIV_URL", Endpoint: endpoint,
		Rate: find.Rate{Interval: 3 * time.Second, AtOnce: 1, Status: http.StatusNotAcceptable},
		New:  func(client *find.Client) find.Searcher { return searcher{client} },
	}
}

type searcher struct{ client *find.Client }

type feed struct {
	XMLName xml.Name `xml:"feed"`
	Total   int      `xml:"totalResults"`
	Start   int      `xml:"startIndex"`
	Entries []entry  `xml:"entry"`
}

type entry struct {
	ID        string   `xml:"id"`
	Title     string   `xml:"title"`
	Summary   string   `xml:"summary"`
	Published string   `xml:"published"`
	Authors   []string `xml:"author>name"`
	Comment   string   `xml:"comment"`
	// DOI is that of the published article, if the authors gave one.
	DOI   string `xml:"doi"`
	Links []struct {
		Address string `xml:"href,attr"`
		Title   string `xml:"title,attr"`
	} `xml:"link"`
}

func (s searcher) Search(ctx context.Context, query find.Query) ([]find.Result, error) {
	words := query.Boolean("all:")
	if words == "" {
		return nil, nil
	}
	if since := query.Scope.Since; since != "" {
		words = "(" + words + ") AND submittedDate:[" + strings.ReplaceAll(since, "-", "") + "0000 TO 299912312359]"
	}
	return s.list(ctx, url.Values{"search_query": {words}, "sortBy": {"relevance"}, "sortOrder": {"descending"}}, query)
}

func (s searcher) list(ctx context.Context, values url.Values, query find.Query) ([]find.Result, error) {
	seen := 0
	values.Set("max_results", strconv.Itoa(min(query.Wanted(), largestPage)))
	return find.Paged(query, func() ([]find.Result, bool, error) {
		values.Set("start", strconv.Itoa(seen))
		found, err := find.Ask(ctx, s.client, find.Request{Path: endpoint, Query: values}, s.decode)
		var results []find.Result
		for _, e := range found.Entries {
			if work := e.work(); work.ArXiv != "" {
				results = append(results, work.Result())
			}
		}
		seen += len(found.Entries)
		return results, seen < found.Total, err
	})
}

func (s searcher) decode(body []byte) (feed, error) {
	var found feed
	switch err := xml.Unmarshal(body, &found); {
	case err != nil:
		return feed{}, err
	case len(found.Entries) == 1 && strings.Contains(found.Entries[0].ID, "/api/errors"):
		return feed{}, s.client.Failure(find.Refused, "it refused the query", found.Entries[0].Summary)
	case len(found.Entries) == 0 && found.Start < found.Total:
		// Under load arXiv counts the results and then sends none of them.
		return feed{}, errors.New("empty page")
	}
	return found, nil
}

var withdrawn = text.Pattern(`(?i)^(?:withdrawn\b|we withdraw\b)|\b(?:paper|article|submission|manuscript|preprint|work|draft) (?:has been|is|was) (?:being )?(?:withdrawn|retracted)\b`)

// work leaves the text as it is: arXiv sends no markup, and TeX is what its readers see.
func (e entry) work() find.Work {
	id := find.IDsIn(e.ID).ArXiv
	date, _, _ := strings.Cut(e.Published, "T")
	w := find.Work{
		IDs: find.IDs{ArXiv: id, DOI: find.DOIIn(e.DOI)}, Title: text.Squeeze(e.Title), Venue: title, Date: date,
		Abstract: text.Compose([]text.Block{{Text: e.Summary}}), Preprint: true, Home: "https://arxiv.org/abs/" + id,
		Retracted: withdrawn().MatchString(text.Squeeze(e.Comment)) || withdrawn().MatchString(text.Squeeze(e.Summary)),
	}
	for _, name := range e.Authors {
		w.Authors = append(w.Authors, text.Squeeze(name))
	}
	// A mirror lists its own copies.
	for _, link := range e.Links {
		if link.Title == "pdf" && !strings.Contains(link.Address, "arxiv.org/") {
			w.Copies = append(w.Copies, find.Copy{URL: link.Address, Keeper: title, Edition: find.Preprint})
		}
	}
	return w.Marked()
}

func (s searcher) LookUp(ctx context.Context, ids find.IDs) (find.Work, bool, error) {
	if ids.ArXiv == "" {
		return find.Work{}, false, nil
	}
	// Only the latest version says whether the preprint has been withdrawn.
	results, err := s.list(ctx, url.Values{"id_list": {find.Unversioned(ids.ArXiv)}}, find.Query{Limit: 1})
	if len(results) > 0 && results[0].Work.Shares(ids) {
		return results[0].Work, true, nil
	}
	if find.HasStatus(err, http.StatusBadRequest) {
		err = nil // the id is not one of arXiv's
	}
	return find.Work{}, false, err
}

func (searcher) Holds(work find.Work) (find.Copy, bool) {
	return find.Copy{URL: "https://arxiv.org/pdf/" + work.ArXiv, Keeper: title, Edition: find.Preprint}, work.ArXiv != ""
}

func (s searcher) Download(ctx context.Context, work find.Work) ([]byte, bool, error) {
	body, err := find.Ask(ctx, s.client, find.Request{Path: "/pdf/" + work.ArXiv}, func(body []byte) ([]byte, error) { return body, nil })
	if find.HasStatus(err, http.StatusNotFound) {
		return nil, false, nil
	}
	return body, err == nil, err
}
