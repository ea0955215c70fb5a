// Package search finds, reads and answers from OKF bundles.
//
//	index := search.Open("docs/knowledge")
//	defer index.Close()
//	hits, err := index.Search(search.Query{Text: `refund "credit note"`})
//
// Every call sees the files as they are at that moment. The word index is kept
// in the user's cache folder and follows edits by itself.
//
// [Index.Retrieve] adds vectors and the link graph to [Index.Search], and
// [Index.Ask] reads what it finds to answer a question. Both work without a model.
package search

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"compendium/okf"
)

// Source is a bundle to search.
type Source struct {
	Dir string
	// Name, if set, goes before the ids of the bundle's pages, as in "global:notes/go".
	Name string
	// Folders, if set, are the only folders or files of the bundle that are searched, as slash-separated paths.
	Folders []string
}

// Index searches one or more bundles as one. It is safe for concurrent use.
type Index struct {
	shelves []*shelf
}

// Open returns the index of the bundle in dir. Nothing is read until it is needed.
func Open(dir string) *Index { return OpenAll(Source{Dir: dir}) }

// OpenAll returns one index of several bundles. All but one need a name.
func OpenAll(sources ...Source) *Index {
	x := &Index{}
	for _, source := range sources {
		x.shelves = append(x.shelves, &shelf{Source: source, watcher: okf.NewWatcher(source.Dir)})
	}
	return x
}

// Close releases what the index holds open.
func (x *Index) Close() {
	for _, s := range x.shelves {
		s.mu.Lock()
		s.watcher.Close()
		for _, v := range s.words {
			v.Close()
		}
		s.words, s.wordsFresh = nil, false
		s.mu.Unlock()
	}
}

// shelvesFor returns the bundles that id may be in, and id without a bundle's name.
func (x *Index) shelvesFor(id string) ([]*shelf, string) {
	name, rest, named := strings.Cut(id, ":")
	if at := slices.IndexFunc(x.shelves, func(s *shelf) bool { return s.Name == name }); named && at >= 0 {
		return x.shelves[at : at+1], rest
	}
	return x.shelves, id
}

// shelf is one bundle, with its words and its links each loaded on first use.
type shelf struct {
	Source

	mu                     sync.Mutex
	watcher                *okf.Watcher
	words                  []view
	outline                func() *outline
	bundle                 *okf.Bundle
	wordsFresh, linksFresh bool
}

func (s *shelf) id(path string) string {
	if s.Name == "" {
		return okf.ID(path)
	}
	return s.Name + ":" + okf.ID(path)
}

func (s *shelf) lock() {
	s.mu.Lock()
	if s.watcher.Changed() {
		s.wordsFresh, s.linksFresh = false, false
	}
}

// views returns the word index of the files as they are now, and the outline of its pages.
func (s *shelf) views() ([]view, func() *outline, error) {
	s.lock()
	defer s.mu.Unlock()
	if !s.wordsFresh || slices.ContainsFunc(s.words, view.Damaged) || !s.reviewsStand() {
		views, err := s.refreshWords()
		if err != nil {
			return nil, nil, err
		}
		s.words, s.wordsFresh = views, true
		s.outline = sync.OnceValue(func() *outline { return newOutline(s.Dir, views) })
	}
	return s.words, s.outline, nil
}

// graph returns the pages and links of the files as they are now.
func (s *shelf) graph() (*okf.Bundle, error) {
	s.lock()
	defer s.mu.Unlock()
	if s.linksFresh {
		return s.bundle, nil
	}
	load := func() (*okf.Bundle, error) { return okf.LoadCached(s.Dir) }
	if s.bundle != nil {
		load = s.bundle.Refresh
	}
	bundle, err := load()
	s.bundle, s.linksFresh = cmp.Or(bundle, s.bundle), err == nil
	return bundle, err
}
