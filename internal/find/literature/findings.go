package literature

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/ledger"
)

// sentence is one that a paper might be quoted for.
type sentence struct {
	text, heading string
	score         float64
}

func bestFirst(a, b sentence) int { return cmp.Compare(b.score, a.score) }

// How likely each part of a paper is to state what the paper itself found.
const (
	elsewhere    = 0
	inMethods    = 0.2
	inDiscussion = 0.7
	inBody       = 0.8
	inResults    = 1
	inConclusion = 1.3
	// inAbstract multiplies the others: the authors chose those sentences to stand alone.
	inAbstract = 1.5
)

var (
	numbering  = text.Pattern(`^(?:[\dIVX]+\.)*\d*\s+`)
	runInLabel = text.Pattern(`^(\pL[\pL /&]{2,30}):\s+`)

	conclusionHeading = text.Pattern(`(?i)^(?:\w+(?:'|’|s')? )?(?:conclu|interpretation)|and conclusion`)
	resultsHeading    = text.Pattern(`(?i)^(?:main |key |principal |recent )?(?:results?|findings?)\b`)
	methodsHeading    = text.Pattern(`(?i)method|^(?:materials?|(?:study )?design|settings?|participants|patients|subjects|interventions?|experimental|data sources|main outcome|statistical analys)\b`)
	otherHeading      = text.Pattern(`(?i)^(?:introduction|background|aims?|objectives?|purpose|context|importance|rationale|related work|keywords?|references|bibliography|` +
		`literature cited|acknowledg\w+|funding|authors?\b|competing|conflicts?|disclosure|supplement\w*|appendix|abbreviations|data availability|trial registration|ethic\w+)\b`)

	statesAim     = text.Pattern(`(?i)^(?:to \w+|here,? we (?:describe|review))\b|\b(?:aim(?:s|ed)?|objectives?|purpose|goal) (?:of (?:this|the|our) \w+ \w* ?)?(?:is|was|were|to)\b|\b(?:sought|set out) to\b|\b(?:further|future|more) (?:\w+ )?(?:research|stud(?:y|ies)|work)\b|\binsights?\b|\bsheds? light\b`)
	statesMethod  = text.Pattern(`(?i)\b(?:we|was|were) (?:\w+ly )?(?:used|conducted|performed|analy[sz]ed|surveyed|collected|included|enrolled|recruited|searched|measured|examined|investigated|evaluated|assessed|calculated)\b`)
	statesFinding = text.Pattern(`(?i)\b(?:f(?:ind|ound)|show\w*|demonstrat\w+|reveal\w*|suggest\w*|indicat\w+|predicts|conclude|significant\w*|associated with|outperform\w*|` +
		`(?:in|de)creas\w+|reduc(?:ed|es)|improv(?:ed|es)|higher|lower\w*|than)\b`)
	namesSelf  = text.Pattern(`^(?:This|These) (?:\S+ )?(?:study|review|paper|work|trial|\S*analysis|results|findings|data)\b`)
	leansBack  = text.Pattern(`^(?:This|These|Those|That|Such|Both|It|Its|They|Their|But|However|Moreover|Furthermore|Additionally|Thus|Therefore|Hence|Conversely|Similarly|Likewise|Instead|In contrast|The (?:latter|former|other|same)|For (?:example|instance))\b`)
	citesOther = text.Pattern(`\[\d|\bet al\b|, (?:19|20)\d\d[a-z]?[;)]`)
	pointsAway = text.Pattern(`\b(?:Table|Fig(?:ures?|s?\.)|Section|Eq(?:uation|\.)|Appendix) ?\(?[\dA-Z]`)
	hasFigure  = text.Pattern(`(?:^|[ (])\d`)
)

// weightOf is a heading's, or false if the heading does not say what kind of part it opens.
func weightOf(heading string) (float64, bool) {
	switch {
	case conclusionHeading().MatchString(heading):
		return inConclusion, true
	case resultsHeading().MatchString(heading):
		return inResults, true
	case otherHeading().MatchString(heading):
		return elsewhere, true
	case methodsHeading().MatchString(heading):
		return inMethods, true
	}
	return inDiscussion, strings.HasPrefix(strings.ToLower(heading), "discussion")
}

// place is a heading that a block stands under.
type place struct {
	heading  string
	level    int
	weight   float64
	abstract bool
	// known reports that this heading, or one above it, says what kind of part this is.
	known bool
}

// under returns the place that a heading opens inside p.
func (p place) under(heading string, level int) place {
	next := place{heading: numbering().ReplaceAllString(heading, ""), level: level, weight: inBody, abstract: p.abstract}
	if weight, ok := weightOf(next.heading); p.known && !p.abstract && !(ok && weight == inConclusion) {
		next.weight, next.known = p.weight, true
	} else if ok {
		next.weight, next.known = weight, true
	}
	next.abstract = next.abstract || strings.EqualFold(next.heading, "abstract") || strings.EqualFold(next.heading, "summary")
	return next
}

// findingsOf returns the few sentences that best state a paper's findings on a topic, the best first.
func findingsOf(paper Paper, topic string) []sentence {
	terms := text.Keywords(strings.Join(subjectWords(topic), " "))
	var all []sentence
	// What stands before the first heading is the title page.
	trail := []place{{}}
	for block := range text.Blocks(paper.Document.Text) {
		if block.Kind == text.Heading && block.Level > 1 {
			trail = slices.DeleteFunc(trail, func(p place) bool { return p.level >= block.Level })
			trail = append(trail, trail[len(trail)-1].under(block.Text, block.Level))
		} else if block.Kind == text.Paragraph {
			all = append(all, sentencesOf(block, trail[len(trail)-1], terms)...)
		}
	}
	slices.SortStableFunc(all, bestFirst)
	most := 5
	if paper.Source.Version == contracts.AbstractOnly {
		most = 3
	}
	var chosen []sentence
	for _, s := range all {
		repeats := func(other sentence) bool { return other.text == s.text }
		if len(chosen) < most && s.score >= all[0].score/3 && !slices.ContainsFunc(chosen, repeats) {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

func sentencesOf(block text.Block, at place, topic []string) (scored []sentence) {
	spans := text.Sentences(block.Text)
	for i, span := range spans {
		s := span.In(block.Text)
		// Abstracts often run their headings into the text, as in "Results: ...".
		for label := runInLabel().FindStringSubmatch(s); label != nil; label = runInLabel().FindStringSubmatch(s) {
			inner := place{abstract: at.abstract}.under(label[1], at.level)
			if !inner.known && inner.abstract == at.abstract {
				break
			}
			at, s = inner, s[len(label[0]):]
		}
		score := at.weight * quality(s) * (0.2 + coverage(topic, s))
		if at.abstract {
			score *= inAbstract
		}
		if at.abstract && !at.known {
			// An abstract without headings goes from the background to the findings.
			score *= 0.6 + 0.6*float64(i+1)/float64(len(spans))
		}
		if score > 0 {
			scored = append(scored, sentence{text: s, heading: headingCase(at.heading), score: score})
		}
	}
	return scored
}

func headingCase(heading string) string {
	if letters := []rune(heading); heading == strings.ToUpper(heading) && len(letters) > 5 {
		return string(letters[0]) + strings.ToLower(string(letters[1:]))
	}
	return heading
}

// quality is how well a sentence reads as a finding with nothing around it: about 1, and 0 if it cannot.
func quality(s string) float64 {
	words := text.CountWords(s)
	first, _, _ := strings.Cut(s, " ")
	fragment := first == strings.ToLower(first) && first != strings.ToUpper(first) || !strings.HasSuffix(s, ".") && !strings.HasSuffix(s, "。")
	if words < 7 || words > 75 || fragment || strings.Count(s, "(") != strings.Count(s, ")") || text.HasGap(s) || ledger.HasLink(s) {
		return 0
	}
	q := 1.0
	weigh := func(applies bool, factor float64) {
		if applies {
			q *= factor
		}
	}
	weigh(statesFinding().MatchString(s), 1.3)
	weigh(hasFigure().MatchString(s), 1.2)
	weigh(statesAim().MatchString(s), 0.15)
	weigh(statesMethod().MatchString(s), 0.4)
	weigh(leansBack().MatchString(s) && !namesSelf().MatchString(s), 0.4)
	weigh(citesOther().MatchString(s), 0.3)
	weigh(pointsAway().MatchString(s), 0.7)
	return q
}
