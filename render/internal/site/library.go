package site

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"compendium/render/internal/display"
)

type libraryView struct {
	frame
	Entries []libraryEntry
}

type libraryEntry struct {
	*display.Report
	Href, Summary string
	name          string
	page          []byte
}

// Library returns a site with a page for each compendium, keyed by its id, and
// a home page that searches them all.
func Library(reports map[string]*display.Report) (Files, error) {
	view := libraryView{frame: frame{L: display.LabelsFor(""), PageTitle: "Library", SiteSearch: true}}
	for id, r := range reports {
		name := "compendiums/" + id + "/" + homePage
		view.Entries = append(view.Entries, libraryEntry{Report: r, Href: href(homePage, name), Summary: shorten(r.Abstract(), 280), name: name})
	}
	slices.SortFunc(view.Entries, func(a, b libraryEntry) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), cmp.Compare(a.name, b.name))
	})
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range view.Entries {
		group.Go(func() (err error) {
			e := &view.Entries[i]
			e.page, err = execute("report.html", newReportView(e.Report, frame{Root: rootOf(e.name), Trail: []link{{Href: href(e.name, homePage), Text: view.PageTitle}}}))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	home, err := execute("library.html", view)
	if err != nil {
		return nil, err
	}
	files, index := Files{homePage: home}, []searchEntry{}
	for _, e := range view.Entries {
		files[e.name], index = e.page, append(index, e.searchEntries()...)
	}
	err = addAssets(files, index)
	return sign(files), err
}

func (e libraryEntry) searchEntries() []searchEntry {
	index := []searchEntry{{e.Href, e.Title, "", e.Opening.Words()}}
	for _, s := range e.Sections {
		index = append(index, searchEntry{e.Href + "#" + s.Anchor, s.Title, e.Title, s.Account.Words() + " " + strings.Join(s.KeyTerms, ", ")})
		for _, f := range slices.Concat(s.Findings, s.Unconfirmed) {
			words := []string{f.Claim.Words(), f.Implications.Words()}
			for _, q := range f.Quotes {
				if !f.QuoteOnly {
					words = append(words, q.Text)
				}
			}
			index = append(index, searchEntry{e.Href + "#" + f.Anchor, f.Title, e.Title, strings.Join(words, " ")})
		}
	}
	for _, s := range e.Sources {
		index = append(index, searchEntry{e.Href + "#" + s.Anchor, s.Title, e.Title, s.URL + " " + s.Summary.Words()})
	}
	return index
}
