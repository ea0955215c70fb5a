package webui

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render"
	"compendium/render/okfreport"
	"compendium/search"
)

const hitsPerPage, mostHits = 10, 1_000

type findView struct {
	frame
	Documents collection
	// Places are in the documents. SearchedFor is the query with its typos mended, if it had any.
	Places      []match
	SearchedFor string
	// Answer has the best Passages of the reports and wikis, and Hits are their pages.
	Answer   search.Answer
	Passages []match
	Hits     []match
	// Writer is the model that can be asked for an answer.
	Writer *model
	// Next is the offset of the next page of hits, or 0.
	Next    int
	Problem string
}

// match is a page or a passage that was found.
type match struct {
	search.Card
	Href, In, Heading, Text string
	Lacks                   []string
	Page                    int
}

func (s *Server) matchOf(c catalog, card search.Card, heading, passage string) match {
	m := match{Card: card, Text: passage}
	if heading != card.Title {
		m.Heading = heading
	}
	source, id, _ := strings.Cut(card.ID, ":")
	root, _ := url.QueryUnescape(source) // sourcesOf escaped it
	name := path.Join(root, id)
	if report := enclosing(c.reports, name); report != "" {
		m.Href = s.href("report", report) + "#" + url.PathEscape(s.anchorIn(report, path.Base(id), m.Heading))
		title, description := s.titleOf(c.works[report])
		if m.In = title; path.Base(name)+".md" == okfreport.RootPage {
			m.Title = title
			if description == "" && heading == "" {
				m.Text = ""
			}
		}
	} else {
		m.Href, m.In = s.href("page", name+".md"), s.wikiTitle(enclosing(c.wikis, name))
	}
	if m.In == m.Title {
		m.In = ""
	}
	return m
}

// anchorIn returns the anchor of the finding with this heading, or else that of its page. A report's pages are named by their ids.
func (s *Server) anchorIn(report, page, heading string) string {
	if heading == "" {
		return page
	}
	if loaded, err := render.Load(s.folder.join(report)); err == nil {
		for _, section := range loaded.Compendium.Sections {
			for _, finding := range section.Findings {
				if strings.EqualFold(section.ID, page) && finding.Title == heading && finding.ID != "" {
					return strings.ToLower(finding.ID)
				}
			}
		}
	}
	return page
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
		if err := s.findPages(r.Context(), &view, c, offset); errors.Is(err, search.ErrInvalid) {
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
func (s *Server) findPages(ctx context.Context, view *findView, c catalog, offset int) error {
	hits, err := c.Search(search.Query{Text: view.Query, Limit: hitsPerPage + 1, Offset: offset})
	if err != nil {
		return err
	}
	if len(hits) > hitsPerPage {
		hits, view.Next = hits[:hitsPerPage], offset+hitsPerPage
	}
	for _, hit := range hits {
		view.Hits = append(view.Hits, s.matchOf(c, hit.Card, "", hit.Snippet))
	}
	if offset > 0 || len(hits) == 0 {
		return nil
	}
	if view.Answer, err = c.Ask(ctx, view.Query, search.AskOptions{}); err != nil {
		return err
	}
	for _, cited := range view.Answer.Citations {
		passage := s.matchOf(c, cited.Card, cited.Heading, cited.Text)
		passage.Lacks = cited.Lacks
		view.Passages = append(view.Passages, passage)
	}
	return nil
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
