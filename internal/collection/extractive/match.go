package extractive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
)

// How many matches a report and a section hold at most. A section of a long plan still gets leastRoom.
const reportMatches, sectionMatches, leastRoom = 28, 16, 4

// Match is a paragraph, a list item or some rows of a table, with words of a question.
type Match struct {
	URL string
	// Title is the headings above it, or else its document's title.
	Title string
	// Text is copied whole from the document. Rows have a line each, after their header.
	Text string
}

// Matches returns the best matches for each section of a plan, which may be anybody's, best first.
// The sections choose in turns, and a text is given twice only where it is a section's best.
func (x *Index) Matches(topic string, sections []contracts.PlannedSection) [][]Match {
	offered, chosen := make([][]Match, len(sections)), make([][]Match, len(sections))
	for i, section := range sections {
		offered[i] = x.matchesOf(topic, section)
	}
	taken := map[string]bool{}
	for round := range sectionMatches {
		for i, list := range offered {
			at := slices.IndexFunc(list, func(m Match) bool { return round == 0 || !taken[copyKey(m.Text)] })
			if at >= 0 && (round < leastRoom || len(taken) < reportMatches) {
				chosen[i], taken[copyKey(list[at].Text)] = append(chosen[i], list[at]), true
			}
		}
	}
	return chosen
}

// matchesOf looks up a section's focus and each of its questions or, if they find nothing, its title. The title also stands for an empty focus.
func (x *Index) matchesOf(topic string, section contracts.PlannedSection) []Match {
	if heading, ok := strings.CutPrefix(section.Focus, headingMark); ok {
		return x.lookUp(topic, topic, heading)
	}
	var lists [][]Match
	for _, question := range slices.Concat([]string{cmp.Or(section.Focus, section.Title)}, section.GuidingQuestions) {
		lists = append(lists, x.lookUp(question, topic, ""))
	}
	if all := retrieval.Interleave(lists); all != nil {
		return all
	}
	return x.lookUp(section.Title, topic, "")
}

// lookUp returns the matches for each part of a question in turn. If under is set, only those below that heading count.
func (x *Index) lookUp(question, topic, under string) []Match {
	if question = text.Squeeze(question); question == "" {
		return nil
	}
	// A part of the topic is read within the rest of it.
	parts := x.find(topic, topic)
	if at := slices.IndexFunc(parts, func(part *found) bool { return strings.EqualFold(part.Text, question) }); at >= 0 {
		parts = parts[at : at+1]
	} else if !strings.EqualFold(question, text.Squeeze(topic)) {
		parts = x.find(question, topic)
	}
	var lists [][]Match
	for _, part := range parts {
		lists = append(lists, part.matches(under))
	}
	return retrieval.Interleave(lists)
}

// matches returns the best block of each passage, and then any that are as good. A passage
// counts for its rank, and for how much of the question that block holds. A weak one is left
// out unless it holds more than the first, since among a few documents one chance phrase can outrank the rest.
func (f *found) matches(under string) []Match {
	// A passage that matches only by its document's title may have no score of its own.
	const mostPassages, leastScore = 80, 1e-9
	ranked, blocks, shares := found{readings: f.readings}, map[*passage][]Match{}, map[*passage]float64{}
	for _, hit := range slices.Concat(f.hits, f.weak) {
		at := f.locate(hit)
		if len(ranked.hits) == mostPassages || under != "" && !at.isUnder(under) {
			continue
		}
		if best, share := f.bestIn(at); best != nil {
			hit.Score = max(hit.Score, leastScore) * share
			ranked.hits, blocks[at.passage], shares[at.passage] = append(ranked.hits, hit), best, share
		}
	}
	slices.SortStableFunc(ranked.hits, func(a, b retrieval.Hit) int { return cmp.Compare(b.Score, a.Score) })
	if len(ranked.hits) == 0 {
		return nil
	}
	first := ranked.hits[0]
	ranked.hits = slices.DeleteFunc(ranked.hits, func(hit retrieval.Hit) bool {
		return hit.Score < weakScore*first.Score && shares[f.locate(hit).passage] <= shares[f.locate(first).passage]
	})
	var lists [][]Match
	for _, at := range ranked.varied() {
		lists = append(lists, blocks[at.passage])
	}
	return retrieval.Interleave(lists)
}

// isUnder reports whether a passage is below a heading, or a trail of them, or in a document of that title.
func (at located) isUnder(name string) bool {
	return slices.ContainsFunc(append([]string{at.Title, at.trail()}, at.headings...), func(s string) bool {
		return strings.HasSuffix(strings.ToLower(s), strings.ToLower(name)) // a heading may have a number before it
	})
}

// bestIn returns the blocks of a passage that hold most of the question, with what stands above them.
// Rows of one table that hold as much make one match, since nothing says which of them is meant.
func (f *found) bestIn(at located) (best []Match, most float64) {
	title, titleTerms, joinsRows := cmp.Or(at.trail(), at.Title), at.words().Terms(at.Title), false
	for _, block := range at.pieces {
		joinsRows = joinsRows && block.Kind == text.Row && !block.OpensTable
		terms := at.words().Terms(strings.Join([]string{title, block.header, block.label, block.Text}, "\n"))
		if block.Header || !f.Own.IsTouchedBy(terms) {
			continue
		}
		maps.Copy(terms, titleTerms)
		match := Match{at.URL, title, strings.TrimPrefix(block.header+"\n"+block.Text, "\n")}
		switch share := f.Own.Share(terms) + f.Query.Share(terms); {
		case share < most:
			continue
		case share > most:
			best, most = []Match{match}, share
		case joinsRows:
			best[len(best)-1].Text += "\n" + block.Text
		default:
			best = append(best, match)
		}
		joinsRows = block.Kind == text.Row && len(text.Cells(block.Text)) > 1
	}
	return best, most
}
