package site

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/okf"
	"compendium/render/internal/model"
)

// A place is an anchor in a source's text, and the page of the original if it has pages.
type place struct {
	anchor string
	page   int
}

func textPageName(name string) string { return "assets/text/" + name + ".html" }

// addText adds to the site, once, the page that shows what we read in a file, and returns its places.
// The file's links to others are left as their words, since they lead from where it once was.
func (s *bundleSite) addText(name string) (map[string]place, error) {
	once, _ := s.texts.LoadOrStore(name, sync.OnceValues(func() (map[string]place, error) {
		doc, blocks, err := s.textOf(name)
		if err != nil {
			return nil, err
		}
		page, body := textPageName(name), bodyOf(doc, doc.Name())
		places := s.markPlaces(body, blocks)
		around := frame{L: s.labels, PageTitle: doc.Title, Root: rootOf(page), SiteSearch: true, Trail: []link{{Href: href(page, homePage), Text: s.name}}}
		s.write(page, &pageView{frame: around, Meta: doc.Meta, Body: body.html(func(l okf.Link) destination {
			if fragment, inPage := strings.CutPrefix(l.Target, "#"); inPage {
				return destination{href: "#" + okf.EscapePath(fragment)}
			}
			return destination{reason: l.Target}
		})})
		return places, nil
	}))
	return once.(func() (map[string]place, error))()
}

// textOf returns, as a page and as blocks, the text that we read in a file. If it fails, the page is empty.
func (s *bundleSite) textOf(name string) (*okf.Document, []text.Block, error) {
	doc, file := &okf.Document{Path: name, BodyLine: 1}, name
	if stem := strings.TrimSuffix(name, ".txt"); okf.IsMarkdown(stem) { // a wiki adds that, so that the file is no page
		file = stem
	}
	data, err := s.ReadFile(name)
	if err != nil {
		return doc, nil, err
	}
	read, err := source.Original{Path: file, Data: data}.Convert(context.Background())
	stem, _, _ := strings.Cut(path.Base(name), ".")
	if doc.Type, doc.Title, doc.Body = "Text of a source", read.Title, read.Markdown; strings.HasPrefix(path.Base(name), doc.Title) {
		doc.Title = stem // it has no title of its own, and the rest of its name is a hash
	}
	return doc, read.Blocks, err
}

// markPlaces puts an anchor before each block that does not follow a heading. It returns
// the places by the blocks' openings, and the zero place for an opening that several blocks have.
func (s *bundleSite) markPlaces(b body, blocks []text.Block) map[string]place {
	places, nextPage := map[string]place{}, pageFinder(blocks)
	var at place
	for n, i := b.tree.FirstChild(), 1; n != nil; n, i = n.NextSibling(), i+1 {
		key := opening(n, b.src)
		if page := nextPage(key); i == 1 || n.PreviousSibling().Kind() != ast.KindHeading {
			at = place{"_b" + strconv.Itoa(i), page}
			b.tree.InsertBefore(b.tree, n, verbatim(`<span class="place" id="`+at.anchor+`">`+s.pageLabel("", page)+"</span>"))
		}
		if _, repeated := places[key]; repeated || key == "" {
			places[key] = place{}
		} else {
			places[key] = at
		}
	}
	return places
}

func (s *bundleSite) pageLabel(lead string, page int) string {
	if page == 0 {
		return ""
	}
	return lead + fmt.Sprintf(s.labels.Page, page)
}

// pageFinder returns a function that gives the page of the next block from which the text runs on with some letters, or 0.
func pageFinder(blocks []text.Block) func(letters string) int {
	var all strings.Builder
	var starts, pages []int
	for _, block := range blocks {
		if letters := lettersOf(block.Text); block.Page > 0 && letters != "" {
			starts, pages = append(starts, all.Len()), append(pages, block.Page)
			all.WriteString(letters)
		}
	}
	return func(letters string) (page int) {
		if i := slices.IndexFunc(starts, func(start int) bool { return strings.HasPrefix(all.String()[start:], letters) }); i >= 0 && letters != "" {
			page, starts, pages = pages[i], starts[i+1:], pages[i+1:]
		}
		return page
	}
}

// opening identifies a block by its first letters and digits, whatever its markup.
func opening(block ast.Node, src []byte) string {
	letters := lettersOf(model.TreeWords(block, src))
	return strings.Clone(letters[:min(len(letters), 200)])
}

func lettersOf(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), "")
}

// waysBack returns, for each original that a page cites, where the page's first block from it stands in its text.
func (s *bundleSite) waysBack(page *okf.Page, b body) map[string]destination {
	ways := map[string]destination{}
	for _, l := range page.Links {
		original := s.originalAt(s.Resolve(page.Path, l))
		if l.Kind != okf.SourceLink || !s.originals[original] || page.Type == "Source" {
			continue
		}
		places, _ := s.addText(original) // a file that cannot be read has no places
		var at place
		for n := b.tree.FirstChild(); n != nil && at.anchor == ""; n = n.NextSibling() {
			if n.Kind() != ast.KindHeading {
				at = places[opening(n, b.src)]
			}
		}
		if heading := cmp.Or(b.title, b.tree.FirstChild()); at.anchor == "" && heading != nil { // the page may have no more from it
			at = places[opening(heading, b.src)]
		}
		to := s.attach(page.Path, original, okf.MarkdownLink)
		switch to.note = s.pageLabel(", ", at.page); {
		case at.anchor == "" || to.href == "":
			continue
		case !s.withOriginals:
			to.href += "#" + at.anchor
		case at.page > 0:
			to.href += "#page=" + strconv.Itoa(at.page)
		}
		ways[original] = to
	}
	return ways
}
