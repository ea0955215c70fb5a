package blocks

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Dispute is a block that two branches changed in different ways. One that removed it has no text.
type Dispute struct{ Ours, Theirs Block }

func (d Dispute) isSame(other Dispute) bool {
	return d.Ours.Text == other.Ours.Text && d.Theirs.Text == other.Theirs.Text
}

// Merge joins two versions of a page's body block by block, and keeps all that
// either wrote. Base is what both began from, and is empty if that is not known.
func Merge(base, ours, theirs string) (merged string, disputes []Dispute) {
	m := merger{ids: map[string]rune{}}
	was, a, b := m.side(base), m.side(ours), m.side(theirs)
	var texts []string
	var common []rune
	nextA, nextB := 0, 0
	for _, d := range append(lcs.DiffRunes(a.ids, b.ids), lcs.Diff{Start: len(a.ids), End: len(a.ids), ReplStart: len(b.ids), ReplEnd: len(b.ids)}) {
		for ; nextA < d.Start; nextA, nextB = nextA+1, nextB+1 {
			texts, common = append(texts, bothClosers(base, a.blocks[nextA].Text, b.blocks[nextB].Text)), append(common, a.ids[nextA])
		}
		nextA, nextB = d.End, d.ReplEnd
		added := m.filter(a.blocks[d.Start:d.End], func(id rune, isMarker bool) bool { return !was.has[id] || b.has[id] || isMarker })
		others := m.filter(b.blocks[d.ReplStart:d.ReplEnd], func(id rune, isMarker bool) bool { return (!was.has[id] || isMarker) && !a.has[id] })
		found := resembling(added, others)
		if base != "" {
			found = nil
			for _, gone := range was.changedAfter(common, a, b) {
				if dispute, ok := contest(gone, added, others); ok && !slices.ContainsFunc(found, dispute.isSame) {
					found = append(found, dispute)
				}
			}
		}
		disputes = append(disputes, found...)
		for _, block := range slices.Concat(added, others) {
			if block.Text != "" {
				texts = append(texts, block.Text)
			}
		}
	}
	return "\n" + Join(texts) + "\n", disputes
}

// merger numbers blocks by their text, so that they can be compared as letters are.
type merger struct{ ids map[string]rune }

type side struct {
	blocks []Block
	ids    []rune
	has    map[rune]bool
}

func (m merger) id(b Block) rune {
	key := b.Text
	if source, _ := b.closes(); source != "" {
		key = closingPrefix + source // whatever it lists
	}
	if m.ids[key] == 0 {
		m.ids[key] = rune(len(m.ids) + 1)
	}
	return m.ids[key]
}

func (m merger) side(body string) side {
	s := side{blocks: Split(body), has: map[rune]bool{}}
	for _, b := range s.blocks {
		s.ids, s.has[m.id(b)] = append(s.ids, m.id(b)), true
	}
	return s
}

func (m merger) filter(blocks []Block, keep func(id rune, isMarker bool) bool) []Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(b Block) bool { return !keep(m.id(b), b.Kind == Marker) })
}

// bothClosers returns a block that both sides have. Only a part's closing comment can differ, and if both changed it, both stay.
func bothClosers(base, ours, theirs string) string {
	switch {
	case ours == theirs || strings.Contains(base, theirs):
		return ours
	case strings.Contains(base, ours):
		return theirs
	}
	return ours + "\n\n" + theirs
}

// changedAfter returns the blocks of the base that neither side has, in the gap after the common blocks.
func (base side) changedAfter(common []rune, a, b side) (gone []Block) {
	at := -1
	for i := len(common) - 1; i >= 0 && at < 0; i-- {
		at = slices.Index(base.ids, common[i])
	}
	for at++; at < len(base.ids) && (!a.has[base.ids[at]] || !b.has[base.ids[at]]); at++ {
		if id := base.ids[at]; !a.has[id] && !b.has[id] && base.blocks[at].States() {
			gone = append(gone, base.blocks[at])
		}
	}
	return gone
}

// contest pairs what each side made of a block. Where both only added lines to it,
// as to a list, it gives ours the lines of theirs instead.
func contest(gone Block, ours, theirs []Block) (Dispute, bool) {
	stating := func(blocks []Block) []Block {
		return slices.DeleteFunc(slices.Clone(blocks), func(b Block) bool { return b.Text == "" || !b.States() })
	}
	a, _ := Closest(gone, stating(ours))
	b, _ := Closest(gone, stating(theirs))
	beyond := func(b, other Block) []string {
		known := strings.Split(other.Text, "\n")
		return slices.DeleteFunc(strings.Split(b.Text, "\n"), func(line string) bool { return slices.Contains(known, line) })
	}
	if gone.Kind != Other || len(beyond(gone, a))+len(beyond(gone, b)) > 0 {
		return Dispute{a, b}, a.Text+b.Text != ""
	}
	ours[slices.IndexFunc(ours, func(o Block) bool { return o.Start == a.Start })].Text = strings.Join(append([]string{a.Text}, beyond(b, a)...), "\n")
	theirs[slices.IndexFunc(theirs, func(o Block) bool { return o.Start == b.Start })].Text = ""
	return Dispute{}, false
}

func resembling(ours, theirs []Block) (disputes []Dispute) {
	for _, a := range ours {
		if b, share := Closest(a, theirs); share >= Alike && a.States() && b.States() {
			disputes = append(disputes, Dispute{a, b})
		}
	}
	return disputes
}
