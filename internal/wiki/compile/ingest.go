package compile

import (
	"cmp"
	"context"
	"path/filepath"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
)

// Ingest keeps a document with all of its text on its own page. An empty title or slug
// follows the document. A document from the same place as an earlier one replaces it,
// unless it has another slug, or both another title and other words.
func Ingest(ctx context.Context, w *wikistore.Store, doc *Document, title, slug string) (wikistore.Change, error) {
	if slug != "" && slug != text.Slug(slug) {
		return wikistore.Change{}, wikistore.Invalidf("a slug is lower-case words joined by hyphens, such as %q", text.Slug(slug))
	}
	doc.Title = cmp.Or(text.Squeeze(title), doc.Title)
	doc.split() // before the lock, which others may be waiting for
	return w.Change(ctx, func(d *wikistore.Draft) error {
		f := newFolding(d)
		rec, same := f.sources.find(doc)
		if rec != nil && !same && slug != rec.id && (slug != "" || !rec.compiled && f.isAnother(doc, rec)) {
			rec = f.sources.byRaw[f.sources.original(doc.Original)]
			same = rec != nil
		}
		switch {
		case rec == nil:
			d.LayOut("", "", wikistore.SourcesDir)
			if rec, same = f.addSource(doc, cmp.Or(slug, text.Slug(doc.Title))), true; slug != "" && rec.id != slug {
				return wikistore.Invalidf("the slug %s is taken or reserved; choose another, or leave it out", slug)
			}
		case same:
			d.Page, d.Subject = rec.page, wikistore.SubjectOf("ingest", rec.page, "")
			if f.sources.read(rec).origin != doc.Origin && f.isMissing(rec) && f.exists(doc.Origin) {
				return cmp.Or(f.rename(rec, doc.Origin), f.restate())
			}
			return nil
		case rec.compiled && f.sources.read(rec).byModel:
			file := filepath.Join(d.Dir, doc.Origin)
			return wikistore.Invalidf("a model made pages of this source; correct them with: compendium wiki compile %s --bundle %s", text.ShellWord(file), text.ShellWord(d.Dir))
		case rec.compiled:
			d.Page = rec.page
			_, err := f.fold([]Job{{Document: doc, ByStructure: true}})
			return err
		}
		d.Page, d.Subject = rec.page, wikistore.SubjectOf("ingest", rec.page, "")
		return cmp.Or(f.ingest(doc, rec, same), f.restate())
	})
}

// isAnother tells a correction from another document under a name that was used before, as downloads often are.
func (f *folding) isAnother(doc *Document, rec *record) bool {
	earlier := f.documents(rec.raws)[0]
	return !(blocks.Block{Text: doc.Markdown}).IsLike(blocks.Block{Text: earlier.Markdown}) && topHeading(f.Base.Page(rec.page)) != doc.Title && earlier.Title != doc.Title
}

func (f *folding) ingest(doc *Document, rec *record, same bool) error {
	l := f.newLayout(doc, rec, same)
	whole := &topic{path: rec.page, heading: doc.Title, description: doc.ownDescription()}
	if page := f.Base.Page(rec.page); page != nil {
		whole.heading = l.followTitle(topHeading(page))
	}
	for i := range doc.split() {
		whole.blocks = append(whole.blocks, i)
	}
	l.topics = []*topic{whole}
	f.learn(l, nil)
	l.complete()
	f.Log("Ingest", wikistore.LinkTo(doc.Title, rec.page), "")
	c := f.copyBlocks(l, whole, nil)
	return f.writeOwnPage(l, whole, c, c.String()+"\n\n"+blocks.SourceLabel+wikistore.LinkTo(doc.Name(), rec.raws[0]))
}
