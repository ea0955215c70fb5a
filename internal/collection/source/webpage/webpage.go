// Package webpage reads HTML, and finds a page's subject among its menus and advertisements.
package webpage

import (
	"bytes"
	"context"
	"mime"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// Format is HTML.
func Format() content.Format {
	return content.Format{
		Name: "HTML", Extensions: []string{".html", ".htm", ".xhtml"}, MediaTypes: []string{"text/html", "application/xhtml+xml"}, Read: read,
	}
}

func read(_ context.Context, file content.File) (*content.Content, error) {
	root, err := Parse(file)
	if err != nil {
		return nil, err
	}
	c := &content.Content{Root: root, Page: &content.Page{Base: baseAddress(root, file.Address)}}
	c.Meta, c.IsReport = declared(root)
	for n := range root.Descendants() {
		if n.DataAtom == atom.A {
			c.Page.Links = append(c.Page.Links, strings.TrimSpace(content.Attr(n, "href")))
		}
		c.Page.HasScripts = c.Page.HasScripts || n.DataAtom == atom.Script
	}
	manual := manualBody(root)
	content.KeepVisible(root, ownSheets(file, root)...)
	content.SpellOut(root)
	c.Page.Subject = article(root, manual, c.Title)
	return c, nil
}

// Parse decodes and parses a file of HTML, hidden parts and all.
func Parse(file content.File) (*html.Node, error) {
	label := ""
	if !utf8.Valid(file.Data) {
		label = declaredCharset(file.Data)
	}
	page, err := file.TextIn(label)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(page, "<?xml") || strings.HasSuffix(file.Name, ".xhtml") {
		page = selfClosed().ReplaceAllString(page, "<$1$2></$1>")
	}
	return content.ParseHTML(page)
}

// selfClosed matches the empty elements of XHTML that an HTML parser would leave open.
var selfClosed = text.Pattern(`<(title|script|style|a|span|div|p|td|th|sup|sub|i|b|s|em|iframe|textarea)(\s[^<>]*)?/>`)

// declaredCharset looks through the whole page, as a browser does, and not only at its first kilobyte.
func declaredCharset(page []byte) string {
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.DataAtom == atom.Meta {
			meta := &html.Node{Attr: token.Attr}
			_, parameters, _ := mime.ParseMediaType(content.Attr(meta, "content")) // most are no media type
			if label := content.Attr(meta, "charset") + parameters["charset"]; label != "" {
				return label
			}
		}
	}
	return ""
}

// maxBaseBytes bounds what is copied into every link of a page.
const maxBaseBytes = 500

func baseAddress(root *html.Node, address *url.URL) *url.URL {
	if element := content.First(root, atom.Base); element != nil && address != nil {
		if base, err := address.Parse(content.Attr(element, "href")); err == nil && len(base.String()) <= maxBaseBytes {
			return base
		}
	}
	return address
}
