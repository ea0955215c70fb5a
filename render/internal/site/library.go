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
	files, index := Files{homePage: home}, []searchEntry{}
	for i, e := range view.Entries {
		files[e.name], index = pages[i], append(index, e.searchEntries()...)
	}
	err = addAssets(files, index)
	return sign(files), err
}

func (e libraryEntry) searchEntries() []searchEntry {
	entries := []searchEntry{{e.Href, e.Title, "", e.Question + " " + e.Opening.Words()}}
	add := func(anchor, title string, words ...string) {
		entries = append(entries, searchEntry{e.Href + "#" + anchor, title, e.Title, strings.TrimSpace(strings.Join(words, " "))})
	}
	addList := func(anchor, title string, items []display.Prose) {
		if len(items) > 0 {
			add(anchor, title, wordsOf(items)...)
		}
	}
	addNotes := func(notes []display.Note) {
		for _, note := range notes {
			add(note.Anchor, note.Heading, note.Words())
		}
	}
	addList("_gaps", e.L.Draft, e.Gaps)
	addList("_questions", e.L.NotFound, e.OpenQuestions)
	addList("_method", e.L.Methodology, e.Methodology)
	addNotes(e.Notes)
	for _, s := range e.Sections {
		add(s.Anchor, s.Title, s.Account.Words())
		for _, f := range slices.Concat(s.Findings, s.Unconfirmed) {
			var words []string
			if !f.QuoteOnly {
				words = append(words, f.Claim.Words())
			}
			if f.ShowsImplications() {
				words = append(words, f.Implications.Words())
			}
			for _, q := range f.Quotes {
				words = append(words, q.Text)
			}
			add(f.Anchor, f.Title, words...)
		}
		if s.HasWorkingNotes() {
			words := append(wordsOf(s.Questions), strings.Join(s.KeyTerms, ", "))
			for _, f := range s.Interpreted() {
				words = append(words, f.Implications.Words())
			}
			add(s.Anchor+"_notes", e.L.WorkingNotes, words...)
		}
		addNotes(s.Notes)
	}
	for _, s := range e.Sources {
		add(s.Anchor, s.Title, s.Details, s.Doubt, s.DOI, s.URL, s.Summary.Words())
		addNotes(s.Notes)
	}
	return entries
}

func wordsOf(items []display.Prose) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = item.Words()
	}
	return words
}
