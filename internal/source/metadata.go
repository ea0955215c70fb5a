package source

import (
	"cmp"
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/text"
)

var linkedDataDate = pattern(`"datePublished"\s*:\s*"([^"]+)"`)

// pageMetadata reads what a page declares in its title, meta tags and linked data.
func pageMetadata(root *html.Node) (d Document, generator string) {
	declared := map[string]string{}
	declare := func(key, value string) {
		if key = strings.ToLower(key); declared[key] == "" {
			declared[key] = text.Squeeze(value)
		}
	}
	for n := range root.Descendants() {
		switch {
		case n.Type == html.CommentNode && n.Parent == root:
			// Go's documents open with their metadata as JSON in a comment.
			var header struct{ Title, Subtitle string }
			if json.Unmarshal([]byte(n.Data), &header) == nil {
				declare("<title>", header.Title)
				declare("version", header.Subtitle)
				declare("date", header.Subtitle)
			}
		case n.DataAtom == atom.Html:
			declare("<lang>", attribute(n, "lang"))
		case n.DataAtom == atom.Title && n.Namespace == "":
			declare("<title>", textOf(n))
		case n.DataAtom == atom.Meta:
			declare(cmp.Or(attribute(n, "property"), attribute(n, "name"), attribute(n, "itemprop")), attribute(n, "content"))
		case n.DataAtom == atom.Time && attribute(n, "itemprop") == "datePublished":
			declare("datePublished", attribute(n, "datetime"))
		case n.DataAtom == atom.Script && attribute(n, "type") == "application/ld+json":
			if match := linkedDataDate().FindStringSubmatch(textOf(n)); match != nil {
				declare("datePublished", match[1])
			}
		}
	}
	d = Document{
		Title:     cmp.Or(declared["citation_title"], declared["og:title"], declared["<title>"], declared["dc.title"]),
		Publisher: cmp.Or(declared["og:site_name"], declared["citation_publisher"], declared["citation_journal_title"], declared["dc.publisher"], declared["publisher"]),
		PublishedAt: firstDate(declared["article:published_time"], declared["datepublished"], declared["citation_publication_date"],
			declared["citation_date"], declared["dcterms.issued"], declared["dc.date"], declared["pubdate"], declared["date"]),
		Revision: cmp.Or(declared["version"], declared["revision"], firstDate(declared["article:modified_time"], declared["datemodified"])),
		Language: declared["<lang>"],
	}
	for _, separator := range []string{" | ", " - ", " – ", " — ", " · "} {
		d.Title = strings.TrimSuffix(d.Title, separator+d.Publisher)
	}
	return d, declared["generator"]
}
