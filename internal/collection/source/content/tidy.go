package content

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// maxLevels is how deep lists and quotations are drawn. Every level indents, and so copies, all the text in it.
const maxLevels = 16

// tidy removes navigation, and keeps what Markdown has no markup for readable.
// Levels counts the lists and quotations around n.
func tidy(n *html.Node, levels int) {
	levels = flatten(n, levels)
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case IsChrome(child):
			n.RemoveChild(child)
			continue
		case child.DataAtom == atom.Img && !isSafeLink(Attr(child, "src")):
			s, isApart := pictureText(child)
			if isApart && isPlaceholder(child) {
				s = ""
			} else if words := Attr(child, looseKey); words != "" {
				s += " " + text.LooseMark + words
			} else if isApart {
				s = " " + s + " "
			}
			*child = html.Node{Type: html.TextNode, Data: s, Parent: n, PrevSibling: child.PrevSibling, NextSibling: child.NextSibling}
		case child.DataAtom == atom.Table:
			fitTable(child)
		case child.DataAtom == atom.Pre:
			nameLanguage(child)
		case child.DataAtom == atom.Code && n.DataAtom == atom.Pre && child.PrevSibling != nil && child.PrevSibling.DataAtom == atom.Code:
			n.InsertBefore(&html.Node{Type: html.TextNode, Data: "\n"}, child) // a line, or a variant on a tab
		}
		tidy(child, levels)
	}
	joinText(n)
}

// flatten makes a plain box of a list or quotation that lies too deep, and returns the levels inside n.
func flatten(n *html.Node, levels int) int {
	if n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Blockquote {
		if levels++; levels > maxLevels {
			rename(n, atom.Div)
		}
	}
	return levels
}

// joinText joins neighbouring pieces of text, which the converter would do in quadratic time.
func joinText(n *html.Node) {
	isText := func(n *html.Node) bool { return n != nil && n.Type == html.TextNode }
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if !isText(child) || !isText(child.NextSibling) {
			continue
		}
		joined := []byte(child.Data)
		for next := child.NextSibling; isText(next); next = child.NextSibling {
			joined = append(joined, next.Data...)
			n.RemoveChild(next)
		}
		child.Data = string(joined)
	}
}

// fitTable puts a caption above its table, and gives the table the one header row that Markdown has.
func fitTable(table *html.Node) {
	g := gridOf(table)
	for _, caption := range slices.Collect(table.ChildNodes()) {
		if caption.DataAtom == atom.Caption {
			table.RemoveChild(caption)
			table.Parent.InsertBefore(caption, table)
			rename(caption, atom.P)
			tidy(caption, 0)
		}
	}
	if g == nil {
		table.Attr = []html.Attribute{{Key: "role", Val: "presentation"}}
		return
	}
	if g.runsOn {
		names := make([]*html.Node, g.width)
		for x, name := range g.header(0) {
			names[x] = AddText(Add(NewRoot(), "th"), name)
		}
		g.places = slices.Replace(g.places, 0, g.headers, names)
	}
	MoveChildren(table, NewRoot())
	head, body := Add(table, "thead"), Add(table, "tbody")
	if g.headers == 0 {
		row := Add(head, "tr")
		for range g.width {
			Add(row, "th")
		}
	}
	for y, places := range g.places {
		row := Add(body, "tr")
		if y == 0 && g.headers > 0 {
			body.RemoveChild(row)
			head.AppendChild(row)
		}
		for x := range g.width {
			// A merged cell's text stands in its first place only.
			if cell := AddCell(row, row.Parent == head, 1, 1); x < len(places) && places[x] != nil {
				MoveChildren(places[x], cell)
			}
		}
	}
	fitCells(table)
}

// fitCells rewrites what a Markdown cell cannot hold: a list, quotation or rule would undo the whole table,
// and a bar in code would end the cell. A list's items share a line, and one break parts other blocks.
func fitCells(table *html.Node) {
	for _, n := range slices.Collect(table.Descendants()) {
		if isCell(n) {
			(&cellLines{}).flatten(n, false)
		}
		if n.Type == html.TextNode && strings.Contains(n.Data, "|") && slices.ContainsFunc(slices.Collect(n.Ancestors()), isCode) {
			n.Data = strings.ReplaceAll(n.Data, "|", `\|`)
		}
	}
}

func isCode(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.Code, atom.Kbd, atom.Samp, atom.Tt, atom.Var}, n.DataAtom)
}

// cellLines knows what is to part the next text of a cell from the text before it, if there is any.
type cellLines struct {
	hasText bool
	breaks  bool
}

func (c *cellLines) flatten(parent *html.Node, inList bool) {
	number, _ := strconv.Atoi(cmp.Or(Attr(parent, "start"), "1"))
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch isList := n.DataAtom == atom.Ul || n.DataAtom == atom.Ol; {
		case n.DataAtom == atom.Img || n.Type == html.TextNode && text.Squeeze(n.Data) != "":
			if c.breaks && c.hasText {
				parent.InsertBefore(&html.Node{Type: html.ElementNode, Data: "br", DataAtom: atom.Br}, n)
			}
			c.hasText, c.breaks = true, false
		case IsChrome(n):
		case IsBlock(n) || n.DataAtom == atom.Br:
			mark := " "
			if n.DataAtom == atom.Li && parent.DataAtom == atom.Ol {
				mark, number = fmt.Sprintf(" (%d) ", number), number+1
			} else if hasBullet(n) {
				mark = " • "
			}
			if inList {
				n.InsertBefore(&html.Node{Type: html.TextNode, Data: mark}, n.FirstChild)
			}
			c.breaks = c.breaks || !inList
			c.flatten(n, inList || isList)
			c.breaks = c.breaks || !inList
			rename(n, atom.Span)
		default:
			c.flatten(n, inList)
		}
	}
}

var languageClass = text.Pattern(`\b(?:language|highlight(?:-source)?)-([\w+#]+)`)

// nameLanguage moves the language of a listing from its wrapper, where site generators put it.
func nameLanguage(pre *html.Node) {
	for n, depth := pre, 0; n != nil && depth < 3; n, depth = n.Parent, depth+1 {
		if match := languageClass().FindStringSubmatch(Attr(n, "class")); match != nil && match[1] != "default" {
			pre.Attr = []html.Attribute{{Key: "class", Val: "language-" + match[1]}}
			return
		}
	}
}
