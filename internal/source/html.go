package source

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/text"
)

func readHTML(page string) (*content, error) {
	root, err := parseHTML(page)
	if err != nil {
		return nil, err
	}
	declared, generator := pageMetadata(root)
	return &content{Document: declared, blocks: htmlBlocks(root), root: root, isPage: true, isReport: generator == reportCreator}, nil
}

// blockWriter gathers inline text into blocks.
type blockWriter struct {
	blocks    []text.Block
	open      text.Block // the kind of the block being gathered
	line      []byte
	linked    int // how many bytes of line are link text
	inLink    bool
	inChrome  bool
	wikiLinks bool // [[page|words]] in line is a link
}

func (w *blockWriter) write(s string) {
	w.line = append(w.line, s...)
	if w.inLink {
		w.linked += inkOf(s)
	}
}

// flush ends the block being gathered. One that is nearly all links is a menu entry.
func (w *blockWriter) flush() {
	block := w.open
	block.Text = string(w.line)
	if w.wikiLinks && strings.Contains(block.Text, "[[") {
		block.Text = wikiLink().ReplaceAllString(block.Text, "$1")
	}
	if ink := inkOf(block.Text); ink > 0 {
		if isProse := block.Kind == text.Paragraph || block.Kind == text.Item; w.inChrome || isProse && w.linked*10 >= ink*8 {
			block.Kind = text.Aside
		}
		w.blocks = append(w.blocks, block)
	}
	w.line, w.linked, w.wikiLinks = w.line[:0], 0, false
}

// within gathers what fill writes as blocks of another kind.
func (w *blockWriter) within(block text.Block, fill func()) {
	w.flush()
	outer := w.open
	w.open = block
	fill()
	w.flush()
	w.open = outer
}

// inkOf counts the bytes of s that are not white space.
func inkOf(s string) (n int) {
	for i := range len(s) {
		if s[i] > ' ' {
			n++
		}
	}
	return n
}

func htmlBlocks(root *html.Node) []text.Block {
	var w blockWriter
	w.html(root)
	w.flush()
	return w.blocks
}

func (w *blockWriter) html(n *html.Node) {
	children := func() {
		for child := range n.ChildNodes() {
			w.html(child)
		}
	}
	switch {
	case n.Type == html.TextNode:
		w.write(n.Data)
	case isInvisible(n):
	case n.DataAtom == atom.A:
		outer := w.inLink
		w.inLink = attribute(n, "href") != ""
		children()
		w.inLink = outer
	case n.DataAtom == atom.Br:
		w.lineBreak(n)
	case n.DataAtom == atom.Sup && len(w.line) > 0 && w.line[len(w.line)-1]-'0' < 10 && !isOrdinalSuffix(n):
		w.write("^") // 10⁶ is not 106
		children()
	case !isBlock(n):
		children()
	case w.open.Kind == text.Code:
		children()
		w.write("\n")
	case w.open.Kind == text.Row || w.open.Kind == text.Heading:
		if (n.DataAtom == atom.Td || n.DataAtom == atom.Th) && previousElement(n) != nil {
			w.write(" |")
		}
		w.write(" ")
		children()
		w.write(" ")
	default:
		w.flush()
		outer := w.inChrome
		w.inChrome = outer || isChrome(n)
		w.within(blockOf(n, w.open), children)
		w.inChrome = outer
	}
}

// lineBreak treats two in a row as the end of a paragraph.
func (w *blockWriter) lineBreak(br *html.Node) {
	previous := br.PrevSibling
	if previous != nil && previous.Type == html.TextNode && inkOf(previous.Data) == 0 {
		previous = previous.PrevSibling
	}
	if w.open.Kind == text.Paragraph && previous != nil && previous.DataAtom == atom.Br {
		w.flush()
	}
	w.write("\n")
}

func blockOf(n *html.Node, outer text.Block) text.Block {
	switch {
	case headingLevel(n) > 0:
		return text.Block{Kind: text.Heading, Level: headingLevel(n)}
	case n.DataAtom == atom.Pre:
		return text.Block{Kind: text.Code}
	case n.DataAtom == atom.Li:
		return text.Block{Kind: text.Item}
	case n.DataAtom == atom.Tr && !isLayout(n):
		return text.Block{Kind: text.Row}
	}
	return outer
}

// isLayout reports whether a table or row arranges a page rather than holding data.
func isLayout(n *html.Node) bool {
	for cell := range n.Descendants() {
		if cell.DataAtom == atom.Table || cell.DataAtom == atom.Pre || headingLevel(cell) > 0 ||
			cell.DataAtom == atom.Td && inkOf(textOf(cell)) > 1500 {
			return true
		}
	}
	return false
}

func isOrdinalSuffix(sup *html.Node) bool {
	return slices.Contains([]string{"st", "nd", "rd", "th", "e", "er", "®", "™"}, textOf(sup))
}

func headingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}

func isBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Button, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Form, atom.Header, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre,
		atom.Section, atom.Summary, atom.Table, atom.Td, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return headingLevel(n) > 0
}

var hidingStyle = pattern(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)

func isInvisible(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Noframes,
		atom.Object, atom.Canvas, atom.Audio, atom.Video, atom.Select, atom.Textarea, atom.Annotation, atom.Rp, atom.Rt:
		return true
	case atom.Html, atom.Body:
		return false // some pages hide everything until a script has run
	case atom.A:
		if only := n.FirstChild; only != nil && only == n.LastChild && strings.HasPrefix(attribute(n, "href"), "#") &&
			slices.Contains([]string{"¶", "#", "§", "🔗", "\uf0c1"}, strings.TrimSpace(only.Data)) {
			return true // a heading's own link, shown only under the pointer
		}
	}
	return n.Type == html.CommentNode || slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return a.Key == "hidden" && a.Val != "until-found" || a.Key == "style" && hidingStyle().MatchString(a.Val)
	})
}

// isChrome reports whether an element says that it is not the page's subject.
func isChrome(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Nav, atom.Footer, atom.Button, atom.Dialog:
		return true
	}
	return slices.Contains([]string{"navigation", "banner", "contentinfo", "search", "menu", "dialog"}, attribute(n, "role"))
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func previousElement(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n
}

func textOf(n *html.Node) string {
	var s strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			s.WriteString(d.Data)
		}
	}
	return s.String()
}
