package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxWikiLinkBytes is CommonMark's limit for a link label.
const maxWikiLinkBytes = 999

// KindWikiLink is the kind of a [WikiLink].
var KindWikiLink = ast.NewNodeKind("WikiLink")

// WikiLink is [[target]], [[target|label]] or ![[target]]. Its one child is
// the text as written, so a renderer that knows no wikilinks loses nothing.
type WikiLink struct {
	ast.BaseInline
	Target, Label []byte
}

// Kind implements [ast.Node].
func (*WikiLink) Kind() ast.NodeKind { return KindWikiLink }

// Dump implements [ast.Node].
func (n *WikiLink) Dump(src []byte, level int) { ast.DumpHelper(n, src, level, nil, nil) }

type wikiLinkParser struct{}

func (wikiLinkParser) Trigger() []byte { return []byte{'!', '['} }

func (wikiLinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("!")), []byte("[["))
	if !ok {
		return nil
	}
	end := bytes.IndexAny(rest[:min(len(rest), maxWikiLinkBytes)], "[]`")
	// "[[1]](url)" is an ordinary link whose text has brackets.
	if end < 0 || !bytes.HasPrefix(rest[end:], []byte("]]")) || bytes.HasPrefix(rest[end:], []byte("]](")) {
		return nil
	}
	target, label, piped := bytes.Cut(rest[:end], []byte("|"))
	// Inside a table the pipe is escaped.
	target = bytes.TrimSpace(bytes.TrimSuffix(target, []byte(`\`)))
	if len(target) == 0 {
		return nil
	}
	if !piped {
		label = target
	}
	length := len(line) - len(rest) + end + len("]]")
	link := &WikiLink{Target: target, Label: bytes.TrimSpace(label)}
	link.SetPos(segment.Start)
	link.AppendChild(link, ast.NewTextSegment(segment.WithStop(segment.Start+length)))
	block.Advance(length)
	return link
}

// wikiLinkRenderer prints a wikilink as written: only a bundle can resolve one.
type wikiLinkRenderer struct{}

func (wikiLinkRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(KindWikiLink, func(util.BufWriter, []byte, ast.Node, bool) (ast.WalkStatus, error) {
		return ast.WalkContinue, nil
	})
}
