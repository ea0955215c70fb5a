package word

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"

	"compendium/internal/base/markdown"
	"compendium/render/internal/display"
)

// block is a paragraph in a style, or a table. Runs and cells are markup.
type block struct {
	Style, Runs string
	// An item has a Depth from 1, and a List if it is numbered.
	Depth, List int
	Rows        [][]string
}

// blocks returns prose in a paragraph style, with the markup of tail at its end.
func (d *document) blocks(p display.Prose, style, tail string) (blocks []block) {
	if p.Plain {
		for _, paragraph := range display.Paragraphs(p.Text) {
			blocks = append(blocks, block{Style: style, Runs: d.run("", paragraph)})
		}
	} else {
		src := []byte(p.Markdown())
		blocks = d.within(markdown.Parse(src), src, block{Style: style})
	}
	if last := len(blocks) - 1; last >= 0 && blocks[last].Rows == nil {
		blocks[last].Runs += tail
	} else if tail != "" {
		blocks = append(blocks, block{Style: style, Runs: tail})
	}
	return blocks
}

// within returns the blocks under a node, of which the first starts as a copy of next.
func (d *document) within(parent ast.Node, src []byte, next block) (blocks []block) {
	const deepest = 9
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		b := next
		switch n := n.(type) {
		case *ast.Paragraph, *ast.TextBlock:
			b.Runs += d.inlines(n, src)
		case *ast.Heading:
			b = block{Style: "Heading3", Runs: d.inlines(n, src)}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			b = block{Style: "SourceCode", Runs: d.run("Code", strings.TrimRight(string(n.Lines().Value(src)), "\n"))}
		case *ast.HTMLBlock:
			b.Runs += d.run("", display.HTMLAsText(n, src))
		case *extension.Table:
			for row := n.FirstChild(); row != nil; row = row.NextSibling() {
				cells := make([]string, len(n.Alignments))
				for i, cell := 0, row.FirstChild(); cell != nil && i < len(cells); i, cell = i+1, cell.NextSibling() {
					cells[i] = d.inlines(cell, src)
				}
				b.Rows = append(b.Rows, cells)
			}
		case *ast.List:
			if b = (block{Style: "ListBullet", Depth: min(b.Depth+1, deepest)}); n.IsOrdered() {
				b.Style, b.List = "ListNumber", d.NewList(n.Start)
			}
		case *ast.Blockquote:
			b.Style = "Quote"
		case *extension.Footnote:
			b.Runs = d.run("", "["+strconv.Itoa(n.Index)+"] ")
		}
		if first := n.FirstChild(); first != nil && first.Type() == ast.TypeBlock && b.Rows == nil {
			blocks = append(blocks, d.within(n, src, b)...)
		} else {
			blocks = append(blocks, b)
		}
		if next.Runs = ""; parent.Kind() == ast.KindListItem {
			next.Style = "ListContinue"
		}
	}
	return blocks
}

func (d *document) inlines(parent ast.Node, src []byte) (markup string) {
	for _, run := range display.Runs(parent, src, display.Run{}) {
		style := ""
		switch {
		case run.IsStruck:
			style = "Struck"
		case run.IsCode:
			style = "Code"
		case run.IsBold:
			style = "Strong"
		case run.IsItalic:
			style = "Emphasis"
		}
		markup += d.link(display.WebLink(run.Target), style, run.Text)
	}
	return markup
}
