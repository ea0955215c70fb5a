package content

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"compendium/internal/base/text"
)

// Text decodes the file by its byte order mark, or by the character set that it was sent with. With
// neither it is UTF-8 if it can be, and otherwise Windows-1252, which Excel writes. Its lines end in \n.
func (f File) Text() (string, error) { return f.TextIn("") }

// TextIn is [File.Text] for a file that names a character set inside itself.
// That name often survives saving the file as UTF-8, so it yields to that.
func (f File) TextIn(label string) (string, error) {
	if len(f.Data) > MaxTextBytes {
		return "", TooLarge(MaxTextBytes)
	}
	encoding, _, declared := charset.DetermineEncoding(f.Data[:min(len(f.Data), 3)], f.ContentType)
	isUTF8 := utf8.Valid(f.Data)
	switch own, _ := charset.Lookup(label); {
	case declared:
	case isUTF8:
		encoding, declared = unicode.UTF8, true
	case own != nil:
		encoding, declared = own, true
	default:
		encoding = charmap.Windows1252
	}
	data, err := encoding.NewDecoder().Bytes(f.Data)
	s := strings.TrimPrefix(string(data), "\ufeff")
	switch {
	case err != nil || strings.ContainsRune(s, 0):
		return "", Unreadable("binary data, not text")
	case !isUTF8 && strings.Contains(s, "\ufffd\ufffd"): // a lone stray byte shows as a gap
		return "", Unreadable("not in its declared character set; save it as UTF-8")
	case !declared && notWestern().MatchString(s):
		return "", Unreadable("neither UTF-8 nor Western European text, and no character set is declared; save it as UTF-8")
	}
	if strings.Contains(s, "\x1b[") {
		s = colourCode().ReplaceAllString(s, "")
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n"), nil
}

// notWestern matches what Windows-1252 makes of text in another character set. A few words of a
// Central European or Baltic language can be spelled like Western ones, and nothing in the bytes tells.
var notWestern = text.Pattern(`[^\x00-\x7f\xa0“”‘’«»…–—]{3}|[ÂÃ][\xa0-¿]|â€|` + // another script, or UTF-8 with a stray byte in it
	`\p{Ll}[À-ÖØ-ÞŠŒŽŸ]|\pL[³¹¿¼¾]\p{Ll}|\pL{3}(?:[³¹]|º\p{Ll})|` + // a capital or a sign in a word
	`[ìù]\p{Ll}|õ[^e]|[ðþýÐÞÝ\x80-\x9f\x{fffd}]`) // a letter that is likelier Czech, Hungarian or Turkish there

// colourCode matches what a saved terminal session has around its words.
var colourCode = text.Pattern(`\x1b\[[\d;]*m`)
