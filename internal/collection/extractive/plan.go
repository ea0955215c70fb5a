package extractive

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
)

const maxSections = 20

// headingMark starts a focus that asks for what stands under a heading. It is no word, so it suits any language.
const headingMark = "§ "

// Plan gives a section to each part of the question. If sections is not 0,
// the last parts share one, or the documents' most relevant headings are added, to make that many.
func (x *Index) Plan(topic string, sections int) contracts.ResearchPlan {
	plan := contracts.ResearchPlan{Title: retrieval.Capitalize(text.Squeeze(topic))}
	most := maxSections
	if sections > 0 {
		most = min(sections, most)
	}
	parts := retrieval.Parts(topic)
	for i, part := range parts {
		if i < most {
			plan.Sections = append(plan.Sections, contracts.PlannedSection{Title: retrieval.Capitalize(part), Focus: part, GuidingQuestions: []string{}})
			continue
		}
		last := &plan.Sections[most-1]
		if !strings.HasSuffix(last.Focus, "?") {
			last.Focus += ","
		} else {
			part = retrieval.Capitalize(part)
		}
		last.Focus += " " + part
		last.Title = retrieval.Capitalize(last.Focus)
	}
	if most == 1 {
		plan.Sections[0] = contracts.PlannedSection{Title: plan.Title, Focus: text.Squeeze(topic), GuidingQuestions: []string{}}
	}
	if sections > len(plan.Sections) {
		plan.Sections = x.withHeadings(topic, plan.Sections, most)
	}
	return plan
}

// withHeadings adds a section for each heading over the best matches, until there are as many as wanted.
func (x *Index) withHeadings(topic string, sections []contracts.PlannedSection, want int) []contracts.PlannedSection {
	for _, match := range x.lookUp(topic, topic, "") {
		if len(sections) < want && !slices.ContainsFunc(sections, func(s contracts.PlannedSection) bool { return slices.Equal(termsOf(s.Title), termsOf(match.Title)) }) {
			sections = append(sections, contracts.PlannedSection{Title: match.Title, Focus: headingMark + match.Title, GuidingQuestions: []string{}})
		}
	}
	return sections
}
