// Package find is what every search service has in common. Each service has a
// package of its own below this one.
package find

import (
	"context"

	"compendium/contracts"
)

// Searcher finds pages. No results with no error means that nothing was found:
// a service that could not search says so with an error.
type Searcher interface {
	Search(context.Context, Query) ([]Result, error)
}

// Query is one search. Its text is words, never a service's own commands.
type Query struct {
	Text string
	// Scope is passed on where the service can apply it. The caller enforces it either way.
	Scope contracts.Scope
}

// Result is one page that a search found. The best comes first.
type Result struct {
	URL, Title string
}
