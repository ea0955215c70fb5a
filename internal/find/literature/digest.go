package literature

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
)

const (
	mostSections = 20
	mostAnswers  = 5
	// bylineMark joins the parts of a paper's section's focus, and tells it from a section that a person planned.
	bylineMark = " · "
)

// Digest reports on papers without a model: a section for each, with the sentences in which
// it states its own findings. Sentences that merely match the topic would mostly be aims and methods.
type Digest struct {
	// Papers are in order, the best first.
	Papers []Paper
	// Index serves the sections of a plan that a person wrote.
	Index func() *extractive.Index
}

// Plan gives a section to each paper that has findings, or to so many of the best.
func (d Digest) Plan(topic string, sections int) (contracts.ResearchPlan, error) {
	plan := contracts.ResearchPlan{Title: text.Squeeze(topic)}
	for _, paper := range d.Papers {
		if len(plan.Sections) < cmp.Or(sections, mostSections) && len(findingsOf(paper, topic)) > 0 {
			plan.Sections = append(plan.Sections, contracts.PlannedSection{
				ID: fmt.Sprintf("S%02d", len(plan.Sections)+1), Title: paper.Source.Title, Focus: byline(paper.Source), GuidingQuestions: []string{},
			})
		}
	}
	if len(plan.Sections) == 0 {
		return plan, extractive.ErrNoEvidence
	}
	return plan, nil
}

func byline(work contracts.Source) string {
	authors := strings.Join(work.Authors, ", ")
	if len(work.Authors) > 2 {
		authors = work.Authors[0] + " et al."
	}
	year, _, _ := strings.Cut(work.PublishedAt, "-")
	parts := slices.DeleteFunc([]string{authors, work.Venue, year}, func(part string) bool { return part == "" })
	return cmp.Or(strings.Join(parts, ", "), "?") + bylineMark + work.Version
}

// Brief selects one section's findings. The section of a paper that is no longer at hand, as after a retraction, has none.
func (d Digest) Brief(topic string, plan contracts.ResearchPlan, sectionID string) (brief contracts.SectionBrief) {
	i := slices.IndexFunc(plan.Sections, func(s contracts.PlannedSection) bool { return s.ID == sectionID })
	if i < 0 || !strings.Contains(plan.Sections[i].Focus, bylineMark) {
		return d.Index().Brief(topic, plan, sectionID)
	}
	section := plan.Sections[i]
	// The byline tells namesakes apart, and the title alone finds a paper that is now read in another version.
	at := slices.IndexFunc(d.Papers, func(p Paper) bool { return p.Source.Title == section.Title && byline(p.Source) == section.Focus })
	if at < 0 {
		at = slices.IndexFunc(d.Papers, func(p Paper) bool { return p.Source.Title == section.Title })
	}
	if at < 0 {
		return brief
	}
	paper := d.Papers[at]
	found := findingsOf(paper, topic)
	slices.SortFunc(found, func(a, b sentence) int { return a.start - b.start })
	for _, s := range found {
		brief.Findings = append(brief.Findings, contracts.DraftFinding{
			Title: s.heading, Claim: s.text, Evidence: []contracts.DraftEvidence{{URL: paper.Source.URL, Quote: s.text}},
		})
	}
	return brief
}

// Answer returns the indexes of the claims that best answer topic, at most one from each paper.
func (d Digest) Answer(topic string, claims []string) (best []int) {
	var leading []sentence
	for _, paper := range d.Papers {
		found := findingsOf(paper, topic)
		if i := slices.IndexFunc(found, func(s sentence) bool { return slices.Contains(claims, s.text) }); i >= 0 {
			leading = append(leading, found[i])
		}
	}
	if len(leading) == 0 {
		return d.Index().Answer(topic, claims)
	}
	slices.SortStableFunc(leading, bestFirst)
	for _, s := range leading[:min(len(leading), mostAnswers)] {
		if i := slices.Index(claims, s.text); s.score >= leading[0].score/3 && !slices.Contains(best, i) {
			best = append(best, i)
		}
	}
	return best
}
