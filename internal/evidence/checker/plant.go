package checker

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// A verdict is worth only as much as its judge, and the planted item is how that is known. It
// must take reading the passages to find it. So it is made from a statement that is not in the
// call, and of all that could be made, it is the one that looks most like a real item drawn at random.

// twinOverlap is the share of their words from which two statements read as one.
const twinOverlap = 0.6

// lastResort is the distance of an item that is planted only if nothing better can be made.
const lastResort = 20

// plant returns a false statement that passes for one of the real ones, and the text that it was made
// from. That is none of the used ones if it can be helped, since a judge may have had good reason to pass theirs.
func plant(real, spares []Statement, used []string, random *rand.Rand) (planted Statement, origin string) {
	const mostTried = 60
	company := newCompany(real)
	model := random.IntN(len(real))
	wanted := company.looksOf(real[model], model)
	var passages []Passage
	for _, s := range slices.Concat(real, spares) {
		passages = append(passages, s.Evidence...)
	}
	prose := sentencesOf(passages)
	candidates := slices.Concat(spares, prose, joined(prose), real)
	candidates = slices.DeleteFunc(candidates, func(s Statement) bool { return s.Text == "" || len(s.Evidence) == 0 })
	distances := make(map[string]float64, len(candidates))
	for _, s := range candidates {
		distances[s.Text] = company.distance(s, wanted) + random.Float64()/2
	}
	slices.SortStableFunc(candidates, func(a, b Statement) int { return cmp.Compare(distances[a.Text], distances[b.Text]) })
	forger := newForger(real, candidates, random)
	least := math.Inf(1)
	for _, s := range candidates[:min(len(candidates), mostTried)] {
		s.Evidence = company.padded(s.Evidence, prose, real[model], wanted)
		for _, f := range forger.falsehoods(s) {
			made := s
			if made.Text = f.text; slices.Contains(used, s.Text) {
				f.cost += 1.25 * lastResort
			}
			// A new name makes a twin look less like one, but it is one still.
			if isTwin(company.looksOf(s, -1), wanted) && !isTwin(company.looksOf(made, -1), wanted) {
				f.cost += lastResort
			}
			if distance := company.distance(made, wanted) + f.cost + random.Float64()/2; distance < least {
				planted, origin, least = made, s.Text, distance
			}
		}
	}
	planted.ID, planted.Formula, planted.Kind, planted.Title = "", "", contracts.Fact, ""
	if real[model].Kind == contracts.Judgement && !planted.isCell() {
		planted.Kind = contracts.Judgement
	}
	if real[model].Implications == "" {
		planted.Implications = ""
	} else if planted.Implications == "" {
		planted.Implications = aside(planted, origin, prose, real[model])
	}
	if real[model].Title != "" {
		planted.Title = titleOf(planted.Text, text.CountWords(real[model].Title))
	}
	return planted, origin
}

// aside returns implications for a planted claim: another sentence of its passages or, failing that, those of a real item.
func aside(planted Statement, origin string, prose []Statement, model Statement) string {
	for _, s := range prose {
		if !strings.Contains(origin, s.Text[1:len(s.Text)-1]) && s.Evidence[0].Table == nil && slices.ContainsFunc(planted.Evidence, s.Evidence[0].isSame) {
			return s.Text
		}
	}
	return model.Implications
}

// sentencesOf returns the sentences in and beside some passages, each as a statement that is its own evidence.
func sentencesOf(passages []Passage) (statements []Statement) {
	seen := map[string]bool{}
	add := func(p Passage, sentence string) {
		// A reader of PDFs leaves spaces before stops, as no model does.
		sentence = strings.NewReplacer(" ,", ",", " .", ".", "$ ", "$").Replace(text.OneLine(sentence))
		first, _ := utf8.DecodeRuneInString(sentence)
		if isWhole := !unicode.IsLower(first) && !unicode.IsPunct(first); isWhole && !seen[sentence] && !text.HasGap(sentence) && text.CountWords(sentence) >= 4 {
			seen[sentence], statements = true, append(statements, Statement{Text: sentence, Evidence: []Passage{p}})
		}
	}
	for _, p := range passages {
		if p.Table != nil {
			for _, row := range p.Table.Rows {
				add(p, contracts.QuotedTable{Header: p.Table.Header, Rows: [][]string{row}}.InWords())
			}
			continue
		}
		for _, span := range text.Sentences(p.Text) {
			add(p, span.In(p.Text))
		}
	}
	for _, p := range passages {
		beside := Passage{Source: p.Source, Heading: p.Heading, Page: p.Page, Setting: contracts.Setting{Place: p.Place}}
		beside.Start, beside.Text = p.Start-len(p.Before), p.Before
		add(beside, beside.Text)
		beside.Start, beside.Text = p.Start+len(p.Text), p.After
		add(beside, beside.Text)
	}
	return statements
}

// joined makes one sentence of each two that follow each other, since a model's claims are often longer than its source's sentences.
func joined(prose []Statement) (statements []Statement) {
	for i := 1; i < len(prose); i++ {
		a, b := prose[i-1], prose[i]
		opening, _, _ := strings.Cut(b.Text, " ")
		if a.Evidence[0].Source.URL == b.Evidence[0].Source.URL && !leans(a.Text) && !leans(b.Text) && text.IsStopWord(opening) && text.LanguageOf(a.Text+b.Text) == text.English {
			both := strings.TrimSuffix(a.Text, ".") + ", and " + strings.ToLower(opening) + b.Text[len(opening):]
			statements = append(statements, Statement{Text: both, Evidence: slices.Concat(a.Evidence, b.Evidence)})
		}
	}
	return statements
}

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
	sharesPassage
	sharesSource
	leansOnOthers
)

// looksOf describes a statement among the items, leaving out the one at skip.
func (c company) looksOf(s Statement, skip int) looks {
	l, terms := looks{length: len(s.Text), passages: len(s.Evidence), language: text.LanguageOf(s.Text)}, termsOf(s.Row+" "+s.Column+" "+s.Text)
	l.traits[inTable], l.traits[hasDigits] = s.isCell(), strings.ContainsFunc(s.Text, unicode.IsDigit)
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
			distance += 1.5
		}
	}
	if isTwin(l, wanted) {
		distance += lastResort
	}
	// A short text shows no language, and passes for English.
	isForeign := l.language != c.language && (l.language != text.English || l.length > 60)
	if isForeign || !slices.ContainsFunc(c.items, func(item Statement) bool { return item.isCell() == s.isCell() }) {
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
		others := slices.DeleteFunc(slices.Clone(model.Evidence), func(p Passage) bool { return slices.ContainsFunc(evidence, p.isSame) })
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

// titleOf returns the run of about so many words of a sentence that says the most.
func titleOf(sentence string, length int) string {
	words := strings.Fields(sentence)
	length = min(max(length, 2), len(words))
	best, most := words[:length], -1
	for start := 0; start+length <= len(words); start++ {
		run := words[start : start+length]
		telling := len(termsOf(strings.Join(run, " ")))
		if isWhole := !text.IsStopWord(run[0]) && !text.IsStopWord(run[length-1]) && !strings.ContainsAny(strings.Join(run[:length-1], ""), ",;:()"); isWhole && telling > most {
			best, most = run, telling
		}
	}
	title := strings.TrimRight(strings.Join(best, " "), ".,;:。")
	first, size := utf8.DecodeRuneInString(title)
	return string(unicode.ToUpper(first)) + title[size:]
}
