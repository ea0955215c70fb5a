package blocks

import (
	"slices"
	"strings"
	"unicode"

	"compendium/internal/base/text"
)

// The blocks that code writes onto a page begin like this.
const (
	ContentsLabel = "**In this section:**"
	RelatedLabel  = "**See also:** "
	SourceLabel   = "**Source:** "
	SummaryLabel  = "**Summary:** "
	NoticeLabel   = "> **Contradiction:** "
	RepeatPrefix  = "<!-- repeats "
)

// IsGenerated reports whether the block is one that code writes. A summary is not, since documents have those too.
func (b Block) IsGenerated() bool {
	return slices.ContainsFunc([]string{ContentsLabel, RelatedLabel, SourceLabel, NoticeLabel, RepeatPrefix, listBreak}, func(label string) bool { return strings.HasPrefix(b.Text, label) })
}

// IsContent tells what a topic is chosen for from what only serves other blocks.
func (b Block) IsContent() bool {
	return b.Kind != Definition && b.Kind != Footnote && b.Kind != Marker
}

// States reports whether the block says something that could be true or false.
func (b Block) States() bool { return b.IsContent() && b.Kind != Heading && !b.IsGenerated() }

// Passages returns those of a page's blocks that state something.
func Passages(body string) []Block {
	return slices.DeleteFunc(Split(body), func(b Block) bool { return !b.States() })
}

// Repeat is the comment that stands for a document's block where the page says the same in another passage.
func Repeat(passage, block string) string {
	return RepeatPrefix + passage + " as " + block + markerSuffix
}

// Repeats undoes [Repeat].
func (b Block) Repeats() (passage, block string, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(b.Text, markerSuffix), RepeatPrefix)
	if !ok {
		return "", "", false
	}
	return strings.Cut(rest, " as ")
}

// Words is the block as it reads, without regard to markup, case, spacing or a last full stop.
func (b Block) Words() string {
	return strings.TrimSuffix(strings.ToLower(text.Squeeze(b.Plain())), ".")
}

// Reading identifies what a page says. Where its links lead, and what code has added, do not count.
func Reading(body string) string {
	var said strings.Builder
	for _, b := range Split(body) {
		if !b.IsGenerated() && b.Kind != Marker {
			said.WriteString(text.Squeeze(b.Plain()) + " ")
		}
	}
	return Block{Text: text.OneLine(said.String())}.Print()
}

// Closest returns the candidate that shares the most words with b, and that share
// from 0 to 1. With no candidates, the block has no text.
func Closest(b Block, candidates []Block) (closest Block, share float64) {
	wordsOf := func(b Block) []string {
		return strings.FieldsFunc(strings.ToLower(b.Text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	}
	own := wordsOf(b)
	for i, candidate := range candidates {
		left, other, common := tally(own), wordsOf(candidate), 0
		for _, word := range other {
			if left[word]--; left[word] >= 0 {
				common++
			}
		}
		if s := 2 * float64(common) / float64(max(len(own)+len(other), 1)); i == 0 || s > share {
			closest, share = candidate, s
		}
	}
	return closest, share
}

// Alike is the share of words from which one block is taken for a version of another.
const Alike = 0.5
