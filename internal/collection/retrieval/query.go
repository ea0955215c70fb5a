package retrieval

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

const (
	// lightShare is the weight of a word that only phrases a question.
	lightShare = 0.3
	// singleHanShare is less than 1 because the pairs around a character count it too.
	singleHanShare = 0.5
)

// Query is some words and what a collection knows of them. It is safe for concurrent use.
type Query struct {
	// Corrected is the query's text with its typos mended, or empty if it had none.
	Corrected string

	collection *Collection
	words      []word
	// pairs are the words that follow one another.
	pairs   [][2]int
	phrases [][]phraseWord
}

// word is one of a query's distinct words.
type word struct {
	text.Token
	forms   []form
	holders []holder
	// focus is how much the word tends to name a subject, about 1.
	rarity, focus float64
	// emphasis is how much the word counts, beside its rarity.
	emphasis float64
	// doubt is how unsure a correction of its spelling is, from 0 to 1.
	doubt                     float64
	isLight, isName, isQuoted bool
}

func (w *word) weight() float64 { return w.emphasis * w.focus * w.rarity }

// holder is a document that has a word.
type holder struct {
	document int32
	presence float32
	fields   fields
}

// phraseWord is a word and its position in its phrase.
type phraseWord struct {
	forms  []form
	offset int
}

// Unquote makes a question plain words. People quote things in questions
// without meaning that every document must have them.
func Unquote(s string) string {
	return strings.NewReplacer(`"`, " ", "“", " ", "”", " ").Replace(s)
}

// Parse reads a query: words, of which a document needs any, and "quoted phrases", of
// which it needs all. A word that no document has is replaced by a near one that some do.
func (c *Collection) Parse(s string) *Query {
	q := &Query{collection: c}
	plain := strings.NewReplacer("“", `"  `, "”", `  "`).Replace(s) // of the same length
	var quoted []text.Span
	parts, offset := strings.Split(plain, `"`), 0
	for i, part := range parts {
		// The odd parts are in quotes, except a last one whose quote never closes.
		if i%2 == 1 && i < len(parts)-1 {
			quoted = append(quoted, text.Span{Start: offset, End: offset + len(part)})
			q.addPhrase(part)
		}
		offset += len(part) + 1
	}

	tokens, forms := c.tokens(plain)
	onlyStops := !slices.ContainsFunc(tokens, func(t text.Token) bool { return !t.Stop })
	previous := -1
	for i, token := range tokens {
		within := slices.IndexFunc(quoted, func(span text.Span) bool { return span.Start <= token.Start && token.End <= span.End })
		// A phrase of stop words alone has nothing else to be scored by.
		if token.Stop && !onlyStops && (within < 0 || !slices.Contains(text.Keywords(quoted[within].In(plain)), token.Term)) {
			continue
		}
		at := slices.IndexFunc(q.words, func(w word) bool { return w.Term == token.Term })
		if at < 0 {
			w := word{Token: token, forms: forms[i], emphasis: 1, isQuoted: within >= 0, isName: isName(plain, token)}
			if w.isLight = isLight(token) && !w.isName && !w.isQuoted; w.isLight {
				w.emphasis = lightShare
			} else if first, size := utf8.DecodeRuneInString(token.Term); size == len(token.Term) && unicode.Is(unicode.Han, first) {
				w.emphasis = singleHanShare
			}
			c.find(&w)
			at, q.words = len(q.words), append(q.words, w)
		}
		if previous >= 0 && previous != at && token.Word != "" {
			q.pairs = append(q.pairs, [2]int{previous, at})
		}
		previous = at
	}
	q.correct(s)
	q.addYears()
	q.addUngrouped(s)
	return q
}

var groupedNumber = text.Pattern(`\b\d{1,3}(?:,\d{3})+\b`)

// addUngrouped lets 18,103 find 18103 as well.
func (q *Query) addUngrouped(s string) {
	for _, at := range groupedNumber().FindAllStringIndex(s, -1) {
		for _, w := range q.collection.Parse(strings.ReplaceAll(s[at[0]:at[1]], ",", "")).words {
			if w.Start, w.End = at[0], at[1]; len(w.holders) > 0 && !slices.ContainsFunc(q.words, func(had word) bool { return had.Term == w.Term }) {
				q.words = append(q.words, w)
			}
		}
	}
}

// tokens returns the tokens of s in its own language, and the forms of each in the collection's languages.
func (c *Collection) tokens(s string) (tokens []text.Token, forms [][]form) {
	tokens = slices.Collect(c.LanguageOf(s).Tokens(s))
	forms = make([][]form, len(tokens))
	for _, language := range c.languages {
		for i, token := range slices.Collect(language.Tokens(s)) {
			if forms[i] = append(forms[i], form{language, token.Term}); token.Root != "" {
				forms[i] = append(forms[i], form{language, token.Root})
			}
		}
	}
	for i, token := range tokens {
		tokens[i].Stop = token.Stop || isContracted(s, token)
	}
	return tokens, forms
}

func (q *Query) addPhrase(s string) {
	var phrase []phraseWord
	for _, language := range q.collection.languages {
		i := 0
		for offset, token := range positioned(language, s) {
			if i == len(phrase) {
				phrase = append(phrase, phraseWord{offset: offset})
			}
			phrase[i].forms = append(phrase[i].forms, form{language, token.Term})
			i++
		}
	}
	if phrase != nil {
		q.phrases = append(q.phrases, phrase)
	}
}

// find looks up the documents that have a word.
func (c *Collection) find(w *word) {
	w.holders = nil
	const mostUses = 10 // that one document counts for
	uses := 0
	for p, doc := range c.postings(w.forms) {
		presence := text.Presence(float64(p.count), float64(doc.BodyLength)/c.averageLength, float64(p.boost))
		uses += min(p.count+p.boost, mostUses)
		w.holders = append(w.holders, holder{int32(p.document), float32(presence), p.fields})
	}
	if len(w.forms) > 1 {
		// Of a word's forms in one document, the one that is used most counts.
		slices.SortStableFunc(w.holders, func(a, b holder) int {
			if a.document == b.document && a.presence > b.presence {
				return -1
			}
			return int(a.document - b.document)
		})
		w.holders = slices.CompactFunc(w.holders, func(a, b holder) bool { return a.document == b.document })
	}
	// A document repeats a word that it is about, and uses any other once or twice. Short documents cannot show that.
	const usualUses, shortWords, longWords = 3, 150, 1500
	telling := min(max((c.averageLength-shortWords)/(longWords-shortWords), 0), 1)
	w.rarity = text.Rarity(len(w.holders), c.live)
	w.focus = math.Pow(float64(uses+usualUses)/float64(len(w.holders)+1)/usualUses, telling)
}

// Within returns q with the other words of its context added. Together they count
// for share of what q's own words do, and none for more than it would alone.
func (q *Query) Within(context *Query, share float64) *Query {
	wider := *q
	wider.words, wider.pairs = slices.Clone(q.words), slices.Clone(q.pairs)
	places, added := make([]int, len(context.words)), 0.0
	for i, w := range context.words {
		if places[i] = slices.IndexFunc(q.words, func(own word) bool { return own.Term == w.Term }); places[i] < 0 {
			places[i], wider.words, added = len(wider.words), append(wider.words, w), added+w.weight()
		}
	}
	for i := len(q.words); i < len(wider.words) && len(q.words) > 0; i++ {
		wider.words[i].emphasis *= min(share*q.weight()/added, 1)
	}
	for _, pair := range context.pairs {
		if pair = [2]int{places[pair[0]], places[pair[1]]}; !slices.Contains(wider.pairs, pair) {
			wider.pairs = append(wider.pairs, pair)
		}
	}
	return &wider
}

func (q *Query) weight() (total float64) {
	for i := range q.words {
		total += q.words[i].weight()
	}
	return total
}

// Weights returns the weight of each of the query's terms in a text of some language.
func (q *Query) Weights(language text.Language) map[string]float64 {
	weights := map[string]float64{}
	for _, w := range q.words {
		for _, f := range w.forms {
			if f.language == language {
				weights[f.term] = w.weight()
			}
		}
	}
	return weights
}

// Admits reports whether s holds one of the query's phrases, if it has any.
func (q *Query) Admits(s string) bool {
	type placed struct {
		form
		position int
	}
	has := map[placed]bool{}
	for _, language := range q.collection.languages {
		for position, token := range positioned(language, s) {
			has[placed{form{language, token.Term}, position}] = true
		}
	}
	for start := range has {
		if slices.ContainsFunc(q.phrases, func(phrase []phraseWord) bool {
			return !slices.ContainsFunc(phrase, func(w phraseWord) bool {
				return !slices.ContainsFunc(w.forms, func(f form) bool { return has[placed{f, start.position + w.offset}] })
			})
		}) {
			return true
		}
	}
	return q.phrases == nil
}

// HasPhrase reports whether the query requires a phrase.
func (q *Query) HasPhrase() bool { return q.phrases != nil }
