package activities

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
	"compendium/internal/collection/source"
	"compendium/internal/run/supply"
)

// keepShown saves the run's own copy of some of the user's documents. A stage calls it before
// a model is shown any of their text, so that every later session works from the same text.
func (s *stage) keepShown(urls ...string) error {
	documents, err := s.documents()
	for _, url := range urls {
		if err == nil && documents.Entry(url) != nil {
			err = supply.Sources(s.journal.Base).Keep(documents.Entry(url).URL, func() (source.Document, error) { return documents.Document(url) })
		}
	}
	return cmp.Or(s.sourcesMoved(), err)
}

// sourcesMoved stops a run that has missed a document, since a search goes on in silence without it.
func (w *workspace) sourcesMoved() error {
	if url := w.missed.Load(); url != nil {
		return contracts.Stopf(contracts.StopMoved, "the run needs %s, but its sources are no longer where they were; say where they are with --sources", *url)
	}
	return nil
}

// lostNotes tell a model of the documents that its searches have had to go without.
func (w *workspace) lostNotes() []string {
	var urls []string
	for url := range w.lost.Range {
		urls = append(urls, url.(string))
	}
	if slices.Sort(urls); urls == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s could not be searched, being deleted or spoilt since the run began, such as %s", text.Count(len(urls), "document"), urls[0])}
}

// openSources returns the documents that a run began with. Entries are those, if they are at hand.
func (w *workspace) openSources(request contracts.Request, entries []source.Entry) (*collection, error) {
	saved := supply.Sources(w.journal.Base)
	if entries = slices.Clone(entries); entries == nil {
		entries = saved.List()
	}
	if data, err := os.ReadFile(w.journal.Base.Sources()); err == nil && request.HasDocuments() && disk.Digest(data) == request.SourcesHash {
		return wholeCopy(data)
	} else if len(entries) < request.Documents {
		return nil, contracts.Stopf(contracts.StopMoved, "the run has lost its list of documents, in %s; name them again with --sources", w.journal.Base.Evidence())
	}
	// A file was deleted if others of its source are still there. If none is, the source has moved.
	inPlace := sync.OnceValue(func() map[string]bool {
		sources := map[string]bool{}
		for _, e := range entries {
			if _, err := os.Stat(e.Path); err == nil {
				sources[strings.Split(e.URL, "/")[0]] = true
			}
		}
		return sources
	})
	for i, e := range entries {
		entries[i].ReadWith = func() (source.Document, error) {
			if kept := disk.Unpack[source.Document](saved.CopyOf(e.URL)); kept != nil {
				return kept[0], nil
			}
			document, err := e.Read()
			if err != nil && e.Path != "" && !inPlace()[strings.Split(e.URL, "/")[0]] {
				w.missed.Store(&e.URL)
			} else if err != nil {
				w.lost.Store(e.URL, true)
			}
			return document, err
		}
	}
	return &collection{Index: extractive.IndexOf(source.Catalogue{Entries: entries})}, nil
}

// wholeCopy reads the copy of every document, a line of JSON for each, with which the runs of some releases began.
func wholeCopy(data []byte) (*collection, error) {
	var documents []source.Document
	for line := range bytes.Lines(data) {
		var document source.Document
		if err := json.Unmarshal(line, &document); err != nil {
			return nil, fmt.Errorf("the run's copy of its sources: %w", err)
		}
		documents = append(documents, document)
	}
	return &collection{Index: extractive.NewIndex(documents)}, nil
}
