package extractive

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/text"
)

const (
	maxFindings        = 6
	maxPartsPerSection = 40
)

// study is what has been worked out about one topic.
type study struct {
	*Index
	facets    []string
	subject   query
	aspects   []query   // one for each facet, if there are several
	relevance []float64 // of each part to the topic, from 0 to 1

	mu         sync.Mutex // guards the caches below
	statements map[int][]*statement
	candidates map[string][]candidate
}

// candidate is a statement that a section could use.
type candidate struct {
	*statement
	score float64
	names bool // it defines the section's subject
}

// study returns the topic's study, locked.
func (x *Index) study(topic string) *study {
	x.mu.Lock()
	s := x.studies[topic]
	if s == nil {
		s = newStudy(x, topic)
		x.studies[topic] = s
	}
	x.mu.Unlock()
	s.mu.Lock()
	return s
}

func newStudy(x *Index, topic string) *study {
	s := &study{Index: x, statements: map[int][]*statement{}, candidates: map[string][]candidate{}}
	s.subject = x.query(x.topicTerms(topic))
	s.relevance = x.match(s.subject)
	var setting string
	if s.facets, setting = facetsOf(text.Squeeze(topic)); len(s.facets) > 1 {
		// A part on one of several subjects is relevant; one that joins them is more so.
		best := make([]float64, len(x.parts))
		for _, facet := range s.facets {
			s.aspects = append(s.aspects, x.query(subjectTerms(facet)))
			for i, score := range x.match(x.query(x.topicTerms(facet + " " + setting))) {
				best[i] = max(best[i], score)
			}
		}
		for i := range best {
			s.relevance[i] = 0.3*s.relevance[i] + 0.7*best[i]
		}
	}
	// A match in a document that is about the topic is worth more than a passing mention.
	inDocument := make([]float64, len(x.documents))
	for i, score := range s.relevance {
		inDocument[x.parts[i].document] = max(inDocument[x.parts[i].document], score)
	}
	for i := range s.relevance {
		s.relevance[i] *= 0.5 + 0.5*inDocument[x.parts[i].document]
	}
	normalize(s.relevance)
	return s
}

func (s *study) statementsIn(part int) []*statement {
	statements, ok := s.statements[part]
	if !ok {
		statements = statementsOf(part, &s.parts[part])
		s.statements[part] = statements
	}
	return statements
}

// candidatesFor ranks statements by a section's own words alone, so that a plan
// that a person wrote is served as well as one of ours.
func (s *study) candidatesFor(section contracts.PlannedSection) []candidate {
	brief := section.Focus + " " + strings.Join(section.GuidingQuestions, " ")
	key := section.Title + "\n" + brief
	if cached, ok := s.candidates[key]; ok {
		return cached
	}
	title, detail := s.query(s.topicTerms(section.Title)), s.query(subjectTerms(strings.TrimPrefix(brief, focusPrefix)))
	scores := s.match(title)
	if len(text.Best(scores)) == 0 {
		// The title is only a label, such as "Background".
		if detail.terms != nil {
			title = detail
		} else if !isGoodTitle(section.Title, maxTitleWords) {
			title = s.subject
		}
		scores = s.match(title)
	}
	for i, score := range s.match(detail) {
		scores[i] = (scores[i] + 0.3*score) * (0.15 + 0.85*s.relevance[i])
	}
	hits := text.Best(scores)
	hits = hits[:min(len(hits), 10*maxPartsPerSection)]
	anchors := map[int]float64{}
	for i, hit := range hits {
		anchors[hit.ID] = anchoring(&s.parts[hit.ID], section.Title, title)
		hits[i].Score *= 1 + anchors[hit.ID]
	}
	slices.SortStableFunc(hits, func(a, b text.Hit) int { return cmp.Compare(b.Score, a.Score) })

	var candidates []candidate
	parts := 0
	for _, hit := range hits {
		if hit.Score < 0.03*hits[0].Score {
			break
		}
		if isHeadingSection(section) && anchors[hit.ID] == 0 {
			continue
		}
		before := len(candidates)
		trail := text.Terms(strings.Join(s.parts[hit.ID].trail, " "))
		for _, st := range s.statementsIn(hit.ID) {
			share := max(title.share(st.terms), 0.8*detail.share(st.terms))
			if isHeadingSection(section) && !s.isOnTopic(slices.Concat(trail, st.terms)) || anchors[hit.ID] == 0 && share < 0.45 {
				continue
			}
			fit := 0.35 + 0.35*share + 0.3*title.share(st.opening) + 0.4*s.subject.share(st.terms)
			names := st.defined != nil && len(st.defined) == len(title.terms) && title.share(st.defined) > 0.99
			if names {
				fit *= 2
			}
			// The root keeps a fine sentence in a lesser part from losing to every sentence of the best.
			candidates = append(candidates, candidate{st, math.Sqrt(hit.Score) * fit * st.quality, names})
		}
		if len(candidates) > before {
			if parts++; parts == maxPartsPerSection {
				break
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	s.candidates[key] = candidates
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
func anchoring(p *part, sectionTitle string, title query) float64 {
	isOther := func(term string) bool { return !slices.Contains(title.terms, term) }
	for up := range p.trail {
		heading := cleanHeading(p.trail[len(p.trail)-1-up])
		terms := subjectTerms(heading)
		holdsTitle := title.share(terms) > 0.99
		switch isTitle := strings.EqualFold(heading, sectionTitle) || holdsTitle && len(terms) == len(title.terms); {
		case isTitle && (up == 0 || up == 1 && plainHeading().MatchString(p.heading())):
			return 1
		case up == 0 && (holdsTitle || title.share(terms) > 0.55 && !slices.ContainsFunc(terms, isOther)):
			return 0.7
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
	claims := map[*statement]float64{} // the best standing that each has in any section
	for i, section := range sections {
		lists[i] = s.candidatesFor(section)
		for _, c := range lists[i] {
			claims[c.statement] = max(claims[c.statement], c.score/lists[i][0].score)
		}
	}
	var taken []*statement
	for range maxFindings {
		for i, list := range lists {
			best, bestScore := candidate{}, 0.0
			for _, c := range list {
				standing := c.score / list[0].score
				if standing <= max(bestScore, 0.2) {
					break
				}
				score := standing * (0.5 + 0.5*standing/claims[c.statement])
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

// cleanHeading drops a heading's number and final punctuation.
func cleanHeading(heading string) string {
	return strings.TrimRight(heading[len(headingNumber().FindString(heading)):], ":. ")
}
