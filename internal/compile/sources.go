package compile

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"compendium/internal/blocks"
	"compendium/internal/disk"
	"compendium/internal/text"
	"compendium/internal/wikistore"
	"compendium/okf"
)

const (
	originKey = "origin"
	// compiledKey is false on a source's page while a compile of it is under way, and then true.
	compiledKey = "compiled"
	hashDigits  = 16
)

// RawName finds the hash in the name of an original.
var RawName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^raw/[^.]+\.([0-9a-f]{16})(\.|$)`) })

// record is a source that a wiki holds.
type record struct {
	// id names the source in every page's "sources" and markers.
	id string
	// page is its page, and raw its original.
	page, raw string
	compiled  bool
}

// register finds the sources of a wiki.
type register struct {
	bundle *okf.Bundle
	ids    map[string]*record
	byRaw  map[string]*record
	// byName goes by the file's name, which unlike its origin needs no page to be read.
	byName   map[string][]*record
	byOrigin map[string]*record
	// reading guards those two in [register.from].
	reading sync.Mutex
	// Originals go by the hash in their names or, if they have none, by size.
	hashed   map[string]string
	unhashed map[int64][]string
}

func newRegister(b *okf.Bundle) *register {
	r := &register{
		bundle: b, ids: map[string]*record{}, byRaw: map[string]*record{}, byName: map[string][]*record{},
		byOrigin: map[string]*record{}, hashed: map[string]string{}, unhashed: map[int64][]string{},
	}
	for _, file := range b.Files {
		if !wikistore.InRaw(file.Path) {
			continue
		}
		if match := RawName().FindStringSubmatch(file.Path); match != nil {
			r.hashed[match[1]] = file.Path
		} else {
			r.unhashed[file.Stamp.Size] = append(r.unhashed[file.Stamp.Size], file.Path)
		}
	}
	for _, page := range b.Pages {
		if page.Type != wikistore.SourceType || len(page.Sources) == 0 {
			continue
		}
		entry := page.Sources[0]
		raw := b.Resolve(page.Path, okf.Link{Target: entry.Resource, Kind: okf.SourceLink}).Path
		if wikistore.InRaw(raw) {
			id := text.Slug(cmp.Or(entry.ID, path.Base(page.ID())))
			rec := &record{id, page.Path, raw, slices.Contains(page.Keys, compiledKey)}
			r.ids[id], r.byRaw[raw], r.byName[entry.Title] = rec, rec, append(r.byName[entry.Title], rec)
		}
	}
	return r
}

// original returns the path of the original with these bytes, or "".
func (r *register) original(data []byte) string {
	candidates := r.unhashed[int64(len(data))]
	if name, ok := r.hashed[disk.Digest(data)[:hashDigits]]; ok {
		candidates = []string{name}
	}
	for _, name := range candidates {
		if !r.bundle.Has(name) {
			return name // the change in hand is adding it
		}
		if kept, err := os.ReadFile(filepath.Join(r.bundle.Dir, name)); err == nil && bytes.Equal(kept, data) {
			return name
		}
	}
	return ""
}

// from returns the source that came from origin, or nil. Of several, it prefers
// one that was compiled.
func (r *register) from(origin string) *record {
	r.reading.Lock()
	defer r.reading.Unlock()
	name := path.Base(origin)
	for _, rec := range r.byName[name] {
		if doc, err := r.bundle.Read(rec.page); err == nil {
			if known := r.byOrigin[doc.String(originKey)]; known == nil || !known.compiled {
				r.byOrigin[doc.String(originKey)] = rec
			}
		}
	}
	delete(r.byName, name)
	return r.byOrigin[origin]
}

// find returns the source that a document is, or is a correction of.
func (r *register) find(doc *Document) (rec *record, same bool) {
	raw := r.original(doc.Original)
	if rec := r.from(doc.Origin); rec != nil && (rec.compiled || rec.raw == raw) {
		return rec, rec.raw == raw
	}
	return r.byRaw[raw], r.byRaw[raw] != nil
}

// release forgets the originals that corrections among documents replace, so
// that a file with the old text counts as a source of its own.
func (r *register) release(documents []*Document) {
	for _, doc := range documents {
		if rec, same := r.find(doc); rec != nil && !same {
			delete(r.byRaw, rec.raw)
		}
	}
}

// finished reports whether a compile of the source ran to its end.
func (r *register) finished(rec *record) bool {
	if !rec.compiled {
		return false
	}
	doc, err := r.bundle.Read(rec.page)
	return err == nil && doc.String(compiledKey) == "true"
}

// addSource reserves a page for a new source, and drafts its original.
func (f *folding) addSource(doc *Document, slug string) *record {
	r, rec := f.sources, &record{}
	for rec.id == "" || r.ids[rec.id] != nil { // a source keeps its id when its page moves
		rec.page = f.FreePath(path.Join(wikistore.SourcesDir, slug))
		rec.id = path.Base(okf.ID(rec.page))
	}
	r.ids[rec.id], r.byOrigin[doc.Origin] = rec, rec
	f.keepOriginal(rec, doc)
	return rec
}

// keepOriginal points a source at the document's bytes. Earlier versions stay.
func (f *folding) keepOriginal(rec *record, doc *Document) {
	r := f.sources
	if rec.raw = r.original(doc.Original); rec.raw == "" {
		hash, extension := disk.Digest(doc.Original)[:hashDigits], ""
		if ext := path.Ext(doc.Name()); len(ext) > 1 {
			extension = "." + text.Slug(blocks.Shorten(ext, 16))
		}
		if okf.IsMarkdown(extension) {
			extension += ".txt" // or it would have to be a page
		}
		rec.raw = path.Join(wikistore.RawDir, rec.id+"."+hash+extension)
		r.hashed[hash] = rec.raw
		f.Put(rec.raw, doc.Original)
	}
	r.byRaw[rec.raw] = rec
}

// entry is the source as pages list it.
func (rec *record) entry(title string) okf.Source {
	return okf.Source{ID: rec.id, Resource: "/" + rec.raw, Title: title}
}

// IsEntryOf reports whether an entry of "sources" is that of the source with this id.
func IsEntryOf(id string, entry okf.Source) bool {
	return entry.ID == id && strings.HasPrefix(entry.Resource, "/"+wikistore.RawDir+"/")
}

// SourcePages returns the page of each source, by its id.
func SourcePages(b *okf.Bundle) map[string]string {
	pages := map[string]string{}
	for id, rec := range newRegister(b).ids {
		pages[id] = rec.page
	}
	return pages
}

// Citation returns the entry that cites the source with this page or original, if there is one.
func Citation(b *okf.Bundle, name string) okf.Source {
	for _, rec := range newRegister(b).ids {
		if rec.page == name || rec.raw == name {
			return rec.entry(b.Page(rec.page).Name())
		}
	}
	return okf.Source{}
}
