package okf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a problem fails a check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Code names a kind of problem.
type Code string

// Problems met while reading.
const (
	Unreadable         Code = "unreadable"
	TooComplex         Code = "too_complex"
	Symlink            Code = "symlink"
	InvalidUTF8        Code = "invalid_utf8"
	MissingFrontmatter Code = "missing_frontmatter"
	InvalidFrontmatter Code = "invalid_frontmatter"
	MissingType        Code = "missing_type"
	DuplicateKey       Code = "duplicate_key"
	BadTimestamp       Code = "bad_timestamp"
	BadField           Code = "bad_field"
	MergeConflict      Code = "merge_conflict"
)

// Problems that [Validate] and [Bundle.Lint] add.
const (
	IndexFrontmatter Code = "index_frontmatter"
	IndexNoHeading   Code = "index_no_heading"
	LogHeading       Code = "log_heading"

	BrokenLink         Code = "broken_link"
	BrokenAnchor       Code = "broken_anchor"
	Orphan             Code = "orphan"
	MissingSource      Code = "missing_source"
	UnresolvedSource   Code = "unresolved_source"
	FootnoteNoSource   Code = "footnote_without_source"
	Stale              Code = "stale"
	OutdatedReview     Code = "outdated_review"
	DeprecatedLink     Code = "deprecated_link"
	DuplicateTitle     Code = "duplicate_title"
	IndexOutOfStep     Code = "index_out_of_step"
	LogOrder           Code = "log_order"
	MissingRecommended Code = "missing_recommended"
	// Contradicted is found only by a wiki's rules.
	Contradicted Code = "contradiction"
)

// Problem is something wrong with one file of a bundle.
type Problem struct {
	Path string `json:"path"`
	// Line counts from 1, and is 0 for a problem with the whole file.
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Message  string   `json:"message"`
}

// Place is "path:line", or the path alone.
func (p Problem) Place() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

func (p Problem) Error() string {
	return fmt.Sprintf("%s: [%s] %s", p.Place(), p.Code, p.Message)
}

// SortProblems orders problems by file and line.
func SortProblems(problems []Problem) {
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
}

// Introduced returns the problems in after that were not in before. A problem
// that has only moved to another line is not new.
func Introduced(before, after []Problem) []Problem {
	known := make(map[Problem]int, len(before))
	for _, p := range before {
		p.Line = 0
		known[p]++
	}
	return slices.DeleteFunc(slices.Clone(after), func(p Problem) bool {
		p.Line = 0
		known[p]--
		return known[p] >= 0
	})
}

func (p *Page) problem(line int, severity Severity, code Code, format string, args ...any) Problem {
	return Problem{p.Path, line, severity, code, fmt.Sprintf(format, args...)}
}

// Errors returns the problems that fail a check.
func Errors(problems []Problem) []Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p Problem) bool { return p.Severity != Error })
}

// LintError is a change that was not applied because of these lint errors.
type LintError struct{ Problems []Problem }

func (e *LintError) Error() string {
	lines := []string{"the change was not applied, because of these lint errors:"}
	for _, p := range e.Problems {
		lines = append(lines, "  "+p.Error())
	}
	return strings.Join(lines, "\n")
}

// ContradictionsKey lists, in a page's frontmatter, the contradictions that a wiki has flagged on it.
const ContradictionsKey = "contradictions"
