package site

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"html/template"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"compendium/internal/base/markdown"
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

// textLink is a link around markup or, without any, around its own address.
func (to destination) textLink(label string) string {
	open, end := to.tags()
	return open + cmp.Or(label, html.EscapeString(cmp.Or(to.href, to.reason))) + end
}

func (to destination) tags() (open, end string) {
	if to.href == "" {
		return `<span class="broken" title="` + html.EscapeString(to.reason) + `">`, "</span>"
	}
	return `<a href="` + html.EscapeString(to.href) + `">`, html.EscapeString(to.note) + "</a>"
}

// A resolver places links that are not to the web.
type resolver func(okf.Link) destination

func (resolve resolver) place(address string, kind okf.LinkKind) destination {
	if kind == okf.ImageLink && isPictureData(address) {
		return destination{href: address, image: true}
	}
	if web := display.WebLink(address); web != "" {
		return destination{href: web}
	}
	return resolve(okf.Link{Target: address, Kind: kind})
}

// markdownHTML renders a tree with its headings lowered by shift.
func markdownHTML(tree ast.Node, src []byte, shift int, anchors []markdown.Heading, resolve resolver) template.HTML {
	place := func(n ast.Node, target []byte, kind okf.LinkKind) {
		n.SetAttributeString(destinationKey, resolve.place(string(markdown.Unescape(target)), kind))
	}
	hasTags := false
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
			n.SetAttributeString(markupKey, markup)
			hasTags = hasTags || strings.Contains(markup, "<")
		case *ast.Link:
			place(n, n.Destination, okf.MarkdownLink)
		case *ast.Image:
			place(n, n.Destination, okf.ImageLink)
		case *markdown.WikiLink:
			place(n, n.Target, okf.WikiLink)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkEmail {
				place(n, append([]byte("mailto:"), n.URL(src)...), okf.MarkdownLink)
			} else {
				place(n, n.URL(src), okf.MarkdownLink)
			}
		}
		return ast.WalkContinue, nil
	})
	var out bytes.Buffer
	_ = htmlRenderer().Render(&out, src, tree) // a buffer takes every write
	if hasTags {
		return template.HTML(balanced(out.String()))
	}
	return template.HTML(out.String())
}

// The attributes under which a node carries what [markdownHTML] has worked out for it.
const (
	destinationKey = "destination"
	markupKey      = "markup"
)

var htmlRenderer = sync.OnceValue(func() renderer.Renderer {
	return goldmark.New(goldmark.WithRendererOptions(
		markdown.Renderers(), renderer.WithNodeRenderers(util.Prioritized(safeNodes{}, 1)),
	)).Renderer()
})

// safeNodes renders the nodes through which text could act on the page.
type safeNodes struct{}

func (safeNodes) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	register := func(render func(src []byte, n ast.Node, entering bool) (string, ast.WalkStatus), kinds ...ast.NodeKind) {
		for _, kind := range kinds {
			r.Register(kind, func(w util.BufWriter, src []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
				markup, status := render(src, n, entering)
				_, err := w.WriteString(markup)
				return status, err
			})
		}
	}
	register(linkHTML, ast.KindLink, ast.KindImage, ast.KindAutoLink, markdown.KindWikiLink)
	register(rawHTML, ast.KindRawHTML, ast.KindHTMLBlock)
}

func linkHTML(src []byte, n ast.Node, entering bool) (string, ast.WalkStatus) {
	value, _ := n.AttributeString(destinationKey)
	to, _ := value.(destination)
	open, end := to.tags()
	switch {
	case n.Kind() == ast.KindLink && entering:
		return open, ast.WalkContinue
	case n.Kind() == ast.KindLink:
		return end, ast.WalkContinue
	case !entering:
		return "", ast.WalkContinue
	}
	label := html.EscapeString(markdown.Text(n, src))
	if to.image {
		return fmt.Sprintf(`<img src="%s" alt="%s" loading="lazy">`, html.EscapeString(to.href), label), ast.WalkSkipChildren
	}
	return to.textLink(label), ast.WalkSkipChildren
}

func rawHTML(_ []byte, n ast.Node, entering bool) (string, ast.WalkStatus) {
	value, _ := n.AttributeString(markupKey)
	if markup, _ := value.(string); entering {
		return markup, ast.WalkContinue
	}
	return "", ast.WalkContinue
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
