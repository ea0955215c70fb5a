package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// KeepVisible removes from parsed HTML what a reader does not see, or sees struck out,
// by its markup, its own styles and any further style sheets. It reports whether a style hid any text.
func KeepVisible(root *html.Node, sheets ...string) (hidText bool) {
	look := appearance{background: "#ffffff"}
	hasScripts := false
	for n := range root.Descendants() {
		switch {
		case n.DataAtom == atom.Script:
			hasScripts = true
		case n.DataAtom == atom.Style && n.Parent.DataAtom != atom.Noscript && !strings.Contains(Attr(n, "media"), "print"):
			sheets = append(sheets, TextOf(n))
		case n.DataAtom == atom.Link && strings.EqualFold(Attr(n, "rel"), "stylesheet"):
			look.background = "" // only that sheet knows
		}
	}
	if len(sheets) > 0 {
		look.background = ""
	}
	showAnswers(root)
	removeUnseen(root)
	v := visibility{sheet: matchSheets(root, sheets), mostHidden: InkIn(root)}
	if hasScripts {
		v.mostHidden /= 2
	}
	v.visit(root, look)
	for _, n := range v.hidden {
		hidText = hidText || InkIn(n) > 0
		n.Parent.RemoveChild(n)
	}
	return hidText
}

func removeUnseen(n *html.Node) {
	for child := n.FirstChild; child != nil; {
		next := child.NextSibling
		switch {
		case child.DataAtom == atom.Svg || child.DataAtom == atom.Object || child.DataAtom == atom.Canvas:
			standInFor(child)
		case child.DataAtom == atom.Script && strings.HasPrefix(Attr(child, "type"), "math/tex"):
			rename(child, atom.Span)
		case isUnseen(child):
			n.RemoveChild(child)
		default:
			removeUnseen(child)
		}
		child = next
	}
}

// standInFor makes a picture of a drawing, so that a sentence shows where it stood. An icon leaves no trace.
func standInFor(n *html.Node) {
	description := Attr(n, "aria-label")
	if title := First(n, atom.Title); title != nil {
		description = TextOf(title)
	}
	isIcon := Attr(n, "aria-hidden") == "true" || strings.Contains(Attr(n, "class"), "icon") || n.Parent.DataAtom == atom.A
	MoveChildren(n, NewRoot())
	rename(n, atom.Img)
	if n.Attr, n.Namespace = nil, ""; isIcon {
		SetAttr(n, "alt", "")
	} else if description != "" {
		SetAttr(n, "alt", description)
	}
}

func isUnseen(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Iframe, atom.Noframes, atom.Audio, atom.Video,
		atom.Select, atom.Textarea, atom.Annotation, atom.AnnotationXml, atom.Rp, atom.Rt, atom.Input, atom.Meta, atom.Link,
		atom.Del, atom.S, atom.Strike:
		return true
	}
	class := Attr(n, "class")
	return n.Type == html.CommentNode || IsSelfLink(n) || Attr(n, "role") == "tooltip" || n.DataAtom == atom.Span && class != "" && hiddenClass().MatchString(class)
}

// hiddenClass matches what a linked style sheet is known to hide inside a sentence: a card that shows under
// the pointer, and KaTeX's second drawing of a formula, whose pieces only that sheet puts in place.
var hiddenClass = text.Pattern(`^katex-html$|(?:tooltip|popover|rollover|hovercard)[\w-]*(?:block|card|text|body)\b`)

// IsSelfLink matches a heading's link to itself, which shows only under the pointer.
func IsSelfLink(n *html.Node) bool {
	only := n.FirstChild
	return n.DataAtom == atom.A && only != nil && only == n.LastChild && strings.HasPrefix(Attr(n, "href"), "#") &&
		slices.Contains([]string{"¶", "#", "§", "🔗", "\uf0c1"}, strings.TrimSpace(only.Data))
}

// appearance is what text inherits. A colour is empty where it is not known.
type appearance struct {
	colour, background string
	tiny, invisible    bool
}

func (a appearance) isHidden() bool {
	return a.tiny || a.invisible || a.colour == "transparent" || LookAlike(a.colour, a.background)
}

type visibility struct {
	sheet  map[*html.Node]style
	hidden []*html.Node
	// mostHidden is the most text that one element may hide. A page that hides more is waiting for a script to show it.
	mostHidden int
}

func (v *visibility) visit(n *html.Node, look appearance) {
	if n.Type == html.TextNode && look.isHidden() && Ink(n.Data) > 0 {
		v.hidden = append(v.hidden, n)
	}
	if n.Type == html.ElementNode && (len(n.Attr) > 0 || v.sheet[n] != nil) {
		s := styleOf(n, v.sheet[n])
		switch inner := s.applyTo(look); {
		case (s.hides() || inner.isHidden() && !look.isHidden()) && (n.DataAtom == atom.Html || n.DataAtom == atom.Body || InkIn(n) > v.mostHidden):
		case s.hides():
			v.hidden = append(v.hidden, n)
			return
		default:
			look = inner
		}
		if tag, ok := map[string]atom.Atom{"super": atom.Sup, "sub": atom.Sub}[s["vertical-align"]]; ok && n.DataAtom == atom.Span {
			rename(n, tag)
		}
	}
	for child := range n.ChildNodes() {
		v.visit(child, look)
	}
}
