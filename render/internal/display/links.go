package display

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/markdown"
)

// WebLink returns address if it is safe to link to, and otherwise "".
func WebLink(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "mailto" && (u.Scheme != "http" && u.Scheme != "https" || u.Host == "") {
		return ""
	}
	return u.String()
}

func (a *album) addHeading(page, heading, anchor string) {
	key := page + "#"
	if heading != "" {
		key += markdown.Anchor(heading)
	}
	for n, first := 1, key; a.places[key] != ""; n++ {
		key = first + "-" + strconv.Itoa(n)
	}
	a.places[key] = anchor
}

// Within returns the anchor in the report of a page or heading that the prose
// links to by its path in the compendium. It is empty if there is none.
func (p Prose) Within(target string) string {
	u, err := url.Parse(target)
	if err != nil || u.Scheme+u.Host != "" || p.page.album == nil {
		return ""
	}
	page, places := p.page.anchor, p.page.album.places
	if u.Path != "" {
		page = strings.TrimSuffix(path.Base(u.Path), ".md")
	}
	if page == "compendium" || page == "index" {
		page = "_overview"
	}
	return cmp.Or(places[page+"#"+markdown.Anchor(u.Fragment)], places[page+"#"])
}

// passageLink leads a browser to the quote: by page in a PDF, and otherwise by
// text fragment. A long quote is named by its two ends.
func passageLink(link string, q contracts.Quote) string {
	const end = 5 // words
	if link == "" || q.Text == "" {
		return link
	}
	if q.Page > 0 {
		link, _, _ = strings.Cut(link, "#")
		return link + "#page=" + strconv.Itoa(q.Page)
	}
	if !strings.Contains(link, "#") {
		link += "#"
	}
	// Each end must lie within one block of the page, so within a line or a table cell.
	blocks := strings.FieldsFunc(q.Text, func(r rune) bool { return r == '\n' || r == '|' })
	if len(blocks) == 0 {
		return link
	}
	first, last := strings.Fields(blocks[0]), strings.Fields(blocks[len(blocks)-1])
	if len(blocks) == 1 && len(first) <= 2*end {
		return link + ":~:text=" + fragmentText(first)
	}
	return link + ":~:text=" + fragmentText(first[:min(end, len(first))]) + "," + fragmentText(last[max(len(last)-end, 0):])
}

var fragmentEscaper = strings.NewReplacer("+", "%20", "-", "%2D")

func fragmentText(words []string) string {
	return fragmentEscaper.Replace(url.QueryEscape(strings.Join(words, " ")))
}
