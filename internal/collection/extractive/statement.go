package extractive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/ledger"
)

const (
	minStatementWords   = 7
	usualStatementWords = 32
	maxSentenceWords    = 70
	maxStatementWords   = 65
	minQuality          = 0.3
	fragmentQuality     = 0.8
	maxFragmentBytes    = passageBytes
)

// statement is one to three sentences in a row that can be understood alone, or a table's row.
type statement struct {
	located
	text.Span // in the document's text
	// quote is the span's text, and claim the same after the header of a row.
	quote, claim string
	opensSection bool
	// isFragment marks a row, a very short sentence, or a list item or line that is not a whole one.
	isFragment bool
	quality    float64 // how well it reads out of context; about 1
}

// isRow reports whether the statement is a row under a header.
func (s *statement) isRow() bool { return s.claim != s.quote }

func statementsOf(at located) (statements []statement) {
	if at.isBackMatter() {
		return nil
	}
	afterCode := false
	for b, block := range at.pieces {
		if block.Kind == text.Code || block.Kind == text.Caption || block.Header {
			afterCode = afterCode || block.Kind == text.Code
			continue
		}
		before := len(statements)
		add := func(span text.Span, s statement) {
			s.located, s.Span, s.quote = at, text.Span{Start: block.Start + span.Start, End: block.Start + span.End}, span.In(block.Text)
			if s.claim = s.quote; block.header != "" {
				s.claim = block.header + "\n" + s.quote
			}
			if !text.HasGap(s.claim) && !ledger.HasLink(s.claim) {
				statements = append(statements, s)
			}
		}
		// A paragraph in lower case finishes a sentence that the code began, and goes on about that code.
		finishesCode := retrieval.Capitalize(block.Text) != block.Text && b > 0 && at.pieces[b-1].Kind == text.Code
		var sentences []text.Span
		if block.Kind != text.Row && !finishesCode {
			sentences = text.Sentences(block.Text)
		}
		for i, span := range sentences {
			first, opensBlock := span.In(block.Text), i == 0 && !block.continues
			if !isWhole(first) || leansBack().MatchString(first) && !speaksForDocument().MatchString(first) {
				continue
			}
			span.End = extent(block.Text, sentences[i:])
			where := place{opensSection: at.opensSection && b == 0 && i == 0, opensBlock: opensBlock, inList: block.Kind == text.Item, afterCode: afterCode}
			switch quality := qualityOf(span.In(block.Text), where); {
			case quality < minQuality:
			case text.CountWords(span.In(block.Text)) >= minStatementWords:
				add(span, statement{opensSection: where.opensSection, quality: quality})
			case len(sentences) > 1:
				add(span, statement{isFragment: true, quality: fragmentQuality})
			}
		}
		// Notes and tables often hold an answer in something less than a sentence.
		hasProse := slices.ContainsFunc(statements[before:], func(s statement) bool { return !s.isFragment })
		if !hasProse && !finishesCode && !block.continues && len(block.Text) <= maxFragmentBytes && !strings.HasSuffix(block.Text, ":") {
			add(text.Span{End: len(block.Text)}, statement{isFragment: true, quality: fragmentQuality})
		}
	}
	return statements
}

// extent is where a statement ends: it takes in the sentences that carry on its thought.
func extent(block string, sentences []text.Span) int {
	start, end := sentences[0].Start, sentences[0].End
	for _, span := range sentences[1:min(len(sentences), 3)] {
		next := span.In(block)
		if !isWhole(next) || text.CountWords(block[start:span.End]) > maxStatementWords ||
			!leansBack().MatchString(next) && text.CountWords(block[start:end]) >= usualStatementWords {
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
	startsWell := unicode.IsLetter(first) && (!unicode.IsLower(first) || retrieval.Capitalize(firstWord) == firstWord)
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

// place is where a sentence stands in its section.
type place struct{ opensSection, opensBlock, inList, afterCode bool }

func qualityOf(s string, at place) float64 {
	quality := 1.0
	weigh := func(applies bool, factor float64) {
		if applies {
			quality *= factor
		}
	}
	variables := usesVariable().MatchString(s)
	weigh(at.opensSection, 1.3)
	weigh(!at.opensBlock, 0.7)
	weigh(at.inList, 0.65)
	weigh(strings.HasPrefix(s, "If "), 0.75) // a special case of something said before
	weigh(at.inList && !slices.ContainsFunc(strings.Fields(s), func(word string) bool { return verbs()[word] }), 0.5)
	weigh(!at.opensBlock && addsTo().MatchString(s), 0.4)
	weigh(at.opensBlock && !at.opensSection && alsoEarly().MatchString(s), 0.25) // it adds to the paragraph before
	weigh(demonstrative().MatchString(text.Sentences(s)[0].In(s)), 0.6)
	weigh(!at.opensSection && describesOption().MatchString(s), 0.25) // only a heading right above would say which
	weigh(at.afterCode, 0.85)
	weigh(variables, 0.65)
	weigh(variables && (at.afterCode || !at.opensBlock), 0.4) // they were introduced elsewhere
	weigh(defines().MatchString(s), 1.3)
	weigh(speaksOfSelf().MatchString(s), 0.6)
	weigh(strings.HasPrefix(s, `"`) || strings.HasPrefix(s, "“"), 0.6)
	weigh(text.CountWords(s) < 12, 0.7)
	return quality
}

// repeats reports whether two statements overlap, or say nearly the same with the same figures.
func repeats(a, b *statement) bool {
	if a.reading == b.reading && a.Start < b.End && b.Start < a.End {
		return true
	}
	if a.isFragment || b.isFragment {
		return copyKey(a.claim) == copyKey(b.claim)
	}
	first, second := termsOf(a.quote), termsOf(b.quote)
	isAlike := 5*countShared(first, second) >= 4*min(len(first), len(second))
	return isAlike && ledger.MissingFigures(a.quote, []string{b.quote}) == nil || slices.ContainsFunc(text.Sentences(a.quote), func(sentence text.Span) bool {
		return strings.Contains(b.quote, sentence.In(a.quote))
	})
}
