package blocks

import (
	"slices"
	"strings"
)

// A source's part of a page lies between two comments. The second lists the
// print of each block as it was put there, so any other block is a person's.
const (
	openingPrefix = "<!-- from source "
	closingPrefix = "<!-- end of source "
	markerSuffix  = " -->"
)

func opening(source string) string { return openingPrefix + source + markerSuffix }

func isMarker(line string) bool {
	return (strings.HasPrefix(line, openingPrefix) || strings.HasPrefix(line, closingPrefix)) && strings.HasSuffix(strings.TrimSpace(line), markerSuffix)
}

// Part is what one source gave a page.
type Part struct {
	Source string
	// Blocks are those between the markers now, whoever wrote them.
	Blocks []Block

	start, end int
	prints     []string
}

// parts returns the parts of a page, given its blocks. A part that has lost a
// marker is no longer one.
func parts(page []Block) []Part {
	var found []Part
	open := -1
	for i, b := range page {
		if b.Kind != Marker {
			continue
		}
		rest, closes := strings.CutPrefix(strings.TrimSuffix(strings.TrimSpace(b.Text), markerSuffix), closingPrefix)
		if !closes {
			open = i
			continue
		}
		source, prints, _ := strings.Cut(rest, ":")
		if open >= 0 && strings.TrimSpace(page[open].Text) == opening(source) {
			found = append(found, Part{source, page[open+1 : i], page[open].Start, b.Start + len(b.Text), strings.Fields(prints)})
		}
		open = -1
	}
	return found
}

// PartOf returns a source's part of a page's body. If there is none, it is empty.
func PartOf(body, source string) Part {
	if HasPart(body, source) {
		for _, part := range parts(Split(body)) {
			if part.Source == source {
				return part
			}
		}
	}
	return Part{start: len(body), end: len(body)}
}

// Gave reports whether the source gave the block, as it now reads.
func (p Part) Gave(b Block) bool {
	return p.start < b.Start && b.Start < p.end && slices.Contains(p.prints, b.Print())
}

// Replace returns a page's body with text as the source's part of it, or with
// no such part if text is empty. What a person added to the part stays, and so
// does a block as they edited it. A block that they edited or removed does not
// come back: withheld counts those.
func Replace(body, source, text string) (replaced string, withheld int) {
	old, next := PartOf(body, source), Split(text)
	prints := printsOf(next)
	merged, withheld := old.merge(next, prints)
	if slices.Equal(prints, old.prints) {
		return body, withheld
	}
	return splice(body, old.start, old.end, enclose(source, merged, prints)), withheld
}

// Enclose returns blocks as a source's part of a new page.
func Enclose(source string, part []Block) string {
	prints := printsOf(part)
	texts, _ := Part{}.merge(part, prints)
	return enclose(source, texts, prints)
}

func enclose(source string, texts, prints []string) string {
	if len(prints) > 0 {
		closing := closingPrefix + source + ": " + strings.Join(prints, " ") + markerSuffix
		texts = slices.Concat([]string{opening(source)}, texts, []string{closing})
	}
	return strings.Join(texts, "\n\n")
}

func printsOf(part []Block) []string {
	prints := make([]string, len(part))
	for i, b := range part {
		prints[i] = b.Print()
	}
	return prints
}

// merge puts a person's block after the block that it followed or, if that one
// is going, before the next that stays.
func (p Part) merge(next []Block, prints []string) (merged []string, withheld int) {
	missing, wanted := tally(p.prints), tally(prints)
	present := map[string]int{}
	before, after := map[string][]string{}, map[string][]string{}
	var adrift []string
	anchor, anchored := "", true
	for _, b := range p.Blocks {
		id := b.Print()
		switch {
		case present[id] < wanted[id]:
			missing[id]--
			present[id]++
			before[id], adrift = append(before[id], adrift...), nil
			anchor, anchored = id, true
		case missing[id] > 0:
			missing[id]--
			anchored = false
		case anchored:
			after[anchor] = append(after[anchor], b.Text)
		default:
			adrift = append(adrift, b.Text)
		}
	}
	merged = after[""]
	for i, b := range next {
		id := prints[i]
		if present[id]--; present[id] < 0 && missing[id] > 0 {
			missing[id]--
			withheld++
			continue
		}
		merged = append(append(append(merged, before[id]...), b.Text), after[id]...)
		delete(before, id)
		delete(after, id)
	}
	return append(merged, adrift...), withheld
}

func tally(prints []string) map[string]int {
	counts := make(map[string]int, len(prints))
	for _, id := range prints {
		counts[id]++
	}
	return counts
}

// Remove returns a page's body without one of its blocks.
func Remove(body string, b Block) string { return splice(body, b.Start, b.Start+len(b.Text), "") }

// Append returns a page's body with text as its last blocks.
func Append(body, text string) string { return splice(body, len(body), len(body), text) }

// splice puts text in place of body[start:end], with a blank line on each side.
func splice(body string, start, end int, text string) string {
	pieces := []string{strings.TrimRight(body[:start], "\n"), strings.Trim(text, "\n"), strings.Trim(body[end:], "\n")}
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), "\n\n") + "\n"
}

// Renamed returns pairs of prints, old then new, for the blocks that differ
// between two versions of a body that have the same blocks.
func Renamed(before, after string) []string {
	if !strings.Contains(before, closingPrefix) {
		return nil
	}
	was, now := Split(before), Split(after)
	var pairs []string
	for i := range min(len(was), len(now)) {
		if was[i].Text != now[i].Text {
			pairs = append(pairs, was[i].Print(), now[i].Print())
		}
	}
	return pairs
}

// HasPart reports, without parsing it, whether a page's body has a part from source.
func HasPart(body, source string) bool { return strings.Contains(body, opening(source)) }
