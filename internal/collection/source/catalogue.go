package source

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// Entry is what is known of a document without reading it. Its Text and Structure are empty.
type Entry struct {
	Document
	// TextHash, Bytes and Tokens are those of the text. Pages is 0 for a document that has none.
	TextHash             string
	Bytes, Tokens, Pages int
	// HasSheets reports rows of a spreadsheet or a CSV file, which may be an attachment.
	HasSheets bool

	read func() (Document, error)
}

// Hash is that of the document's text.
func (e Entry) Hash() string { return e.TextHash }

// Read returns the whole document.
func (e Entry) Read() (Document, error) { return e.read() }

// EntryOf describes a document that is in memory, and keeps it.
func EntryOf(d Document) Entry {
	e := Entry{Document: d, TextHash: d.Hash(), Bytes: len(d.Text), Tokens: text.EstimateTokens(d.Text), read: func() (Document, error) { return d, nil }}
	e.Text, e.Structure, e.markup = "", content.Structure{}, ""
	for block := range text.Blocks(d.Text) {
		e.Pages = max(e.Pages, block.Page)
		e.HasSheets = e.HasSheets || block.Kind == text.Row && strings.Contains(block.Place, "row ")
	}
	return e
}

// Catalogue is what a list of inputs holds, without the text.
type Catalogue struct {
	Entries []Entry
	Skipped []Skipped
}

// Catalogue lists what [Loader.Load] would read.
func (o Loader) Catalogue(ctx context.Context, inputs []string) (Catalogue, error) {
	corpus, err := o.Load(ctx, inputs)
	c := Catalogue{Skipped: corpus.Skipped}
	for _, document := range corpus.Documents {
		c.Entries = append(c.Entries, EntryOf(document))
	}
	return c, err
}

// ReadFile reads one file by itself, through the same cache as a folder's. Its URL is its name.
func ReadFile(ctx context.Context, name string) (Document, error) {
	e := entry{name: filepath.Base(name), path: name}
	document, err := e.readFile(ctx)
	if err != nil {
		return Document{}, fmt.Errorf("%s: %w", name, err)
	}
	document.Path = name
	return document, nil
}
