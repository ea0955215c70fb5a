package site

import (
	"path"

	"compendium/internal/base/markdown"
	"compendium/okf"
)

// resolve places a link. One to a whole source takes the way back into that source's text, if there is one.
func (s *bundleSite) resolve(from string, l okf.Link, waysBack map[string]destination) destination {
	target := s.Resolve(from, l)
	if way, found := waysBack[s.originalAt(target)]; found && target.Fragment == "" {
		return way
	}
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
