package extractive

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
)

const maxKeyTerms = 6

// Brief selects the findings of one section of plan, which may be anybody's.
// Each claim is a passage copied whole, which no other section of the plan gets.
// A section that the documents do not cover has no findings.
func (x *Index) Brief(topic string, plan contracts.ResearchPlan, sectionID string) contracts.SectionBrief {
	var brief contracts.SectionBrief
	index := slices.IndexFunc(plan.Sections, func(s contracts.PlannedSection) bool { return s.ID == sectionID })
	if index < 0 {
		return brief
	}
	s := x.study(topic)
	defer s.mu.Unlock()

	// Titles differ across the report where they can, so the earlier sections choose theirs first.
	var used, titles []string
	var picks []candidate
	for _, section := range plan.Sections {
		used = append(used, section.Title)
	}
	for n, allotted := range s.allot(plan.Sections)[:index+1] {
		picks, titles = s.inReadingOrder(allotted), nil
		for _, pick := range picks {
			title := s.titleFor(pick.statement, plan.Sections[n].Title, used)
			used, titles = append(used, title), append(titles, title)
		}
	}

	var parts []text.Hit
	var claims strings.Builder
	for i, pick := range picks {
		document := x.documents[x.parts[pick.part].document]
		brief.Findings = append(brief.Findings, contracts.DraftFinding{
			Title: titles[i], Claim: pick.text, Evidence: []contracts.DraftEvidence{{URL: document.URL, Quote: pick.text}},
		})
		if cited := (contracts.DraftSource{URL: document.URL, Title: document.Title}); !slices.Contains(brief.Sources, cited) {
			brief.Sources = append(brief.Sources, cited)
		}
		if hit := (text.Hit{ID: pick.part}); !slices.Contains(parts, hit) {
			parts = append(parts, hit)
		}
		claims.WriteString(strings.ToLower(pick.text) + "\n")
	}
	for _, phrase := range s.keyPhrases(parts, 40) {
		isWithin := func(term string) bool { return s.overlap(phrase, term) }
		if len(brief.KeyTerms) < maxKeyTerms && s.isTerm(phrase, parts) && !slices.ContainsFunc(brief.KeyTerms, isWithin) && strings.Contains(claims.String(), strings.ToLower(phrase)) {
			brief.KeyTerms = append(brief.KeyTerms, phrase)
		}
	}
	return brief
}

// inReadingOrder keeps each document's findings together and in its own order,
// starting with the document of the first pick. A definition goes before all.
func (s *study) inReadingOrder(picks []candidate) []candidate {
	rank := func(c candidate) int {
		if c.names {
			return -1
		}
		return slices.IndexFunc(picks, func(p candidate) bool { return s.parts[p.part].document == s.parts[c.part].document })
	}
	return slices.SortedStableFunc(slices.Values(picks), func(a, b candidate) int { return cmp.Or(rank(a)-rank(b), a.Start-b.Start) })
}
