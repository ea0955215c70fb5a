package extractive

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"compendium/internal/text"
	"compendium/ledger"
)

// titleFor names a statement by its heading, its subject or its most telling
// phrases: the first of them that is not yet used and claims no figure of its own.
// A title only names things. Part of a sentence could say what the whole does not.
func (s *study) titleFor(st *statement, used []string) string {
	heading, subject := cleanHeading(s.parts[st.part].heading()), subjectOf(st.text)
	var options []string
	// A heading names a statement if it stands right above it, or shares its words.
	isRightAbove := st.opensPart && len(s.parts[st.part].trail) > 1 // a document's title names much more
	if terms := subjectTerms(heading); isGoodTitle(heading, 8) && (isRightAbove && len(terms) > 1 || s.query(terms).share(st.terms) > 0.6) {
		options = append(options, heading)
	}
	if len(subjectTerms(subject)) >= 2 {
		options = append(options, subject)
	}
	if !st.opensPart {
		slices.Reverse(options)
	}
	// A heading that a person wrote reads better than a list of phrases, even if it says less.
	if isGoodTitle(heading, 8) && len(s.parts[st.part].trail) > 1 {
		options = append(options, heading)
	}
	first := text.Sentences(st.text)[0].In(st.text)
	phrases := s.phrasesIn(st.text, st.part)
	terms := slices.DeleteFunc(slices.Clone(phrases), func(phrase string) bool {
		return !s.isTerm(phrase, []text.Hit{{ID: st.part}}) && s.parts[st.part].mentions(phrase) < 3
	})
	for _, phrases := range [][]string{terms, phrases, longWords(first)} {
		options = append(options, s.label(st, phrases, 2), s.label(st, phrases, 3))
	}
	for _, option := range options {
		isUsed := slices.ContainsFunc(used, func(other string) bool { return sameSubject(other, option) })
		if len(subjectTerms(option)) > 0 && !isUsed && ledger.MissingFigures(option, []string{st.text}) == nil {
			return capitalize(option)
		}
	}
	return first
}

// label lists a statement's most telling phrases, in its own order. It is empty if there are too few.
func (s *study) label(st *statement, phrases []string, count int) string {
	scores := make([]float64, len(phrases))
	order := make([]int, len(phrases))
	for i, phrase := range phrases {
		// The first phrase is most often the subject, and one that recurs is no passing detail.
		order[i], scores[i] = i, s.rarity(phrase)*(1+1.5/float64(1+i))*math.Log(2+float64(min(s.parts[st.part].mentions(phrase), 4)))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var chosen []int
	for _, i := range order {
		if len(chosen) < count && !slices.ContainsFunc(chosen, func(j int) bool { return s.overlap(phrases[i], phrases[j]) || runsOn(phrases[i], phrases[j]) }) {
			chosen = append(chosen, i)
		}
	}
	if len(chosen) == 0 || len(chosen) == 1 && len(subjectTerms(phrases[chosen[0]])) < 2 {
		return ""
	}
	slices.Sort(chosen)
	var names []string
	for _, i := range chosen {
		names = append(names, phrases[i])
	}
	if isUnspaced(names[0]) {
		return strings.Join(names, "、")
	}
	if len(names) == 2 {
		// "A receive from an unbuffered channel" is one name.
		_, rest, _ := strings.Cut(st.text, names[0])
		if link := linkingWords().FindString(rest); link != "" && strings.HasPrefix(rest[len(link):], names[1]) {
			return names[0] + link + names[1]
		}
	}
	return strings.Join(names, ", ")
}

// runsOn reports whether one phrase ends with the word that the other starts with.
func runsOn(a, b string) bool {
	first, second := strings.Fields(a), strings.Fields(b)
	return first[len(first)-1] == second[0] || second[len(second)-1] == first[0]
}

var linkingWords = pattern(`^ (?:of|from|in|on|for|between|and|der|des|von|für|und|de|du|del|et|y) (?:(?:an?|the|each) )?(?:single )?`)

// phrasesIn returns the noun phrases of some text in a part, in order, with the
// pairs of words that the part's document uses again: these need no article to be known.
func (s *study) phrasesIn(prose string, id int) []string {
	phrases := nounPhrases(prose)
	for pair := range wordPairs(prose) {
		if slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, pair) }) {
			continue
		}
		count := 0
		for _, p := range s.partsIn(s.parts[id].document) {
			if count += p.mentions(pair); count > 1 {
				phrases = append(phrases, pair)
				break
			}
		}
	}
	slices.SortStableFunc(phrases, func(a, b string) int { return cmp.Or(strings.Index(prose, a)-strings.Index(prose, b), len(b)-len(a)) })
	return slices.Compact(phrases)
}

// mentions counts the times that a part holds a phrase.
func (p *part) mentions(phrase string) (count int) {
	for _, block := range p.blocks {
		count += strings.Count(block.Text, phrase)
	}
	return count
}

// longWords stands in for noun phrases in a language whose signs of a noun are unknown.
func longWords(s string) (long []string) {
	for _, word := range strings.Fields(s) {
		if word = strings.Trim(word, wordEdges); len(word) > 4 && isContentWord(word, true) {
			long = append(long, word)
		}
	}
	return long
}

// introduction matches what comes before a sentence's main clause.
var introduction = pattern(`^(?:Note that |(?:Note|NOTE|Requirement \d|Warning): |(?:If|When|Whenever|While|Once|After|Before|Although|Because|Since|Unless|` +
	`For|In|On|To|By|With|Within|As|At|Unlike|Like|During|Instead of) [^,.]*, (?:then )?|\pL+ly, )`)

// subjectOf returns the words before a sentence's verb, if they are few and it can find it.
func subjectOf(sentence string) string {
	words := strings.Fields(sentence[len(introduction().FindString(sentence)):])
	for len(words) > 0 && slices.Contains([]string{"a", "an", "the", "some", "each", "many"}, strings.ToLower(words[0])) {
		words = words[1:]
	}
	end := slices.IndexFunc(words, func(word string) bool { return verbs()[word] })
	if end < 1 || end > 7 || text.IsStopWord(words[0]) || text.IsStopWord(words[end-1]) {
		return ""
	}
	subject := strings.Join(words[:end], " ")
	if strings.ContainsAny(subject, ",;:()") || strings.Contains(subject, ". ") || innerClause().MatchString(subject) {
		return ""
	}
	return subject
}

// innerClause matches what a bare noun phrase does not hold.
var innerClause = pattern(` (?:that|which|who|when|if|where|you|it|they|both|because) |(?:^|[^fnroh]) (?:the|an?) |whose|^(?:Every time|There|Getting)`)
