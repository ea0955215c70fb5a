package literature

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/extractive"
)

const (
	mostSections = 20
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
func (d Digest) Plan(topic string, sections int) contracts.ResearchPlan {
	plan := contracts.ResearchPlan{Title: text.Squeeze(topic)}
	for _, paper := range d.Papers {
		if len(plan.Sections) < cmp.Or(sections, mostSections) && len(findingsOf(paper, topic)) > 0 {
			plan.Sections = append(plan.Sections, contracts.PlannedSection{
				Title: paper.Source.Title, Focus: byline(paper.Source), GuidingQuestions: []string{},
			})
		}
	}
	return plan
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

// Matches returns each section's sentences, best first. The section of a paper that is no longer at hand, as after a retraction, has none.
func (d Digest) Matches(topic string, sections []contracts.PlannedSection) [][]extractive.Match {
	isPlanned := func(section contracts.PlannedSection) bool { return !strings.Contains(section.Focus, bylineMark) }
	matches := make([][]extractive.Match, len(sections))
	if slices.ContainsFunc(sections, isPlanned) {
		matches = d.Index().Matches(topic, sections)
	}
	for i, section := range sections {
		if !isPlanned(section) {
			matches[i] = d.ownFindings(topic, section)
		}
	}
	return matches
}

func (d Digest) ownFindings(topic string, section contracts.PlannedSection) (matches []extractive.Match) {
	// The byline tells namesakes apart, and the title alone finds a paper that is now read in another version.
	at := slices.IndexFunc(d.Papers, func(p Paper) bool { return p.Source.Title == section.Title && byline(p.Source) == section.Focus })
	if at < 0 {
		at = slices.IndexFunc(d.Papers, func(p Paper) bool { return p.Source.Title == section.Title })
	}
	if at < 0 {
		return nil
	}
	for _, s := range findingsOf(d.Papers[at], topic) {
		matches = append(matches, extractive.Match{URL: d.Papers[at].Source.URL, Title: cmp.Or(s.heading, section.Title), Text: s.text})
	}
	return matches
}
