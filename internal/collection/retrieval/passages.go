package retrieval

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"compendium/internal/base/text"
)

// Passage is a paragraph or so of a document.
type Passage struct {
	// Headings are those above it, from the outermost.
	Headings []string
	Text     string
	// Worth scales its score: 1 for prose, and less for what seldom answers anything.
	Worth float64
}

// Text is a document's passages, indexed. It is safe for concurrent use.
type Text struct {
	language text.Language
	title    map[string]bool
	mentions map[string]*[]mention
	passages []passageProfile
	length   int
}

type passageProfile struct {
	length int
	worth  float64
}

// mention is a term at a position of a passage, or in one of the headings above it.
type mention struct{ passage, position int32 }

const (
	inOwnHeading   = -1
	inOuterHeading = -2
)

// NewText indexes the passages of a document of the collection.
func (c *Collection) NewText(title string, passages []Passage) *Text {
	sample := []string{title}
	for _, passage := range passages[:min(len(passages), sampleBlocks)] {
		sample = append(sample, passage.Text)
	}
	language := c.LanguageOf(sample...)
	t := &Text{language: language, title: map[string]bool{}, mentions: map[string]*[]mention{}}
	for token := range language.Tokens(title) {
		t.title[token.Term], t.title[token.Root] = true, true
	}
	add := func(token text.Token, m mention) {
		for _, term := range [...]string{token.Term, token.Root} {
			if term == "" {
				continue
			}
			list := t.mentions[term]
			if list == nil {
				list = new([]mention)
				t.mentions[term] = list
			}
			*list = append(*list, m)
		}
	}
	for i, passage := range passages {
		profile := passageProfile{worth: passage.Worth}
		for depth, heading := range passage.Headings {
			m := mention{int32(i), inOuterHeading}
			if depth == len(passage.Headings)-1 {
				m.position = inOwnHeading
			}
			for token := range language.Tokens(heading) {
				add(token, m)
			}
		}
		for position, token := range positioned(language, passage.Text) {
			add(token, mention{int32(i), int32(position)})
			profile.length++
		}
		t.passages, t.length = append(t.passages, profile), t.length+profile.length
	}
	return t
}

// mentionsOf returns a word's mentions in order, by the form of it that has most, and whether the title has it.
func (t *Text) mentionsOf(w *word) (mentions []mention, inTitle bool) {
	for _, f := range w.forms {
		if f.language != t.language {
			continue
		}
		if list := t.mentions[f.term]; list != nil && len(*list) > len(mentions) {
			mentions = *list
		}
		inTitle = inTitle || t.title[f.term]
	}
	return mentions, inTitle
}

// Candidate is a document whose passages are to be ranked.
type Candidate struct {
	*Text
	// Score is the whole document's, on any scale.
	Score float64
	// Standing scales its passages' scores: 1, or less if it is out of date.
	Standing float64
}

// Hit is a passage of a candidate, each by its place in its list.
type Hit struct {
	Candidate, Passage int
	// Score is at most 1, and Match is the part of it that the passage's own words earn.
	Score, Match float64
}

// These weights were chosen on questions over three collections of technical documents.
const (
	// A document's score is this much its own, and the rest its best passages'. Raised to
	// documentPower, it keeps a chance match in a lesser document from beating the best one's passages.
	documentShare, documentPower = 0.65, 4.2
	// A document says what it is about at its start, so its first passages score this
	// without a word of the query, halving after openingPassages.
	openingScore, openingPassages, leastScore = 0.7, 5, 0.05
	// That holds in full for a document whose passages match this well on average. One that only touches the subject opens on another.
	wholeMatch = 0.3
	// How many uses in a passage one in its heading, or in a heading above that, is worth.
	ownHeadingBoost, outerHeadingBoost = 2.5, 0.5
	// localShare of a word's rarity is that among the candidates' passages: a word that
	// every passage on the subject has tells little, however rare it is elsewhere.
	localShare = 0.8
	// nearBonus is for two words that follow one another in the query and stand close in a passage.
	nearBonus = 0.7
	// leastLength, over the average, keeps a scrap from winning for being short.
	leastLength = 0.7
)

// Passages ranks the passages of candidates, best first. A passage counts for the query's words
// in it and in its headings, for their nearness, and for how well its document matches.
func (q *Query) Passages(candidates []Candidate) []Hit {
	matches := q.match(candidates)
	best, bestDocument := 0.0, 0.0
	for c, candidate := range candidates {
		best, bestDocument = max(best, slices.Max(append(matches[c], 0))), max(bestDocument, candidate.Score)
	}
	best, bestDocument = cmp.Or(best, 1), cmp.Or(bestDocument, 1)
	// Among a few documents, no word is rare enough to tell them apart.
	const enoughDocuments = 50
	share := documentShare * min(math.Log(float64(max(q.collection.live, 1)))/math.Log(enoughDocuments), 1)
	var hits []Hit
	top := 0.0
	for c, candidate := range candidates {
		document := share*candidate.Score/bestDocument + (1-share)*bestThree(matches[c])/best
		document = math.Pow(document, documentPower) * candidate.Standing
		opening := openingScore * min(mean(matches[c])/best/wholeMatch, 1)
		for p, profile := range candidate.passages {
			match := matches[c][p] / best
			score := document * profile.worth * (match + leastScore + opening/(1+float64(p)/openingPassages))
			hits, top = append(hits, Hit{c, p, score, match}), max(top, score)
		}
	}
	for i := range hits {
		hits[i].Score /= cmp.Or(top, 1)
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

// Best returns which of some pieces of a text matches best, or the first. A word
// counts for how seldom that text has it, and not at all if the heading above them has it already.
func (q *Query) Best(t *Text, heading string, pieces []string) int {
	scores, above := make([]float64, len(pieces)), t.Terms(heading)
	for i, piece := range pieces {
		terms := t.Terms(piece)
		for _, w := range q.words {
			if mentions, _ := t.mentionsOf(&w); terms.hold(&w) && !above.hold(&w) {
				scores[i] += w.emphasis * text.Rarity(len(mentions), len(mentions)+len(t.passages))
			}
		}
	}
	return slices.Index(scores, slices.Max(scores))
}

func mean(scores []float64) (mean float64) {
	for _, score := range scores {
		mean += score / float64(len(scores))
	}
	return mean
}

// bestThree averages the best scores, since one passage may match by chance, but seldom three.
func bestThree(scores []float64) float64 {
	s := append(slices.SortedFunc(slices.Values(scores), func(a, b float64) int { return cmp.Compare(b, a) }), 0, 0, 0)
	return (3*s[0] + 2*cmp.Or(s[1], s[0]) + cmp.Or(s[2], s[1], s[0])) / 6
}

// match returns the BM25F score of each passage of each candidate, with a bonus for words that stand together.
func (q *Query) match(candidates []Candidate) [][]float64 {
	scores, count, length := make([][]float64, len(candidates)), 0, 0
	for c, candidate := range candidates {
		scores[c] = make([]float64, len(candidate.passages))
		count, length = count+len(candidate.passages), length+candidate.length
	}
	average := max(float64(length)/float64(max(count, 1)), 1)
	weights, found := make([]float64, len(q.words)), make([][][]mention, len(q.words))
	for i := range q.words {
		w, holders := &q.words[i], 0
		found[i] = make([][]mention, len(candidates))
		for c, candidate := range candidates {
			found[i][c], _ = candidate.mentionsOf(w)
			for range byPassage(found[i][c]) {
				holders++
			}
		}
		weights[i] = w.emphasis * math.Sqrt(w.focus) * ((1-localShare)*w.rarity + localShare*text.Rarity(holders, count))
		for c, candidate := range candidates {
			for p, mentions := range byPassage(found[i][c]) {
				uses, boost := 0.0, 0.0
				for _, m := range mentions {
					switch m.position {
					case inOwnHeading:
						boost = ownHeadingBoost
					case inOuterHeading:
						boost = outerHeadingBoost
					default:
						uses++
					}
				}
				scores[c][p] += weights[i] * text.Presence(uses, max(float64(candidate.passages[p].length)/average, leastLength), boost)
			}
		}
	}
	for _, pair := range q.pairs {
		bonus := nearBonus * min(weights[pair[0]], weights[pair[1]])
		for c := range candidates {
			for p := range together(found[pair[0]][c], found[pair[1]][c]) {
				scores[c][p] += bonus
			}
		}
	}
	return scores
}

// byPassage yields each passage that has mentions, with them.
func byPassage(mentions []mention) iter.Seq2[int, []mention] {
	return func(yield func(int, []mention) bool) {
		for len(mentions) > 0 {
			n := 1
			for n < len(mentions) && mentions[n].passage == mentions[0].passage {
				n++
			}
			if !yield(int(mentions[0].passage), mentions[:n]) {
				return
			}
			mentions = mentions[n:]
		}
	}
}

// together yields each passage in which two words stand close, or share its heading.
func together(a, b []mention) iter.Seq[int] {
	const reach = 3
	return func(yield func(int) bool) {
		last := int32(-1)
		for len(a) > 0 && len(b) > 0 {
			x, y := a[0], b[0]
			isClose := min(x.position, y.position) >= 0 && max(x.position-y.position, y.position-x.position) <= reach
			if x.passage == y.passage && x.passage != last && (isClose || x.position == inOwnHeading && y.position == inOwnHeading) {
				if last = x.passage; !yield(int(last)) {
					return
				}
			}
			if cmp.Or(x.passage-y.passage, x.position-y.position) < 0 {
				a = a[1:]
			} else {
				b = b[1:]
			}
		}
	}
}
