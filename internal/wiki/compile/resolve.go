package compile

import (
	"slices"
	"strings"

	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// leastClaimWords is how many words it takes to tell a claim from another that has the same figure.
const leastClaimWords = 4

// Resolve settles a flag on the page that the change is about. Keep is "old", "new" or "both". The claim that loses goes from
// every passage that the same source set against the winner, and from every other that has the same sentence.
func Resolve(d *wikistore.Draft, flag wikistore.Flag, keep string) error {
	r := newRegister(d.Base)
	return d.Edit(d.Page, func(page []byte) ([]byte, error) {
		doc := okf.Parse(d.Page, page)
		conflicts := r.conflicts(doc)
		at := slices.IndexFunc(conflicts, func(c Conflict) bool {
			return c.Open && c.Source == flag.Source && c.Passage == flag.Passage && c.Claim+c.Block == flag.Claim+flag.Block
		})
		if at < 0 {
			return page, nil // it has been settled meanwhile
		}
		chosen, body, message := conflicts[at], doc.Body, "kept both"
		var removed []string
		conflicts[at].Both = true // which holds only while the page has both
		if !chosen.hasBothSides() {
			d.Notes = append(d.Notes, "one of the two texts had been changed or removed already, so only the notice was taken off "+d.Page)
		} else if keep != "both" {
			body, removed = withoutLoser(d, doc, chosen, conflicts, keep == "new")
		}
		if removed != nil {
			message = "kept the " + keep + " text" + RemovedQuote + strings.Join(removed, "” and “") + "”"
		}
		d.Log("Resolution", wikistore.LinkTo(doc.Name(), d.Page), message)
		e := wikistore.PageEditor{Data: page}
		e.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
		e.Do(func(data []byte) ([]byte, error) { return r.flag(data, conflicts, nil) })
		if blocks.OpensParagraph(doc.Body, doc.Description) && !blocks.OpensParagraph(body, doc.Description) {
			e.Do(wikistore.Redescribe)
		}
		e.Do(func(data []byte) ([]byte, error) { return wikistore.Stamp(data, d.Now, "") })
		return e.Data, e.Err
	})
}

func (c Conflict) sides(newWins bool) (winner, loser Side) {
	if c = c.on([]blocks.Block{c.Old.Block, c.New.Block}, nil, nil); newWins {
		return c.New, c.Old
	}
	return c.Old, c.New
}

// claim returns the sentences of a side that are in dispute: those with its words or, if they straddle two, the closer.
func (s Side) claim() []blocks.Block {
	words := blocks.Block{Text: s.words}
	if said := slices.DeleteFunc(s.Sentences(), func(b blocks.Block) bool { return !b.Says(s.words) && !words.Says(b.Plain()) }); len(said) > 0 {
		return said
	}
	closest, _ := blocks.Closest(words, s.Sentences())
	return []blocks.Block{closest}
}

// withoutLoser returns a page's body without the sentences that make the losing claim, and those sentences. It marks the
// conflicts that this settles. All of a block goes if it is a version of the winner, or its notice did not say which words are in dispute.
func withoutLoser(d *wikistore.Draft, doc *okf.Document, chosen Conflict, conflicts []Conflict, newWins bool) (body string, removed []string) {
	winner, first := chosen.sides(newWins)
	isWhole := chosen.Claim != "" || chosen.Old.words == ""
	losing, repeats := map[int]bool{}, map[string]bool{} // by their offsets in the body, and by their words
	for i, c := range conflicts {
		wins, loses := c.sides(newWins)
		isSameClaim := c.Source == chosen.Source && wins.Start == winner.Start && wins.words == winner.words
		if c.Open && c.hasBothSides() && isSameClaim && (winner.Text != "" || loses.Start == first.Start) {
			for _, s := range loses.claim() {
				conflicts[i].Both, losing[loses.Start+s.Start] = true, s.Text != ""
				repeats[s.Words()] = len(blocks.Terms(s.Plain())) >= leastClaimWords && !winner.Says(s.Plain())
			}
		}
	}
	body = doc.Body
	for _, b := range slices.Backward(passagesBesides(doc, blocks.Part{})) {
		rest := b.Text
		for _, s := range slices.Backward(b.Sentences()) {
			switch {
			case losing[b.Start+s.Start] && isWhole:
				rest, removed = "", append(slices.DeleteFunc(removed, func(s string) bool { return strings.Contains(b.Text, s) }), b.Text)
			case rest != "" && (losing[b.Start+s.Start] || b.Kind != blocks.Code && repeats[s.Words()]):
				rest, removed = blocks.WithoutSentence(rest, s), append(removed, s.Text)
			case rest != "" && b.Start != winner.Start && s.Says(first.words):
				d.Notes = append(d.Notes, d.Page+" keeps "+quoted(s.Plain())+", which says more than the claim that lost; edit it if it is wrong too")
			}
		}
		if rest != b.Text {
			body = blocks.Splice(body, b.Start, b.End(), rest)
		}
	}
	slices.Reverse(removed)
	return body, removed
}
