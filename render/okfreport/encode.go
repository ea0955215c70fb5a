package okfreport

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/markdown"
	"compendium/internal/text"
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
	sources map[string]*contracts.Source
	files   Files
	err     error
}

// layout is what an existing bundle has fixed: its id, and its section pages by id.
type layout struct {
	id       string
	sections map[string]string
}

// encode writes a tidy compendium.
func encode(c *contracts.Compendium, fixed layout) (Files, error) {
	e := &encoder{Compendium: c, sources: map[string]*contracts.Source{}, files: Files{}}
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
		e.section(name, s)
		sections = append(sections, indexItem{s.Title, name, e.description(s.Summary, s.HandEdits)})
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
	e.index(rootIndex, c.Title, []indexItem{
		{"Compendium", RootPage, e.description(c.Overview, c.HandEdits)},
		{"Sections", "sections/", "Research sections and insights."},
		{"Sources", "sources/", "Cited source records."},
	})
	return e.files, e.err
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) root(id string) {
	tags := words(deriveTags(e.Compendium))
	p := e.newPage(e.HandEdits)
	p.heading(1, headOverview)
	p.prose(e.Overview)
	p.list(headMethodology, e.Methodology)
	p.list(headOpenQuestions, e.OpenQuestions)
	if len(e.Gaps) > 0 {
		p.list(headGaps, e.Gaps)
	}
	e.finish(RootPage, p, &frontmatter{
		Type: typeRoot, ID: id, Title: e.Title, Description: e.description(e.Overview, e.HandEdits), Tags: &tags,
		Profile: Name, ProfileVersion: Version,
		Topic: e.Topic, Language: e.Language, Extractive: e.Extractive,
		Domains: e.Scope.Domains, ExcludeDomains: e.Scope.ExcludeDomains, Since: e.Scope.Since, SourcesOnly: e.Scope.SourcesOnly,
		Status: string(e.Status), StaleAfter: model.Timestamp(e.StaleAfter),
	})
}

func (e *encoder) section(name string, s *contracts.Section) {
	p := e.newPage(s.HandEdits)
	p.heading(1, headSummary)
	p.prose(s.Summary)
	p.list(headQuestions, s.GuidingQuestions)
	p.heading(1, headInsights)
	for i := range s.Findings {
		p.finding(&s.Findings[i], headEvidence)
	}
	if len(s.Unconfirmed) > 0 {
		p.heading(1, headUnconfirmed)
	}
	for i := range s.Unconfirmed {
		p.finding(&s.Unconfirmed[i], headClaim)
	}
	cited := e.cited(s)
	if len(cited) > 0 {
		p.heading(1, headSources)
		notes := make([]string, len(cited))
		for i, c := range cited {
			notes[i] = "[^" + c.ID + "]: " + markdown.EscapeLine(c.Title)
		}
		p.block(strings.Join(notes, "\n"))
	}
	e.finish(name, p, &frontmatter{
		Type: typeSection, ID: s.ID, Title: s.Title, Description: e.description(s.Summary, s.HandEdits), Tags: (*words)(&s.KeyTerms),
		Focus: s.Focus, Status: string(e.Status), StaleAfter: model.Timestamp(s.StaleAfter), Sources: cited,
		Verified: stamp{s.Verified.By, model.Timestamp(s.Verified.At)},
	})
}

// cited lists the sources that a section's footnotes name, in order of first use.
func (e *encoder) cited(s *contracts.Section) []citation {
	var cited []citation
	seen := map[string]bool{}
	for _, f := range slices.Concat(s.Findings, s.Unconfirmed) {
		ids := slices.Clone(f.Citations)
		for _, q := range f.Quotes {
			ids = append(ids, q.SourceID)
		}
		for i, id := range ids {
			source := e.sources[id]
			if source == nil {
				e.fail(fmt.Errorf("section %s cites %q, which is not among the sources: add that source or remove the citation", s.ID, id))
			}
			if source == nil || seen[id] || i >= len(f.Citations) {
				continue
			}
			seen[id] = true
			resource := source.URL
			if !isLinkable(resource) {
				resource = "../" + sourcePage(id)
			}
			cited = append(cited, citation{footnoteLabel(id), resource, source.Title})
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
	resource := s.URL
	if !hasScheme(resource) {
		resource = localScheme + resource
	}
	e.finish(sourcePage(s.ID), p, &frontmatter{
		Type: typeSource, ID: s.ID, Title: s.Title, Description: e.description(s.Summary, s.HandEdits), Resource: resource,
		Publisher: s.Publisher, PublishedAt: s.PublishedAt, Revision: s.Revision,
		AccessedAt: model.Timestamp(s.AccessedAt), TextHash: s.TextHash,
	})
}

func citationLine(s *contracts.Source) string {
	if isLinkable(s.URL) {
		return markdown.LinkTo(s.Title, s.URL)
	}
	return markdown.EscapeLine(s.Title + " (" + s.URL + ")")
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
