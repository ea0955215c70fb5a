// Package display prepares a compendium for people to read. HTML and PDF both
// draw on it, so they say the same things.
package display

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/internal/model"
)

const openingAnchor = "_overview"

// Prose is text to show either literally or as Markdown.
type Prose struct {
	Text  string
	Plain bool
	page  page
}

// Note is what a person added to a page, under a heading of their own.
type Note struct {
	Heading, Anchor string
	Prose
}

// Words is the prose on one line, without markup.
func (p Prose) Words() string { return model.Words(p.Text, p.Plain) }

// Report is a compendium with its cross-references resolved.
type Report struct {
	*contracts.Compendium
	L                                *Labels
	Opening                          Account
	Methodology, OpenQuestions, Gaps []Prose
	Sections                         []*Section
	Sources                          []*Source
	Notes                            []Note
	// Question is the topic, unless the title already says it.
	Question string
	Stats    []Stat
	// Trust says how far the findings were checked.
	Trust    string
	album    *album
	findings map[string]*Finding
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
	Account               Account
	Questions             []Prose
	Findings, Unconfirmed []*Finding
	// Mark covers the findings alone.
	Mark  Mark
	Notes []Note
	page  page
}

// Finding is a numbered finding.
type Finding struct {
	*contracts.Finding
	Section             *Section
	Number, Anchor      string
	Claim, Implications Prose
	Citations           []Citation
	Quotes              []Quote
	// QuoteOnly findings show their quote, and no claim that would repeat it.
	QuoteOnly     bool
	IsUnconfirmed bool
	// Heading is the title, unless that only repeats the quote or the heading before.
	Heading string
}

// New prepares c. Files are those of its folder, if it was read from one.
func New(c *contracts.Compendium, files map[string][]byte) *Report {
	c = model.Tidy(c)
	b := builder{Report: &Report{Compendium: c, L: LabelsFor(languageOf(c))}, names: c.ShortNames()}
	b.sources, b.findings, b.anchors = map[string]*Source{}, map[string]*Finding{}, map[string]int{}
	b.album = &album{files: files, places: map[string]string{}, repeats: map[string]int{}}
	root := page{b.album, ".", openingAnchor, c.Edited}
	b.Notes = b.notes(c.Notes, root)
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
	// A sentence may rest on a finding of any section.
	b.Opening = b.account(c.Answer, b.prose(c.Overview, root), c.Caveat)
	for _, s := range b.Sections {
		summary := b.prose(s.Summary, s.page)
		if s.Summary == s.Title {
			summary.Text = "" // an extractive section with nothing else to name
		}
		s.Account = b.account(s.Text, summary, s.Caveat)
	}
	if !b.Opening.IsEmpty() {
		b.album.addHeading(root.anchor, "", root.anchor)
	}
	if len(c.OpenQuestions) > 0 {
		b.album.addHeading(root.anchor, "Open Questions", "_questions")
	}
	if len(c.Methodology) > 0 {
		b.album.addHeading(root.anchor, "Methodology", "_method")
	}
	b.count()
	return b.Report
}

type builder struct {
	*Report
	sources map[string]*Source
	anchors map[string]int
	names   contracts.ShortNames
}

func (b *builder) prose(text string, on page) Prose {
	return Prose{text, b.PlainText && !on.edited, on}
}

func (b *builder) notes(added []contracts.Note, on page) (list []Note) {
	for _, note := range added {
		anchor := b.anchor("note-" + note.Heading)
		b.album.addHeading(on.anchor, note.Heading, anchor)
		list = append(list, Note{note.Heading, anchor, Prose{note.Text, false, on}})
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

func (b *builder) addSection(s *contracts.Section) {
	on := page{b.album, "sections", b.anchor(s.ID), s.Edited}
	section := &Section{
		Section: s, Number: len(b.Sections) + 1, Anchor: on.anchor, page: on,
		Questions: items(s.GuidingQuestions, on), Notes: b.notes(s.Notes, on),
	}
	b.album.addHeading(on.anchor, "", on.anchor)
	if (s.Verified.By != "" || b.Extractive) && !s.Edited && len(s.Findings) > 0 {
		section.Mark = b.passed(s.Verified)
	}
	if b.Extractive && !s.Edited {
		section.Questions, s.KeyTerms = nil, nil // they only repeat the question's own words
	}
	for i := range s.Findings {
		f := b.finding(section, &s.Findings[i])
		if f.QuoteOnly && (repeats(f.Title, f.Claim.Text) || f.Title == s.Title || i > 0 && f.Title == s.Findings[i-1].Title) {
			f.Heading = ""
		}
		section.Findings, b.findings[f.ID] = append(section.Findings, f), f
	}
	for i := range s.Unconfirmed {
		f := b.finding(section, &s.Unconfirmed[i])
		f.IsUnconfirmed, section.Unconfirmed = true, append(section.Unconfirmed, f)
	}
	b.Sections = append(b.Sections, section)
}

func repeats(title, quote string) bool {
	return strings.HasPrefix(text.OneLine(quote), strings.TrimRight(text.OneLine(title), "…. ")) && (strings.HasSuffix(title, "…") || 2*len(title) > len(quote))
}

func (b *builder) finding(s *Section, f *contracts.Finding) *Finding {
	n := len(s.Findings) + len(s.Unconfirmed) + 1
	finding := &Finding{
		Finding: f, Section: s, Number: fmt.Sprintf("%d.%d", s.Number, n), Anchor: b.anchor(cmp.Or(f.ID, fmt.Sprintf("%s-F%02d", s.ID, n))),
		Claim: b.prose(f.Claim, s.page), Implications: b.prose(f.Implications, s.page),
		QuoteOnly: b.Review == nil && model.QuoteOnly(f, b.Extractive && !s.Edited), Heading: f.Title,
	}
	for _, q := range f.Quotes {
		// A neighbour that is on show as a quote of its own is not repeated as context.
		if isQuoted(q.Before, f) || finding.QuoteOnly && s.quotes(q.Before) {
			q.Before = ""
		}
		if isQuoted(q.After, f) || finding.QuoteOnly && s.quotes(q.After) {
			q.After = ""
		}
		finding.Quotes = append(finding.Quotes, b.quote(q))
	}
	finding.Citations = b.cite(finding)
	for _, cited := range finding.Citations {
		cited.Source.CitedIn = append(cited.Source.CitedIn, finding)
	}
	b.album.addHeading(s.Anchor, f.Title, finding.Anchor)
	return finding
}

func isQuoted(sentence string, f *contracts.Finding) bool {
	return sentence != "" && slices.ContainsFunc(f.Quotes, func(q contracts.Quote) bool { return strings.Contains(q.Text, sentence) })
}

func (s *Section) quotes(sentence string) bool {
	return sentence != "" && slices.ContainsFunc(s.Section.Findings, func(f contracts.Finding) bool { return isQuoted(sentence, &f) })
}

func (b *builder) count() {
	var findings, verified, unconfirmed, quotes int
	for _, s := range b.Sections {
		findings, unconfirmed = findings+len(s.Findings), unconfirmed+len(s.Unconfirmed)
		if s.Mark.Passed {
			verified += len(s.Findings)
		}
		for _, f := range s.Findings {
			quotes += len(f.Quotes)
		}
	}
	switch {
	case b.Extractive:
		b.Trust, quotes, verified = b.L.ExtractiveNote, 0, 0 // each finding is one quote, so those counts would add nothing
	case verified > 0:
		b.Trust = b.L.VerifiedNote
	case quotes == 0 && findings > 0:
		b.Trust = b.L.UncheckedNote
	}
	b.Stats = slices.DeleteFunc([]Stat{
		{"findings", b.L.Findings, findings}, {"verified", b.L.Verified, verified}, {"unconfirmed", b.L.Unconfirmed, unconfirmed},
		{"quotes", b.L.Quotes, quotes}, {"sources", b.L.Sources, len(b.Sources)},
	}, func(s Stat) bool { return s.N == 0 })
	for i, s := range b.Stats {
		if s.N == 1 && b.L.isEnglish() { // other languages have more forms than the labels hold
			b.Stats[i].Label = strings.TrimSuffix(s.Label, "s")
		}
	}
}

// FindingWith returns the finding that has an id, or nil.
func (r *Report) FindingWith(id string) *Finding { return r.findings[id] }

// Kind is what the report calls itself. An answer has no section but that of its evidence, which is named after the question.
func (r *Report) Kind() string {
	switch {
	case r.Statements != nil:
		return "Check"
	case r.Extractive:
		return r.L.Extractive
	case r.Topic != "" && r.Review == nil && !slices.ContainsFunc(r.Sections, func(s *Section) bool { return s.Title != r.Topic || s.Account.HasSentences() }):
		return r.L.Answer
	}
	return r.L.Report
}

// IsDraft reports whether the run stopped short.
func (r *Report) IsDraft() bool { return r.Status == contracts.StatusDraft || len(r.Gaps) > 0 }

// OpeningTitle heads the answer, or the overview that stands in for one.
func (r *Report) OpeningTitle() string {
	if r.Opening.HasSentences() && !r.Extractive {
		return r.L.Answer
	}
	return r.L.Overview
}

// WhereSought says where the open questions were looked for.
func (r *Report) WhereSought() string {
	if r.Coverage.IsComplete() {
		return strings.TrimSpace(r.L.NotFoundNote + " " + r.CoverageNote)
	}
	return r.L.NotSeenNote + " " + r.CoverageNote
}

// Abstract is the answer's prose on one line.
func (r *Report) Abstract() string {
	return model.Words(r.Overview, r.Opening.HasSentences() || r.Opening.Prose.Plain)
}

// ShowsImplications reports whether the implications are shown with the finding. Nothing
// checks them, so under a "Verified" mark they go to the working notes instead.
func (f *Finding) ShowsImplications() bool {
	return f.Implications.Text != "" && (f.IsUnconfirmed || !f.Section.Mark.Passed && !f.Section.Account.Mark.Passed)
}

// Interpreted are the findings whose implications go with the working notes.
func (s *Section) Interpreted() []*Finding {
	return slices.DeleteFunc(slices.Clone(s.Findings), func(f *Finding) bool { return f.Implications.Text == "" || f.ShowsImplications() })
}

// HasWorkingNotes reports whether the section has guiding questions, key terms or implications to fold away.
func (s *Section) HasWorkingNotes() bool {
	return len(s.Questions)+len(s.KeyTerms)+len(s.Interpreted()) > 0
}
