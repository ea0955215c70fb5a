package okf

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// The entries between these lines are generated. All else in an index is a person's.
const (
	beginGenerated = "<!-- entries: made from each page's title and description; edit those, or move the entry out -->"
	endGenerated   = "<!-- end of entries -->"
)

// IndexOptions adjusts [Bundle.Reindex].
type IndexOptions struct {
	// Folders limits the work to these folders and those above them; the root is ".".
	Folders []string
	// Absolute writes new links from the bundle's root. They are anyway, in an
	// index whose first entry is written so.
	Absolute bool
	// Rewrite also rewords or removes entries that a person may have written.
	Rewrite bool
	// AllowUnmarked leaves an entry that lacks only the mark of a deprecated or contradicted page.
	AllowUnmarked bool
	// Skip names pages that no index should list.
	Skip func(path string) bool
}

// Reindex returns the new contents of each index that is missing or out of
// step, and writes nothing.
//
// Pages and folders that an index does not link to are listed in a marked
// block, whose entries then follow their pages. An entry outside the block is
// left alone, unless it was an exact copy of a page that [Bundle.With] changed.
func (b *Bundle) Reindex(options IndexOptions) (Changes, error) {
	contents := contentsByFolder(b.pagesExcept(options.Skip))
	folders := slices.Collect(maps.Keys(contents))
	if options.Folders != nil {
		folders = []string{"."}
		for _, folder := range options.Folders {
			for folder = path.Clean(strings.TrimLeft(folder, "/")); folder != "."; folder = path.Dir(folder) {
				folders = append(folders, folder)
			}
		}
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	changes := Changes{}
	for _, folder := range folders {
		content := contents[folder]
		if content == nil {
			continue
		}
		name, old, page := path.Join(folder, IndexName), []byte(newIndex(folder)), content.index
		if content.index == nil && slices.ContainsFunc(b.skipped, func(p Problem) bool { return p.Path == name }) {
			continue // a symbolic link has the name
		}
		if page == nil {
			page = Parse(name, old).Page()
		} else {
			var err error
			name = page.Path
			if old, err = b.ReadFile(name); err != nil {
				return nil, err
			}
		}
		index, err := b.openIndex(page, old)
		if err != nil {
			return nil, err
		}
		updated, err := index.update(content, options, func(sub string) (*Page, bool) {
			_, made := slices.BinarySearch(folders, sub)
			return contents[sub].index, made || contents[sub].index != nil
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if content.index == nil || !slices.Equal(updated, old) {
			changes[name] = updated
		}
	}
	return changes, nil
}

func newIndex(folder string) string {
	if folder == "." {
		return "# Contents\n"
	}
	return "# " + markdown.EscapeLine(text.OneLine(path.Base(folder))) + "\n"
}

// folderContent is what a folder's index should list.
type folderContent struct {
	index    *Page
	concepts []*Page
	folders  []string
	// sections are the folders that hold the rest of a page beside them, which is listed in their place.
	sections []string
}

func contentsByFolder(pages []*Page) map[string]*folderContent {
	contents := map[string]*folderContent{".": {}}
	var at func(folder string) *folderContent
	at = func(folder string) *folderContent {
		if contents[folder] == nil {
			parent := at(path.Dir(folder))
			parent.folders = append(parent.folders, folder)
			contents[folder] = &folderContent{}
		}
		return contents[folder]
	}
	for _, page := range pages {
		if IsIndex(page.Path) {
			at(folderOf(page.Path)).index = page
		} else if page.IsConcept() {
			content := at(folderOf(page.Path))
			content.concepts = append(content.concepts, page)
		}
	}
	for _, content := range contents {
		for _, page := range content.concepts {
			if below := contents[page.ID()]; below != nil && slices.ContainsFunc(below.concepts, page.sharesSource) {
				content.sections = append(content.sections, page.ID())
			}
		}
		isSection := make(map[string]bool, len(content.sections))
		for _, folder := range content.sections {
			isSection[folder] = true
		}
		content.folders = slices.DeleteFunc(content.folders, func(folder string) bool { return isSection[folder] })
	}
	return contents
}

func (p *Page) sharesSource(other *Page) bool {
	return len(p.Sources) > 0 && len(other.Sources) > 0 && p.Sources[0].ID != "" && p.Sources[0].ID == other.Sources[0].ID && p.Sources[0].Title == other.Sources[0].Title
}

// introduce returns the title and the first sentence of an index that opens with both.
func (b *Bundle) introduce(index *Page) (title, description string) {
	if index == nil || len(index.Headings) == 0 || !index.hasOneTopHeading() {
		return "", ""
	}
	doc, err := b.Read(index.Path)
	if err != nil {
		return "", ""
	}
	const openingBytes = 2000
	src := []byte(doc.Body[:min(len(doc.Body), openingBytes)])
	heading := markdown.Parse(src).FirstChild()
	if heading == nil || heading.Kind() != ast.KindHeading || !ast.IsParagraph(heading.NextSibling()) {
		return "", ""
	}
	prose := markdown.Text(heading.NextSibling(), src)
	if sentences := text.Sentences(prose); len(sentences) > 0 {
		description = sentences[0].In(prose)
	}
	return markdown.Text(heading, src), description
}

// JoinEntries makes one block of an index's generated entries, where a merge has left several.
func JoinEntries(index string) string {
	if strings.Count(index, beginGenerated) < 2 && strings.Count(index, endGenerated) < 2 {
		return index
	}
	var before, entries, after strings.Builder
	outside, inside := &before, false
	for line := range strings.Lines(index) {
		switch content := strings.TrimSpace(line); {
		case content == beginGenerated || content == endGenerated:
			outside, inside = &after, content == beginGenerated
		case inside && strings.HasPrefix(content, "* ["):
			entries.WriteString(line)
		case outside == &before || !strings.HasPrefix(content, "# ") || !strings.Contains(before.String(), line):
			outside.WriteString(line)
		}
	}
	return before.String() + beginGenerated + "\n" + entries.String() + endGenerated + "\n" + after.String()
}

// IndexText returns the body of a folder's index, made up on the spot if the
// folder has none.
func (b *Bundle) IndexText(folder string) (string, error) {
	folder = path.Clean(strings.TrimLeft(folder, "/"))
	name := path.Join(folder, IndexName)
	if b.Page(name) == nil {
		changes, err := b.Reindex(IndexOptions{Folders: []string{folder}, Absolute: true})
		if err != nil {
			return "", err
		}
		b = b.With(Changes{name: changes[name]})
	}
	doc, err := b.Read(name)
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(strings.ReplaceAll(doc.Body, beginGenerated+"\n", ""), endGenerated+"\n", ""), nil
}

// update returns the index's new bytes. indexOf returns a folder's index, and whether it has or is getting one.
func (x *indexFile) update(content *folderContent, options IndexOptions, indexOf func(folder string) (*Page, bool)) ([]byte, error) {
	absolute := options.Absolute || len(x.entries) > 0 && strings.HasPrefix(x.entries[0].written, "/")
	link := func(name string) string {
		if absolute {
			return "/" + EscapePath(name)
		}
		return EscapePath(strings.TrimPrefix(name, path.Dir(x.page.Path)+"/"))
	}
	var added []string
	pages, folders := x.unlisted(content)
	for _, folder := range folders {
		target := link(folder) + "/"
		index, hasIndex := indexOf(folder)
		if hasIndex {
			target += IndexName
		}
		title, description := x.bundle.introduce(index)
		added = append(added, entryLine("*", cmp.Or(title, path.Base(folder)), target, description))
	}
	for _, page := range pages {
		added = append(added, entryLine("*", page.Name(), link(page.Path), page.IndexDescription()))
	}
	listed := map[string]bool{}
	for _, e := range x.entries {
		if !options.Rewrite && !x.generated(e) && !x.mirrorsOrigin(e) {
			continue
		}
		// A merge may have listed a page twice. An entry for a folder of a page's sections is harmless, and is dropped only when the index is edited anyway.
		isSections := IsIndex(e.target.Path) && (options.Rewrite || options.Folders != nil) && slices.Contains(content.sections, path.Dir(e.target.Path))
		repeated := listed[e.target.Path] || isSections
		listed[e.target.Path] = e.target.Found()
		switch to := e.target.Page; {
		case e.target.Reach == Broken || repeated && x.generated(e):
			x.lines[e.line] = ""
		case to == nil || !to.IsConcept() || e.repeats(to) && e.isMarkedFor(to, options):
		case to.Description != "" || x.generated(e) || !options.Rewrite:
			x.setLine(e.line, entryLine(e.bullet, to.Name(), e.written, to.IndexDescription()))
		}
	}
	x.insert(added)
	return x.encode(strings.Join(x.lines, ""))
}

// insert adds entries to the generated block, each in its alphabetical place.
func (x *indexFile) insert(added []string) {
	if len(added) == 0 {
		return
	}
	keys := make(map[string]string, len(added))
	for _, line := range added {
		keys[line] = sortKey(line)
	}
	slices.SortFunc(added, func(a, b string) int { return cmp.Or(strings.Compare(keys[a], keys[b]), strings.Compare(a, b)) })
	if x.end < 0 {
		x.appendBlock()
	}
	for _, e := range x.entries {
		var before strings.Builder
		for x.generated(e) && len(added) > 0 && keys[added[0]] < sortKey(x.lines[e.line]) {
			before.WriteString(added[0] + x.newline)
			added = added[1:]
		}
		x.lines[e.line] = before.String() + x.lines[e.line]
	}
	if len(added) > 0 {
		x.lines[x.end] = x.native(strings.Join(added, "\n")+"\n") + x.lines[x.end]
	}
}

func (x *indexFile) appendBlock() {
	opening := beginGenerated + "\n"
	switch headings := x.page.Headings; len(headings) {
	case 0:
		opening = "# Contents\n\n" + opening
	case 1:
	default: // not under whatever heading happens to be last
		opening = strings.Repeat("#", headings[1].Level) + " More\n\n" + opening
	}
	if before := strings.ReplaceAll(x.content, "\r\n", "\n"); !strings.HasSuffix(before, "\n") && before != "" {
		opening = "\n\n" + opening
	} else if !strings.HasSuffix(before, "\n\n") && before != "" {
		opening = "\n" + opening
	}
	x.lines = append(x.lines, x.native(opening), x.native(endGenerated+"\n"))
	x.begin, x.end = len(x.lines)-2, len(x.lines)-1
}

func sortKey(entry string) string {
	label, _, _ := strings.Cut(entry, "](")
	return strings.ToLower(strings.TrimLeft(label, "*+- "))
}

func entryLine(bullet, title, target, description string) string {
	return markdown.IndexLine(bullet, text.OneLine(title), target, text.OneLine(description))
}
