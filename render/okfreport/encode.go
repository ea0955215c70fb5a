package okfreport

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/render/internal/model"
	"compendium/render/internal/seal"
)

// Encode returns c as a bundle.
func Encode(c *contracts.Compendium) (Files, error) {
	files, err := encode(model.Tidy(c), layout{})
	if err != nil {
		return nil, err
	}
	return Seal(files), nil
}

type encoder struct {
	*contracts.Compendium
	sources  map[string]*contracts.Source
	names    contracts.ShortNames
	findings map[string]placed
	files    Files
	err      error
}

// layout is what an existing bundle has fixed: its id, and its section pages by id.
type layout struct {
	id       string
	sections map[string]string
}

// encode writes a tidy compendium.
func encode(c *contracts.Compendium, fixed layout) (Files, error) {
	e := &encoder{Compendium: c, names: c.ShortNames(), sources: map[string]*contracts.Source{}, findings: map[string]placed{}, files: Files{}}
	taken := map[string]string{"index": "index"}
	claim := func(id string) {
		if other, found := taken[slug(id)]; found {
			e.fail(fmt.Errorf("the ids %q and %q would share the file name %s.md: change one of them", other, id, slug(id)))
		}
		taken[slug(id)] = id
	}
	var sections, sources []indexItem
	for i := range c.Sources {
		s := &c.Sources[i]
		claim(s.ID)
		e.sources[s.ID] = s
		e.source(s)
		sources = append(sources, indexItem{s.Title, sourcePage(s.ID), e.description(s.Summary, s.HandEdits)})
	}
	for i := range c.Sections {
		s := &c.Sections[i]
		claim(s.ID)
		name := cmp.Or(fixed.sections[s.ID], sectionPage(s.ID))
		e.place(name, s)
		sections = append(sections, indexItem{s.Title, name, e.description(s.Summary, s.HandEdits)})
	}
	for i := range c.Sections {
		e.section(sections[i].page, &c.Sections[i])
	}
	id := fixed.id
	if id == "" {
		if id = text.Slug(c.Title); taken[slug(id)] != "" {
			id = "compendium-" + id
		}
	}
	e.root(id)
	e.index(sectionsIndex, "Sections", sections)
	e.index(sourcesIndex, "Sources", sources)
	items := []indexItem{
		{"Compendium", RootPage, e.description(c.Overview, c.HandEdits)},
		{"Sections", "sections/", "Research sections and insights."},
		{"Sources", "sources/", "Cited source records."},
	}
	if c.Review != nil {
		e.table()
		items = slices.Insert(items, 0, indexItem{headTable, TablePage, tableDescription})
	}
	e.index(rootIndex, c.Title, items)
	return e.files, e.err
}

func (e *encoder) fail(err error) { e.err = cmp.Or(e.err, err) }

func (e *encoder) root(id string) {
	tags := words(deriveTags(e.Compendium))
	p := e.newPage(e.HandEdits)
	p.heading(1, headOverview)
	e.account(p, RootPage, e.Answer, e.Overview)
	p.remark(headCoverage, e.CoverageNote)
	p.remark(headCaveat, e.Caveat)
	p.heading(1, headMethodology)
	p.list(e.Methodology)
	p.heading(1, headOpenQuestions)
	if e.PlainText && len(e.OpenQuestions) > 0 { // another program's questions may never have been searched for
		lead := openQuestionsLead
		if !e.Coverage.IsComplete() {
			lead = notSeenLead
		}
		p.block(lead)
	}
	p.list(e.OpenQuestions)
	if len(e.Gaps) > 0 {
		p.heading(1, headGaps)
		p.list(e.Gaps)
	}
	e.finish(RootPage, p, &frontmatter{
		Type: typeRoot, ID: id, Title: e.Title, Description: e.description(e.Overview, e.HandEdits), Tags: &tags,
		Profile: Name, ProfileVersion: Version,
		Topic: e.Topic, Language: e.Language, Extractive: e.Extractive,
		Domains: e.Scope.Domains, ExcludeDomains: e.Scope.ExcludeDomains, Since: e.Scope.Since, SourcesOnly: e.Scope.SourcesOnly,
		Scholar: e.Scope.Scholar, NoWeb: e.Scope.NoWeb, TextChecked: stampOf(e.Answer.Checked), SentenceIDs: sentenceIDs(e.Answer),
		Coverage: e.Coverage, Statements: e.Statements, Status: string(e.Status), StaleAfter: model.Timestamp(e.StaleAfter),
	})
}

// place notes the anchor that each finding's heading will have on the section's page.
func (e *encoder) place(name string, s *contracts.Section) {
	used := map[string]int{}
	anchor := func(heading string) string {
		anchor := markdown.Anchor(heading)
		if used[anchor]++; used[anchor] > 1 {
			return anchor + "-" + strconv.Itoa(used[anchor]-1)
		}
		return anchor
	}
	for _, heading := range requiredHeadings[typeSection] {
		anchor(heading)
	}
	for i := range s.Findings {
		f := &s.Findings[i]
		e.findings[f.ID] = placed{f, name, anchor(f.Title)}
	}
}

// uncheckedParts names what a section's page holds beside its verified findings.
func uncheckedParts(s *contracts.Section) string {
	var parts []string
	add := func(present bool, part string) {
		if present && s.Verified.By != "" {
			parts = append(parts, part)
		}
	}
	add(len(s.KeyTerms) > 0, "tags")
	add(s.Summary != "" && s.Text.Checked.By == "", headSummary)
	add(len(s.GuidingQuestions) > 0, headQuestions)
	add(slices.ContainsFunc(s.Findings, func(f contracts.Finding) bool { return f.Implications != "" }), headImplications)
	add(len(s.Unconfirmed) > 0, headUnconfirmed)
	return strings.Join(parts, ", ")
}

func (e *encoder) section(name string, s *contracts.Section) {
	p := e.newPage(s.HandEdits)
	p.heading(1, headSummary)
	e.account(p, name, s.Text, s.Summary)
	p.remark(headCaveat, s.Caveat)
	p.heading(1, headQuestions)
	p.list(s.GuidingQuestions)
	p.heading(1, headInsights)
	for i := range s.Findings {
		e.finding(p, &s.Findings[i], headEvidence)
	}
	if len(s.Unconfirmed) > 0 {
		p.heading(1, headUnconfirmed)
	}
	for i := range s.Unconfirmed {
		e.finding(p, &s.Unconfirmed[i], headClaim)
	}
	cited := e.cited(s)
	if len(cited) > 0 {
		p.heading(1, headSources)
		notes := make([]string, len(cited))
		for i, c := range cited {
			notes[i] = "[^" + c.ID + "]: " + markdown.EscapeLine(c.label)
		}
		p.block(strings.Join(notes, "\n"))
	}
	e.finish(name, p, &frontmatter{
		Type: typeSection, ID: s.ID, Title: s.Title, Description: e.description(s.Summary, s.HandEdits), Tags: (*words)(&s.KeyTerms),
		Focus: s.Focus, Status: string(e.Status), StaleAfter: model.Timestamp(s.StaleAfter), Sources: cited,
		Verified: stampOf(s.Verified), VerifiedExcept: uncheckedParts(s), TextChecked: stampOf(s.Text.Checked), SentenceIDs: sentenceIDs(s.Text),
	})
}

// cited lists the sources that a section's footnotes name, each once.
// A review has no footnotes, since a list of all its documents would outgrow the frontmatter.
func (e *encoder) cited(s *contracts.Section) []citation {
	var cited []citation
	seen := map[string]bool{}
	for _, f := range slices.Concat(s.Findings, s.Unconfirmed) {
		for _, id := range f.SourceIDs() {
			source := e.sources[id]
			if source == nil {
				e.fail(fmt.Errorf("section %s cites %q, which is not among the sources: add that source or remove the citation", s.ID, id))
			}
			if source == nil || seen[id] || e.Review != nil || !slices.Contains(f.Citations, id) {
				continue
			}
			seen[id] = true
			resource := source.URL
			if !isLinkable(resource) {
				resource = "../" + sourcePage(id)
			}
			cited = append(cited, citation{footnoteLabel(id), resource, source.Title, sourceLabel(source)})
		}
	}
	return cited
}

func isLinkable(address string) bool {
	lower := strings.ToLower(address)
	return strings.HasPrefix(lower, "https://") || strings.HasPrefix(lower, "http://")
}

func (e *encoder) source(s *contracts.Source) {
	if s.URL == "" {
		e.fail(fmt.Errorf("source %s has no URL, which OKF requires: give it one", s.ID))
	}
	p := e.newPage(s.HandEdits)
	p.heading(1, headSummary)
	p.prose(s.Summary)
	p.heading(1, headCitation)
	p.block(citationLine(s))
	p.block(recordLine(s))
	resource := s.URL
	if !hasScheme(resource) {
		resource = localScheme + resource
	}
	e.finish(sourcePage(s.ID), p, &frontmatter{
		Type: typeSource, ID: s.ID, Title: s.Title, Description: e.description(s.Summary, s.HandEdits), Resource: resource,
		Publisher: s.Publisher, PublishedAt: s.PublishedAt, Revision: s.Revision, Query: s.Query,
		AccessedAt: model.Timestamp(s.AccessedAt), TextHash: s.TextHash, DeclaredStatus: s.Status,
		Scholarly: scholarly{s.Authors, s.Venue, s.DOI, s.Preprint, s.Version, s.Correction},
	})
}

func citationLine(s *contracts.Source) string {
	if isLinkable(s.URL) {
		return markdown.LinkTo(s.Title, s.URL)
	}
	return markdown.EscapeLine(s.Title + " (" + s.URL + ")")
}

// sourceLabel is a source's title, date and status.
func sourceLabel(s *contracts.Source) string {
	return model.Join(s.Title, s.PublishedAt, cmp.Or(model.Doubt(s, preprint), s.Status))
}

// recordLine repeats for the reader what the frontmatter says of a scholarly work, or of a source's status.
func recordLine(s *contracts.Source) string {
	kind := ""
	if s.Preprint {
		kind = preprint
	}
	rest := model.Join(model.Named("doi:", s.DOI), kind, model.Named("quoted version: ", s.Version), model.Named("corrected by doi:", s.Correction), model.Named("status: ", s.Status), model.Named("query: ", s.Query))
	if len(s.Authors) == 0 && s.Venue+rest == "" {
		return ""
	}
	return fromLead + markdown.EscapeLine(model.Join(model.Byline(s.Authors), s.Venue, s.PublishedAt, rest))
}

// finish adds the keys that every page has, and seals all but a person's notes.
func (e *encoder) finish(name string, p *page, front *frontmatter) {
	front.Timestamp, front.PlainText, front.Edited = model.Timestamp(e.GeneratedAt), e.PlainText, p.edits.Edited
	if e.GeneratedBy != "" {
		front.Generated = stamp{e.GeneratedBy, front.Timestamp}
	}
	keys, err := markdown.YAML(front)
	if err != nil {
		e.fail(fmt.Errorf("%s: %w", name, err))
	}
	data := []byte(markdown.Fenced(keys, p.String()))
	sealed := seal.AddKey(data, seal.Content, seal.Sum(name, data))

	notes := &page{}
	for _, note := range p.edits.Notes {
		notes.heading(1, note.Heading)
		notes.prose(note.Text)
	}
	e.files[name] = append(sealed, notes.String()...)
}

type indexItem struct{ title, page, description string }

func (i indexItem) line(index string) string {
	target := strings.TrimPrefix(i.page, path.Dir(index)+"/")
	return markdown.IndexLine("*", i.title, "./"+target, i.description)
}

func (e *encoder) index(name, title string, items []indexItem) {
	var b strings.Builder
	b.WriteString("# " + markdown.EscapeLine(title) + "\n\n")
	for _, item := range items {
		b.WriteString(item.line(name) + "\n")
	}
	if len(items) == 0 {
		b.WriteString("No " + strings.ToLower(title) + ".\n")
	}
	b.WriteByte('\n')
	e.files[name] = seal.Sign(name, []byte(b.String()))
}
