package wikistore

import (
	"slices"

	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

const summaryKey = "summarized"

// summary ties the block that a model wrote to the text that it was checked against.
type summary struct {
	Block string `yaml:"block"`
	Of    string `yaml:"of"`
}

// WithoutSummary returns a page's body without the summary that a model wrote, and
// whether it has one that still holds. A summary that a person edited is their text.
func WithoutSummary(doc *okf.Document) (body string, holds bool) {
	var s summary
	if node := doc.Value(summaryKey); node == nil || node.Decode(&s) != nil {
		return doc.Body, false
	}
	body = blocks.Without(doc.Body, func(b blocks.Block) bool { return b.Print() == s.Block })
	return body, body != doc.Body && blocks.Reading(body) == s.Of
}

// SetSummary puts plain text below a page's title, in place of any earlier summary.
func SetSummary(page []byte, plain string) ([]byte, error) {
	body, _ := WithoutSummary(okf.Parse("page.md", page))
	block, above := blocks.Block{Text: blocks.SummaryLabel + Escaped(plain)}, blocks.Block{}
	if all := blocks.Split(body); len(all) > 0 && all[0].Level == 1 {
		above = all[0]
	}
	var e PageEditor
	e.Data, e.Err = okf.SetBody(page, blocks.InsertAfter(body, above, block.Text))
	SetKey(&e, summaryKey, summary{block.Print(), blocks.Reading(body)})
	return e.Data, e.Err
}

// DropOutdatedSummary takes a summary off a page that no longer says what was summarized.
func DropOutdatedSummary(page []byte) ([]byte, error) {
	doc := okf.Parse("page.md", page)
	body, holds := WithoutSummary(doc)
	if holds || okf.Lookup(doc.Value(summaryKey), "of") == nil {
		return page, nil
	}
	e := PageEditor{Data: page}
	e.Do(func(data []byte) ([]byte, error) { return okf.SetBody(data, body) })
	e.DeleteKeys(summaryKey)
	return e.Data, e.Err
}

// HasSummary reports whether a page may have a summary that a model wrote.
func HasSummary(page *okf.Page) bool { return slices.Contains(page.Keys, summaryKey) }
