package site

import (
	"cmp"
	"slices"
	"strings"

	"compendium/internal/base/cores"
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
	display.LinkLibrary(reports)
	pages, err := cores.Map(0, view.Entries, func(e libraryEntry) ([]byte, error) {
		return execute("report.html", newReportView(e.Report, frame{Root: rootOf(e.name), Trail: []link{{Href: href(e.name, homePage), Text: view.PageTitle}}}))
	})
	if err != nil {
		return nil, err
	}
	home, err := execute("library.html", view)
	if err != nil {
		return nil, err
	}
	entries := make([][]searchEntry, len(pages))
	cores.Each(len(pages), func(i int) { entries[i] = entriesIn(pages[i], view.Entries[i].Href, view.Entries[i].Title) })
	files, index := Files{homePage: home}, []searchEntry{}
	for i, e := range view.Entries {
		files[e.name], index = pages[i], append(index, entries[i]...)
	}
	err = addAssets(files, index)
	return sign(files), err
}
