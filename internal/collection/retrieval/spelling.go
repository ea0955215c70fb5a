package retrieval

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// What each slip of the fingers costs. Any other wrong or extra letter costs 1.
const (
	swapCost    = 0.6 // of two neighbours, or between a single and a double letter
	missingCost = 0.8 // also of a wrong or extra vowel
)

const (
	// mostTypos keeps text on another subject, or in another language, from being read as typos.
	mostTypos = 5
	// fewWords are too few to tell whether a correction fits.
	fewWords = 3
	// correctedShare lets the words that were typed exactly win.
	correctedShare = 0.8
)

// correct replaces each plain word that no document has by the nearest that some do. S is the query's text.
func (q *Query) correct(s string) {
	var unknown []int
	for i, w := range q.words {
		if len(w.holders) == 0 && !w.isLight {
			unknown = append(unknown, i)
		}
	}
	if len(unknown) == 0 || len(unknown) > mostTypos {
		return
	}
	typed, spellings := slices.Clone(q.words), map[int]string{}
	for _, i := range unknown {
		if w := &q.words[i]; !w.isQuoted && mostCost(w.Word) > 0 && !isIdentifier(s, w.Token) && !isAcronym(s[w.Start:w.End]) {
			spellings[i] = q.collection.mend(w)
		}
	}
	// A rightly spelt word on another subject is often one letter from some word of the documents.
	// So a doubtful correction stands only if no word is left unknown, and it fits the others.
	isForeign := slices.ContainsFunc(unknown, func(i int) bool { return spellings[i] == "" })
	var corrected strings.Builder
	copied, best := 0, sync.OnceValue(func() int32 { return int32(text.Best(q.withoutPhrases().Documents())[0].ID) })
	for _, i := range unknown {
		w := q.words[i]
		isInBest := func(h holder) bool { return h.document == best() && h.presence > 0.5 }
		if spellings[i] == "" || w.doubt > 0 && (isForeign || len(q.words) > fewWords && !slices.ContainsFunc(w.holders, isInBest)) {
			q.words[i] = typed[i]
			continue
		}
		corrected.WriteString(s[copied:w.Start] + spellings[i])
		copied = w.End
	}
	if copied > 0 {
		q.Corrected = corrected.String() + s[copied:]
	}
}

func (q *Query) withoutPhrases() *Query { return &Query{collection: q.collection, words: q.words} }

// mend makes w the nearest word that some document has, and returns its spelling, or "" if there is none.
func (c *Collection) mend(w *word) string {
	for _, near := range c.near(w.Word) {
		mended := *w
		tokens, forms := c.tokens(near.word)
		mended.forms = slices.Concat(forms...)
		for _, language := range c.languages {
			if f := (form{language, near.term}); !slices.Contains(mended.forms, f) {
				mended.forms = append(mended.forms, f)
			}
		}
		// "Withuot" is a slip for a stop word, but "dose" need not be.
		isStop := len(tokens) == 0 || tokens[0].Stop
		if c.find(&mended); len(mended.holders) > 0 && (!isStop || len(w.Word) > 5) {
			mended.emphasis, mended.doubt = correctedShare, min(max(near.cost-swapCost, 0), 1)
			if mended.isLight = isStop || isLight(tokens[0]); mended.isLight {
				mended.emphasis *= lightShare
			}
			*w = mended
			return near.word
		}
	}
	return ""
}

func isAcronym(word string) bool {
	return len(word) <= 5 && word == strings.ToUpper(word) && word != strings.ToLower(word)
}

// mostCost is how far a word may be from its correction. A short word is near too many others.
func mostCost(word string) float64 {
	switch letters := utf8.RuneCountInString(word); {
	case letters < 4 || letters > 40 || strings.ContainsFunc(word, unicode.IsDigit):
		return 0
	case letters == 4:
		return missingCost
	case letters < 8:
		return 1
	}
	return 2 * missingCost
}

// nearWord is a word of the documents that a typo may stand for.
type nearWord struct {
	word, term string
	cost       float64
	holders    int
}

// near returns the likeliest corrections first. It looks only at words that begin as
// the typo does, or would with its first letter dropped or swapped, to read little of the dictionary.
func (c *Collection) near(typo string) (found []nearWord) {
	typed, limit := []rune(typo), mostCost(typo)
	letters, mostEdits := letterSet([]byte(typo)), int(limit/swapCost)
	prefixes := []string{string(typed[0])}
	if typed[1] != typed[0] {
		prefixes = slices.Compact(append(prefixes, string([]rune{typed[1], typed[0]}), string(typed[1:3])))
	}
	for _, v := range c.views {
		for _, prefix := range prefixes {
			for e := range v.entries(prefix) {
				for word := range bytes.SplitSeq(e.words, []byte{' '}) {
					if gap := utf8.RuneCount(word) - len(typed); max(gap, -gap) > mostEdits || bits.OnesCount64(letters^letterSet(word)) > 2*mostEdits {
						continue
					}
					cost := typoCost(typed, bytes.Runes(word))
					if cost > limit+1e-9 || bytes.ContainsFunc(word, unicode.IsDigit) {
						continue
					}
					at := slices.IndexFunc(found, func(n nearWord) bool { return n.word == string(word) })
					if at < 0 {
						at, found = len(found), append(found, nearWord{word: string(word), term: string(e.term), cost: cost})
					}
					found[at].holders += e.holders
				}
			}
		}
	}
	// A word that is ten times as common is worth about a sixth of a slip.
	unlikeliness := func(n nearWord) float64 { return n.cost - math.Log10(float64(n.holders))/6 }
	slices.SortFunc(found, func(a, b nearWord) int {
		return cmp.Or(cmp.Compare(unlikeliness(a), unlikeliness(b)), strings.Compare(a.word, b.word))
	})
	return found
}

// letterSet is a quick sketch of a word: one edit changes at most two of its bits.
func letterSet(word []byte) (set uint64) {
	for _, r := range string(word) {
		set |= 1 << (r % 64)
	}
	return set
}

// typoCost is the edit distance from meant to typed, with likely slips made cheap.
func typoCost(typed, meant []rune) float64 {
	isVowel := func(r rune) bool { return strings.ContainsRune("aeiouy", r) }
	cheapest := func(isDouble, isLikely bool) float64 {
		switch {
		case isDouble:
			return swapCost
		case isLikely:
			return missingCost
		}
		return 1
	}
	width := len(meant) + 1
	costs := make([]float64, (len(typed)+1)*width)
	for at := 1; at < len(costs); at++ {
		i, j, best := at/width, at%width, math.Inf(1)
		if i > 0 { // an extra letter
			best = costs[at-width] + cheapest(i > 1 && typed[i-1] == typed[i-2], isVowel(typed[i-1]))
		}
		if j > 0 { // a missing letter
			best = min(best, costs[at-1]+cheapest(j > 1 && meant[j-1] == meant[j-2], true))
		}
		if i > 0 && j > 0 {
			a, b := typed[i-1], meant[j-1]
			if best = min(best, costs[at-width-1]+cheapest(false, isVowel(a) && isVowel(b))); a == b {
				best = min(best, costs[at-width-1])
			}
			if i > 1 && j > 1 && a == meant[j-2] && b == typed[i-2] {
				best = min(best, costs[at-2*width-2]+swapCost)
			}
		}
		costs[at] = best
	}
	return costs[len(costs)-1]
}
