package compile

import (
	"cmp"
	"context"

	"compendium/internal/blocks"
	"compendium/internal/text"
	"compendium/internal/wikistore"
	"compendium/okf"
)

// Ingest keeps a document with all of its text on its own page. An empty title or slug follows the document.
func Ingest(ctx context.Context, w *wikistore.Store, doc *Document, title, slug string) (wikistore.Change, error) {
	if slug != "" && slug != text.Slug(slug) {
		return wikistore.Change{}, wikistore.Invalidf("a slug is lower-case words joined by hyphens, such as %q", text.Slug(slug))
	}
	doc.Title = cmp.Or(text.Squeeze(title), doc.Title)
	doc.split() // before the lock, which others may be waiting for
	return w.Change(ctx, func(d *wikistore.Draft) error {
		f := newFolding(d)
		if rec := f.sources.byRaw[f.sources.original(doc.Original)]; rec != nil {
			d.Page = rec.page
			return nil
		}
		d.LayOut("", "", wikistore.SourcesDir)
		rec := f.addSource(doc, cmp.Or(slug, text.Slug(doc.Title)))
		if slug != "" && rec.id != slug {
			return wikistore.Invalidf("the slug %s is taken or reserved; choose another, or leave it out", slug)
		}
		whole := &topic{path: rec.page, heading: doc.Title}
		l := &layout{doc: doc, source: rec, topics: []*topic{whole}}
		for i := range doc.split() {
			whole.blocks = append(whole.blocks, i)
		}
		l.settle()
		head, part := f.sourceHeader(l), blocks.Split(f.copyText(l, whole)+"\n\n"+sourceLabel+wikistore.LinkTo(doc.Name(), rec.raw))
		head.Description = cmp.Or(describePart(part), doc.Title)
		page, err := head.Page(blocks.Append(wikistore.TitleLine(doc.Title), blocks.Enclose(rec.id, part)))
		d.Put(rec.page, page)
		d.Page, d.Subject = rec.page, wikistore.SubjectOf("ingest", rec.page, "")
		d.Log("Ingest", wikistore.LinkTo(doc.Title, rec.page), "")
		return err
	})
}

func (f *folding) sourceHeader(l *layout) wikistore.Header {
	return wikistore.Header{
		Type: wikistore.SourceType, Title: f.uniqueTitle(wikistore.SourceType, l.doc.Title, l.source.id),
		Tags: []string{l.source.id}, Generated: okf.Event{By: wikistore.Producer(), At: f.Now},
		Sources: []okf.Source{l.source.entry(l.doc.Name())}, Origin: l.doc.Origin,
	}
}
