package extractive

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
)

// overview is the sentence that best introduces the topic, then one for each
// subject of the topic that is still unmentioned and has a section.
func overview(topic string, sections []contracts.Section) string {
	sentences := lead(topic, sections)
	facets, _ := facetsOf(text.Squeeze(topic))
	for _, facet := range facets {
		i := slices.IndexFunc(sections, func(s contracts.Section) bool { return sameSubject(s.Title, facet) })
		if len(facets) == 1 || i < 0 || mentionsAll(sentences, facet) {
			continue
		}
		if next := lead(facet, sections[i:i+1]); mentionsAll(next, facet) {
			sentences += " " + next
		}
	}
	return sentences
}

func mentionsAll(prose, subject string) bool {
	terms := text.Terms(prose)
	return !slices.ContainsFunc(subjectTerms(subject), func(term string) bool { return !slices.Contains(terms, term) })
}

// contents names what a section draws on, since any of its sentences would be
// read again just below: the sources' headings or, for want of those, the findings' titles.
func contents(section contracts.Section) string {
	var headings, titles []string
	for _, finding := range section.Findings {
		if finding.Title != section.Title && !slices.Contains(titles, finding.Title) {
			titles = append(titles, finding.Title)
		}
		for _, quote := range finding.Quotes {
			if heading := cleanHeading(quote.Heading); heading != "" && heading != section.Title && !slices.Contains(headings, heading) {
				headings = append(headings, heading)
			}
		}
	}
	if len(headings) < 2 {
		headings = titles
	}
	return cmp.Or(strings.Join(headings, " · "), section.Title)
}

// lead returns the opening sentence of the finding that best introduces a subject.
func lead(subject string, sections []contracts.Section) (best string) {
	wanted, bestScore := subjectTerms(subject), 0.0
	for _, section := range sections {
		for i, finding := range section.Findings {
			sentences := text.Sentences(finding.Claim)
			if len(sentences) == 0 {
				continue
			}
			sentence := sentences[0].In(finding.Claim)
			// Findings stand in reading order, and documents start with what is general.
			if score := introduces(sentence, wanted) * (1 + 1/float64(1+i)); score > bestScore {
				best, bestScore = sentence, score
			}
		}
	}
	return best
}

// introduces is how well a sentence introduces the subject that has the wanted terms.
func introduces(sentence string, wanted []string) float64 {
	score := 0.3
	for position, term := range subjectTerms(sentence) {
		if slices.Contains(wanted, term) {
			score += 0.1 + 1/float64(2+position) // the sooner, the more the sentence is about it
		}
	}
	if slices.Equal(definedIn(sentence), wanted) {
		score *= 2
	}
	return score * qualityOf(sentence, place{opensBlock: true})
}
