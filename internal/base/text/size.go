package text

import "unicode/utf8"

// EstimateTokens is a deliberately high guess at how many tokens a model counts
// in s, for fitting a context or reserving money without the model's vocabulary.
func EstimateTokens(s string) int {
	// In tenths of a token. Vocabularies hold common words whole, but may spend
	// a token on every digit and punctuation mark, and more on other scripts.
	tenths := 0
	for _, r := range s {
		switch {
		case r == ' ':
			tenths += 2
		case r >= utf8.RuneSelf:
			tenths += [...]int{2: 8, 3: 15, 4: 30}[utf8.RuneLen(r)]
		case 'a' <= r && r <= 'z':
			tenths += 3
		case 'A' <= r && r <= 'Z':
			tenths += 6
		default:
			tenths += 10
		}
	}
	return (tenths + 9) / 10
}

// CountWords counts what white space separates, and one word for every two
// characters of a script that does not space its words.
func CountWords(s string) int {
	halves, afterGap := 0, 1
	for i := 0; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf {
			// Arithmetic, since a branch at the edge of each word is mispredicted.
			gap := int((uint32(c) - '!') >> 31)
			halves, afterGap = halves+2*(afterGap&^gap), gap
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		switch i += size; {
		case r == '\u00a0':
			afterGap = 1
		case isUnspaced(r):
			halves, afterGap = halves+1, 1
		default:
			halves, afterGap = halves+2*afterGap, 0
		}
	}
	return (halves + 1) / 2
}
