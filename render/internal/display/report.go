// Package display prepares a compendium for people to read. HTML and PDF both
// draw on it, so they say the same things.
package display

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"compendium/contracts"
	"compendium/internal/text"
	"compendium/render/internal/model"
)

// Prose is text to show either literally or as Markdown.
type Prose struct {
	Text  string
	Plain bool
	page  page
}

// Note is what a person added to a page, under a heading of their own.
type Note struct {
	Heading string
	Prose
}

// Words is the prose on one line, without markup.
func (p Prose) Words() string { return model.Words(p.Text, p.Plain) }

// Report is a compendium with its cross-references resolved.
type Report struct {
	*contracts.Compendium
	L                                *Labels
	Overview                         Prose
	Methodology, OpenQuestions, Gaps []Prose
	Sections                         []*Section
	Sources                          []*Source
	Notes                            []Note
	// Question is the topic, unless the title already says it.
	Question string
	Stats    []Stat
	// Trust says how far the findings were checked.
	Trust string
}

// Stat is a labelled count.
type Stat struct {
	Kind, Label string
	N           int
}

// Section is a numbered section.
type Section struct {
	*contracts.Section
	Number                int
	Anchor                string
	Summary               Prose
	Questions             []Prose
	Findings, Unconfirmed []*Finding
	IsVerified            bool
	Notes                 []Note
}

// Finding is a numbered finding.
type Finding struct {
	*contracts.Finding
	Section             *Section
	Number, Anchor      string
	Claim, Implications Prose
	Cited               []*Source
	Quotes              []Quote
	// QuoteOnly findings show their quote, and no claim that would repeat it.
	QuoteOnly     bool
	IsUnconfirmed bool
	// Heading is the title, unless that only repeats the quote or the heading before.
	Heading string
}

// Quote is a quote and the way to it.
type Quote struct {
	Text   string
	Source *Source
	// Place is the heading and page; Link leads to the passage, if it is on the web.
	Place, Link string
}

// Source is a source and what cites it. Anchor is empty if it is cited but not listed.
type Source struct {
	*contracts.Source
	Anchor, Link string
	// Details are its publisher and dates.
	Details string
	Summary Prose
	CitedIn []*Finding
	Notes   []Note
}

// New prepares c. Files are those of its folder, if it was read from one.
func New(c *contracts.Compendium, files map[string][]byte) *Report {
	c = model.Tidy(c)
	b := builder{Report: &Report{Compendium: c, L: LabelsFor(cmp.Or(c.Language, guessLanguage(c)))}, sources: map[string]*Source{}, anchors: map[string]int{}}
	b.album = &album{files: files}
	root := page{b.album, ".", c.Edited}
	b.Overview, b.Notes = b.prose(c.Overview, root), notes(c.Notes, root)
	b.Methodology, b.OpenQuestions, b.Gaps = items(c.Methodology, root), items(c.OpenQuestions, root), items(c.Gaps, root)
	if text.Slug(c.Topic) != text.Slug(c.Title) {
		b.Question = c.Topic
	}
	for i := range c.Sources {
		b.addSource(&c.Sources[i])
	}
	for i := range c.Sections {
		b.addSection(&c.Sections[i])
	}
	b.count()
	return b.Report
}

type builder struct {
	*Report
	sources map[string]*Source
	anchors map[string]int
	album   *album
}

func (b *builder) prose(text string, on page) Prose {
	return Prose{text, b.PlainText && !on.edited, on}
}

func notes(added []contracts.Note, on page) (list []Note) {
	for _, note := range added {
		list = append(list, Note{note.Heading, Prose{note.Text, false, on}})
	}
	return list
}

func items(list []string, on page) []Prose {
	prose := make([]Prose, len(list))
	for i, item := range list {
		prose[i] = Prose{item, !on.edited, on}
	}
	return prose
}

// anchor is a fragment for id that is unique in the report.
func (b *builder) anchor(id string) string {
	slug := text.Slug(id)
	if b.anchors[slug]++; b.anchors[slug] > 1 {
		return slug + "_" + strconv.Itoa(b.anchors[slug])
	}
	return slug
}

func (b *builder) addSource(s *contracts.Source) {
	accessed := ""
	if !s.AccessedAt.IsZero() {
		accessed = b.L.Accessed + " " + b.L.Date(s.AccessedAt)
	}
	revision := s.Revision
	if revision != "" && unicode.IsDigit(rune(revision[0])) {
		revision = "rev. " + revision
	}
	on := page{b.album, "sources", s.Edited}
	source := &Source{
		Source: s, Anchor: b.anchor(s.ID), Link: WebLink(s.URL), Summary: b.prose(s.Summary, on), Notes: notes(s.Notes, on),
		Details: Join(s.Publisher, s.PublishedAt, revision, accessed),
	}
	b.Sources = append(b.Sources, source)
	if b.sources[s.ID] == nil {
		b.sources[s.ID] = source
	}
}

func (b *builder) source(id string) *Source {
	return cmp.Or(b.sources[id], &Source{Source: &contracts.Source{ID: id}})
}

func (b *builder) addSection(s *contracts.Section) {
	on := page{b.album, "sections", s.Edited}
	section := &Section{
		Section: s, Number: len(b.Sections) + 1, Anchor: b.anchor(s.ID),
		Summary: b.prose(s.Summary, on), Questions: items(s.GuidingQuestions, on), Notes: notes(s.Notes, on),
		IsVerified: s.Verified.By != "" && !s.Edited && len(s.Findings) > 0,
	}
	if s.Summary == s.Title {
		section.Summary.Text = "" // an extractive section with nothing else to name
	}
	for i := range s.Findings {
		f := b.finding(section, &s.Findings[i])
		if f.QuoteOnly && (repeats(f.Title, f.Claim.Text) || f.Title == s.Title || i > 0 && f.Title == s.Findings[i-1].Title) {
			f.Heading = ""
		}
		section.Findings = append(section.Findings, f)
	}
	for i := range s.Unconfirmed {
		f := b.finding(section, &s.Unconfirmed[i])
		f.IsUnconfirmed, section.Unconfirmed = true, append(section.Unconfirmed, f)
	}
	b.Sections = append(b.Sections, section)
}

func repeats(title, quote string) bool {
	return strings.HasPrefix(text.OneLine(quote), strings.TrimRight(title, "…. ")) && (strings.HasSuffix(title, "…") || 2*len(title) > len(quote))
}

func (b *builder) finding(s *Section, f *contracts.Finding) *Finding {
	n := len(s.Findings) + len(s.Unconfirmed) + 1
	finding := &Finding{
		Finding: f, Section: s, Number: fmt.Sprintf("%d.%d", s.Number, n), Anchor: b.anchor(cmp.Or(f.ID, fmt.Sprintf("%s-F%02d", s.ID, n))),
		Claim: b.prose(f.Claim, s.Summary.page), Implications: b.prose(f.Implications, s.Summary.page), QuoteOnly: model.QuoteOnly(f), Heading: f.Title,
	}
	ids := slices.Clone(f.Citations)
	for _, q := range f.Quotes {
		source, page := b.source(q.SourceID), ""
		if q.Page > 0 {
			page = fmt.Sprintf(b.L.Page, q.Page)
		}
		finding.Quotes = append(finding.Quotes, Quote{q.Text, source, Join(q.Heading, page), passageLink(source.Link, q)})
		ids = append(ids, q.SourceID)
	}
	seen := map[string]bool{}
	for _, id := range ids {
		if source := b.source(id); !seen[id] {
			finding.Cited, source.CitedIn, seen[id] = append(finding.Cited, source), append(source.CitedIn, finding), true
		}
	}
	return finding
}

func (b *builder) count() {
	var findings, verified, unconfirmed, quotes int
	for _, s := range b.Sections {
		findings, unconfirmed = findings+len(s.Findings), unconfirmed+len(s.Unconfirmed)
		if s.IsVerified {
			verified += len(s.Findings)
		}
		for _, f := range s.Findings {
			quotes += len(f.Quotes)
		}
	}
	switch {
	case b.Extractive:
		b.Trust, quotes = b.L.ExtractiveNote, 0 // they are the findings
	case verified > 0:
		b.Trust = b.L.VerifiedNote
	case quotes == 0 && findings > 0:
		b.Trust = b.L.UncheckedNote
	}
	b.Stats = slices.DeleteFunc([]Stat{
		{"findings", b.L.Findings, findings}, {"verified", b.L.Verified, verified}, {"unconfirmed", b.L.Unconfirmed, unconfirmed},
		{"quotes", b.L.Quotes, quotes}, {"sources", b.L.Sources, len(b.Sources)},
	}, func(s Stat) bool { return s.N == 0 })
}

// Kind is what the report calls itself.
func (r *Report) Kind() string {
	if r.Extractive {
		return r.L.Extractive
	}
	return r.L.Report
}

// IsDraft reports whether the run stopped short.
func (r *Report) IsDraft() bool { return r.Status == contracts.StatusDraft || len(r.Gaps) > 0 }

// Label names the source in a caption: a local file by its path.
func (s *Source) Label() string {
	if s.Link == "" && s.URL != "" {
		return s.URL
	}
	return s.Title
}

// Join puts a dot between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " · ")
}

// guessLanguage serves a report that names none, where the script settles it.
func guessLanguage(c *contracts.Compendium) string {
	scripts := []struct {
		table *unicode.RangeTable
		tag   string
	}{{unicode.Arabic, "und-Arab"}, {unicode.Hebrew, "he"}, {unicode.Greek, "el"}, {unicode.Hangul, "ko"}, {unicode.Hiragana, "ja"}, {unicode.Han, "zh"}}
	letters, counts := 0, make([]int, len(scripts))
	for _, r := range c.Overview {
		if unicode.IsLetter(r) {
			letters++
		}
		for i, script := range scripts {
			if r > unicode.MaxLatin1 && unicode.Is(script.table, r) {
				counts[i]++
			}
		}
	}
	for i, script := range scripts {
		if 2*counts[i] > letters || script.tag == "ja" && 8*counts[i] > letters {
			return script.tag
		}
	}
	return ""
}
