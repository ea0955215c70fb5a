package content

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
)

// Blocks returns the text of a tree, ready for [text.Compose].
func Blocks(root *html.Node) []text.Block { return (&Content{Root: root}).Blocks() }

// Blocks returns the text of c, and fills in its Structure.
func (c *Content) Blocks() []text.Block {
	var w blockWriter
	w.node(c.Root)
	w.flush()
	c.Structure = Structure{Values: w.values.String(), Pictures: w.pictures}
	return w.blocks
}

// blockWriter gathers inline text into blocks.
type blockWriter struct {
	blocks           []text.Block
	values           strings.Builder // as in [Structure]
	rows, valuesRow  int             // how many rows were written, and the last that has its line in values
	pictures         []Picture
	waiting          []text.Block // pictures that follow the block being gathered
	open             text.Block   // the kind and position of the block being gathered
	line             []byte
	turns            []pageTurn
	nextItem         int // the number of the list's next item, or 0 among bullets
	linked           int // how many bytes of line are link text
	inLink, inChrome bool
}

// pageTurn is where in a block another page starts.
type pageTurn struct {
	offset, page int
	place        string
}

func (w *blockWriter) write(s string) {
	w.line = append(w.line, s...)
	if w.inLink {
		w.linked += Ink(s)
	}
}

// flush ends the block being gathered. One that is nearly all links is a menu entry.
func (w *blockWriter) flush() {
	block, line := w.open, string(w.line)
	ink := Ink(line)
	if isProse := block.Kind == text.Paragraph || block.Kind == text.Item; w.inChrome || isProse && w.linked*10 >= ink*8 {
		block.Kind = text.Aside
	}
	// A block has one page, so it is cut at the first sentence that starts on the next.
	start := 0
	for _, turn := range w.turns {
		for _, sentence := range text.Sentences(line[start:]) {
			if start+sentence.Start >= turn.offset {
				block.Text, start = line[start:start+sentence.Start], start+sentence.Start
				w.blocks = append(w.blocks, block)
				block.Page, block.Place = turn.page, turn.place
				break
			}
		}
		w.open.Page = turn.page
	}
	if block.Text = line[start:]; ink > 0 {
		w.blocks = append(w.blocks, block)
	}
	for _, picture := range w.waiting {
		picture.Page = max(picture.Page, block.Page)
		w.blocks = append(w.blocks, picture)
	}
	w.line, w.turns, w.waiting, w.linked = w.line[:0], nil, nil, 0
}

func (w *blockWriter) children(n *html.Node) {
	for child := range n.ChildNodes() {
		w.node(child)
	}
}

func (w *blockWriter) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.write(n.Data)
	case n.DataAtom == atom.A:
		outer := w.inLink
		w.inLink = Attr(n, "href") != ""
		w.children(n)
		w.inLink = outer
	case n.DataAtom == atom.Br:
		w.lineBreak(n)
	case n.DataAtom == atom.Img:
		w.picture(n)
	case !IsBlock(n):
		if Attr(n, pageKey) != "" {
			at := positioned(w.open, n)
			w.turns = append(w.turns, pageTurn{len(w.line), at.Page, at.Place})
		}
		w.children(n)
	case w.open.Kind == text.Code:
		w.children(n)
		w.write("\n")
	case w.open.Kind == text.Row || w.open.Kind == text.Heading:
		if w.write(" "); hasBullet(n) {
			w.write("• ")
		}
		w.children(n)
		w.write(" ")
	case Attr(n, innerKey) != "":
		w.inner(n)
	default:
		w.block(n)
	}
}

func (w *blockWriter) block(n *html.Node) {
	w.flush()
	outer, inChrome := w.open, w.inChrome
	w.inChrome = inChrome || IsChrome(n) || Attr(n, privateKey) == hiddenParts // our own note is no passage
	w.open = positioned(w.open, n)
	switch {
	case HeadingLevel(n) > 0:
		w.open.Kind, w.open.Level = text.Heading, HeadingLevel(n)
	case n.DataAtom == atom.Pre:
		w.open.Kind = text.Code
	case n.DataAtom == atom.Li:
		if w.open.Kind, w.open.Level = text.Item, w.nextItem; w.nextItem > 0 {
			w.nextItem++
		}
	case n.DataAtom == atom.Ol, n.DataAtom == atom.Ul:
		defer func(outer int) { w.nextItem = outer }(w.nextItem)
		if w.nextItem = 0; n.DataAtom == atom.Ol {
			w.nextItem, _ = strconv.Atoi(cmp.Or(Attr(n, "start"), "1"))
		}
	}
	if n.DataAtom != atom.Table || !w.table(n) {
		w.children(n)
	}
	w.flush()
	outer.Page = w.open.Page
	w.open, w.inChrome = outer, inChrome
}

// positioned returns block at the page or place that n names.
func positioned(block text.Block, n *html.Node) text.Block {
	for _, a := range n.Attr {
		switch a.Key {
		case pageKey:
			block.Page, _ = strconv.Atoi(a.Val)
		case placeKey:
			block.Place = a.Val
		case ocrKey:
			block.OCR = true
		}
	}
	return block
}

// lineBreak treats two in a row as the end of a paragraph.
func (w *blockWriter) lineBreak(br *html.Node) {
	previous := br.PrevSibling
	if previous != nil && previous.Type == html.TextNode && Ink(previous.Data) == 0 {
		previous = previous.PrevSibling
	}
	if w.open.Kind == text.Paragraph && previous != nil && previous.DataAtom == atom.Br {
		w.flush()
	}
	w.write("\n")
}
