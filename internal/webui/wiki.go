package webui

import (
	"cmp"
	"html/template"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"time"

	"compendium/internal/base/markdown"
	"compendium/ledger"
	"compendium/okf"
	"compendium/render"
	"compendium/wiki"
)

type wikiView struct {
	frame
	Wiki, Home string
	Page       *okf.Document
	Stale      bool
	Body       template.HTML
	Sources    []link
	Backlinks  []link
}

type link struct{ Text, Href string }

func (s *Server) wikiTitle(name string) string {
	dir := s.folder.join(name)
	if filepath.Base(dir) == wiki.DirName {
		dir = filepath.Dir(dir)
	}
	return filepath.Base(dir) + " wiki"
}

func (s *Server) wikiPage(w http.ResponseWriter, r *http.Request) error {
	name := nameIn(r)
	root := enclosing(s.folder.scan().wikis, name)
	if root == "" {
		return errNoPage
	}
	bundle, err := okf.LoadCached(s.folder.join(root))
	if err != nil {
		return err
	}
	inner := strings.TrimPrefix(name, root+"/")
	page := bundle.Page(inner)
	if page == nil {
		return sendFileOf(w, bundle, inner)
	}
	doc, err := bundle.Read(page.Path)
	if err != nil {
		return err
	}
	follow := func(l okf.Link) string {
		target := bundle.Resolve(page.Path, l)
		if target.Reach != okf.ToPage && target.Reach != okf.ToFile {
			return ""
		}
		if l.Kind == okf.WikiLink {
			target.Fragment = markdown.Anchor(target.Fragment)
		}
		return strings.TrimSuffix(s.href("page", path.Join(root, target.Path))+"#"+okf.EscapePath(target.Fragment), "#")
	}
	view := wikiView{frame: frame{Title: doc.Name()}, Wiki: s.wikiTitle(root), Home: s.href("page", path.Join(root, okf.IndexName)), Page: doc, Body: render.ToHTMLPage(doc, follow)}
	view.Stale = doc.Stale(time.Now())
	for _, source := range doc.Sources {
		cited := link{cmp.Or(source.Title, source.Resource), follow(okf.Link{Target: source.Resource, Kind: okf.SourceLink})}
		if ledger.IsWeb(source.Resource) {
			cited.Href = source.Resource
		}
		view.Sources = append(view.Sources, cited)
	}
	seen := map[*okf.Page]bool{page: true}
	for _, back := range bundle.Backlinks(page.Path) {
		if !seen[back.From] && back.From.IsConcept() {
			seen[back.From], view.Backlinks = true, append(view.Backlinks, link{back.From.Name(), s.href("page", path.Join(root, back.From.Path))})
		}
	}
	return show(s, w, http.StatusOK, "wiki.html", view)
}

// sendFileOf hands over a file that is no page, such as a source's original.
func sendFileOf(w http.ResponseWriter, bundle *okf.Bundle, name string) error {
	data, err := bundle.ReadFile(name)
	if err != nil {
		return errNoPage
	}
	return sendFile(w, path.Base(name), data)
}
