package okf

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

// Page is what a bundle knows of one Markdown file without keeping its text.
// Lines are those of the file, from 1.
type Page struct {
	Path string
	Meta
	Reviews Reviews
	// Keys are the frontmatter's top-level keys.
	Keys     []string
	Headings []Heading
	// Anchors are fragments that the page defines other than by headings.
	Anchors   []string
	Links     []Link
	Footnotes []Footnote
	Words     int
	Problems  []Problem
}

// Heading is a heading in a page's body.
type Heading struct {
	Level  int    `json:"level"`
	Text   string `json:"text"`
	Anchor string `json:"anchor"`
	Line   int    `json:"line"`
}

// Footnote is a use of [^label].
type Footnote struct {
	Label string
	Line  int
}

// LinkKind says where a link is written, which decides how it resolves.
type LinkKind uint8

// The kinds.
const (
	MarkdownLink LinkKind = iota
	ImageLink
	WikiLink
	// SourceLink is the resource of an entry of "sources".
	SourceLink
	// FieldLink is another path in the frontmatter, such as "executor.resource".
	FieldLink
)

// Link is a reference as its page writes it; see [Bundle.Resolve].
type Link struct {
	Target string
	Kind   LinkKind
	Line   int
}

// ID is the page's concept id.
func (p *Page) ID() string { return ID(p.Path) }

// IsConcept reports whether the page is neither an index nor a log.
func (p *Page) IsConcept() bool { return !IsReserved(p.Path) }

// Name is the page's title, or failing that its opening heading or file name.
func (p *Page) Name() string {
	if p.Title == "" && len(p.Headings) > 0 && p.Headings[0].Level == 1 && p.hasOneTopHeading() {
		return cmp.Or(p.Headings[0].Text, path.Base(p.ID()))
	}
	return cmp.Or(p.Title, path.Base(p.ID()))
}

// Name is the same as that of the document's [Page].
func (d *Document) Name() string {
	if d.Title != "" {
		return d.Title
	}
	return d.Page().Name()
}

func (p *Page) unreadable() bool {
	return slices.ContainsFunc(p.Problems, func(p Problem) bool { return p.Code == Unreadable })
}

// hasOneTopHeading tells a title from the first of "# Schema", "# Examples"…
func (p *Page) hasOneTopHeading() bool {
	return !slices.ContainsFunc(p.Headings[1:], func(h Heading) bool { return h.Level == 1 })
}

// Page parses the body and returns the document's facts.
func (d *Document) Page() *Page {
	outline := markdown.Scan([]byte(d.Body))
	above := d.BodyLine - 1
	p := d.header()
	p.Anchors, p.Words = outline.IDs, text.CountWords(d.Body)
	p.Headings = slices.Grow(p.Headings, len(outline.Headings))
	for _, h := range outline.Headings {
		p.Headings = append(p.Headings, Heading{h.Level, h.Text, h.Anchor, above + h.Line})
	}
	for _, ref := range d.pathFields() {
		p.Links = append(p.Links, ref.link())
	}
	p.Links = slices.Grow(p.Links, len(outline.Links))
	for _, link := range outline.Links {
		if link.Form != markdown.Definition {
			p.Links = append(p.Links, Link{link.Target, kindOf(link), above + link.Line})
		}
	}
	for _, note := range outline.Footnotes {
		p.Footnotes = append(p.Footnotes, Footnote{note.Label, above + note.Line})
	}
	if outline.TooComplex > 0 {
		p.Problems = append(p.Problems, p.problem(above+outline.TooComplex, Warning, TooComplex,
			"too much nested or unclosed markup; some of it is read as plain text"))
	}
	return p
}

// header returns the facts that need no parse of the body.
func (d *Document) header() *Page {
	p := &Page{Path: d.Path, Meta: d.Meta, Reviews: d.Reviews, Problems: slices.Clip(d.Problems)}
	if d.Frontmatter != nil {
		for at := 0; at < len(d.Frontmatter.Content); at += 2 {
			p.Keys = append(p.Keys, d.Frontmatter.Content[at].Value)
		}
	}
	return p
}

func kindOf(link markdown.Link) LinkKind {
	switch {
	case link.Form == markdown.Wiki:
		return WikiLink
	case link.Image:
		return ImageLink
	}
	return MarkdownLink
}

type pathField struct {
	node *yaml.Node
	kind LinkKind
	// written is the part of the value that is the target.
	written markdown.Link
}

func (f pathField) link() Link { return Link{f.written.Target, f.kind, f.node.Line} }

// propertyLink reads a value that is one link and nothing else, as Obsidian's properties are.
func propertyLink(node *yaml.Node) (pathField, bool) {
	value := scalar(node)
	if !strings.HasPrefix(value, "[") || !strings.HasSuffix(value, "]]") && !strings.HasSuffix(value, ")") {
		return pathField{}, false
	}
	links := markdown.Scan([]byte(value)).Links
	if len(links) != 1 || links[0].Offset != 0 {
		return pathField{}, false
	}
	return pathField{node, kindOf(links[0]), links[0]}, true
}

// pathFields returns the frontmatter values that may name a file.
func (d *Document) pathFields() []pathField {
	var fields []pathField
	add := func(node *yaml.Node, kind LinkKind) {
		if _, isLink := propertyLink(node); !isLink && scalar(node) != "" {
			fields = append(fields, pathField{node, kind, markdown.Link{Target: scalar(node), End: len(scalar(node))}})
		}
	}
	var addLinks func(parent *yaml.Node)
	addLinks = func(parent *yaml.Node) {
		for i, node := range parent.Content {
			if parent.Kind == yaml.MappingNode && (i%2 == 0 || parent.Content[i-1].Value == "title" || parent.Content[i-1].Value == "description") {
				continue // those two are plain text
			}
			if field, ok := propertyLink(node); ok {
				fields = append(fields, field)
			}
			addLinks(node)
		}
	}
	if d.Frontmatter != nil {
		addLinks(d.Frontmatter)
	}
	add(d.Value("resource"), FieldLink)
	add(d.Value("computation"), FieldLink)
	add(Lookup(d.Value("executor"), "resource"), FieldLink)
	add(Lookup(d.Value("attester"), "resource"), FieldLink)
	for _, source := range items(d.Value("sources")) {
		add(cmp.Or(Lookup(source, "resource"), source), SourceLink)
	}
	return fields
}
