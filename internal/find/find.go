// Package find is what every search service has in common. Each service has a
// package of its own below this one, and a line in package services.
package find

import (
	"context"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
)

// Searcher finds pages or scholarly works. No results with no error means that
// nothing was found: a service that could not search says so with an [*Error].
type Searcher interface {
	Search(context.Context, Query) ([]Result, error)
}

// Catalogue is a searcher that can give the record of one work.
type Catalogue interface {
	// LookUp reports false if the service has no such work, or cannot use these ids.
	LookUp(context.Context, IDs) (Work, bool, error)
}

// Linker is a searcher that knows which works cite which.
type Linker interface {
	// Linked returns works that match the query, among those that cite the work or that it cites.
	Linked(context.Context, IDs, Query) ([]Result, error)
}

// Archive is a searcher that holds the full text of works.
type Archive interface {
	// Holds returns the archive's copy of a work, without asking the service.
	Holds(Work) (Copy, bool)
	// Download reports false if the copy turns out not to be open.
	Download(context.Context, Work) ([]byte, bool, error)
}

// Query is one search. Its text is words, never a service's own commands.
type Query struct {
	Text string
	// Scope is passed on where the service can apply it. The caller enforces it either way.
	Scope contracts.Scope
	// Limit is the most results that are wanted. Zero means 10.
	Limit int
	// Loose asks for results with any of the words, where a service would require them all.
	Loose bool
}

// Wanted is the most results to return.
func (q Query) Wanted() int {
	if q.Limit <= 0 {
		return 10
	}
	return q.Limit
}

// Result is one page that a search found. The best comes first.
type Result struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Work is what the service knows of the scholarly work that the page holds, if it holds one.
	Work Work `json:"work,omitzero"`
}

// Role is what a service is used for.
type Role uint8

// The roles.
const (
	// Web services are named by a profile's search.backend.
	Web Role = iota
	// Literature services are all searched under --scholar.
	Literature
	// Registry services are sent no queries. They are asked about one work at a time.
	Registry
)

// Service is one search service.
type Service struct {
	// Name is how profiles and cost reports spell it, and Title is how people do.
	Name, Title string
	Role        Role
	// URL is the service's public address, if it has one. The variable URLEnv overrides it.
	URL, URLEnv string
	// Endpoint is the path that the service's own manual shows after its address. The user may include it.
	Endpoint string
	// KeyEnv is the variable that holds the key. A service with a Price cannot be used without one.
	KeyEnv string
	// Price is what one search costs, in USD. A search is then one request.
	Price decimal.Decimal
	Rate  Rate
	New   func(*Client) Searcher
}

// Rate is how often a service lets one caller ask.
type Rate struct {
	// Interval is the least time between the starts of two requests.
	Interval time.Duration
	// AtOnce is the most requests under way.
	AtOnce int
	// Status is the HTTP status with which it turns away a caller that asks too often, besides the usual ones.
	Status int
}

// Priced reports whether a search costs money.
func (s Service) Priced() bool { return s.Price.IsPositive() }

// Connection is a service with the address and key to use.
type Connection struct {
	Service
	// Address takes the place of the service's URL.
	Address string
	Key     string
	// Contact tells the service who is calling. It is sent only if the user gave one.
	Contact string
	// Timeout bounds each request. Zero means 30 seconds.
	Timeout time.Duration
	// Patience is how long a passing failure is retried. Zero means 8 seconds, and less than zero not at all.
	Patience time.Duration
}

// Open returns the connection's searcher, which is safe for concurrent use.
func (c Connection) Open() Searcher { return c.New(newClient(c)) }

// mostPages bounds a search whose service keeps sending short pages.
const mostPages = 4

// Paged gathers pages of results until the query has enough or next reports no more.
// A later page that fails is an error, since the results would pass for all that there are.
func Paged(query Query, next func() (page []Result, more bool, err error)) ([]Result, error) {
	var results []Result
	seen := map[string]bool{"": true}
	for range mostPages {
		page, more, err := next()
		if err != nil {
			return nil, err
		}
		before := len(results)
		for _, result := range page {
			if !seen[result.URL] {
				results, seen[result.URL] = append(results, result), true
			}
		}
		if !more || len(results) == before || len(results) >= query.Wanted() {
			break
		}
	}
	return results[:min(len(results), query.Wanted())], nil
}
