package site

import (
	"path"
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
)

func (s *bundleSite) resolve(from string, l okf.Link) destination {
	target := s.Resolve(from, l)
	switch target.Reach {
	case okf.ToPage:
		to := href(from, pageName(target.Path))
		if l.Kind == okf.WikiLink && target.Fragment != "" {
			target.Fragment = markdown.Anchor(target.Fragment)
		}
		if target.Fragment != "" {
			to += "#" + okf.EscapePath(target.Fragment)
		}
		return destination{href: to}
	case okf.ToFolder:
		if _, hasPages := s.children[target.Path]; hasPages {
			return destination{href: href(from, path.Join(target.Path, homePage))}
		}
	case okf.ToFile:
		return s.attach(from, target.Path, l.Kind)
	case okf.Broken:
		return destination{reason: "No such page: " + l.Target}
	}
	return destination{reason: l.Target}
}

// attach copies a linked file into the site, if it is of a kind that cannot run.
// SVG can, so it is only ever shown as a picture. A source's original of any
// other kind is copied too: a document as it is, and the rest, such as HTML, as text.
func (s *bundleSite) attach(from, name string, kind okf.LinkKind) destination {
	extension, published := strings.ToLower(path.Ext(name)), name
	shown := kind == okf.ImageLink || kind == okf.WikiLink
	image := slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif"}, extension) || extension == ".svg" && shown
	switch {
	case s.originals.isSuperseded(name):
		return destination{reason: "Not published, since it was replaced or is deprecated: " + name}
	case image || slices.Contains([]string{".pdf", ".txt", ".csv"}, extension):
	case !s.originals.current[name]:
		return destination{reason: "Not part of this site: " + name}
	case !slices.Contains([]string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".rtf", ".tif", ".tiff"}, extension):
		published += ".txt"
	}
	s.mu.Lock()
	_, copied := s.files[published]
	s.mu.Unlock()
	if !copied {
		data, err := s.ReadFile(name)
		if err != nil {
			return destination{reason: "Could not be read: " + name}
		}
		s.add(published, data, nil)
	}
	return destination{href: href(from, published), image: image && shown}
}

// originals are the files in raw/ that sources' pages list. In a bundle without
// such pages, raw/ is a folder like any other.
type originals struct{ current map[string]bool }

// hashedName matches the name of a source's original, since pictures may be kept in raw/ without a page.
var hashedName = text.Pattern(`^raw/[^.]+\.[0-9a-f]{16}(\.|$)`)

// isSuperseded reports whether a file is an earlier version of a source, which may hold what was since redacted.
func (o originals) isSuperseded(name string) bool {
	return len(o.current) > 0 && hashedName().MatchString(name) && !o.current[name]
}

func originalsIn(b *okf.Bundle) originals {
	current := map[string]bool{}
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
	return originals{current}
}
