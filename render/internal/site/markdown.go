package site

import (
	"bytes"
	"fmt"
	"html"
	"html/template"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"compendium/internal/markdown"
	"compendium/okf"
	"compendium/render/internal/display"
)

// A destination is where a link leads in the site. Without an href, the link
// is shown as text, with the reason.
type destination struct {
	href, reason string
	// image reports that href is a picture in the site.
	image bool
}

// A resolver places links that are not to the web.
type resolver func(okf.Link) destination

// markdownHTML renders a tree with its headings lowered by shift. Raw HTML is shown as text.
func markdownHTML(tree ast.Node, src []byte, shift int, anchors []markdown.Heading, resolve resolver) template.HTML {
	place := func(n ast.Node, target []byte, kind okf.LinkKind) {
		address := string(markdown.Unescape(target))
		to := destination{href: display.WebLink(address)}
		if to.href == "" {
			to = resolve(okf.Link{Target: address, Kind: kind})
		}
		n.SetAttributeString(destinationKey, to)
	}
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
	return template.HTML(out.String())
}

const destinationKey = "destination"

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
	open, end := `<a href="`+html.EscapeString(to.href)+`">`, "</a>"
	if to.href == "" {
		open, end = `<span class="broken" title="`+html.EscapeString(to.reason)+`">`, "</span>"
	}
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
	if label == "" {
		label = html.EscapeString(to.href + to.reason)
	}
	return open + label + end, ast.WalkSkipChildren
}

func rawHTML(src []byte, n ast.Node, entering bool) (string, ast.WalkStatus) {
	raw := display.RawHTML(n, src)
	switch {
	case !entering || raw == "":
		return "", ast.WalkContinue
	case raw == "\n":
		return "<br>", ast.WalkContinue
	case n.Type() == ast.TypeBlock:
		return "<p>" + html.EscapeString(raw) + "</p>\n", ast.WalkContinue
	}
	return html.EscapeString(raw), ast.WalkContinue
}

func proseHTML(p display.Prose) template.HTML {
	if !p.Plain {
		src := []byte(p.Text)
		return markdownHTML(markdown.Parse(src), src, 3, nil, func(l okf.Link) destination {
			if l.Kind != okf.MarkdownLink {
				if picture := p.Picture(l.Target); picture != "" {
					return destination{href: picture, image: true}
				}
			}
			if anchor := p.Within(l.Target); anchor != "" {
				return destination{href: "#" + anchor}
			}
			return destination{reason: l.Target}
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
