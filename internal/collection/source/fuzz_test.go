package source

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"compendium/internal/collection/source/content"

	"golang.org/x/net/html"

	"compendium/internal/base/markdown"
)

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// Whatever a page's text looks like, it reads the same once it is Markdown.
func FuzzTextStaysText(f *testing.F) {
	f.Add("&lt; &#60; AT&T [a](b) *c* <d> `e` \\ # f")
	f.Add("5~10 or 20~30, p < 0.05, > 3 <4")
	f.Add("````~```'")
	f.Add("~~~`.`")
	f.Add("1. a\n- b\n> c\n===")
	f.Fuzz(func(t *testing.T, s string) {
		if !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) || withoutSpace(s) == "" {
			t.Skip()
		}
		_, converted := readBoth(t, "a.html", "<p>"+html.EscapeString(s))
		var got string
		for _, block := range markdown.Blocks([]byte(converted.Markdown)) {
			got += block.Text
		}
		if withoutSpace(got) != withoutSpace(s) {
			t.Errorf("%q became %q, which reads %q", s, converted.Markdown, got)
		}
	})
}

// Whatever else a Word document holds, it keeps its first paragraph or is refused with a reason.
func FuzzDOCXParts(f *testing.F) {
	f.Add(`<tbl><tr><tc><tcPr><gridSpan val="9"/></tcPr><p><pPr><numPr><ilvl val="3"/><numId val="1"/></numPr></pPr><hyperlink id="1"><r><t>a</t></r></hyperlink></p></tc></tr></tbl>`,
		`<abstractNum abstractNumId="1"><lvl ilvl="3"/></abstractNum><num numId="1"><abstractNumId val="1"/></num><style styleId="a"><name val="heading 9"/></style><r Id="1" Target="x"/>`)
	f.Add("", `<style><name val="heading 1"/></style>`)
	f.Fuzz(func(t *testing.T, body, settings string) {
		settings = "<x>" + settings + "</x>"
		data := zipped(t, map[string]string{
			"word/document.xml":  wordBody("<p><r><t>First.</t></r></p>" + body),
			"word/numbering.xml": settings, "word/styles.xml": settings, "word/_rels/document.xml.rels": settings,
		})
		_, err := Read(t.Context(), "a.docx", []byte(data))
		if content.IsUnreadable(err) {
			return
		}
		must(t, err)
		if document, converted := readBoth(t, "a.docx", data); !strings.Contains(document.Text, "First.") || !strings.HasPrefix(converted.Markdown, "First.") {
			t.Errorf("got %q and %q", document.Text, converted.Markdown)
		}
	})
}
