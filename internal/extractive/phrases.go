package extractive

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/text"
)

const wordEdges = `.,;:!?()"“”„«»`

// nounPhrases returns the runs of up to three content words that follow an article
// or a preposition, and of capitalised words: without a grammar, the surest signs of a noun.
func nounPhrases(s string) (phrases []string) {
	if isUnspaced(s) {
		return unspacedPhrases(s)
	}
	words := strings.Fields(s)
	capitalsOnly := isGerman(words)
	for i := 1; i < len(words); i++ {
		isName := startsUpper(words[i]) && !strings.ContainsAny(words[i-1], ".:!?")
		before := strings.ToLower(words[i-1])
		isIntroduced := !capitalsOnly && (determiners()[before] || i > 1 && vague()[before] && determiners()[strings.ToLower(words[i-2])] ||
			prepositions()[before] && !strings.HasSuffix(strings.Trim(words[i], wordEdges), "ing"))
		if !isName && !isIntroduced {
			continue
		}
		run := contentRun(words[i:], !isIntroduced || isName && i+1 < len(words) && startsUpper(words[i+1]))
		if n := len(run); n > 1 && (before == "a" || before == "an") && isPlural(run[n-1]) {
			run = run[:n-1] // "a country develops"
		}
		if len(run) > 0 && len(run) <= 3 && !strings.HasSuffix(run[len(run)-1], "ed") {
			phrases = append(phrases, strings.TrimSuffix(strings.TrimSuffix(strings.Join(run, " "), "'s"), "’s"))
		}
		i += max(len(run)-1, 0)
	}
	return phrases
}

// wordPairs yields each two content words in a row that could be a noun phrase.
func wordPairs(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		words := strings.Fields(s)
		if isUnspaced(s) || isGerman(words) {
			return
		}
		for i := range words {
			isPartOfName := i > 0 && startsUpper(words[i-1]) && startsUpper(words[i]) && !text.IsStopWord(words[i-1])
			if isPartOfName || strings.HasSuffix(words[i], "ing") && !startsUpper(words[i]) || i > 0 && beforeVerb()[words[i-1]] {
				continue
			}
			if run := contentRun(words[i:], false); len(run) >= 2 && !yield(run[0]+" "+run[1]) {
				return
			}
		}
	}
}

// isGerman reports whether words are in the language that capitalises every noun.
func isGerman(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return germanWords()[word] })
}

// contentRun returns the content words that words begin with, up to any punctuation.
func contentRun(words []string, capitalsOnly bool) (run []string) {
	for i, raw := range words {
		word := strings.TrimRight(raw, wordEdges)
		// A word that has an object is a verb.
		hasObject := i > 0 && word == raw && !startsUpper(word) && i+1 < len(words) && (determiners()[words[i+1]] ||
			isPlural(word) && !text.IsStopWord(words[i+1]) && !verbs()[words[i+1]])
		if !isContentWord(word, i > 0) || hasObject || capitalsOnly && !startsUpper(word) {
			break
		}
		if run = append(run, word); word != raw {
			break
		}
	}
	return run
}

// isPlural reports whether an English word ends like a plural, or like a singular subject's verb.
func isPlural(word string) bool {
	return len(word) > 2 && word[len(word)-1] == 's' && !strings.ContainsRune("siu", rune(word[len(word)-2])) && !startsUpper(word)
}

func startsUpper(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func isContentWord(word string, follows bool) bool {
	if len(word) < 2 || len(word) < 3 && word == strings.ToLower(word) || text.IsStopWord(word) || verbs()[word] || vague()[strings.ToLower(word)] ||
		!strings.ContainsFunc(word, unicode.IsLetter) ||
		strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !strings.ContainsRune("-_./'’", r)
		}) {
		return false
	}
	return startsUpper(word) || !strings.HasSuffix(word, "ly") && (!follows || !strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "ing"))
}

// isUnspaced reports whether s is mostly Chinese or Japanese.
func isUnspaced(s string) bool {
	count := 0
	for _, r := range s {
		if r >= 0x3000 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			count++
		}
	}
	return count*3 > utf8.RuneCountInString(s)
}

// unspacedPhrases returns the short runs of characters between particles.
func unspacedPhrases(s string) []string {
	return slices.DeleteFunc(particles().Split(s, -1), func(run string) bool {
		length := utf8.RuneCountInString(run)
		return length < 2 || length > 7
	})
}

// rarity is how well a phrase tells parts apart. A longer one tells more.
func (s *study) rarity(phrase string) (rarity float64) {
	terms := text.Terms(phrase)
	for _, term := range terms {
		rarity += s.ranker.Rarity(term) / math.Sqrt(float64(len(terms)))
	}
	return rarity
}

// overlap reports whether one phrase has all the terms of the other.
func (s *study) overlap(a, b string) bool {
	first, second := text.Terms(a), text.Terms(b)
	return s.query(first).share(second) > 0.99 || s.query(second).share(first) > 0.99
}

// isTerm reports whether a phrase is one that a reader might look up. A lone word
// must be the topic's, or a heading's, or a name that few other parts use.
func (s *study) isTerm(phrase string, parts []text.Hit) bool {
	terms := subjectTerms(phrase)
	if len(terms) != 1 {
		return len(terms) > 1
	}
	isHeading := func(hit text.Hit) bool { return sameSubject(s.parts[hit.ID].heading(), phrase) }
	return len(phrase) > 2 && (slices.Contains(s.subject.terms, terms[0]) || slices.ContainsFunc(parts, isHeading) ||
		phrase != strings.ToLower(phrase) && s.ranker.Frequency(terms[0]) <= max(3, len(s.parts)/20))
}

// keyPhrases returns the noun phrases that recur in some parts and are rare elsewhere.
func (s *study) keyPhrases(parts []text.Hit, limit int) []string {
	var phrases []string
	for _, hit := range parts {
		for _, block := range s.parts[hit.ID].blocks {
			if block.Kind == text.Paragraph || block.Kind == text.Item {
				phrases = append(phrases, nounPhrases(block.Text)...)
			}
		}
	}
	phrases = s.rankPhrases(phrases, 2)
	return phrases[:min(len(phrases), limit)]
}

// rankPhrases returns, most telling first, the distinct phrases that occur at least minCount times.
func (s *study) rankPhrases(phrases []string, minCount int) (ranked []string) {
	type tally struct {
		phrase string
		count  int
		rarity float64
	}
	var tallies []*tally
	byTerms := map[string]*tally{}
	for _, phrase := range phrases {
		key := strings.Join(text.Terms(phrase), " ")
		if byTerms[key] == nil {
			t := &tally{phrase: phrase, rarity: s.rarity(phrase)}
			byTerms[key], tallies = t, append(tallies, t)
		}
		byTerms[key].count++
	}
	score := func(t *tally) float64 { return t.rarity * math.Log1p(float64(t.count)) }
	slices.SortStableFunc(tallies, func(a, b *tally) int { return cmp.Compare(score(b), score(a)) })
	for _, t := range tallies {
		if t.count >= minCount {
			ranked = append(ranked, t.phrase)
		}
	}
	return ranked
}
