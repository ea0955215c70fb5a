// Package extractive searches local documents by their words. It finds the passages
// that a model reads, and the sections and quotes of an offline report.
//
// The same documents, topic and plan always give the same result.
package extractive

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"compendium/internal/base/recent"
	"compendium/internal/collection/retrieval"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// ErrNoDocument is the error for a URL that is not in an [Index].
var ErrNoDocument = errors.New("no such document in the sources")

// Index is a searchable set of documents. It reads a text, and indexes the
// words, only when they are needed. It is safe for concurrent use.
type Index struct {
	documents  []source.Entry
	skipped    []source.Skipped
	byIdentity map[string]int
	collection func() *retrieval.Collection
	loaded     recent.Cache[int, loaded]
	// finds remembers the search for each of the latest topics, which all the sections of a plan share.
	finds recent.Cache[string, []*found]
}

// loaded is a document that has been read, or why it could not be.
type loaded struct {
	document source.Document
	err      error
	reading  func() *reading
}

// reading is a document cut into passages.
type reading struct {
	*source.Document
	id       string // begins its marks
	passages []passage
	words    func() *retrieval.Text
	evidence *ledger.Evidence
}

// Open returns the documents of some files, folders and web addresses.
func Open(ctx context.Context, inputs []string, options source.Loader) (*Index, error) {
	catalogue, err := options.Catalogue(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return IndexOf(catalogue), nil
}

// NewIndex returns the index of documents that are in memory.
func NewIndex(documents []source.Document) *Index {
	var catalogue source.Catalogue
	for _, document := range documents {
		catalogue.Entries = append(catalogue.Entries, source.EntryOf(document))
	}
	return IndexOf(catalogue)
}

// IndexOf returns the index of a catalogue. That of a large one is saved
// in the user's cache folder, and used again for the same text.
func IndexOf(catalogue source.Catalogue) *Index {
	x := &Index{documents: catalogue.Entries, skipped: catalogue.Skipped, byIdentity: map[string]int{}}
	x.collection = sync.OnceValue(func() *retrieval.Collection { return collect(x.documents) })
	for i, entry := range x.documents {
		x.byIdentity[ledger.Identity(entry.URL)] = i
	}
	return x
}

// Entries lists the documents in order, without their text. The caller must not change it.
func (x *Index) Entries() []source.Entry { return x.documents }

// Skipped lists the files that gave no document.
func (x *Index) Skipped() []source.Skipped { return x.skipped }

// Entry returns the entry with the same [ledger.Identity] as url, or nil.
func (x *Index) Entry(url string) *source.Entry {
	if i, ok := x.byIdentity[ledger.Identity(url)]; ok {
		return &x.documents[i]
	}
	return nil
}

// Document returns the document of [Index.Entry], with its text and structure. It fails
// with [ErrNoDocument] if there is none, and also if its file can no longer be read.
func (x *Index) Document(url string) (source.Document, error) {
	i, ok := x.byIdentity[ledger.Identity(url)]
	if !ok {
		return source.Document{}, fmt.Errorf("%s: %w", url, ErrNoDocument)
	}
	l := x.load(i)
	return l.document, l.err
}

func (x *Index) load(i int) loaded {
	return x.loaded.Get(i, x.documents[i].Bytes, func() loaded {
		document, err := x.documents[i].Read()
		if err != nil {
			document = x.documents[i].Document
		}
		return loaded{document, err, sync.OnceValue(func() *reading { return x.cut(&document) })}
	})
}

// reading returns a document by its place in the list. One that can no longer be read has no passages.
func (x *Index) reading(i int) *reading { return x.load(i).reading() }

func (x *Index) cut(document *source.Document) *reading {
	r := &reading{Document: document, id: markOf(document), passages: passagesOf(document), evidence: ledger.NewEvidence(document.Text)}
	list := make([]retrieval.Passage, len(r.passages))
	for i := range r.passages {
		p := &r.passages[i]
		list[i] = retrieval.Passage{Headings: p.headings, Text: p.text, Worth: p.worth()}
	}
	r.words = sync.OnceValue(func() *retrieval.Text { return x.collection().NewText(document.Title, list) })
	return r
}
