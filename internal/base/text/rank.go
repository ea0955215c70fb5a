package text

import (
	"cmp"
	"math"
	"slices"
)

// BM25's usual constants: how soon repeats stop counting, and how much length does.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// Rarity is BM25's weight for a term that holders of so many texts have. It is always positive.
func Rarity(holders, texts int) float64 {
	return math.Log1p((float64(texts-holders) + 0.5) / (float64(holders) + 0.5))
}

// Presence is BM25's measure, from 0 towards 1, of a term that a text's body has count
// times. Length is the body's over the average. Boost counts uses in titles and the
// like, which length does not dilute.
func Presence(count, length, boost float64) float64 {
	uses := count/(1-lengthWeight+lengthWeight*length) + boost
	return uses / (uses + saturation)
}

// FullPresence scales [Presence] so that one use in a text of average length is 1.
const FullPresence = saturation + 1

// Ranker ranks a few texts in memory by BM25. Its zero value is empty. Once the last text has
// been added, it is safe for concurrent use.
type Ranker struct {
	postings map[string]*[]posting
	lengths  []int32
	total    int
}

type posting struct{ id, count int32 }

// Hit is a text's number, counted from 0 in order of addition, and its score.
type Hit struct {
	ID    int
	Score float64
}

// Add indexes the concatenation of parts as the next text.
func (r *Ranker) Add(parts ...string) {
	if r.postings == nil {
		r.postings = map[string]*[]posting{}
	}
	id, length := int32(len(r.lengths)), int32(0)
	for _, part := range parts {
		for token := range Tokens(part) {
			length++
			list := r.postings[token.Term]
			if list == nil {
				list = new([]posting)
				r.postings[token.Term] = list
			}
			if last := len(*list) - 1; last >= 0 && (*list)[last].id == id {
				(*list)[last].count++
			} else {
				*list = append(*list, posting{id, 1})
			}
		}
	}
	r.lengths = append(r.lengths, length)
	r.total += int(length)
}

// Frequency is the number of texts that hold term.
func (r *Ranker) Frequency(term string) int {
	if list := r.postings[term]; list != nil {
		return len(*list)
	}
	return 0
}

// Rarity is term's weight among the texts.
func (r *Ranker) Rarity(term string) float64 { return Rarity(r.Frequency(term), len(r.lengths)) }

// Scores returns every text's score for terms. A repeated term counts once.
func (r *Ranker) Scores(terms []string) []float64 {
	scores := make([]float64, len(r.lengths))
	average := float64(r.total) / float64(len(r.lengths))
	for _, term := range slices.Compact(slices.Sorted(slices.Values(terms))) {
		list := r.postings[term]
		if list == nil {
			continue
		}
		rarity := r.Rarity(term)
		for _, p := range *list {
			scores[p.id] += rarity * FullPresence * Presence(float64(p.count), float64(r.lengths[p.id])/average, 0)
		}
	}
	return scores
}

// Rank returns the texts that hold any of terms, best first.
func (r *Ranker) Rank(terms []string) []Hit { return Best(r.Scores(terms)) }

// Best orders the positive scores from the highest, and equal ones by position.
func Best(scores []float64) []Hit {
	var hits []Hit
	for id, score := range scores {
		if score > 0 {
			hits = append(hits, Hit{id, score})
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.ID-b.ID) })
	return hits
}
