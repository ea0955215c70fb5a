package okf

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"compendium/internal/base/text"
)

// indexFile is an index taken apart into lines, some of which are entries.
type indexFile struct {
	*editor
	bundle  *Bundle
	page    *Page
	lines   []string
	entries []indexEntry
	// listed holds every page that the index links to, and the folders above them.
	listed map[string]bool
	// begin and end are the lines that mark the generated block, or -1.
	begin, end int
}

// indexEntry is a line of the form "* [label](written) - description".
type indexEntry struct {
	line                                int // from 0
	bullet, label, written, description string
	link                                Link
	target                              Target
}

func (b *Bundle) openIndex(page *Page, data []byte) (*indexFile, error) {
	e, err := newEditor(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", page.Path, err)
	}
	x := &indexFile{editor: e, bundle: b, page: page, lines: slices.Collect(strings.Lines(e.content)), listed: make(map[string]bool, len(page.Links))}
	x.begin, x.end = -1, -1
	for n, line := range x.lines {
		if line = strings.TrimSpace(line); line == beginGenerated {
			x.begin = n
		} else if line == endGenerated && x.begin >= 0 {
			x.end = n
			break
		}
	}
	previousLine := 0
	for _, link := range page.Links {
		target := b.Resolve(page.Path, link)
		for name := target.Path; target.Found() && !x.listed[name]; name = folderOf(name) {
			x.listed[name] = true
		}
		if link.Kind == MarkdownLink && link.Line != previousLine && link.Line <= len(x.lines) {
			// The second test also guards against a file edited since it was loaded.
			if entry, ok := parseEntry(x.lines[link.Line-1]); ok && strings.Trim(entry.written, "<>") == link.Target {
				entry.line, entry.link, entry.target = link.Line-1, link, target
				x.entries = append(x.entries, entry)
			}
		}
		previousLine = link.Line
	}
	return x, nil
}

func parseEntry(line string) (e indexEntry, ok bool) {
	line = strings.TrimRight(line, " \t\r\n")
	e.bullet, line, _ = strings.Cut(line, " [")
	if e.bullet != "*" && e.bullet != "-" && e.bullet != "+" {
		return e, false
	}
	// Skip escaped characters, so that "\](" does not end the label.
	end := 0
	for ; end < len(line) && line[end] != ']'; end++ {
		if line[end] == '\\' {
			end++
		}
	}
	if end >= len(line) || !strings.HasPrefix(line[end:], "](") {
		return e, false
	}
	e.label, line = line[:end], line[end+len("]("):]
	if e.written, e.description, ok = strings.Cut(line, ") - "); !ok {
		e.written, ok = strings.CutSuffix(line, ")")
	}
	return e, ok && (!strings.Contains(e.written, " ") || strings.HasPrefix(e.written, "<") && strings.HasSuffix(e.written, ">"))
}

func (x *indexFile) setLine(n int, content string) {
	old := x.lines[n]
	x.lines[n] = content + old[len(strings.TrimRight(old, "\r\n")):]
}

func (x *indexFile) generated(e indexEntry) bool { return x.begin < e.line && e.line < x.end }

// mirrorsOrigin reports whether an entry is a copy of a page's title and description as they were before [Bundle.With] changed them.
func (x *indexFile) mirrorsOrigin(e indexEntry) bool {
	origin := x.bundle.origin
	if origin == nil {
		return false
	}
	was := origin.Resolve(x.page.Path, e.link).Page
	if was == nil || was == e.target.Page {
		return false
	}
	if now := e.target.Page; now != nil && now.Name() == was.Name() && now.IndexDescription() == was.IndexDescription() {
		return false
	}
	return e.repeats(was)
}

// An entry's description begins with one of these if its page is not to be taken as it stands.
const (
	deprecatedMark   = "(Deprecated) "
	contradictedMark = "(Contradicted) "
)

func (p *Page) indexMark() string {
	switch {
	case p.Status == Deprecated:
		return deprecatedMark
	case slices.Contains(p.Keys, ContradictionsKey):
		return contradictedMark
	}
	return ""
}

// IndexDescription is the page's description as an index gives it, marked if the page is deprecated or contradicted.
func (p *Page) IndexDescription() string { return strings.TrimSpace(p.indexMark() + p.Description) }

// unmarked returns an entry's description without its mark, and the mark.
func (e indexEntry) unmarked() (description, mark string) {
	for _, mark := range []string{deprecatedMark, contradictedMark} {
		if rest, ok := strings.CutPrefix(e.description+" ", mark); ok {
			return strings.TrimSpace(rest), mark
		}
	}
	return e.description, ""
}

func (e indexEntry) isMarkedFor(page *Page, options IndexOptions) bool {
	_, mark := e.unmarked()
	return mark == page.indexMark() || mark == "" && options.AllowUnmarked
}

// repeats reports whether the entry gives the page's title and description, however it escapes or marks them.
func (e indexEntry) repeats(page *Page) bool {
	plain := func(s string) string { return text.OneLine(strings.ReplaceAll(s, `\`, "")) }
	description, _ := e.unmarked()
	return plain(e.label) == plain(page.Name()) && slices.Contains([]string{plain(description), plain(e.description)}, plain(page.Description))
}

func (x *indexFile) unlisted(content *folderContent) (pages []*Page, folders []string) {
	return slices.DeleteFunc(slices.Clone(content.concepts), func(p *Page) bool { return x.listed[p.Path] }),
		slices.DeleteFunc(slices.Clone(content.folders), func(folder string) bool { return x.listed[folder] })
}

// DeadEntries returns the entries of indexes that lead nowhere.
func (b *Bundle) DeadEntries() []Problem {
	var problems []Problem
	for _, page := range b.Pages {
		if !IsIndex(page.Path) {
			continue
		}
		if x := b.loadedIndex(page); x != nil {
			for _, e := range x.entries {
				if e.target.Reach == Broken {
					problems = append(problems, deadLink(page, e.link, e.target))
				}
			}
		}
	}
	return problems
}

// loadedIndex is nil for an index that cannot be read, which loading has reported.
func (b *Bundle) loadedIndex(index *Page) *indexFile {
	data, err := b.ReadFile(index.Path)
	if err != nil {
		return nil
	}
	x, _ := b.openIndex(index, data)
	return x
}

// indexProblems leaves entries that lead nowhere to the check of links.
func (b *Bundle) indexProblems(index *Page, content *folderContent) []Problem {
	x := b.loadedIndex(index)
	if x == nil {
		return nil
	}
	var problems, reworded []Problem
	pages, missing := x.unlisted(content)
	for _, page := range pages {
		missing = append(missing, page.Path)
	}
	for _, name := range missing {
		problems = append(problems, index.problem(1, Warning, IndexOutOfStep, "%s is not listed; run: compendium index", name))
	}
	copies := 0
	for _, e := range x.entries {
		to := e.target.Page
		switch {
		case to == nil || !to.IsConcept():
		case x.generated(e):
			if !e.repeats(to) {
				problems = append(problems, index.problem(e.line+1, Warning, IndexOutOfStep, "the entry differs from %s; run: compendium index", to.Path))
			}
		case e.description == "" || to.Description == "":
		case e.repeats(to) || sameWords(e.description, to.Description):
			copies++
		default:
			reworded = append(reworded, index.problem(e.line+1, Warning, IndexOutOfStep,
				"the description differs from that of %s; to replace it, run: compendium index --rewrite", to.Path))
		}
	}
	// If most entries have wording of their own, that is taken to be deliberate, and none is reported.
	if copies >= len(reworded) {
		problems = append(problems, reworded...)
	}
	return problems
}

// sameWords ignores escaping and punctuation, and lets one text be cut short.
func sameWords(a, b string) bool {
	if a == b {
		return true
	}
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsNumber(r) {
				return r
			}
			return -1
		}, s)
	}
	isCutOf := func(short, long string) bool {
		return (strings.HasSuffix(short, "...") || strings.HasSuffix(short, "…")) && strings.HasPrefix(letters(long), letters(short))
	}
	return letters(a) == letters(b) || isCutOf(a, b) || isCutOf(b, a)
}
