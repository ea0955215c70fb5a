package extractive

import (
	"slices"
	"strings"

	"compendium/internal/text"
)

const (
	excerptBytes   = 900
	retrievedParts = 200
)

// Excerpt is a stretch of one document, cut from its text.
type Excerpt struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
	Page    int    `json:"page,omitempty"`
}

// Retrieve returns the paragraphs that best match query, best first, as many as
// fit in maxTokens together with their addresses, titles and headings.
func (x *Index) Retrieve(query string, maxTokens int) []Excerpt {
	terms := text.Keywords(query)
	parts := x.ranker.Rank(terms)
	var excerpts []Excerpt
	var scores []float64
	for _, hit := range parts[:min(len(parts), retrievedParts)] {
		for _, excerpt := range x.excerpts(&x.parts[hit.ID]) {
			held, own := text.Terms(excerpt.Text), 0.0
			for _, term := range terms {
				if slices.Contains(held, term) {
					own += x.ranker.Rarity(term)
				}
			}
			excerpts, scores = append(excerpts, excerpt), append(scores, own+hit.Score/2)
		}
	}
	var chosen []Excerpt
	for _, hit := range text.Best(scores) {
		e := excerpts[hit.ID]
		const framing = 20 // the field names and punctuation around an excerpt in a prompt
		cost := framing + text.EstimateTokens(e.URL+e.Title+e.Heading+e.Text)
		if cost <= maxTokens && !slices.ContainsFunc(chosen, func(other Excerpt) bool { return other.Text == e.Text }) {
			chosen, maxTokens = append(chosen, e), maxTokens-cost
		}
	}
	return chosen
}

// excerpts cuts a part into stretches of about excerptBytes: between blocks
// where it can, and otherwise between sentences or lines.
func (x *Index) excerpts(p *part) (excerpts []Excerpt) {
	document := x.documents[p.document]
	excerpt := Excerpt{URL: document.URL, Title: document.Title}
	if len(p.trail) > 1 {
		excerpt.Heading = p.heading()
	}
	start := 0
	for _, block := range p.blocks {
		for _, piece := range piecesOf(block) {
			from, to := block.Start+piece.Start, block.Start+piece.End
			if len(excerpts) == 0 || to-start > excerptBytes || block.Page != excerpt.Page {
				start, excerpt.Page = from, block.Page
				excerpts = append(excerpts, excerpt)
			}
			excerpts[len(excerpts)-1].Text = document.Text[start:to]
		}
	}
	return excerpts
}

func piecesOf(block text.Block) (pieces []text.Span) {
	switch {
	case len(block.Text) <= excerptBytes:
		return []text.Span{{End: len(block.Text)}}
	case block.Kind != text.Code:
		return text.Sentences(block.Text)
	}
	start := 0
	for line := range strings.SplitSeq(block.Text, "\n") {
		pieces, start = append(pieces, text.Span{Start: start, End: start + len(line)}), start+len(line)+1
	}
	return pieces
}

// Outline returns a line for each document that bears on topic, best first: its
// title and its most relevant headings. The lines fit in maxTokens.
func (x *Index) Outline(topic string, maxTokens int) []string {
	const maxHeadings = 25
	var lines []string
	lineOf, counts := map[int]int{}, map[int]int{}
	hits := x.ranker.Rank(text.Keywords(topic))
	if len(hits) == 0 {
		// The topic may be in other words, or another language, than the documents.
		for i := range x.parts {
			hits = append(hits, text.Hit{ID: i})
		}
	}
	for _, hit := range hits {
		p := &x.parts[hit.ID]
		line, listed := lineOf[p.document]
		addition := ""
		if !listed {
			addition = p.trail[0]
		}
		if len(p.trail) > 1 && counts[p.document] < maxHeadings && (!listed || !strings.Contains(lines[line]+" |", "| "+p.heading()+" |")) {
			addition += " | " + p.heading()
			counts[p.document]++
		}
		if addition == "" {
			continue
		}
		if maxTokens -= text.EstimateTokens(addition) + 1; maxTokens < 0 {
			break
		}
		if !listed {
			line, lineOf[p.document] = len(lines), len(lines)
			lines = append(lines, "")
		}
		lines[line] += addition
	}
	return lines
}
