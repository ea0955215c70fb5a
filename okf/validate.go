package okf

import (
	"path"
	"slices"
	"strings"
	"time"
)

// Report is the outcome of a check.
type Report struct {
	// Concepts counts the pages that are neither indexes nor logs.
	Concepts int       `json:"concepts"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Problems []Problem `json:"problems"`
}

func newReport(pages []*Page, problems []Problem) Report {
	SortProblems(problems)
	r := Report{Problems: append([]Problem{}, problems...), Errors: len(Errors(problems))}
	r.Warnings = len(problems) - r.Errors
	for _, page := range pages {
		if page.IsConcept() {
			r.Concepts++
		}
	}
	return r
}

// Validate checks the bundle in dir against the specification's three rules of
// conformance and nothing else. The bundle conforms if there are no errors.
func Validate(dir string) (Report, error) {
	files, problems, err := List(dir)
	if err != nil {
		return Report{}, err
	}
	files = MarkdownFiles(files)
	pages := make([]*Page, len(files))
	err = ReadEach(dir, files, func(i int, doc *Document) {
		// An index needs only one heading, and the rest of it may run to megabytes.
		if first, _, _ := strings.Cut(strings.TrimLeft(doc.Body, "\n"), "\n"); IsIndex(doc.Path) && strings.HasPrefix(first, "# ") {
			doc.Body = first
		}
		if IsReserved(doc.Path) {
			pages[i] = doc.Page()
		} else {
			pages[i] = &Page{Path: doc.Path, Problems: doc.Problems} // no rule looks at a concept's body
		}
	})
	if err != nil {
		return Report{}, err
	}
	rules := []Code{Unreadable, InvalidUTF8, MissingFrontmatter, InvalidFrontmatter, MissingType}
	for _, page := range pages {
		for _, p := range page.Problems {
			if slices.Contains(rules, p.Code) {
				problems = append(problems, p)
			}
		}
		problems = append(problems, reservedFileProblems(page)...)
	}
	return newReport(pages, problems), nil
}

// reservedFileProblems checks the structure of an index or a log.
func reservedFileProblems(page *Page) []Problem {
	var problems []Problem
	switch {
	case page.unreadable():
	case IsIndex(page.Path):
		if len(page.Keys) > 0 && path.Dir(page.Path) != "." {
			problems = append(problems, page.problem(1, Error, IndexFrontmatter, "only the root index may have frontmatter"))
		} else if slices.ContainsFunc(page.Keys, func(key string) bool { return key != "okf_version" }) {
			problems = append(problems, page.problem(1, Warning, IndexFrontmatter, `the root index should have no key but "okf_version"`))
		}
		if len(page.Headings) == 0 {
			problems = append(problems, page.problem(1, Error, IndexNoHeading, "an index lists its entries under a heading"))
		}
	case IsLog(page.Path):
		for _, h := range page.Headings {
			if h.Level == 2 && !isDate(h.Text) {
				problems = append(problems, page.problem(h.Line, Error, LogHeading, "%.60q is not a date such as 2026-06-30", h.Text))
			}
		}
	}
	return problems
}

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}
