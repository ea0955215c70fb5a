package extractive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/text"
	"compendium/ledger"
)

const (
	minStatementWords = 7
	maxSentenceWords  = 70
	maxStatementWords = 65
	minQuality        = 0.3
)

// statement is one to three sentences in a row that can be understood alone.
type statement struct {
	text.Span // in the document's text
	part      int
	text      string
	terms     []string // distinct, without stop words
	opening   []string // the terms of its first few words, where the subject is
	defined   []string // the terms of what it defines, if anything
	opensPart bool
	quality   float64 // how well it reads out of context; about 1
}

func statementsOf(id int, p *part) (statements []*statement) {
	if slices.ContainsFunc(p.trail[1:], backMatter().MatchString) {
		return nil
	}
	afterCode := false
	for b, block := range p.blocks {
		if block.Kind != text.Paragraph && block.Kind != text.Item {
			afterCode = afterCode || block.Kind == text.Code
			continue
		}
		if capitalize(block.Text) != block.Text && b > 0 && p.blocks[b-1].Kind == text.Code {
			continue // it finishes a sentence that the code began, and goes on about that code
		}
		sentences := text.Sentences(block.Text)
		for i, span := range sentences {
			first := span.In(block.Text)
			if !isWhole(first) || leansBack().MatchString(first) {
				continue
			}
			span.End = extent(block.Text, sentences[i:])
			s := &statement{Span: text.Span{Start: block.Start + span.Start, End: block.Start + span.End}, part: id, text: span.In(block.Text)}
			if text.CountWords(s.text) < minStatementWords {
				continue
			}
			s.terms = slices.Compact(slices.Sorted(slices.Values(text.Keywords(s.text))))
			s.opening = text.Keywords(first)
			s.opening = s.opening[:min(len(s.opening), 4)]
			s.defined = definedIn(first)
			s.opensPart = b == 0 && i == 0 && !p.continued
			s.quality = qualityOf(s.text, place{
				opensPart: s.opensPart, opensBlock: i == 0, inList: block.Kind == text.Item, afterCode: afterCode,
			})
			if s.quality >= minQuality {
				statements = append(statements, s)
			}
		}
	}
	return statements
}

func definedIn(sentence string) []string {
	match := naming().FindStringSubmatch(sentence)
	if match == nil {
		match = defines().FindStringSubmatch(sentence)
	}
	if match == nil {
		return nil
	}
	return subjectTerms(match[1])
}

// extent is where a statement ends: it takes in the sentences that carry on its thought.
func extent(block string, sentences []text.Span) int {
	start, end := sentences[0].Start, sentences[0].End
	for _, span := range sentences[1:min(len(sentences), 3)] {
		next := span.In(block)
		if !isWhole(next) || text.CountWords(block[start:span.End]) > maxStatementWords ||
			!leansBack().MatchString(next) && text.CountWords(block[start:end]) >= 20 {
			break
		}
		end = span.End
	}
	return end
}

// isWhole reports whether s is a complete sentence of prose that points at nothing around it.
func isWhole(s string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(s, `"“「`))
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `"”)」`))
	firstWord, _, _ := strings.Cut(s, " ")
	startsWell := unicode.IsLetter(first) && (!unicode.IsLower(first) || capitalize(firstWord) == firstWord)
	if !startsWell || !strings.ContainsRune(".!。！।", last) || strings.HasSuffix(s, "..") || text.CountWords(s) > maxSentenceWords {
		return false
	}
	symbols := 0
	for _, r := range s {
		if strings.ContainsRune("{}[]<>=|\\$#*`", r) {
			symbols++
		}
	}
	return isBalanced(s) && symbols*25 < len(s) && !pointsAway().MatchString(s) && !ledger.HasLink(s)
}

func isBalanced(s string) bool {
	return strings.Count(s, "(") == strings.Count(s, ")") && strings.Count(s, "“") == strings.Count(s, "”") && strings.Count(s, `"`)%2 == 0
}

// place is where a sentence stands in its part.
type place struct{ opensPart, opensBlock, inList, afterCode bool }

func qualityOf(s string, at place) float64 {
	quality := 1.0
	weigh := func(applies bool, factor float64) {
		if applies {
			quality *= factor
		}
	}
	variables := usesVariable().MatchString(s)
	weigh(at.opensPart, 1.3)
	weigh(!at.opensBlock, 0.7)
	weigh(at.inList, 0.65)
	weigh(strings.HasPrefix(s, "If "), 0.75) // a special case of something said before
	weigh(at.inList && !slices.ContainsFunc(strings.Fields(s), func(word string) bool { return verbs()[word] }), 0.5)
	weigh(!at.opensBlock && addsTo().MatchString(s), 0.4)
	weigh(at.opensBlock && !at.opensPart && alsoEarly().MatchString(s), 0.25) // it adds to the paragraph before
	weigh(demonstrative().MatchString(text.Sentences(s)[0].In(s)), 0.4)
	weigh(!at.opensPart && describesOption().MatchString(s), 0.25) // only a heading right above would say which
	weigh(at.afterCode, 0.85)
	weigh(variables, 0.65)
	weigh(variables && (at.afterCode || !at.opensBlock), 0.4) // they were introduced elsewhere
	weigh(defines().MatchString(s), 1.3)
	weigh(speaksOfSelf().MatchString(s), 0.6)
	weigh(strings.HasPrefix(s, `"`) || strings.HasPrefix(s, "“"), 0.6)
	weigh(text.CountWords(s) < 12, 0.7)
	return quality
}

// likeness is the share of the shorter statement's terms that the other has too.
func likeness(a, b *statement) float64 {
	common := 0
	for _, term := range a.terms {
		if _, ok := slices.BinarySearch(b.terms, term); ok {
			common++
		}
	}
	return float64(common) / float64(max(min(len(a.terms), len(b.terms)), 1))
}
