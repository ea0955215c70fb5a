package okfreport

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

// Bundle is a compendium as it was read.
type Bundle struct {
	Compendium *contracts.Compendium
	// Warnings name pages that were left out, or lost their verification.
	Warnings []string

	layout
	sources map[string]string // pages by source id
	pages   map[string]parts
	typed   map[place]bool // the cells of a review that were changed since it was written
}

// Decode reads a bundle, ours or Compendium Scribe's. It is tolerant, where
// [Check] is strict; an error is a [*Problem].
//
// A page that a person changed comes back marked as edited, and any page that
// is not just as we wrote it comes back without its verification.
func Decode(files Files) (*Bundle, error) {
	c := &contracts.Compendium{}
	d := &decoder{files: files, Bundle: Bundle{
		Compendium: c, layout: layout{sections: map[string]string{}},
		sources: map[string]string{}, pages: map[string]parts{}, typed: map[place]bool{},
	}}
	if r := d.open(RootPage); r != nil {
		d.id = r.front.ID
		r.root(c)
	}
	if strings.Contains(string(seal.Normal(files[TablePage])), typeTable) {
		if r := d.open(TablePage); r != nil {
			c.Review = r.review()
			c.Notes = append(c.Notes, r.edits.Notes...)
		}
	}
	for _, name := range d.listed(sourcesIndex) {
		if r := d.open(name); r != nil {
			d.sources[r.front.ID] = name
			c.Sources = append(c.Sources, r.source())
		}
	}
	for _, name := range d.listed(sectionsIndex) {
		if r := d.open(name); r != nil {
			d.sections[r.front.ID] = name
			c.Sections = append(c.Sections, r.section())
		}
	}
	if d.problem != nil {
		return nil, d.problem
	}
	for _, name := range sortedNames(files) {
		switch _, read := d.pages[name]; {
		case read || !isConcept(name):
		case pageType(name) != "":
			d.Warnings = append(d.Warnings, fmt.Sprintf("%s is left out, because %s/index.md does not list it", name, path.Dir(name)))
		default:
			d.Warnings = append(d.Warnings, name+" is neither a section nor a source, so only OKF output has it")
		}
	}
	d.Compendium = model.Tidy(c)
	return &d.Bundle, nil
}

// Summary is what an index says about a compendium.
type Summary struct {
	ID, Title, Description string
}

// Summarize reads only the frontmatter of a root page.
func Summarize(rootPage []byte) (Summary, error) {
	_, front, problem := parsePage(RootPage, rootPage)
	if problem != nil {
		return Summary{}, problem
	}
	if front.Profile != Name {
		return Summary{}, &Problem{RootPage, 0, "profile_field_invalid", "profile must be " + Name}
	}
	return Summary{front.ID, model.Clean(front.Title), text.OneLine(model.Clean(front.Description))}, nil
}

type decoder struct {
	Bundle
	files   Files
	problem *Problem // the first
}

func (d *decoder) fail(p *Problem) { d.problem = cmp.Or(d.problem, p) }

func (d *decoder) file(name string) []byte {
	data, found := d.files[name]
	if !found {
		d.fail(missing(d.files, name))
	}
	return data
}

// listed returns the pages that an index links to, in order.
func (d *decoder) listed(index string) []string {
	var names []string
	seen, present := map[string]bool{}, spellingsOf(d.files)
	for _, link := range localLinks(index, d.file(index)) {
		_, found := d.files[link.target]
		switch {
		case link.escapes:
			d.fail(link.traversal(index))
		case seen[link.target] || !isConcept(link.target) || pageType(link.target) != pageType(index):
		case !found:
			d.Warnings = append(d.Warnings, fmt.Sprintf("%s:%d lists %s, which is missing%s", index, link.line, link.target, present.hint(link.target)))
		default:
			names, seen[link.target] = append(names, link.target), true
		}
	}
	return names
}

// A reader turns one page into a value.
type reader struct {
	*decoder
	doc    document
	front  frontmatter
	state  state
	blocks map[string]string
	edits  contracts.HandEdits
	// plain pages were written with [markdown.Escape].
	plain bool
}

func (d *decoder) open(name string) *reader {
	doc, front, problem := parsePage(name, d.file(name))
	if problem != nil {
		d.fail(problem)
		return nil
	}
	p := doc.parts()
	r := &reader{decoder: d, doc: doc, front: front, state: p.state, blocks: map[string]string{}}
	r.plain = front.PlainText && !front.Edited
	addedByHand := p.state == foreign && (d.Compendium.PlainText || front.PlainText)
	if r.edits.Edited = front.Edited || p.state == edited || addedByHand; r.edits.Edited && p.state != foreign {
		p.state = edited
	}
	d.pages[name] = p
	wasVerified := pageType(name) == typeSection && front.Verified.By != "" || front.TextChecked.By != ""
	if wasVerified && (r.state != pristine || r.edits.Edited) {
		d.Warnings = append(d.Warnings, name+" has changed since it was verified, and is no longer shown as verified")
	}
	for _, b := range doc.blocks() {
		if b.known {
			r.blocks[b.heading] = b.text
		} else {
			r.note(unescapeLine(b.heading), b.text)
		}
	}
	return r
}

// note keeps text that has no place in the model.
func (r *reader) note(heading, text string) {
	if text = strings.TrimSpace(text); heading != "" || text != "" {
		r.edits.Notes = append(r.edits.Notes, contracts.Note{Heading: heading, Text: unescapeMarkdown(text)})
	}
}

// withoutLines drops the lines of text that we derive from other pages, which start with prefix.
func withoutLines(text, prefix string) string {
	var rest strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, prefix) {
			rest.WriteString(line)
		}
	}
	return rest.String()
}

// isAsWritten reports whether our own part of the page is unchanged.
func (r *reader) isAsWritten() bool { return r.state == pristine || r.state == annotated }

// stamp believes a record of a check only on a page that nobody has touched since.
func (r *reader) stamp(key string, s stamp) contracts.Stamp {
	if r.state != pristine || r.edits.Edited {
		return contracts.Stamp{}
	}
	return contracts.Stamp{By: s.By, At: r.time(key, s.At)}
}

func (r *reader) remark(heading string) string {
	return markdown.UndoEscape(strings.TrimSpace(r.blocks[heading]), false)
}

func (r *reader) prose(text string) string {
	text = strings.TrimSpace(text)
	switch {
	case !r.plain:
		return unescapeMarkdown(text)
	case r.edits.Edited || !r.Compendium.PlainText:
		return text // escaped plain text is Markdown too
	}
	return markdown.UndoEscape(text, false)
}

func (r *reader) list(heading string) []string {
	items, stray := listItems(withoutLines(withoutLines(r.blocks[heading], openQuestionsLead), notSeenLead))
	r.note("", stray)
	for i, item := range items {
		switch {
		case r.front.Edited:
			items[i] = markdownLineUnescaper.Replace(item)
		case r.edits.Edited:
			items[i] = editedLineUnescaper.Replace(item)
		default:
			items[i] = unescapeLine(item)
		}
	}
	return items
}

var editedLineUnescaper = strings.NewReplacer(`\\`, `\\`, `\n`, "\n")

func (r *reader) time(key, value string) time.Time {
	t, err := model.ParseTime(value)
	if err != nil {
		line := cmp.Or(okf.Lookup(r.doc.mapping, key), r.doc.mapping).Line
		r.fail(&Problem{r.doc.name, line, "invalid_timestamp", key + ": " + err.Error()})
	}
	return t
}

func (r *reader) root(c *contracts.Compendium) {
	f := r.front
	if f.ProfileVersion != Version {
		r.fail(&Problem{RootPage, 0, "profile_field_invalid", fmt.Sprintf("profile_version is %q, and this program reads %q: upgrade it", f.ProfileVersion, Version)})
	}
	c.PlainText = f.PlainText
	c.Title, c.Topic, c.Language, c.Extractive = f.Title, f.Topic, f.Language, f.Extractive
	c.GeneratedAt, c.GeneratedBy = r.time("timestamp", f.Timestamp), f.Generated.By
	c.Status, c.StaleAfter = contracts.Status(f.Status), r.time("stale_after", f.StaleAfter)
	c.Scope = contracts.Scope{Domains: f.Domains, ExcludeDomains: f.ExcludeDomains, Since: f.Since, SourcesOnly: f.SourcesOnly, Scholar: f.Scholar, NoWeb: f.NoWeb}
	c.Answer, c.Overview = r.account(r.blocks[headOverview])
	c.Caveat, c.Coverage, c.CoverageNote = r.remark(headCaveat), f.Coverage, r.remark(headCoverage)
	c.Methodology, c.OpenQuestions, c.Gaps = r.list(headMethodology), r.list(headOpenQuestions), r.list(headGaps)
	if c.HandEdits = r.edits; !r.edits.Edited {
		c.Statements = f.Statements
	}
}

func (r *reader) source() contracts.Source {
	f := r.front
	s := contracts.Source{
		ID: f.ID, Title: f.Title, URL: f.Resource, Publisher: f.Publisher, PublishedAt: f.PublishedAt, Revision: f.Revision, Query: f.Query,
		AccessedAt: r.time("accessed_at", f.AccessedAt), Summary: r.prose(r.blocks[headSummary]), TextHash: f.TextHash,
		Authors: f.Scholarly.Authors, Venue: f.Scholarly.Venue, DOI: f.Scholarly.DOI, Preprint: f.Scholarly.Preprint,
		Version: f.Scholarly.Version, Correction: f.Scholarly.Correction, Status: f.DeclaredStatus,
	}
	if local, found := strings.CutPrefix(s.URL, localScheme); found && !strings.HasPrefix(local, "//") {
		s.URL = local
	}
	if r.edits.Edited {
		_, more, _ := strings.Cut(strings.TrimSpace(r.blocks[headCitation]), "\n")
		r.note("", withoutLines(more, fromLead))
	}
	s.HandEdits = r.edits
	return s
}

func (r *reader) section() contracts.Section {
	f := r.front
	s := contracts.Section{
		ID: f.ID, Title: f.Title, Focus: f.Focus, StaleAfter: r.time("stale_after", f.StaleAfter),
		Verified: r.stamp("verified", f.Verified), Caveat: r.remark(headCaveat), GuidingQuestions: r.list(headQuestions),
		Findings: r.findings(r.blocks[headInsights]), Unconfirmed: r.findings(r.blocks[headUnconfirmed]),
	}
	if f.Tags != nil {
		s.KeyTerms = *f.Tags
	}
	s.Text, s.Summary = r.account(r.blocks[headSummary])
	r.note("", withoutLines(r.blocks[headSources], "[^"))
	s.HandEdits = r.edits
	return s
}
