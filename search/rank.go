package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/okf"
)

const (
	// BM25's usual constants: how soon repeats stop counting, and how much length does.
	saturation, lengthWeight = 1.2, 0.75
	// titleBonus is for a title that the query covers whole, in units of its terms' rarity.
	titleBonus = 1.0
	// singleHanShare is less than 1 because the pairs around a character count it too.
	singleHanShare = 0.5
	// deprecatedShare lets a page's replacement come before it.
	deprecatedShare = 0.7
)

// ranking is every page that matches a query, best first.
type ranking struct {
	matches []match
	// terms are the query's, and rarity the inverse document frequency of each.
	terms  []string
	rarity map[string]float64
	// exactTitle is whether the query is the first match's title.
	exactTitle bool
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

// pageScore accumulates one page's score.
type pageScore struct {
	score, titleRarity float64
	titleTerms         int
}

func (x *Index) allViews() ([]view, error) {
	var all []view
	for _, s := range x.shelves {
		views, err := s.views()
		if err != nil {
			return nil, err
		}
		all = append(all, views...)
	}
	return all, nil
}

// rank scores by BM25F. Only live pages count towards its statistics, so the
// result does not depend on the history of the cache.
func (x *Index) rank(q Query) (ranking, error) {
	if err := q.check(); err != nil {
		return ranking{}, err
	}
	views, err := x.allViews()
	if err != nil {
		return ranking{}, err
	}
	pages, length := 0, 0
	for _, v := range views {
		pages, length = pages+v.pages, length+v.length
	}
	terms, phrases := parseQuery(q.Text)
	r := ranking{terms: terms, rarity: map[string]float64{}, graphs: map[*shelf]*okf.Bundle{}}
	for _, term := range terms {
		holders := 0
		for _, v := range views {
			holders += v.holders(term)
		}
		r.rarity[term] = math.Log1p((float64(pages-holders) + 0.5) / (float64(holders) + 0.5))
		if first, size := utf8.DecodeRuneInString(term); size == len(term) && unicode.Is(unicode.Han, first) {
			r.rarity[term] *= singleHanShare
		}
	}
	title, best := titleKey(q.Text), 0.0
	for _, v := range views {
		scores := v.score(terms, r.rarity, max(float64(length)/float64(pages), 1))
		for _, phrase := range phrases {
			v.require(phrase, scores)
		}
		for i, s := range scores {
			page := &v.Pages[i]
			if !v.live[i] || s.score == 0 && page.Title != title || !q.admits(page) {
				continue
			}
			score := s.score + titleBonus*s.titleRarity*float64(s.titleTerms)/float64(max(page.TitleLength, s.titleTerms, 1))
			if page.Status == okf.Deprecated {
				score *= deprecatedShare
			}
			r.matches, best = append(r.matches, match{v.shelf, page, score}), max(best, score)
		}
	}
	for i, m := range r.matches {
		// Someone who types a page's very title means that page.
		if m.Title == title {
			r.matches[i].score, r.exactTitle = m.score+max(best, 1), true
		}
	}
	sortMatches(r.matches)
	return r, nil
}

func sortMatches(matches []match) {
	slices.SortFunc(matches, func(a, b match) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(strings.Compare(a.shelf.Name, b.shelf.Name), strings.Compare(a.Path, b.Path))
	})
}

func (v *view) holders(term string) (n int) {
	for p := range v.lookup(term) {
		if v.live[p.page] {
			n++
		}
	}
	return n
}

func (v *view) score(terms []string, rarities map[string]float64, averageLength float64) []pageScore {
	scores := make([]pageScore, len(v.Pages))
	for _, term := range terms {
		rarity := rarities[term]
		for p := range v.lookup(term) {
			length := float64(v.Pages[p.page].BodyLength) / averageLength
			count := float64(p.count)/(1-lengthWeight+lengthWeight*length) + float64(p.boost)
			s := &scores[p.page]
			s.score += rarity * count * (saturation + 1) / (count + saturation)
			if p.inTitle {
				s.titleRarity += rarity
				s.titleTerms++
			}
		}
	}
	return scores
}

// require clears the score of each page that lacks the phrase.
func (v *view) require(phrase []phraseTerm, scores []pageScore) {
	starts := make([][]int, len(scores)) // where the phrase may begin in each page
	for n, part := range phrase {
		narrowed := make([][]int, len(scores))
		for p := range v.lookup(part.term) {
			switch {
			case n == 0 && scores[p.page].score > 0:
				narrowed[p.page] = p.places(part.offset)
			case len(starts[p.page]) > 0:
				places := p.places(part.offset)
				narrowed[p.page] = slices.DeleteFunc(starts[p.page], func(start int) bool {
					_, found := slices.BinarySearch(places, start)
					return !found
				})
			}
		}
		starts = narrowed
	}
	for page := range scores {
		if len(starts[page]) == 0 {
			scores[page] = pageScore{}
		}
	}
}
