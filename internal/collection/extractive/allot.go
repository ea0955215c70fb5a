package extractive

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/collection/retrieval"
)

// How many findings a report and a section hold at most. A section of a long plan still gets leastRoom.
const reportFindings, sectionFindings, leastRoom = 28, 16, 4

// allotment is a section's findings, best first, and what it asks in vain.
type allotment struct {
	picks    []candidate
	notFound []string
}

// allot shares statements among sections, so that none is used twice if it can be helped. The things that
// are asked pick in turns, each taking its best statement that says something new.
func (x *Index) allot(topic string, sections []contracts.PlannedSection) []allotment {
	type turn struct {
		*allotment
		candidates []candidate
	}
	allotments := make([]allotment, len(sections))
	var turns []*turn
	for i, section := range sections {
		for _, asked := range x.inquiriesOf(topic, section) {
			if len(asked.candidates) > 0 {
				turns = append(turns, &turn{&allotments[i], slices.Clone(asked.candidates)})
			} else {
				allotments[i].notFound = append(allotments[i].notFound, retrieval.Capitalize(asked.text))
			}
		}
	}
	var taken []candidate
	for round := range sectionFindings {
		for _, t := range turns {
			if len(t.picks) == sectionFindings || len(taken) >= reportFindings && round >= leastRoom {
				continue
			}
			for len(t.candidates) > 0 {
				at := mostNovel(t.candidates, taken)
				if at < 0 {
					break
				}
				pick := t.candidates[at]
				t.candidates = slices.Delete(t.candidates, at, at+1)
				if !slices.ContainsFunc(taken, func(other candidate) bool { return repeats(pick.statement, other.statement) }) {
					t.picks, taken = append(t.picks, pick), append(taken, pick)
					break
				}
			}
		}
	}
	// One sentence may be all that answers two parts, and neither is then unanswered.
	for i, section := range sections {
		for _, asked := range x.inquiriesOf(topic, section) {
			if a := &allotments[i]; a.picks == nil && len(asked.candidates) > 0 && !strings.HasPrefix(section.Focus, headingMark) {
				a.picks = asked.candidates[:1:1]
			}
		}
	}
	return allotments
}

// mostNovel returns the place of the best candidate, or -1 if none is worth reading. One counts
// for less with each finding already taken from its section or document, since a report should look in several places.
func mostNovel(candidates, taken []candidate) int {
	const leastScore, sameSection, sameDocument = 0.15, 0.4, 0.97
	at, best := -1, leastScore
	for i, c := range candidates {
		score := c.score
		for _, other := range taken {
			switch {
			case c.isFragment || other.reading != c.reading:
			case c.heading() != "" && slices.Equal(other.headings, c.headings):
				score *= sameSection
			default:
				score *= sameDocument
			}
		}
		if score > best {
			at, best = i, score
		}
	}
	return at
}
