package fakeprovider

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
)

// Subjects are what the web has pages on, and the titles of planned sections.
var Subjects = []string{"Collection", "Sorting", "Shredding", "Leaching", "Refining", "Regulation", "Markets", "Safety"}

// Page is a page of the stand-in's web. Its text is invented.
type Page struct {
	Title, Published string
	// Facts are the sentences that researchers quote.
	Facts []string
	// Status, if set, is served in place of the page.
	Status int
}

const filler = `The institute publishes these notes for plant operators and for the authorities that inspect them.
They are drawn from site visits, and from records that the operators supplied on request.
Readers who need the underlying tables can ask the secretariat, which answers within the month.
Nothing in these notes should be taken as advice on a particular site or a particular contract.`

// PageURL is the address of the page with a name, such as "collection".
func (s *Server) PageURL(name string) string { return s.URL + "/pages/" + name }

// SetPage adds a page or replaces one.
func (s *Server) SetPage(name string, page Page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[name] = page
}

// Fetched returns the names of the pages that were requested.
func (s *Server) Fetched() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.fetched)
}

// StockPage is the page on a subject, or the "overview" or "annex", until SetPage replaces it.
func StockPage(name string) (Page, bool) {
	switch name {
	case "overview":
		return Page{Title: "Battery recycling in brief", Published: "2024-03-01", Facts: []string{
			"Spent lithium cells hold cobalt, nickel and copper that can be used again.",
		}}, true
	case "annex":
		return Page{Title: "Annex on audits", Published: "2026-05-01", Facts: []string{
			"Independent auditors confirmed the reported yields at 14 plants.",
		}}, true
	}
	i := slices.IndexFunc(Subjects, func(subject string) bool { return strings.EqualFold(subject, name) })
	return Page{Title: "Notes on battery " + name, Published: "2026-01-15", Facts: []string{
		fmt.Sprintf("Battery %s handled %d,500 tonnes of spent cells in 2025.", name, 11+i),
		fmt.Sprintf("The cost of battery %s fell by %d percent after the lines were automated.", name, 31+i),
	}}, i >= 0
}

func (s *Server) lookUp(name string) (Page, bool) {
	if page, ok := s.pages[name]; ok {
		return page, true
	}
	return StockPage(name)
}

func (s *Server) page(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	page, ok := s.lookUp(r.PathValue("name"))
	s.fetched = append(s.fetched, r.PathValue("name"))
	s.mu.Unlock()
	if !ok || page.Status != 0 {
		http.Error(w, "no page", cmp.Or(page.Status, http.StatusNotFound))
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `<!doctype html><html lang="en"><title>%[1]s</title><meta property="article:published_time" content="%s">
<article><h1>%[1]s</h1><h2>Results</h2><p>%[3]s</p><h2>About these notes</h2><p>%s</p></article>`,
		html.EscapeString(page.Title), page.Published, html.EscapeString(strings.Join(page.Facts, " ")), filler)
}

// search plays SearXNG: it returns the pages whose names are in the query.
func (s *Server) search(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("format") != "json" {
		http.Error(w, "forbidden", http.StatusForbidden)
		return
	}
	results := []map[string]string{}
	for word := range strings.FieldsSeq(strings.ToLower(r.FormValue("q"))) {
		if page, ok := StockPage(word); ok {
			results = append(results, map[string]string{"url": s.PageURL(word), "title": page.Title})
		}
	}
	send(w, http.StatusOK, map[string][]map[string]string{"results": results})
}
