package wiki

import (
	"context"
	"path"

	"compendium/internal/wiki/compile"
	"compendium/internal/wiki/wikistore"
)

// ErrIgnored marks the refusal of a file that git ignores. See [IngestOptions.IncludeIgnored].
var ErrIgnored = compile.ErrIgnored

// IngestOptions adjusts [Wiki.Ingest].
type IngestOptions struct {
	// Title is the document's own by default, and Slug follows the title.
	Title, Slug string
	// IncludeIgnored allows a file that git ignores, whose text the wiki then commits.
	IncludeIgnored bool
}

// Ingest keeps a file in raw/, and makes a page in sources/ that holds its text.
// If the wiki has these bytes already, nothing changes. A file from the same
// place as an earlier one is a correction, and replaces it.
func (w *Wiki) Ingest(ctx context.Context, file string, options IngestOptions) (Change, error) {
	doc, err := compile.ReadDocument(ctx, w.Dir, file, options.IncludeIgnored)
	if err != nil {
		return Change{}, err
	}
	return w.ingest(ctx, doc, options)
}

// IngestBytes is [Wiki.Ingest] for a document that is in no file. The extension
// of its name says what format it has.
func (w *Wiki) IngestBytes(ctx context.Context, name string, data []byte, options IngestOptions) (Change, error) {
	doc := &compile.Document{Origin: path.Base(name), Original: data}
	if err := doc.Convert(ctx); err != nil {
		return Change{}, wikistore.Invalidf("%s: %w", name, err)
	}
	return w.ingest(ctx, doc, options)
}

func (w *Wiki) ingest(ctx context.Context, doc *compile.Document, options IngestOptions) (Change, error) {
	change, err := compile.Ingest(ctx, w.store(), doc, options.Title, options.Slug)
	return Change(change), err
}
