package pdf

import (
	"cmp"
	"slices"
	"strings"

	"compendium/render/internal/display"
)

// findingCites sets a sentence's findings in order, as in "[1.1, 2.1–2.6]".
// A finding whose source is in doubt follows in brackets of its own, with the doubt.
func findingCites(findings []*display.Finding) (spans []span) {
	var sound []*display.Finding
	var doubtful []span
	for _, f := range slices.SortedFunc(slices.Values(findings), compareFindings) {
		if doubts := doubtsOf(f); doubts == nil {
			sound = append(sound, f)
		} else {
			mark := "[" + f.Number + ", " + strings.Join(doubts, ", ") + "]"
			doubtful = append(doubtful, span{" ", captionStyle}, span{unbroken(mark), captionStyle.in(caution).to("#" + f.Anchor)})
		}
	}
	if sound == nil {
		return doubtful
	}
	s, before := captionStyle.in(accent), "\u00a0["
	for len(sound) > 0 {
		number, n := sound[0].Number, rangeLength(sound)
		if n > 1 {
			number += "–" + sound[n-1].Number
		}
		spans = append(spans, span{before, s}, span{number, s.to("#" + sound[0].Anchor)})
		sound, before = sound[n:], ", "
	}
	return slices.Concat(spans, []span{{"]", s}}, doubtful)
}

func compareFindings(a, b *display.Finding) int {
	return cmp.Or(a.Section.Number-b.Section.Number, a.Position-b.Position)
}

// rangeLength is how many of the first findings follow one another, or 1 if they are too few to write as a range.
func rangeLength(findings []*display.Finding) int {
	const shortestRange = 3
	first, n := findings[0], 1
	for n < len(findings) && findings[n].Section == first.Section && findings[n].Position == first.Position+n {
		n++
	}
	if n < shortestRange {
		return 1
	}
	return n
}

func doubtsOf(f *display.Finding) (doubts []string) {
	for _, source := range f.Cited {
		if doubt := source.ShortDoubt(); doubt != "" && !slices.Contains(doubts, doubt) {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

// unbroken keeps a short mark on one line.
func unbroken(mark string) string { return strings.ReplaceAll(mark, " ", "\u00a0") }
