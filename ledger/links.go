package ledger

import (
	"strings"

	"compendium/internal/base/text"
)

// HasLink reports whether s holds a URL, a Markdown or HTML link, or a citation
// mark such as [C03] or [1]. An index or array type in code, a[1] or [4]int, is none,
// nor is "the range [1, 10]" or a name such as (C99).
func HasLink(s string) bool {
	return link().MatchString(s) || numberMark().MatchString(codeSpan().ReplaceAllString(s, "code"))
}

var (
	link = text.Pattern(strings.Join([]string{
		`(?i:\b(?:https?|s?ftp|file)://[\pL\d/\[]|\bwww\.[\pL\d]|\bmailto:\S|<a\s[^>]*href)`,
		`\]\((?:[^()\s,]*[/#]|[^()\s,]+\.(?:md|html?|com|org|net)\b|[a-z]+:)`,
		`(?:^|[\s!])\[[^\[\]]+\]\([^()\s]+\)`,
		`\[\^[\w-]+\]|\[C\d{2,}(?:[,; ]+C\d{2,})*\]|\(C0\d(?:[,; ]+C\d{2,})*\)|【\d[^】]*】|\bturn\d+(?:search|view|news)\d+`,
	}, "|"))
	numberMark = text.Pattern(`(?:^|[^\w\])])(?:\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*\])+(?:$|[^\w*\[])`)
	codeSpan   = text.Pattern("`[^`]*`|" + `\b(?:range|interval|array|slice|vector|shape)s? (?:of )?\[\d+, ?\d[\d, ]*\]`)
)
