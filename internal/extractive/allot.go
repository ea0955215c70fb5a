package extractive

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
)

const (
	maxFindings        = 6
	minScore           = 0.2 // of the best in the section
	maxPartsPerSection = 40
)

// candidate is a statement that a section could use.
type candidate struct {
	*statement
	score float64
	names bool // it defines the section's subject
}

// request is what a section asks for, read from its own words alone, so that a
// plan that a person wrote is served as well as one of ours.
type request struct {
	contracts.PlannedSection
	title, detail query
}

// candidatesFor ranks the statements that could serve a section, best first.
func (s *study) candidatesFor(section contracts.PlannedSection) []candidate {
	detail := section.Focus + " " + strings.Join(section.GuidingQuestions, " ")
	key := section.Title + "\n" + detail
	if cached, ok := s.candidates[key]; ok {
		return cached
	}
	r := request{section, s.query(s.topicTerms(section.Title)), s.query(subjectTerms(detail))}
	if !slices.ContainsFunc(s.match(r.title), func(score float64) bool { return score > 0 }) {
		// The title may be only a label, such as "Background".
		if r.detail.terms != nil {
			r.title = r.detail
		} else if !isGoodTitle(section.Title, maxTitleWords) {
			r.title = s.subject
		}
	}
	var candidates []candidate
	parts, used := s.partsFor(r), 0
	for _, p := range parts {
		if used == maxPartsPerSection || p.Score < 0.03*parts[0].Score {
			break
		}
		if found := s.candidatesIn(p, r); found != nil {
			candidates, used = append(candidates, found...), used+1
		}
	}
	// Scores are relative to the best, and a definition of the subject counts double.
	best := 0.0
	for _, c := range candidates {
		best = max(best, c.score)
	}
	for i, c := range candidates {
		score := c.score / best
		if c.names {
			score = min(2*score, 1+score/10)
		}
		candidates[i].score = score
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	s.candidates[key] = candidates
	return candidates
}

type rankedPart struct {
	text.Hit
	anchored bool // its headings place it in the section
}

func (s *study) partsFor(r request) (parts []rankedPart) {
	scores := s.match(r.title)
	for i, score := range s.match(r.detail) {
		scores[i] = (scores[i] + 0.3*score) * (0.15 + 0.85*s.relevance[i])
	}
	hits := text.Best(scores)
	for _, hit := range hits[:min(len(hits), 10*maxPartsPerSection)] {
		p := &s.parts[hit.ID]
		anchor := anchoring(p, r.PlannedSection, r.title)
		if anchor == 0 && isHeadingSection(r.PlannedSection) {
			continue
		}
		// A document on the topic itself beats one on a corner of it.
		focus := s.query(subjectTerms(p.trail[0])).share(slices.Concat(s.subject.terms, r.title.terms))
		hit.Score *= (1 + anchor) * (1 + focus*focus/2)
		parts = append(parts, rankedPart{hit, anchor > 0})
	}
	slices.SortStableFunc(parts, func(a, b rankedPart) int { return cmp.Compare(b.Score, a.Score) })
	return parts
}

func (s *study) candidatesIn(p rankedPart, r request) (candidates []candidate) {
	trail := text.Terms(strings.Join(s.parts[p.ID].trail, " "))
	for _, st := range s.statementsIn(p.ID) {
		share := max(r.title.share(st.terms), 0.8*r.detail.share(st.terms))
		if !p.anchored && share < 0.45 || isHeadingSection(r.PlannedSection) && !s.isOnTopic(slices.Concat(trail, st.terms)) {
			continue
		}
		fit := 0.35 + 0.35*share + 0.3*r.title.share(st.opening) + 0.4*s.subject.share(st.terms)
		if inContext := slices.Concat(trail, st.terms); !p.anchored && r.title.isGlanced(inContext) && r.detail.isGlanced(inContext) {
			fit *= 0.3
		}
		names := len(st.defined) == len(r.title.terms) && r.title.share(st.defined) > 0.99
		// The root keeps a fine sentence in a lesser part from losing to every sentence of the best.
		candidates = append(candidates, candidate{st, math.Sqrt(p.Score) * fit * st.quality, names})
	}
	return candidates
}

func (s *study) isOnTopic(terms []string) bool {
	return s.subject.share(terms) >= 0.4 || slices.ContainsFunc(s.aspects, func(q query) bool { return q.share(terms) > 0.6 })
}

// isHeadingSection reports whether a section asks for what stands under a heading, not for a subject.
func isHeadingSection(section contracts.PlannedSection) bool {
	return section.Focus == headingFocus(section.Title)
}

// anchoring is how firmly a part's headings place it in a section, from 0 to 1.
func anchoring(p *part, section contracts.PlannedSection, title query) float64 {
	isOther := func(term string) bool { return !slices.Contains(title.terms, term) }
	for up := range p.trail {
		heading := cleanHeading(p.trail[len(p.trail)-1-up])
		isTitle, share, saysMore := strings.EqualFold(heading, section.Title), 0.0, false
		if !isHeadingSection(section) {
			terms := subjectTerms(heading)
			share, saysMore = title.share(terms), slices.ContainsFunc(terms, isOther)
			isTitle = isTitle || share > 0.99 && !saysMore
		}
		switch {
		case isTitle && (up == 0 || up == 1 && plainHeading().MatchString(p.heading())):
			return 1
		case up == 0 && (share > 0.99 || share > 0.55 && !saysMore):
			return 0.6
		case isTitle:
			return 0.3
		}
	}
	return 0
}

// allot shares statements among sections, so that none is used twice. Sections
// pick in turns, each taking its best statement that says something new.
func (s *study) allot(sections []contracts.PlannedSection) [][]candidate {
	lists, picks := make([][]candidate, len(sections)), make([][]candidate, len(sections))
	claims := map[*statement]float64{} // the best score that each has in any section
	for i, section := range sections {
		lists[i] = s.candidatesFor(section)
		for _, c := range lists[i] {
			claims[c.statement] = max(claims[c.statement], c.score)
		}
	}
	var taken []*statement
	for range maxFindings {
		for i, list := range lists {
			best, bestScore := candidate{}, 0.0
			for _, c := range list {
				if c.score <= max(bestScore, minScore) {
					break
				}
				score := c.score * (0.5 + 0.5*c.score/claims[c.statement])
				for _, pick := range picks[i] {
					if pick.part == c.part {
						score *= 0.8
					}
				}
				if score > bestScore && !slices.ContainsFunc(taken, func(t *statement) bool { return s.repeats(c.statement, t) }) {
					best, bestScore = c, score
				}
			}
			if best.statement != nil {
				picks[i], taken = append(picks[i], best), append(taken, best.statement)
			}
		}
	}
	return picks
}

func (s *study) repeats(a, b *statement) bool {
	if a.part == b.part && a.Start < b.End && b.Start < a.End {
		return true
	}
	alike := likeness(a, b)
	return alike >= 0.8 || alike > 0.1 && slices.ContainsFunc(text.Sentences(a.text), func(sentence text.Span) bool {
		return strings.Contains(b.text, sentence.In(a.text))
	})
}
