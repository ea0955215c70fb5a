package extractive

import (
	"cmp"
	"slices"
	"strings"

	"compendium/contracts"
)

// mostOpenQuestions is what a brief can hold.
const mostOpenQuestions = 20

// Brief selects the findings of one section of plan, which may be anybody's. Each claim is
// a passage copied whole, which another section gets only if it has nothing else. What the section
// asks and the documents do not cover is named in OpenQuestions.
func (x *Index) Brief(topic string, plan contracts.ResearchPlan, sectionID string) contracts.SectionBrief {
	var brief contracts.SectionBrief
	index := slices.IndexFunc(plan.Sections, func(s contracts.PlannedSection) bool { return s.ID == sectionID })
	if index < 0 {
		return brief
	}
	allotted := x.allot(topic, plan.Sections)[index]
	if brief.OpenQuestions = allotted.notFound; len(allotted.notFound) > mostOpenQuestions {
		brief.OpenQuestions = []string{strings.Join(allotted.notFound, "; ")}
	}
	var titles []string
	for _, pick := range inReadingOrder(allotted.picks) {
		title := titleFor(pick.statement, plan.Sections[index].Title, titles)
		titles = append(titles, title)
		brief.Findings = append(brief.Findings, contracts.DraftFinding{
			Title: title, Claim: pick.claim, Evidence: []contracts.DraftEvidence{{URL: pick.URL, Quote: pick.quote}},
		})
		if cited := (contracts.DraftSource{URL: pick.URL, Title: pick.Title}); !slices.Contains(brief.Sources, cited) {
			brief.Sources = append(brief.Sources, cited)
		}
	}
	return brief
}

// inReadingOrder keeps each document's findings together and in its own order,
// starting with the document of the best.
func inReadingOrder(picks []candidate) []candidate {
	rank := func(c candidate) int {
		return slices.IndexFunc(picks, func(p candidate) bool { return p.reading == c.reading })
	}
	return slices.SortedStableFunc(slices.Values(picks), func(a, b candidate) int { return cmp.Or(rank(a)-rank(b), a.Start-b.Start) })
}

// Answer returns the indexes of the few claims that best answer topic, in the order of its parts.
// It returns one at least, if there are any.
func (x *Index) Answer(topic string, claims []string) (best []int) {
	const usualClaims, closeToBest, longBytes = 4, 0.8, 600
	parts := slices.DeleteFunc(slices.Clone(x.inquire(topic, topic, "")), func(part inquiry) bool { return len(part.candidates) == 0 })
	places := map[string]int{}
	for i, claim := range slices.Backward(claims) {
		places[copyKey(claim)] = i
	}
	for _, part := range parts {
		room := max(usualClaims/max(len(parts), 2), 1)
		// An overview wants what is short, and says the thing itself.
		direct := slices.Clone(part.candidates)
		for i, c := range direct {
			direct[i].score *= (0.3 + c.directness) * c.held * c.quality / (1 + float64(len(c.claim))/longBytes)
		}
		sortCandidates(direct)
		var first candidate
		for _, c := range direct {
			at, ok := places[copyKey(c.claim)]
			if ok && room > 0 && !slices.Contains(best, at) && c.score >= closeToBest*first.score && c.held >= closeToBest*first.held {
				best, room, first = append(best, at), room-1, cmp.Or(first, c)
			}
		}
	}
	if best == nil && len(claims) > 0 {
		return []int{0} // a person's plan may have led away from the topic
	}
	return best
}
