package ledger

import (
	"regexp"
	"strings"
	"sync"
)

// HasLink reports whether s holds a URL, a Markdown or HTML link, or a citation
// mark such as [C03] or [1]. An index or array type in code, a[1] or [4]int, is none.
func HasLink(s string) bool {
	return link().MatchString(s) || numberMark().MatchString(codeSpan().ReplaceAllString(s, "code"))
}

var (
	link = pattern(strings.Join([]string{
		`(?i:\b(?:https?|s?ftp|file)://\S|\bwww\.[\pL\d]|\bmailto:\S|<a\s[^>]*href)`,
		`\]\((?:[^()\s,]*[/#]|[^()\s,]+\.(?:md|html?|com|org|net)\b|[a-z]+:)`,
		`(?:^|[\s!])\[[^\[\]]+\]\([^()\s]+\)`,
		`\[\^[\w-]+\]|[\[(]C\d{2,}(?:[,; ]+C\d{2,})*[\])]|【\d[^】]*】|\bturn\d+(?:search|view|news)\d+`,
	}, "|"))
	numberMark = pattern(`(?:^|[^\w\])])(?:\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*\])+(?:$|[^\w*\[])`)
	codeSpan   = pattern("`[^`]*`")
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
