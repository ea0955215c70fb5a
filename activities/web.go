package activities

import (
	"context"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/cores"
	"compendium/internal/find"
	"compendium/internal/find/searxng"
	"compendium/internal/grounding"
	"compendium/internal/paid"
	"compendium/internal/source"
	"compendium/ledger"
)

const pagesPerQuery = 4

// searchWeb runs each query by itself, and reads the best pages.
func (s *stage) searchWeb(ctx context.Context, q inquiry) (*collection, error) {
	connection, err := paid.Connect(s.options.Env, s.run)
	if err != nil {
		return nil, contracts.Stopf(contracts.StopDenied, "%v", err)
	}
	var searcher find.Searcher = searxng.Instance(connection.Search.URL)
	scope := s.run.Request.Scope
	var urls []string
	for _, read := range q.reads {
		// An address that the model made up is never fetched.
		if slices.Contains(q.earlier.Consulted, read.URL) {
			urls = append(urls, read.URL)
		}
	}
	for _, query := range q.queries {
		// Without the topic, a section's question is ambiguous.
		found, err := searcher.Search(ctx, find.Query{Text: query + " " + s.run.Request.Topic, Scope: scope})
		if err != nil {
			return nil, errors.Join(ctx.Err(), contracts.Stopf(contracts.StopUnavailable, "%v", err))
		}
		taken := 0
		for _, result := range found {
			if url := ledger.Fetchable(result.URL); taken < pagesPerQuery && !slices.Contains(urls, url) && grounding.OutOfScope(scope, url) == "" {
				urls, taken = append(urls, url), taken+1
			}
		}
	}
	return s.readPages(ctx, urls)
}

// readPages offers the pages that can be read. If none can for now, that is not taken for there being none.
func (s *stage) readPages(ctx context.Context, urls []string) (*collection, error) {
	passing := make([]string, len(urls))
	pages := make([]source.Document, len(urls))
	err := cores.Try(mostFetches, len(urls), func(i int) (err error) {
		pages[i], err = s.fetcher.Fetch(ctx, urls[i])
		if unreadable, ok := errors.AsType[*source.UnreadableError](err); ok {
			if unreadable.Passing {
				passing[i] = ledger.Clean(urls[i]) + ": " + unreadable.Reason
			}
			return nil
		}
		return err
	})
	pages = slices.DeleteFunc(pages, func(page source.Document) bool {
		return page.Text == "" || grounding.Excludes(s.run.Request.Scope, page, false) != ""
	})
	if passing = slices.DeleteFunc(passing, func(problem string) bool { return problem == "" }); err == nil && len(pages) == 0 && len(passing) > 0 {
		err = contracts.Stops{{Reason: contracts.StopUnreachable, Message: "the pages that search returned cannot be reached for now", Issues: passing}}
	}
	return newCollection(pages), err
}
