package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// footnotes builds the same tree as goldmark's extension, which is quadratic in their number.
type footnotes struct {
	list    *extast.FootnoteList // of every definition
	byLabel map[string]*footnote
	used    []*footnote // in order of first use
}

type footnote struct {
	*extast.Footnote
	links []*extast.FootnoteLink
}

func (f *footnotes) link(note *footnote) ast.Node {
	if note.links == nil {
		f.used = append(f.used, note)
		note.Index = len(f.used)
	}
	link := extast.NewFootnoteLink(note.Index)
	link.RefIndex, note.links = len(note.links), append(note.links, link)
	return link
}

// footnoteBlocks notes each definition. The first of a label counts.
type footnoteBlocks struct{ parser.BlockParser }

func (p footnoteBlocks) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	p.BlockParser.Close(node, reader, pc) // which moves it into the list
	f, definition := &stateOf(pc).footnotes, node.(*extast.Footnote)
	if f.list == nil {
		f.list, f.byLabel = node.Parent().(*extast.FootnoteList), map[string]*footnote{}
		// Left inside another definition, the list would leave the tree with it, and every note would be empty.
		for outer := f.list.Parent(); outer != nil; outer = outer.Parent() {
			if outer.Kind() == extast.KindFootnote {
				outer.Parent().InsertBefore(outer.Parent(), outer, f.list)
			}
		}
	}
	if f.byLabel[string(definition.Ref)] == nil {
		f.byLabel[string(definition.Ref)] = &footnote{Footnote: definition}
	}
}

// footnoteRefs parses [^label], and notes it with or without a definition.
type footnoteRefs struct{}

func (footnoteRefs) Trigger() []byte { return []byte("![") }

func (footnoteRefs) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	line, at := reader.PeekLine()
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("!")), []byte("[^"))
	s := stateOf(pc)
	if !ok || !s.admit(parent, reader) {
		return nil
	}
	end := bytes.IndexAny(rest[:min(len(rest), maxWikiLinkBytes)], "[]")
	if end <= 0 || rest[end] != ']' {
		return nil
	}
	note, opening := s.footnotes.byLabel[string(rest[:end])], len(line)-len(rest)
	if note != nil || !bytes.HasPrefix(rest[end:], []byte("](")) {
		s.footnoteRefs = append(s.footnoteRefs, text.NewSegment(at.Start+opening, at.Start+opening+end))
	}
	if note == nil {
		return nil
	}
	if line[0] == '!' {
		parent.AppendChild(parent, ast.NewTextSegment(at.WithStop(at.Start+1)))
	}
	reader.Advance(opening + end + 1)
	return s.footnotes.link(note)
}

// footnoteList moves the footnotes that are used to the end, each with links back, and drops the others.
type footnoteList struct{}

func (footnoteList) Transform(document *ast.Document, _ text.Reader, pc parser.Context) {
	f := &stateOf(pc).footnotes
	list := f.list
	if list == nil {
		return
	}
	list.Parent().RemoveChild(list.Parent(), list)
	list.RemoveChildren(list)
	for _, note := range f.used {
		var tail ast.Node = note.Footnote
		if ast.IsParagraph(tail.LastChild()) {
			tail = tail.LastChild()
		}
		for _, link := range note.links {
			back := extast.NewFootnoteBacklink(note.Index)
			link.RefCount, back.RefCount, back.RefIndex = len(note.links), len(note.links), link.RefIndex
			tail.AppendChild(tail, back)
		}
		list.AppendChild(list, note.Footnote)
	}
	if list.Count = len(f.used); list.Count > 0 {
		document.AppendChild(document, list)
	}
}
