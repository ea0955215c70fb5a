package site

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"html/template"
	"strings"

	"github.com/yuin/goldmark/ast"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/render/internal/display"
)

// A destination is where a link leads in the site. Without an href, the link
// is shown as text, with the reason.
type destination struct {
	href, reason string
	// note follows the link's own words.
	note string
	// image reports that href is a picture in the site.
	image bool
}

// shown is the picture, or else a link around its label or its own address.
func (to destination) shown(label string) string {
	if to.image {
		return fmt.Sprintf(`<img src="%s" alt="%s" loading="lazy">`, html.EscapeString(to.href), html.EscapeString(label))
	}
	open, end := to.tags()
	return open + html.EscapeString(cmp.Or(label, to.href, to.reason)) + end
}

func (to destination) tags() (open, end string) {
	if to.href == "" {
		return `<span class="broken" title="` + html.EscapeString(to.reason) + `">`, "</span>"
	}
	return `<a href="` + html.EscapeString(to.href) + `">`, html.EscapeString(to.note) + "</a>"
}

// pictureData matches an address that is itself a picture.
var pictureData = text.Pattern(`(?i)^data:image/(?:png|jpe?g|gif|webp|avif|svg\+xml)[;,]`)

// A resolver places links that are not to the web.
type resolver func(okf.Link) destination

func (resolve resolver) place(address string, kind okf.LinkKind) destination {
	if kind == okf.ImageLink && pictureData().MatchString(address) {
		return destination{href: address, image: true}
	}
	if web := display.WebLink(address); web != "" {
		return destination{href: web}
	}
	return resolve(okf.Link{Target: address, Kind: kind})
}

// markdownHTML renders a tree with its headings lowered by shift. Links and HTML, through
// which text could act on the page, are first replaced by markup of our own.
func markdownHTML(tree ast.Node, src []byte, shift int, anchors []markdown.Heading, resolve resolver) template.HTML {
	place := func(target []byte, kind okf.LinkKind) destination {
		return resolve.place(string(markdown.Unescape(target)), kind)
	}
	hasTags, ours := false, map[ast.Node]string{}
	_ = ast.Walk(tree, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Heading:
			if n.Level = min(n.Level+shift, 6); len(anchors) > 0 {
				n.SetAttributeString("id", []byte(anchors[0].Anchor))
				anchors = anchors[1:]
			}
		case *ast.RawHTML, *ast.HTMLBlock:
			markup := safeHTML(display.HTMLSource(n, src), resolve)
			if n.Type() == ast.TypeBlock && strings.TrimSpace(markup) != "" && !strings.Contains(markup, "<") {
				markup = "<p>" + strings.TrimSpace(markup) + "</p>\n"
			}
			ours[n], hasTags = markup, hasTags || strings.Contains(markup, "<")
		case *ast.Link:
			open, end := place(n.Destination, okf.MarkdownLink).tags()
			ours[n] = open
			n.AppendChild(n, verbatim(end))
		case *ast.Image:
			ours[n] = place(n.Destination, okf.ImageLink).shown(markdown.Text(n, src))
		case *markdown.WikiLink:
			ours[n] = place(n.Target, okf.WikiLink).shown(markdown.Text(n, src))
		case *ast.AutoLink:
			scheme := map[bool]string{true: "mailto:"}[n.AutoLinkType == ast.AutoLinkEmail]
			ours[n] = place(append([]byte(scheme), n.URL(src)...), okf.MarkdownLink).shown(markdown.Text(n, src))
		}
		return ast.WalkContinue, nil
	})
	for n, markup := range ours {
		replacement := verbatim(markup)
		for n.Kind() == ast.KindLink && n.HasChildren() {
			replacement.AppendChild(replacement, n.FirstChild())
		}
		n.Parent().ReplaceChild(n.Parent(), n, replacement)
	}
	var out bytes.Buffer
	_ = markdown.Dialect().Renderer().Render(&out, src, tree) // a buffer takes every write
	if hasTags {
		return template.HTML(balanced(out.String()))
	}
	return template.HTML(out.String())
}

// verbatim is a node that is rendered as this markup, and then its children.
func verbatim(markup string) ast.Node {
	n := ast.NewString([]byte(markup))
	n.SetCode(true)
	return n
}

func proseHTML(p display.Prose) template.HTML {
	if !p.Plain {
		src := []byte(p.Markdown())
		return markdownHTML(markdown.Parse(src), src, 3, nil, func(l okf.Link) destination {
			if l.Kind != okf.MarkdownLink {
				if picture := p.Picture(l.Target); picture != "" {
					return destination{href: picture, image: true}
				}
			}
			return destination{href: p.Href(l.Target, l.Kind == okf.WikiLink), reason: l.Target}
		})
	}
	var out strings.Builder
	for _, paragraph := range display.Paragraphs(p.Text) {
		out.WriteString("<p>" + strings.ReplaceAll(html.EscapeString(paragraph), "\n", "<br>\n") + "</p>\n")
	}
	return template.HTML(out.String())
}

// itemHTML is prose without the paragraph around it.
func itemHTML(p display.Prose) template.HTML {
	markup := proseHTML(p)
	if inner, ok := strings.CutPrefix(string(markup), "<p>"); ok && strings.Index(inner, "</p>\n") == len(inner)-len("</p>\n") {
		return template.HTML(strings.TrimSuffix(inner, "</p>\n"))
	}
	return markup
}
