package find

import (
	"html"
	"strings"

	"compendium/internal/base/text"
)

// Records hold a few tags and leave "<" unescaped, as in "p<0.05 and n>30", so an HTML parser would lose text.
var (
	breakTag  = text.Pattern(`(?i)<(/?)(?:jats:)?(h[1-6]|title|p|br|sec|abstract|li|ul|ol|div)(?: [\w:-]+="[^"]*")* ?/?>`)
	inlineTag = text.Pattern(`(?i)</?(?:jats:)?(?:i|b|u|em|strong|italic|bold|underline|sub|sup|sc|scp|span|a|ext-link|mml:\w+)(?: [\w:-]+="[^"]*")* ?/?>`)
	raised    = text.Pattern(`(?i)<(?:jats:)?sup>\s*([^<]*?)\s*</(?:jats:)?sup>`)
	unraised  = text.Pattern(`^(?:st|nd|rd|th|[®™*†+]|)$`)
)

// Line returns a title or a name from a record as one line of plain text.
func Line(markup string) string {
	// Without a mark, ten to the sixth would read as 106.
	markup = raised().ReplaceAllStringFunc(markup, func(tag string) string {
		inner := raised().FindStringSubmatch(tag)[1]
		if unraised().MatchString(inner) {
			return inner
		}
		return "^" + inner
	})
	return text.Squeeze(html.UnescapeString(inlineTag().ReplaceAllString(breakTag().ReplaceAllString(markup, " "), "")))
}

// Abstract returns an abstract from a record in the form that text.Blocks reads.
func Abstract(markup string) string {
	var blocks []text.Block
	kind, start := text.Paragraph, 0
	for _, at := range breakTag().FindAllStringSubmatchIndex(markup, -1) {
		blocks = append(blocks, text.Block{Kind: kind, Level: 3, Text: Line(markup[start:at[0]])})
		kind, start = text.Paragraph, at[1]
		if name := strings.ToLower(markup[at[4]:at[5]]); at[2] == at[3] && (name[0] == 'h' || name == "title") {
			kind = text.Heading
		}
	}
	return text.Compose(append(blocks, text.Block{Text: Line(markup[start:])}))
}
