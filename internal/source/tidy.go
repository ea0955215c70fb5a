package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxLevels is how deep lists and quotations are drawn. Every level indents, and so copies, all the text in it.
const maxLevels = 16

// tidy removes what is hidden or is navigation, and keeps what Markdown has no markup for readable.
// Levels counts the lists and quotations around n.
func tidy(n *html.Node, levels int) {
	levels = flatten(n, levels)
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case isInvisible(child), isChrome(child), isEmptyOfText(child), child.DataAtom == atom.Img && !isSafeLink(attribute(child, "src")):
			n.RemoveChild(child)
			continue
		case child.DataAtom == atom.Sup && firstElement(child, atom.A) == nil && child.FirstChild != nil && !isOrdinalSuffix(child):
			child.InsertBefore(&html.Node{Type: html.TextNode, Data: "^"}, child.FirstChild)
		case child.DataAtom == atom.Table && (isLayout(child) || !isDrawable(child)):
			child.Attr = []html.Attribute{{Key: "role", Val: "presentation"}}
		case child.DataAtom == atom.Table && attribute(child, "role") != "presentation":
			fitCells(child)
		case child.DataAtom == atom.Td || child.DataAtom == atom.Th:
			if columns, rows := spanOf(child); columns*rows == 1 {
				child.Attr = slices.DeleteFunc(child.Attr, func(a html.Attribute) bool { return a.Key == "colspan" || a.Key == "rowspan" })
			}
		case child.DataAtom == atom.Pre:
			nameLanguage(child)
		case child.DataAtom == atom.Code && n.DataAtom == atom.Pre && child.PrevSibling != nil && child.PrevSibling.DataAtom == atom.Code:
			n.InsertBefore(&html.Node{Type: html.TextNode, Data: "\n"}, child) // a line, or a variant on a tab
		}
		tidy(child, levels)
	}
	joinText(n)
}

func isEmptyOfText(n *html.Node) bool {
	return n.DataAtom == atom.Input || n.DataAtom == atom.Meta || n.DataAtom == atom.Link
}

// flatten makes a plain box of a list or quotation that lies too deep, and returns the levels inside n.
func flatten(n *html.Node, levels int) int {
	if n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Blockquote {
		if levels++; levels > maxLevels {
			n.Data, n.DataAtom = "div", atom.Div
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

// fitCells rewrites what a Markdown cell cannot hold: a list, quotation or rule
// would undo the whole table, and a bar in code would end the cell.
func fitCells(table *html.Node) {
	for _, n := range slices.Collect(table.Descendants()) {
		switch n.DataAtom {
		case atom.Ul, atom.Ol:
			listAsLines(n)
		case atom.Blockquote, atom.Hr:
			n.Data, n.DataAtom = "div", atom.Div
		}
		if n.Type == html.TextNode && strings.Contains(n.Data, "|") && slices.ContainsFunc(slices.Collect(n.Ancestors()), isCode) {
			n.Data = strings.ReplaceAll(n.Data, "|", `\|`)
		}
	}
}

func isCode(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.Code, atom.Kbd, atom.Samp, atom.Tt, atom.Var}, n.DataAtom)
}

func listAsLines(list *html.Node) {
	number := 0
	for _, item := range slices.Collect(list.ChildNodes()) {
		if item.DataAtom != atom.Li {
			continue
		}
		mark := "• "
		if number++; list.DataAtom == atom.Ol {
			mark = fmt.Sprintf("(%d) ", number)
		}
		if number > 1 {
			list.InsertBefore(&html.Node{Type: html.ElementNode, Data: "br", DataAtom: atom.Br}, item)
		}
		item.InsertBefore(&html.Node{Type: html.TextNode, Data: mark}, item.FirstChild)
		item.Data, item.DataAtom = "span", atom.Span
	}
	list.Data, list.DataAtom = "div", atom.Div
}

// Markdown draws every place in a table's grid, however few cells the page has for them.
const (
	maxCellSpan = 100
	maxColumns  = 1000
	maxGrid     = 2 * maxItems
)

// spanOf takes a span too large to draw for none.
func spanOf(cell *html.Node) (columns, rows int) {
	span := func(key string) int {
		n, _ := strconv.Atoi(cmp.Or(attribute(cell, key), "1"))
		return min(max(n, 1), maxCellSpan+1)
	}
	if columns, rows = span("colspan"), span("rowspan"); columns*rows > maxCellSpan {
		return 1, 1
	}
	return columns, rows
}

// isDrawable reports whether a table's grid is in proportion to its cells.
func isDrawable(table *html.Node) bool {
	var widths []int // by row
	row, cells, widest := -1, 0, 0
	for n := range table.Descendants() {
		switch n.DataAtom {
		case atom.Tr:
			row++
		case atom.Td, atom.Th:
			cells++
			columns, rows := spanOf(n)
			for y := max(row, 0); y < row+rows; y++ {
				for len(widths) <= y {
					widths = append(widths, 0)
				}
				widths[y] += columns
				widest = max(widest, widths[y])
			}
		}
	}
	return widest <= maxColumns && widest*max(len(widths), row+1) <= min(32*cells+2*maxCellSpan, maxGrid)
}

var languageClass = pattern(`\b(?:language|highlight(?:-source)?)-([\w+#]+)`)

// nameLanguage moves the language of a listing from its wrapper, where site generators put it.
func nameLanguage(pre *html.Node) {
	for n, depth := pre, 0; n != nil && depth < 3; n, depth = n.Parent, depth+1 {
		if match := languageClass().FindStringSubmatch(attribute(n, "class")); match != nil && match[1] != "default" {
			pre.Attr = []html.Attribute{{Key: "class", Val: "language-" + match[1]}}
			return
		}
	}
}
