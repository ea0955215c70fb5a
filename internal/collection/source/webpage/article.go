package webpage

import (
	"slices"

	"codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/collection/source/content"
)

// article returns the part of a page that is its subject, leaving root as it is.
//
// Readability is good at finding a story among advertisements, but drops short
// sections, lists of links and small tables, which in a manual are the point.
// So it judges only pages that have something around their subject and do not
// say plainly where that is.
func article(root, manual *html.Node, title string) *html.Node {
	if weight(root, 0) > maxArticleWeight || isBare(root) {
		return root
	}
	if manual != nil && content.InkIn(manual) > 0 {
		return manual
	}
	parser := readability.NewParser()
	parser.KeepClasses = true // they name the language of code
	page := withoutChrome(root, content.InkIn(root)/2)
	// Readability replaces some boxes and so loses their class names. In a manual, those name code.
	if content.First(page, atom.Pre) == nil {
		removeFurniture(page, min(content.InkIn(page)/10, maxFurniture))
	}
	found, err := parser.ParseAndMutate(page, nil)
	if err != nil || found.Node == nil || content.InkIn(found.Node) == 0 {
		return root
	}
	switch kept, all := countElements(found.Node, atom.Pre), countElements(root, atom.Pre); {
	case all >= 2 && kept*10 < all*8:
		return bulkOf(root) // a manual after all, of which one section was taken for the whole
	case kept == 0:
		trimStory(found.Node, title)
	}
	return found.Node
}

// withoutChrome copies n without the parts that say they are not its subject, unless they hold more than most text.
func withoutChrome(n *html.Node, most int) *html.Node {
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Attr: slices.Clone(n.Attr)}
	for child := range n.ChildNodes() {
		if !content.IsChrome(child) || content.InkIn(child) > most {
			clone.AppendChild(withoutChrome(child, most))
		}
		if child.DataAtom == atom.Blockquote && content.InkIn(child)*2 > content.InkIn(n) && n.DataAtom == atom.Div {
			clone.Attr = nil // a quoted post is part of the story, though its box is named after social media
		}
	}
	return clone
}

// maxArticleWeight is a few seconds of Readability's work. A heavier page is kept whole.
const maxArticleWeight = 1 << 28

// weight counts each node, and each byte of text, once for every element around it, as Readability visits them.
func weight(n *html.Node, depth int64) int64 {
	sum := depth * int64(4+len(n.Data))
	for child := range n.ChildNodes() {
		sum += weight(child, depth+1)
	}
	return sum
}

// bulkOf returns the innermost box that holds nearly all of n's text.
func bulkOf(n *html.Node) *html.Node {
	least := content.InkIn(n) * 9 / 10
	for child := n.FirstChild; child != nil; {
		if (isBox(child) || child.DataAtom == atom.Html || child.DataAtom == atom.Body) && content.InkIn(child) > least {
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

// isBare reports whether a page is a document with no site around it: its
// headings and paragraphs lie side by side, with little text anywhere else.
func isBare(root *html.Node) bool {
	body := content.First(root, atom.Body)
	if body == nil {
		return true
	}
	for only := onlyChild(body); only != nil; only = onlyChild(body) {
		body = only
	}
	direct, boxed := 0, 0
	for child := range body.ChildNodes() {
		switch ink := content.InkIn(child); {
		case content.IsChrome(child):
		case isBox(child), child.DataAtom == atom.Table && content.IsLayout(child):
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
		if content.IsChrome(child) || content.InkIn(child) == 0 {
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
		if n.DataAtom == atom.Main || content.Attr(n, "role") == "main" {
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
		case content.IsSelfLink(n) && content.HeadingLevel(n.Parent) > 0:
			signs++
		}
	}
	switch {
	case signs == 0:
		return nil
	case len(articles) == 1 && 2*content.InkIn(articles[0]) > content.InkIn(main):
		return articles[0]
	}
	return main
}
