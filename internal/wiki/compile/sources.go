package compile

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// The keys of a source's page.
const (
	originKey = "origin"
	// compiledKey is false while a compile of the source is under way, and then true.
	compiledKey = "compiled"
	// placedByKey is byModel if a model chose the source's pages.
	placedByKey, byModel = "placed_by", "model"
	// placedWithKey names the profile of that model.
	placedWithKey = "placed_with"
	// archivedKey marks a source whose pages were deprecated along with it, so that they can come back with it.
	archivedKey = "archived"
	// calledKey and datedKey are how pages introduce the source's text.
	calledKey, datedKey = "called", "dated"
	// relationsKey lists what the source says it supersedes or amends, or is replaced by.
	relationsKey = "relations"
	// replacedKey is wholly or partly, on a source that another has superseded or amended.
	replacedKey, wholly, partly = "replaced", "wholly", "partly"
)

// record is a source that a wiki holds.
type record struct {
	// id names the source in every page's "sources" and markers.
	id   string
	page string
	// raws is its original. A merge of two corrections leaves one from each.
	raws     []string
	compiled bool
	// title and file are the document's.
	title, file string
	// successors are the sources that supersede or amend it, as [register.relate] found them.
	successors []successor

	// The rest is set by [register.read].
	once sync.Once
	// origin is where its file is. Strays are other files that a merge gave the same page.
	origin            string
	strays            []string
	finished, byModel bool
	profile           string
	called, dated     string
	relations         []contracts.Relation
	// carried are the document's labels, and given those that its pages had before the change in hand.
	carried, given labels
	// archived reports that a person, and not the document, deprecated it.
	archived bool
	// gave holds the lists of prints that its parts name.
	gave map[string][][]string
}

// register finds the sources of a wiki.
type register struct {
	bundle *okf.Bundle
	all    []*record
	ids    map[string]*record
	byRaw  map[string]*record
	// byName goes by the file's name, which unlike its origin needs no page to be read.
	byName   map[string][]*record
	byOrigin map[string]*record
	// reading guards byName and byOrigin, which [register.from] updates.
	reading sync.Mutex
	originals
	// citing holds the pages that list each source, its own page aside.
	citing func() map[string][]*okf.Page
}

func newRegister(b *okf.Bundle) *register {
	r := &register{
		bundle: b, ids: map[string]*record{}, byRaw: map[string]*record{}, byName: map[string][]*record{},
		byOrigin: map[string]*record{}, originals: originalsOf(b),
	}
	r.citing = sync.OnceValue(r.indexEntries)
	for _, page := range b.Pages {
		if page.Type == wikistore.SourceType {
			r.add(page)
		}
	}
	r.relate()
	return r
}

func (r *register) add(page *okf.Page) {
	rec := &record{page: page.Path, title: cmp.Or(topHeading(page), page.Name()), compiled: slices.Contains(page.Keys, compiledKey), gave: map[string][][]string{}}
	var names []string
	for i, entry := range page.Sources {
		raw := r.bundle.Resolve(page.Path, okf.Link{Target: entry.Resource, Kind: okf.SourceLink}).Path
		if !wikistore.InRaw(raw) || i > 0 && (RawHash(raw) == "" || entry.ID != page.Sources[0].ID) {
			break // the rest are a person's citations
		}
		if rec.id, names = cmp.Or(rec.id, entry.ID), append(names, entry.Title); !slices.Contains(rec.raws, raw) {
			rec.raws = append(rec.raws, raw)
		}
	}
	if rec.raws == nil {
		return
	}
	rec.id, rec.file = text.Slug(cmp.Or(rec.id, path.Base(page.ID()))), names[0]
	r.all, r.ids[rec.id], r.byRaw[rec.raws[0]] = append(r.all, rec), rec, rec
	for _, name := range names {
		r.byName[name] = append(r.byName[name], rec)
	}
}

// read completes a record from its page. It is safe for concurrent use.
func (r *register) read(rec *record) *record {
	rec.once.Do(func() {
		doc, err := r.bundle.Read(rec.page)
		if err != nil {
			return // the change in hand is adding it
		}
		rec.origin, rec.finished, rec.byModel = doc.String(originKey), doc.String(compiledKey) == "true", doc.String(placedByKey) == byModel
		rec.profile, rec.called, rec.dated = doc.String(placedWithKey), doc.String(calledKey), doc.String(datedKey)
		for _, node := range valuesOf(doc, originKey) {
			if node.Value != rec.origin {
				rec.strays = append(rec.strays, node.Value)
			}
		}
		if node := doc.Value(carriedKey); node != nil {
			_ = node.Decode(&rec.carried) // what cannot be read is carried over again
		}
		for _, node := range valuesOf(doc, relationsKey) {
			var relations []contracts.Relation
			_ = node.Decode(&relations) // the key may be a person's
			rec.addRelations(relations...)
		}
		isOurs := rec.carried.Status == okf.Deprecated || doc.String(replacedKey) == wholly
		rec.archived = contracts.StandingOf(doc.Status) == contracts.Outdated && (!isOurs || doc.Value(archivedKey) != nil)
		if rec.given = rec.carried; isOurs || doc.Value(archivedKey) != nil {
			rec.given.Status = okf.Deprecated
		}
		for _, node := range valuesOf(doc, wikistore.GaveKey) {
			for _, item := range node.Content {
				list, prints, _ := strings.Cut(item.Value, " ")
				if version := strings.Fields(prints); !slices.ContainsFunc(rec.gave[list], func(v []string) bool { return slices.Equal(v, version) }) {
					rec.gave[list] = append(rec.gave[list], version)
				}
			}
		}
	})
	return rec
}

// valuesOf returns each value of a key, which a merge may have written twice.
func valuesOf(doc *okf.Document, key string) (values []*yaml.Node) {
	for pair := range slices.Chunk(cmp.Or(doc.Frontmatter, &yaml.Node{}).Content, 2) {
		if pair[0].Value == key {
			values = append(values, pair[1])
		}
	}
	return values
}

// partOf returns a source's part of a page's body, with the lists that its own page keeps.
func (r *register) partOf(body, id string) blocks.Part { return r.withLists(blocks.PartOf(body, id)) }

func (r *register) withLists(part blocks.Part) blocks.Part {
	if rec := r.ids[part.Source]; rec != nil {
		part.Link = wikistore.PageTarget(rec.page)
		for _, list := range part.Lists {
			part = part.With(r.read(rec).gave[list]...)
		}
	}
	return part
}

// partsOf is [register.partOf] for each source that has a part of the body.
func (r *register) partsOf(body string) []blocks.Part {
	parts := blocks.Parts(blocks.Split(body))
	for i, part := range parts {
		parts[i] = r.withLists(part)
	}
	return parts
}

// from returns the source that came from origin, or nil. Of several, it prefers
// one that was compiled, and then the latest.
func (r *register) from(origin string) *record {
	r.reading.Lock()
	defer r.reading.Unlock()
	name := path.Base(origin)
	made := func(rec *record) time.Time { return cmp.Or(r.bundle.Page(rec.page), &okf.Page{}).Generated.At }
	for _, rec := range r.byName[name] {
		known := r.byOrigin[r.read(rec).origin]
		if known == nil || !known.compiled && (rec.compiled || !made(rec).Before(made(known))) {
			r.byOrigin[rec.origin] = rec
		}
	}
	delete(r.byName, name)
	return r.byOrigin[origin]
}

// find returns the source that a document is, or is a correction of.
func (r *register) find(doc *Document) (rec *record, same bool) {
	if rec := r.from(doc.Origin); rec != nil {
		return rec, len(rec.raws) == 1 && r.holds(rec.raws[0], doc.Original)
	}
	rec = r.byRaw[r.original(doc.Original)]
	return rec, rec != nil
}

// release stops finding a source by its old text, if one of the documents corrects it.
// Another file with that text then counts as a source of its own.
func (r *register) release(documents []*Document) {
	for _, doc := range documents {
		if rec := r.from(doc.Origin); rec != nil {
			if _, same := r.find(doc); !same {
				delete(r.byRaw, rec.raws[0])
			}
		}
	}
}

func (r *register) indexEntries() map[string][]*okf.Page {
	pages := map[string][]*okf.Page{}
	for _, page := range r.bundle.Pages {
		for _, entry := range page.Sources {
			if rec := r.ids[entry.ID]; rec != nil && page.Path != rec.page && rec.isEntry(entry) {
				pages[entry.ID] = append(pages[entry.ID], page)
			}
		}
	}
	return pages
}

// listed returns where the list of pages on a compiled source's own page leads.
func (r *register) listed(rec *record) (targets []okf.Target) {
	page := r.bundle.Page(rec.page)
	if page == nil || !rec.compiled {
		return nil
	}
	from := slices.IndexFunc(page.Headings, func(h okf.Heading) bool { return h.Level == 2 && h.Text == blocks.PagesHeading })
	if from < 0 {
		return nil
	}
	previous := 0
	for _, link := range page.Links {
		if link.Line <= page.Headings[from].Line {
			continue
		}
		if previous > 0 && link.Line > previous+1 || from+1 < len(page.Headings) && link.Line > page.Headings[from+1].Line {
			break
		}
		targets, previous = append(targets, r.bundle.Resolve(page.Path, link)), link.Line
	}
	return targets
}

// pagesOf returns the pages that a compile put a source's text on, whether or not they still have its markers.
func (r *register) pagesOf(rec *record) (pages []*okf.Page) {
	citing, seen := r.citing()[rec.id], map[*okf.Page]bool{nil: true}
	for _, page := range r.pagesLeftBy(rec) {
		seen[page] = true
	}
	for _, target := range r.listed(rec) {
		if page := target.Page; !seen[page] && page.IsConcept() && page.Type != wikistore.SourceType {
			pages, seen[page] = append(pages, page), true
		}
	}
	for _, page := range citing {
		if seen[page] {
			continue
		}
		if doc, err := r.bundle.Read(page.Path); err == nil && (blocks.HasPart(doc.Body, rec.id) || page.Status != okf.Deprecated && rec.hasTrailIn(doc.Body)) {
			pages = append(pages, page)
		}
	}
	return pages
}

// pagesLeftBy returns the shared pages that an earlier release took a deprecated source's text off. Its own page still lists them.
func (r *register) pagesLeftBy(rec *record) (pages []*okf.Page) {
	for _, target := range r.listed(rec) {
		if page := target.Page; page != nil && page.IsConcept() && page.Type != wikistore.SourceType && !slices.Contains(r.citing()[rec.id], page) && (r.read(rec).archived || rec.given.Status == okf.Deprecated) {
			pages = append(pages, page)
		}
	}
	return pages
}

// hasTrailIn reports whether a body has the line that a compile ends the source's text with.
func (rec *record) hasTrailIn(body string) bool {
	return slices.ContainsFunc(strings.Split(body, "\n"), func(line string) bool {
		return strings.HasPrefix(line, blocks.SourceLabel) && strings.Contains(line, "]("+wikistore.PageTarget(rec.page)+")")
	})
}

// isWhole reports whether a compile of the source ran to its end, and its pages are still those that it lists.
func (r *register) isWhole(rec *record) bool {
	listed := r.listed(rec)
	if !r.read(rec).finished || r.pagesLeftBy(rec) != nil || slices.ContainsFunc(listed, func(t okf.Target) bool { return t.Reach == okf.Broken }) {
		return false
	}
	isListed := make(map[*okf.Page]bool, len(listed))
	for _, target := range listed {
		isListed[target.Page] = true
	}
	return len(listed) == 0 || !slices.ContainsFunc(r.pagesOf(rec), func(page *okf.Page) bool { return !isListed[page] })
}

// hasFile is false for text that was given with only a name, as over MCP.
func (rec *record) hasFile() bool { return strings.Contains(rec.origin, "/") }

// addSource reserves a page for a new source, and drafts its original.
func (f *folding) addSource(doc *Document, slug string) *record {
	r, rec := f.sources, &record{origin: doc.Origin, gave: map[string][][]string{}}
	rec.once.Do(func() {})                     // it has no page to be read
	for rec.id == "" || r.ids[rec.id] != nil { // a source keeps its id when its page moves
		rec.page = f.FreePath(path.Join(wikistore.SourcesDir, slug))
		rec.id = path.Base(okf.ID(rec.page))
	}
	r.ids[rec.id], r.byOrigin[doc.Origin] = rec, rec
	f.keepOriginal(rec, doc)
	return rec
}

// entry is the source as its pages list it. It names the source's page and not the
// original, so that a correction need not touch the pages whose text stays.
func (rec *record) entry(title string) okf.Source {
	return okf.Source{ID: rec.id, Resource: "/" + rec.page, Title: title}
}

// isEntry reports whether an entry of "sources" names the source, by its page or by an original.
func (rec *record) isEntry(entry okf.Source) bool {
	return entry.ID == rec.id && (entry.Resource == "/"+rec.page || wikistore.InRaw(strings.TrimPrefix(entry.Resource, "/")))
}

// Citation returns the entry that cites the present original of the source with this page or original, if there is one.
func Citation(b *okf.Bundle, name string) okf.Source {
	for _, rec := range newRegister(b).all {
		if rec.page == name || rec.raws[0] == name {
			return okf.Source{ID: rec.id, Resource: "/" + rec.raws[0], Title: b.Page(rec.page).Name()}
		}
	}
	return okf.Source{}
}

func (r *register) withPage(name string) *record {
	if at := slices.IndexFunc(r.all, func(rec *record) bool { return rec.page == name }); at >= 0 {
		return r.read(r.all[at])
	}
	return nil
}

// PageOf returns the page of the source that came from a file, or that has this original. It is "" if there is none.
func PageOf(b *okf.Bundle, file string) string {
	r := newRegister(b)
	origin := originFrom(disk.RealPath(b.Dir), disk.RealPath(file))
	return cmp.Or(r.from(origin), r.byRaw[origin], r.byRaw[file], &record{}).page
}
