package display

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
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
	for first := key; a.places[key] != ""; key = first + "-" + strconv.Itoa(a.repeats[first]) {
		a.repeats[first]++
	}
	a.places[key] = anchor
}

// Href returns where a link in the prose to a page or heading of its compendium,
// or of another in its library, leads in the HTML. It is empty if there is no such place.
func (p Prose) Href(target string, isWikiLink bool) string {
	u, err := url.Parse(target)
	if err != nil || u.Scheme+u.Host != "" || p.page.album == nil {
		return ""
	}
	album, name := p.page.album, path.Join(p.page.folder, u.Path)
	switch {
	case u.Path == "":
		return album.href(p.page.anchor, u.Fragment)
	case isWikiLink:
		return album.href(text.Slug(strings.TrimSuffix(path.Base(u.Path), ".md")), u.Fragment)
	case path.IsAbs(u.Path):
		if name = path.Clean(u.Path)[1:]; strings.HasPrefix(name, "compendiums/") {
			name = "../" + strings.TrimPrefix(name, "compendiums/")
		}
	}
	prefix := ""
	if outside, found := strings.CutPrefix(name, "../"); found {
		id, inside, _ := strings.Cut(outside, "/")
		other := album.library[id]
		if other == nil {
			return ""
		}
		album, name, prefix = other.album, path.Clean(inside), "../"+url.PathEscape(id)+"/index.html"
	}
	switch folder, file := path.Split(strings.TrimSuffix(name, ".md")); {
	case folder == "" && slices.Contains([]string{".", "index", "compendium", "sections"}, file), name == "sections/index.md":
		return prefix + cmp.Or(album.href(openingAnchor, u.Fragment), "#_main")
	case name == "sources" || name == "sources/index.md":
		return prefix + "#_sources"
	case folder == "" && prefix == "", folder == "sections/", folder == "sources/":
		if href := album.href(text.Slug(file), u.Fragment); href != "" {
			return prefix + href
		}
	}
	return ""
}

// href leads to a heading on a page or, if the report does not show that heading, to the page.
func (a *album) href(page, heading string) string {
	if anchor := cmp.Or(a.places[page+"#"+markdown.Anchor(heading)], a.places[page+"#"]); anchor != "" {
		return "#" + anchor
	}
	return ""
}

// Markdown is the prose with each footnote mark that names a source made a link to it.
// The marks are defined at the end of their page, which the prose does not include.
func (p Prose) Markdown() string {
	if p.page.album == nil || !strings.Contains(p.Text, "[^") {
		return p.Text
	}
	var pairs []string
	for _, note := range markdown.Scan([]byte(p.Text)).Footnotes {
		mark, page := "[^"+note.Label+"]", text.Slug(note.Label)
		if p.page.album.places[page+"#"] != "" && !strings.Contains(p.Text, mark+":") {
			pairs = append(pairs, mark, " "+markdown.LinkTo("["+note.Label+"]", "/sources/"+page+".md"))
		}
	}
	return strings.NewReplacer(pairs...).Replace(p.Text)
}

// LinkLibrary lets the reports of one library, keyed by their ids, link to each other.
func LinkLibrary(reports map[string]*Report) {
	for _, r := range reports {
		r.album.library = reports
	}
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
