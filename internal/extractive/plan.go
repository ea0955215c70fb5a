package extractive

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
	"compendium/ledger"
)

// ErrNoEvidence reports that no sentence in the documents bears on the topic.
var ErrNoEvidence = errors.New("the sources say nothing about the topic")

const (
	usualSections = 5
	maxTitleWords = 14
	maxSections   = 20
)

// headingFocus asks for what stands under a heading. It has no words of ours, so it suits any language.
func headingFocus(title string) string { return "§ " + title }

func subjectSection(subject string) contracts.PlannedSection {
	return contracts.PlannedSection{Title: capitalize(subject), Focus: subject}
}

// Plan divides a topic into sections: first the subjects that the topic names,
// then the documents' own headings that bear on it most. Every section has
// findings. There are as many as asked for if the documents allow, or, when
// sections is 0, as many as they fill well.
func (x *Index) Plan(topic string, sections int) (contracts.ResearchPlan, error) {
	s := x.study(topic)
	defer s.mu.Unlock()
	ranked := text.Best(s.relevance)
	if len(ranked) == 0 {
		return contracts.ResearchPlan{}, ErrNoEvidence
	}
	ranked = ranked[:min(len(ranked), 200)]
	title := capitalize(text.Squeeze(topic))

	p := planner{study: s, want: min(cmp.Or(max(sections, 0), max(usualSections, len(s.facets))), maxSections)}
	if len(s.facets) > 1 && len(s.facets) <= p.want {
		for _, facet := range s.facets {
			p.try(subjectSection(facet), 1)
		}
	}
	if len(p.sections) == 0 {
		p.try(subjectSection(title), 1)
	}
	for _, facet := range s.facets {
		if len(p.sections) == 0 {
			p.try(subjectSection(facet), 1)
		}
	}
	headings := s.headings(ranked)
	p.tryHeadings(headings, 0.5, 3)
	if len(p.sections) < 3 {
		p.tryHeadings(headings, 0.2, 3)
	}
	if sections > 0 || len(p.sections) == 0 {
		p.tryHeadings(headings, 0.1, 2)
		for _, phrase := range s.keyPhrases(ranked[:min(len(ranked), 20)], 2*maxSections) {
			p.try(subjectSection(phrase), 1)
		}
		p.tryHeadings(headings, 0, 1)
	}
	if len(p.sections) == 0 {
		return contracts.ResearchPlan{}, ErrNoEvidence
	}
	for i := range p.sections {
		p.sections[i].ID, p.sections[i].GuidingQuestions = fmt.Sprintf("S%02d", i+1), []string{}
	}
	return contracts.ResearchPlan{Title: title, Sections: p.sections}, nil
}

// Unserved returns the subjects that a topic lists and that [Index.Plan], asked for
// so many sections, found no sentence for.
func Unserved(topic string, asked int, sections []contracts.PlannedSection) []string {
	facets, _ := facetsOf(text.Squeeze(topic))
	if len(facets) == 1 || len(facets) > cmp.Or(asked, maxSections) {
		return nil
	}
	return slices.DeleteFunc(facets, func(facet string) bool {
		return slices.ContainsFunc(sections, func(s contracts.PlannedSection) bool { return sameSubject(s.Title, facet) })
	})
}

type planner struct {
	*study
	want     int
	sections []contracts.PlannedSection
	counts   []int // of each section's findings
}

// try adds a section if it gets enough findings without starving another.
func (p *planner) try(section contracts.PlannedSection, enough int) {
	isSame := func(other contracts.PlannedSection) bool { return sameSubject(other.Title, section.Title) }
	if len(p.sections) == p.want || slices.ContainsFunc(p.sections, isSame) {
		return
	}
	sections := append(slices.Clone(p.sections), section)
	var counts []int
	for i, picks := range p.allot(sections) {
		if len(picks) < enough && (i == len(p.counts) || len(picks) < p.counts[i]) {
			return
		}
		counts = append(counts, len(picks))
	}
	p.sections, p.counts = sections, counts
}

func (p *planner) tryHeadings(headings []heading, least float64, enough int) {
	for _, h := range headings {
		// "Memory model" adds nothing to a section on the Go memory model.
		isCovered := func(section contracts.PlannedSection) bool {
			return enough > 1 && p.query(subjectTerms(h.title)).share(subjectTerms(section.Title)) > 0.99
		}
		if h.score >= least && !slices.ContainsFunc(p.sections, isCovered) {
			p.try(contracts.PlannedSection{Title: h.title, Focus: headingFocus(h.title)}, enough)
		}
	}
}

func sameSubject(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values(subjectTerms(a))), slices.Sorted(slices.Values(subjectTerms(b))))
}

type heading struct {
	title string
	score float64
	parts int
}

// headings ranks the headings and titles over the relevant parts.
func (s *study) headings(ranked []text.Hit) (headings []heading) {
	for _, hit := range ranked {
		credit := hit.Score
		if !s.isOnTopic(text.Terms(strings.Join(s.parts[hit.ID].trail, " "))) {
			credit *= 0.6 // the topic only comes up in passing
		}
		for _, title := range slices.Backward(s.parts[hit.ID].trail) {
			if title = cleanHeading(title); !isGoodTitle(title, maxTitleWords) {
				continue
			}
			i := slices.IndexFunc(headings, func(h heading) bool { return strings.EqualFold(h.title, title) })
			if i < 0 {
				i, headings = len(headings), append(headings, heading{title: title})
			}
			// Parts come best first, and each counts half as much as the one before.
			headings[i].score += credit / float64(int(1)<<min(headings[i].parts, 20))
			headings[i].parts++
			credit *= 0.4
		}
	}
	// A heading over much else, such as a whole manual's title, says little about the topic.
	sizes, counted := map[string]int{}, map[int]bool{}
	for _, hit := range ranked {
		if document := s.parts[hit.ID].document; !counted[document] {
			counted[document] = true
			for _, p := range s.partsIn(document) {
				for _, title := range p.trail {
					sizes[strings.ToLower(cleanHeading(title))]++
				}
			}
		}
	}
	for i, h := range headings {
		headings[i].score *= math.Pow(float64(h.parts)/float64(sizes[strings.ToLower(h.title)]), 0.3)
	}
	slices.SortStableFunc(headings, func(a, b heading) int { return cmp.Compare(b.score, a.score) })
	return headings[:min(len(headings), 3*maxSections)]
}

func isGoodTitle(title string, maxWords int) bool {
	return text.CountWords(title) <= maxWords && subjectTerms(title) != nil && !plainHeading().MatchString(title) &&
		!backMatter().MatchString(title) && !ledger.HasLink(title)
}
