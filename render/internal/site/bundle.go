package site

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"gopkg.in/yaml.v3"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/render/internal/display"
	"compendium/render/internal/model"
	"compendium/render/okfreport"
)

type pageView struct {
	frame
	okf.Meta
	TitleAnchor string
	TitleMarkup template.HTML
	Body        template.HTML
	Tier        okf.Trust
	Edited      bool
	// Unchecked names the parts of a section that its tier does not cover.
	Unchecked                  string
	Problem, Frontmatter       string
	Cited, Children, Backlinks []link
	Graph                      *graph
}

type bundleSite struct {
	*okf.Bundle
	name string
	// children has the pages of each folder, and its subfolders by their index.
	children   map[string][]string
	labels     *display.Labels
	originals  originals
	originalOf map[string]string
	// titles counts the pages of each title.
	titles map[string]int
	// withOriginals publishes documents as they are, in place of their text.
	withOriginals bool
	// attached holds, under its name in the site, the function that adds each linked file once.
	// texts holds, under a file's name, the function that reads it once.
	attached, texts sync.Map

	mu    sync.Mutex
	files Files
	errs  []error
}

// Bundle returns a site with a page for each page and folder of any OKF bundle.
// Name stands in for a title that the bundle lacks.
func Bundle(b *okf.Bundle, name string, withOriginals bool) (Files, error) {
	s := &bundleSite{Bundle: b, name: name, labels: display.LabelsFor(""), titles: map[string]int{}, withOriginals: withOriginals, files: Files{}}
	if home := b.Page(okf.IndexName); home != nil && hasOwnTitle(home) {
		s.name = home.Name()
	}
	s.children = listChildren(b)
	s.originals, s.originalOf = originalsIn(b)
	for _, page := range b.Pages {
		s.titles[page.Name()]++
	}
	pages := okf.MarkdownFiles(b.Files)
	index := make([]searchEntry, len(pages))
	err := okf.ReadEach(b.Dir, pages, func(i int, doc *okf.Document) {
		page := b.Page(doc.Path)
		if s.originals.has(doc.Path) && !okf.IsReserved(doc.Path) && !withOriginals {
			// Other tools keep originals in raw/ as Markdown, which gets the same care as any original.
			doc, _, _ = s.textOf(doc.Path)
		}
		if page == nil {
			page = doc.Page()
		}
		view, words := s.view(page, doc)
		if okf.IsIndex(doc.Path) {
			view.Children = s.unlisted(page, s.children[path.Dir(doc.Path)])
		}
		if words != "" || !okf.IsIndex(doc.Path) {
			index[i] = searchEntry{href(homePage, pageName(doc.Path)), view.PageTitle + s.whose(page), kindOf(page), words}
		}
		s.write(pageName(doc.Path), view)
	})
	if err != nil {
		return nil, err
	}
	for folder, names := range s.children {
		if index := path.Join(folder, okf.IndexName); s.files[pageName(index)] == nil {
			s.write(pageName(index), &pageView{frame: s.frame(index, s.folderTitle(folder), s.labels), Children: s.unlisted(&okf.Page{Path: index}, names)})
		}
	}
	if len(s.errs) > 0 {
		return nil, s.errs[0]
	}
	err = addAssets(s.files, slices.DeleteFunc(index, func(e searchEntry) bool { return e.Href == "" }))
	return sign(s.files), err
}

// kindOf labels a result of search, and warns if the page is not current.
func kindOf(page *okf.Page) string {
	if status := page.Lifecycle(); status != okf.Stable {
		return page.Type + " · " + status
	}
	return page.Type
}

// whose follows a title that several pages have, with the page's source or else its folder.
func (s *bundleSite) whose(page *okf.Page) string {
	switch {
	case s.titles[page.Name()] < 2 || !page.IsConcept():
		return ""
	case len(page.Sources) > 0 && page.Sources[0].Title != "" && page.Sources[0].Title != page.Name():
		return " · " + page.Sources[0].Title
	}
	return " · " + s.folderTitle(path.Dir(page.Path))
}

// hasOwnTitle tells an index that opens with a title from one whose headings only group its links.
func hasOwnTitle(index *okf.Page) bool {
	h := index.Headings
	return index.Title != "" || len(h) > 0 && h[0].Text != "Subdirectories" &&
		!slices.ContainsFunc(h[1:], func(other okf.Heading) bool { return other.Level <= h[0].Level })
}

func pageName(markdownPath string) string { return okf.ID(markdownPath) + ".html" }

func (s *bundleSite) write(name string, view *pageView) {
	page, err := execute("page.html", view)
	s.add(name, page, err)
}

func (s *bundleSite) add(name string, data []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files[name] = data; err != nil {
		s.errs = append(s.errs, fmt.Errorf("%s: %w", name, err))
	}
}

func listChildren(b *okf.Bundle) map[string][]string {
	children := map[string][]string{".": nil}
	for _, page := range b.Pages {
		for name, folder := page.Path, path.Dir(page.Path); ; name, folder = path.Join(folder, okf.IndexName), path.Dir(folder) {
			list, known := children[folder]
			if name != path.Join(folder, okf.IndexName) {
				list = append(list, name)
			}
			if children[folder] = list; known {
				break
			}
		}
	}
	return children
}

// unlisted returns the children that an index does not link to, so that every page can be reached.
func (s *bundleSite) unlisted(index *okf.Page, children []string) []link {
	listed := map[string]bool{}
	for _, l := range index.Links {
		target := s.Resolve(index.Path, l)
		listed[target.Path], listed[path.Join(target.Path, okf.IndexName)] = true, true
	}
	var links []link
	for _, name := range children {
		switch to := href(index.Path, pageName(name)); {
		case listed[name]:
		case okf.IsIndex(name):
			links = append(links, link{Href: to, Text: s.folderTitle(path.Dir(name)) + "/"})
		default:
			links = append(links, link{Href: to, Text: s.Page(name).Name(), Mark: s.Page(name).Description})
		}
	}
	return links
}

func (s *bundleSite) folderTitle(folder string) string {
	if folder == "." {
		return s.name
	}
	return path.Base(folder)
}

func (s *bundleSite) frame(name, title string, labels *display.Labels) frame {
	f := frame{L: labels, PageTitle: title, Root: rootOf(name), SiteSearch: true}
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		if index := path.Join(folder, okf.IndexName); index != name {
			f.Trail = append(f.Trail, link{Href: href(name, pageName(index)), Text: s.folderTitle(folder)})
		}
	}
	slices.Reverse(f.Trail)
	return f
}

func (s *bundleSite) view(page *okf.Page, doc *okf.Document) (view *pageView, words string) {
	labels := s.labels
	if tag := cmp.Or(doc.String("language"), doc.String("lang")); tag != "" {
		labels = display.LabelsFor(tag)
	}
	title := page.Name()
	if okf.IsIndex(doc.Path) && !hasOwnTitle(page) {
		title = s.folderTitle(path.Dir(doc.Path))
	}
	view = &pageView{frame: s.frame(doc.Path, title, labels), Meta: doc.Meta, Tier: doc.Trust()}
	if doc.Frontmatter != nil {
		data, _ := yaml.Marshal(doc.Frontmatter) // what cannot be written again is not shown
		view.Frontmatter = string(data)
	}
	view.Abstract, view.Unchecked = doc.Description, doc.String("verified_except")
	if view.Edited = okfreport.IsEditedSection(doc); view.Edited || view.Tier == okf.Unverified {
		view.Tier = ""
	}
	view.Edited = view.Edited || doc.EditedSinceReview()
	if err := doc.Err(); err != nil {
		view.Problem = err.Error()
	}
	b := bodyOf(doc, view.PageTitle)
	if opensWith(b.tree, b.src, doc.Description) {
		view.Description = ""
	}
	waysBack := s.waysBack(page, b)
	resolve := func(l okf.Link) destination { return s.resolve(doc.Path, l, waysBack) }
	if b.title != nil {
		view.TitleAnchor, view.TitleMarkup = b.titleAnchor, markdownHTML(b.title, b.src, 0, nil, resolve)
	}
	if words = text.OneLine(view.Description + " " + model.TreeWords(b.tree, b.src) + " " + strings.Join(doc.Tags, " ")); okf.IsIndex(doc.Path) {
		words = indexProse(b.tree, b.src)
	}
	for _, h := range b.headings {
		if h.Level <= b.top+1 {
			view.Nav = append(view.Nav, link{Href: "#" + h.Anchor, Text: h.Text, Nested: h.Level > b.top})
		}
	}
	view.Body = b.html(resolve)
	for _, source := range doc.Sources {
		to := resolver(resolve).place(source.Resource, okf.SourceLink)
		view.Cited = append(view.Cited, link{Href: to.href, Text: cmp.Or(source.Title, source.Resource) + to.note, Mark: source.ID})
	}
	if page.IsConcept() {
		var out []link
		view.Backlinks, out = s.neighbours(page)
		view.Graph = neighbourGraph(view.Backlinks, view.PageTitle, out)
	}
	return view, words
}

// indexProse is what an index says beside its headings and links, which would
// make it a result of every search for a page that it lists.
func indexProse(parent ast.Node, src []byte) string {
	var words []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch first := n.FirstChild(); {
		case n.Kind() == ast.KindHeading:
		case n.Kind() == ast.KindList || n.Kind() == ast.KindListItem:
			words = append(words, indexProse(n, src))
		case parent.Kind() != ast.KindListItem || first == nil || first.Kind() != ast.KindLink && first.Kind() != markdown.KindWikiLink:
			words = append(words, model.TreeWords(n, src))
		}
	}
	return text.OneLine(strings.Join(words, " "))
}

// opensWith reports whether a description, which may have been cut short, only
// repeats the start of one of the first paragraphs.
func opensWith(tree ast.Node, src []byte, description string) bool {
	const mostBlocks = 8
	description = strings.TrimSuffix(text.OneLine(description), "…")
	for i, n := 0, tree.FirstChild(); i < mostBlocks && n != nil; i, n = i+1, n.NextSibling() {
		if n.Kind() == ast.KindParagraph && strings.HasPrefix(model.TreeWords(n, src), description) {
			return true
		}
	}
	return false
}

// neighbours are the concepts that link to page, and that it links to.
func (s *bundleSite) neighbours(page *okf.Page) (in, out []link) {
	from, to := map[string]*okf.Page{}, map[string]*okf.Page{}
	for _, back := range s.Backlinks(page.Path) {
		from[back.From.Path] = back.From
	}
	for _, l := range page.Links {
		if target := s.Resolve(page.Path, l).Page; target != nil {
			to[target.Path] = target
		}
	}
	links := func(pages map[string]*okf.Page) (links []link) {
		for _, name := range slices.Sorted(maps.Keys(pages)) {
			if other := pages[name]; other != page && other.IsConcept() {
				links = append(links, link{Href: href(page.Path, pageName(name)), Text: other.Name() + s.whose(other)})
			}
		}
		return links
	}
	return links(from), links(to)
}
