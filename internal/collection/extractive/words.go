package extractive

import (
	"path"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/internal/collection/source"
)

// wordsVersion names the saved index. Raise it whenever wordsOf would give the same document other words.
const wordsVersion = "3"

// wordsOf is what a document is indexed by. It may depend on the document's URL, its title and its
// text, which opens with its other labels: a saved index is used again while those are the same.
func wordsOf(document source.Document) retrieval.Document {
	const openingBytes = 20_000
	name, opening := strings.TrimSuffix(document.URL, path.Ext(document.URL)), document.Text[:min(len(document.Text), openingBytes)]
	words := retrieval.Document{Title: document.Title, FileName: retrieval.FileName(name, document.PublishedAt, opening)}
	for block := range text.Blocks(document.Text) {
		if block.Kind != text.Aside && block.Kind != text.Label {
			words.Blocks = append(words.Blocks, retrieval.Block{Text: block.Text, IsHeading: block.Kind == text.Heading})
		}
	}
	return words
}
