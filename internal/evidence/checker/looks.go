package checker

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// company is the real items of a call.
type company struct {
	items    []Statement
	terms    [][]string
	language text.Language
	// spread is how much the items differ in length.
	spread float64
}

func newCompany(items []Statement) company {
	c := company{items: items}
	var texts []string
	for _, item := range items {
		c.terms, texts = append(c.terms, termsOf(item.Row+" "+item.Column+" "+item.Text)), append(texts, item.Text)
	}
	byLength := func(a, b string) int { return len(a) - len(b) }
	longest := len(slices.MaxFunc(texts, byLength))
	c.language, c.spread = text.LanguageOf(texts...), float64(max(longest-len(slices.MinFunc(texts, byLength)), longest/4, 4))/4
	return c
}

// looks is what can be seen of an item without reading its passages.
type looks struct {
	length, passages int
	// overlap is the greatest share of its words that another item has.
	overlap  float64
	language text.Language
	traits   [leansOnOthers + 1]bool
}

// The traits of an item.
const (
	inTable = iota
	hasDigits
	isNegated
	hasImplications
	sharesPassage
	sharesSource
	isPictured
	leansOnOthers
)

// looksOf describes a statement among the items, leaving out the one at skip.
func (c company) looksOf(s Statement, skip int) looks {
	l, terms := looks{length: len(s.Text), passages: len(s.Evidence), language: text.LanguageOf(s.Text)}, termsOf(s.Row+" "+s.Column+" "+s.Text)
	l.traits[inTable], l.traits[hasDigits] = s.isCell(), strings.ContainsFunc(s.Text, unicode.IsDigit)
	l.traits[hasImplications], l.traits[isPictured] = s.Implications != "", s.IsPictured()
	l.traits[isNegated], l.traits[leansOnOthers] = negation().MatchString(s.Text), !s.isCell() && leans(s.Text)
	for i, other := range c.items {
		if i == skip {
			continue
		}
		l.overlap = max(l.overlap, overlap(terms, c.terms[i]))
		for _, p := range s.Evidence {
			l.traits[sharesPassage] = l.traits[sharesPassage] || slices.ContainsFunc(other.Evidence, func(q Passage) bool { return q.Text == p.Text })
			l.traits[sharesSource] = l.traits[sharesSource] || slices.ContainsFunc(other.Evidence, func(q Passage) bool { return q.Source.URL == p.Source.URL })
		}
	}
	return l
}

// distance says how far a statement is from looking as wanted. A twin of a real item, or the only one of its kind or language, is a last resort.
func (c company) distance(s Statement, wanted looks) float64 {
	l := c.looksOf(s, -1)
	distance := math.Abs(float64(l.length-wanted.length))/c.spread + 4*math.Abs(l.overlap-wanted.overlap) + float64(max(l.passages-wanted.passages, 0))
	for i, has := range l.traits {
		if has != wanted.traits[i] {
			distance += 3
		}
	}
	if isTwin(l, wanted) {
		distance += lastResort
	}
	// A short text shows no language, and passes for English.
	isForeign := l.language != c.language && (l.language != text.English || l.length > 60)
	// Only an item that rests on a picture shows whether the judge looks.
	if isForeign || wanted.traits[isPictured] && !l.traits[isPictured] || !slices.ContainsFunc(c.items, func(item Statement) bool { return item.isCell() == s.isCell() }) {
		distance += 2 * lastResort
	}
	return distance
}

// isTwin allows for real items that resemble each other, as those about the rows of one table do.
func isTwin(l, wanted looks) bool { return l.overlap >= min(max(twinOverlap, wanted.overlap+0.1), 1) }

// padded adds passages until there are as many as a real item has: its own if it shares them with others, and else unused ones from nearby.
func (c company) padded(evidence []Passage, prose []Statement, model Statement, wanted looks) []Passage {
	own, count := evidence[0], len(model.Evidence)
	if wanted.traits[sharesPassage] {
		others := slices.DeleteFunc(slices.Clone(model.Evidence), func(p Passage) bool { return p.IsPicture() || slices.ContainsFunc(evidence, p.isSame) })
		return slices.Concat(evidence, others[:min(len(others), max(count-len(evidence), 0))])
	}
	var nearby []Passage
	for _, s := range prose {
		p := s.Evidence[0]
		isTaken := func(s Statement) bool {
			return slices.ContainsFunc(s.Evidence, func(q Passage) bool { return q.Text == p.Text })
		}
		if len(evidence) < count && p.Source.URL == own.Source.URL && !isTaken(Statement{Evidence: slices.Concat(evidence, nearby)}) && !slices.ContainsFunc(c.items, isTaken) {
			nearby = append(nearby, p)
		}
	}
	away := func(p Passage) int { return max(p.Start-own.Start, own.Start-p.Start) }
	slices.SortStableFunc(nearby, func(a, b Passage) int { return away(a) - away(b) })
	return slices.Concat(evidence, nearby[:min(len(nearby), max(count-len(evidence), 0))])
}

var leaningWord = text.Pattern(`^(?:It|Its|They|Their|This|These|That|Those|He|She|His|Her|But|And|So|However|Such|Also|Then|Thus|Otherwise|Here)\b|\b(?:I|[Ww]e|[Oo]ur|[Yy]our?|above|below)\b|: .*; .*: `)

// leans reports a sentence that cannot stand alone, or is no whole sentence.
func leans(sentence string) bool {
	first, _ := utf8.DecodeRuneInString(sentence)
	last, _ := utf8.DecodeLastRuneInString(sentence)
	return unicode.IsLower(first) || last != '.' && last != '。' || leaningWord().MatchString(sentence)
}

// termsOf leaves out numbers, since a twin differs in one.
func termsOf(s string) []string {
	terms := slices.DeleteFunc(text.Keywords(s), func(term string) bool { return unicode.IsDigit(rune(term[0])) })
	return slices.Compact(slices.Sorted(slices.Values(terms)))
}

// overlap is the share of all their terms that two statements have in common.
func overlap(a, b []string) float64 {
	shared := 0
	for _, term := range a {
		if _, found := slices.BinarySearch(b, term); found {
			shared++
		}
	}
	if len(a)+len(b) == 0 {
		return 1
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}
