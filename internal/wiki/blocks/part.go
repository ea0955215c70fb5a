package blocks

import (
	"slices"
	"strings"
)

// A source's part of a page lies between two comments. The second lists the print
// of each block as it was put there, so any other block is a person's.
//
// Two branches that both rewrote that list could not be merged. So from the first
// correction on, the comment only names a list, which the source's own page keeps.
const (
	openingPrefix = "<!-- from source "
	closingPrefix = "<!-- end of source "
	markerSuffix  = " -->"
	listPrefix    = "@"
)

func opening(source string) string { return openingPrefix + source + markerSuffix }

func isMarker(line string) bool {
	return (strings.HasPrefix(line, openingPrefix) || strings.HasPrefix(line, closingPrefix)) && strings.HasSuffix(strings.TrimSpace(line), markerSuffix)
}

// closes returns the source whose part the block closes, if it does, and what it lists.
func (b Block) closes() (source string, listed []string) {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(strings.TrimSpace(b.Text), markerSuffix), closingPrefix)
	if !ok || b.Kind != Marker {
		return "", nil
	}
	source, prints, _ := strings.Cut(rest, ":")
	return source, strings.Fields(prints)
}

// Part is what one source gave a page.
type Part struct {
	Source string
	// Link is the target of links to the source's page, if that is known.
	Link string
	// Blocks are those between the markers now, whoever wrote them.
	Blocks []Block
	// Lists name the lists of prints that the source's page keeps for the part.
	Lists []string

	start, end int
	// versions holds the prints of what the source gave. A merge leaves one list for each side.
	versions [][]string
	// adopted are the prints of other blocks that are known to be the source's.
	adopted []string
}

// Parts returns the parts of a page, given its blocks. A part that has lost a
// marker is no longer one. A merge may have closed one twice.
func Parts(page []Block) []Part {
	var found []Part
	previous := -1
	for i, b := range page {
		if b.Kind != Marker {
			continue
		}
		if source, listed := b.closes(); source != "" && previous >= 0 {
			if strings.TrimSpace(page[previous].Text) == opening(source) {
				found = append(found, Part{Source: source, start: page[previous].Start, end: page[previous].End()})
			}
			if last := len(found) - 1; last >= 0 && found[last].Source == source && found[last].end == page[previous].End() {
				found[last].extend(page[previous+1:i], b.End(), listed)
			}
		}
		previous = i
	}
	return found
}

func (p *Part) extend(blocks []Block, end int, listed []string) {
	p.Blocks, p.end = append(p.Blocks, blocks...), end
	if len(listed) == 1 && strings.HasPrefix(listed[0], listPrefix) {
		p.Lists = append(p.Lists, listed[0][len(listPrefix):])
	} else {
		p.versions = append(p.versions, listed)
	}
	for i, b := range blocks {
		if passage, _, ok := b.Repeats(); ok {
			if p.adopted = append(p.adopted, b.Print()); i+1 < len(blocks) && blocks[i+1].Print() == passage {
				p.adopted = append(p.adopted, passage)
			}
		}
	}
}

// PartOf returns a source's part of a page's body. If there is none, it is empty.
func PartOf(body, source string) Part {
	if HasPart(body, source) {
		for _, part := range Parts(Split(body)) {
			if part.Source == source {
				return part
			}
		}
	}
	return Part{Source: source, start: len(body), end: len(body)}
}

// Found reports whether the page has the part's markers.
func (p Part) Found() bool { return p.end > p.start }

// Holds reports whether a block of the page lies between the part's markers.
func (p Part) Holds(b Block) bool { return p.start < b.Start && b.Start < p.end }

// With returns the part with more lists of what the source gave.
func (p Part) With(versions ...[]string) Part {
	p.versions = slices.Concat(p.versions, versions)
	return p
}

// Uncertain reports that the part has lost its list, or has those of several branches.
func (p Part) Uncertain() bool { return p.Found() && len(p.versions) != 1 }

// Adopt returns the part with the blocks that isGiven selects counted as the source's.
func (p Part) Adopt(isGiven func(Block) bool) Part {
	p.adopted = slices.Clone(p.adopted)
	for _, b := range p.Blocks {
		if !p.Gave(b) && isGiven(b) {
			p.adopted = append(p.adopted, b.Print())
		}
	}
	return p
}

// Gave reports whether the source gave the block, as it now reads.
func (p Part) Gave(b Block) bool {
	if !p.Holds(b) {
		return false
	}
	id := b.Print()
	return slices.Contains(p.adopted, id) || slices.ContainsFunc(p.versions, func(prints []string) bool { return slices.Contains(prints, id) })
}

// Missing returns the prints of the blocks that the source gave, and that a person has since changed or removed.
func (p Part) Missing() []string {
	present := tally(printsOf(p.Blocks))
	return slices.DeleteFunc(slices.Concat(p.versions...), func(id string) bool { return present[id] > 0 })
}

// Preceding returns the prints of the blocks that the source gave just before one with this print.
func (p Part) Preceding(id string) (prints []string) {
	for _, version := range p.versions {
		for i := 1; i < len(version); i++ {
			if version[i] == id {
				prints = append(prints, version[i-1])
			}
		}
	}
	return prints
}

// counts says how often each print is in at least one list of what the source gave, and how often in all of them.
func (p Part) counts() (some, every map[string]int) {
	some, every = tally(p.adopted), map[string]int{}
	for i, prints := range p.versions {
		counts := tally(prints)
		for id, n := range counts {
			some[id] = max(some[id], n)
		}
		if i == 0 {
			every = counts
		}
		for id, n := range every {
			every[id] = min(n, counts[id])
		}
	}
	return some, every
}

// Reworded reports whether a block that the source no longer gives was changed or
// removed by a person, and returns the person's blocks that stand where such blocks stood.
func (p Part) Reworded(next []Block) (inPlace []Block, found bool) {
	if len(p.versions) == 0 {
		return nil, false
	}
	wanted, present := tally(printsOf(next)), tally(printsOf(p.Blocks))
	_, given := p.counts()
	var gap []Block
	rest := p.versions[0]
	passOver := func(n int) {
		if slices.ContainsFunc(rest[:n], func(id string) bool { return given[id] > 0 && present[id]+wanted[id] == 0 }) {
			inPlace, found = append(inPlace, gap...), true
		}
		gap, rest = nil, rest[min(n+1, len(rest)):]
	}
	for _, b := range p.Blocks {
		if at := slices.Index(rest, b.Print()); at >= 0 {
			passOver(at)
		} else if !p.Gave(b) && wanted[b.Print()] == 0 {
			gap = append(gap, b)
		}
	}
	passOver(len(rest))
	return inPlace, found
}

// Replaced is a page's body with a new version of a part.
type Replaced struct {
	Body string
	// List, unless it is empty, is the name under which the source's page must keep Prints.
	List   string
	Prints []string
	// Withheld counts the blocks that a person edited or removed, which do not come back.
	Withheld int
}

// Replace returns the body that p is from with next in the part's place, or without
// the part if next is empty. What a person added to it stays, and so does a block
// as they edited it. The page's path keeps the names of lists apart.
func (p Part) Replace(body string, next []Block, path string) Replaced {
	r := Replaced{Body: body, Prints: printsOf(next)}
	merged, withheld := p.merge(next, r.Prints)
	if r.Withheld = withheld; len(p.Lists) > 0 && len(next) > 0 {
		r.List = p.Lists[0]
	}
	if len(p.versions) == 1 && slices.Equal(r.Prints, p.versions[0]) || !p.Found() && len(next) == 0 {
		return r
	}
	listed := r.Prints
	if p.Found() && len(next) > 0 {
		if r.List == "" {
			r.List = Block{Text: path + strings.Join(p.versions[0], "")}.Print()
		}
		listed = []string{listPrefix + r.List}
	}
	r.Body = Splice(body, p.start, p.end, enclose(p.Source, merged, listed))
	return r
}

// IsCaption tells the part's captions from a person's or a document's heading in the same words, which links elsewhere.
func (p Part) IsCaption(b Block) bool {
	return b.IsCaption() && !p.Gave(b) && (b.Kind != Heading || strings.Contains(b.Text, "]("+p.Link+")"))
}

// Arrange returns a body whose parts are sorted by compare, each opening with its captions. Parts are those of the body.
// What a person wrote after a part stays after it, and if they have put a heading over one, the order is theirs.
func Arrange(body string, parts []Part, compare func(a, b Part) int, captions func(Part) []string) string {
	end, arranged, isTheirs := len(body), map[int]string{}, false
	for _, p := range slices.Backward(parts) {
		own, after := body[:p.end], Split(body[p.end:end])
		for _, b := range slices.Backward(p.Blocks) {
			if p.IsCaption(b) {
				own = Remove(own, b)
			}
		}
		_, own, _ = strings.Cut(own[p.start:], "\n")
		own = strings.Join(slices.Concat([]string{opening(p.Source)}, captions(p), []string{strings.Trim(own, "\n")}), "\n\n")
		isTheirs = isTheirs || end < len(body) && len(after) > 0 && after[len(after)-1].Kind == Heading
		arranged[p.start], end = strings.TrimRight(own+body[p.end:end], "\n"), p.start
	}
	if !isTheirs {
		parts = slices.SortedStableFunc(slices.Values(parts), compare)
	}
	out, gap := body[:end], ""
	for _, p := range parts {
		out, gap = out+gap+arranged[p.start]+"\n", "\n"
	}
	return HeadNotes(out)
}

// HeadNotes puts a heading over what a person wrote after a part, which would otherwise read as that source's, superseded or not.
func HeadNotes(body string) string {
	for _, p := range slices.Backward(Parts(Split(body))) {
		after := Split(body[p.end:])
		if len(after) > 0 && (after[0].States() || after[0].Level > 2) && len(p.Blocks) > 0 && p.Blocks[0].IsCaption() && p.Blocks[0].Kind == Heading {
			body = Splice(body, p.end, p.end, "## Notes")
		}
	}
	return body
}

// Enclose returns blocks as a source's part of a new page.
func Enclose(source string, part []Block) string {
	texts := make([]string, len(part))
	for i, b := range part {
		texts[i] = b.Text
	}
	return enclose(source, texts, printsOf(part))
}

func enclose(source string, texts, listed []string) string {
	if len(listed) > 0 {
		texts = slices.Concat([]string{opening(source)}, texts, []string{closingPrefix + source + ": " + strings.Join(listed, " ") + markerSuffix})
	}
	return Join(texts)
}

// merge returns the source's next blocks with people's blocks among them. Each of those goes after the block
// that it followed or, if the source has dropped that one, before the next that it keeps.
func (p Part) merge(next []Block, prints []string) (merged []string, withheld int) {
	unseen, missing := p.counts()
	wanted, present := tally(prints), map[string]int{}
	before, after := map[string][]string{}, map[string][]string{}
	var adrift []string
	anchor, anchored := "", true
	for _, b := range p.Blocks {
		id := b.Print()
		switch {
		case b.Text == listBreak && wanted[id] == 0: // [Join] puts it back if it is still needed
		case present[id] < wanted[id]:
			present[id]++
			before[id], adrift = append(before[id], adrift...), nil
			anchor, anchored = id, true
		case unseen[id] > 0:
			anchored = false
		case anchored:
			after[anchor] = append(after[anchor], b.Text)
		default:
			adrift = append(adrift, b.Text)
		}
		unseen[id]--
		missing[id]--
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

func printsOf(part []Block) []string {
	prints := make([]string, len(part))
	for i, b := range part {
		prints[i] = b.Print()
	}
	return prints
}

// Remove returns a page's body without one of its blocks.
func Remove(body string, b Block) string { return Splice(body, b.Start, b.End(), "") }

// Append returns a page's body with text as its last blocks.
func Append(body, text string) string { return Splice(body, len(body), len(body), text) }

// Splice puts text in place of body[start:end], with a blank line on each side.
func Splice(body string, start, end int, text string) string {
	pieces := []string{strings.TrimRight(body[:start], "\n"), strings.Trim(text, "\n"), strings.Trim(body[end:], "\n")}
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), "\n\n") + "\n"
}

// Renamed returns pairs of prints, old then new, for the blocks that differ
// between two versions of a body that have the same blocks.
func Renamed(before, after string) []string {
	if !strings.Contains(before, closingPrefix) && !strings.Contains(before, NoticeLabel) {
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

// Without returns a page's body without the blocks that drop selects.
func Without(body string, drop func(Block) bool) string {
	for _, b := range slices.Backward(Split(body)) {
		if drop(b) {
			body = Remove(body, b)
		}
	}
	return body
}

// Marks reports whether the block opens or closes a part of this source.
func (b Block) Marks(source string) bool {
	closed, _ := b.closes()
	return closed == source || b.Kind == Marker && strings.TrimSpace(b.Text) == opening(source)
}

// listBreak keeps apart two lists that follow one another, which Markdown would read as one.
const listBreak = "<!-- -->"

// Join returns blocks as one text in which each is still a block of its own.
func Join(texts []string) string {
	var out strings.Builder
	for i, block := range texts {
		if i > 0 {
			if out.WriteString("\n\n"); runsOn(texts[i-1], block) {
				out.WriteString(listBreak + "\n\n")
			}
		}
		out.WriteString(block)
	}
	return out.String()
}

func runsOn(above, below string) bool {
	isItem := func(s string) bool {
		s = strings.TrimLeft(s, " 0123456789")
		return len(s) > 1 && s[1] == ' ' && strings.IndexByte("-*+.)", s[0]) >= 0
	}
	return isItem(above) && isItem(below) && len(Split(above+"\n\n"+below)) == 1
}
