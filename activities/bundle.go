package activities

import (
	"context"
	"math"
	"slices"

	"compendium/contracts"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/report"
)

// bundlePages is the channel of a question to a bundle: the pages that have been shown, and as many more as its budget allows.
func (s *stage) bundlePages(_ context.Context, q inquiry) (*collection, error) {
	all, err := s.documents()
	if err != nil {
		return nil, err
	}
	bundle := s.run.Request.Bundle
	_, wanted := report.Looked(s.run, q.key.Section)
	for _, read := range q.reads {
		wanted = append(wanted, read.URL)
	}
	if q.key.Pass == 1 && q.key.Round == 1 {
		wanted = bundle.First
	} else if len(q.queries) > 0 {
		for _, excerpt := range all.Search(s.run.Request.Topic, q.queries, q.tokens, nil) {
			wanted = append(wanted, excerpt.URL)
		}
	}
	var pages []source.Document
	for i, url := range wanted {
		if page, err := all.Document(url); err == nil && len(pages) < bundle.Pages && !slices.Contains(wanted[:i], url) {
			pages = append(pages, page)
		}
	}
	return &collection{Index: extractive.NewIndex(pages)}, nil
}

// unspentTokens is how much more a run may send to a model. Only a question to a bundle has such a limit.
func (s *stage) unspentTokens(agent contracts.Agent) int {
	const keptForCheck = 2_500
	bundle := s.run.Request.Bundle
	switch {
	case bundle == nil:
		return math.MaxInt
	case agent.Name == contracts.Checker.Name:
		return bundle.Tokens - report.SentTokens(s.run)
	}
	return bundle.Tokens - report.SentTokens(s.run) - min(keptForCheck, bundle.Tokens/2)
}
