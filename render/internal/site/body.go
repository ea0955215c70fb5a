package site

import (
	"html/template"

	"github.com/yuin/goldmark/ast"

	"compendium/internal/base/markdown"
	"compendium/okf"
)

// A body is a page's Markdown, apart from the heading that gives its title.
type body struct {
	tree, title ast.Node
	titleAnchor string
	src         []byte
	headings    []markdown.Heading
	// top is the level of its highest heading.
	top int
}

func bodyOf(doc *okf.Document, title string) body {
	src := []byte(doc.Body)
	tree, outline := markdown.ParseOutline(src)
	b := body{tree: tree, src: src, headings: outline.Headings, top: 6}
	if first := tree.FirstChild(); len(b.headings) > 0 && first.Kind() == ast.KindHeading && b.headings[0].Text == title {
		tree.RemoveChild(tree, first)
		b.title, b.titleAnchor, b.headings = ast.NewTextBlock(), b.headings[0].Anchor, b.headings[1:]
		for first.HasChildren() {
			b.title.AppendChild(b.title, first.FirstChild())
		}
	}
	for _, h := range b.headings {
		b.top = min(b.top, h.Level)
	}
	return b
}

func (b body) html(resolve resolver) template.HTML {
	return markdownHTML(b.tree, b.src, 2-b.top, b.headings, resolve)
}

// PageBody returns a page's text under its title, with its links where link says.
func PageBody(doc *okf.Document, link func(okf.Link) string) template.HTML {
	markup := bodyOf(doc, doc.Name()).html(func(l okf.Link) destination { return destination{href: link(l), reason: l.Target} })
	return template.HTML(withScripts([]byte(markup)))
}
