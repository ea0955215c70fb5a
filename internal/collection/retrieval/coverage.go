package retrieval

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// Part is one thing that a question asks.
type Part struct {
	Text string
	// Query is the part within the rest of the question, and Own is the part alone.
	Query, Own *Query
}

// Parts returns the [Parts] of the question that q was parsed from.
func (q *Query) Parts(question string) (parts []Part) {
	const contextShare, pronounShare = 0.7, 1
	texts := Parts(question)
	if len(texts) == 1 {
		return []Part{{texts[0], q, q}}
	}
	for _, s := range texts {
		own := q.collection.Parse(Unquote(s))
		if len(parts) > 0 && (pronoun().MatchString(s) || own.refersTo(parts[len(parts)-1].Own, Unquote(s))) {
			// "How do I keep it fresh?" and "How does the map grow?" are about what the part before them named.
			own = own.Within(parts[len(parts)-1].Own, pronounShare)
		}
		parts = append(parts, Part{s, own.Within(q, contextShare), own})
	}
	return parts
}

// refersTo reports whether s, which q was parsed from, has a word of an earlier query after "the".
func (q *Query) refersTo(earlier *Query, s string) bool {
	return slices.ContainsFunc(q.words, func(w word) bool {
		return strings.HasSuffix(s[:w.Start], " the ") && slices.ContainsFunc(earlier.words, func(other word) bool { return other.Term == w.Term })
	})
}

// Covered reports for each part whether one of its candidates has enough of its words to
// pass for an answer, when no model can judge.
//
// One part at least must be covered within the rest of the question, since "when are they closed?"
// alone would be found anywhere. The documents are then on the subject, and the others need only their own words.
func Covered(parts []Part, candidatesOf func(part int) []Candidate) []bool {
	// These gave the fewest mistakes of both kinds, over collections of three paragraphs to 700 documents.
	const enough, enoughInContext = 0.46, 0.38
	covered, isOnSubject := make([]bool, len(parts)), false
	for i, part := range parts {
		for _, c := range candidatesOf(i) {
			own := part.Own.coverage(c.Text)
			fits := own >= enoughInContext && part.Query.coverage(c.Text) >= enough
			covered[i], isOnSubject = covered[i] || fits || own >= enough, isOnSubject || fits
		}
	}
	if !isOnSubject {
		clear(covered)
	}
	return covered
}

// coverage is how much of the query, from 0 to 1, a text's best passage holds. A word has full
// credit in the title, or in or above the passage if the text uses it often enough to mean
// it. It has part credit if the text has it only in passing, or only elsewhere.
func (q *Query) coverage(t *Text) float64 {
	const (
		passingCredit, elsewhereCredit = 0.5, 0.45
		// A text means a word that it uses once in so many.
		meantWords = 250
		// Whatever else it has, a text that lacks a name is likely to be about something else.
		missingNameShare = 0.7
		// So is one that has only one word of several, and not in its title.
		glanceShare = 0.7
	)
	passages, everywhere, total, share := make([]float64, len(t.passages)+1), 0.0, 0.0, 1.0
	isGlance := q.isGlance(func(w *word) bool { mentions, _ := t.mentionsOf(w); return mentions != nil })
	for i := range q.words {
		w := &q.words[i]
		weight := q.collection.needOf(w)
		total += weight
		weight *= 1 - w.doubt
		mentions, inTitle := t.mentionsOf(w)
		if inTitle {
			everywhere, isGlance = everywhere+weight, isGlance && w.isLight
			continue
		}
		if w.isName && mentions == nil && !t.language.CapitalisesNouns() {
			share *= 1 - (1-missingNameShare)*w.emphasis
		}
		meant := min(text.FullPresence*text.Presence(float64(len(mentions)), max(float64(t.length)/meantWords, 1), 0), 1)
		everywhere += weight * elsewhereCredit * meant
		for p := range byPassage(mentions) {
			passages[p] += weight * (passingCredit + (1-passingCredit-elsewhereCredit)*meant)
		}
	}
	if total == 0 {
		return 0
	} else if isGlance {
		share *= glanceShare
	}
	return share * (everywhere + slices.Max(passages)) / total
}

// needOf is how much an answer needs a word. It is flatter than the word's weight in ranking,
// since an answer needs the common words of a question too.
func (c *Collection) needOf(w *word) float64 {
	need := w.emphasis * math.Sqrt(w.focus) * (w.rarity/text.Rarity(0, c.live) + 0.2)
	if w.isLight {
		need /= 2
	}
	if len(w.holders) > 0 {
		return need
	}
	// That a million words lack one says much, and that a few pages do says little.
	need *= 0.85 * min(max(math.Log10(c.averageLength*float64(c.live))-2, 1.5)/4, 1)
	if w.Word == "" && utf8.RuneCountInString(w.Term) > 1 {
		return need * 0.15 // a pair of characters that may straddle two words
	}
	return need
}

// isGlance reports whether the query has several words that matter, and at most one of them is held.
func (q *Query) isGlance(isHeld func(*word) bool) bool {
	words, held := 0, 0
	for i := range q.words {
		if w := &q.words[i]; !w.isLight {
			if words++; isHeld(w) {
				held++
			}
		}
	}
	return words > 1 && held <= 1
}

// Terms is the terms of a piece of a text.
type Terms map[form]bool

// Terms returns the terms of s, which is a piece of the text.
func (t *Text) Terms(s string) Terms {
	terms := Terms{}
	for token := range t.language.Tokens(s) {
		terms[form{t.language, token.Term}], terms[form{t.language, token.Root}] = true, true
	}
	return terms
}

func (t Terms) hold(w *word) bool {
	return slices.ContainsFunc(w.forms, func(f form) bool { return t[f] })
}

// Share is how much of the query's weight, from 0 to 1, some terms hold.
func (q *Query) Share(terms Terms) (share float64) {
	for i := range q.words {
		if w := &q.words[i]; terms.hold(w) {
			share += w.weight() / q.weight()
		}
	}
	return share
}

// IsTouchedBy reports whether terms hold a word of the query that does more than phrase it, or any word if it has no such.
func (q *Query) IsTouchedBy(terms Terms) bool {
	onlyLight := !slices.ContainsFunc(q.words, func(w word) bool { return !w.isLight })
	return slices.ContainsFunc(q.words, func(w word) bool { return (onlyLight || !w.isLight) && terms.hold(&w) })
}

// Interleave merges lists by taking the next of each in turn.
func Interleave[Item any](lists [][]Item) (merged []Item) {
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, list := range lists {
			if rank < len(list) {
				merged, more = append(merged, list[rank]), true
			}
		}
	}
	return merged
}
