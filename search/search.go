package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"compendium/internal/base/cores"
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
	// Contradictions counts the places where the page holds two versions that no one has chosen between.
	Contradictions int `json:"contradictions,omitempty" jsonschema:"how many of the page's statements another source contradicts; read both before relying on either"`
	// EditedSinceReview warns that the page still lists a review which does not count.
	EditedSinceReview bool `json:"edited_since_review,omitempty" jsonschema:"the page lists a review that was about an earlier text"`
}

// Caution says in a word or two why a page may mislead, and is usually empty.
func (c Card) Caution() string {
	var cautions []string
	if c.Status == okf.Draft || c.Status == okf.Deprecated {
		cautions = append(cautions, c.Status)
	}
	if c.Stale {
		cautions = append(cautions, "stale")
	}
	if c.Contradictions > 0 {
		cautions = append(cautions, "contradicted")
	}
	if c.EditedSinceReview {
		cautions = append(cautions, "edited since its review")
	}
	return strings.Join(cautions, ", ")
}

func newCard(id, title string, meta *okf.Meta) Card {
	const titleBytes, descriptionBytes, wordBytes, mostTags = 300, 600, 100, 20
	card := Card{
		ID: id, Title: clip(title, titleBytes), Type: clip(meta.Type, wordBytes), Description: clip(meta.Description, descriptionBytes),
		Status: clip(meta.Lifecycle(), wordBytes), Trust: okf.Unverified, Stale: meta.Stale(time.Now()),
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
	// SearchedFor is the query with its typos mended, if it had any.
	SearchedFor string `json:"searched_for,omitempty"`
	// Hops and Via say how a page was reached along links, if it was.
	Hops int    `json:"hops,omitempty"`
	Via  string `json:"via,omitempty"`
}

// Search returns the concepts that best match the query's words. Indexes and
// logs are not searched.
func (x *Index) Search(q Query) ([]Hit, error) {
	found, err := x.Retrieve(context.Background(), q, Retrieval{}) // words alone wait for nothing
	return found.Hits, err
}

func (q Query) page(matches []match) []match {
	matches = matches[min(q.Offset, len(matches)):]
	return matches[:min(cmp.Or(q.Limit, DefaultLimit), len(matches))]
}

// hits reads the pages on all cores, and leaves out any that has gone since it was ranked.
func (r *ranking) hits(matches []match) []Hit {
	hits := make([]Hit, len(matches))
	cores.Each(len(matches), func(i int) {
		if page, err := matches[i].shelf.read(matches[i].Path); err == nil {
			hits[i] = Hit{Card: page.Card, Score: math.Round(matches[i].score*1e4) / 1e4, SearchedFor: r.query.Corrected}
			language := r.collection.LanguageOf(page.Title, page.Document.Body)
			hits[i].Snippet, hits[i].Line = snippet(page.Document, language, r.query.Weights(language))
		}
	})
	return slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Status == "" }) // every card has a status
}
