package compile

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/base/cores"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// describePart describes a page by a source's part of it: by its first sentence
// or, failing that, by its sections.
func describePart(part []blocks.Block) string {
	at := slices.IndexFunc(part, func(b blocks.Block) bool { return b.Text == blocks.ContentsLabel })
	if description := blocks.Describe(part); description != "" || at < 0 || at+1 == len(part) {
		return description
	}
	var sections []string
	for line := range strings.Lines(blocks.Shorten(part[at+1].Text, 8*blocks.MostDescriptionBytes)) {
		if strings.HasSuffix(strings.TrimSpace(line), ")") {
			sections = append(sections, blocks.Block{Text: line}.Plain())
		}
	}
	return blocks.Shorten(strings.Join(sections, "; "), blocks.MostDescriptionBytes)
}

// describe returns the description that a topic's page gets from the source's part of it. That of a
// compiled source's own page, and of a long document's first, is the whole document's.
func (t *topic) describe(part []blocks.Block) string {
	return cmp.Or(t.description, describePart(part))
}

// describe lets a description that was taken from the source follow it. One that a person wrote stays.
func (r *revision) describe(body string, next []blocks.Block, conflicts []Conflict) {
	isDisputed := func(b blocks.Block) bool {
		return slices.ContainsFunc(conflicts, func(c Conflict) bool { return c.Claim != "" && c.Old.Text == b.Text })
	}
	now, passages := slices.DeleteFunc(blocks.PartOf(body, r.l.source.id).Blocks, isDisputed), slices.DeleteFunc(blocks.Passages(body), isDisputed)
	if !r.part.Found() {
		now = slices.DeleteFunc(slices.Clone(next), func(b blocks.Block) bool { return !strings.Contains(body, b.Text) })
	}
	was, want := r.doc.Description, cmp.Or(r.t.describe(now), blocks.Describe(passages), r.doc.Name())
	opensWithIt := func(b blocks.Block) bool { return b.OpensWith(was) }
	if want == was || was == "" || !r.hadSource || wikistore.IsDescribedBySummary(r.doc) || !r.part.Found() && slices.ContainsFunc(passages, opensWithIt) {
		return
	}
	isFromPart := slices.ContainsFunc(blocks.Split(r.doc.Body), func(b blocks.Block) bool {
		return (r.part.Holds(b) || !r.part.Found() || isDisputed(b)) && opensWithIt(b)
	})
	if isFromPart || was == r.doc.Name() || was == describePart(r.part.Blocks) || (len(next) == 0 || !r.l.doc.says(was)) && r.l.hasSaid(was) {
		wikistore.SetKey(&r.PageEditor, "description", want)
	}
}

// says reports whether the document has these words, in its text or as its description.
func (doc *Document) says(words string) bool {
	return blocks.Block{Text: doc.header().Description + "\n\n" + doc.Markdown}.Says(words)
}

// hasSaid reports whether any version of the source has had these words.
func (l *layout) hasSaid(words string) bool {
	return slices.ContainsFunc(l.versions(), func(doc *Document) bool { return doc.says(words) })
}

// FollowEdits drafts a new description for each page whose own was a sentence
// from a source that a person has since reworded or removed.
func FollowEdits(d *wikistore.Draft) (err error) {
	f, pages := newFolding(d), d.Base.Concepts()
	isOutdated := make([]bool, len(pages))
	cores.Each(len(pages), func(i int) { isOutdated[i] = f.hasLostDescription(pages[i]) })
	for i, page := range pages {
		if isOutdated[i] && err == nil {
			err = d.Edit(page.Path, func(data []byte) ([]byte, error) { return d.Tidy(page.Path, data, wikistore.Redescribe) })
		}
	}
	return err
}

// hasLostDescription reports whether a page is described by a source's sentence that it has had, and lacks. It is safe for concurrent use.
func (f *folding) hasLostDescription(page *okf.Page) bool {
	if page.Description == page.Name() || page.Status == okf.Deprecated || len(page.Sources) == 0 {
		return false
	}
	doc, err := f.Base.Read(page.Path)
	return err == nil && !strings.Contains(doc.Body, strings.TrimSuffix(page.Description, "…")) && slices.ContainsFunc(page.Sources, func(entry okf.Source) bool {
		rec, part := f.sources.ids[entry.ID], f.sources.partOf(doc.Body, entry.ID)
		// The first page of a long document is described by a sentence that is on another, and has lost nothing.
		return rec != nil && (!rec.compiled || rec.page != page.Path) && (!part.Found() || len(part.Missing()) > 0) &&
			!blocks.OpensParagraph(doc.Body, page.Description) && blocks.OpensParagraph(f.documents(rec.raws)[0].Markdown, page.Description)
	})
}
