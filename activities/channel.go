package activities

import (
	"context"
	"errors"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/find/literature"
	"compendium/internal/journal"
)

// A channel gathers the documents that may answer an inquiry. Each kind of source
// has its own, with its own researcher, so that private text never reaches a search.
type channel func(context.Context, inquiry) (*collection, error)

// channel returns the researcher of a stage and, unless that searches by itself, what gathers for it.
func (s *stage) channel(stage contracts.Stage, agent contracts.Agent) (contracts.Agent, channel) {
	switch {
	case s.run.Request.Bundle != nil:
		return agent.WithSearch(false), s.bundlePages
	case stage == contracts.StageRead:
		return agent.WithSearch(false), func(context.Context, inquiry) (*collection, error) { return s.documents() }
	case stage == contracts.StageScholar:
		return agent.WithSearch(false), s.searchLiterature
	case s.hostedSearch():
		return agent, nil
	}
	return agent.WithSearch(false), s.searchWeb
}

// inquiry is what one round asks of a channel.
type inquiry struct {
	// key is the round that asks.
	key     contracts.Key
	queries []string
	reads   []contracts.Read
	// earlier is what this researcher has had already.
	earlier contracts.Trail
	tokens  int
}

// collection is documents that can be listed, read and searched.
type collection struct {
	*extractive.Index
	// papers are the documents with their citations, if search found them. It is nil for the user's own.
	papers []literature.Paper
}

// newPapers returns a collection of scholarly works or pages.
func newPapers(papers []literature.Paper) *collection {
	var documents []source.Document
	distinct := []literature.Paper{}
	for _, paper := range papers {
		if !slices.ContainsFunc(distinct, func(p literature.Paper) bool { return p.Source.URL == paper.Source.URL }) {
			documents, distinct = append(documents, paper.Document), append(distinct, paper)
		}
	}
	return &collection{extractive.NewIndex(documents), distinct}
}

// shown is what a model is told of one of the documents.
func (c *collection) shown(url string) contracts.ShownSource {
	if i := slices.IndexFunc(c.papers, func(p literature.Paper) bool { return p.Source.URL == url }); i >= 0 {
		return c.papers[i].Source.Shown()
	}
	return recordOf(c.Entry(url).Document).Shown()
}

// listing returns the documents that bear most on a topic, with their headings.
func (c *collection) listing(topic string, tokens int) (sources []contracts.ShownSource) {
	for _, d := range c.Listing(topic, tokens) {
		listed := c.shown(d.URL)
		listed.Headings = d.Headings
		sources = append(sources, listed)
	}
	return sources
}

// retrieve adds to found what a channel has for an inquiry, and notes it in shown. No excerpt is given twice.
func (s *stage) retrieve(ctx context.Context, gather channel, q inquiry, found *contracts.Retrieved, shown *journal.Shown) error {
	if q.tokens < 200 {
		return errors.New("limits.context_tokens in profile " + s.run.Profile.Name + " leaves no room for sources")
	}
	c, err := gather(ctx, q)
	if err != nil {
		return err
	}
	digest := func(e extractive.Excerpt) string {
		return disk.Digest([]byte(e.URL + "\n" + e.Heading + "\n" + e.Caption + "\n" + e.Text))[:10]
	}
	sent := func(e extractive.Excerpt) bool {
		return slices.Contains(q.earlier.Sent, digest(e)) || slices.Contains(shown.Sent, digest(e))
	}
	list := func(source contracts.ShownSource) {
		if !slices.Contains(shown.Offered, source.URL) {
			found.Sources, shown.Offered = append(found.Sources, source), append(shown.Offered, source.URL)
		}
	}
	add := func(excerpts []extractive.Excerpt) {
		for _, e := range slices.DeleteFunc(excerpts, sent) {
			document := c.Entry(e.URL)
			excerpt := contracts.Excerpt{URL: e.URL, Heading: e.Heading, Caption: e.Caption, Text: e.Text}
			if contracts.StandingOf(document.Status) != contracts.Current {
				excerpt.Status = document.Status
			}
			list(c.shown(e.URL))
			found.Excerpts, shown.Sent = append(found.Excerpts, excerpt), append(shown.Sent, digest(e))
			q.tokens -= text.EstimateTokens(e.URL + e.Heading + e.Caption + e.Text)
		}
	}
	topic := s.run.Request.Topic
	if len(q.earlier.Queries) == 0 && !c.fitsIn(q.tokens) {
		// The headings are what lets a researcher ask to read.
		for _, source := range c.listing(topic+" "+q.queries[0], q.tokens/8) {
			list(source)
		}
		q.tokens -= q.tokens / 8
	}
	reads := q.reads
	if c.fitsIn(q.tokens) {
		// No ranking can do better than reading everything.
		for _, document := range c.Entries() {
			add(c.Read(document.URL, "", 2*q.tokens, sent))
		}
		reads = nil
	}
	for i, read := range reads {
		if document := c.Entry(read.URL); document != nil {
			add(c.Read(document.URL, read.Heading, q.tokens/(len(reads)-i+min(len(q.queries), 2)), sent))
		}
	}
	if len(q.queries) > 0 && q.tokens > 0 {
		add(c.Search(topic, q.queries, q.tokens, sent))
	}
	shown.Queries = append(shown.Queries, q.queries...)
	if c.papers != nil {
		return nil
	}
	shown.Excerpted, shown.Whole = nil, nil
	for _, e := range found.Excerpts {
		if slices.Contains(shown.Excerpted, e.URL) {
			continue
		}
		if shown.Excerpted = append(shown.Excerpted, e.URL); c.IsAllSent(e.URL, sent) {
			shown.Whole = append(shown.Whole, e.URL)
		}
	}
	return s.keepShown(shown.Excerpted...)
}

// fitsIn reports whether all the documents together are well within so many tokens.
func (c *collection) fitsIn(tokens int) bool {
	for _, document := range c.Entries() {
		if tokens -= 40 + 2*document.Tokens; tokens < 0 {
			return false
		}
	}
	return true
}
