package pdf

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

type font struct {
	name       string
	bold, mono bool
	// signs is set for a font that gives its signs the codes of letters and digits.
	signs map[rune]rune
}

var (
	boldName = text.Pattern(`bold|black|heavy|demi|medi|cmbx|cmb\d|[.-]b[di]?(?:\+\w+)?$`)
	monoName = text.Pattern(`courier|mono(?:$|[^t])|consol|menlo|cmtt|sftt|typewriter|nimbusmon`)
)

func (d *document) font(id handle) font {
	f, ok := d.fonts[id]
	if ok {
		return f
	}
	if size := d.count("FPDFFont_GetBaseFontName", id, d.out, scratchBytes); size > 1 && size <= scratchBytes {
		f.name = strings.ToLower(string(d.bytes(d.out, size-1)))
		if len(f.name) > 7 && f.name[6] == '+' {
			f.name = f.name[7:] // the tag of a subset
		}
		f.bold, f.mono, f.signs = boldName().MatchString(f.name), monoName().MatchString(f.name), signsOf(f.name)
		d.fonts[id] = f
	}
	return f
}

// unknown stands for a character that cannot be read.
const unknown = "\ufffd"

func (f *font) spell(characters []rune) string {
	if r := characters[0]; len(characters) == 1 && f.signs == nil && r >= ' ' && r <= '~' {
		return string([]byte{byte(r)}) // which allocates nothing
	}
	var s strings.Builder
	for i := 0; i < len(characters); i++ {
		switch r := characters[i]; {
		case f.signs[r] != 0:
			s.WriteRune(f.signs[r])
		case r >= ' ' && r <= '~':
			s.WriteByte(byte(r))
		case r == lineEndHyphen:
			s.WriteByte('-')
		case utf16.IsSurrogate(r) && i+1 < len(characters):
			s.WriteString(norm.NFKC.String(string(utf16.DecodeRune(r, characters[i+1]))))
			i++
		case r>>8 == 0xf0 && (strings.HasPrefix(f.name, "symbol") || strings.HasPrefix(f.name, "wingdings")):
			name := "wingdings"
			if f.name[0] == 's' {
				name = "symbol"
			}
			s.WriteString(strings.Replace(content.InFont(string(r), name), text.Gap, unknown, 1))
		case unicode.IsControl(r) || unicode.Is(unicode.Co, r):
			s.WriteString(unknown)
		case r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc: // ligatures, and the shapes of Arabic letters
			s.WriteString(norm.NFKC.String(string(r)))
		default:
			s.WriteRune(r)
		}
	}
	return s.String()
}

var (
	piFont    = text.Pattern(`^(?:advp7da6|advp7db7|mathematicalpi-?one|universal-?greek)`)
	greekFont = text.Pattern(`^advpsmp1[03]$`)
	signFont  = text.Pattern(`^(?:advpsmp\d|advpsmsam|advpi\d|mathematicalpi)`)
)

// signsOf knows some fonts that many journals use, in which "P = 0.05" is stored
// as "P 5 0.05" and "μg" as "lg". A sign that it does not know becomes a gap.
func signsOf(name string) map[rune]rune {
	const plain = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	stored, shown, others := "", "", plain
	switch {
	case piFont().MatchString(name):
		stored, shown = "1235689,.#$abm", "+−×=±°′<>≤≥αβμ"
	case greekFont().MatchString(name):
		stored, shown = "abcdeklDX", "αβγδελμΔΩ"
	case strings.HasPrefix(name, "advp4c4e74"):
		stored, shown, others = "¼þðÞ0", "=+()′", ""
	case !signFont().MatchString(name):
		return nil
	}
	signs := map[rune]rune{}
	for _, r := range others {
		signs[r] = unicode.ReplacementChar
	}
	for i, r := range []rune(stored) {
		signs[r] = []rune(shown)[i]
	}
	return signs
}
