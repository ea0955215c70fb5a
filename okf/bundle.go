package okf

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/internal/base/cores"

	"golang.org/x/text/unicode/norm"
)

// Bundle is a snapshot of a bundle's files and the facts of its pages. It is
// safe for concurrent use and must not be modified.
type Bundle struct {
	Dir string
	// Files are all files, and Pages the Markdown ones, both sorted by path.
	Files []File
	Pages []*Page

	history *History
	skipped []Problem
	pending Changes
	// origin is the bundle as it was before any [Bundle.With].
	origin *Bundle
	// These three are keyed by pathKey.
	files   map[string]Target
	folders map[string]string
	pages   map[string]*Page // by id

	names     func() map[string]*Page
	byBase    func() map[string][]string
	backlinks func() map[string][]Backlink
}

// Changes maps paths to their new contents, or to nil for a deletion.
type Changes map[string][]byte

// Load reads the bundle in dir. It fails only if dir cannot be listed; trouble
// with a file is in [Bundle.Problems].
func Load(dir string) (*Bundle, error) {
	b, _, err := load(dir, nil, (*Document).Page)
	return b, err
}

// LoadHeaders is [Load] for a caller that needs no concept's body, as in
// [Bundle.Reindex] and [Bundle.DeadEntries], and is several times faster.
// Concepts may lack their headings, links, footnotes and word counts.
func LoadHeaders(dir string) (*Bundle, error) {
	b, _, err := load(dir, nil, func(doc *Document) *Page {
		if IsReserved(doc.Path) || doc.Title == "" { // a heading may stand in for the title
			return doc.Page()
		}
		return doc.header()
	})
	return b, err
}

// NewBundle returns a bundle of files and pages that the caller knows already, both sorted by path.
func NewBundle(dir string, files []File, pages []*Page) *Bundle {
	return newBundle(HistoryOf(dir), files, pages, nil)
}

func newBundle(history *History, files []File, pages []*Page, skipped []Problem) *Bundle {
	b := &Bundle{
		Dir: history.dir, history: history, Files: files, Pages: pages, skipped: skipped,
		files:   make(map[string]Target, len(files)),
		folders: map[string]string{".": "."},
		pages:   make(map[string]*Page, len(pages)),
	}
	for _, file := range files {
		key, target := pathKey(file.Path), Target{Reach: ToFile, Path: file.Path}
		if len(pages) > 0 && pages[0].Path == file.Path {
			target.Reach, target.Page, pages = ToPage, pages[0], pages[1:]
			b.pages[ID(key)] = target.Page
		}
		b.files[key] = target
		for folder := folderOf(file.Path); b.folders[pathKey(folder)] == ""; folder = folderOf(folder) {
			b.folders[pathKey(folder)] = folder
		}
	}
	b.names = sync.OnceValue(b.indexNames)
	b.byBase = sync.OnceValue(b.indexBases)
	b.backlinks = sync.OnceValue(b.indexBacklinks)
	return b
}

// pathKey makes an accent typed in a link equal to one that macOS decomposed.
func pathKey(name string) string { return norm.NFC.String(name) }

// folderOf is a quicker [path.Dir] for a path that is clean.
func folderOf(name string) string {
	if slash := strings.LastIndexByte(name, '/'); slash > 0 {
		return name[:slash]
	}
	return "."
}

// With returns the bundle as it would be after the changes. It writes nothing.
func (b *Bundle) With(changes Changes) *Bundle {
	changed := func(name string) bool { _, ok := changes[name]; return ok }
	files := slices.DeleteFunc(slices.Clone(b.Files), func(f File) bool { return changed(f.Path) })
	pages := slices.DeleteFunc(slices.Clone(b.Pages), func(p *Page) bool { return changed(p.Path) })
	var written []string
	for name, data := range changes {
		if data == nil || strings.Contains("/"+name, "/.") {
			continue
		}
		files = append(files, File{name, Stamp{Size: int64(len(data))}})
		if IsMarkdown(name) {
			written = append(written, name)
		}
	}
	parsed, history := make([]*Page, len(written)), b.History()
	cores.Each(len(written), func(i int) { parsed[i] = history.Parse(written[i], changes[written[i]]).Page() })
	pages = append(pages, parsed...)
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	slices.SortFunc(pages, func(a, b *Page) int { return strings.Compare(a.Path, b.Path) })
	next := newBundle(history, files, pages, b.skipped)
	next.pending, next.origin = Changes{}, cmp.Or(b.origin, b)
	maps.Copy(next.pending, b.pending)
	maps.Copy(next.pending, changes)
	return next
}

// History returns the history by which the bundle judged its reviews.
func (b *Bundle) History() *History { return cmp.Or(b.history, HistoryOf(b.Dir)) }

// Page returns the page with this id or path, or nil. A leading slash is allowed.
func (b *Bundle) Page(id string) *Page {
	name := path.Clean(strings.TrimPrefix(id, "/"))
	at, found := slices.BinarySearchFunc(b.Pages, name, func(p *Page, name string) int { return strings.Compare(p.Path, name) })
	if found {
		return b.Pages[at]
	}
	if page := b.pages[pathKey(name)]; page != nil {
		return page
	}
	return b.pages[pathKey(ID(name))]
}

// Concepts returns the pages that are neither indexes nor logs.
func (b *Bundle) Concepts() []*Page {
	return slices.DeleteFunc(slices.Clone(b.Pages), func(p *Page) bool { return !p.IsConcept() })
}

// Has reports whether the bundle has a file at name.
func (b *Bundle) Has(name string) bool { return b.files[pathKey(name)].Found() }

// Problems returns what was wrong in reading the bundle, by file and line.
func (b *Bundle) Problems() []Problem {
	problems := slices.Clone(b.skipped)
	for _, page := range b.Pages {
		problems = append(problems, page.Problems...)
	}
	SortProblems(problems)
	return problems
}

// ReadFile returns the present bytes of a file, or those given to [Bundle.With].
func (b *Bundle) ReadFile(name string) ([]byte, error) {
	data, changed := b.pending[name]
	switch {
	case !changed:
		return ReadFile(b.Dir, name)
	case data == nil:
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	return data, nil
}

// Read returns the text of the page with this id or path.
func (b *Bundle) Read(id string) (*Document, error) {
	page := b.Page(id)
	if page == nil {
		return nil, fmt.Errorf("page %q in %s: %w", id, b.Dir, fs.ErrNotExist)
	}
	data, err := b.ReadFile(page.Path)
	if err != nil {
		return nil, err
	}
	return b.History().Parse(page.Path, data), nil
}
