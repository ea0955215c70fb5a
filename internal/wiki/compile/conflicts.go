package compile

import (
	"slices"
	"strings"

	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/ledger"
	"compendium/okf"
)

// Conflict is a flag with its blocks. One that is gone has no text.
type Conflict struct {
	wikistore.Flag
	// SourcePage is the later source's page or, failing that, what the flag calls it.
	SourcePage       string
	Old, New, Notice blocks.Block
}

// HasBothSides reports whether there is still something to choose between.
func (c Conflict) HasBothSides() bool {
	return c.Old.Text != "" && (c.New.Text != "" || c.Claim == wikistore.NoClaim)
}

// Conflicts returns a function that gives the contradictions flagged on a page of the bundle.
func Conflicts(b *okf.Bundle) func(page *okf.Document) []Conflict { return newRegister(b).conflicts }

func (r *register) conflicts(page *okf.Document) (found []Conflict) {
	flags := wikistore.FlagsOf(page)
	if len(flags) == 0 {
		return nil
	}
	all, taken := blocks.Split(page.Body), map[int]bool{}
	for _, flag := range flags {
		c := Conflict{Flag: flag, SourcePage: flag.Source, Old: blocks.Find(all, flag.Passage), New: blocks.Find(all, flag.Claim)}
		if rec := r.ids[flag.Source]; rec != nil {
			c.SourcePage = rec.page
		}
		// All the notices about one passage read the same, so each flag takes the next in its source's part.
		part := r.partOf(page.Body, flag.Source)
		for i, b := range all {
			if !taken[i] && b.Print() == flag.Notice && (flag.Claim != "" || part.Holds(b) || !part.Found()) {
				if c.Notice, taken[i] = b, true; c.New.Text == "" && flag.Claim != wikistore.NoClaim {
					c.New = c.claimAmong(all[:i], part)
				}
				break
			}
		}
		found = append(found, c)
	}
	return found
}

// claimAmong finds the contradicting block among those above the flag's notice: the one that the source
// put before the notice or, if a person has reworded that, the block just above, if it is on the same subject.
func (c Conflict) claimAmong(above []blocks.Block, part blocks.Part) blocks.Block {
	given := append(part.Preceding(c.Flag.Notice), c.Block)
	for _, b := range slices.Backward(above) {
		if c.Claim == "" && slices.Contains(given, b.Print()) {
			return b
		} else if part.Gave(b) || b.Kind == blocks.Marker {
			break
		}
	}
	if last := len(above) - 1; last >= 0 && above[last].States() && above[last].Start != c.Old.Start && !part.Gave(above[last]) && areAlike(c.Old, above[last]) {
		return above[last]
	}
	return blocks.Block{}
}

func areAlike(a, b blocks.Block) bool {
	_, share := blocks.Closest(a, []blocks.Block{b})
	return share >= blocks.Alike
}

// SettleFlags returns a function that takes off a page each flag that has lost a side, with its notice.
// Where a person has only reworded one, the flag stays with the new words.
func SettleFlags(b *okf.Bundle) func(page []byte) ([]byte, error) {
	r := newRegister(b)
	return func(page []byte) ([]byte, error) { return r.settleFlags(page, nil) }
}

// settleFlags is [SettleFlags] during a correction: a flag may also follow its passage to one of the corrected blocks.
func (r *register) settleFlags(page []byte, corrected []blocks.Block) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	conflicts := r.conflicts(doc)
	if !slices.ContainsFunc(conflicts, func(c Conflict) bool { return !c.HasBothSides() || c.Notice.Text == "" }) {
		return page, nil
	}
	written := blocks.Passages(doc.Body) // by people
	for _, part := range blocks.Parts(blocks.Split(doc.Body)) {
		written = slices.DeleteFunc(written, r.partOf(doc.Body, part.Source).Gave)
	}
	body := doc.Body
	var flags []wikistore.Flag
	slices.SortStableFunc(conflicts, func(a, b Conflict) int { return b.Notice.Start - a.Notice.Start }) // so that no edit moves the next
	for _, c := range conflicts {
		if c.Notice.Text == "" {
			continue
		}
		if !c.HasBothSides() {
			body = blocks.Remove(body, c.Notice)
			if c = c.following(slices.Concat(written, corrected)); !c.HasBothSides() {
				continue
			}
			notice := blocks.Block{Text: wikistore.Notice(c.Old, c.Claim == wikistore.NoClaim)}
			body = blocks.InsertAfter(body, blocks.Block{Start: min(c.Notice.Start, len(body))}, notice.Text)
			if c.Passage, c.Flag.Notice = c.Old.Print(), notice.Print(); c.Claim == "" {
				c.Block = c.New.Print()
			}
		}
		flags = slices.Insert(flags, 0, c.Flag)
	}
	page, err := wikistore.SetText(page, body)
	if err != nil {
		return nil, err
	}
	return wikistore.SetList(page, okf.ContradictionsKey, flags)
}

// following looks among the candidates for the new wording of a passage that is gone, and takes it if
// it still disagrees. All that is left of the old wording is its opening, which the notice quotes.
func (c Conflict) following(candidates []blocks.Block) Conflict {
	_, quote, _ := strings.Cut(c.Notice.Plain(), "“")
	was := blocks.Block{Text: quote[:max(strings.LastIndex(quote, "”"), 0)]}
	var openings []blocks.Block
	for i, b := range candidates {
		if b.Text != c.New.Text {
			openings = append(openings, blocks.Block{Text: blocks.Shorten(b.Plain(), wikistore.QuotedBytes), Start: i})
		}
	}
	if closest, share := blocks.Closest(was, openings); c.Old.Text == "" && share >= blocks.Alike && !agreesNow(was, candidates[closest.Start], c.New) {
		c.Old = candidates[closest.Start]
	}
	return c
}

// agreesNow reports whether a block's new version says what another block does,
// as far as code can tell: it has the same words, or the figures that its old version disagreed with.
func agreesNow(was, now, other blocks.Block) bool {
	agree := func(b blocks.Block) bool {
		return len(ledger.MissingFigures(b.Plain(), []string{other.Plain()})) == 0 || len(ledger.MissingFigures(other.Plain(), []string{b.Plain()})) == 0
	}
	return now.Words() == other.Words() || agree(now) && !agree(was)
}

// carryFlags keeps a corrected source's flags on its unchanged blocks, since no model is asked
// about those again. If no model is asked at all, a flag also passes to its block's new version.
func (r *revision) carryFlags() {
	if r.l.doc.Kept == nil {
		return
	}
	all := r.l.doc.split()
	for _, c := range r.f.sources.conflicts(r.doc) {
		if c.Source != r.l.source.id || c.Claim != "" || !c.HasBothSides() {
			continue
		}
		isClaim := func(i int) bool {
			isReworded := areAlike(c.New, all[i]) && !r.part.Gave(c.New) && slices.Contains(r.part.Missing(), all[i].Print())
			isCorrected := !r.l.asked && slices.ContainsFunc(r.l.corrections(), func(fix correction) bool {
				return fix.now == i && fix.was.Words() == c.New.Words() && !agreesNow(fix.was, all[i], c.Old)
			})
			return r.l.contradicts[i] == "" && (all[i].Words() == c.New.Words() || isReworded || isCorrected)
		}
		if at := slices.IndexFunc(r.t.blocks, isClaim); at >= 0 {
			r.l.contradicts[r.t.blocks[at]] = c.Passage
		}
	}
}
