package activities

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/extractive"
	"compendium/internal/find"
	"compendium/internal/find/searxng"
	"compendium/internal/grounding"
	"compendium/internal/paid"
	"compendium/internal/source"
	"compendium/ledger"
)

const (
	mostExcerptTokens = 24_000
	mostQueries       = 4
	pagesPerQuery     = 4
)

// errNothingToRead spares a call whose only possible answer is no findings.
var errNothingToRead = errors.New("nothing was found to read")

// retriever finds text for a researcher that has no hosted search.
type retriever func(ctx context.Context, queries []string, tokens int) ([]contracts.Excerpt, error)

func queriesFor(section contracts.PlannedSection, issues []string) []string {
	return slices.Concat(issues, []string{section.Title + " " + section.Focus}, section.GuidingQuestions)
}

func (s *stage) localExcerpts(_ context.Context, queries []string, tokens int) ([]contracts.Excerpt, error) {
	shelf, err := s.shelf()
	if err != nil {
		return nil, err
	}
	return s.excerpts(shelf.index(), queries, tokens)
}

// webExcerpts searches with SearXNG and reads the best pages.
func (s *stage) webExcerpts(ctx context.Context, queries []string, tokens int) ([]contracts.Excerpt, error) {
	connection, err := paid.Connect(s.options.Env, s.run)
	if err != nil {
		return nil, contracts.Stopf(contracts.StopDenied, "%v", err)
	}
	scope := s.run.Request.Scope
	var urls []string
	for _, query := range queries[:min(len(queries), mostQueries)] {
		found, err := searxng.Instance(connection.Search.URL).Search(ctx, find.Query{Text: query + " " + s.run.Request.Topic, Scope: scope})
		if err != nil {
			return nil, errors.Join(ctx.Err(), contracts.Stopf(contracts.StopUnavailable, "%v", err))
		}
		taken := 0
		for _, result := range found {
			if url := ledger.Clean(result.URL); taken < pagesPerQuery && !slices.Contains(urls, url) && grounding.OutOfScope(scope, url) == "" {
				urls, taken = append(urls, url), taken+1
			}
		}
	}
	pages := make([]source.Document, len(urls))
	var fetches sync.WaitGroup
	for i, url := range urls {
		// A page that cannot be read is simply not offered.
		fetches.Go(func() { pages[i], _ = s.fetcher.Fetch(ctx, url) })
	}
	fetches.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pages = slices.DeleteFunc(pages, func(page source.Document) bool {
		return page.Text == "" || grounding.Excludes(scope, page, false) != ""
	})
	return s.excerpts(extractive.NewIndex(pages), queries, tokens)
}

func (s *stage) excerpts(index *extractive.Index, queries []string, tokens int) ([]contracts.Excerpt, error) {
	// The rest of the room is for JSON's names and escapes.
	budget := min(mostExcerptTokens, tokens*3/4)
	if budget < 200 {
		return nil, errors.New("limits.context_tokens in profile " + s.run.Profile.Name + " leaves no room for sources")
	}
	var excerpts []contracts.Excerpt
	for _, found := range index.Retrieve(strings.Join(queries, " "), budget) {
		excerpts = append(excerpts, contracts.Excerpt{URL: found.URL, Title: found.Title, Heading: found.Heading, Text: found.Text})
	}
	if len(excerpts) == 0 {
		return nil, errNothingToRead
	}
	return excerpts, nil
}

func urlsOf(excerpts []contracts.Excerpt) []string {
	var urls []string
	for _, excerpt := range excerpts {
		if !slices.Contains(urls, excerpt.URL) {
			urls = append(urls, excerpt.URL)
		}
	}
	return urls
}
