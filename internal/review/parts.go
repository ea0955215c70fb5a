package review

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/sight"
)

// pieceBytes is about a paragraph or two: what a search inside a document finds, and the least that is shown.
const pieceBytes = 1_000

// piece is a stretch of one page. A document's pieces hold all of its text, margins and bare headings included.
type piece struct {
	// heading is the one that it stands under, and header that of the table in which it begins.
	heading, header, text string
	page                  int
	isRead                bool
}

func piecesOf(saved string) (pieces []piece) {
	var heading, header string
	for block := range text.Blocks(saved) {
		if block.Kind != text.Row || block.OpensTable {
			header = ""
		}
		mark := map[text.Kind]string{text.Heading: "# ", text.Row: "| ", text.Loose: text.LooseMark, text.Item: text.ItemMark(block)}[block.Kind]
		for stretch := range slices.Chunk([]rune(mark+block.Text+"\n"), 2*pieceBytes) {
			// A page's number may come after a paragraph that ran on to the next page, and opens no piece.
			if n := len(pieces); n == 0 || pieces[n-1].page != block.Page && block.Kind != text.Aside || len(pieces[n-1].text) >= pieceBytes {
				pieces = append(pieces, piece{heading: heading, header: header, page: block.Page})
			}
			pieces[len(pieces)-1].text += string(stretch)
		}
		if block.Kind == text.Heading {
			heading = block.Text
		} else if block.Header {
			header = block.Text
		}
	}
	return pieces
}

// likeliest returns the opening piece, and then the best matches of each search in turn, down to a rank.
func (d *document) likeliest(searches []string, ranks int) []int {
	byRank := make([][]int, ranks)
	for _, search := range searches {
		hits := d.ranker.Rank(text.Keywords(search))
		for rank, hit := range hits[:min(len(hits), ranks)] {
			byRank[rank] = append(byRank[rank], hit.ID)
		}
	}
	return append([]int{0}, slices.Concat(byRank...)...)
}

// next chooses the pieces to show next, within so many tokens. While a cell is empty, any piece may fill it.
// After that, only a column's best matches are still read, since a second value would be among them.
func (d *document) next(tokens int, isRetry bool) (chosen []int) {
	const bestMatches = 8
	var all, empty []string
	for _, c := range d.cells {
		search := strings.Join(slices.Concat([]string{c.column.Name, c.column.Question}, c.column.Choices, c.rejected), " ")
		if c.isOpen {
			all = append(all, search)
		}
		if c.isOpen && (isRetry || len(c.claims) == 0) {
			empty = append(empty, search)
		}
	}
	var order []int
	if !d.isShort && all != nil {
		order = slices.Concat(d.likeliest(all, bestMatches), d.likeliest(empty, len(d.pieces)))
	}
	for i := 0; empty != nil && i < len(d.pieces); i++ {
		order = append(order, i)
	}
	taken := map[int]bool{}
	for _, i := range order {
		if p := d.pieces[i]; !taken[i] && (isRetry || !p.isRead) {
			if tokens -= text.EstimateTokens(p.text); tokens < 0 && chosen != nil && !d.isShort {
				break
			}
			taken[i], chosen = true, append(chosen, i)
		}
	}
	slices.Sort(chosen)
	return chosen
}

// Call is what one call shows of some documents.
type Call struct {
	// Looks are the pages that it is to show as pictures, in place of text. Passed, which have no drawings, need not be shown again.
	Looks  []contracts.Look
	Passed []contracts.Looked
	parts  []part
	tokens int
}

type part struct {
	*document
	chosen []int
}

// Calls returns those of a round, counted from 0, or none if the reading is over. Short documents
// share a call. A long one gets twice as many calls in each round, so that it takes few rounds. Pictures follow the text.
func (r *Reading) Calls(round int) (calls []Call) {
	if r.isRetry && round > 0 {
		return r.lookCalls()
	}
	for _, d := range r.documents {
		for rest := d.next(r.callTokens<<min(round, 4), r.isRetry); len(rest) > 0; {
			n, tokens := 0, 0
			for ; n < len(rest) && (tokens < r.callTokens || d.isShort); n++ {
				tokens += text.EstimateTokens(d.pieces[rest[n]].text)
			}
			at := slices.IndexFunc(calls, func(c Call) bool { return c.tokens+tokens <= r.callTokens })
			if at < 0 {
				at, calls = len(calls), append(calls, Call{})
			}
			calls[at].parts, calls[at].tokens, rest = append(calls[at].parts, part{d, rest[:n]}), calls[at].tokens+tokens, rest[n:]
		}
	}
	if calls == nil {
		return r.lookCalls()
	}
	return calls
}

// Input returns the call as the reviewer sees it.
func (c Call) Input(subject contracts.Subject) (input contracts.ReviewerInput) {
	input.Subject = subject
	pages, looked := map[string]sight.Pages{}, []contracts.Looked{}
	for _, p := range c.parts {
		url := p.row.Source.URL
		input.Sources, pages[url], looked = append(input.Sources, p.shown()), p.pages, append(looked, p.looked...)
		for n, i := range p.chosen {
			piece := p.pieces[i]
			if n == 0 || p.chosen[n-1] != i-1 {
				input.Excerpts = append(input.Excerpts, contracts.Excerpt{URL: url, Page: piece.page, Heading: piece.heading, Caption: piece.header})
			} else if p.pieces[i-1].page != piece.page {
				input.Excerpts = append(input.Excerpts, contracts.Excerpt{URL: url, Page: piece.page})
			}
			input.Excerpts[len(input.Excerpts)-1].Text += piece.text
		}
		for _, cell := range p.cells {
			if cell.isOpen && !slices.ContainsFunc(input.Columns, func(c contracts.Column) bool { return c.ID == cell.column.ID }) {
				input.Columns = append(input.Columns, cell.column)
			}
			for _, known := range cell.claims {
				input.Earlier = append(input.Earlier, contracts.EarlierCell{URL: url, ColumnID: cell.column.ID, Value: known.given})
			}
			for _, problem := range cell.rejected {
				input.Earlier = append(input.Earlier, contracts.EarlierCell{URL: url, ColumnID: cell.column.ID, Problem: problem})
			}
		}
	}
	sight.Describe(&input.Retrieved, func(url string) sight.Pages { return pages[url] }, looked)
	return input
}
