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
	// OverruledLabel stands above a passage that another source has amended.
	OverruledLabel = "> **Superseded in the next passage:** "
	RepeatPrefix   = "<!-- repeats "

	// A caption opens a source's part of a page. It is a heading that names the source, or a line that names its successor.
	FromLabel       = "## From "
	DraftLabel      = "## Draft: "
	SupersededLabel = "## Superseded: "
	DeprecatedLabel = "## Deprecated: "
	ReplacedLabel   = "> **This text is superseded** by "
	AmendedLabel    = "> **This source is amended** by "
)

func (b Block) hasLabel(next string, labels ...string) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		return strings.HasPrefix(b.Text, label) && strings.HasPrefix(b.Text[len(label):], next)
	})
}

// IsCaption reports whether the block is one of those that introduce a source's part.
func (b Block) IsCaption() bool {
	return b.hasLabel("[", FromLabel, DraftLabel, SupersededLabel, DeprecatedLabel, ReplacedLabel, AmendedLabel)
}

// RetiresPart reports whether the block is a caption which says that its part no longer holds.
func (b Block) RetiresPart() bool {
	return b.hasLabel("[", SupersededLabel, DeprecatedLabel, ReplacedLabel)
}

// IsNotice reports whether the block tells of a dispute between two others.
func (b Block) IsNotice() bool { return b.hasLabel("", NoticeLabel, OverruledLabel) }

// IsGenerated reports whether the block is one that code writes. A summary is not, since documents have those too.
func (b Block) IsGenerated() bool {
	return b.IsCaption() || b.IsNotice() || b.hasLabel("", ContentsLabel, RelatedLabel, SourceLabel, RepeatPrefix, listBreak)
}

// The parts of a compiled source's own page.
const (
	AccountLabel    = "Where each part of "
	PagesHeading    = "Pages"
	LeftOutHeading  = "Left out"
	UnplacedHeading = "Not on any other page"
)

// IsBookkeeping reports whether code wrote the block only to lead to others, given the block
// above it and whether it is on a compiled source's own page. A caption's heading says more.
func (b Block) IsBookkeeping(above Block, onSourcePage bool) bool {
	opensList := func(b Block) bool {
		return b.Text == ContentsLabel || onSourcePage && b.Level == 2 && (b.Title == PagesHeading || b.Title == LeftOutHeading)
	}
	return b.IsGenerated() && b.Kind != Heading || opensList(b) || opensList(above) && b.Kind == Other || onSourcePage && b.hasLabel("", AccountLabel)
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

// Reading identifies what a page says. Where its links lead does not count, nor does what code has added, other than its sources' standing.
func Reading(body string) string {
	var said strings.Builder
	for _, b := range Split(body) {
		if !b.IsGenerated() && b.Kind != Marker || b.IsCaption() || b.hasLabel("", OverruledLabel) {
			said.WriteString(text.Squeeze(b.Plain()) + " ")
		}
	}
	return Block{Text: text.OneLine(said.String())}.Print()
}

// Closest returns the candidate that shares the most words with b, and that share
// from 0 to 1. With no candidates, the block has no text.
func Closest(b Block, candidates []Block) (closest Block, share float64) {
	own := Terms(b.Text)
	for i, candidate := range candidates {
		left, other, common := tally(own), Terms(candidate.Text), 0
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

// IsLike reports whether one block may be a version of the other.
func (b Block) IsLike(other Block) bool {
	_, share := Closest(b, []Block{other})
	return share >= Alike
}

// Terms returns the runs of letters and digits in s, in lower case.
func Terms(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
