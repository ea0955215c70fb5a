package activities

import (
	"context"
	"errors"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/recent"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/evidence/sight"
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
		// Instructions that could not be used would only take room. Documents that cannot be opened stop the run later.
		if c, err := s.documents(); err == nil && (len(c.Entries()) > 1 || len(s.tableSet(c)) > 0) {
			agent = agent.WithTables(len(c.Entries()) > 1)
		}
		return s.sighted(agent.WithSearch(false)), func(context.Context, inquiry) (*collection, error) { return s.documents() }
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
	looks   []contracts.Look
	sql     []string
	// earlier is what this researcher has had already.
	earlier contracts.Trail
	tokens  int
	// room, if it is more than tokens, may be spent on giving all the documents whole.
	room int
	// limit is the most that text and pictures may take together.
	limit int
	// isOnly reports that no round will follow this first one.
	isOnly bool
}

// collection is documents that can be listed, read and searched.
type collection struct {
	*extractive.Index
	// papers are the documents with their citations, if search found them. It is nil for the user's own.
	papers []literature.Paper
	pages  recent.Cache[string, sight.Pages]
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
	return &collection{Index: extractive.NewIndex(documents), papers: distinct}
}

// shown is what a model is told of one of the documents.
func (c *collection) shown(url string) contracts.ShownSource {
	if i := slices.IndexFunc(c.papers, func(p literature.Paper) bool { return p.Source.URL == url }); i >= 0 {
		return c.papers[i].Source.Shown()
	}
	entry := c.Entry(url)
	shown := recordOf(entry.Document).Shown()
	if shown.Pages = entry.Pages; strings.Contains(url, shown.Title) {
		shown.Title = "" // it is only the file's name
	}
	return shown
}

// listing returns the documents that bear most on a topic, with their headings.
func (c *collection) listing(topic string, tokens int, byPage bool) (sources []contracts.ShownSource) {
	for _, d := range c.Listing(topic, tokens, byPage) {
		listed := c.shown(d.URL)
		listed.Headings = d.Headings
		sources = append(sources, listed)
	}
	return sources
}

// queryTokens is the most that a query brings after the first round, when a model knows what it wants.
const queryTokens = 1_500

// retrieve adds to found what a channel has for an inquiry, and notes it in shown. A model remembers
// nothing of earlier rounds, so a page or a search inside a document may repeat them. Nothing else does.
func (s *stage) retrieve(ctx context.Context, gather channel, q inquiry, found *contracts.Retrieved, shown *journal.Shown) error {
	if q.tokens < leastExcerptTokens {
		return errors.New("limits.context_tokens in profile " + s.run.Profile.Name + " leaves no room for sources")
	}
	c, err := gather(ctx, q)
	if err != nil {
		return err
	}
	among := func(lists ...*[]string) func(extractive.Excerpt) bool {
		return func(e extractive.Excerpt) bool {
			return slices.ContainsFunc(lists, func(marks *[]string) bool { return slices.Contains(*marks, e.Marks[0]) })
		}
	}
	sent := among(&q.earlier.Sent, &shown.Sent)
	list := func(source contracts.ShownSource) {
		if !slices.Contains(shown.Offered, source.URL) {
			found.Sources, shown.Offered = append(found.Sources, source), append(shown.Offered, source.URL)
		}
	}
	add := func(excerpts []extractive.Excerpt, notes []string) {
		found.Notes = append(found.Notes, notes...)
		for _, e := range excerpts {
			excerpt := contracts.Excerpt{URL: e.URL, Page: e.Page, Heading: e.Heading, Caption: e.Caption, Text: e.Text}
			if status := c.Entry(e.URL).Status; contracts.StandingOf(status) != contracts.Current {
				excerpt.Status = status
			}
			list(c.shown(e.URL))
			// A quote is looked for in the last marks first, and what is given first is the likeliest to be quoted.
			found.Excerpts, shown.Sent = append(found.Excerpts, excerpt), slices.Concat(e.Marks, shown.Sent)
			q.tokens -= e.Tokens()
		}
	}
	topic, isFirst := s.run.Request.Topic, len(q.earlier.Queries) == 0 && len(q.queries) > 0
	if room := max(q.tokens, q.room); c.fitsIn(room) {
		// No ranking can do better than reading everything.
		for _, document := range c.Entries() {
			excerpts, _ := c.Read(contracts.Read{URL: document.URL}, 2*room, sent)
			add(excerpts, nil)
		}
	} else if isFirst && !q.isOnly {
		// The pages and headings are what lets a model ask to read.
		about := topic
		if q.queries[0] != topic {
			about += " " + q.queries[0]
		}
		for _, source := range c.listing(about, min(q.tokens/4, queryTokens), true) {
			list(source)
			q.tokens -= text.EstimateTokens(source.URL + source.Title + strings.Join(source.Headings, "..."))
		}
	}
	for i, read := range q.reads {
		share, skip := q.tokens/(len(q.reads)-i+min(len(q.queries), 2)), sent
		if read.Page != 0 {
			// Half a page is of little use, so a page may take all but a little for the searches.
			share = max(share, q.tokens-min(len(q.queries), 1)*queryTokens/2)
		} else if read.Query != "" {
			share, skip = min(share, queryTokens), among(&shown.Sent)
		}
		if !slices.Contains(q.reads[:i], read) {
			add(c.Read(read, share, skip))
		}
	}
	whole := q.tokens
	if !isFirst {
		q.tokens = min(q.tokens, queryTokens*len(q.queries))
	} else if !q.isOnly {
		whole = q.tokens * 2 / 5 // the rest goes on short hits, which show more places to read
	}
	add(c.fewRows(c.Glance(topic, q.queries, q.tokens, whole, sent)), nil)
	shown.Queries = append(shown.Queries, q.queries...)
	var urls []string
	for _, e := range found.Excerpts {
		urls = append(urls, e.URL)
	}
	for _, page := range found.Pages {
		list(c.shown(page.URL))
		urls = append(urls, page.URL)
	}
	looked := slices.Concat(q.earlier.Looked, shown.Looked)
	likely := sight.Describe(found, c.pagesOf, looked)
	if c.papers != nil {
		return nil
	}
	shown.Excerpted, shown.Whole, shown.Pictured = nil, nil, likely
	for _, url := range urls {
		if slices.Contains(shown.Excerpted, url) {
			continue
		}
		unseen := c.pagesOf(url).Unseen(url, sight.Page.IsContent, looked)
		if shown.Excerpted = append(shown.Excerpted, url); unseen == nil && c.IsAllSent(url, sent) {
			shown.Whole = append(shown.Whole, url)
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
