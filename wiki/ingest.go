package wiki

import (
	"cmp"
	"context"
	"path"

	"compendium/internal/text"
	"compendium/okf"
	"compendium/wiki/internal/blocks"
)

// IngestOptions adjusts [Wiki.Ingest].
type IngestOptions struct {
	// Title is the document's own by default, and Slug follows the title.
	Title, Slug string
}

// Ingest keeps a file in raw/, and makes a page in sources/ that holds its text.
// If the wiki has these bytes already, nothing changes.
func (w *Wiki) Ingest(ctx context.Context, file string, options IngestOptions) (Change, error) {
	doc, err := readDocument(ctx, file)
	if err != nil {
		return Change{}, err
	}
	doc.Origin = originFrom(realPath(w.Dir), doc.Origin)
	return w.ingest(ctx, doc, options)
}

// IngestBytes is [Wiki.Ingest] for a document that is in no file. The extension
// of its name says what format it has.
func (w *Wiki) IngestBytes(ctx context.Context, name string, data []byte, options IngestOptions) (Change, error) {
	doc := &Document{Origin: path.Base(name), Original: data}
	if err := doc.convert(ctx); err != nil {
		return Change{}, invalidf("%s: %w", name, err)
	}
	return w.ingest(ctx, doc, options)
}

func (w *Wiki) ingest(ctx context.Context, doc *Document, options IngestOptions) (Change, error) {
	if options.Slug != "" && options.Slug != text.Slug(options.Slug) {
		return Change{}, invalidf("a slug is lower-case words joined by hyphens, such as %q", text.Slug(options.Slug))
	}
	doc.Title = cmp.Or(text.Squeeze(options.Title), doc.Title)
	doc.split() // before the lock, which others may be waiting for
	return w.change(ctx, func(d *draft) error {
		f := newFolding(d)
		if rec := f.sources.byRaw[f.sources.original(doc.Original)]; rec != nil {
			d.page = rec.page
			return nil
		}
		d.layOut("", "", sourcesDir)
		rec := d.addSource(f.sources, doc, cmp.Or(options.Slug, text.Slug(doc.Title)))
		if options.Slug != "" && rec.id != options.Slug {
			return invalidf("the slug %s is taken or reserved; choose another, or leave it out", options.Slug)
		}
		whole := &topic{path: rec.page, heading: doc.Title}
		l := &layout{doc: doc, source: rec, topics: []*topic{whole}}
		for i := range doc.split() {
			whole.blocks = append(whole.blocks, i)
		}
		l.settle()
		head, part := f.sourceHeader(l), blocks.Split(f.copyText(l, whole)+"\n\n"+sourceLabel+linkTo(doc.Name(), rec.raw))
		head.Description = cmp.Or(describePart(part), doc.Title)
		page, err := head.page(blocks.Append(titleLine(doc.Title), blocks.Enclose(rec.id, part)))
		d.put(rec.page, page)
		d.page, d.subject = rec.page, subjectOf("ingest", rec.page, "")
		d.log("Ingest", linkTo(doc.Title, rec.page), "")
		return err
	})
}

func (f *folding) sourceHeader(l *layout) header {
	return header{
		Type: sourceType, Title: f.uniqueTitle(sourceType, l.doc.Title, l.source.id),
		Tags: []string{l.source.id}, Generated: okf.Event{By: producer(), At: f.now},
		Sources: []okf.Source{l.source.entry(l.doc.Name())}, Origin: l.doc.Origin,
	}
}
