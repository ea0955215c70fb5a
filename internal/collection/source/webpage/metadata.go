package webpage

import (
	"cmp"
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// fields are what a page declares, by name in lower case.
type fields map[string][]string

func (f fields) add(name, value string) {
	if value = text.Squeeze(value); value != "" {
		f[strings.ToLower(name)] = append(f[strings.ToLower(name)], value)
	}
}

// all returns the values of the first name that has any.
func (f fields) all(names ...string) []string {
	for _, name := range names {
		if f[name] != nil {
			return f[name]
		}
	}
	return nil
}

func (f fields) first(names ...string) string { return cmp.Or(f.all(names...)...) }

func (f fields) date(names ...string) (date string) {
	for _, name := range names {
		date = cmp.Or(date, content.Date(f.first(name)))
	}
	return date
}

// declared reads what a page says of itself in its title, meta tags and linked data.
func declared(root *html.Node) (m content.Meta, isReport bool) {
	f := fields{}
	for n := range root.Descendants() {
		switch property := content.Attr(n, "itemprop"); {
		case n.Type == html.CommentNode && n.Parent == root:
			// Go's documents open with their metadata as JSON in a comment.
			var header struct{ Title, Subtitle string }
			if json.Unmarshal([]byte(n.Data), &header) == nil {
				f.add("<title>", header.Title)
				f.add("version", header.Subtitle)
				f.add("date", header.Subtitle)
			}
		case property != "" && isAboutAnother(n):
		case n.DataAtom == atom.Html:
			f.add("<lang>", content.Attr(n, "lang"))
		case n.DataAtom == atom.Title && n.Namespace == "":
			f.add("<title>", content.TextOf(n))
		case n.DataAtom == atom.Meta:
			f.add(cmp.Or(content.Attr(n, "property"), content.Attr(n, "name"), property), content.Attr(n, "content"))
		case n.DataAtom == atom.Time && property == "datePublished":
			f.add(property, content.Attr(n, "datetime"))
		case n.DataAtom == atom.Script && content.Attr(n, "type") == "application/ld+json":
			f.addLinkedData([]byte(strings.ReplaceAll(content.TextOf(n), "\n", " ")))
		}
	}
	m = content.Meta{
		Title:       f.first("citation_title", "og:title", "<title>", "dc.title"),
		Publisher:   f.first("og:site_name", "citation_publisher", "citation_journal_title", "dc.publisher", "publisher"),
		PublishedAt: f.date("article:published_time", "datepublished", "citation_publication_date", "citation_date", "dcterms.issued", "dc.date", "pubdate", "date"),
		Revision:    cmp.Or(f.first("version", "revision"), f.date("article:modified_time", "datemodified")),
		Language:    f.first("<lang>"),
	}
	for _, separator := range []string{" | ", " - ", " – ", " — ", " · "} {
		m.Title = strings.TrimSuffix(m.Title, separator+m.Publisher)
	}
	for _, name := range f.all("citation_author", "dc.creator", "<author>") {
		m.AddAuthor(name)
	}
	m.Declare("author", f.first("author"))
	m.Declare("doi", f.first("citation_doi", "prism.doi", "dc.identifier"))
	m.Declare("status", f.first("status", "<status>"))
	return m, f.first("generator") == content.ReportCreator
}

var otherWork = text.Pattern(`(?i)comment|citation|reference|related|review|answer|reply`)

// isAboutAnother reports whether a property belongs to something on the page, such as a reference or a comment.
func isAboutAnother(property *html.Node) bool {
	for n := range property.Ancestors() {
		if n.DataAtom == atom.Body || n.DataAtom == atom.Head {
			break
		}
		isItem := content.Attr(n, "itemtype") != "" || content.Attr(n, "itemprop") != ""
		if n.DataAtom == atom.Cite || n.DataAtom == atom.Aside || isItem && n.DataAtom == atom.Li ||
			otherWork().MatchString(content.Attr(n, "itemprop")+content.Attr(n, "itemtype")+content.Attr(n, "id")) {
			return true
		}
	}
	return false
}

// oneOrMany reads JSON-LD's values, any of which may be a list or of an unexpected kind.
type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = append(append([]byte{'['}, data...), ']')
	}
	_ = json.Unmarshal(data, (*[]T)(list)) // what has the expected kind is still read
	return nil
}

type linkedItem struct {
	Type          oneOrMany[string] `json:"@type"`
	Graph         []linkedItem      `json:"@graph"`
	MainEntity    *linkedItem
	DatePublished string
	Status        string `json:"creativeWorkStatus"`
	Author        oneOrMany[struct{ Name string }]
}

// addLinkedData reads the page's own items, and none that they cite or hold.
func (f fields) addLinkedData(data []byte) {
	var items oneOrMany[linkedItem]
	if json.Unmarshal(data, &items) != nil {
		return
	}
	for i := 0; i < len(items); i++ {
		item := items[i]
		if items = append(items, item.Graph...); item.MainEntity != nil {
			items = append(items, *item.MainEntity)
		}
		if kind := strings.Join(item.Type, " "); strings.Contains(kind, "Comment") || strings.Contains(kind, "Answer") || strings.HasSuffix(kind, "Object") {
			continue
		}
		f.add("datePublished", item.DatePublished)
		f.add("<status>", item.Status)
		for _, author := range item.Author {
			f.add("<author>", author.Name)
		}
	}
}
