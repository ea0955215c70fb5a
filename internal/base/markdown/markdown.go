// Package markdown is the one Markdown parser: CommonMark with tables,
// strikethrough, task lists, footnotes and [[wikilinks]].
//
// Parsing takes linear time on any input. Markup past the limits in limits.go
// is left as plain text, and [Outline.TooComplex] says where.
package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Dialect returns the configured parser and its renderer, which omits raw HTML.
var Dialect = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(newParser()),
		goldmark.WithRendererOptions(Renderers()),
	)
})

func newParser() parser.Parser {
	at := util.Prioritized
	// The priorities are goldmark's own.
	return parser.NewParser(
		parser.WithBlockParsers(
			at(parser.NewSetextHeadingParser(), 100),
			at(parser.NewThematicBreakParser(), 200),
			at(container{parser.NewListParser()}, 300),
			at(parser.NewListItemParser(), 400),
			at(parser.NewCodeBlockParser(), 500),
			at(parser.NewATXHeadingParser(), 600),
			at(parser.NewFencedCodeBlockParser(), 700),
			at(container{parser.NewBlockquoteParser()}, 800),
			at(parser.NewHTMLBlockParser(), 900),
			at(container{footnoteBlocks{extension.NewFootnoteBlockParser()}}, 999),
			at(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			at(checkBoxes{extension.NewTaskCheckBoxParser()}, 0),
			at(inline{parser.NewCodeSpanParser()}, 100),
			at(footnoteRefs{}, 101),
			at(inline{wikiLinkParser{}}, 199),
			at(inline{parser.NewLinkParser()}, 200),
			at(inline{parser.NewAutoLinkParser()}, 300),
			at(inline{parser.NewRawHTMLParser()}, 400),
			at(inline{parser.NewEmphasisParser()}, 500),
			at(inline{extension.NewStrikethroughParser()}, 500),
			at(narrower{}, 999),
		),
		parser.WithParagraphTransformers(
			at(transformer{parser.LinkReferenceParagraphTransformer, "]:", definitionsCost}, 100),
			at(transformer{extension.NewTableParagraphTransformer(), "-", tableCost}, 200),
		),
		parser.WithASTTransformers(
			at(extension.NewTableASTTransformer(), 0),
			at(footnoteList{}, 999),
		),
	)
}

// checkBoxes leaves "* [x](x.md)" to be the link that it is.
type checkBoxes struct{ parser.InlineParser }

func (p checkBoxes) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	if line, _ := reader.PeekLine(); len(line) > len("[x]") && line[len("[x]")] == '(' {
		return nil
	}
	return p.InlineParser.Parse(parent, reader, pc)
}

// Renderers adds HTML output for the nodes that the dialect has beyond CommonMark.
func Renderers() renderer.Option {
	return renderer.WithNodeRenderers(
		util.Prioritized(extension.NewTableHTMLRenderer(), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500),
		util.Prioritized(extension.NewFootnoteHTMLRenderer(), 500),
		util.Prioritized(wikiLinkRenderer{}, 500),
	)
}

// Parse returns the tree of src. Its nodes refer to src by offset.
func Parse(src []byte) ast.Node {
	return Dialect().Parser().Parse(text.NewReader(src))
}

// Text returns the words of an inline node, heading or paragraph, without markup.
func Text(node ast.Node, src []byte) string {
	var out strings.Builder
	appendText(&out, node, src)
	return strings.TrimSpace(out.String())
}

func appendText(out *strings.Builder, node ast.Node, src []byte) {
	switch node := node.(type) {
	case *ast.Text:
		if node.IsRaw() {
			out.Write(node.Value(src))
		} else {
			out.Write(Unescape(node.Value(src)))
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			out.WriteByte(' ')
		}
	case *ast.AutoLink:
		out.Write(node.Label(src))
	case *WikiLink:
		out.Write(node.Label)
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			appendText(out, child, src)
		}
	}
}

// Unescape resolves backslash escapes and character references, each just once.
func Unescape(b []byte) []byte {
	if bytes.IndexByte(b, '\\') < 0 && bytes.IndexByte(b, '&') < 0 {
		return b
	}
	plain := make([]byte, 0, len(b))
	for len(b) > 0 {
		end := len(b)
		if next := bytes.IndexAny(b[1:], `\&`); next >= 0 {
			end = 1 + next
		}
		// Up to end there is at most one escape or reference, at the start.
		switch {
		case b[0] == '\\' && len(b) > 1 && util.IsPunct(b[1]):
			plain, end = append(plain, b[1]), 2
		case bytes.HasPrefix(b, []byte("&#")):
			plain = append(plain, util.ResolveNumericReferences(b[:end])...)
		default:
			plain = append(plain, util.ResolveEntityNames(b[:end])...)
		}
		b = b[end:]
	}
	return plain
}
