package ledger

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/text"
)

// skeleton is text without whatever copying it tends to change.
type skeleton struct {
	text    string
	offsets []int32 // for each byte, where its character starts in the evidence
}

func bare(s string) string { return skeletonOf([]block{{Block: text.Block{Text: s}}}, false).text }

var noteMark = text.Pattern(`^\[(?:\d{1,3}|[ivx]{1,5})\]`)

func skeletonOf(blocks []block, unmarked bool) skeleton {
	var kept []byte
	var offsets []int32
	for _, b := range blocks {
		if unmarked && b.isMargin() {
			continue
		}
		var previous rune
		for i := 0; i < len(b.Text); {
			r, width := utf8.DecodeRuneInString(b.Text[i:])
			size := len(kept)
			beforeDigit := i+width < len(b.Text) && b.Text[i+width]-'0' < 10
			afterDigit := previous >= '0' && previous <= '9'
			switch {
			case r == '[' && unmarked && b.Kind != text.Code && noteMark().MatchString(b.Text[i:]):
				width = strings.IndexByte(b.Text[i:], ']') + 1
			case r == '-' || r >= utf8.RuneSelf && (r == '−' || unicode.Is(unicode.Pd, r)):
				// Before a digit it is a sign or a range, not hyphenation.
				if rest := strings.TrimPrefix(b.Text[i+width:], " "); beforeDigit || afterDigit && rest != "" && rest[0]-'0' < 10 {
					kept = append(kept, '-')
				}
			case r == '^' || r == '_':
				if afterDigit && beforeDigit { // 10^6 is not 106
					kept = append(kept, byte(r))
				}
			case isDecoration(r):
			case r < utf8.RuneSelf:
				kept = append(kept, byte(unicode.ToLower(r)))
			default:
				if afterDigit && strings.ContainsRune(raisedDigits, r) {
					kept = append(kept, '^')
				}
				kept = append(kept, strings.ToLower(norm.NFKD.String(b.Text[i:i+width]))...)
			}
			for range len(kept) - size {
				offsets = append(offsets, int32(b.Start+i))
			}
			previous, i = r, i+width
		}
	}
	return skeleton{string(kept), offsets}
}

const raisedDigits = "⁰¹²³⁴⁵⁶⁷⁸⁹"

func isDecoration(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.IndexByte("\"'`*~#|\\", byte(r)) >= 0
	}
	return r == '•' || r == '´' || r == 'ʼ' || unicode.In(r, unicode.White_Space, unicode.Quotation_Mark, unicode.Cf)
}
