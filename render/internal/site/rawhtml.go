package site

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/collection/source/content"
	"compendium/okf"
)

// shownElements are those that HTML inside Markdown may use. None can run, load
// anything or take a class, and so none can pass for a mark of ours.
var shownElements = []string{
	"a", "abbr", "b", "blockquote", "br", "caption", "center", "cite", "code", "col", "colgroup", "dd", "del", "details", "dfn", "div", "dl", "dt", "em",
	"figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i", "img", "ins", "kbd", "li", "mark", "ol", "p", "pre", "q", "s", "samp", "small",
	"span", "strike", "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "tt", "u", "ul", "var", "wbr",
}

var sanitiser = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowNoAttrs().OnElements(shownElements...)
	p.AllowRelativeURLs(true)
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowDataURIImages()
	p.AllowAttrs("title", "id").Globally()
	p.AllowAttrs("href", "name").OnElements("a")
	p.AllowAttrs("src", "alt").OnElements("img")
	p.AllowAttrs("width").Matching(bluemonday.NumberOrPercent).OnElements("img")
	p.AllowAttrs("colspan", "rowspan").Matching(bluemonday.Integer).OnElements("td", "th")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("open").Matching(regexp.MustCompile(`^(|open)$`)).OnElements("details")
	return p
})

// safeHTML returns a piece of a page's own HTML with its links placed. Any other
// tag is shown as text, since "List<T>" and "<name>" are words that a reader needs.
func safeHTML(raw string, resolve resolver) string {
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(raw)); ; {
		kind := tokens.Next()
		written := string(tokens.Raw())
		switch token := tokens.Token(); {
		case kind == html.ErrorToken:
			return sanitiser().Sanitize(out.String() + html.EscapeString(written))
		case kind == html.CommentToken && strings.HasPrefix(written, "<!--"):
		case kind == html.TextToken:
			out.WriteString(token.String())
		case slices.Contains(shownElements, token.Data):
			out.WriteString(placed(token, resolve))
		default:
			tokens.NextIsNotRawText()
			out.WriteString(html.EscapeString(written))
		}
	}
}

// placed is a tag whose link leads where it does in the site.
func placed(tag html.Token, resolve resolver) string {
	for i, a := range tag.Attr {
		switch {
		case a.Key == "href":
			to := resolve.place(a.Val, okf.MarkdownLink)
			if tag.Attr[i].Val = to.href; to.href == "" {
				tag.Attr[i] = html.Attribute{Key: "title", Val: to.reason}
			}
		case a.Key == "src" && tag.DataAtom == atom.Img:
			to := resolve.place(a.Val, okf.ImageLink)
			if tag.Attr[i].Val = to.href; !to.image {
				return to.shown(content.Attr(&html.Node{Attr: tag.Attr}, "alt"))
			}
		}
	}
	return tag.String()
}

// balanced closes what markup leaves open and drops stray end tags, so that it
// cannot reach into the page around it.
func balanced(markup string) string {
	nodes, err := html.ParseFragment(strings.NewReader(markup), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	var out strings.Builder
	for i := 0; err == nil && i < len(nodes); i++ {
		err = html.Render(&out, nodes[i])
	}
	if err != nil { // it is nested too deeply
		return "<pre>" + html.EscapeString(markup) + "</pre>"
	}
	return out.String()
}
