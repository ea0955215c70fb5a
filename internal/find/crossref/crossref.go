// Package crossref reads the register of DOIs, which lists each work's retractions and corrections.
package crossref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"compendium/internal/find"
)

const endpoint = "/works"

// Service describes Crossref, at the rate of its public pool. Its replies may lower that.
func Service() find.Service {
	return find.Service{
		Name: "crossref", Title: "Crossref", Role: find.Registry,
		URL: "https://api.crossref.org", URLEnv: "COMPENDIUM_CROSSREF_URL", Endpoint: endpoint,
		Rate: find.Rate{Interval: 210 * time.Millisecond, AtOnce: 1},
		New:  func(client *find.Client) find.Searcher { return searcher{client} },
	}
}

type searcher struct{ client *find.Client }

type record struct {
	DOI, Type, Abstract string
	Title               []string
	Container           []string `json:"container-title"`
	Author              []struct{ Given, Family, Name string }
	Issued              date
	Resource            struct{ Primary struct{ URL string } }
	// UpdatedBy lists the notices about this work, and UpdateTo the works that it is a notice about.
	UpdatedBy []update `json:"updated-by"`
	UpdateTo  []update `json:"update-to"`
}

type update struct {
	DOI, Type string
	Updated   date
}

type date struct {
	Parts [][]int `json:"date-parts"`
}

func (d date) String() string {
	if len(d.Parts) == 0 {
		return ""
	}
	var parts []string
	for _, part := range d.Parts[0] {
		if part > 0 {
			parts = append(parts, fmt.Sprintf("%02d", part))
		}
	}
	return strings.Join(parts, "-")
}

// Search refuses, since a registry is asked about one work at a time.
func (searcher) Search(context.Context, find.Query) ([]find.Result, error) {
	return nil, errors.ErrUnsupported
}

func (s searcher) LookUp(ctx context.Context, ids find.IDs) (find.Work, bool, error) {
	// arXiv registers its DOIs elsewhere.
	if ids.DOI == "" || strings.HasPrefix(ids.DOI, find.ArXivPrefix) {
		return find.Work{}, false, nil
	}
	request := find.Request{Path: endpoint + "/" + url.PathEscape(ids.DOI)}
	found, err := find.Ask(ctx, s.client, request, find.JSON(func(r struct{ Message record }) bool { return r.Message.DOI != "" }))
	if find.HasStatus(err, http.StatusNotFound) {
		return find.Work{}, false, nil
	}
	return found.Message.work(), err == nil, err
}

func (r record) work() find.Work {
	w := find.Work{
		IDs: find.IDs{DOI: find.DOIIn(r.DOI)}, Title: find.Line(cmp.Or(r.Title...)), Venue: find.Line(cmp.Or(r.Container...)),
		Date: r.Issued.String(), Abstract: find.Abstract(r.Abstract), Home: r.Resource.Primary.URL, Preprint: r.Type == "posted-content",
	}
	for _, a := range r.Author {
		if name := find.Line(cmp.Or(a.Name, a.Given+" "+a.Family)); name != "" {
			w.Authors = append(w.Authors, name)
		}
	}
	updates := r.UpdatedBy
	for _, u := range r.UpdateTo {
		// Some publishers retract an article by making it its own notice.
		if strings.EqualFold(u.DOI, r.DOI) {
			updates = append(updates, u)
		} else if u.Type != "new_version" && u.Type != "new_edition" {
			w.Notice = true
		}
	}
	slices.SortStableFunc(updates, func(a, b update) int { return strings.Compare(a.Updated.String(), b.Updated.String()) })
	for _, u := range updates {
		switch strings.ToLower(strings.ReplaceAll(u.Type, "-", "_")) {
		case "retraction", "withdrawal", "removal":
			w.Retracted = true
		case "reinstatement":
			w.Retracted = false
		case "correction", "erratum", "corrigendum", "partial_retraction":
			w.Correction = find.DOIIn(u.DOI)
		case "expression_of_concern":
			w.Concern = true
		}
	}
	return w.Marked()
}
