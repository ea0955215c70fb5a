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
// every passage that the same source set against the winner, and from every other that has its words.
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
			body, removed = withoutLoser(doc, chosen, conflicts, keep == "new")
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

// withoutLoser returns a page's body without the sentences that make the losing claim, and those sentences. It marks the
// conflicts that this settles. All of a block goes if it is a version of the winner, or its notice did not say which words are in dispute.
func withoutLoser(doc *okf.Document, chosen Conflict, conflicts []Conflict, newWins bool) (body string, removed []string) {
	winner, first := chosen.sides(newWins)
	var losers []Side
	for i, c := range conflicts {
		wins, loses := c.sides(newWins)
		isSameClaim := c.Source == chosen.Source && wins.Start == winner.Start && wins.words == winner.words
		if c.Open && c.hasBothSides() && isSameClaim && (winner.Text != "" || loses.Start == first.Start) {
			losers, conflicts[i].Both = append(losers, loses), true
		}
	}
	body = doc.Body
	for _, b := range slices.Backward(passagesBesides(doc, blocks.Part{})) {
		rest, isLoser := b.Text, slices.ContainsFunc(losers, func(l Side) bool { return l.Start == b.Start })
		for _, sentence := range slices.Backward(b.Sentences()) {
			if b.Text != winner.Text && !sentence.Says(winner.words) && slices.ContainsFunc(losers, func(l Side) bool {
				return sentence.Says(l.words) && (l.Start == b.Start || len(blocks.Terms(l.words)) >= leastClaimWords && b.Kind != blocks.Code && !winner.Says(l.words))
			}) {
				rest = blocks.WithoutSentence(rest, sentence)
				removed = append(removed, sentence.Text)
			}
		}
		if isLoser && (rest == b.Text || chosen.Claim != "" || chosen.Old.words == "") {
			rest, removed = "", append(slices.DeleteFunc(removed, func(s string) bool { return strings.Contains(b.Text, s) }), b.Text)
		}
		if rest != b.Text {
			body = blocks.Splice(body, b.Start, b.End(), rest)
		}
	}
	slices.Reverse(removed)
	return body, removed
}
