package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"golang.org/x/net/html"
)

// Block is a paragraph, heading, table row or piece of code, as a reader sees it.
type Block struct {
	Text      string
	IsHeading bool
	// Line is the first line, from 1.
	Line int
}

// Blocks returns the text of src without its markup, in source order.
func Blocks(src []byte) []Block {
	o := outliner{src: src}
	var blocks []Block
	var visit func(parent ast.Node)
	visit = func(parent ast.Node) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			content, isLeaf := blockText(node, src)
			if !isLeaf {
				visit(node)
			} else if content != "" {
				blocks = append(blocks, Block{content, node.Kind() == ast.KindHeading, o.lineAt(min(max(node.Pos(), 0), len(src)))})
			}
		}
	}
	visit(Parse(src))
	slices.SortStableFunc(blocks, func(a, b Block) int { return a.Line - b.Line }) // footnotes come last in the tree
	return blocks
}

func blockText(node ast.Node, src []byte) (content string, isLeaf bool) {
	switch node.(type) {
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		return Text(node, src), true
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return strings.TrimRight(string(node.Lines().Value(src)), " \t\r\n"), true
	case *ast.HTMLBlock:
		return HTMLText(string(node.Lines().Value(src))), true
	case *extast.TableRow, *extast.TableHeader:
		var cells []string
		for cell := node.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, Text(cell, src))
		}
		return strings.Join(cells, " | "), true
	}
	return "", false
}

// HTMLText returns the words between the tags of source, however they nest.
func HTMLText(source string) string {
	var words []string
	for tokens := html.NewTokenizer(strings.NewReader(source)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return strings.Join(words, " ")
		case html.TextToken:
			words = append(words, strings.Fields(string(tokens.Text()))...)
		}
	}
}
