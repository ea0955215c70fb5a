package grounding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/ledger"
)

// NumberPlan gives a plan's sections their ids, which are code's to assign, and
// makes its text fit for headings and lists.
func NumberPlan(plan contracts.ResearchPlan) contracts.ResearchPlan {
	plan.Title, plan.Sections = text.OneLine(plan.Title), slices.Clone(plan.Sections)
	for i := range plan.Sections {
		section := &plan.Sections[i]
		section.ID, section.Title = fmt.Sprintf("S%02d", i+1), text.OneLine(section.Title)
		section.Focus, section.GuidingQuestions = text.OneLine(section.Focus), Plain(section.GuidingQuestions)
	}
	return plan
}

// CheckPlan finds what is wrong with a model's plan. A count of 0 allows any number of sections.
func CheckPlan(plan contracts.ResearchPlan, count int) error {
	if count > 0 && len(plan.Sections) != count {
		return fmt.Errorf("the plan has %d sections, and must have exactly %d", len(plan.Sections), count)
	}
	if slices.ContainsFunc(PlanProse(plan), ledger.HasLink) {
		return errors.New("a plan must hold no link or citation mark")
	}
	return nil
}

// PlanProse returns the text of a plan that is published.
func PlanProse(plan contracts.ResearchPlan) []string {
	prose := []string{plan.Title}
	for _, section := range plan.Sections {
		prose = append(append(prose, section.Title, section.Focus), section.GuidingQuestions...)
	}
	return prose
}

// Sharpen returns the plan's sections with the focus and questions that the
// manager gave them. The manager cannot add, drop or rename a section.
func Sharpen(plan contracts.ResearchPlan, agenda []contracts.PlannedSection) []contracts.PlannedSection {
	sections := slices.Clone(plan.Sections)
	for i := range sections {
		j := slices.IndexFunc(agenda, func(s contracts.PlannedSection) bool { return s.ID == sections[i].ID })
		if j < 0 {
			continue
		}
		if focus := Plain([]string{agenda[j].Focus}); len(focus) > 0 {
			sections[i].Focus = focus[0]
		}
		if questions := Plain(agenda[j].GuidingQuestions); len(questions) > 0 {
			sections[i].GuidingQuestions = questions
		}
	}
	return sections
}

// Assign sorts the critic's questions into sections, as their guiding questions.
// Questions that name no section make new ones, after the existing.
func Assign(gaps []contracts.Gap, existing []contracts.PlannedSection) (assigned []contracts.PlannedSection, _ error) {
	existing = slices.Clone(existing)
	for _, gap := range gaps[:min(len(gaps), contracts.MostGaps)] {
		question, title := text.OneLine(gap.Question), cmp.Or(text.OneLine(gap.Title), text.OneLine(gap.Question))
		i := slices.IndexFunc(existing, func(s contracts.PlannedSection) bool {
			return s.ID == gap.SectionID || gap.SectionID == "" && s.Title == title
		})
		switch {
		case ledger.HasLink(question + " " + title):
			return nil, errors.New("a gap must hold no link or citation mark")
		case i < 0 && gap.SectionID != "":
			return nil, fmt.Errorf("a gap names section %q, which is not in the input; leave section_id empty for a new one", gap.SectionID)
		case i < 0:
			i, existing = len(existing), append(existing, contracts.PlannedSection{ID: fmt.Sprintf("S%02d", len(existing)+1), Title: title, Focus: question})
		}
		j := slices.IndexFunc(assigned, func(s contracts.PlannedSection) bool { return s.ID == existing[i].ID })
		if j < 0 {
			j, assigned = len(assigned), append(assigned, contracts.PlannedSection{ID: existing[i].ID, Title: existing[i].Title, Focus: existing[i].Focus})
		}
		assigned[j].GuidingQuestions = appendNew(assigned[j].GuidingQuestions, question)
	}
	return assigned, nil
}
