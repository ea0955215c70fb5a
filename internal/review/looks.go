package review

import (
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/sight"
	"compendium/ledger"
)

// Reply is a reviewer's, with the pages that its call really showed as pictures.
type Reply struct {
	contracts.DocumentReview
	Looked []contracts.Looked `json:"looked,omitempty"`
}

// lookCalls returns a call for each document with pages to be looked at: those that the reviewer has
// asked for and, while a cell is empty, those without which the document has not been seen whole.
func (r *Reading) lookCalls() (calls []Call) {
	const tokensPerPage = 1_500 // of a call's text, which has half of its room
	for _, d := range r.documents {
		wanted := slices.Clone(d.asked)
		if slices.ContainsFunc(d.cells, func(c *cell) bool { return c.isOpen && len(c.claims) == 0 }) {
			wanted = append(wanted, d.unseen(sight.Page.IsContent)...)
		}
		call := Call{parts: []part{{document: d}}}
		for _, look := range wanted {
			if !slices.Contains(d.tried, look) && len(call.Looks) < min(max(r.callTokens/tokensPerPage, 1), contracts.MostLooks) {
				call.Looks, d.tried = append(call.Looks, look), append(d.tried, look)
			}
		}
		for _, seen := range d.looked {
			if seen.Hash != "" && d.pages[0].IsContent() && !slices.Contains(call.Looks, seen.Look) {
				call.Passed = append(call.Passed, contracts.Looked{Look: seen.Look})
			}
		}
		if call.Looks != nil {
			calls = append(calls, call)
		}
	}
	return calls
}

func (d *document) unseen(isOfKind func(sight.Page) bool) []contracts.Look {
	return d.pages.Unseen(d.row.Source.URL, isOfKind, d.looked)
}

// ask notes a page that the reviewer wants to see, if it is this document's and not one too many.
func (d *document) ask(look contracts.Look) {
	if ledger.Identity(look.URL) == ledger.Identity(d.row.Source.URL) && len(d.asked) < 2*contracts.MostLooks {
		d.asked = append(d.asked, contracts.Look{URL: d.row.Source.URL, Page: look.Page})
	}
}

// showAgain has the second try see the pages from which a value that failed was read.
func (d *document) showAgain(failed *claim) {
	for _, p := range failed.passages {
		if look := (contracts.Look{URL: d.row.Source.URL, Page: p.Page}); p.IsPicture() {
			d.asked, d.tried = append(d.asked, look), slices.DeleteFunc(d.tried, func(l contracts.Look) bool { return l == look })
		}
	}
}

// passagesFor returns the picture that an answer cites, or else its quote.
func (d *document) passagesFor(answer contracts.DraftValue) []ledger.Passage {
	const mostWords = 250
	passages := slices.DeleteFunc(d.evidence.Passages("", answer.Quote, mostWords), func(p ledger.Passage) bool { return !p.Quoted })
	picture, err := d.pages.Cite(d.looked, contracts.Look{URL: d.row.Source.URL, Page: answer.Page}, answer.Picture)
	if err == nil && (answer.Picture != "" || len(passages) == 0) {
		return []ledger.Passage{picture}
	}
	return passages
}
