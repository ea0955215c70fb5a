package source

import (
	"slices"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/text"
)

// article returns the part of a page that is its subject, leaving root as it is.
//
// Readability is good at finding a story among advertisements, but drops short
// sections, lists of links and small tables, which in a manual are the point.
// So it judges only pages that have something around their subject and do not
// say plainly where that is.
func article(root *html.Node) *html.Node {
	if weight(root, 0) > maxArticleWeight || isBare(root) {
		return root
	}
	if main := manualBody(root); main != nil {
		return main
	}
	parser := readability.NewParser()
	parser.KeepClasses = true // they name the language of code
	found, err := parser.ParseDocument(root, nil)
	if err != nil || found.Node == nil {
		return root
	}
	switch kept, all := countElements(found.Node, atom.Pre), countElements(root, atom.Pre); {
	case all >= 2 && kept*10 < all*8:
		return bulkOf(root) // a manual after all, of which one section was taken for the whole
	case kept == 0:
		dropTeasers(found.Node)
	}
	return found.Node
}

// maxArticleWeight is a few seconds of Readability's work. A heavier page is kept whole.
const maxArticleWeight = 1 << 28

// weight counts each node, and each byte of text, once for every element around it, as Readability visits them.
func weight(n *html.Node, depth int64) int64 {
	if n.DataAtom == atom.Script || n.DataAtom == atom.Style {
		return 0
	}
	sum := depth * int64(4+len(n.Data))
	for child := range n.ChildNodes() {
		sum += weight(child, depth+1)
	}
	return sum
}

// bulkOf returns the innermost box that holds nearly all of n's text.
func bulkOf(n *html.Node) *html.Node {
	least := visibleInk(n) * 9 / 10
	for child := n.FirstChild; child != nil; {
		if (isBox(child) || child.DataAtom == atom.Html || child.DataAtom == atom.Body) && visibleInk(child) > least {
			n, child = child, child.FirstChild
		} else {
			child = child.NextSibling
		}
	}
	return n
}

func countElements(root *html.Node, tag atom.Atom) (count int) {
	for n := range root.Descendants() {
		if n.DataAtom == tag {
			count++
		}
	}
	return count
}

var promotion = pattern(`(?i)^(?:advert(?:isement)?|sponsored|(?:story )?continues? (?:reading )?below|(?:related|read (?:more|also|next)|more):?)?$`)

// dropTeasers removes the paragraphs of a story that only advertise or lead to another.
func dropTeasers(story *html.Node) {
	for _, n := range slices.Collect(story.Descendants()) {
		if n.DataAtom != atom.P || n.Parent.DataAtom == atom.Li || n.Parent.DataAtom == atom.Td || inkOf(textOf(n)) == 0 {
			continue
		}
		var unlinked strings.Builder
		writeUnlinked(&unlinked, n)
		if promotion().MatchString(text.Squeeze(unlinked.String())) {
			n.Parent.RemoveChild(n)
		}
	}
}

func writeUnlinked(s *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		s.WriteString(n.Data)
	} else if n.DataAtom != atom.A {
		for child := range n.ChildNodes() {
			writeUnlinked(s, child)
		}
	}
}

// isBare reports whether a page is a document with no site around it: its
// headings and paragraphs lie side by side, with little text anywhere else.
func isBare(root *html.Node) bool {
	body := firstElement(root, atom.Body)
	if body == nil {
		return true
	}
	for only := onlyChild(body); only != nil; only = onlyChild(body) {
		body = only
	}
	direct, boxed := 0, 0
	for child := range body.ChildNodes() {
		switch ink := visibleInk(child); {
		case isChrome(child):
		case isBox(child), child.DataAtom == atom.Table && isLayout(child):
			boxed += ink
		default:
			direct += ink
		}
	}
	return direct >= 4*boxed
}

// isBox reports whether n only groups other elements. Custom elements, which have no atom, do.
func isBox(n *html.Node) bool {
	boxes := []atom.Atom{atom.Div, atom.Main, atom.Article, atom.Section, atom.Header, atom.Aside, atom.Form, atom.Center, 0}
	return n.Type == html.ElementNode && slices.Contains(boxes, n.DataAtom)
}

// onlyChild returns the one box that holds all of n's text, if there is one.
func onlyChild(n *html.Node) (only *html.Node) {
	for child := range n.ChildNodes() {
		if isChrome(child) || visibleInk(child) == 0 {
			continue
		}
		if only != nil || !isBox(child) {
			return nil
		}
		only = child
	}
	return only
}

// manualBody returns the main element of a page of documentation: one with code, or with anchored headings.
func manualBody(root *html.Node) (main *html.Node) {
	for n := range root.Descendants() {
		if n.DataAtom == atom.Main || attribute(n, "role") == "main" {
			main = n
		}
	}
	if main == nil {
		return nil
	}
	var articles []*html.Node
	signs := 0
	for n := range main.Descendants() {
		switch {
		case n.DataAtom == atom.Article:
			articles = append(articles, n)
		case n.DataAtom == atom.Pre:
			signs += 2
		case n.DataAtom == atom.A && isInvisible(n) && headingLevel(n.Parent) > 0:
			signs++
		}
	}
	switch {
	case signs == 0:
		return nil
	case len(articles) == 1 && 2*visibleInk(articles[0]) > visibleInk(main):
		return articles[0]
	}
	return main
}

// markSurroundings turns the prose outside a page's article into asides. They
// remain evidence, but are never chosen to speak for the page.
func markSurroundings(c *content) {
	subject := article(c.root)
	if subject == c.root {
		return
	}
	inside := map[string]bool{}
	for _, block := range htmlBlocks(subject) {
		for _, span := range text.Sentences(block.Text) {
			inside[text.Squeeze(span.In(block.Text))] = true
		}
	}
	for i, block := range c.blocks {
		if block.Kind == text.Code || block.Kind == text.Row || block.Kind == text.Heading && block.Level == 1 {
			continue
		}
		if !slices.ContainsFunc(text.Sentences(block.Text), func(s text.Span) bool { return inside[text.Squeeze(s.In(block.Text))] }) {
			c.blocks[i].Kind = text.Aside
		}
	}
}

func visibleInk(n *html.Node) (ink int) {
	if n.Type == html.TextNode {
		return inkOf(n.Data)
	}
	if !isInvisible(n) {
		for child := range n.ChildNodes() {
			ink += visibleInk(child)
		}
	}
	return ink
}

func firstElement(root *html.Node, tag atom.Atom) *html.Node {
	for n := range root.Descendants() {
		if n.DataAtom == tag {
			return n
		}
	}
	return nil
}
