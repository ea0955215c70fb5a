package grounding

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
	"compendium/ledger"
)

// Screen removes from a synthesis every sentence that brings in a link, or a
// figure that the synthesizer's input lacks. Cutting is free and certain, where
// asking again would be neither.
func Screen(synthesis contracts.Synthesis, input contracts.SynthesizerInput) contracts.Synthesis {
	screened := contracts.Synthesis{}
	all := []string{input.Topic}
	for _, section := range input.Sections {
		known := []string{input.Topic}
		for _, finding := range section.Findings {
			known = append(known, finding.Title, finding.Claim)
		}
		all = append(all, known[1:]...)
		if i := slices.IndexFunc(synthesis.Sections, func(s contracts.SynthesizedSection) bool { return s.ID == section.ID }); i >= 0 {
			written := synthesis.Sections[i]
			written.Summary = screenProse(written.Summary, known)
			screened.Sections = append(screened.Sections, written)
		}
	}
	screened.Overview = screenProse(synthesis.Overview, all)
	for _, question := range synthesis.OpenQuestions {
		screened.OpenQuestions = appendPlain(screened.OpenQuestions, screenProse(question, slices.Concat(all, input.OpenQuestions)))
	}
	return screened
}

func screenProse(prose string, known []string) string {
	sound := func(s string) bool { return !ledger.HasLink(s) && len(ledger.MissingFigures(s, known)) == 0 }
	var paragraphs []string
	for paragraph := range strings.SplitSeq(prose, "\n\n") {
		var kept strings.Builder
		end := 0
		for _, span := range text.Sentences(paragraph) {
			if sound(span.In(paragraph)) {
				kept.WriteString(paragraph[end:span.End])
			}
			end = span.End
		}
		// A link or a figure can straddle what looked like the end of a sentence.
		if rest := strings.TrimSpace(kept.String()); rest != "" && sound(rest) {
			paragraphs = append(paragraphs, rest)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
