package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/text/unicode/norm"
)

// Outline is what a document links to and what can be linked to in it, each
// list in source order. Lines count from 1. Nothing inside code is listed.
type Outline struct {
	Links    []Link
	Headings []Heading
	// IDs are the targets that raw HTML and {#id} suffixes define.
	IDs []string
	// Footnotes are the uses of [^label], defined or not.
	Footnotes []Footnote
	// TooComplex is the line from which some markup was left as text, or 0.
	TooComplex int
}

// LinkForm is the way that a link is written.
type LinkForm uint8

// The forms.
const (
	Inline     LinkForm = iota // [text](target)
	Reference                  // [text][label]; its target is written in a Definition
	Definition                 // [label]: target
	Auto                       // <https://example.com>
	Wiki                       // [[target]]
	HTML                       // <a href="target">, <img src="target">; its Offset is the attribute's
)

// Link is a link or an image.
type Link struct {
	Form  LinkForm
	Image bool
	// Target has its backslash escapes and entities resolved, but not its percent-encoding.
	Target string
	Text   string
	Line   int
	// Offset is where the link begins. Start and End enclose the target as
	// written, without <angle brackets>; for a Reference, in its definition.
	Offset, Start, End int
}

// Heading is a heading at any depth.
type Heading struct {
	Level int
	Text  string
	// Anchor is unique in the document, and the same as GitHub's.
	Anchor string
	Line   int
	// Offset is where the heading's line begins.
	Offset int
}

// Footnote is one use of [^label].
type Footnote struct {
	Label string
	Line  int
}

// Scan returns the outline of src, faster than [ParseOutline].
func Scan(src []byte) Outline {
	_, outline := parseOutline(src, true)
	return outline
}

// ParseOutline returns both the tree and the outline. The outline's headings
// are the tree's, in the same order.
func ParseOutline(src []byte) (ast.Node, Outline) { return parseOutline(src, false) }

func parseOutline(src []byte, outlineOnly bool) (ast.Node, Outline) {
	src = slices.Clip(src) // offsetIn measures from the end
	pc := parser.NewContext()
	s := stateOf(pc)
	s.outlineOnly = outlineOnly
	tree := Dialect().Parser().Parse(text.NewReader(src), parser.WithContext(pc))
	o := outliner{src: src, taken: map[string]int{}}
	o.addBlocks(tree)
	for _, node := range s.noted {
		o.addInline(node)
	}
	slices.SortStableFunc(o.Links, func(a, b Link) int { return cmp.Compare(a.Offset, b.Offset) })
	for i := range o.Links {
		o.Links[i].Line = o.lineAt(o.Links[i].Offset)
	}
	slices.SortFunc(s.footnoteRefs, func(a, b text.Segment) int { return cmp.Compare(a.Start, b.Start) })
	for _, ref := range slices.Compact(s.footnoteRefs) {
		o.Footnotes = append(o.Footnotes, Footnote{string(ref.Value(src)), o.lineAt(ref.Start)})
	}
	if s.refusedAt >= 0 {
		o.TooComplex = o.lineAt(min(s.refusedAt, len(src)))
	}
	return tree, o.Outline
}

// Anchor is the fragment that names a heading with this text, as on GitHub.
func Anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(heading))
}

type outliner struct {
	Outline
	src          []byte
	taken        map[string]int // anchor → times seen
	offset, line int            // the last answer of lineAt, from 0
}

// lineAt is quick for offsets that come in order.
func (o *outliner) lineAt(offset int) int {
	if offset < o.offset {
		o.line -= bytes.Count(o.src[offset:o.offset], []byte("\n"))
	} else {
		o.line += bytes.Count(o.src[o.offset:offset], []byte("\n"))
	}
	o.offset = offset
	return o.line + 1
}

func (o *outliner) addBlocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil && node.Type() == ast.TypeBlock; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			o.addHeading(node)
		case *ast.LinkReferenceDefinition:
			o.addLink(Link{Form: Definition, Text: string(node.Label)}, node, node.Destination)
		case *ast.HTMLBlock:
			o.addHTML(node.Lines())
		default:
			o.addBlocks(node)
		}
	}
}

func (o *outliner) addHeading(node *ast.Heading) {
	title := Text(node, o.src)
	if _, id, ok := strings.Cut(title, "{#"); ok && strings.HasSuffix(id, "}") {
		o.IDs = append(o.IDs, strings.TrimSuffix(id, "}"))
	}
	base := Anchor(title)
	anchor := base
	for o.taken[anchor] > 0 {
		anchor = base + "-" + strconv.Itoa(o.taken[base])
		o.taken[base]++
	}
	o.taken[anchor]++
	at := node.Pos()
	if node.Lines().Len() > 0 {
		at = node.Lines().At(0).Start
	}
	at = bytes.LastIndexByte(o.src[:min(max(at, 0), len(o.src))], '\n') + 1
	o.Headings = append(o.Headings, Heading{node.Level, title, anchor, o.lineAt(at), at})
}

func (o *outliner) addInline(node ast.Node) {
	formOf := func(reference *ast.ReferenceLink) LinkForm {
		if reference != nil {
			return Reference
		}
		return Inline
	}
	switch node := node.(type) {
	case *ast.Link:
		o.addLink(Link{Form: formOf(node.Reference), Text: Text(node, o.src)}, node, node.Destination)
	case *ast.Image:
		o.addLink(Link{Form: formOf(node.Reference), Image: true, Text: Text(node, o.src)}, node, node.Destination)
	case *WikiLink:
		o.addLink(Link{Form: Wiki, Text: string(node.Label)}, node, node.Target)
	case *ast.AutoLink:
		if node.AutoLinkType == ast.AutoLinkURL {
			o.addLink(Link{Form: Auto, Text: string(node.Label(o.src))}, node, node.Label(o.src))
		}
	case *ast.RawHTML:
		o.addHTML(node.Segments)
	}
}

func (o *outliner) addLink(link Link, node ast.Node, target []byte) {
	if len(target) == 0 {
		return
	}
	link.Offset = min(max(node.Pos(), 0), len(o.src))
	if link.Start = offsetIn(o.src, target, link.Offset); link.Start < 0 {
		return
	}
	link.End = link.Start + len(target)
	if link.Form != Wiki && link.Form != Auto {
		target = Unescape(target)
	}
	link.Target = string(target)
	o.Links = append(o.Links, link)
}

// offsetIn finds part in src. goldmark keeps no position for a destination, but
// hands out a slice of the source, except on a line that begins inside a tab.
func offsetIn(src, part []byte, near int) int {
	if at := cap(src) - cap(part); at >= 0 && at < len(src) && &src[at] == &part[0] {
		return at
	}
	if at := bytes.Index(src[near:], part); at >= 0 {
		return near + at
	}
	return bytes.LastIndex(src, part)
}
