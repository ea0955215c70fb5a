package eml

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/plain"
)

// line is a line of a body, whether that is plain text or HTML.
type line struct {
	text  string
	depth int          // how many quotations it stands in
	nodes []*html.Node // in HTML, its words or one whole block such as a table
	// opens reports that the line starts a paragraph of HTML.
	opens bool
}

func (l line) isBlank() bool { return strings.TrimSpace(l.text) == "" }

// plainLines takes off the ">" marks, which would otherwise stand inside sentences.
func plainLines(s string) (lines []line) {
	for s := range strings.Lines(s + "\n\n") {
		l := line{text: strings.TrimSuffix(s, "\n")}
		if strings.HasPrefix(s, ">") {
			rest := strings.TrimLeft(l.text, "> ")
			l = line{text: rest, depth: strings.Count(l.text[:len(l.text)-len(rest)], ">")}
		}
		lines = append(lines, l)
	}
	return lines
}

// longestLine is more than is needed to tell whether a line of HTML brings in an earlier message.
const longestLine = 2000

// htmlLines looks through the elements that only group others, which mail programs nest in every way.
func htmlLines(root *html.Node) []line {
	lines := []line{{opens: true}}
	start := func(depth int, opens bool) { lines = append(lines, line{depth: depth, opens: opens}) }
	var walk func(parent *html.Node, depth int)
	walk = func(parent *html.Node, depth int) {
		for n := range parent.ChildNodes() {
			switch last := &lines[len(lines)-1]; {
			case n.DataAtom == atom.Br:
				start(depth, last.isBlank() && len(last.nodes) == 0)
			case n.DataAtom == atom.Blockquote && !strings.Contains(strings.ReplaceAll(content.Attr(n, "style"), " ", ""), "40px;border:none"): // Gmail's mere indent
				start(depth+1, true)
				walk(n, depth+1)
				start(depth, true)
			case slices.Contains([]atom.Atom{atom.Html, atom.Body, atom.Div, atom.P, atom.Section}, n.DataAtom):
				start(depth, true)
				walk(n, depth)
				start(depth, true)
			case content.IsBlock(n):
				lines = append(lines, line{text: blockText(n), depth: depth, nodes: []*html.Node{n}, opens: true})
				start(depth, true)
			case (n.DataAtom == atom.Span || n.DataAtom == atom.Font) && holdsLines(n):
				walk(n, depth)
			default:
				if last.nodes = append(last.nodes, n); len(last.text) < longestLine {
					last.text += strings.ReplaceAll(content.TextOf(n), "\n", " ")
				}
			}
		}
	}
	walk(root, 0)
	return slices.DeleteFunc(lines, func(l line) bool { return l.nodes == nil && !l.opens })
}

// holdsLines matches the inline element that Outlook wraps around several lines.
func holdsLines(n *html.Node) bool {
	for inner := range n.Descendants() {
		if inner.DataAtom == atom.Br || content.IsBlock(inner) {
			return true
		}
	}
	return false
}

// blockText has a line for each row of a table, which is how Thunderbird sets out the header of a forwarded message.
func blockText(n *html.Node) string {
	var s strings.Builder
	for inner := range n.Descendants() {
		if inner.DataAtom == atom.Tr {
			s.WriteByte('\n')
		} else if inner.Type == html.TextNode {
			s.WriteString(strings.ReplaceAll(inner.Data, "\n", " "))
		}
	}
	return s.String()
}

// write appends lines to parent.
func write(parent *html.Node, lines []line) error {
	var typed strings.Builder
	var paragraph *html.Node
	for i, l := range lines {
		if l.nodes == nil && !l.opens {
			if i > 0 && l.depth != lines[i-1].depth {
				typed.WriteByte('\n')
			}
			typed.WriteString(l.text + "\n")
			continue
		}
		if typed.Len() > 0 {
			if err := plain.AddMessage(parent, typed.String()); err != nil {
				return err
			}
			typed.Reset()
		}
		switch {
		case l.nodes == nil:
			paragraph = nil
		case l.opens || paragraph == nil:
			paragraph = content.Add(parent, "div")
		default:
			content.Add(paragraph, "br")
		}
		for _, n := range l.nodes {
			n.Parent.RemoveChild(n)
			paragraph.AppendChild(n)
		}
	}
	return plain.AddMessage(parent, typed.String())
}
