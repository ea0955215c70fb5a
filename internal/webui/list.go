package webui

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"compendium/okf"
	"compendium/render/okfreport"
)

const (
	reportsPerPage = 20
	mostOpen       = 5
)

// lists are what the home page shows of the folder, below its form.
type lists struct {
	// Open is what is at work or waits for somebody. LongOpen is the older of that, which is folded away.
	Open, LongOpen, Reports, Wikis []entry
	Total                          int
	// Newer and Older are page numbers, or 0.
	Newer, Older int
	// Removed is what can be put back, and JustRemoved the id of what this visit follows the removal of.
	Removed     []removed
	JustRemoved string
}

// entry is a line in the home page's lists. A wiki's has no work.
type entry struct {
	work
	Href, Description string
	// Place is the folder that it is in, unless that is the top one.
	Place    string
	At       time.Time
	Label    label
	Findings int
}

func (s *Server) listsOf(found contents, form url.Values) lists {
	view := lists{Removed: s.folder.removed(), JustRemoved: form.Get("removed")}
	for _, w := range s.works(found) {
		if w.isOpen() {
			view.Open = append(view.Open, s.entryOf(w))
		} else {
			view.Reports = append(view.Reports, s.entryOf(w))
		}
	}
	for _, list := range [][]entry{view.Open, view.Reports} {
		slices.SortFunc(list, func(a, b entry) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Href, b.Href)) })
	}
	page, _ := strconv.Atoi(form.Get("page"))
	view.Total = len(view.Reports)
	view.Reports, view.Newer, view.Older = pageOf(view.Reports, page, reportsPerPage)
	for _, list := range [][]entry{view.Open, view.Reports} {
		for i := range list {
			list[i].Title, list[i].Description = s.titleOf(list[i].work)
		}
	}
	view.Open, view.LongOpen = view.Open[:min(len(view.Open), mostOpen)], view.Open[min(len(view.Open), mostOpen):]
	for _, name := range found.wikis {
		view.Wikis = append(view.Wikis, entry{Href: s.href("page", path.Join(name, okf.IndexName)), work: work{Title: s.wikiTitle(name)}})
	}
	return view
}

// pageOf returns the nearest page of a list, and the numbers of the pages on either side or else 0.
func pageOf[T any](all []T, page, size int) (shown []T, before, after int) {
	page = min(max(page, 1), max(len(all)-1, 0)/size+1)
	if shown = all[(page-1)*size:]; len(shown) > size {
		return shown[:size], page - 1, page + 1
	}
	return shown, page - 1, 0
}

// entryOf reads no report, since there may be hundreds.
func (s *Server) entryOf(w work) entry {
	run := w.latest()
	line := entry{work: w, Href: s.hrefOf(w), Place: placeOf(cmp.Or(w.report(), run.Name)), At: run.Started}
	if info, err := os.Lstat(s.folder.join(path.Join(w.report(), okfreport.RootPage))); err == nil && !w.isOpen() {
		line.At = info.ModTime()
	}
	if run.unreadable {
		line.Label = label{"Cannot be read", "caution"}
	} else if w.isOpen() || run.Name != "" && !run.Finished {
		line.Label = labelOf(run.Listing)
	}
	if run.Published != nil && w.Kind() == "Report" && run.refreshes == "" {
		line.Findings = run.Published.Tally.Verified + run.Published.Tally.Unverified + run.Published.Tally.Quoted
	}
	return line
}

// titleOf falls back on the name of its files. Opening the work says what is wrong with it.
func (s *Server) titleOf(w work) (title, description string) {
	var summary okfreport.Summary
	if len(w.reports) > 0 {
		page, _ := okf.ReadFile(s.folder.join(w.report()), okfreport.RootPage)
		summary, _ = okfreport.Summarize(page)
	}
	if published := w.latest().Published; published != nil && published.Tally.Quoted > 0 {
		summary.Description = "" // with no model, it only tells of the method
	}
	return cmp.Or(s.givenTitle(w.Name), summary.Title, w.latest().Request.Topic, path.Base(w.Name)), summary.Description
}

func placeOf(name string) string {
	switch dir := path.Dir(name); dir {
	case ".", runsName:
		return ""
	case "compendiums":
		return "the library"
	default:
		return strings.TrimSuffix(dir, "/compendiums")
	}
}
