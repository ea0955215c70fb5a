package webui

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/okfreport"
	"compendium/search"
)

const hitsPerPage, mostHits = 10, 1_000

type findView struct {
	frame
	Documents collection
	// Places are in the documents, and Pages in the reports and wikis. SearchedFor is the query with its typos mended, if it had any.
	Places, Pages []match
	SearchedFor   string
	// Writer is the model that can be asked for an answer.
	Writer *model
	// Next is the offset of the next page of hits, or 0.
	Next    int
	Problem string
}

// match is a place or a page that was found.
type match struct {
	search.Card
	Href, In, Heading, Text string
	Page                    int
}

// matchOf has no text for a page that only repeats what is found elsewhere, such as a report's record of a document.
func (s *Server) matchOf(c catalog, hit search.Hit) match {
	m := match{Card: hit.Card, Text: hit.Snippet}
	source, id, _ := strings.Cut(hit.ID, ":")
	root, _ := url.QueryUnescape(source) // sourcesOf escaped it
	name := path.Join(root, id)
	if strings.Contains(m.Text, " |") {
		// A row says little without the rest of its table.
		passages, _ := c.Passages(search.Filter{Paths: []string{id + ".md"}}) // then the row must do
		for _, passage := range passages {
			if passage.ID == hit.ID && passage.Line <= hit.Line {
				m.Text = passage.Text
			}
		}
	}
	if report := enclosing(c.reports, name); report == "" {
		m.Href, m.In = s.href("page", name+".md"), s.wikiTitle(enclosing(c.wikis, name))
	} else if hit.Type == "Source" {
		return match{}
	} else if title, description := s.titleOf(c.works[report]); path.Base(name)+".md" != okfreport.RootPage {
		// A report's pages are named by their ids, which are their anchors.
		m.Href, m.In = s.href("report", report)+"#"+url.PathEscape(path.Base(id)), title
	} else if m.Href, m.Title = s.href("report", report), title; hit.Line == 0 {
		m.Text = description
	}
	return m
}

// enclosing returns the one of some folders that holds name, or "".
func enclosing(folders []string, name string) string {
	for _, folder := range folders {
		if strings.HasPrefix(name, folder+"/") || folder == "." && !strings.HasPrefix(name, runsName+"/") {
			return folder
		}
	}
	return ""
}

func (s *Server) find(w http.ResponseWriter, r *http.Request) error {
	query := strings.TrimSpace(r.Form.Get("q"))
	view := findView{frame: frame{Title: cmp.Or(query, "Search"), Query: query}, Documents: s.documents()}
	offset, _ := strconv.Atoi(r.Form.Get("from"))
	offset = min(max(offset, 0), mostHits)
	if query != "" && len(view.Documents.Entries()) > 0 {
		s.findDocuments(&view, offset)
	}
	if c := s.catalog(); query != "" && c.Index != nil {
		if err := s.findPages(&view, c, offset); errors.Is(err, search.ErrInvalid) {
			view.Problem = err.Error()
		} else if err != nil {
			return err
		}
	}
	if offered := s.models("", contracts.NoAPI).Chosen; offered.Paid {
		view.Writer = &offered
	}
	return show(s, w, http.StatusOK, "find.html", view)
}

// findPages searches the reports and wikis.
func (s *Server) findPages(view *findView, c catalog, offset int) error {
	hits, err := c.Search(search.Query{Text: view.Query, Limit: hitsPerPage + 1, Offset: offset})
	if len(hits) > hitsPerPage {
		hits, view.Next = hits[:hitsPerPage], offset+hitsPerPage
	}
	for _, hit := range hits {
		if m := s.matchOf(c, hit); m.Text != "" {
			view.Pages, view.SearchedFor = append(view.Pages, m), cmp.Or(view.SearchedFor, hit.SearchedFor)
		}
	}
	return err
}

// findDocuments searches as the command line does with --sources.
func (s *Server) findDocuments(view *findView, offset int) {
	hits, query := view.Documents.Hits(view.Query, offset+hitsPerPage+1, false)
	if view.SearchedFor = query.Corrected; len(hits) > offset+hitsPerPage {
		hits, view.Next = hits[:offset+hitsPerPage], offset+hitsPerPage
	}
	for _, hit := range hits[min(offset, len(hits)):] {
		var said []string
		for block := range text.Blocks(hit.Text) {
			said = append(said, block.Text)
		}
		// The match itself is last, after any header of its table.
		at := url.Values{"page": {strconv.Itoa(hit.Page)}, "q": {view.Query}, "at": said[max(len(said)-1, 0):]}
		found := match{Href: s.href("document", hit.URL) + "?" + at.Encode(), In: hit.URL, Heading: hit.Heading, Text: strings.Join(said, "\n"), Page: hit.Page}
		found.Title, found.Status = hit.Title, view.Documents.Entry(hit.URL).Status
		view.Places = append(view.Places, found)
	}
}
