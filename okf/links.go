package okf

import (
	"net/url"
	"path"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// Reach says what a link leads to.
type Reach uint8

// The outcomes of resolving a link.
const (
	// Broken is a path in the bundle with nothing at it.
	Broken Reach = iota
	ToPage
	// ToFile is a file that is not Markdown.
	ToFile
	// ToFolder is a folder without an index; a link to one with an index is ToPage.
	ToFolder
	// External is a URL, or a frontmatter value that is not a path.
	External
	// Outside is a path that leaves the bundle.
	Outside
)

// Target is where a link leads.
type Target struct {
	Reach Reach
	// Path is what was found or, for a Broken link, where it was looked for.
	Path     string
	Fragment string
	// Page is set if Reach is ToPage.
	Page *Page
}

// Found reports whether the target is in the bundle.
func (t Target) Found() bool { return t.Reach == ToPage || t.Reach == ToFile || t.Reach == ToFolder }

// Backlink is a link to a page from another.
type Backlink struct {
	From *Page
	Link Link
}

// Resolve follows a link in the page at path from. A path may leave out ".md".
// A wikilink may also give the end of a file's path, or a page's title or alias, in any case.
func (b *Bundle) Resolve(from string, link Link) Target {
	if isURL(link.Target) && (link.Kind != WikiLink || strings.Contains(link.Target, "://")) {
		return Target{Reach: External}
	}
	written, fragment, _ := strings.Cut(link.Target, "#")
	name := written
	if link.Kind != WikiLink {
		name, _, _ = strings.Cut(name, "?")
		name, fragment = percentDecode(name), percentDecode(fragment)
	}
	target := b.locate(from, name)
	if !target.Found() {
		if other := b.otherReading(from, link, written, name); other.Found() {
			target = other
		} else if link.Kind >= SourceLink && !looksLikePath(name) {
			return Target{Reach: External}
		}
	}
	target.Fragment = fragment
	return target
}

// otherReading tries the meanings that a link has in practice beyond the standard one.
func (b *Bundle) otherReading(from string, link Link, written, name string) Target {
	if written != name {
		if literal := b.locate(from, written); literal.Found() {
			return literal
		}
	}
	if link.Kind == MarkdownLink || link.Kind == ImageLink {
		return Target{}
	}
	// Wikilinks, and the frontmatter of the specification's own samples, start
	// from the root without a slash.
	if rooted := b.locate(from, "/"+name); rooted.Found() || link.Kind != WikiLink {
		return rooted
	}
	// A page's bare name is left to the names below, which know its title too.
	if file := b.byEnding(name); file.Found() && (file.Page == nil || strings.Contains(name, "/")) {
		return file
	}
	for _, key := range []string{nameKey(link.Target), nameKey(ID(name)), slugKey(ID(name))} {
		if page := b.names()[key]; page != nil {
			return Target{Reach: ToPage, Path: page.Path, Page: page}
		}
	}
	return Target{}
}

// byEnding finds the file whose path ends in name, as Obsidian does: in any case,
// with or without ".md", and of several the one with the shortest path.
func (b *Bundle) byEnding(name string) (found Target) {
	ending := "/" + nameKey(ID(name))
	for _, file := range b.byBase()[path.Base(ending)] {
		if strings.HasSuffix("/"+nameKey(ID(file)), ending) && (!found.Found() || len(file) < len(found.Path)) {
			found = b.files[pathKey(file)]
		}
	}
	return found
}

func (b *Bundle) indexBases() map[string][]string {
	bases := make(map[string][]string, len(b.Files))
	for _, file := range b.Files {
		base := nameKey(path.Base(ID(file.Path)))
		bases[base] = append(bases[base], file.Path)
	}
	return bases
}

func (b *Bundle) locate(from, name string) Target {
	wantsFolder := strings.HasSuffix(name, "/")
	switch {
	case name == "":
		name = from
	case name[0] == '/':
		name = strings.TrimLeft(name, "/")
	default:
		name = from[:strings.LastIndexByte(from, '/')+1] + name
	}
	if file, ok := b.files[name]; ok {
		return file // most links need no cleaning
	}
	if name = path.Clean(name); name == ".." || strings.HasPrefix(name, "../") {
		return Target{Reach: Outside, Path: name}
	}
	key := pathKey(name)
	if file, ok := b.files[key]; ok {
		return file
	}
	folder, isFolder := b.folders[key]
	page := b.pages[ID(key)]
	if isFolder && (page == nil || wantsFolder) {
		if page = b.pages[path.Join(key, ID(IndexName))]; page == nil {
			return Target{Reach: ToFolder, Path: folder}
		}
	}
	if page == nil {
		return Target{Reach: Broken, Path: name}
	}
	return Target{Reach: ToPage, Path: page.Path, Page: page}
}

// Backlinks returns the links to the page at name from other pages, indexes and
// logs included, by file and line.
func (b *Bundle) Backlinks(name string) []Backlink { return b.backlinks()[name] }

func (b *Bundle) indexBacklinks() map[string][]Backlink {
	backlinks := make(map[string][]Backlink, len(b.Pages))
	for _, page := range b.Pages {
		for _, link := range page.Links {
			if to := b.Resolve(page.Path, link).Page; to != nil && to != page {
				backlinks[to.Path] = append(backlinks[to.Path], Backlink{page, link})
			}
		}
	}
	return backlinks
}

// indexNames prefers a file name to a title, and a title to an alias.
func (b *Bundle) indexNames() map[string]*Page {
	names := make(map[string]*Page, 2*len(b.Pages))
	add := func(key string, page *Page) {
		if _, taken := names[key]; !taken && key != "" {
			names[key] = page
		}
	}
	concepts := b.Concepts()
	for _, page := range concepts {
		add(nameKey(page.ID()), page)
		add(nameKey(path.Base(page.ID())), page)
	}
	for _, page := range concepts {
		add(nameKey(page.Name()), page)
	}
	for _, page := range concepts {
		for _, alias := range page.Aliases {
			add(nameKey(alias), page)
		}
	}
	return names
}

func nameKey(name string) string {
	return strings.ToLower(pathKey(text.OneLine(name)))
}

// slugKey lets [[Unit Economics]] find unit-economics.md.
func slugKey(name string) string {
	if slug := text.Slug(name); slug != text.Slug("") {
		return slug
	}
	return ""
}

// isURL reports whether s has a scheme or a host.
func isURL(s string) bool {
	for i, c := range []byte(s) {
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
		case i > 0 && ('0' <= c && c <= '9' || c == '+' || c == '-' || c == '.'):
		default:
			return i > 0 && c == ':' || strings.HasPrefix(s, "//")
		}
	}
	return false
}

// looksLikePath tells "policies/leave.md" from "all queries in project X" and
// "warehouse.sales.orders", which a resource may also be.
func looksLikePath(s string) bool {
	if IsMarkdown(s) || strings.HasPrefix(s, "/") || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../") {
		return true
	}
	first, _, nested := strings.Cut(s, "/")
	return nested && !strings.ContainsAny(first, ". ") && !strings.Contains(s, " ") && path.Ext(s) != ""
}

func percentDecode(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}

// pathEscaper hides what an address would take for its own punctuation.
var pathEscaper = strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F", ":", "%3A", "&", "%26", "`", "%60", `"`, "%22")

// EscapePath makes a path safe as the target of a Markdown link. Letters of
// every script stay readable.
func EscapePath(name string) string { return markdown.EscapeTarget(pathEscaper.Replace(name)) }
