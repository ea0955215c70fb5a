package okf

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"compendium/internal/base/cores"
	"compendium/internal/base/markdown"
)

// LintOptions adjusts [Bundle.Lint].
type LintOptions struct {
	// Now decides what is stale. The default is the present.
	Now time.Time
	// StrictFrontmatter also asks for the keys that the specification recommends.
	StrictFrontmatter bool
	// StaleAge, if set, also calls a page stale when its content is older than this.
	StaleAge time.Duration
	// StrictOrphans calls a page an orphan even if an index lists it.
	StrictOrphans bool
	// Skip names pages that are not to be judged, such as originals kept verbatim.
	Skip func(path string) bool
	// Rules are further checks.
	Rules []func(*Bundle) []Problem
}

// Lint reports what [Validate] does, and what else makes a bundle hard to use
// or trust. It takes time linear in the number of pages and links.
func (b *Bundle) Lint(options LintOptions) Report { return b.lint(options, true) }

// IntroducedErrors returns the lint errors that the changes given to
// [Bundle.With] would add. It does less work than two calls of [Bundle.Lint].
func (b *Bundle) IntroducedErrors(options LintOptions) []Problem {
	after := Errors(b.lint(options, false).Problems)
	if len(after) == 0 || b.origin == nil {
		return nil
	}
	return Introduced(b.origin.lint(options, false).Problems, after)
}

// lint leaves out the costly checks that only warn, unless thorough.
func (b *Bundle) lint(options LintOptions, thorough bool) Report {
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	pages := b.pagesExcept(options.Skip)
	folders := contentsByFolder(pages)
	linters := make([]linter, runtime.GOMAXPROCS(0))
	var next atomic.Int64
	cores.Each(len(linters), func(n int) {
		l := linter{Bundle: b, LintOptions: options, linked: map[*Page]bool{}, anchors: map[*Page]map[string]bool{}}
		for i := next.Add(1) - 1; i < int64(len(pages)); i = next.Add(1) - 1 {
			l.checkPage(pages[i])
			if thorough && IsIndex(pages[i].Path) {
				l.add(b.indexProblems(pages[i], folders[folderOf(pages[i].Path)])...)
			}
		}
		linters[n] = l
	})
	l := &linters[0]
	l.problems = slices.Concat(b.skipped, l.problems)
	for _, other := range linters[1:] {
		l.add(other.problems...)
		maps.Copy(l.linked, other.linked)
	}
	concepts := slices.DeleteFunc(pages, func(p *Page) bool { return !p.IsConcept() })
	if thorough {
		l.checkOrphans(concepts)
		l.checkTitles(concepts)
		l.checkUnsourced(concepts)
	}
	for _, rule := range options.Rules {
		l.add(rule(b)...)
	}
	return newReport(concepts, l.problems)
}

func (b *Bundle) pagesExcept(skip func(path string) bool) []*Page {
	return slices.DeleteFunc(slices.Clone(b.Pages), func(p *Page) bool { return skip != nil && skip(p.Path) })
}

// linter gathers what one core finds.
type linter struct {
	*Bundle
	LintOptions
	problems []Problem
	linked   map[*Page]bool
	anchors  map[*Page]map[string]bool
}

func (l *linter) add(problems ...Problem) { l.problems = append(l.problems, problems...) }

func (l *linter) checkPage(page *Page) {
	l.add(page.Problems...)
	l.add(reservedFileProblems(page)...)
	l.checkLinks(page)
	if IsLog(page.Path) {
		l.checkLogOrder(page)
	} else if page.IsConcept() {
		l.checkSources(page)
		l.checkLifecycle(page)
		l.checkRecommended(page)
	}
}

func (l *linter) checkLinks(page *Page) {
	isLog, isIndex := IsLog(page.Path), IsIndex(page.Path)
	for _, link := range page.Links {
		target := l.Resolve(page.Path, link)
		if target.Reach == Broken || target.Reach == Outside && !l.existsOutside(target.Path) {
			l.add(deadLink(page, link, target))
		}
		to := target.Page
		if to == nil {
			continue
		}
		if target.Fragment != "" && !l.hasAnchor(to, target.Fragment) {
			l.add(page.problem(link.Line, Warning, BrokenAnchor, "%s has no heading %q", to.Path, "#"+target.Fragment))
		}
		if to == page || isLog {
			continue
		}
		if !isIndex || !l.StrictOrphans {
			l.linked[to] = true
		}
		if to.Status == Deprecated && page.Status != Deprecated && !isIndex && !page.hasTextOf(to) {
			l.add(page.problem(link.Line, Warning, DeprecatedLink, "%s is deprecated", to.Path))
		}
	}
}

// hasTextOf reports whether a wiki's page holds text of the source that another page is made from, and so rightly leads there.
func (p *Page) hasTextOf(other *Page) bool {
	return len(other.Sources) > 0 && slices.ContainsFunc(p.Sources, func(s Source) bool { return s.ID == other.Sources[0].ID && s.Resource == "/sources/"+s.ID+".md" })
}

// existsOutside allows a bundle inside a repository to point at the code around it.
func (b *Bundle) existsOutside(name string) bool {
	_, err := os.Lstat(filepath.Join(b.Dir, name))
	return err == nil
}

func deadLink(page *Page, link Link, target Target) Problem {
	severity, code, cause := Error, BrokenLink, "does not exist"
	if link.Kind == SourceLink {
		code = UnresolvedSource
	}
	if target.Reach == Outside {
		severity, cause = Warning, "is outside the bundle, and not there"
	}
	if IsLog(page.Path) {
		severity = Warning // a log tells of pages that have since gone
	}
	return page.problem(link.Line, severity, code, "%q %s", link.Target, cause)
}

// hasAnchor also accepts a heading's own text, which is what a wikilink gives.
func (l *linter) hasAnchor(page *Page, fragment string) bool {
	anchors := l.anchors[page]
	if anchors == nil {
		anchors = map[string]bool{"top": true}
		for _, h := range page.Headings {
			anchors[h.Anchor] = true
		}
		for _, id := range page.Anchors {
			anchors[id] = true
		}
		l.anchors[page] = anchors
	}
	// "^id" is a block reference and ":~:text=" a text fragment.
	return anchors[fragment] || anchors[markdown.Anchor(fragment)] || fragment[0] == '^' || strings.HasPrefix(fragment, ":~:")
}

func (l *linter) checkLogOrder(log *Page) {
	previous := ""
	for _, h := range log.Headings {
		if h.Level != 2 || !isDate(h.Text) {
			continue
		}
		if previous != "" && h.Text > previous {
			l.add(log.problem(h.Line, Warning, LogOrder, "%s comes after %s; a log runs newest first", h.Text, previous))
		}
		previous = h.Text
	}
}

func (l *linter) checkSources(page *Page) {
	known := map[string]bool{}
	for _, source := range page.Sources {
		known[strings.ToLower(source.ID)] = true
		if source.Resource == "" {
			l.add(page.problem(source.Line, Error, MissingSource, `an entry of "sources" has no "resource"`))
		}
	}
	for _, note := range page.Footnotes {
		if label := strings.ToLower(note.Label); !known[label] {
			known[label] = true // say it once
			l.add(page.problem(note.Line, Warning, FootnoteNoSource, `no entry of "sources" has the id %q`, note.Label))
		}
	}
}

func (l *linter) checkLifecycle(page *Page) {
	if page.Stale(l.Now) && page.Status != Deprecated {
		l.add(page.problem(1, Warning, Stale, "stale since %s", page.StaleAfter.Format(time.DateOnly)))
	} else if at := page.Generated.At; l.StaleAge > 0 && !at.IsZero() && l.Now.Sub(at) > l.StaleAge && page.Status != Deprecated {
		l.add(page.problem(1, Warning, Stale, "unchanged since %s", at.Format(time.DateOnly)))
	}
	for _, review := range page.Reviews.Outdated() {
		l.add(page.problem(1, Warning, OutdatedReview, `the text has changed since %.60s reviewed it, so that review does not count; after a new review, set its "at" to the present time`, review.By))
	}
	if !slices.Contains([]string{Draft, Stable, Deprecated}, page.Lifecycle()) {
		l.add(page.problem(1, Warning, BadField, "status %.60q is not draft, stable or deprecated", page.Status))
	}
}

func (l *linter) checkRecommended(page *Page) {
	if !l.StrictFrontmatter {
		return
	}
	want := func(present bool, severity Severity, key string) {
		if !present {
			l.add(page.problem(1, severity, MissingRecommended, "the frontmatter has no %q", key))
		}
	}
	want(page.Title != "", Error, "title")
	want(page.Description != "", Error, "description")
	want(slices.Contains(page.Keys, "tags"), Warning, "tags")
	want(page.Generated != Event{}, Warning, "generated")
}

func (l *linter) checkOrphans(concepts []*Page) {
	for _, page := range concepts {
		if !l.linked[page] && page.Status != Deprecated && len(concepts) > 1 {
			l.add(page.problem(1, Warning, Orphan, "no other page links here"))
		}
	}
}

// checkTitles compares pages of one type in neighbouring folders: two reports
// in a library may each have a "Background".
func (l *linter) checkTitles(concepts []*Page) {
	type identity struct{ title, kind, resource, neighbourhood string }
	first := make(map[identity]*Page, len(concepts))
	for _, page := range concepts {
		if page.Title == "" || page.Status == Deprecated {
			continue
		}
		id := identity{nameKey(page.Title), page.Type, page.Resource, folderOf(folderOf(page.Path))}
		if other := first[id]; other != nil {
			l.add(page.problem(1, Warning, DuplicateTitle, "%s has the same title", other.Path))
		} else {
			first[id] = page
		}
	}
}

// checkUnsourced asks for sources where the bundle's own habit is to give them.
func (l *linter) checkUnsourced(concepts []*Page) {
	balance := map[string]int{} // by type: pages with sources less those without
	for _, page := range concepts {
		if len(page.Sources) > 0 {
			balance[page.Type]++
		} else {
			balance[page.Type]--
		}
	}
	for _, page := range concepts {
		if len(page.Sources) == 0 && page.Resource == "" && page.Status != Deprecated && balance[page.Type] > 0 {
			l.add(page.problem(1, Warning, MissingSource, `no "sources", though most pages of its type have them`))
		}
	}
}
