package compile

import (
	"slices"
	"strings"

	"compendium/internal/wiki/blocks"
)

// correction is a block that a document has dropped since its earlier version.
type correction struct {
	was blocks.Block
	// now is the position of the block that took its place, or -1. near is the same or, without such a block, a neighbour's position.
	now, near int
}

func textsOf(doc *Document) map[string]int {
	at := make(map[string]int, len(doc.split()))
	for i, b := range slices.Backward(doc.split()) {
		at[b.Text] = i + 1
	}
	return at
}

// freshBlocks returns the positions of the blocks that some earlier version of the document lacked.
func (l *layout) freshBlocks() map[int]bool {
	fresh := map[int]bool{}
	for _, earlier := range l.earlier() {
		had := textsOf(earlier)
		for i, b := range l.doc.split() {
			fresh[i] = fresh[i] || had[b.Text] == 0
		}
	}
	return fresh
}

// findCorrections compares the document with its earlier version. After a merge there are two
// such versions, and a block that only one of them has was corrected in the other branch already.
func (l *layout) findCorrections() (found []correction) {
	if !l.corrected {
		return nil
	}
	all, current, fresh, earlier := l.doc.split(), textsOf(l.doc), l.freshBlocks(), l.earlier()
	other, after, latest := textsOf(earlier[len(earlier)-1]), 0, 0
	isDropped := func(b blocks.Block) bool { return current[b.Text] == 0 && b.States() && other[b.Text] > 0 }
	// Comparing every dropped block with every new one would take minutes for a long
	// document that was rewritten. So the more there are, the nearer the latest match we look.
	const leastReach, comparisons = 16, 30_000
	kept := len(slices.DeleteFunc(slices.Clone(earlier[0].split()), isDropped))
	reach := max(leastReach, comparisons/max(len(earlier[0].split())-kept, 1))
	for _, was := range earlier[0].split() {
		if at := current[was.Text]; at > 0 {
			after, latest = at, at
		}
		if !isDropped(was) {
			continue
		}
		from := max(after, latest-reach)
		var candidates []blocks.Block
		for i := from; i < min(len(all), latest+reach) && fresh[i]; i++ {
			if all[i].States() {
				candidates = append(candidates, all[i])
			}
		}
		c := correction{was, -1, max(after-1, 0)}
		if now, share := blocks.Closest(was, candidates); now.Text != "" {
			c.now = from + slices.IndexFunc(all[from:], func(b blocks.Block) bool { return b.Start == now.Start })
			if c.near = c.now; share >= blocks.Alike {
				latest = c.now
			}
		}
		found = append(found, c)
	}
	return found
}

// rewordings adds to conflicts each passage that a person made of a block which the source has now corrected.
func (r *revision) rewordings(conflicts []Conflict, c copied, next []blocks.Block, unmarked bool) []Conflict {
	inPlace, reworded := r.part.Reworded(next)
	isFlagged := func(b blocks.Block) bool {
		return slices.ContainsFunc(conflicts, func(c Conflict) bool { return c.Claim != "" && c.Old.Text == b.Text })
	}
	if len(next) == 0 {
		return append(conflicts, r.unsupported(slices.DeleteFunc(inPlace, isFlagged))...)
	} else if !reworded && !unmarked {
		return conflicts
	}
	theirs, given := r.byAuthor()
	if unmarked || len(inPlace) == 0 && len(given) < len(theirs) { // the page was written afresh
		inPlace = theirs
	}
	inPlace = slices.DeleteFunc(slices.Clone(inPlace), func(b blocks.Block) bool {
		return !slices.ContainsFunc(theirs, func(t blocks.Block) bool { return t.Start == b.Start })
	})
	wasGiven := map[string]bool{}
	for _, b := range given {
		wasGiven[b.Text] = true
	}
	for _, fix := range r.l.corrections() {
		if wasGiven[fix.was.Text] { // nobody touched it
			continue
		}
		const untouched = 0.95 // a link's target may differ
		claim := blocks.Block{Text: c.of[fix.now]}
		if gone, share := blocks.Closest(fix.was, given); share >= untouched && blocks.Find(next, gone.Print()).Text == "" ||
			claim.Text != "" && strings.Contains(r.doc.Body, "\n"+claim.Text+"\n") { // a person made the same fix
			continue
		}
		passage, share := blocks.Closest(fix.was, slices.DeleteFunc(slices.Clone(theirs), isFlagged))
		if isHere := slices.Contains(r.t.blocks, fix.near); share < blocks.Alike && isHere {
			passage, _ = blocks.Closest(fix.was, slices.DeleteFunc(slices.Clone(inPlace), isFlagged))
		} else if share < blocks.Alike || !isHere && share < untouched {
			continue
		}
		if passage.Text != "" {
			conflicts = append(conflicts, disagreement(r.l.source.id, passage, claim))
		}
	}
	return conflicts
}

// unsupported is for a page that the source has left. It flags each of a person's
// passages that is closest to a block which the source no longer has anywhere.
func (r *revision) unsupported(inPlace []blocks.Block) (conflicts []Conflict) {
	if len(inPlace) == 0 {
		return nil
	}
	current := textsOf(r.l.doc)
	ever := slices.Clone(r.l.doc.split())
	for _, version := range r.l.versions() {
		ever = append(ever, version.split()...)
	}
	ever = slices.DeleteFunc(ever, func(b blocks.Block) bool { return !b.States() })
	for _, passage := range inPlace {
		if was, _ := blocks.Closest(passage, ever); passage.States() && current[was.Text] == 0 {
			conflicts = append(conflicts, disagreement(r.l.source.id, passage, blocks.Block{}))
		}
	}
	return conflicts
}

// byAuthor returns the page's passages that are a person's and not in the document, and those that the source gave.
func (r *revision) byAuthor() (theirs, given []blocks.Block) {
	current := map[string]bool{}
	for _, b := range r.l.doc.split() {
		current[b.Words()] = true
	}
	others := blocks.Parts(blocks.Split(r.doc.Body))
	others = slices.DeleteFunc(others, func(p blocks.Part) bool { return p.Source == r.l.source.id })
	for _, b := range passagesBesides(r.doc, blocks.Part{}) {
		switch {
		case r.part.Gave(b):
			given = append(given, b)
		case !current[b.Words()] && !slices.ContainsFunc(others, func(p blocks.Part) bool { return p.Holds(b) }):
			theirs = append(theirs, b)
		}
	}
	return theirs, given
}
