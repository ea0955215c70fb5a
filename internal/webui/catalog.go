package webui

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/search"
)

// catalog is the folder's reports and wikis, with one index of them all. Without any, it has no index.
type catalog struct {
	*search.Index
	contents
	// works are by the name of their report. Of a report that has two copies, only one is searched.
	works map[string]work
}

// latestCatalog keeps the index open for as long as the folder has the same bundles.
type latestCatalog struct {
	sync.Mutex
	catalog
}

func (s *Server) catalog() catalog {
	found, works := s.folder.scan(), map[string]work{}
	for _, w := range s.works(found) {
		works[w.report()] = w
	}
	found.reports = slices.DeleteFunc(found.reports, func(name string) bool { return works[name].Name == "" })
	s.latest.Lock()
	defer s.latest.Unlock()
	if !slices.Equal(found.reports, s.latest.reports) || !slices.Equal(found.wikis, s.latest.wikis) {
		if s.latest.Index != nil {
			s.latest.Close()
		}
		s.latest.catalog = catalog{contents: found}
		if sources := s.sourcesOf(slices.Concat(found.reports, found.wikis)); sources != nil {
			s.latest.Index = search.OpenAll(sources...)
		}
	}
	s.latest.works = works
	return s.latest.catalog
}

// prepareSearch builds the index before anybody waits for it.
func (s *Server) prepareSearch() {
	if c := s.catalog(); c.Index != nil {
		_, _ = c.Search(search.Query{Text: "report"}) // the first real search meets any error
	}
}

// sourcesOf gives each hidden folder a source of its own, since a bundle leaves those out. A source is named after its folder.
func (s *Server) sourcesOf(bundles []string) (sources []search.Source) {
	for _, name := range bundles {
		root, inner, parts := ".", name, strings.Split(name, "/")
		for i, part := range parts {
			if part[0] == '.' {
				root, inner = path.Join(parts[:i+1]...), path.Join(parts[i+1:]...)
			}
		}
		i := slices.IndexFunc(sources, func(source search.Source) bool { return source.Name == url.QueryEscape(root) })
		if i < 0 {
			i, sources = len(sources), append(sources, search.Source{Dir: s.folder.join(root), Name: url.QueryEscape(root)})
		}
		if inner != "" {
			sources[i].Folders = append(sources[i].Folders, inner)
		}
	}
	return sources
}
