package okf

import (
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// Section is a heading and everything up to the next of its level or above.
type Section struct {
	Heading
	EndLine int `json:"end_line"`
	// Words includes subsections.
	Words int `json:"words"`
	// Markdown is the section as written, with its heading.
	Markdown string `json:"-"`
}

// Sections returns the document's outline.
func (d *Document) Sections() []Section {
	headings := markdown.Scan([]byte(d.Body)).Headings
	slices.SortStableFunc(headings, func(a, b markdown.Heading) int { return a.Offset - b.Offset }) // footnotes come last in the tree
	sections := make([]Section, len(headings))
	for i, h := range headings {
		end := len(d.Body)
		if n := slices.IndexFunc(headings[i+1:], func(next markdown.Heading) bool { return next.Level <= h.Level }); n >= 0 {
			end = headings[i+1+n].Offset
		}
		content, line := strings.TrimRight(d.Body[h.Offset:end], " \t\n"), d.BodyLine-1+h.Line
		sections[i] = Section{Heading{h.Level, h.Text, h.Anchor, line}, line + strings.Count(content, "\n"), text.CountWords(content), content + "\n"}
	}
	return sections
}

// Section finds a section by its anchor, or by its heading in any case.
func (d *Document) Section(name string) (Section, bool) {
	anchor := markdown.Anchor(strings.TrimSpace(strings.TrimLeft(name, "#")))
	for _, section := range d.Sections() {
		if section.Anchor == anchor {
			return section, true
		}
	}
	return Section{}, false
}
