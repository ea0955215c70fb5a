package search

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/okf"
)

// Limits and defaults of a query.
const (
	DefaultLimit  = 10
	MaxQueryBytes = 4096
)

// ErrInvalid marks a query or option that cannot be used as given.
var ErrInvalid = errors.New("invalid request")

func invalid(format string, args ...any) error {
	return invalidError(fmt.Sprintf(format, args...))
}

type invalidError string

func (e invalidError) Error() string { return string(e) }
func (invalidError) Unwrap() error   { return ErrInvalid }

// Query is a search. Its text is words, of which a page needs any, and "quoted
// phrases", of which it needs all. No other character is an operator.
type Query struct {
	Text string
	Filter
	// Limit is [DefaultLimit] if 0. Offset skips that many hits.
	Limit, Offset int
}

// Filter narrows a search. A page needs all of Tags, and any one value of each
// other field that is set. Case matters only in paths.
type Filter struct {
	Types []string `json:"types,omitempty" jsonschema:"only pages of one of these types"`
	Tags  []string `json:"tags,omitempty" jsonschema:"only pages with all of these tags"`
	// Paths are folders, ids or patterns such as "tables/*_2026".
	Paths    []string `json:"paths,omitempty" jsonschema:"only pages under one of these folders or matching one of these glob patterns"`
	Statuses []string `json:"statuses,omitempty" jsonschema:"only pages with one of these statuses: draft, stable, deprecated"`
	Trust    []string `json:"trust,omitempty" jsonschema:"only pages in one of these tiers: unverified, machine-confirmed, human-reviewed"`
}

func (q Query) check() error {
	switch {
	case strings.TrimSpace(q.Text) == "":
		return invalid("the query is empty")
	case len(q.Text) > MaxQueryBytes:
		return invalid("the query is longer than %d bytes", MaxQueryBytes)
	case min(q.Limit, q.Offset) < 0 || max(q.Limit, q.Offset) > okf.MaxFiles:
		return invalid("the limit and the offset must be from 0 to %d", okf.MaxFiles)
	}
	for _, tier := range q.Trust {
		if !hasFolded([]string{string(okf.Unverified), string(okf.MachineConfirmed), string(okf.HumanReviewed)}, tier) {
			return invalid("%q is not a trust tier: use %s, %s or %s", tier, okf.Unverified, okf.MachineConfirmed, okf.HumanReviewed)
		}
	}
	return nil
}

// checkStatuses refuses a status that is neither one of OKF's nor some page's own.
func (f *Filter) checkStatuses(views []view) error {
	known := []string{okf.Draft, okf.Stable, okf.Deprecated}
	for _, status := range f.Statuses {
		if own := (Filter{Statuses: []string{status}}); !hasFolded(known, status) && !own.admitsAny(views) {
			return invalid("%q is not a status: use %s, %s or %s", status, okf.Draft, okf.Stable, okf.Deprecated)
		}
	}
	return nil
}

// checkAdmitsAny refuses a type, tag or path that no page has, and offers those near it.
func (f *Filter) checkAdmitsAny(views []view) error {
	offer := func(typed []string, valuesOf func(*entry) []string) string {
		values := map[string]bool{}
		for page := range livePages(views) {
			for _, value := range valuesOf(page) {
				values[value] = true
			}
		}
		return text.DidYouMean(text.Near(typed[0], slices.Sorted(maps.Keys(values)))...)
	}
	if own := (Filter{Types: f.Types}); len(f.Types) > 0 && !own.admitsAny(views) {
		return invalid("no page has the type %q%s", f.Types[0], offer(f.Types, func(page *entry) []string { return []string{page.Type} }))
	}
	for _, tag := range f.Tags {
		if own := (Filter{Tags: []string{tag}}); !own.admitsAny(views) {
			return invalid("no page has the tag %q%s", tag, offer(own.Tags, func(page *entry) []string { return page.Tags }))
		}
	}
	if own := (Filter{Paths: f.Paths}); len(f.Paths) > 0 && !own.admitsAny(views) {
		return invalid("no page is under %q%s", f.Paths[0], offer(f.Paths, func(page *entry) []string { return []string{path.Dir(page.Path)} }))
	}
	return nil
}

func (f *Filter) admitsAny(views []view) bool {
	for page := range livePages(views) {
		if f.admits(page) {
			return true
		}
	}
	return false
}

func (f *Filter) admits(page *entry) bool {
	allows := func(values []string, value string) bool { return len(values) == 0 || hasFolded(values, value) }
	return allows(f.Types, page.Type) && allows(f.Statuses, page.Status) && allows(f.Trust, string(page.Trust)) &&
		!slices.ContainsFunc(f.Tags, func(tag string) bool { return !hasFolded(page.Tags, tag) }) &&
		(len(f.Paths) == 0 || slices.ContainsFunc(f.Paths, func(pattern string) bool { return matchesPath(pattern, page.Path) }))
}

func hasFolded(values []string, value string) bool {
	return slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, value) })
}

func matchesPath(pattern, name string) bool {
	pattern = okf.ID(path.Clean(strings.TrimLeft(pattern, "/")))
	for name = okf.ID(name); name != "."; name = path.Dir(name) {
		if matched, _ := path.Match(pattern, name); matched || pattern == name { // a malformed pattern is a plain name
			return true
		}
	}
	return pattern == "."
}
