package text

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxSlugBytes leaves room for suffixes within a 255-byte file name.
const maxSlugBytes = 100

// Slug is s as a kebab-case file name. It keeps letters and digits of every
// script, and is "page" when s has none.
func Slug(s string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(s)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mn, unicode.Mc) || unicode.Is(unicode.Variation_Selector, r)
	})
	slug := strings.Join(words, "-")
	if len(slug) > maxSlugBytes {
		slug = strings.TrimRight(strings.ToValidUTF8(slug[:maxSlugBytes], ""), "-")
	}
	return cmp.Or(slug, "page")
}
