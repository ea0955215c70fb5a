package content

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The attributes that readers of formats add. No parsed attribute can have a space in its name.
const (
	pageKey     = "on page"
	placeKey    = "at place"
	ocrKey      = "by ocr"
	asideKey    = "is aside"
	headlessKey = "is headless"
	rowsKey     = "has rows"
	changeKey   = "has change"
	privateKey  = "is private" // its value is what [Withhold] leaves
	boxKey      = "in box"
	looseKey    = "has words"
)

// NewRoot returns an empty body.
func NewRoot() *html.Node { return &html.Node{Type: html.DocumentNode} }

// Add appends an element, with attributes given as names and values in turn.
func Add(parent *html.Node, tag string, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	for pair := range slices.Chunk(attributes, 2) {
		SetAttr(n, pair[0], pair[1])
	}
	parent.AppendChild(n)
	return n
}

// AddText appends text to parent, and returns parent.
func AddText(parent *html.Node, s string) *html.Node {
	if s != "" {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: s})
	}
	return parent
}

// AddHeading appends an empty heading, whose level counts from 1.
func AddHeading(parent *html.Node, level int) *html.Node {
	return Add(parent, "h"+strconv.Itoa(min(max(level, 1), 6)))
}

// AddCell appends a cell that spans some columns and rows.
func AddCell(row *html.Node, isHeader bool, columns, rows int) *html.Node {
	tag := "td"
	if isHeader {
		tag = "th"
	}
	cell := Add(row, tag)
	if columns > 1 {
		SetAttr(cell, "colspan", strconv.Itoa(columns))
	}
	if rows > 1 {
		SetAttr(cell, "rowspan", strconv.Itoa(rows))
	}
	return cell
}

// AddItem appends an item to the list that parent ends with, or to a new one. Number is 0 for a bullet.
func AddItem(parent *html.Node, number int) *html.Node {
	list := parent.LastChild
	switch {
	case number == 0 && (list == nil || list.DataAtom != atom.Ul):
		list = Add(parent, "ul")
	case number > 0 && (list == nil || list.DataAtom != atom.Ol || Attr(list.LastChild, "value") != strconv.Itoa(number-1)):
		list = Add(parent, "ol", "start", strconv.Itoa(number))
	}
	if number == 0 {
		return Add(list, "li")
	}
	return Add(list, "li", "value", strconv.Itoa(number))
}

// MoveChildren appends the children of from to another node.
func MoveChildren(from, to *html.Node) {
	for child := from.FirstChild; child != nil; child = from.FirstChild {
		from.RemoveChild(child)
		to.AppendChild(child)
	}
}

// SetPage says that a page, counted from 1, starts at n. Inside a paragraph, it counts from the next sentence.
func SetPage(n *html.Node, page int) { SetAttr(n, pageKey, strconv.Itoa(page)) }

// SetPlace says where n stands in a document without pages, as in "slide 4".
func SetPlace(n *html.Node, place string) { SetAttr(n, placeKey, place) }

// MarkOCR says that the text in n was recognised from a picture.
func MarkOCR(n *html.Node) { SetAttr(n, ocrKey, "yes") }

// MarkAside says that n, such as a running head, stands around the text. It is evidence, but is not converted.
func MarkAside(n *html.Node) { SetAttr(n, asideKey, "yes") }

// MarkHeadless says that a table's first row is data like the rest.
func MarkHeadless(table *html.Node) { SetAttr(table, headlessKey, "yes") }

// Attr is empty if n is nil or lacks the attribute.
func Attr(n *html.Node, key string) string {
	value, _ := lookUp(n, key)
	return value
}

func lookUp(n *html.Node, key string) (string, bool) {
	if n != nil {
		for _, a := range n.Attr {
			if a.Key == key {
				return a.Val, true
			}
		}
	}
	return "", false
}

// SetAttr adds or replaces an attribute.
func SetAttr(n *html.Node, key, value string) {
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }), html.Attribute{Key: key, Val: value})
}

func rename(n *html.Node, tag atom.Atom) { n.Data, n.DataAtom = tag.String(), tag }

// TextOf joins all the text inside n.
func TextOf(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var s strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			s.WriteString(d.Data)
		}
	}
	return s.String()
}

// First returns the first element of a kind inside root, or nil.
func First(root *html.Node, tag atom.Atom) *html.Node {
	for n := range root.Descendants() {
		if n.DataAtom == tag {
			return n
		}
	}
	return nil
}

// Ink counts the bytes of s that are not white space.
func Ink(s string) (n int) {
	for i := range len(s) {
		if s[i] > ' ' {
			n++
		}
	}
	return n
}

// InkIn is [Ink] for all the text of n.
func InkIn(n *html.Node) (ink int) {
	if n.Type == html.TextNode {
		return Ink(n.Data)
	}
	for child := range n.ChildNodes() {
		ink += InkIn(child)
	}
	return ink
}

// HeadingLevel is 0 for anything but a heading.
func HeadingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}

// IsBlock reports whether n starts a line of its own.
func IsBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Button, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Form, atom.Header, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre,
		atom.Section, atom.Summary, atom.Table, atom.Td, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return HeadingLevel(n) > 0
}

// IsChrome reports whether an element says that it is not the document's subject.
func IsChrome(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Nav, atom.Footer, atom.Button, atom.Dialog:
		return true
	}
	return len(n.Attr) > 0 && (Attr(n, asideKey) != "" ||
		slices.Contains([]string{"navigation", "banner", "contentinfo", "search", "menu", "dialog"}, Attr(n, "role")))
}
