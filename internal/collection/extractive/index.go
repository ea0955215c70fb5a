// Package extractive searches local documents by their words. It finds the passages
// that a model reads, and the sections and quotes of an offline report.
//
// The same documents, topic and plan always give the same result.
package extractive

import (
	"sync"

	"compendium/internal/collection/retrieval"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// Index is a searchable set of documents. It is safe for concurrent use.
type Index struct {
	documents  []source.Document
	collection *retrieval.Collection
	// readings cut each document into passages when a search first needs it.
	readings []func() *reading
	// finds remembers the search for each topic, which all the sections of a plan share.
	finds sync.Map
}

// reading is a document cut into passages.
type reading struct {
	*source.Document
	passages []passage
	words    *retrieval.Text
	evidence *ledger.Evidence
}

// NewIndex indexes documents, which it keeps. The index of a large set is
// saved in the user's cache folder, and used again for the same text.
func NewIndex(documents []source.Document) *Index {
	x := &Index{documents: documents, collection: collect(documents)}
	for i := range documents {
		x.readings = append(x.readings, sync.OnceValue(func() *reading { return x.read(&documents[i]) }))
	}
	return x
}

func (x *Index) read(document *source.Document) *reading {
	r := &reading{Document: document, passages: passagesOf(document), evidence: ledger.NewEvidence(document.Text)}
	list := make([]retrieval.Passage, len(r.passages))
	for i := range r.passages {
		p := &r.passages[i]
		list[i] = retrieval.Passage{Headings: p.headings, Text: p.text, Worth: p.worth()}
	}
	r.words = x.collection.NewText(document.Title, list)
	return r
}
