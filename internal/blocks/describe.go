package blocks

import (
	"strings"
	"unicode"

	"compendium/internal/text"
)

const (
	// MostDescriptionBytes keeps an entry of an index to a line or two.
	MostDescriptionBytes = 240
	// mostDescribed is how many blocks are looked through for a description.
	mostDescribed = 12
)

// Describe returns the first sentence of the first paragraph that has words.
func Describe(content []Block) string {
	for _, b := range content[:min(len(content), mostDescribed)] {
		if b.Kind != Paragraph || strings.HasPrefix(b.Text, "![") || strings.HasPrefix(b.Text, "[![") {
			continue
		}
		plain := Shorten(text.Squeeze(b.Plain()), 2*MostDescriptionBytes)
		if sentences := text.Sentences(plain); len(sentences) > 0 && strings.ContainsFunc(plain, unicode.IsLetter) {
			return Shorten(sentences[0].In(plain), MostDescriptionBytes)
		}
	}
	return ""
}

// Shorten cuts s to about most bytes, between words if it has any.
func Shorten(s string, most int) string {
	if len(s) <= most {
		return s
	}
	s = strings.ToValidUTF8(s[:most], "")
	if space := strings.LastIndexByte(s, ' '); space > most/2 {
		s = s[:space]
	}
	return s + "…"
}
