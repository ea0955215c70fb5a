package okfreport

import (
	"strings"

	"compendium/internal/base/markdown"
)

// Compendium Scribe's own escaping, for text that is Markdown already.
var (
	markdownEscaper       = strings.NewReplacer(`\`, `\\`, "\n#", "\n\\#")
	markdownUnescaper     = strings.NewReplacer(`\\`, `\`, "\n\\#", "\n#")
	markdownLineEscaper   = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	markdownLineUnescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n")
)

func escapeMarkdown(s string) string   { return markdownEscaper.Replace("\n" + s)[1:] }
func unescapeMarkdown(s string) string { return markdownUnescaper.Replace("\n" + s)[1:] }

func unescapeLine(s string) string { return markdown.UndoEscape(s, true) }

// escapeAlso escapes, in Markdown, the punctuation that divides the text around it.
func escapeAlso(s, dividers string) string {
	var b strings.Builder
	escaped := false
	for i := range len(s) {
		if !escaped && strings.IndexByte(dividers, s[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
		escaped = !escaped && s[i] == '\\'
	}
	return b.String()
}

// splitUnescaped cuts Markdown at each divider that [escapeAlso] did not escape.
func splitUnescaped(s string, divider byte) (parts []string) {
	start := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case divider:
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

// comment is a line that keeps a value out of the reader's way. It is empty if the value is.
func comment(name, value string) string {
	if value == "" {
		return ""
	}
	return "\n<!-- " + name + ": " + escapeAlso(markdown.EscapeLine(value), ">") + " -->"
}

func readComment(line string) (name, value string, ok bool) {
	line, opens := strings.CutPrefix(strings.TrimSpace(line), "<!-- ")
	line, closes := strings.CutSuffix(line, " -->")
	name, value, _ = strings.Cut(line, ": ")
	return name, unescapeLine(value), opens && closes
}
