package display

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"

	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
)

var blankLines = text.Pattern(`\n\s*\n`)

// Paragraphs splits tidy plain text at its blank lines.
func Paragraphs(plain string) []string {
	if plain == "" {
		return nil
	}
	return blankLines().Split(plain, -1)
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

// Run is a stretch of Markdown's text that is set in one way. Target is that of its link, as written.
type Run struct {
	Text, Target                       string
	IsBold, IsItalic, IsCode, IsStruck bool
}

// Runs returns the text of a paragraph, a heading or a cell. Each is set at least as around is.
func Runs(parent ast.Node, src []byte, around Run) (runs []Run) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		run := around
		switch n := n.(type) {
		case *ast.Text:
			words := n.Value(src)
			if !n.IsRaw() {
				words = markdown.Unescape(words)
			}
			if run.Text = strings.ReplaceAll(string(words), "\n", " "); n.HardLineBreak() {
				run.Text += "\n"
			} else if n.SoftLineBreak() {
				run.Text += " "
			}
		case *ast.RawHTML:
			run.Text = HTMLAsText(n, src)
		case *ast.AutoLink:
			run.Text, run.Target = string(n.Label(src)), string(n.URL(src))
		case *extension.TaskCheckBox:
			run.Text = map[bool]string{false: "☐ ", true: "☑ "}[n.IsChecked]
		case *extension.FootnoteLink:
			run.Text = "[" + strconv.Itoa(n.Index) + "]"
		case *ast.Link:
			run.Target = string(n.Destination)
		case *ast.Image:
			run.Target = cmp.Or(run.Target, string(n.Destination))
		case *ast.CodeSpan:
			run.IsCode = true
		case *extension.Strikethrough:
			run.IsStruck = true
		case *ast.Emphasis:
			run.IsItalic, run.IsBold = run.IsItalic || n.Level == 1, run.IsBold || n.Level > 1
		}
		if n.HasChildren() {
			runs = append(runs, Runs(n, src, run)...)
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}
