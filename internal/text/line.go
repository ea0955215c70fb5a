package text

import "strings"

// OneLine collapses all white space, for titles and list items.
func OneLine(s string) string {
	if s = strings.TrimSpace(s); isPlainLine(s) {
		return s
	}
	return strings.Join(strings.Fields(s), " ")
}

// isPlainLine reports whether trimmed text is printable ASCII with single spaces.
func isPlainLine(s string) bool {
	for i := range len(s) {
		if s[i]-' ' > '~'-' ' {
			return false
		}
	}
	return !strings.Contains(s, "  ")
}
