package site

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/internal/base/text"
	"compendium/internal/collection/source"
	"compendium/okf"
)

// originals says, of each file in raw/ that a source's page lists, whether it is in use.
// In a bundle without such pages, raw/ is a folder like any other.
type originals map[string]bool

// hashedName matches the name of a source's original, since pictures may be kept in raw/ without a page.
var hashedName = text.Pattern(`^raw/[^.]+\.[0-9a-f]{16}(\.|$)`)

func originalsIn(b *okf.Bundle) originals {
	current := originals{}
	for _, page := range b.Pages {
		isOwn := true
		for _, link := range page.Links {
			if page.Type != "Source" || link.Kind < okf.SourceLink {
				continue
			}
			// After its own original, a page may cite another source's, which has since been corrected.
			if name := b.Resolve(page.Path, link).Path; strings.HasPrefix(name, "raw/") && (isOwn || !hashedName().MatchString(name)) {
				current[name], isOwn = current[name] || page.Status != okf.Deprecated, false
			}
		}
	}
	return current
}

// isSuperseded reports whether a file is an earlier version of a source, which may hold what was since redacted.
func (o originals) isSuperseded(name string) bool {
	return len(o) > 0 && hashedName().MatchString(name) && !o[name]
}

// has reports whether a file is kept as someone else wrote it, and so may hold more than a reader of it sees.
func (o originals) has(name string) bool {
	return len(o) > 0 && strings.HasPrefix(name, "raw/") || hashedName().MatchString(name)
}

// attach puts a linked file into the site. A document goes in as the text that we read in it, unless
// originals were asked for. Nothing that could run is copied as it is, so SVG is only ever shown as a picture.
func (s *bundleSite) attach(from, name string, kind okf.LinkKind) destination {
	extension, published := strings.ToLower(path.Ext(name)), name
	shown := kind == okf.ImageLink || kind == okf.WikiLink
	image := slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif"}, extension) || extension == ".svg" && shown
	harmless := image || slices.Contains([]string{".pdf", ".txt", ".csv"}, extension)
	content := s.ReadFile
	switch {
	case s.originals.isSuperseded(name):
		return destination{reason: "Not published, since it was replaced or is deprecated: " + name}
	case !harmless && !s.originals[name]:
		return destination{reason: "Not part of this site: " + name}
	case image && (shown || !s.originals[name]):
	case !s.withOriginals && (s.originals.has(name) || extension == ".pdf"):
		published, content = textPageName(name), s.textPage
	case !harmless && !slices.Contains([]string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".rtf", ".tif", ".tiff"}, extension):
		published += ".txt"
	}
	add, _ := s.attached.LoadOrStore(published, sync.OnceValue(func() bool {
		data, err := content(name)
		if err == nil {
			s.add(published, data, nil)
		}
		return err == nil
	}))
	if !add.(func() bool)() {
		return destination{reason: "Could not be read: " + name}
	}
	return destination{href: href(from, published), image: image && shown}
}

func textPageName(name string) string { return "assets/text/" + name + ".html" }

// textPage shows what we read in a file. Its links to other files are left as their words, since they lead from where it once was.
func (s *bundleSite) textPage(name string) ([]byte, error) {
	doc, err := s.textOf(name)
	if err != nil {
		return nil, err
	}
	page := textPageName(name)
	around := frame{L: s.labels, PageTitle: doc.Title, Root: rootOf(page), SiteSearch: true, Trail: []link{{Href: href(page, homePage), Text: s.name}}}
	body := PageBody(doc, func(l okf.Link) string {
		if fragment, inPage := strings.CutPrefix(l.Target, "#"); inPage {
			return "#" + okf.EscapePath(fragment)
		}
		return ""
	})
	return execute("page.html", &pageView{frame: around, Meta: doc.Meta, Body: body})
}

// textOf returns, as a page, the text that we read in a file. If it fails, the page is empty.
func (s *bundleSite) textOf(name string) (*okf.Document, error) {
	doc, file := &okf.Document{Path: name, BodyLine: 1}, name
	if stem := strings.TrimSuffix(name, ".txt"); okf.IsMarkdown(stem) { // a wiki adds that, so that the file is no page
		file = stem
	}
	data, err := s.ReadFile(name)
	if err != nil {
		return doc, err
	}
	read, err := source.Original{Path: file, Data: data}.Convert(context.Background())
	stem, _, _ := strings.Cut(path.Base(name), ".")
	if doc.Type, doc.Title, doc.Body = "Text of a source", read.Title, read.Markdown; strings.HasPrefix(path.Base(name), doc.Title) {
		doc.Title = stem // it has no title of its own, and the rest of its name is a hash
	}
	return doc, err
}
