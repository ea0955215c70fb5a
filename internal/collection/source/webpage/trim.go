package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

var (
	// furniture matches the class names of what sites put in and around a story.
	furniture = text.Pattern(`(?i)(?:^|[^a-z])(?:share|sharing|sharedaddy|social|related|recommended|newsletter|subscribe|subscription|signup|promo|` +
		`advert\w*|ads?|sponsored|byline|author|bio|caption|credits?|copyright|tags|breadcrumbs?|comments?|cookies?|consent|skip-link|readmore|read-more|` +
		`timestamp|dateline|date|meta|gallery|slideshow|disclaimer|sr-only|screen-reader-text|visually-?hidden|pull-?quote|cta)(?:$|[^a-z])`)
	camelHump = text.Pattern(`([a-z])([A-Z])`)
	// promotion matches the words around a link that only leads away.
	promotion = text.Pattern(`(?i)^[^\pL\pN]*(?:advert(?:isement)?|sponsored|(?:story |article )?continues? (?:reading )?below.{0,20}|` +
		`(?:related|read (?:more|also|next)|see (?:also|more)|also read|more|watch)(?: \w+)?)?[^\pL\pN]*$`)
	// appeal matches a closing line that speaks for the site, not the story.
	appeal = text.Pattern(`(?i)^[^\pL\pN]*(?:follow |share this|like us |copyright\b|©|get the latest|filed under|tag(?:s|ged)\b|(?:\d+ |post (?:a )?)?comments?[^\pL\pN]*$)|` +
		`\b(?:all rights reserved|sign up (?:for|to|here|now)|subscribe|click here|follow (?:him|her|them|us) on|newsletter)\b`)
	// dateline matches a line that only says when the story was posted.
	dateline = text.Pattern(`(?i)^(?:first |last )?(?:posted|published|updated|modified)\b.*\b(?:19|20)\d\d\b|\b(?:19|20)\d\d\b.{0,8}\b\d\d?[:h]\d\d\b.{0,8}$`)
	// numberedFigure matches the caption of a figure that the text refers to.
	numberedFigure = text.Pattern(`^\s*(?:Fig(?:ure|\.)|Table|Listing)\s*\d`)
)

// maxFurniture is the most text that a credit, a byline or a box of teasers is taken to hold.
const maxFurniture = 700

// trimStory removes what Readability keeps though it is not the story: credits, share buttons, teasers and a repeated title.
func trimStory(story *html.Node, title string) {
	removeFurniture(story, min(content.InkIn(story)/4, maxFurniture))
	lines := withinStory(linesOf(story), title, content.InkIn(story)/5)
	isEnd := true
	for i, n := range slices.Backward(lines) {
		var unlinked strings.Builder
		writeUnlinked(&unlinked, n)
		line, ownWords := text.Squeeze(content.TextOf(n)), text.Squeeze(unlinked.String())
		isHeading, isList := content.HeadingLevel(n) > 0, n.DataAtom == atom.Ul
		switch isEnd = isEnd && i > len(lines)/2; {
		case promotion().MatchString(ownWords) && (!isHeading && !isList || isEnd || ownWords != ""):
		case (i < 3 || isEnd) && len(line) < 80 && dateline().MatchString(line):
		case isEnd && (isHeading || isList && len(ownWords)*2 < len(line) || len(line) < 300 && appeal().MatchString(line)):
		default:
			isEnd = false
			continue
		}
		n.Parent.RemoveChild(n)
	}
}

// afterStory matches the heading of what a site puts below a story.
var afterStory = text.Pattern(`(?i)^(?:more\b.{0,30}\b(?:stories|news|articles|coverage)|more(?: from .{1,30})?|related(?: \pL+)?|read (?:more|next)|` +
	`latest (?:news|stories)|you (?:may|might) (?:also )?like|recommended(?: \pL+){0,2}|(?:\d+ )?comments|leave a (?:reply|comment)|about the author)[:.…]*$`)

// withinStory removes the lines up to a repeat of the title, and those from a heading
// such as "Related stories" on, as long as neither part holds more than most text.
func withinStory(lines []*html.Node, title string, most int) []*html.Node {
	start, end := 0, len(lines)
	for i, ink := 0, 0; i < len(lines) && ink < min(most, maxFurniture/2); i++ {
		if ink += content.InkIn(lines[i]); strings.EqualFold(text.Squeeze(content.TextOf(lines[i])), title) {
			start = i + 1
		}
	}
	for i, ink := len(lines)-1, 0; i > start && ink < most; i-- {
		if ink += content.InkIn(lines[i]); afterStory().MatchString(text.Squeeze(content.TextOf(lines[i]))) && !hasProse(lines[i+1:]) {
			end = i
		}
	}
	for _, n := range slices.Concat(lines[:start], lines[end:]) {
		n.Parent.RemoveChild(n)
	}
	return lines[start:end]
}

// hasProse reports whether the story goes on in lines, as it does after a teaser in its middle.
func hasProse(lines []*html.Node) bool {
	return slices.ContainsFunc(lines, func(n *html.Node) bool {
		var unlinked strings.Builder
		writeUnlinked(&unlinked, n)
		return n.DataAtom == atom.P && content.Ink(unlinked.String()) > 80 && !appeal().MatchString(unlinked.String())
	})
}

// linesOf returns the story's paragraphs, headings and lists, with tables and quotations whole.
func linesOf(n *html.Node) (lines []*html.Node) {
	for child := range n.ChildNodes() {
		isWhole := slices.Contains([]atom.Atom{atom.Ul, atom.Ol, atom.Table, atom.Blockquote}, child.DataAtom)
		switch {
		case content.InkIn(child) == 0:
		case !isWhole && slices.ContainsFunc(slices.Collect(child.Descendants()), content.IsBlock):
			lines = append(lines, linesOf(child)...)
		case content.IsBlock(child) || !hasOwnText(n):
			lines = append(lines, child)
		}
	}
	return lines
}

// removeFurniture spares whatever holds more than most text, since a class name can mislead.
func removeFurniture(n *html.Node, most int) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		if child.Type != html.ElementNode || child.DataAtom == atom.Table || child.DataAtom == atom.Blockquote {
			continue
		}
		names := camelHump().ReplaceAllString(content.Attr(child, "class")+" "+content.Attr(child, "id"), "$1-$2")
		isFurniture := child.DataAtom == atom.Figcaption || child.DataAtom == atom.Aside || furniture().MatchString(names)
		// Part of a sentence is never furniture, whatever its class.
		standsAlone := content.IsBlock(child) || n.DataAtom != atom.P && content.IsBlock(n) && !hasOwnText(n) || content.InkIn(child) == content.InkIn(n)
		if isFurniture && standsAlone && content.InkIn(child) <= most && content.First(child, atom.Table) == nil &&
			content.First(child, atom.Blockquote) == nil && !numberedFigure().MatchString(content.TextOf(child)) {
			n.RemoveChild(child)
		} else if content.IsBlock(child) || standsAlone {
			removeFurniture(child, most)
		}
	}
}

func hasOwnText(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && content.Ink(child.Data) > 0 {
			return true
		}
	}
	return false
}

func writeUnlinked(s *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		s.WriteString(n.Data)
	} else if n.DataAtom != atom.A || content.Attr(n, "href") == "" || content.Attr(n, "href")[0] == '#' {
		for child := range n.ChildNodes() {
			writeUnlinked(s, child)
		}
	}
}
