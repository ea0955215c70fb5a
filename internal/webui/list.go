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

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/okf"
	"compendium/render"
	"compendium/render/okfreport"
)

const (
	reportsPerPage = 20
	mostOpen       = 5
)

// lists are what the home page shows of the folder, below its form.
type lists struct {
	// Open are the runs that are at work or wait for somebody. LongOpen are the older ones, which are folded away.
	Open, LongOpen, Reports, Wikis []entry
	Total                          int
	// Newer and Older are page numbers, or 0.
	Newer, Older int
}

// entry is a line in the home page's lists.
type entry struct {
	Href, Title, Description string
	// Place is the folder that it is in, unless that is the top one.
	Place    string
	At       time.Time
	Label    label
	Findings int

	bundle string
}

func (s *Server) listsOf(found contents, form url.Values) (view lists) {
	view.Open, view.Reports = s.entries(found)
	if len(view.Open) > mostOpen {
		view.Open, view.LongOpen = view.Open[:mostOpen], view.Open[mostOpen:]
	}
	page, _ := strconv.Atoi(form.Get("page"))
	view.Total = len(view.Reports)
	page = min(max(page, 1), max(view.Total-1, 0)/reportsPerPage+1)
	view.Newer, view.Reports = page-1, view.Reports[(page-1)*reportsPerPage:]
	if len(view.Reports) > reportsPerPage {
		view.Older, view.Reports = page+1, view.Reports[:reportsPerPage]
	}
	for i := range view.Reports {
		if report := &view.Reports[i]; report.bundle != "" {
			summary := s.summary(report.bundle)
			report.Title, report.Description = summary.Title, summary.Description
		}
	}
	for _, name := range found.wikis {
		view.Wikis = append(view.Wikis, entry{Href: s.href("page", path.Join(name, okf.IndexName)), Title: s.wikiTitle(name)})
	}
	return view
}

// entries lists the folder, newest first. It reads no trace and no report, since there may be hundreds.
func (s *Server) entries(found contents) (open, reports []entry) {
	byBundle := map[string]*entry{}
	for _, name := range found.reports {
		report := &entry{Href: s.href("report", name), Place: placeOf(name), bundle: name}
		if info, err := os.Lstat(s.folder.join(path.Join(name, okfreport.RootPage))); err == nil {
			report.At = info.ModTime()
		}
		byBundle[name] = report
	}
	for _, name := range found.runs {
		run, readable := compendium.Glance(s.folder.join(name + journal.StateSuffix))
		run = withJob(run, s.jobs.isTaken(name))
		line := entry{Href: s.href("run", name), Title: cmp.Or(run.Request.Topic, path.Base(name)), Place: placeOf(name), At: run.Started, Label: labelOf(run)}
		task, report := run.Request.Task, byBundle[render.OKF.Path(name)]
		if task == contracts.TaskResearch && run.Published != nil {
			if report == nil {
				report = &entry{Href: s.href("report", name+journal.StateSuffix), Title: line.Title, Place: line.Place, At: line.At}
				byBundle[name] = report
			}
			if report.Findings = run.Published.Tally.Verified + run.Published.Tally.Unverified + run.Published.Tally.Quoted; run.Published.Draft {
				report.Label = label{"Draft", "caution"}
			}
		}
		switch {
		case !readable:
			line.Label = label{"Cannot be read", "caution"}
		case task == contracts.TaskPlan && run.Finished && !slices.Contains(found.runs, researchOf(name)) && !s.jobs.isTaken(researchOf(name)):
		case run.Finished || report != nil && !run.Working && !run.Stops.Mendable():
			continue
		}
		open = append(open, line)
	}
	for _, j := range s.jobs.underWay() {
		if !slices.Contains(found.runs, j.name) {
			open = append(open, entry{Href: s.href("run", j.name), Title: j.topic, At: time.Now(), Label: label{"Starting", "busy"}})
		}
	}
	for _, report := range byBundle {
		reports = append(reports, *report)
	}
	for _, list := range [][]entry{open, reports} {
		slices.SortFunc(list, func(a, b entry) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Href, b.Href)) })
	}
	return open, reports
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

// summary falls back on the folder's name. Opening the report says what is wrong with it.
func (s *Server) summary(bundle string) okfreport.Summary {
	page, _ := okf.ReadFile(s.folder.join(bundle), okfreport.RootPage)
	summary, _ := okfreport.Summarize(page)
	summary.Title = cmp.Or(summary.Title, path.Base(bundle))
	return summary
}
