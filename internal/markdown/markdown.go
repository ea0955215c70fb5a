// Package markdown is the one Markdown parser: CommonMark with tables,
// strikethrough, task lists and footnotes.
package markdown

import (
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Dialect returns the configured parser and its renderer, which omits raw HTML.
var Dialect = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(
		extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote,
	))
})

// Parse returns the tree of src. Its nodes refer to src by offset.
func Parse(src []byte) ast.Node {
	return Dialect().Parser().Parse(text.NewReader(src))
}
