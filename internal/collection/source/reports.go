package source

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"compendium/okf"
	"compendium/render/okfreport"
)

var errEarlierReport = unreadable("an earlier report; name it in --sources to use it")

// skipReports keeps research from citing its own earlier output as evidence. A
// report is read only if the user meant it: by naming it, its library, or a
// folder that holds no other document. The entries have been read.
func (l *listing) skipReports() {
	fronts := map[string]*entry{} // the first page of each report that is a folder
	for _, e := range l.entries {
		if name := filepath.Base(e.path); e.IsReport && (name == okfreport.RootPage || name == "index.html") {
			fronts[filepath.Dir(e.path)] = e
		}
	}
	frontOf, hasOthers := map[*entry]*entry{}, map[string]bool{}
	for _, e := range l.entries {
		if e.path == "" || e.err != nil {
			continue
		}
		for dir := range upFrom(e.path) {
			// A site's pages each carry the mark, so a copy of one does not taint the folder that it was put in.
			if front := fronts[dir]; front != nil && (e.IsReport || front.IsOKF) {
				frontOf[e], e.IsReport = front, true
			}
		}
		for dir := range upFrom(e.path) {
			hasOthers[dir] = hasOthers[dir] || !e.IsReport && !e.passedOver
		}
	}
	isMeant := func(name string) bool {
		return l.roots[name] && !hasOthers[name] || filepath.Base(name) == "compendiums" && l.roots[filepath.Dir(name)]
	}
	for _, e := range l.entries {
		if e.IsReport && !slices.ContainsFunc(slices.Collect(upFrom(e.path)), isMeant) {
			e.err = errEarlierReport
			e.passedOver = frontOf[e] != nil && frontOf[e] != e // one notice for a report, not one for each page
		}
	}
}

// isRunsOutput reports a plan, a list of columns, or a report or its sources as data, beside the run that wrote it. These carry no mark of their own.
func isRunsOutput(file string) bool {
	return slices.ContainsFunc([]string{".yaml", ".columns.yaml", ".xml", ".bib", ".csl.json"}, func(extension string) bool {
		base, ok := strings.CutSuffix(file, extension)
		return ok && okf.StampOf(base+".research.json").Size > 0
	})
}

// upFrom yields name and each folder above it.
func upFrom(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := name; yield(name) && name != filepath.Dir(name); {
			name = filepath.Dir(name)
		}
	}
}
