package retrieval

import (
	"slices"

	"compendium/internal/base/text"
)

// titleBonus is for a title that the query covers whole, in units of its words' weight.
const titleBonus = 1.0

// Documents returns the BM25F score of each document of the collection, which is 0 if it does not match.
func (q *Query) Documents() []float64 {
	c := q.collection
	type title struct {
		weight float64
		words  int
	}
	scores, titles := make([]float64, c.size), make([]title, c.size)
	for _, w := range q.words {
		weight := w.weight()
		for _, h := range w.holders {
			if scores[h.document] += weight * text.FullPresence * float64(h.presence); h.fields&inTitle != 0 {
				titles[h.document].weight += weight
				titles[h.document].words++
			}
		}
	}
	document := 0
	for _, v := range c.views {
		for _, p := range v.profiles {
			t := titles[document]
			scores[document] += titleBonus * t.weight * float64(t.words) / float64(max(p.TitleLength, t.words, 1))
			document++
		}
	}
	for _, phrase := range q.phrases {
		c.require(phrase, scores)
	}
	return scores
}

// require clears the score of each document that lacks the phrase.
func (c *Collection) require(phrase []phraseWord, scores []float64) {
	starts := make([][]int, len(scores)) // where the phrase may begin in each document
	for n, part := range phrase {
		narrowed := make([][]int, len(scores))
		for p := range c.postings(part.forms) {
			switch {
			case n == 0 && scores[p.document] > 0:
				narrowed[p.document] = p.places(part.offset)
			case len(starts[p.document]) > 0:
				places := p.places(part.offset)
				narrowed[p.document] = slices.DeleteFunc(starts[p.document], func(start int) bool {
					_, found := slices.BinarySearch(places, start)
					return !found
				})
			}
		}
		starts = narrowed
	}
	for document := range scores {
		if len(starts[document]) == 0 {
			scores[document] = 0
		}
	}
}
