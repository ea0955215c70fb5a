package display

import (
	"net/url"
	"strconv"
	"strings"

	"compendium/contracts"
)

// WebLink returns address if it is safe to link to, and otherwise "".
func WebLink(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "mailto" && (u.Scheme != "http" && u.Scheme != "https" || u.Host == "") {
		return ""
	}
	return u.String()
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
