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
	halves, inWord := 0, false
	for _, r := range s {
		switch {
		case r <= ' ' || r == '\u00a0':
			inWord = false
		case isUnspaced(r):
			halves++
			inWord = false
		case !inWord:
			halves += 2
			inWord = true
		}
	}
	return (halves + 1) / 2
}
