package pdf

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"

	"compendium/internal/base/markdown"
	"compendium/render/internal/display"
)

const paragraphGap = 6

// prose lays out text, with tail at the end of its last paragraph.
func (l *layout) prose(p display.Prose, s style, tail ...span) {
	if p.Plain {
		var last []span
		for i, text := range display.Paragraphs(p.Text) {
			if l.paragraph(last...); i > 0 {
				l.skip(paragraphGap)
			}
			last = []span{{text, s}}
		}
		l.paragraph(append(last, tail...)...)
		return
	}
	m := markdownLayout{layout: l, src: []byte(p.Markdown()), href: p.Href}
	tree := markdown.Parse(m.src)
	if last := tree.LastChild(); last != nil && last.Kind() == ast.KindParagraph {
		m.last, m.tail, tail = last, tail, nil
	}
	m.blocks(tree, s, paragraphGap)
	l.paragraph(tail...)
}

type markdownLayout struct {
	*layout
	src  []byte
	href func(target string, isWikiLink bool) string
	last ast.Node
	tail []span
}

func (m *markdownLayout) blocks(parent ast.Node, s style, gap float64) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if m.block(n, s); n.NextSibling() != nil {
			m.skip(gap)
		}
	}
}

func (m *markdownLayout) block(n ast.Node, s style) {
	switch n := n.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		spans := m.inlines(n, s)
		if n == m.last {
			spans = append(spans, m.tail...)
		}
		m.paragraph(spans...)
	case *ast.Heading:
		m.need(4 * lineHeight(s.size))
		s.face = sansBold
		m.paragraph(m.inlines(n, s)...)
	case *ast.ListItem:
		marker := "•"
		if list := n.Parent().(*ast.List); list.IsOrdered() {
			marker = strconv.Itoa(list.Start) + "."
			list.Start++
		}
		m.labelled(marker, s.in(muted), 14, func() { m.blocks(n, s, 2) })
	case *ast.List:
		m.blocks(n, s, 2)
	case *extension.Footnote:
		m.labelled("["+strconv.Itoa(n.Index)+"]", s.in(muted), 14, func() { m.blocks(n, s, 2) })
	case *ast.Blockquote:
		m.barred(ruleColor, func() { m.blocks(n, s, paragraphGap) })
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		m.code(strings.TrimRight(string(n.Lines().Value(m.src)), "\n"))
	case *ast.HTMLBlock:
		m.paragraph(span{display.HTMLAsText(n, m.src), s})
	case *ast.ThematicBreak:
		m.rule()
	case *extension.Table:
		m.table(n)
	default:
		m.blocks(n, s, paragraphGap)
	}
}

func (l *layout) code(text string) {
	const padding = 6
	l.need(3 * lineHeight(codeStyle.size))
	l.indented(padding, func() {
		l.right -= padding
		l.advance(padding)
		l.paragraph(span{text, codeStyle})
		l.advance(padding)
	}, shape{x: l.left, width: l.right - l.left, color: wash})
}

func (m *markdownLayout) inlines(parent ast.Node, base style) (spans []span) {
	for _, run := range display.Runs(parent, m.src, display.Run{}) {
		s := linked(base, run.Target)
		if run.Target != "" && m.href(run.Target, false) != "" {
			s = s.in(accent).to(m.href(run.Target, false))
		}
		if run.IsItalic {
			s.face = s.face.italic()
		}
		if run.IsBold {
			s.face = s.face.bold()
		}
		if s.strike = run.IsStruck; run.IsCode {
			s.face, s.size = mono, s.size*0.88
		}
		spans = append(spans, span{run.Text, s})
	}
	return spans
}

func linked(s style, address string) style {
	if link := display.WebLink(address); link != "" {
		return s.in(accent).to(link)
	}
	return s
}

func (m *markdownLayout) table(table *extension.Table) {
	var rows [][]cell
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		s, cells := tableStyle, []cell{}
		if row.Kind() == extension.KindTableHeader {
			s = headerStyle
		}
		for n := row.FirstChild(); n != nil && len(cells) < len(table.Alignments); n = n.NextSibling() {
			cells = append(cells, cell{m.inlines(n, s), table.Alignments[len(cells)] == extension.AlignRight})
		}
		rows = append(rows, cells)
	}
	m.layout.table(rows[0], rows[1:])
}
