package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Forgotten is what is left to do once a source's text is out of a wiki's files.
type Forgotten struct {
	// Names are the source's file and pages, by which working files that hold its text are known.
	Names []string
	// Passages are its blocks, in every version.
	Passages []string
	// Project is the folder around the wiki in which commands may have left caches.
	Project string
}

// forgetting is a change that removes one source.
type forgetting struct {
	*folding
	l *layout
	// said holds the words of each block that any version of the source had.
	said map[string]bool
	// removed are the files that go, and edited the pages that lose some text.
	removed, edited map[string]bool
}

// Forget drafts the removal of the source with this page: its text from every page, all
// of its originals, and what quotes them. What people wrote stays.
func Forget(d *wikistore.Draft, name string) (left Forgotten, err error) {
	f := &forgetting{folding: newFolding(d), said: map[string]bool{}, removed: map[string]bool{}, edited: map[string]bool{}}
	rec := f.sources.withPage(name)
	if rec == nil {
		return left, wikistore.Invalidf("%s is not the page of a source; to retire it, run: compendium wiki archive %s", name, text.ShellWord(okf.ID(name)))
	}
	f.l = f.newLayout(f.documents(rec.raws)[0], rec, true)
	for _, doc := range f.l.versions() {
		for _, b := range doc.split() {
			f.said[b.Words()], left.Passages = b.States(), append(left.Passages, b.Text)
		}
	}
	for _, raw := range f.sources.versionsOf(rec, rec.raws) {
		if at := slices.IndexFunc(f.sources.all, func(other *record) bool { return other != rec && slices.Contains(other.raws, raw) }); at >= 0 {
			d.Notes = append(d.Notes, raw+" stays, since it is also the original of "+f.sources.all[at].page)
		} else if d.Base.Has(raw) {
			f.removed[raw] = true
		}
	}
	// A page that the source has left may still hold a block that a person copied or kept.
	for _, page := range d.Base.Concepts() {
		if !wikistore.InRaw(page.Path) && err == nil {
			err = f.clear(page)
		}
	}
	if rec.hasFile() && f.exists(rec.origin) && err == nil {
		err = d.AddLines(wikistore.FollowedName, forgottenPrefix+rec.origin)
	}
	left.Names = append(slices.Collect(maps.Keys(f.edited)), strconv.Quote(rec.origin))
	left.Project = cmp.Or(f.project(d.Context, d.Store).dir, f.root)
	d.Log("Removal", "the source "+wikistore.Escaped(rec.id)+" was forgotten", "")
	// What it superseded holds again, and a page that it shared may be left to deprecated sources.
	delete(f.sources.ids, rec.id)
	return left, cmp.Or(err, f.restate(f.l.pages...), f.unlink())
}

// clear drafts a page without the source's text, or its removal if that was all it had.
func (f *forgetting) clear(page *okf.Page) error {
	rec := f.l.source
	data, err := f.Get(page.Path)
	if err != nil {
		return err
	}
	r := f.newRevision(f.l, &topic{path: page.Path}, data)
	others := slices.DeleteFunc(blocks.Parts(blocks.Split(r.doc.Body)), func(p blocks.Part) bool { return p.Source == rec.id })
	isNew := func(sentence blocks.Block) bool { return !f.l.hasSaid(sentence.Plain()) }
	isSources := func(b blocks.Block) bool {
		const leastBytes = 20 // anyone may have written less
		if slices.ContainsFunc(others, func(p blocks.Part) bool { return p.Holds(b) }) {
			return false
		}
		return r.part.Gave(b) || r.hadSource && b.IsGenerated() && !b.IsNotice() && r.part.IsCaption(b) == b.IsCaption() ||
			(r.hadSource || len(b.Text) >= leastBytes) && f.said[b.Words()] ||
			r.part.Holds(b) && b.States() && len(b.Text) >= leastBytes && !slices.ContainsFunc(b.Sentences(), isNew) // as resolving leaves a block
	}
	conflicts := slices.DeleteFunc(f.sources.conflicts(r.doc), func(c Conflict) bool {
		return c.Source == rec.id || isSources(c.Old.Block) || c.Old.Text == "" && r.hadSource
	})
	body := blocks.Without(r.doc.Body, func(b blocks.Block) bool { return isSources(b) || b.Marks(rec.id) })
	if body = f.restoreRepeats(page.Path, r.doc.Body, body); body != r.doc.Body {
		f.edited[page.Path] = true
		r.Do(func(data []byte) ([]byte, error) { return wikistore.SetText(data, body) })
		r.Do(func(data []byte) ([]byte, error) { return f.sources.flag(data, conflicts, nil) })
		if page.Path == rec.page || r.doc.Description == describePart(r.part.Blocks) || f.l.hasSaid(r.doc.Description) {
			r.Do(wikistore.Redescribe)
		}
	}
	for _, entry := range page.Sources {
		if to := f.Base.Resolve(page.Path, okf.Link{Target: entry.Resource, Kind: okf.SourceLink}).Path; f.removed[to] || to == rec.page || page.Path == rec.page && slices.Contains(rec.raws, to) {
			r.Do(func(data []byte) ([]byte, error) {
				return wikistore.SetSource(data, nil, func(s okf.Source) bool { return s.Resource == entry.Resource })
			})
		}
	}
	if page.Path == rec.page { // what a person wrote on it becomes a note
		r.DeleteKeys(originKey, compiledKey, placedByKey, placedWithKey, archivedKey, carriedKey, calledKey, datedKey, relationsKey, replacedKey, wikistore.GaveKey)
		wikistore.SetKey(&r.PageEditor, "type", "Note")
	}
	switch now := okf.Parse(page.Path, r.Data); {
	case r.Err != nil:
		return fmt.Errorf("%s: %w", filepath.Join(f.Dir, page.Path), r.Err)
	case r.hadSource && isBare(now):
		f.removed[page.Path] = true
	case !bytes.Equal(r.Data, data):
		if f.Put(page.Path, r.Data); r.hadSource && len(others) == 0 {
			f.Notes = append(f.Notes, page.Path+" keeps what people wrote on it, which may repeat the source")
		}
	}
	return nil
}

// unlink drafts the removals. Links to what goes are left as their words, and the log loses what it said of it.
func (f *forgetting) unlink() error {
	linking, folders := map[string]bool{okf.LogName: f.Base.Has(okf.LogName)}, map[string]bool{}
	leadsToRemoved := func(from string, link okf.Link) bool { return f.removed[f.Base.Resolve(from, link).Path] }
	for _, page := range f.Base.Pages {
		if slices.ContainsFunc(page.Links, func(link okf.Link) bool { return leadsToRemoved(page.Path, link) }) && !f.removed[page.Path] && !okf.IsIndex(page.Path) {
			linking[page.Path] = true
		}
	}
	for name := range f.removed {
		f.Put(name, nil)
		folders[path.Dir(name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(linking)) {
		err := f.Relink(name, func(data []byte) ([]byte, error) {
			body := okf.Parse(name, data).Body
			if okf.IsLog(name) {
				return okf.SetBody(data, f.clearLog(body))
			}
			var edits []markdown.Edit
			for _, link := range markdown.Scan([]byte(body)).Links {
				kind := map[bool]okf.LinkKind{true: okf.WikiLink}[link.Form == markdown.Wiki]
				if link.Form != markdown.Definition && leadsToRemoved(name, okf.Link{Target: link.Target, Kind: kind}) {
					edits = append(edits, link.Detach(body, "")...)
				}
			}
			return okf.SetBody(data, markdown.Apply(body, edits))
		})
		if err != nil {
			return err
		}
	}
	drafted := f.Base.With(f.Changes)
	indexes, err := f.Reindex(drafted, slices.Collect(maps.Keys(folders)))
	f.dropEmptyFolders(drafted.With(indexes), folders)
	return err
}

func (f *forgetting) clearLog(log string) string {
	var kept strings.Builder
	for line := range strings.Lines(log) {
		_, target, _ := strings.Cut(line, "](")
		target, _, _ = strings.Cut(target, ")")
		about := f.Base.Resolve(okf.LogName, okf.Link{Target: target}).Path
		if before, _, quotes := strings.Cut(line, RemovedQuote); quotes && f.edited[about] {
			line = before + "\n"
		}
		if target == "" || !f.removed[about] {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// RemovedQuote comes before the text that the log quotes when a contradiction is settled.
const RemovedQuote = ", and removed “"
