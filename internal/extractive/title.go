package extractive

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"compendium/internal/text"
	"compendium/ledger"
)

// titleFor names a statement by the first of these that is not yet used and claims
// no figure of its own: the label that it opens with, its heading, its subject, or
// its most telling phrase. Failing those it repeats its heading, which reads better
// than any list of words. A title only names things: part of a sentence could say
// what the whole does not.
func (s *study) titleFor(st *statement, section string, used []string) string {
	heading, subject := cleanHeading(s.parts[st.part].heading()), subjectOf(st.text)
	hasHeading := len(s.parts[st.part].trail) > 1 // a document's title names much more
	var options []string
	// A heading names a statement if it stands right above it, or shares its words.
	if terms := subjectTerms(heading); isGoodTitle(heading, 8) && (st.opensPart && hasHeading && len(terms) > 1 || s.query(terms).share(st.terms) > 0.6) {
		options = append(options, heading)
	}
	if len(subjectTerms(subject)) >= 2 {
		options = append(options, subject)
	}
	if !st.opensPart {
		slices.Reverse(options)
	}
	options = slices.Insert(options, 0, labelOf(st.text))
	// A heading that a person wrote reads better than a phrase, even if it says less.
	if isGoodTitle(heading, 8) && hasHeading {
		options = append(options, heading)
	}
	claimsNothing := func(title string) bool {
		return len(subjectTerms(title)) > 0 && ledger.MissingFigures(title, []string{st.text}) == nil && !ledger.HasLink(title)
	}
	isFree := func(title string) bool {
		return claimsNothing(title) && !slices.ContainsFunc(used, func(other string) bool { return sameSubject(other, title) })
	}
	if !slices.ContainsFunc(options, isFree) {
		options = s.names(st) // only now, since it reads the whole document
	}
	switch i := slices.IndexFunc(options, isFree); {
	case i >= 0:
		return capitalize(options[i])
	case hasHeading && heading != section && isGoodTitle(heading, 12) && claimsNothing(heading):
		return capitalize(heading)
	case claimsNothing(section):
		return section
	}
	return text.Sentences(st.text)[0].In(st.text)
}

// label matches the name before a definition: "Overhead: it is…" or "timeout {number} The…".
var label = pattern(`^([\pL\d_.-]+(?: [\pL\d_-]+){0,2})(?:: | \{)`)

func labelOf(statement string) string {
	match := label().FindStringSubmatch(statement)
	if match == nil || plainHeading().MatchString(match[1]) || slices.ContainsFunc(strings.Fields(match[1]), func(word string) bool { return !isContentWord(word, false) }) {
		return ""
	}
	return match[1]
}

// names returns, most telling first, a statement's phrases that can stand as a
// title: those of several words, not just the topic's, that its document uses
// again. One that is used once is as often a verb and its object.
func (s *study) names(st *statement) []string {
	var names []string
	scores := map[string]float64{}
	phrases := s.phrasesIn(st.text, st.part)
	for i, phrase := range phrases {
		mentions := s.mentions(phrase, st.part)
		// The first phrase is most often the subject, and one that recurs is no passing detail.
		score := s.rarity(phrase) * (1 + 1.5/float64(1+i)) * math.Log(2+float64(mentions))
		// "A receive from an unbuffered channel" is one name.
		before, rest, _ := strings.Cut(st.text, phrase)
		isIdiom := strings.HasSuffix(before, " in ") // "in advance of"
		if link := linkingWords().FindString(rest); link != "" && !isIdiom && i+1 < len(phrases) && strings.HasPrefix(rest[len(link):], phrases[i+1]) {
			phrase += link + phrases[i+1]
		} else if mentions < 2 && !isUnspaced(phrase) {
			continue
		}
		terms := subjectTerms(phrase)
		if len(terms) > 1 && s.query(terms).share(s.subject.terms) < 0.99 && scores[phrase] == 0 {
			names, scores[phrase] = append(names, phrase), score
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return names
}

var linkingWords = pattern(`^ (?:of|from|in|on|for|and|der|des|von|für|und|de|du|del|et|y) (?:(?:an?|the|each) )?(?:single )?`)

// phrasesIn returns the noun phrases of some text in a part, in order, with the
// pairs of words that the part's document uses again: these need no article to be known.
func (s *study) phrasesIn(prose string, id int) []string {
	phrases := nounPhrases(prose)
	for pair := range wordPairs(prose) {
		if slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, pair) }) {
			continue
		}
		if s.mentions(pair, id) > 1 {
			phrases = append(phrases, pair)
		}
	}
	slices.SortStableFunc(phrases, func(a, b string) int { return cmp.Or(strings.Index(prose, a)-strings.Index(prose, b), len(b)-len(a)) })
	return slices.Compact(phrases)
}

// mentions counts, up to a few, the times that a part's document holds a phrase.
func (s *study) mentions(phrase string, id int) (count int) {
	const enough = 4
	for _, p := range s.partsIn(s.parts[id].document) {
		for _, block := range p.blocks {
			if count += strings.Count(block.Text, phrase); count >= enough {
				return enough
			}
		}
	}
	return count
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
