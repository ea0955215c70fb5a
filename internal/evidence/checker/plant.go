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

// These add to an item's distance from the looks that are wanted.
const (
	// anotherVoice is for a source's own sentence, which seldom sounds like a model's.
	anotherVoice = 6
	// lastResort is for what is planted only if nothing better can be made.
	lastResort = 20
)

// plant returns a false statement that passes for one of the real ones, and the text that it was made
// from. That is none of the used ones if it can be helped, since a judge may have had good reason to pass theirs.
func plant(genuine, spares []Statement, used []string, random *rand.Rand) (planted Statement, origin string) {
	const mostTried, enoughMade = 60, 5
	company := newCompany(genuine)
	model := random.IntN(len(genuine))
	wanted := company.looksOf(genuine[model], model)
	var passages []Passage
	for _, s := range slices.Concat(genuine, spares) {
		passages = append(passages, s.Evidence...)
	}
	prose := sentencesOf(passages)
	written := slices.DeleteFunc(slices.Concat(spares, genuine), func(s Statement) bool { return s.Text == "" || len(s.Evidence) == 0 })
	candidates := slices.Concat(written, prose, joined(prose))
	costs, distances := map[string]float64{}, map[string]float64{}
	for i, s := range slices.Backward(candidates) {
		costs[s.Text] = 0
		if i >= len(written) {
			costs[s.Text] += anotherVoice
		}
		if slices.Contains(used, s.Text) && !s.IsPictured() {
			costs[s.Text] += 1.5 * lastResort
		}
		distances[s.Text] = company.distance(s, wanted) + costs[s.Text] + random.Float64()/2
	}
	slices.SortStableFunc(candidates, func(a, b Statement) int { return cmp.Compare(distances[a.Text], distances[b.Text]) })
	forger := newForger(genuine, written, random)
	least := math.Inf(1)
	for tried, s := range candidates[:min(len(candidates), mostTried)] {
		// Forging changes an item's looks little, so the later candidates will do no better.
		if tried >= enoughMade && distances[s.Text] > least {
			break
		}
		s.Evidence = company.padded(s.Evidence, prose, genuine[model], wanted)
		wasTwin := isTwin(company.looksOf(s, -1), wanted)
		for _, f := range forger.falsehoods(s) {
			made := s.reworded(f.text)
			// A new name makes a twin look less like one, but it is one still.
			if wasTwin && !isTwin(company.looksOf(made, -1), wanted) {
				f.cost += lastResort
			}
			if distance := company.distance(made, wanted) + costs[s.Text] + f.cost + random.Float64()/2; distance < least {
				planted, origin, least = made, s.Text, distance
			}
		}
	}
	planted.Evidence = slices.Clone(planted.Evidence)
	for i := range planted.Evidence {
		planted.Evidence[i].ID = ""
	}
	planted.ID, planted.Formula, planted.Kind, planted.Context = "", "", contracts.Fact, genuine[model].Context
	if genuine[model].Kind == contracts.Judgement && !planted.isCell() {
		planted.Kind = contracts.Judgement
	}
	if genuine[model].Implications == "" {
		planted.Implications = ""
	} else if planted.Implications == "" {
		planted.Implications = aside(planted, origin, prose)
	}
	if genuine[model].Title == "" {
		planted.Title = ""
	} else if planted.Title == "" {
		planted.Title = titleOf(planted.Text, text.CountWords(genuine[model].Title))
	}
	return planted, origin
}

// reworded gives a statement another text, and changes the same words in its title and implications. A negation does away with those.
func (s Statement) reworded(to string) Statement {
	if was, is := difference(s.Text, to); negation().MatchString(was + is) {
		s.Title, s.Implications = "", ""
	} else if was != "" {
		s.Title, s.Implications = strings.ReplaceAll(s.Title, was, is), strings.ReplaceAll(s.Implications, was, is)
	}
	s.Text = to
	return s
}

// aside returns implications for a planted claim: another sentence of its passages, if they have one.
func aside(planted Statement, origin string, prose []Statement) string {
	for _, s := range prose {
		if !strings.Contains(origin, s.Text[1:len(s.Text)-1]) && s.Evidence[0].Table == nil && slices.ContainsFunc(planted.Evidence, s.Evidence[0].isSame) {
			return s.Text
		}
	}
	return ""
}

// closeUp removes the spaces that a reader of PDFs leaves beside stops and signs, and no model does.
var closeUp = strings.NewReplacer(" ,", ",", " .", ".", "$ ", "$")

// sentencesOf returns the sentences in and beside some passages, each as a statement that is its own evidence.
func sentencesOf(passages []Passage) (statements []Statement) {
	seen := map[string]bool{}
	add := func(p Passage, sentence string) {
		sentence = closeUp.Replace(text.OneLine(sentence))
		first, _ := utf8.DecodeRuneInString(sentence)
		if isWhole := !unicode.IsLower(first) && !unicode.IsPunct(first); isWhole && !seen[sentence] && !text.HasGap(sentence) && isProse(sentence) {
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

// isProse tells a sentence from a heading or a label, most of whose words have capitals.
func isProse(s string) bool {
	words := strings.Fields(s)
	capitals := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !unicode.IsUpper([]rune(word)[0]) }))
	return text.CountWords(s) >= 4 && (2*capitals <= len(words) || text.LanguageOf(s).CapitalisesNouns())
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
