package source

import (
	"fmt"
	"strings"
	"testing"

	"compendium/internal/collection/source/content"
	"compendium/internal/collection/source/xmlzip"
)

// unclosedTags is a page in which the parser copies every tag into every paragraph.
func unclosedTags(tags, paragraphs int) string {
	page := "<p>"
	for i := range tags {
		page += fmt.Sprintf("<b id=%d>", i)
	}
	return page + strings.Repeat("<p> ", paragraphs)
}

func wordBody(body string) string { return "<document><body>" + body + "</body></document>" }

func TestLimitsAreNamed(t *testing.T) {
	for _, c := range []struct{ name, data, reason string }{
		{"a.html", strings.Repeat("<p>", content.MaxItems+1), "more than 1 million elements"},
		{"a.html", "a" + strings.Repeat("</p></br>", content.MaxItems/2+1), "more than 1 million elements"},
		{"a.html", unclosedTags(400, 3000), "more than 1 million elements"},
		{"a.txt", strings.Repeat("a\n\n", content.MaxItems+1), "more than 1 million paragraphs"},
		{"a.md", strings.Repeat("a\n", content.MaxItems+1), "more than 1 million lines"},
		{"a.docx", zipped(t, map[string]string{"word/document.xml": wordBody(strings.Repeat("<p/>", xmlzip.MaxItems))}), "more than 4 million tags"},
		{"a.docx", zipped(t, map[string]string{"word/styles.xml": strings.Repeat(" ", xmlzip.MaxUnpackedBytes+1)}), "unpacks to more than 64 MB"},
		{"a.docx", zipped(t, map[string]string{
			"word/_rels/document.xml.rels": `<r><r Id="1" Target="` + strings.Repeat("a", 1900) + `"/></r>`,
			"word/document.xml":            wordBody("<p>" + strings.Repeat(`<hyperlink id="1"/>`, 40_000) + "</p>"),
		}), "more than 64 MB of text and links"},
	} {
		_, err := Read(t.Context(), c.name, []byte(c.data))
		wantUnreadable(t, err, c.reason)
	}
}

func TestPageTooHeavyForReadabilityIsKeptWhole(t *testing.T) {
	for depth, whole := range map[int]bool{1: false, 500: true} {
		page := `<div class="sidebar"><p>Other news.</p></div>` + strings.Repeat("<div>x", depth) + strings.Repeat("<p>"+pilots, 4000)
		if _, converted := readBoth(t, "a.html", page); strings.Contains(converted.Markdown, "Other news") != whole {
			t.Errorf("%d deep: want whole = %v", depth, whole)
		}
	}
}
