// Package epub reads books in the EPUB format.
package epub

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/webpage"
	"compendium/internal/collection/source/xmlzip"
)

// Format is EPUB.
func Format() content.Format {
	return content.Format{Name: "EPUB", Extensions: []string{".epub"}, MediaTypes: []string{"application/epub+zip"}, Binary: true, Read: read}
}

// maxStyleBytes bounds the style sheets that are applied to one chapter.
const maxStyleBytes = 256 << 10

type book struct {
	*xmlzip.Archive
	sheets map[string]string // by name
	nodes  int
}

func read(ctx context.Context, file content.File) (*content.Content, error) {
	a, err := xmlzip.Open("EPUB", file.Data)
	if err != nil {
		return nil, err
	}
	name := a.Require("META-INF/container.xml").Child("rootfiles", "rootfile").Attr("full-path")
	listing := a.Require(name)
	c := &content.Content{Root: content.NewRoot()}
	for field := range listing.Child("metadata").All("") {
		switch field.Name {
		case "creator":
			c.AddAuthor(field.Text())
		case "identifier":
			c.Declare("doi", field.Text())
		case "date":
			if event := field.Attr("event"); event == "" || strings.Contains(event, "publication") { // the others are of the file
				c.Declare("date", field.Text())
			}
		default:
			c.Declare(field.Name, field.Text())
		}
	}
	parts := map[string]string{}
	for item := range listing.Child("manifest").All("item") {
		if strings.Contains(item.Attr("media-type"), "html") {
			parts[item.Attr("id")] = xmlzip.Resolve(name, item.Attr("href"))
		}
	}
	locked := map[string]bool{} // fonts may be, in a book that anyone can read
	for _, reference := range a.XML("META-INF/encryption.xml").Find("CipherReference") {
		locked[xmlzip.Resolve("", reference.Attr("URI"))] = true
	}
	b := book{Archive: a, sheets: map[string]string{}}
	for i, entry := range listing.Child("spine").Find("itemref") {
		switch part := parts[entry.Attr("idref")]; {
		case locked[part]:
			return nil, content.Unreadable("encrypted EPUB")
		case part != "" && a.Err() == nil && ctx.Err() == nil:
			a.Fail(b.chapter(c.Root, part, i+1))
		}
	}
	return c, cmp.Or(ctx.Err(), a.Err())
}

func (b *book) chapter(parent *html.Node, name string, number int) error {
	data := b.Bytes(name)
	if data == nil {
		return content.Unreadable("broken EPUB: a chapter is missing")
	}
	root, err := webpage.Parse(content.File{Name: "chapter.xhtml", Data: data})
	if err != nil {
		return err
	}
	var sheets []string
	size := 0
	for n := range root.Descendants() {
		if b.nodes++; n.DataAtom == atom.Link && strings.Contains(content.Attr(n, "rel"), "stylesheet") {
			sheet := b.sheet(xmlzip.Resolve(name, content.Attr(n, "href")))
			if size += len(sheet); size <= maxStyleBytes {
				sheets = append(sheets, sheet)
			}
		}
	}
	if b.nodes > 2*content.MaxItems {
		return content.TooMany(content.MaxItems, "elements")
	}
	content.KeepVisible(root, sheets...)
	// A file's number is not its chapter's, since a cover and a preface come first.
	place := "part " + strconv.Itoa(number)
	for _, n := range slices.Backward(slices.Collect(root.Descendants())) {
		switch kind := content.Attr(n, "epub:type") + content.Attr(n, "role"); {
		case strings.Contains(kind, "pagebreak"):
			n.Parent.RemoveChild(n)
		case strings.Contains(kind, "noteref") && n.Parent.DataAtom != atom.Sup && content.First(n, atom.Sup) == nil && !strings.Contains(content.TextOf(n), "["):
			content.Prefix(content.AddText(n, "]"), "[")
		case content.HeadingLevel(n) > 0 && content.InkIn(n) > 0 && content.InkIn(n) < 200:
			place = "chapter “" + text.Squeeze(content.TextOf(n)) + "”"
			if content.HeadingLevel(n) <= 2 && (n.Parent.DataAtom == atom.Section || n.Parent.DataAtom == atom.Article) {
				content.SetPlace(n.Parent, place) // one file can hold several
			}
		case n.DataAtom == atom.Footer:
			n.Data, n.DataAtom = "div", atom.Div // in a book, it signs a letter or a poem
		}
		// Links and pictures lead to files inside the book.
		isPicture := n.DataAtom == atom.Img && content.Attr(n, "src") != ""
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "href" && !strings.Contains(a.Val, ":") })
		if isPicture {
			content.SetAttr(n, "src", "data:,")
		}
	}
	section := content.Add(parent, "section")
	content.SetPlace(section, place)
	content.MoveChildren(cmp.Or(content.First(root, atom.Body), root), section)
	return nil
}

func (b *book) sheet(name string) string {
	if _, ok := b.sheets[name]; !ok {
		b.sheets[name] = string(b.Bytes(name))
	}
	return b.sheets[name]
}
