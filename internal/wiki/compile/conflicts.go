package compile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/ledger"
	"compendium/okf"
)

// mostQuotedBytes is how much of a sentence a notice or a caption shows.
const mostQuotedBytes = 300

// Conflict is a flag with its blocks. One that is gone has no text.
type Conflict struct {
	wikistore.Flag
	// SourcePage is the later source's page or, failing that, what the flag calls it.
	SourcePage string
	Old, New   Side
	// Open reports that a person has to choose, since neither side overrules the other.
	Open bool
}

// Side is a block of a conflict, and its words that are in dispute.
type Side struct {
	blocks.Block
	words string
}

// hasBothSides reports whether there is still something to choose between.
func (c Conflict) hasBothSides() bool {
	return c.Old.Text != "" && (c.New.Text != "" || c.Claim == wikistore.NoClaim)
}

// disagreement is a conflict that code found. A claim with no text means that the passage has lost its support.
func disagreement(source string, passage, claim blocks.Block) Conflict {
	return Conflict{Flag: wikistore.Flag{Source: source, Claim: wikistore.NoClaim}, Old: Side{Block: passage}, New: Side{Block: claim}}
}

var quotation = text.Pattern(`“[^“”]*”`)

// Conflicts returns a function that gives the flags of a page of the bundle.
func Conflicts(b *okf.Bundle) func(page *okf.Document) []Conflict { return newRegister(b).conflicts }

func (r *register) conflicts(page *okf.Document) (found []Conflict) {
	flags := wikistore.FlagsOf(page, okf.ContradictionsKey, wikistore.SettledKey)
	if len(flags) == 0 {
		return nil
	}
	all, seen := blocks.Split(page.Body), map[wikistore.Flag]int{}
	for _, flag := range flags {
		c, notice := Conflict{Flag: flag, SourcePage: cmp.Or(r.ids[flag.Source], &record{page: flag.Source}).page}, blocks.Find(all, flag.Notice)
		c.Open, c.Both = strings.HasPrefix(notice.Text, blocks.NoticeLabel), c.Both || c.Notice != "" && notice.Text == "" // removing a notice settles it
		// An earlier release named no later block. It is the one that the source gave before the notice.
		if given := r.partOf(page.Body, flag.Source).Preceding(flag.Notice); c.Claim+c.Block == "" && seen[flag] < len(given) {
			c.Block = given[seen[flag]]
			seen[flag]++
		}
		c.Old.Block, c.New.Block = blocks.Find(all, c.Passage), blocks.Find(all, cmp.Or(c.Claim, c.Block))
		// The notice has the words in dispute, which is all that is left of a block that is gone.
		for _, quote := range quotation().FindAllString(notice.Plain(), -1) {
			if quote = strings.Trim(quote, "“”"); c.New.words == "" && (c.New.Says(quote) || c.Old.Text != "" && !c.Old.Says(quote)) {
				c.New.words = quote
			} else if c.Old.Text == "" || flag.Claim+flag.Block != "" {
				c.Old.words = quote
			}
		}
		found = append(found, c)
	}
	return found
}

// SettleFlags returns a function that takes off a page each flag that has lost a side, with its notice.
// Where a person has only reworded one, the flag stays with the new words.
func SettleFlags(b *okf.Bundle) func(page []byte) ([]byte, error) {
	r := newRegister(b)
	return func(page []byte) ([]byte, error) {
		doc := okf.Parse("page.md", page)
		conflicts := r.conflicts(doc)
		if !slices.ContainsFunc(conflicts, func(c Conflict) bool { return !c.hasBothSides() || c.Both && c.Notice != "" }) {
			return page, nil
		}
		return r.flag(page, conflicts, nil)
	}
}

// flag writes a page's flags and notices afresh. A conflict whose block is gone passes to the
// block's new wording, if that is a person's or among the corrected blocks, and otherwise ends.
func (r *register) flag(page []byte, conflicts []Conflict, corrected func(Conflict) []blocks.Block) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	listed := wikistore.FlagsOf(doc, okf.ContradictionsKey, wikistore.SettledKey)
	if len(conflicts)+len(listed) == 0 {
		return page, nil
	}
	doc.Body = blocks.Without(doc.Body, func(b blocks.Block) bool {
		return slices.ContainsFunc(listed, func(f wikistore.Flag) bool { return f.Notice == b.Print() })
	})
	body, all, parts := doc.Body, blocks.Split(doc.Body), r.partsOf(doc.Body)
	written := slices.DeleteFunc(passagesBesides(doc, blocks.Part{}), func(b blocks.Block) bool { return r.giverOf(b, parts).id != "" })
	flags, notices, seen := map[bool][]wikistore.Flag{}, map[int]string{}, map[[2]string]bool{}
	for _, c := range conflicts {
		candidates := written
		if corrected != nil && (blocks.Find(all, c.Old.Print()).Text == "" || blocks.Find(all, c.New.Print()).Text == "") {
			candidates = slices.Concat(corrected(c), written)
		}
		if c = c.on(all, written, candidates); !c.hasBothSides() || seen[[2]string{c.Old.Text, c.New.Text}] || c.Both && c.Claim != "" {
			continue
		}
		notice, at := r.noticeOf(c, parts)
		if c.Notice, c.Open = "", strings.HasPrefix(notice, blocks.NoticeLabel); notice != "" {
			c.Notice, notices[at] = blocks.Block{Text: notice}.Print(), notices[at]+"\n\n"+notice
		}
		flags[c.Open], seen[[2]string{c.Old.Text, c.New.Text}] = append(flags[c.Open], c.Flag), true
	}
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(notices))) {
		body = blocks.Splice(body, at, at, notices[at])
	}
	e := wikistore.PageEditor{Data: page}
	e.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
	e.Do(func(data []byte) ([]byte, error) { return wikistore.SetFlags(data, okf.ContradictionsKey, flags[true]) })
	e.Do(func(data []byte) ([]byte, error) {
		return wikistore.SetFlags(data, wikistore.SettledKey, flags[false])
	})
	return e.Data, e.Err
}

// noticeOf returns what a reader is told of a conflict, and where in the body.
// The text of a deprecated source needs no notice, since all of it is marked.
func (r *register) noticeOf(c Conflict, parts []blocks.Part) (notice string, at int) {
	earlier, later := r.giverOf(c.Old.Block, parts), r.giverOf(c.New.Block, parts)
	switch {
	case c.Claim == wikistore.NoClaim:
		return blocks.NoticeLabel + quoted(c.Old.words) + " rewords text that has since been removed", c.Old.End()
	case c.Both || c.Claim == "" && (earlier.retired() || later.retired()):
		return "", 0
	case earlier.isAmendedBy(later):
		return blocks.OverruledLabel + quoted(c.Old.words) + ". " + wikistore.Escaped(later.name()) + " says " + quoted(c.New.words), c.Old.Start
	case later.isAmendedBy(earlier):
		return blocks.OverruledLabel + quoted(c.New.words) + ". " + wikistore.Escaped(earlier.name()) + " says " + quoted(c.Old.words), c.New.Start
	}
	return blocks.NoticeLabel + quoted(c.New.words) + " disagrees with " + quoted(c.Old.words), c.New.End()
}

// quoted is words in the only curly quotation marks that they have, so that they can be read back.
func quoted(words string) string {
	return wikistore.Quoted(strings.NewReplacer("“", `"`, "”", `"`).Replace(words), mostQuotedBytes)
}

// on returns the conflict as it stands among all the blocks of a page. Where code found it, the earlier side is one that a person wrote.
func (c Conflict) on(all, written, candidates []blocks.Block) Conflict {
	c.Old.words, c.New.words = cmp.Or(c.Old.words, disputed(c.Old.Block, c.New.Block)), cmp.Or(c.New.words, disputed(c.New.Block, c.Old.Block))
	if c.Claim == "" {
		written = candidates
	}
	c.Old = c.Old.follow(all, written, c.New)
	c.New = c.New.follow(all, candidates, c.Old)
	switch c.Passage = c.Old.Print(); {
	case c.Claim == "":
		c.Block = c.New.Print()
	case c.New.Text == "":
		c.Claim = wikistore.NoClaim
	default:
		c.Claim = c.New.Print()
	}
	return c
}

// follow finds a side among all the blocks of a page or, if it is gone, its new wording among the candidates. That must still disagree with the other side.
func (s Side) follow(all, candidates []blocks.Block, other Side) Side {
	if here := blocks.Find(all, s.Print()); here.Text != "" {
		return Side{here, s.words}
	}
	var sentences []blocks.Block
	for i, candidate := range candidates {
		for _, sentence := range candidate.Sentences() {
			if candidate.Text != other.Text && sentence.Says(s.words) {
				return Side{blocks.Find(all, candidate.Print()), s.words}
			} else if candidate.Text != other.Text {
				sentences = append(sentences, blocks.Block{Text: sentence.Plain(), Start: i})
			}
		}
	}
	was := cmp.Or(s.claim()[0].Text, s.words)
	if now, share := blocks.Closest(blocks.Block{Text: was}, sentences); share >= blocks.Alike && !agreesNow(was, now.Text, other.words) {
		return Side{blocks.Find(all, candidates[now.Start].Print()), now.Text}
	}
	return Side{}
}

// disputed returns the sentence of a block that is closest to one of another block's, of those that the other lacks.
func disputed(b, other blocks.Block) (words string) {
	best, theirs := -1.0, slices.DeleteFunc(other.Sentences(), func(s blocks.Block) bool { return b.Says(s.Text) })
	for _, sentence := range b.Sentences() {
		if _, share := blocks.Closest(sentence, theirs); share > best && !other.Says(sentence.Text) {
			words, best = sentence.Plain(), share
		}
	}
	return text.Squeeze(cmp.Or(words, b.Plain()))
}

// agreesNow reports whether a sentence's new version says what the other side does, as far
// as code can tell: it has the same words, or the figures that its old version disagreed with.
func agreesNow(was, now, other string) bool {
	agree := func(s string) bool {
		return len(ledger.MissingFigures(s, []string{other})) == 0 || len(ledger.MissingFigures(other, []string{s})) == 0
	}
	return slices.Equal(blocks.Terms(now), blocks.Terms(other)) || agree(now) && !agree(was)
}
