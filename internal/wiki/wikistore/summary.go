package wikistore

import (
	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

// SummaryKey marks a page that has been summarized.
const SummaryKey = "summarized"

// summary ties the block that a model wrote to the text that it was checked against. It has no block if no sentence passed.
type summary struct {
	Block string `yaml:"block,omitempty"`
	Of    string `yaml:"of"`
}

// WithoutSummary returns a page's body without the summary that a model wrote, and
// whether the present text has been summarized. A summary that a person edited is their text.
func WithoutSummary(doc *okf.Document) (body string, holds bool) {
	var s summary
	if node := doc.Value(SummaryKey); node == nil || node.Decode(&s) != nil {
		return doc.Body, false
	}
	body = blocks.Without(doc.Body, func(b blocks.Block) bool { return b.Print() == s.Block })
	return body, (body != doc.Body || s.Block == "") && blocks.Reading(body) == s.Of
}

// SetSummary puts plain text below a page's title, in place of any earlier summary.
// Empty text only records that the page needs no second attempt.
func SetSummary(page []byte, plain string) ([]byte, error) {
	body, _ := WithoutSummary(okf.Parse("page.md", page))
	s, e := summary{Of: blocks.Reading(body)}, PageEditor{Data: page}
	if plain != "" {
		block, above := blocks.Block{Text: blocks.SummaryLabel + Escaped(plain)}, blocks.Block{}
		if all := blocks.Split(body); len(all) > 0 && all[0].Level == 1 {
			above = all[0]
		}
		s.Block = block.Print()
		e.Data, e.Err = okf.SetBody(page, blocks.Splice(body, above.End(), above.End(), block.Text))
	}
	SetKey(&e, SummaryKey, s)
	return e.Data, e.Err
}

// DropOutdatedSummary takes a summary off a page that no longer says what was summarized, and out of its description.
func DropOutdatedSummary(page []byte) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	body, holds := WithoutSummary(doc)
	if holds || okf.Lookup(doc.Value(SummaryKey), "of") == nil {
		return page, nil
	}
	e := PageEditor{Data: page}
	e.Do(func(data []byte) ([]byte, error) { return okf.SetBody(data, body) })
	if IsDescribedBySummary(doc) {
		e.Do(Redescribe)
	}
	e.DeleteKeys(SummaryKey)
	return e.Data, e.Err
}

// IsDescribedBySummary reports whether a page's description is the summary that a model wrote of it.
func IsDescribedBySummary(doc *okf.Document) bool {
	block := okf.Lookup(doc.Value(SummaryKey), "block")
	return block != nil && block.Value == blocks.Block{Text: blocks.SummaryLabel + Escaped(doc.Description)}.Print()
}
