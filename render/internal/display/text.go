package display

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Paragraphs splits plain text at its blank lines.
func Paragraphs(plain string) []string {
	var paragraphs []string
	start, offset := 0, 0
	for line := range strings.Lines(plain + "\n\n") {
		if strings.TrimSpace(line) == "" {
			if offset > start {
				paragraphs = append(paragraphs, plain[start:offset-1])
			}
			start = offset + len(line)
		}
		offset += len(line)
	}
	return paragraphs
}

// RawHTML is the text to show for HTML inside Markdown: the markup itself,
// except that a comment is nothing and <br> is a line feed.
func RawHTML(n ast.Node, src []byte) string {
	var raw string
	switch n := n.(type) {
	case *ast.RawHTML:
		raw = string(n.Segments.Value(src))
	case *ast.HTMLBlock:
		if raw = string(n.Lines().Value(src)); n.HasClosure() {
			raw += string(n.ClosureLine.Value(src))
		}
	}
	if raw = strings.TrimSpace(raw); strings.HasPrefix(raw, "<!--") {
		if _, after, closed := strings.Cut(raw, "-->"); closed {
			return after
		}
	}
	switch strings.ToLower(raw) {
	case "<br>", "<br/>", "<br />":
		return "\n"
	}
	return raw
}
