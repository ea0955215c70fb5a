package wiki

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"compendium/internal/wiki/blocks"
	"compendium/okf"
)

// Status is a wiki's size and health.
type Status struct {
	Dir   string         `json:"dir"`
	Tier  Tier           `json:"tier,omitempty"`
	Pages int            `json:"pages"`
	Types map[string]int `json:"types"`
	// Originals counts the files in raw/.
	Originals int `json:"originals"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	// Problems counts lint's findings by code.
	Problems map[okf.Code]int `json:"problems"`
	// Contradicted are the pages that are flagged.
	Contradicted []string `json:"contradicted"`
	LastChange   string   `json:"last_change,omitempty"`
	Git          bool     `json:"git"`
	Uncommitted  []string `json:"uncommitted"`
	Notes        []string `json:"notes,omitempty"`
}

// Status finishes a change that was interrupted, if there is one, and reports
// on the wiki.
func (w *Wiki) Status(ctx context.Context) (Status, error) {
	s := Status{Dir: w.Dir, Types: map[string]int{}, Problems: map[okf.Code]int{}, Contradicted: []string{}}
	var err error
	if s.Notes, err = w.Recover(ctx); err != nil {
		return s, err
	}
	bundle, err := okf.LoadCached(w.Dir)
	if err != nil {
		return s, err
	}
	isOriginal := Originals(bundle)
	for _, file := range bundle.Files {
		if isOriginal(file.Path) {
			s.Originals++
		} else if page := bundle.Page(file.Path); okf.IsMarkdown(file.Path) && page.IsConcept() {
			s.Pages++
			s.Types[cmp.Or(page.Type, "untyped")]++
		}
	}
	report := Lint(bundle, okf.LintOptions{})
	s.Errors, s.Warnings = report.Errors, report.Warnings
	for _, p := range report.Problems {
		if s.Problems[p.Code]++; p.Code == Contradicted {
			s.Contradicted = append(s.Contradicted, p.Path)
		}
	}
	if log, err := bundle.Read(okf.LogName); err == nil {
		s.LastChange = newestEntry(log.Body)
	}
	status, err := w.store().Uncommitted(ctx)
	if s.Git, s.Uncommitted = err == nil, append([]string{}, slices.Sorted(maps.Keys(status))...); err != nil {
		s.Notes = append(s.Notes, "changes are not committed: "+err.Error())
	}
	return s, nil
}

func newestEntry(log string) string {
	day := ""
	for line := range strings.Lines(log) {
		if date, ok := strings.CutPrefix(line, "## "); ok {
			day = strings.TrimSpace(date) + " "
		} else if strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "- ") {
			return day + blocks.Block{Text: line}.Plain()
		}
	}
	return ""
}
