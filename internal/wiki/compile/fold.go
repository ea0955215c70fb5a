package compile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Job is a document to fold in.
type Job struct {
	Document *Document
	// ByStructure says that there is no model. The document's own sections are then its topics, unless a model placed an earlier version.
	ByStructure bool
	// Edits are all that the model has proposed for the document so far.
	Edits []contracts.WikiEdits
	// Stalled says that there is nothing to add to an earlier pass. Blocks that
	// still have no topic then stay on the source's page for good.
	Stalled bool
	// Profile names the profile that gave the edits.
	Profile string
}

// Fold makes one pass, as one change: what each document gave the wiki is
// replaced by what it gives now. Doing so again changes nothing.
func Fold(ctx context.Context, w *wikistore.Store, jobs []Job) (contracts.PassResult, error) {
	var coverage []contracts.Coverage
	pass, err := asPass(ctx, w, func(d *wikistore.Draft) (err error) {
		coverage, err = newFolding(d).fold(jobs)
		return err
	})
	pass.Coverage = coverage
	return pass, err
}

// asPass makes a change, and takes the wiki's hash before and after it.
func asPass(ctx context.Context, w *wikistore.Store, build func(*wikistore.Draft) error) (pass contracts.PassResult, err error) {
	change, err := w.Change(ctx, func(d *wikistore.Draft) (err error) {
		if pass.Before, err = w.Hash(); err != nil {
			return err
		}
		return build(d)
	})
	if err != nil {
		return pass, err
	}
	pass.After, pass.Commit, pass.Notes = pass.Before, change.Commit, change.Notes
	if len(change.Files) > 0 {
		pass.After, err = w.Hash()
	}
	return pass, err
}

// folding is a change that copies documents onto pages.
type folding struct {
	*wikistore.Draft
	sources *register
	place
	// layouts are keyed by a document's origin. named has the same, keyed by the slugs of its title and file name.
	layouts, named map[string]*layout
	titles         map[[2]string]bool
	// linkable holds the title of every page that may be linked to.
	linkable map[string]string
	mentions mentions
	// shared holds the keys of the headings that several documents use.
	shared map[string]bool
	// changed holds the sources whose labels or relations may have changed.
	changed map[*record]bool
	// emptied are pages that have lost all that they said.
	emptied []string
}

func newFolding(d *wikistore.Draft) *folding {
	return &folding{Draft: d, sources: newRegister(d.Base), place: place{disk.RealPath(d.Dir)}, layouts: map[string]*layout{}, named: map[string]*layout{}, changed: map[*record]bool{}}
}

func (f *folding) fold(jobs []Job) ([]contracts.Coverage, error) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job Job) bool {
		return job.Stalled && f.sources.standing(f.sources.find(job.Document)) == contracts.DocumentUnchanged
	})
	if len(jobs) == 0 {
		return nil, nil
	}
	f.LayOut("", "", "concepts", wikistore.SourcesDir)
	f.linkable, f.ListsTopics = map[string]string{}, true
	for _, page := range f.Base.Concepts() {
		if page.Type != wikistore.SourceType && page.Status != okf.Deprecated && !wikistore.InRaw(page.Path) {
			f.linkable[page.Path] = page.Name()
		}
	}
	documents := make([]*Document, len(jobs))
	var folders []string
	for i, job := range jobs {
		if documents[i] = job.Document; job.Document.Folder != "" && !slices.Contains(folders, job.Document.Folder) {
			folders = append(folders, job.Document.Folder)
		}
	}
	if err := f.AddLines(wikistore.FollowedName, folders...); err != nil {
		return nil, err
	}
	f.sources.release(documents)
	cores.Each(len(documents), func(i int) { documents[i].split() })
	f.shared = f.sharedHeadings(documents)
	layouts := make([]*layout, len(jobs))
	for i, job := range jobs {
		layouts[i] = f.plan(job)
	}
	f.sources.relate()
	cores.Each(len(layouts), func(i int) { layouts[i].complete() })
	f.mentions = f.newMentions(layouts)
	if err := f.makeNewPages(layouts); err != nil {
		return nil, err
	}
	coverage := make([]contracts.Coverage, len(jobs))
	for i, l := range layouts {
		written := len(f.Changes)
		var err error
		if coverage[i], err = f.write(l, jobs[i].Stalled || !l.asked || len(l.unplaced.blocks) == 0); err != nil {
			return nil, err
		}
		if len(f.Changes) > written {
			f.Log("Compile", fmt.Sprintf("%s, to %s", wikistore.LinkTo(l.doc.Title, l.source.page), text.Count(len(l.topics), "page")), "")
		}
	}
	if f.Subject = "compile " + text.Count(len(jobs), "document"); len(jobs) == 1 {
		f.Subject = "compile " + text.Squeeze(jobs[0].Document.Name())
	}
	return coverage, cmp.Or(f.restate(), f.retire())
}

func (f *folding) makeNewPages(layouts []*layout) error {
	var makers []func() error
	for _, l := range layouts {
		for _, t := range l.topics {
			if !f.Base.Has(t.path) {
				makers = append(makers, func() (err error) { t.page, err = f.newPage(l, t); return err })
			}
		}
	}
	return cores.Try(0, len(makers), func(i int) error { return makers[i]() })
}

func (f *folding) plan(job Job) *layout {
	doc := job.Document
	rec, same := f.sources.find(doc)
	if rec == nil {
		rec, same = f.addSource(doc, slugFor(doc)), true
	}
	l := f.newLayout(doc, rec, same)
	if l.asked = !job.ByStructure && !doc.ByHeadings; l.asked {
		rec.profile = cmp.Or(job.Profile, rec.profile)
	}
	if l.byModel = l.asked || doc.Kept != nil; l.byModel && !l.asked {
		job.Edits = []contracts.WikiEdits{doc.Kept.Unchanged, doc.Kept.Corrected, doc.Kept.Nearby}
	} else if doc.Kept != nil {
		job.Edits = slices.Concat([]contracts.WikiEdits{doc.Kept.Corrected}, job.Edits)
	}
	f.learn(l, job.Edits)
	f.layouts[doc.Origin], f.named[text.Slug(doc.Title)], f.named[text.Slug(doc.stem())] = l, l, l
	if !l.byModel {
		f.byStructure(l)
	} else {
		l.follow(job.Edits, func(name string) bool { return mayHoldTopic(f.Base, name) && !f.sources.isRetiredFor(rec, name) })
	}
	for _, t := range l.topics {
		if page := f.Base.Page(t.path); page != nil {
			if t.title, t.heading = page.Name(), topHeading(page); !l.byModel {
				t.title, t.heading = l.followTitle(t.title), l.followTitle(t.heading)
			} else {
				t.taken = f.headingsBesides(rec, t.path)
			}
		} else if l.byModel {
			t.heading = cmp.Or(t.title, path.Base(okf.ID(t.path)))
			t.title = f.uniqueTitle(wikistore.TypeFor(t.path), t.heading, doc.Title, okf.ID(t.path))
		}
		f.linkable[t.path] = t.title
	}
	rec.byModel = l.byModel
	return l
}

// headingsBesides returns the headings of a page that are outside a source's part, in lower case.
func (f *folding) headingsBesides(rec *record, name string) map[string]bool {
	headings := map[string]bool{}
	if page, err := f.Base.Read(name); err == nil {
		own := blocks.PartOf(page.Body, rec.id)
		for _, b := range blocks.Split(page.Body) {
			if b.Level > 1 && !own.Holds(b) {
				headings[strings.ToLower(b.Title)] = true
			}
		}
	}
	return headings
}

// newLayout begins the layout of a source's document, and drafts its original unless the wiki has the same.
func (f *folding) newLayout(doc *Document, rec *record, same bool) *layout {
	raws := f.sources.read(rec).raws
	l := &layout{doc: doc, source: rec, corrected: !same, gave: map[string][]string{}}
	l.earlier = sync.OnceValue(func() []*Document { return f.documents(raws) })
	l.versions = sync.OnceValue(func() []*Document { return f.documents(f.sources.versionsOf(rec, raws)) })
	l.corrections = sync.OnceValue(l.findCorrections)
	if f.Base.Has(rec.page) {
		l.pages = f.sources.pagesOf(rec)
	}
	f.changed[rec] = true
	if !same {
		l.formerTitle = f.formerTitle(l)
		f.keepOriginal(rec, doc)
	}
	return l
}

// slugFor names a source after its file, unless many files have that name.
func slugFor(doc *Document) string {
	if slug := text.Slug(blocks.Shorten(doc.stem(), mostSlugBytes)); !slices.Contains([]string{"readme", "index", "page"}, slug) {
		return slug
	}
	return text.Slug(blocks.Shorten(doc.Title, mostSlugBytes))
}

func qualified(title, qualifier string) string { return title + " (" + qualifier + ")" }

// uniqueTitle reserves a title that no other page of the type has, adding a qualifier if it must.
func (f *folding) uniqueTitle(kind, title string, qualifiers ...string) string {
	key := func(kind, title string) [2]string { return [2]string{kind, strings.ToLower(title)} }
	if f.titles == nil {
		f.titles = map[[2]string]bool{}
		for _, page := range f.Base.Pages {
			f.titles[key(page.Type, page.Title)] = true
		}
	}
	unique := title
	for _, qualifier := range qualifiers {
		if f.titles[key(kind, unique)] && qualifier != title {
			unique = qualified(title, qualifier)
		}
	}
	f.titles[key(kind, unique)] = true
	return unique
}

// write drafts a document's pages, and accounts for each of its blocks.
func (f *folding) write(l *layout, finished bool) (contracts.Coverage, error) {
	c := contracts.Coverage{Document: l.doc.Name(), Source: l.source.page, Pages: len(l.topics), Blocks: len(l.doc.split())}
	placed, current := map[int]bool{}, map[string]bool{}
	for _, t := range l.topics {
		for _, i := range t.blocks {
			placed[i] = true
		}
		withheld, err := f.writeTopic(l, t)
		if err != nil {
			return c, err
		}
		c.Overridden, current[t.path] = c.Overridden+withheld, true
	}
	c.Placed, c.LeftOut = len(placed), len(l.leftOut)
	c.Unplaced = len(slices.DeleteFunc(slices.Clone(l.unplaced.blocks), func(i int) bool { return placed[i] }))
	if c.Placed+c.LeftOut+c.Unplaced != c.Blocks {
		return c, fmt.Errorf("%s: its %d blocks do not add up, so nothing was changed", c.Document, c.Blocks)
	}
	for _, page := range l.pages {
		if !current[page.Path] {
			if err := f.withdraw(l, page.Path); err != nil {
				return c, err
			}
		}
	}
	err := cmp.Or(f.writeSource(l, finished), f.retitleFolder(l))
	c.Flagged = l.flagged
	return c, err
}

// RemovalReason follows the path in the log's entry for a page that a compile removed.
const RemovalReason = ", which its source no longer supports"

// retire removes the pages that were emptied. One that is still linked to is
// marked as deprecated instead.
func (f *folding) retire() error {
	if len(f.emptied) == 0 {
		return nil
	}
	removals, folders := okf.Changes{}, map[string]bool{}
	for _, name := range f.emptied {
		removals[name], folders[path.Dir(name)] = nil, true
	}
	drafted := f.Base.With(f.Changes)
	indexes, err := drafted.With(removals).Reindex(okf.IndexOptions{Folders: slices.Collect(maps.Keys(folders)), Skip: wikistore.Originals(drafted)})
	if err != nil {
		return err
	}
	drafted = drafted.With(indexes)
	for _, name := range f.emptied {
		if !slices.ContainsFunc(drafted.Backlinks(name), func(b okf.Backlink) bool { return !okf.IsLog(b.From.Path) }) {
			f.Put(name, nil)
			f.Log("Removal", wikistore.Escaped(name)+RemovalReason, "")
		} else if err := f.Edit(name, func(page []byte) ([]byte, error) { return okf.SetKey(page, "status", okf.Deprecated) }); err != nil {
			return err
		}
	}
	f.dropEmptyFolders(drafted, folders)
	return nil
}

// dropEmptyFolders removes an index that has only its heading left, in a folder that has nothing else.
func (f *folding) dropEmptyFolders(b *okf.Bundle, folders map[string]bool) {
	for _, file := range b.Files {
		if data, changed := f.Changes[file.Path]; okf.IsIndex(file.Path) || changed && data == nil {
			continue
		}
		for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
			delete(folders, folder)
		}
	}
	for folder := range folders {
		if body, err := b.IndexText(folder); err == nil && strings.Contains(folder, "/") && !strings.Contains(strings.TrimSpace(body), "\n") {
			f.Put(path.Join(folder, okf.IndexName), nil)
		}
	}
}
