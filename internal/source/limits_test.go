package source

import (
	"fmt"
	"strings"
	"testing"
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
		{"a.html", strings.Repeat("<p>", maxItems+1), "more than 1 million elements"},
		{"a.html", "a" + strings.Repeat("</p></br>", maxItems/2+1), "more than 1 million elements"},
		{"a.html", unclosedTags(400, 3000), "more than 1 million elements"},
		{"a.txt", strings.Repeat("a\n\n", maxItems+1), "more than 1 million paragraphs"},
		{"a.md", strings.Repeat("a\n", maxItems+1), "more than 1 million lines"},
		{"a.docx", docxBytes(t, map[string]string{"word/document.xml": wordBody(strings.Repeat("<p/>", maxWordItems))}), "more than 4 million elements"},
		{"a.docx", docxBytes(t, map[string]string{"word/styles.xml": strings.Repeat(" ", maxPartBytes+1)}), "unpacks to more than 64 MB"},
		{"a.docx", docxBytes(t, map[string]string{
			"word/_rels/document.xml.rels": `<r><r Id="1" Target="` + strings.Repeat("a", 1<<20) + `"/></r>`,
			"word/document.xml":            wordBody(strings.Repeat(`<hyperlink id="1"/>`, 10_000)),
		}), "more than 64 MB of text and links"},
	} {
		_, err := extract(t.Context(), file{name: c.name, data: []byte(c.data)})
		wantUnreadable(t, err, c.reason)
	}
}

func TestCarelessPagesAreNotOvercounted(t *testing.T) {
	const rows = 1000
	for _, row := range []string{`<tr><td><font color=%d>a`, `<p><a name=%d>a`, `<p id=%d><b>a`, `<p><b id=%d>a</b>`, `<p id=%d></p><p></p><p></p>`} {
		page := "<table>"
		for i := range rows {
			page += fmt.Sprintf(row, i)
		}
		if hasMoreElements(page, 4*rows) {
			t.Errorf("%d times %s counts as more than %d elements", rows, row, 4*rows)
		}
	}
}

func TestPageTooHeavyForReadabilityIsKeptWhole(t *testing.T) {
	for depth, whole := range map[int]bool{1: false, 500: true} {
		page := `<div class="sidebar"><p>Other news.</p></div>` + strings.Repeat("<div>x", depth) + strings.Repeat("<p>"+pilots, 4000)
		if root := get(parseHTML(page))(t); (article(root) == root) != whole {
			t.Errorf("%d deep: want whole = %v", depth, whole)
		}
	}
}
