package site

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/internal/base/text"
	"compendium/okf"
)

// originals says, of each file in raw/ that a source's page lists, whether it is in use.
// In a bundle without such pages, raw/ is a folder like any other.
type originals map[string]bool

// hashedName matches raw/NAME.HASH.EXT, which tells a source's original from a picture that someone put in raw/.
var hashedName = text.Pattern(`^raw/[^.]+\.[0-9a-f]{16}(\.|$)`)

// originalsIn returns too, by the path of each source's page, the name of its own original.
func originalsIn(b *okf.Bundle) (originals, map[string]string) {
	current, own := originals{}, map[string]string{}
	for _, page := range b.Pages {
		for _, link := range page.Links {
			if page.Type != "Source" || link.Kind < okf.SourceLink {
				continue
			}
			// Only the first original that a page lists is its own. A later one is another source's, and may be out of date.
			if name := b.Resolve(page.Path, link).Path; strings.HasPrefix(name, "raw/") && (own[page.Path] == "" || !hashedName().MatchString(name)) {
				current[name], own[page.Path] = current[name] || page.Status != okf.Deprecated, cmp.Or(own[page.Path], name)
			}
		}
	}
	return current, own
}

// originalAt returns the file that a link leads to, by way of its source's page or directly.
func (s *bundleSite) originalAt(target okf.Target) string {
	return cmp.Or(s.originalOf[target.Path], target.Path)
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
	unread := destination{reason: "Could not be read: " + name}
	switch {
	case s.originals.isSuperseded(name):
		return destination{reason: "Not published, since it was replaced or is deprecated: " + name}
	case !harmless && !s.originals[name]:
		return destination{reason: "Not part of this site: " + name}
	case image && (shown || !s.originals[name]):
	case !s.withOriginals && (s.originals.has(name) || extension == ".pdf"):
		if _, err := s.addText(name); err != nil {
			return unread
		}
		return destination{href: href(from, textPageName(name))}
	case !harmless && !slices.Contains([]string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".rtf", ".tif", ".tiff"}, extension):
		published += ".txt"
	}
	add, _ := s.attached.LoadOrStore(published, sync.OnceValue(func() bool {
		data, err := s.ReadFile(name)
		if err == nil {
			s.add(published, data, nil)
		}
		return err == nil
	}))
	if !add.(func() bool)() {
		return unread
	}
	return destination{href: href(from, published), image: image && shown}
}
