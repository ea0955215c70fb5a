package webui

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"compendium"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/render"
)

// work is what a person takes for one thing: a run with its plan, its refreshes and the copies of its report.
// It has at least one run or one report.
type work struct {
	// Name is that of its main run or, if it has none, of its report without the extension.
	Name string
	// Title is the one that a person gave it, if any.
	Title string
	// runs are in the order in which they began.
	runs    []namedRun
	reports []string
}

type namedRun struct {
	compendium.Listing
	Name       string
	unreadable bool
	// refreshes is the name of the report that it brings up to date, if it does.
	refreshes string
}

// runsIn reads no trace, since there may be hundreds. A run that is only starting has no files yet.
func (s *Server) runsIn(found contents) (runs []namedRun) {
	for _, name := range found.runs {
		listing, ok := compendium.Glance(s.output(name))
		run := namedRun{Listing: withJob(listing, s.jobs.isTaken(name)), Name: name, unreadable: !ok}
		if refresh := run.Request.Refresh; refresh != nil {
			run.refreshes = path.Join(path.Dir(name), refresh.Bundle)
		}
		runs = append(runs, run)
	}
	for _, j := range s.jobs.underWay() {
		if !slices.Contains(found.runs, j.name) {
			starting := compendium.Listing{Request: contracts.Request{Topic: j.topic}, Started: time.Now(), Working: true}
			runs = append(runs, namedRun{Listing: starting, Name: j.name, refreshes: j.refreshes})
		}
	}
	// A start is saved to the second. Within one, a plan comes first, a refresh last, and a numbered name after the plain one.
	turn := map[contracts.Task]int{contracts.TaskPlan: -1, contracts.TaskRefresh: 1}
	slices.SortStableFunc(runs, func(a, b namedRun) int {
		return cmp.Or(a.Started.Compare(b.Started), turn[a.Request.Task]-turn[b.Request.Task], len(a.Name)-len(b.Name))
	})
	return runs
}

// works groups the folder's runs and reports. A library's entry belongs to the last run that published it.
func (s *Server) works(found contents) map[string]work {
	all, publishers, runs := map[string]work{}, map[string]string{}, s.runsIn(found)
	for _, run := range runs {
		if run.Published != nil && run.Published.LibraryEntry != "" {
			entry, _ := within(s.folder.dir, journal.Base(s.folder.join(run.Name)).Resolve(run.Published.LibraryEntry)) // one elsewhere is not listed
			publishers[entry] = run.Name
		}
	}
	add := func(name string, runs []namedRun, reports ...string) {
		all[name] = work{Name: name, runs: append(all[name].runs, runs...), reports: append(all[name].reports, reports...)}
	}
	ownerOf := func(report string) string {
		return cmp.Or(publishers[report], strings.TrimSuffix(report, render.OKF.Path("")))
	}
	for _, run := range runs {
		name := run.Name
		if slices.Contains(found.reports, run.refreshes) {
			name = ownerOf(run.refreshes)
		} else if run.Request.Task == contracts.TaskPlan {
			name = researchOf(name)
		}
		add(name, []namedRun{run})
	}
	for _, report := range found.reports {
		add(ownerOf(report), nil, report)
	}
	return all
}

// workOf returns the work that has this name, or a run or a report of this name. It is nil if the list has none.
func (s *Server) workOf(name string) *work {
	name = strings.TrimSuffix(name, journal.StateSuffix)
	for _, w := range s.works(s.folder.scan()) {
		if w.Name == name || slices.Contains(w.reports, name) || slices.ContainsFunc(w.runs, func(run namedRun) bool { return run.Name == name }) {
			w.Title = s.givenTitle(w.Name)
			return &w
		}
	}
	return nil
}

// titleFile is beside the work's own files, so that a new name changes nothing that was checked.
func titleFile(name string) string { return path.Join(path.Dir(name), "."+path.Base(name)+".title") }

func (s *Server) givenTitle(name string) string {
	file := s.folder.join(titleFile(name))
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	title, _ := os.ReadFile(file) // then it goes by its first title
	return string(title)
}

// latest is empty for a report that has no run here.
func (w work) latest() namedRun {
	if len(w.runs) == 0 {
		return namedRun{}
	}
	return w.runs[len(w.runs)-1]
}

// Logs are the runs of the research and of each refresh, oldest first.
func (w work) Logs() []namedRun {
	return slices.DeleteFunc(slices.Clone(w.runs), func(run namedRun) bool { return run.Request.Task == contracts.TaskPlan })
}

// Kind says which of the jobs it is.
func (w work) Kind() string {
	kinds := map[contracts.Task]string{contracts.TaskPlan: "Plan", contracts.TaskAsk: "Answer", contracts.TaskReview: "Review", contracts.TaskCheck: "Check"}
	return cmp.Or(kinds[w.latest().Request.Task], "Report")
}

// report is the name of the copy that is shown, or "". Of a report that is in a library too, the entry is the one that is kept up.
func (w work) report() string {
	own, run := render.OKF.Path(w.Name), w.latest()
	switch i := slices.IndexFunc(w.reports, func(name string) bool { return (name != own) == (w.Kind() == "Report") }); {
	case len(w.reports) > 0:
		return w.reports[max(i, 0)]
	case run.Published != nil && run.Request.Task.MakesNewReport():
		return run.Name + journal.StateSuffix
	}
	return ""
}

// isOpen reports whether it is at work, or waits for somebody with nothing new to read.
func (w work) isOpen() bool {
	run := w.latest()
	return run.Working || run.unreadable || w.report() == "" || run.Published == nil && run.Stops.Mendable()
}

// CanStop reports whether a command or an agent is working on it.
func (w work) CanStop() bool {
	run := w.latest()
	return run.Working || run.Stops.Has(contracts.StopAwaiting) && !run.Stops.Has(contracts.StopByUser)
}

func (s *Server) hrefOf(w work) string {
	if w.isOpen() {
		return s.href("run", w.latest().Name)
	}
	return s.href("report", w.report())
}
