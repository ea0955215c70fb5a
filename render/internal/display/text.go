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

// HTMLSource is a node of HTML inside Markdown, as it was written.
func HTMLSource(n ast.Node, src []byte) (raw string) {
	switch n := n.(type) {
	case *ast.RawHTML:
		raw = string(n.Segments.Value(src))
	case *ast.HTMLBlock:
		if raw = string(n.Lines().Value(src)); n.HasClosure() {
			raw += string(n.ClosureLine.Value(src))
		}
	}
	return raw
}

// HTMLAsText is the text to show for HTML where it cannot be set: the markup
// itself, except that a comment is nothing and <br> is a line feed.
func HTMLAsText(n ast.Node, src []byte) string {
	raw := strings.TrimSpace(HTMLSource(n, src))
	if strings.HasPrefix(raw, "<!--") {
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
