package text

import "strings"

// OneLine collapses all white space, for titles and list items.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
