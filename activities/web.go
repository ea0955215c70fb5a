package activities

import (
	"context"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/grounding"
	"compendium/internal/find"
	"compendium/internal/find/literature"
	"compendium/internal/model/profile"
	"compendium/internal/paid"
	"compendium/ledger"
)

const pagesPerQuery = 4

// searchWeb runs each query by itself, and reads the best pages.
func (s *stage) searchWeb(ctx context.Context, q inquiry) (*collection, error) {
	var pages []find.Result
	for _, read := range q.reads {
		// An address that the model made up is never fetched.
		if slices.Contains(q.earlier.Consulted, read.URL) {
			pages = append(pages, find.Result{URL: read.URL})
		}
	}
	// Without the topic, a section's question is ambiguous.
	pages, err := s.findPages(ctx, q.queries[:min(len(q.queries), paid.MostQueries)], " "+s.run.Request.Topic, pages)
	if err != nil {
		return nil, err
	}
	return s.readPages(ctx, q.key, pages)
}

// findPages adds the best results of each query, with an ending put after it, to some pages.
func (s *stage) findPages(ctx context.Context, queries []string, ending string, pages []find.Result) ([]find.Result, error) {
	scope := s.run.Request.Scope
	for _, query := range queries {
		found, err := s.caller().Search(ctx, find.Query{Text: query + ending, Scope: scope})
		if err != nil {
			return nil, errors.Join(ctx.Err(), err)
		}
		taken := 0
		for _, result := range found {
			result.URL = ledger.Fetchable(result.URL)
			repeated := slices.ContainsFunc(pages, func(page find.Result) bool { return page.URL == result.URL })
			if taken < pagesPerQuery && !repeated && grounding.OutOfScope(scope, result.URL) == "" {
				pages, taken = append(pages, result), taken+1
			}
		}
	}
	return pages, nil
}

// readPages offers the pages that can be read. If none can for now, that is not taken for there being none.
func (s *stage) readPages(ctx context.Context, key contracts.Key, results []find.Result) (*collection, error) {
	saved, err := savedSources(s.run)
	if err != nil {
		return nil, err
	}
	passing := make([]string, len(results))
	pages := make([]literature.Paper, len(results))
	err = cores.Try(mostFetches, len(results), func(i int) (err error) {
		// An open copy is read from its archive, and not from the address that cites it.
		if record := saved[ledger.Identity(results[i].URL)]; record.Version != "" {
			pages[i], err = s.readBack(record)
			return err
		}
		pages[i], err = s.readPage(ctx, key, results[i])
		unreadable, ok := errors.AsType[*source.UnreadableError](err)
		if ok && unreadable.Passing {
			passing[i] = ledger.Clean(results[i].URL) + ": " + unreadable.Reason
		}
		if ok || errors.Is(err, literature.ErrRetracted) {
			return nil
		}
		return err
	})
	pages = slices.DeleteFunc(pages, func(page literature.Paper) bool {
		return page.Document.Text == "" || grounding.Excludes(s.run.Request.Scope, page.Document, false) != ""
	})
	if passing = slices.DeleteFunc(passing, func(problem string) bool { return problem == "" }); err == nil && len(pages) == 0 && len(passing) > 0 {
		err = contracts.Stops{{Reason: contracts.StopUnreachable, Message: "the pages that search returned cannot be reached for now", Issues: passing}}
	}
	return newPapers(pages), err
}

// readPage reads a page that search returned. Where the run may ask the scholarly services, a page that holds
// a work gets its record, one that cannot be read gives way to an open copy, and a retracted one is [literature.ErrRetracted].
func (s *stage) readPage(ctx context.Context, key contracts.Key, result find.Result) (literature.Paper, error) {
	document, fetchErr := s.fetcher.Fetch(ctx, ledger.Fetchable(result.URL))
	_, unreadable := errors.AsType[*source.UnreadableError](fetchErr)
	page, scope := literature.Paper{Document: document, Source: recordOf(document)}, s.run.Request.Scope
	if fetchErr != nil && !unreadable {
		return page, fetchErr
	}
	found := literature.Found{Screening: literature.Declared(page)}
	var err error
	if len(found.Retracted) == 0 && (profile.LooksUp(s.run.Profile, scope) || s.run.Request.Draft != "") {
		var reader *literature.Reader
		switch reader, err = s.literature(); {
		case err != nil:
		case unreadable:
			found, err = reader.OpenCopy(ctx, result, scope)
		default:
			page, found.Screening, err = reader.Identify(ctx, page)
		}
	}
	var copies []contracts.Source
	if err == nil && len(found.Papers)+len(found.Retracted)+len(found.Outages) > 0 {
		copies, err = s.savePapers(key, found)
	}
	switch {
	case err != nil:
		return literature.Paper{}, err
	case len(found.Retracted) > 0:
		return literature.Paper{}, literature.ErrRetracted
	case len(copies) > 0:
		return s.readBack(copies[0])
	case unreadable && len(found.Outages) > 0:
		// There may be an open copy, so the failure is not final.
		return page, &source.UnreadableError{Reason: fetchErr.Error(), Passing: true}
	}
	return page, fetchErr
}
