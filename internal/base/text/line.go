package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// OneLine collapses all white space, for titles and list items.
func OneLine(s string) string {
	if s = strings.TrimSpace(s); isPlainLine(s) {
		return s
	}
	line, spaced := make([]byte, 0, len(s)), false
	for i := 0; i < len(s); {
		r, size := rune(s[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[i:])
		}
		switch isSpace := (r <= ' ' || r >= utf8.RuneSelf) && unicode.IsSpace(r); {
		case isSpace && !spaced:
			line, spaced = append(line, ' '), true
		case !isSpace && size == 1:
			line, spaced = append(line, s[i]), false
		case !isSpace:
			line, spaced = append(line, s[i:i+size]...), false
		}
		i += size
	}
	return string(line)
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
