package find

import (
	"slices"
	"strings"

	"compendium/internal/base/text"
)

// mostWords keeps a query within every service's limit of length.
const mostWords = 12

var word = text.Pattern(`[\pL\pN][\pL\pN\pM]*(?:(?:-|\.\pN)[\pL\pN\pM]*)*`)

// Words returns the words of s that say what it is about. They are in lower
// case and hold no operator, so a service can only take them as words.
func Words(s string) []string {
	var words []string
	for _, w := range word().FindAllString(strings.ToLower(s), -1) {
		if w = strings.TrimRight(w, "-"); !text.IsStopWord(w) && len(w) <= 60 && !slices.Contains(words, w) {
			words = append(words, w)
		}
	}
	return words[:min(len(words), mostWords)]
}

// Boolean writes the query's words for a service that knows AND and OR, each after
// prefix. It is empty if there are no words.
func (q Query) Boolean(prefix string) string {
	if q.Loose {
		return strings.Join(q.Terms(prefix), " OR ")
	}
	return strings.Join(q.Terms(prefix), " AND ")
}

// Terms returns the query's words, each after prefix, and in quotes if a service would split it.
func (q Query) Terms(prefix string) []string {
	words := Words(q.Text)
	for i, w := range words {
		if strings.ContainsAny(w, "-.") {
			w = `"` + w + `"`
		}
		words[i] = prefix + w
	}
	return words
}

var operator = text.Pattern(`(?i)^(?:[!:<+~(]|-(?:\D|$))|^(?:site|inurl|intitle|intext|allin\w+|filetype|ext|lang|language|related|cache|before|after):`)

// Plain returns the query's text without what web search engines read as commands:
// quotes, a minus that excludes, and prefixes such as "site:", "!engine" and ":language".
func (q Query) Plain() string {
	const mostBytes = 380
	var plain strings.Builder
	for w := range strings.FieldsSeq(strings.ReplaceAll(text.Squeeze(q.Text), `"`, " ")) {
		for found := operator().FindString(w); found != ""; found = operator().FindString(w) {
			if found[0] == '-' {
				found = "-"
			}
			w = w[len(found):]
		}
		if w == "AND" || w == "OR" || w == "NOT" {
			w = strings.ToLower(w)
		}
		if w != "" {
			plain.WriteString(w + " ")
		}
	}
	return strings.TrimSpace(strings.ToValidUTF8(plain.String()[:min(plain.Len(), mostBytes)], ""))
}
