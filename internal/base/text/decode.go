// Package text is the one place that turns bytes into text, and text into
// slugs, sentences and search terms.
package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a text file's contents. A byte order mark selects UTF-8 or
// UTF-16 and is dropped; without one the bytes are taken as they are.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return decoded, err
}
