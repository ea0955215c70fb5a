package extractive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/text"
)

// query is the words that say what some text is about, each with its weight.
type query struct {
	terms   []string
	weights []float64 // they add up to 1
}

// subjectTerms returns the distinct terms of s, without those that only phrase a request.
func subjectTerms(s string) (terms []string) {
	for token := range text.Tokens(s) {
		if !token.Stop && !filler()[token.Term] && !slices.Contains(terms, token.Term) {
			terms = append(terms, token.Term)
		}
	}
	return terms
}

// topicTerms also leaves out a verb that no document uses: they may well say how
// revenue is calculated without that word.
func (x *Index) topicTerms(topic string) []string {
	terms := subjectTerms(topic)
	for token := range text.Tokens(topic) {
		if strings.HasSuffix(topic[:token.End], "ed") && x.ranker.Frequency(token.Term) == 0 {
			terms = slices.DeleteFunc(terms, func(term string) bool { return term == token.Term })
		}
	}
	if len(terms) == 0 {
		return text.Keywords(topic)
	}
	return terms
}

func (x *Index) query(terms []string) query {
	q, total := query{terms: terms}, 0.0
	for _, term := range terms {
		weight := 1 + x.ranker.Rarity(term)/x.ranker.Rarity("")
		if x.ranker.Frequency(term) == 0 {
			weight = 2.5 // a word that no document uses is the best sign that they are about something else
		}
		q.weights, total = append(q.weights, weight), total+weight
	}
	for i := range q.weights {
		q.weights[i] /= total
	}
	return q
}

// share is how much of the query some terms hold, from 0 to 1.
func (q query) share(terms []string) (share float64) {
	for i, term := range q.terms {
		if slices.Contains(terms, term) {
			share += q.weights[i]
		}
	}
	return share
}

// isGlanced reports that some terms hold only one word of several, as a sentence
// on counting does of "reference counting", or none.
func (q query) isGlanced(terms []string) bool {
	held := 0
	for _, term := range q.terms {
		if slices.Contains(terms, term) {
			held++
		}
	}
	return held == 0 || held == 1 && len(q.terms) > 1
}

// match scores each part from 0 to 1, where 0 is too little of the query to bear on it.
func (x *Index) match(q query) []float64 {
	scores := make([]float64, len(x.parts))
	shares, counts := make([]float64, len(x.parts)), make([]int, len(x.parts))
	inDocument := make([]bool, len(x.documents))
	for t, term := range q.terms {
		termScores := x.ranker.Scores([]string{term})
		clear(inDocument)
		for i, score := range termScores {
			if score > 0 {
				inDocument[x.parts[i].document] = true
			}
		}
		for i, score := range termScores {
			if score > 0 {
				scores[i] += score
				shares[i] += q.weights[t]
				counts[i]++
			} else if inDocument[x.parts[i].document] {
				shares[i] += 0.3 * q.weights[t] // a document need not keep naming its subject
			}
		}
	}
	for i, share := range shares {
		if share < 0.5 && (share < 0.35 || counts[i] < 2) {
			share = 0
		}
		scores[i] *= share * share
	}
	return normalize(scores)
}

func normalize(scores []float64) []float64 {
	if len(scores) > 0 {
		if best := slices.Max(scores); best > 0 {
			for i := range scores {
				scores[i] /= best
			}
		}
	}
	return scores
}

var (
	conjunction = pattern(`(?i)\s*[,;、，]\s*(?:and |or )?|\s+(?:and|or|&|vs\.?|versus|und|et|y)\s+`)
	howTo       = pattern(`(?i)^how (?:to|(?:do|can|should) (?:I|we|you)) \S+ `)
	requestVerb = pattern(`(?i)\s(?:handles?|manages?|supports?|implements?|affects?|uses?|says? about)\s`)
	sharedTail  = pattern(`(?i)\s(?:in|of|for|on|with|under|across|at|during|work|works|differ|interact|is|are|was|were|can|should|must)\b`)
)

// facetsOf splits a topic that lists several subjects. "Retries and timeouts in
// Temporal" has the facets "Retries" and "Timeouts", in the setting "Temporal".
func facetsOf(topic string) (facets []string, setting string) {
	list := topic
	if before, after, ok := strings.Cut(topic, ": "); ok {
		setting, list = before, after
	}
	pieces := conjunction().Split(list, -1)
	for i, piece := range pieces {
		if request := howTo().FindString(piece); request != "" && subjectTerms(piece[len(request):]) != nil {
			piece, setting = piece[len(request):], setting+" "+request
		}
		piece = trimRequest(piece)
		if at := requestVerb().FindStringIndex(piece); at != nil && i == 0 {
			piece, setting = trimRequest(piece[at[1]:]), setting+" "+piece[:at[0]]
		}
		if at := sharedTail().FindStringIndex(piece); at != nil && len(pieces) > 1 && i == len(pieces)-1 {
			piece, setting = piece[:at[0]], setting+" "+piece[at[0]:]
		}
		if len(subjectTerms(piece)) > 0 {
			facets = append(facets, capitalize(piece))
		}
	}
	isClause := func(facet string) bool { return text.CountWords(facet) > 5 }
	if len(facets) < 2 || slices.ContainsFunc(facets, isClause) {
		return []string{topic}, ""
	}
	return facets, setting
}

// trimRequest drops the words around a subject: "how do retries work?" is "retries".
func trimRequest(s string) string {
	words := strings.Fields(strings.TrimRight(s, "?.!？。"))
	for len(words) > 0 && subjectTerms(words[0]) == nil {
		words = words[1:]
	}
	for len(words) > 0 && subjectTerms(words[len(words)-1]) == nil {
		words = words[:len(words)-1]
	}
	return strings.Join(words, " ")
}

// capitalize leaves alone a first word that looks like a name in code.
func capitalize(s string) string {
	word, _, _ := strings.Cut(s, " ")
	if s == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune("-'’,:", r) }) {
		return s
	}
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToTitle(first)) + s[size:]
}
