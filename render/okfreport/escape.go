package okfreport

import "strings"

// Compendium Scribe's own escaping, for text that is Markdown already.
var (
	markdownEscaper       = strings.NewReplacer(`\`, `\\`, "\n#", "\n\\#")
	markdownUnescaper     = strings.NewReplacer(`\\`, `\`, "\n\\#", "\n#")
	markdownLineEscaper   = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	markdownLineUnescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n")
)

func escapeMarkdown(s string) string   { return markdownEscaper.Replace("\n" + s)[1:] }
func unescapeMarkdown(s string) string { return markdownUnescaper.Replace("\n" + s)[1:] }
