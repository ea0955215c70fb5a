// Package jats reads scholarly articles in JATS XML, as publishers and Europe PMC serve them.
package jats

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/xmlzip"
)

// Format is JATS. A file named .xml is read only if it is an article.
func Format() content.Format {
	return content.Format{
		Name: "JATS XML", Extensions: []string{".nxml", ".jats"}, MediaTypes: []string{"application/jats+xml"}, Sniff: isArticle, Read: read,
	}
}

var opening = text.Pattern(`(?s)^\x{feff}?(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>|<pmc-articleset>)*<article[\s>].*<front[\s>]`)

func isArticle(data []byte) bool {
	data = data[:min(len(data), 4<<10)]
	return bytes.Contains(data, []byte("<front")) && opening().Match(data)
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	if len(file.Data) > content.MaxTextBytes {
		return nil, content.TooLarge(content.MaxTextBytes)
	}
	if bytes.Count(file.Data, []byte("<")) > content.MaxItems {
		return nil, content.TooMany(content.MaxItems, "tags")
	}
	root, err := xmlzip.Parse(file.Data)
	if content.IsUnreadable(err) {
		return nil, err
	}
	article := cmp.Or(root.Child("article"), root)
	if article.Child("front") == nil {
		return nil, content.Unreadable("broken JATS XML")
	}
	c := &content.Content{Root: content.NewRoot(), Meta: declared(article)}
	for abstract := range article.Child("front", "article-meta").All("abstract") {
		if abstract.Child("title") == nil {
			content.AddText(content.AddHeading(c.Root, 2), "Abstract")
		}
		children(c.Root, abstract, 2)
	}
	for _, part := range []string{"body", "floats-group", "floats-wrap", "back"} {
		children(c.Root, article.Child(part), 1)
	}
	return c, nil
}

func plainText(n *xmlzip.Node) string {
	line := content.NewRoot()
	children(line, n, 0)
	content.SpellOut(line)
	return content.TextOf(line)
}

func declared(article *xmlzip.Node) (m content.Meta) {
	journal, meta := article.Child("front", "journal-meta"), article.Child("front", "article-meta")
	m.Declare("title", plainText(meta.Child("title-group", "article-title")))
	m.Declare("publisher", cmp.Or(journal.Child("journal-title-group", "journal-title"), journal.Child("journal-title"), journal.Child("publisher", "publisher-name")).Text())
	m.Declare("language", article.Attr("lang"))
	for id := range meta.All("article-id") {
		if id.Attr("pub-id-type") == "doi" {
			m.Declare("doi", id.Text())
		}
	}
	for date := range meta.All("pub-date") {
		number := func(name string) int {
			n, _ := strconv.Atoi(strings.TrimSpace(date.Child(name).Text())) // 0 makes no date
			return n
		}
		if day := content.Date(fmt.Sprintf("%04d-%d-%d", number("year"), number("month"), number("day"))); day != "" {
			m.PublishedAt = min(cmp.Or(m.PublishedAt, day), day)
		}
	}
	for _, person := range meta.Find("contrib") {
		if cmp.Or(person.Attr("contrib-type"), "author") == "author" {
			name := cmp.Or(person.Child("name"), person.Child("string-name"), person.Child("name-alternatives", "name"))
			m.AddAuthor(name.Child("given-names").Text() + " " + name.Child("surname").Text() + person.Child("collab").Text())
		}
	}
	for related := range meta.All("related-article") {
		if related.Attr("related-article-type") == "retraction-forward" {
			m.Declare("status", "Retracted")
		}
	}
	return m
}

func children(parent *html.Node, n *xmlzip.Node, level int) {
	if n == nil {
		return
	}
	for _, child := range n.Children {
		switch child.Name {
		case "title":
			heading := content.AddText(content.AddHeading(parent, max(level, 2)), n.Child("label").Text()+" ")
			children(heading, child, level)
		case "label":
			if n.Child("title") == nil {
				content.AddText(parent, child.Text()+" ")
			}
		default:
			add(parent, child, level)
		}
	}
}

func add(parent *html.Node, n *xmlzip.Node, level int) {
	switch n.Name {
	case "":
		content.AddText(parent, n.Data)
	case "strike", "object-id", "alt-text", "long-desc", "permissions", "col", "colgroup":
	case "sec", "ack", "app", "ref-list", "fn-group", "glossary", "notes", "boxed-text":
		children(content.Add(parent, "section"), n, level+1)
	case "p":
		paragraph(parent, n, level)
	case "sup", "sub", "table", "thead", "tbody", "tfoot", "tr":
		children(content.Add(parent, n.Name), n, level)
	case "td", "th":
		children(content.AddCell(parent, n.Name == "th", n.Int("colspan"), n.Int("rowspan")), n, level)
	case "break":
		content.Add(parent, "br")
	case "math":
		n.CopyTo(parent)
	case "alternatives":
		add(parent, cmp.Or(n.Child("math"), n.Child("table"), n.Child("tex-math"), &xmlzip.Node{Name: "graphic"}), level)
	case "tex-math":
		_, formula, isDocument := strings.Cut(n.Text(), `\begin{document}`)
		if formula, _, _ = strings.Cut(formula, `\end{document}`); !isDocument {
			formula = n.Text()
		}
		content.AddText(parent, strings.TrimSpace(formula))
	case "graphic", "inline-graphic":
		content.AddPicture(parent, n.Child("alt-text").Text())
	case "ext-link", "uri":
		children(content.Add(parent, "a", "href", n.Attr("href")), n, level)
	case "list":
		kind := map[string]string{"order": "1", "alpha-lower": "a", "alpha-upper": "A", "roman-lower": "i", "roman-upper": "I"}[n.Attr("list-type")]
		if kind == "" {
			children(content.Add(parent, "ul"), n, level)
		} else {
			children(content.Add(parent, "ol", "type", kind), n, level)
		}
	case "fig", "table-wrap", "supplementary-material":
		float(parent, n, level)
	case "ref":
		reference(content.AddItem(parent, 0), n)
	case "disp-formula":
		children(content.AddText(parent, " "), n, level)
		content.AddText(parent, " ")
	default:
		tags := map[string]string{
			"italic": "em", "bold": "strong", "monospace": "code", "preformat": "pre", "code": "pre", "disp-quote": "blockquote",
			"list-item": "li", "def-item": "div", "fn": "div",
		}
		children(content.Add(parent, cmp.Or(tags[n.Name], "span")), n, level)
	}
}

// paragraph moves to its end the figures, tables and notes that stand inside its sentences.
func paragraph(parent *html.Node, p *xmlzip.Node, level int) {
	line := content.Add(parent, "p")
	for _, child := range p.Children {
		if child.Name == "fig" || child.Name == "table-wrap" || child.Name == "fn" || child.Name == "boxed-text" {
			add(parent, child, level)
		} else {
			add(line, child, level)
		}
	}
}

func float(parent *html.Node, n *xmlzip.Node, level int) {
	box := content.Add(parent, "div")
	caption := content.Add(box, "p")
	if tables := n.Find("table"); tables != nil {
		box.RemoveChild(caption)
		for _, table := range tables {
			add(box, table, level)
		}
		caption = content.Add(box.FirstChild, "caption")
	}
	content.AddText(caption, n.Child("label").Text())
	for part := range n.Child("caption").All("") {
		children(content.AddText(caption, " "), part, level)
	}
	children(box, n.Child("table-wrap-foot"), level)
}

// reference puts spaces between the fields of a citation, which may have no punctuation of its own.
func reference(item *html.Node, n *xmlzip.Node) {
	for _, child := range n.Children {
		content.AddText(item, child.Data)
		if reference(item, child); child.Name != "" && n.Name != "mixed-citation" {
			content.AddText(item, " ")
		}
	}
}
