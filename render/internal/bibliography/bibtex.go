package bibliography

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/render/internal/seal"
)

// BibTeX returns the sources of c as a .bib file in UTF-8.
func BibTeX(c *contracts.Compendium) []byte {
	var b bytes.Buffer
	// Braces must balance even behind a backslash, and TeX would join dashes and turn quote marks.
	escaper := strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{\vphantom{\}}`, "}", `\vphantom{\{}\}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`,
		"$", `\$`, "&", `\&`, "%", `\%`, "#", `\#`, "_", `\_`, "--", "-{}-{}", "`", `\textasciigrave{}`)
	tex := func(s string) string { return escaper.Replace(text.OneLine(s)) }
	address := strings.NewReplacer("{", "%7B", "}", "%7D", `\`, "%5C", " ", "%20", "\n", "%0A").Replace
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&b, "  %s = {%s},\n", name, value)
		}
	}
	for _, w := range works(c) {
		fmt.Fprintf(&b, "@%s{%s,\n", w.kind.bibtex, w.key)
		authors := make([]string, len(w.authors))
		for i, author := range w.authors {
			authors[i] = author.bibtex(tex)
		}
		field("author", strings.Join(authors, " and "))
		field("title", "{"+tex(w.Title)+"}") // the inner braces keep its capitals
		if w.kind == article {
			field("journal", tex(w.Venue))
			field("publisher", tex(w.Publisher))
		} else {
			field("howpublished", tex(cmp.Or(w.Venue, w.Publisher)))
		}
		if len(w.issued) > 0 {
			date := fmt.Sprintf("%04d", w.issued[0])
			for _, part := range w.issued[1:] {
				date += fmt.Sprintf("-%02d", part)
			}
			field("year", strconv.Itoa(w.issued[0]))
			field("date", date)
		}
		field("version", tex(w.Revision))
		field("doi", address(w.DOI))
		field("url", address(w.URL))
		if !w.AccessedAt.IsZero() && w.URL != "" {
			field("urldate", w.AccessedAt.Format(time.DateOnly))
		}
		field("note", tex(w.note))
		b.WriteString("}\n\n")
	}
	return append(b.Bytes(), seal.PercentComment(b.Bytes())...)
}

func (n name) bibtex(tex func(string) string) string {
	switch {
	case n.Literal != "":
		return "{" + tex(n.Literal) + "}"
	case strings.Contains(n.Family+n.Given, ","):
		return "{" + tex(n.Given+" "+n.Family) + "}"
	case n.Suffix != "":
		return tex(n.Family + ", " + n.Suffix + ", " + n.Given)
	}
	return tex(n.Family + ", " + n.Given)
}
