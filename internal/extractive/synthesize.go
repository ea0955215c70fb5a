package extractive

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
	"compendium/ledger"
)

// Synthesize writes an overview and section summaries that say what the findings
// cover. With no model to paraphrase, it repeats one sentence only: the one that
// best introduces the topic. It adds no figure that the findings lack.
func Synthesize(topic string, sections []contracts.Section) contracts.Synthesis {
	var synthesis contracts.Synthesis
	var titles, claims []string
	for _, section := range sections {
		summary := contracts.SynthesizedSection{ID: section.ID}
		var subjects, own []string
		for _, finding := range section.Findings {
			summary.FindingIDs = append(summary.FindingIDs, finding.ID)
			subjects, own = append(subjects, finding.Title), append(own, finding.Claim)
		}
		summary.Summary = coverage(subjects)
		synthesis.Sections = append(synthesis.Sections, summary)
		if claims = append(claims, own...); len(own) > 0 && ledger.MissingFigures(section.Title, own) == nil {
			titles = append(titles, "“"+section.Title+"”")
		}
	}
	guide := "Every finding is a passage copied from the sources, word for word."
	if len(titles) > 1 {
		guide += " They are grouped under " + join(titles) + "."
	}
	synthesis.Overview = strings.TrimSpace(opening(topic, claims) + "\n\n" + guide)
	return synthesis
}

// opening returns the first sentence of the claim that best introduces the topic.
func opening(topic string, claims []string) (best string) {
	wanted, bestScore := subjectTerms(topic), 0.0
	for i, claim := range claims {
		sentences := text.Sentences(claim)
		if len(sentences) == 0 {
			continue
		}
		sentence, score := sentences[0].In(claim), 0.0
		for position, term := range subjectTerms(sentence) {
			if slices.Contains(wanted, term) {
				score += 1 / float64(2+position) // the sooner, the more the sentence is about it
			}
		}
		if score *= qualityOf(sentence, place{opensPart: i == 0, opensBlock: true}); score > bestScore {
			best, bestScore = sentence, score
		}
	}
	return best
}

// coverage says what some findings are about, from their titles.
func coverage(titles []string) string {
	var subjects []string
	for _, title := range titles {
		if !strings.HasSuffix(title, "…") && text.CountWords(title) <= 6 && subjectOf(title+" is") == title {
			subjects = append(subjects, "“"+title+"”")
		}
	}
	if len(subjects) == 0 {
		return "Passages selected from the sources."
	}
	return "Passages on " + join(subjects[:min(len(subjects), 4)]) + "."
}

func join(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
