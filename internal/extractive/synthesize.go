package extractive

import (
	"cmp"
	"slices"

	"compendium/contracts"
	"compendium/internal/text"
)

// Synthesize makes an overview and section summaries of the findings' own
// sentences, so it adds no figure, and no word in another language. Each is the one
// that best introduces its subject.
func Synthesize(topic string, sections []contracts.Section) contracts.Synthesis {
	var synthesis contracts.Synthesis
	synthesis.Overview = lead(topic, "", sections...)
	for _, section := range sections {
		summary := contracts.SynthesizedSection{ID: section.ID}
		summary.Summary = cmp.Or(lead(section.Title, synthesis.Overview, section), lead(section.Title, "", section))
		for _, finding := range section.Findings {
			summary.FindingIDs = append(summary.FindingIDs, finding.ID)
		}
		synthesis.Sections = append(synthesis.Sections, summary)
	}
	return synthesis
}

// lead returns the opening sentence of the finding that best introduces a subject, unless it is taken.
func lead(subject, taken string, sections ...contracts.Section) (best string) {
	wanted, bestScore := subjectTerms(subject), 0.0
	for _, section := range sections {
		for i, finding := range section.Findings {
			sentences := text.Sentences(finding.Claim)
			if len(sentences) == 0 {
				continue
			}
			sentence := sentences[0].In(finding.Claim)
			// Findings stand in reading order, and documents start with what is general.
			if score := introduces(sentence, wanted) * (1 + 1/float64(1+i)); score > bestScore && sentence != taken {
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
