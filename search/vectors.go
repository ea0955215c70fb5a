package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"compendium/okf"
	"compendium/render/okfreport"
)

// Embedder turns texts into vectors, one each and in order.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Chunk names one embedded passage: its page's path in the bundle, and the
// SHA-256 of the text that was embedded.
type Chunk struct{ Path, Hash string }

// Embedded is a chunk and its vector.
type Embedded struct {
	Chunk
	Vector []float32
}

// Neighbour is a chunk and its cosine similarity to a query.
type Neighbour struct {
	Chunk
	Similarity float64
}

// VectorStore keeps one bundle's vectors from one model. Package vectordb has two.
type VectorStore interface {
	Chunks(ctx context.Context) ([]Chunk, error)
	// Vector returns any stored vector of the text with this hash, or nil.
	Vector(ctx context.Context, hash string) ([]float32, error)
	Put(ctx context.Context, chunks []Embedded) error
	Delete(ctx context.Context, chunks []Chunk) error
	// Nearest returns up to n chunks, the most similar first.
	Nearest(ctx context.Context, vector []float32, n int) ([]Neighbour, error)
}

// Vectors is what a search by meaning needs.
type Vectors struct {
	Embedder Embedder
	// Stores has a store for each bundle that has one, by its [Source.Dir].
	Stores map[string]VectorStore
}

func embed(ctx context.Context, embedder Embedder, texts []string) ([][]float32, error) {
	vectors, err := embedder.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	if len(vectors) != len(texts) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }) {
		return nil, fmt.Errorf("asked for %d vectors of one length, and the %d that came are not", len(texts), len(vectors))
	}
	return vectors, nil
}

// nearest ranks pages by their chunk most like the query. A chunk counts only
// while its page still has that text.
func (x *Index) nearest(ctx context.Context, r *ranking, q Query, vectors *Vectors) ([]match, error) {
	const chunksPerPage = 20 // leaves room for long pages and for filters
	query, err := embed(ctx, vectors.Embedder, []string{q.Text})
	if err != nil {
		return nil, err
	}
	want := q.Offset + max(cmp.Or(q.Limit, DefaultLimit), DefaultLimit)
	var matches []match
	for _, s := range x.shelves {
		store := vectors.Stores[s.Dir]
		if store == nil {
			continue
		}
		near, err := store.Nearest(ctx, query[0], want*chunksPerPage)
		if err != nil {
			return nil, err
		}
		matches = append(matches, s.current(near, r.outlines[s](), &q.Filter, 2*want)...)
	}
	sortMatches(matches)
	return matches, nil
}

func (s *shelf) current(near []Neighbour, concepts *outline, filter *Filter, most int) []match {
	var matches []match
	type candidate struct {
		*entry
		chunks []chunkText
	}
	pages := map[string]*candidate{}
	for _, n := range near {
		c := pages[n.Path]
		if c == nil {
			if c = (&candidate{entry: concepts.entry(n.Path)}); c.entry != nil && filter.admits(c.entry) {
				if page, err := s.read(n.Path); err == nil {
					c.chunks = chunkTexts(page.Document, storedPassages(page.Document))
				}
			}
			pages[n.Path] = c
		}
		if n.Similarity > 0 && slices.ContainsFunc(c.chunks, func(t chunkText) bool { return t.hash == n.Hash }) {
			c.chunks = nil // a page counts once
			if matches = append(matches, match{s, c.entry, n.Similarity}); len(matches) == most {
				break
			}
		}
	}
	return matches
}

// embeddedPassages keep a wiki's own lines, as the stores of every release do, so that no vector is bought again.
func embeddedPassages(doc *okf.Document, blocks []okfreport.Block) []Passage {
	plain := make([]statement, len(blocks))
	for i, block := range blocks {
		plain[i].Block = block
	}
	return passagesOf(doc, plain)
}

// storedPassages are those that a store may have vectors for. Early stores hold a
// compendium's pages cut like any other, and those vectors serve until the next [Embed].
func storedPassages(doc *okf.Document) []Passage {
	blocks := okfreport.Blocks(doc.Body)
	list := embeddedPassages(doc, blocks)
	if said := saidBlocks(doc); !slices.Equal(said, blocks) {
		list = append(list, embeddedPassages(doc, said)...)
	}
	return list
}
