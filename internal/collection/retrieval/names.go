package retrieval

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
)

var (
	year = text.Pattern(`\b(?:19|20)\d\d\b`)
	// gluedYear matches a year that is written as one word with something else: Q32018, 2023Q2 or FY22.
	gluedYear = text.Pattern(`^(\pL+\d?)((?:19|20)\d\d)$|^((?:19|20)\d\d)(\pL.*)$|^(\pL{2,})(\d\d)$`)
)

// unglue returns the parts of a word that has a year in it, with the year in full, or else "".
func unglue(word string) string {
	parts := gluedYear().FindStringSubmatch(word)
	if parts == nil {
		return ""
	} else if parts[6] != "" {
		parts[6] = "20" + parts[6]
	}
	return strings.Join(parts[1:], " ")
}

// FileName returns the words that a path stands for. A year is parted from what it is glued to, and words that
// are run together are parted as the document's opening writes them. Its date gives the year if the path has none.
func FileName(path, date, opening string) string {
	tokens := slices.Collect(text.Tokens(path))
	// Only a word that is part of the path matters. An empty token stands for each run of others.
	said, name := []text.Token{{}}, path
	for token := range text.Tokens(opening) {
		if slices.ContainsFunc(tokens, func(t text.Token) bool { return strings.Contains(t.Word, token.Word) }) {
			said = append(said, token)
		} else if said[len(said)-1].Word != "" {
			said = append(said, text.Token{})
		}
	}
	for _, token := range tokens {
		name += " " + unglue(token.Word)
		for start := range said {
			rest, end := token.Word, start
			for ; end < len(said) && said[end].Word != "" && strings.HasPrefix(rest, said[end].Word); end++ {
				rest = rest[len(said[end].Word):]
			}
			if rest == "" && end > start+1 {
				name += " " + opening[said[start].Start:said[end-1].End]
				break
			}
		}
	}
	if !year().MatchString(strings.ReplaceAll(name, "_", " ")) {
		name += " " + year().FindString(date)
	}
	return name
}

// addYears adds the parts of each word that has a year in it, if some document's name or opening has that year.
// The whole word then counts for little, since it is only one way to write them.
func (q *Query) addYears() {
	for i, whole := range q.words {
		glued := unglue(whole.Word)
		if glued == "" {
			continue
		}
		parts := q.collection.Parse(glued).words
		if !slices.ContainsFunc(parts, func(w word) bool { return year().MatchString(w.Term) && w.holdersIn(inOpening) > 0 }) {
			continue
		}
		q.words[i].emphasis, q.words[i].isLight = lightShare*lightShare, true
		for _, part := range parts {
			part.Start, part.End = whole.Start, whole.End
			if strings.ContainsAny(part.Term, digits) && !slices.ContainsFunc(q.words, func(w word) bool { return w.Term == part.Term }) {
				q.words = append(q.words, part)
			}
		}
	}
}

const digits = "0123456789"

func (w *word) holdersIn(field fields) (count int) {
	for _, h := range w.holders {
		if h.fields&field != 0 {
			count++
		}
	}
	return count
}

// identifies reports whether a word is written as a name, or is a code or a number too long to be a mere count.
func (w *word) identifies() bool {
	return w.isName || strings.ContainsAny(w.Term, digits) && (len(w.Term) > 2 || strings.Trim(w.Term, digits) != "")
}

// Named returns how well each document's file name and opening fit the query, on the scale of [Query.Documents].
// A word counts for how few names or openings have it, since long documents all mention the same years and firms.
func (q *Query) Named() []float64 {
	const nameBonus, openingBonus, plainShare, earlierShare = 3, 0.5, 0.3, 0.5
	scores, field := make([]float64, q.collection.size), q.nameField()
	for _, w := range q.words {
		if !w.identifies() {
			w.emphasis *= plainShare
		}
		// A document tells of the years before its own, so the latest year in a question is the one to look for.
		if year().MatchString(w.Term) && slices.ContainsFunc(q.words, func(other word) bool { return year().MatchString(other.Term) && other.Term > w.Term }) {
			w.emphasis *= earlierShare
		}
		name, opening := text.Rarity(w.holdersIn(field), q.collection.live), text.Rarity(w.holdersIn(inOpening), q.collection.live)
		for _, h := range w.holders {
			if h.fields&field != 0 && (field == inFileName || w.identifies()) {
				scores[h.document] += w.emphasis * nameBonus * name
			}
			if h.fields&inOpening != 0 {
				scores[h.document] += w.emphasis * openingBonus * opening
			}
		}
	}
	return scores
}

// nameField is where the query's words name a document. That is its file's name if most documents that open with
// one of those names or years are called by it too. Among long scans that have only numbers, the openings must tell.
func (q *Query) nameField() fields {
	const longDocument = 50 * openingWords
	if q.collection.averageLength < longDocument || slices.ContainsFunc(q.words, func(w word) bool { return w.identifies() && 2*w.holdersIn(inFileName) > w.holdersIn(inOpening) }) {
		return inFileName
	}
	return inOpening
}

// names reports whether a document is named by the word.
func (w *word) names(document int, field fields) bool {
	return slices.ContainsFunc(w.holders, func(h holder) bool { return int(h.document) == document && h.fields&field != 0 })
}

// Inside returns the query for ranking a document's passages. Words of its file name count for little, since they tell no passage from another.
func (q *Query) Inside(document int) *Query {
	inside := *q
	inside.words = slices.Clone(q.words)
	for i, w := range q.words {
		if w.names(document, inFileName) {
			inside.words[i].emphasis *= lightShare
		}
	}
	return &inside
}

// Prefers reports whether the query names one document in every way that it names another, and in more: the firm and the year, and not the firm alone.
func (q *Query) Prefers(one, other int) bool {
	field := q.nameField()
	only := func(a, b int) bool {
		return slices.ContainsFunc(q.words, func(w word) bool { return w.identifies() && w.names(a, field) && !w.names(b, field) })
	}
	return only(one, other) && !only(other, one)
}
