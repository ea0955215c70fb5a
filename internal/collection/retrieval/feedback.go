package retrieval

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"compendium/internal/base/text"
)

// Feedback returns a query of the words that set the best passages apart. It finds
// what the same subject is called in the documents, where a question has other words for it.
func (c *Collection) Feedback(best []Sample) *Query {
	const lookedUp, kept = 50, 10
	counts, tokens := map[string]float64{}, map[string]text.Token{}
	for _, sample := range best {
		own := map[string]int{}
		for token := range sample.Of.language.Tokens(sample.Text) {
			if !token.Stop && len(token.Term) > 2 && !isLight(token) && !unicode.IsDigit(rune(token.Term[0])) {
				own[token.Term]++
				tokens[token.Term] = token
			}
		}
		for term, count := range own {
			counts[term] += sample.Score * (1 + math.Log(float64(count)))
		}
	}
	q := &Query{collection: c}
	for term, count := range counts {
		q.words = append(q.words, word{Token: tokens[term], emphasis: count, rarity: 1, focus: 1})
	}
	keep := func(most int) {
		slices.SortFunc(q.words, func(a, b word) int {
			return cmp.Or(cmp.Compare(b.weight(), a.weight()), strings.Compare(a.Term, b.Term))
		})
		q.words = q.words[:min(len(q.words), most)]
	}
	keep(lookedUp)
	for i := range q.words {
		w := &q.words[i]
		for _, language := range c.languages {
			w.forms = append(w.forms, form{language, w.Term})
		}
		c.find(w)
	}
	keep(kept)
	for i := range slices.Backward(q.words) {
		q.words[i].emphasis /= q.words[0].emphasis
	}
	return q
}

// Sample is a passage of a text, with its score.
type Sample struct {
	Of    *Text
	Text  string
	Score float64
}
