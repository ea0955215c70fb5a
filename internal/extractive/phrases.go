package extractive

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"compendium/internal/text"
	"compendium/ledger"
)

// titleFor names a statement by its heading, its subject or its first words:
// the first of them that is not yet used and claims no figure of its own.
func (s *study) titleFor(st *statement, used []string) string {
	heading, subject := cleanHeading(s.parts[st.part].heading()), subjectOf(st.text)
	var options []string
	// A heading names a statement if it stands right above it, or shares its words.
	if terms := subjectTerms(heading); isGoodTitle(heading, 8) && (st.opensPart && len(terms) > 1 || s.query(terms).share(st.terms) > 0.6) {
		options = append(options, heading)
	}
	if len(subjectTerms(subject)) >= 2 {
		options = append(options, subject)
	}
	if !st.opensPart {
		slices.Reverse(options)
	}
	for _, option := range append(options, headline(st.text, 10), headline(st.text, 20)) {
		isUsed := slices.ContainsFunc(used, func(other string) bool { return sameSubject(other, option) })
		if !isUsed && ledger.MissingFigures(option, []string{st.text}) == nil {
			return capitalize(option)
		}
	}
	return st.text
}

// introduction matches what comes before a sentence's main clause.
var introduction = pattern(`^(?:Note that |(?:Note|Requirement \d|Warning): |(?:If|When|Whenever|While|Once|After|Before|Although|Because|Since|Unless|` +
	`For|In|On|To|By|With|Within|As|At|Unlike|Like|During|Instead of) [^,.]*, (?:then )?|\pL+ly, )`)

// subjectOf returns the words before a sentence's verb, if they are few and it can find it.
func subjectOf(sentence string) string {
	words := strings.Fields(sentence[len(introduction().FindString(sentence)):])
	for len(words) > 0 && slices.Contains([]string{"a", "an", "the"}, strings.ToLower(words[0])) {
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

// headline is a sentence's main clause, cut short before a joining word if it has more than limit words.
func headline(s string, limit int) string {
	s = text.Sentences(s)[0].In(s)
	if rest := s[len(introduction().FindString(s)):]; rest != s && text.CountWords(rest) >= 4 && !leansBack().MatchString(capitalize(rest)) &&
		!isCondition().MatchString(s) && !strings.Contains(rest[:min(len(rest), 30)], ",") {
		s = rest
	}
	if text.CountWords(s) <= limit {
		return strings.TrimRight(s, ".。")
	}
	end, atJoin := 0, false
	for i, r := range s {
		count := text.CountWords(s[:i])
		if count > limit && end > 0 {
			break
		}
		previous := s[strings.LastIndexByte(s[:i], ' ')+1 : i]
		next, _, _ := strings.Cut(strings.TrimPrefix(s[i:], " "), " ")
		switch {
		case count < 4 || !isBalanced(s[:i]):
		case r == ' ' && strings.TrimRight(previous, ",;:") != previous, strings.ContainsRune("，；：", r):
			end, atJoin = i, true
		case r == ' ' && (text.IsStopWord(previous) || verbs()[previous]):
		case r == ' ' && joiners()[next]:
			end, atJoin = i, true
		case !atJoin && (r == ' ' || unicode.Is(unicode.Han, r)):
			end = i
		}
	}
	if end == 0 {
		return s
	}
	return strings.TrimRight(s[:end], ",;:") + "…"
}

var (
	isCondition = pattern(`^(?:If|When|Whenever|Unless|Once|After|Before|To) `)
	joiners     = words(`and or but that which when where while if unless because as so by for from in on at with within without under through to before after than`)
)

// nounPhrases returns the runs of up to three content words that follow an
// article, and of capitalised words: without a grammar, the surest signs of a noun.
func nounPhrases(s string) (phrases []string) {
	words := strings.Fields(s)
	for i := 1; i < len(words); i++ {
		isName := unicode.IsUpper([]rune(words[i])[0]) && !strings.ContainsAny(words[i-1], ".:!?")
		afterArticle := determiners()[strings.ToLower(words[i-1])]
		if !isName && !afterArticle {
			continue
		}
		var run []string
		for _, raw := range words[i:] {
			word := strings.TrimRight(raw, `.,;:!?)"”`)
			if !isContentWord(word, len(run) > 0) || !afterArticle && !unicode.IsUpper([]rune(word)[0]) {
				break
			}
			if run = append(run, word); word != raw {
				break
			}
		}
		if len(run) > 0 && len(run) <= 3 && !strings.HasSuffix(run[len(run)-1], "ed") {
			phrases = append(phrases, strings.TrimSuffix(strings.TrimSuffix(strings.Join(run, " "), "'s"), "’s"))
		}
		i += len(run)
	}
	return phrases
}

func isContentWord(word string, follows bool) bool {
	if len(word) < 3 && word == strings.ToLower(word) || text.IsStopWord(word) || verbs()[word] || vague()[strings.ToLower(word)] ||
		strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-_.'’", r) }) {
		return false
	}
	return !strings.HasSuffix(word, "ly") && (!follows || !strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "ing"))
}

var vague = words(`one two three four five first second last next new given single specific particular certain several many few
	number way case thing things time lot set kind part example use fact end following corresponding respective entire whole`)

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
		terms := text.Terms(phrase)
		key := strings.Join(terms, " ")
		if byTerms[key] == nil {
			t := &tally{phrase: phrase}
			for _, term := range terms {
				t.rarity += s.ranker.Rarity(term) / math.Sqrt(float64(len(terms)))
			}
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
