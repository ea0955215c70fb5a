package search

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"compendium/okf"
)

// Card says what a page is and how far to trust it.
type Card struct {
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Type        string    `json:"type,omitempty"`
	Description string    `json:"description,omitempty"`
	Tags        []string  `json:"tags,omitempty"`
	Status      string    `json:"status"`
	Trust       okf.Trust `json:"trust"`
	Stale       bool      `json:"stale"`
}

func newCard(id, title string, meta *okf.Meta, trust okf.Trust) Card {
	const titleBytes, descriptionBytes, wordBytes, mostTags = 300, 600, 100, 20
	card := Card{
		ID: id, Title: clip(title, titleBytes), Type: clip(meta.Type, wordBytes), Description: clip(meta.Description, descriptionBytes),
		Status: clip(meta.Lifecycle(), wordBytes), Trust: trust, Stale: meta.Stale(time.Now()),
	}
	for _, tag := range meta.Tags[:min(len(meta.Tags), mostTags)] {
		card.Tags = append(card.Tags, clip(tag, wordBytes))
	}
	return card
}

// Hit is a page that a search found.
type Hit struct {
	Card
	// Score compares the hits of one search, and nothing else.
	Score float64 `json:"score"`
	// Snippet is plain text from around Line of the page's file.
	Snippet string `json:"snippet"`
	Line    int    `json:"line,omitempty"`
	// Hops and Via say how a page was reached along links, if it was.
	Hops int    `json:"hops,omitempty"`
	Via  string `json:"via,omitempty"`
}

// Search returns the concepts that best match the query's words. Indexes and
// logs are not searched.
func (x *Index) Search(q Query) ([]Hit, error) {
	r, err := x.rank(q)
	if err != nil {
		return nil, err
	}
	return r.hits(q.page(r.matches)), nil
}

func (q Query) page(matches []match) []match {
	matches = matches[min(q.Offset, len(matches)):]
	return matches[:min(cmp.Or(q.Limit, DefaultLimit), len(matches))]
}

// hits reads the pages on all cores, and leaves out any that has gone since it was ranked.
func (r *ranking) hits(matches []match) []Hit {
	hits := make([]Hit, len(matches))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, m := range matches {
		readers.Go(func() error {
			page, err := m.shelf.read(m.Path)
			if err == nil {
				hits[i] = Hit{Card: page.Card, Score: math.Round(m.score*1e4) / 1e4}
				hits[i].Snippet, hits[i].Line = snippet(page.Document, r.rarity)
			}
			return err
		})
	}
	if readers.Wait() != nil {
		hits = slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Status == "" }) // every card has a status
	}
	return hits
}
