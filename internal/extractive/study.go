package extractive

import (
	"strings"
	"sync"

	"compendium/internal/text"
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

// cleanHeading drops a heading's number and final punctuation.
func cleanHeading(heading string) string {
	return strings.TrimRight(heading[len(headingNumber().FindString(heading)):], ":. ")
}
