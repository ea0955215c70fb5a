package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/internal/collection/retrieval"
	"compendium/okf"
)

// deprecatedShare lets a page's replacement come before it.
const deprecatedShare = 0.7

// ranking is every page that matches a query, best first, and the bundles as they were then.
type ranking struct {
	matches []match
	query   *retrieval.Query
	// exactTitle is whether the query is the first match's title.
	exactTitle bool

	views      []view
	collection *retrieval.Collection
	outlines   map[*shelf]func() *outline
	graphs     map[*shelf]*okf.Bundle
}

// graph returns a bundle's links, checking their freshness once for the whole query.
func (r *ranking) graph(s *shelf) (bundle *okf.Bundle, err error) {
	if r.graphs[s] == nil {
		r.graphs[s], err = s.graph()
	}
	return r.graphs[s], err
}

type match struct {
	shelf *shelf
	*entry
	score float64
}

func (m match) id() string { return m.shelf.id(m.Path) }

// rank scores the pages by their words.
func (x *Index) rank(q Query) (ranking, error) {
	if err := q.check(); err != nil {
		return ranking{}, err
	}
	// Damage to the cache shows only when it is read, and the next look at the shelf mends it.
	for range 3 {
		r, err := x.snapshot()
		if err = cmp.Or(err, q.checkStatuses(r.views)); err != nil {
			return r, err
		}
		if r.find(q); !slices.ContainsFunc(r.views, view.Damaged) {
			return r, nil
		}
	}
	return ranking{}, fmt.Errorf("%w, and again when rebuilt; check the disk that holds your cache folder", retrieval.ErrDamaged)
}

func (x *Index) snapshot() (ranking, error) {
	r := ranking{outlines: map[*shelf]func() *outline{}, graphs: map[*shelf]*okf.Bundle{}}
	var segments []retrieval.View
	for _, s := range x.shelves {
		views, outline, err := s.views()
		if err != nil {
			return r, err
		}
		r.views, r.outlines[s] = append(r.views, views...), outline
		for _, v := range views {
			segments = append(segments, retrieval.View{Segment: v.Segment, Live: v.live})
		}
	}
	r.collection = retrieval.NewCollection(segments)
	return r, nil
}

// find sets the ranking's query and matches.
func (r *ranking) find(q Query) {
	r.query, r.matches, r.exactTitle = r.collection.Parse(q.Text), nil, false
	typed, unquoted := titleKey(q.Text), titleKey(retrieval.Unquote(q.Text))
	isTitle := func(page *entry) bool { return page.Title == typed || page.Title == unquoted }
	scores, best := r.query.Documents(), 0.0
	for _, v := range r.views {
		for i, score := range scores[:len(v.Pages)] {
			page := &v.Pages[i]
			if !v.live[i] || score == 0 && !isTitle(page) || !q.admits(page) {
				continue
			}
			if page.Status == okf.Deprecated {
				score *= deprecatedShare
			}
			r.matches, best = append(r.matches, match{v.shelf, page, score}), max(best, score)
		}
		scores = scores[len(v.Pages):]
	}
	for i, m := range r.matches {
		// Someone who types a page's very title means that page.
		if isTitle(m.entry) {
			r.matches[i].score, r.exactTitle = m.score+max(best, 1), true
		}
	}
	sortMatches(r.matches)
}

// sortMatches puts the best first, but a page that only lists others after every page that says something.
func sortMatches(matches []match) {
	slices.SortFunc(matches, func(a, b match) int {
		if a.Listing != b.Listing {
			return map[bool]int{true: 1, false: -1}[a.Listing]
		} else if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(strings.Compare(a.shelf.Name, b.shelf.Name), strings.Compare(a.Path, b.Path))
	})
	for i := 1; i < len(matches); i++ {
		matches[i].score = min(matches[i].score, matches[i-1].score)
	}
}
