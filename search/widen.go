package search

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"compendium/okf"
)

// Direction says which way to follow links.
type Direction string

// The directions.
const (
	Out    Direction = "out"
	In     Direction = "in"
	Either Direction = "both"
)

// hopShare is the part of a page's score that the pages it links to get.
const hopShare = 0.5

// outline is a bundle's concepts as the word index knows them. That is enough to
// follow a link out of a page, and far smaller than every page's links.
type outline struct {
	entries []*entry // by path
	names   func() *okf.Bundle
}

func newOutline(dir string, views []view) *outline {
	o := &outline{entries: slices.SortedFunc(livePages(views), func(a, b *entry) int { return strings.Compare(a.Path, b.Path) })}
	o.names = sync.OnceValue(func() *okf.Bundle {
		files, pages := make([]okf.File, len(o.entries)), make([]*okf.Page, len(o.entries))
		for i, e := range o.entries {
			files[i], pages[i] = okf.File{Path: e.Path}, &okf.Page{Path: e.Path, Meta: okf.Meta{Title: e.Title, Aliases: e.Aliases}}
		}
		return okf.NewBundle(dir, files, pages)
	})
	return o
}

// entry returns nil for a file that is not a concept.
func (o *outline) entry(file string) *entry {
	if at, ok := slices.BinarySearchFunc(o.entries, file, func(e *entry, file string) int { return strings.Compare(e.Path, file) }); ok {
		return o.entries[at]
	}
	return nil
}

// widen returns the unseen pages one link from frontier, those that best match
// the query first, and notes in via where each was reached from.
func (r *ranking) widen(frontier []match, direction Direction, filter *Filter, seen map[string]bool, via map[string]string) ([]match, error) {
	relevance := make(map[*entry]float64, len(r.matches))
	for _, m := range r.matches {
		relevance[m.entry] = m.score / r.matches[0].score
	}
	var next []match
	added := map[*entry]bool{}
	for _, from := range frontier {
		files, err := r.neighbours(from, cmp.Or(direction, Out))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			m := match{shelf: from.shelf, entry: r.outlines[from.shelf]().entry(file)}
			if m.entry != nil && !seen[m.id()] && !added[m.entry] && filter.admits(m.entry) {
				m.score = from.score * hopShare * (1 + relevance[m.entry]) / 2
				next, added[m.entry], via[m.id()] = append(next, m), true, from.id()
			}
		}
	}
	sortMatches(next)
	return next, nil
}

// neighbours returns the paths of the pages that a page links to, or that link to it.
func (r *ranking) neighbours(m match, direction Direction) (files []string, err error) {
	if direction != In {
		// A page that has gone since it was ranked leads nowhere.
		if page, err := m.shelf.read(m.Path); err == nil {
			for _, link := range page.Document.Page().Links {
				if to := r.outlines[m.shelf]().names().Resolve(m.Path, link).Page; to != nil {
					files = append(files, to.Path)
				}
			}
		}
	}
	if direction != Out {
		bundle, err := r.graph(m.shelf)
		if err != nil {
			return nil, err
		}
		for _, back := range bundle.Backlinks(m.Path) {
			files = append(files, back.From.Path)
		}
	}
	return files, nil
}
