// Package tavily searches the web through Tavily, which charges for each search.
package tavily

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/shopspring/decimal"

	"compendium/internal/find"
)

// Service describes Tavily. A basic search is one credit, priced here at the
// pay-as-you-go rate, which is the highest. A development key may ask 100 times a minute.
func Service() find.Service {
	return find.Service{
		Name: "tavily", Title: "Tavily", Role: find.Web,
		URL: "https://api.tavily.com", URLEnv: "COMPENDIUM_TAVILY_URL", Endpoint: endpoint, KeyEnv: "TAVILY_API_KEY",
		Price: decimal.New(8, -3),
		Rate:  find.Rate{Interval: 600 * time.Millisecond, AtOnce: 4},
		New:   func(client *find.Client) find.Searcher { return searcher{client} },
	}
}

const (
	endpoint    = "/search"
	mostResults = 20
	// Tavily has statuses of its own for an account that has no credits left.
	statusPlanSpent, statusBudgetSpent = 432, 433
)

type searcher struct{ client *find.Client }

type request struct {
	Query          string   `json:"query"`
	Depth          string   `json:"search_depth"`
	Topic          string   `json:"topic"`
	MaxResults     int      `json:"max_results"`
	IncludeDomains []string `json:"include_domains,omitempty"`
	ExcludeDomains []string `json:"exclude_domains,omitempty"`
	StartDate      string   `json:"start_date,omitempty"`
}

type reply struct {
	Results []struct{ URL, Title, Content string }
}

func (s searcher) Search(ctx context.Context, query find.Query) ([]find.Result, error) {
	words := query.Plain()
	if words == "" {
		return nil, nil
	}
	body, err := json.Marshal(request{
		Query: words, Depth: "basic", Topic: "general", MaxResults: min(query.Wanted(), mostResults),
		IncludeDomains: query.Scope.Domains, ExcludeDomains: query.Scope.ExcludeDomains, StartDate: query.Scope.Since,
	})
	if err != nil {
		return nil, err
	}
	found, err := find.Ask(ctx, s.client, find.Request{Path: endpoint, JSON: body}, find.JSON(func(r reply) bool { return r.Results != nil }))
	if failure, ok := errors.AsType[*find.Error](err); ok && (failure.Status == statusPlanSpent || failure.Status == statusBudgetSpent) {
		failure.Kind = find.Denied
	}
	var results []find.Result
	for _, r := range found.Results {
		results = append(results, find.Result{URL: r.URL, Title: r.Title, Work: find.Work{IDs: find.IDs{DOI: find.DOIIn(r.Content)}}})
	}
	return find.Paged(query, func() ([]find.Result, bool, error) { return results, false, err })
}
