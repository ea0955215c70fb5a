package extractive

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/ledger"
)

// ErrNoEvidence reports that the documents cover no part of the topic.
var ErrNoEvidence = errors.New("the sources say nothing about the topic")

const maxSections = 20

// headingMark starts a focus that asks for what stands under a heading. It is no word, so it suits any language.
const headingMark = "§ "

// Plan gives a section to each part of the question, covered or not. If sections is not 0,
// the last parts share one, or the documents' most relevant headings are added, to make that many.
func (x *Index) Plan(topic string, sections int) (contracts.ResearchPlan, error) {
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
	if !slices.ContainsFunc(x.allot(topic, plan.Sections), func(a allotment) bool { return len(a.picks) > 0 }) {
		return contracts.ResearchPlan{}, ErrNoEvidence
	}
	if sections > len(plan.Sections) {
		plan.Sections = x.withHeadings(topic, plan.Sections, most)
	}
	for i := range plan.Sections {
		plan.Sections[i].ID = fmt.Sprintf("S%02d", i+1)
	}
	return plan, nil
}

// withHeadings adds sections for the headings over the most relevant passages, up to
// want, as long as each gets a finding and leaves one to every section that had any.
func (x *Index) withHeadings(topic string, sections []contracts.PlannedSection, want int) []contracts.PlannedSection {
	filled := func(sections []contracts.PlannedSection) int {
		return len(slices.DeleteFunc(x.allot(topic, sections), func(a allotment) bool { return len(a.picks) == 0 }))
	}
	var tried []string
	count := filled(sections)
	for _, at := range x.relevant(topic) {
		if len(sections) == want || len(tried) == 3*maxSections {
			break
		}
		title := sectionName(at)
		isSame := func(section contracts.PlannedSection) bool {
			return slices.Equal(termsOf(section.Title), termsOf(title))
		}
		if slices.Contains(tried, title) || slices.ContainsFunc(sections, isSame) || text.CountWords(title) > maxTitleWords || ledger.HasLink(title) {
			continue
		}
		tried = append(tried, title)
		more := append(slices.Clone(sections), contracts.PlannedSection{Title: title, Focus: headingMark + title, GuidingQuestions: []string{}})
		if filled(more) > count {
			sections, count = more, count+1
		}
	}
	return sections
}

// sectionName is the nearest heading above a passage that names a subject, or else its document's title.
func sectionName(at located) string {
	for _, heading := range slices.Backward(at.headings) {
		if heading = cleanHeading(heading); heading != "" && !plainHeading().MatchString(heading) {
			return heading
		}
	}
	return at.Title
}

func isUnder(at located, title string) bool {
	return strings.EqualFold(at.Title, title) || slices.ContainsFunc(at.headings, func(heading string) bool { return strings.EqualFold(cleanHeading(heading), title) })
}
