package source

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"

	"compendium/internal/base/markdown"
)

// A document that prints its own title does so among its first few lines or blocks.
const (
	openingItems = 8
	openingBytes = 4000
)

// WithTitle returns the Markdown under a top heading, unless it opens with one.
// Where the body opens with the title in another form, the heading takes its place.
func (c Converted) WithTitle() string {
	if c.Title == "" || strings.HasPrefix(c.Markdown, "# ") {
		return c.Markdown
	}
	heading := "# " + markdown.EscapeLine(c.Title) + "\n"
	if body := withoutTitle(c.Markdown, c.Title); body != "" {
		return heading + "\n" + body
	}
	return heading
}

// withoutTitle removes the block that only repeats title: the first, or a top heading soon after.
func withoutTitle(body, title string) string {
	src := []byte(body[:min(len(body), openingBytes)])
	if len(src) < len(body) {
		src = src[:bytes.LastIndex(src, []byte("\n\n"))+1] // half a block could pass for the title
	}
	n := markdown.Parse(src).FirstChild()
	for i := 0; i < openingItems && n != nil; i, n = i+1, n.NextSibling() {
		heading, isHeading := n.(*ast.Heading)
		isCandidate := isHeading && heading.Level == 1 || i == 0 && (isHeading || n.Kind() == ast.KindParagraph)
		if !isCandidate || n.Lines().Len() == 0 || spelling(markdown.Text(n, src)) != spelling(title) {
			continue
		}
		start := bytes.LastIndexByte(src[:n.Lines().At(0).Start], '\n') + 1
		_, after, _ := strings.Cut(body[n.Lines().At(n.Lines().Len()-1).Stop-1:], "\n")
		if isHeading && !strings.HasPrefix(strings.TrimLeft(body[start:], " "), "#") {
			_, after, _ = strings.Cut(after, "\n") // its underline
		}
		if !strings.ContainsAny(body[start:len(body)-len(after)], "[<") { // a link or picture would be lost
			return body[:start] + strings.TrimLeft(after, "\n")
		}
	}
	return body
}

// spelling is s whatever its case and line breaks.
func spelling(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
