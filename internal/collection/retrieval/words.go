package retrieval

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// lightTerms are English words that phrase a question on any subject. Technical
// documents seldom use some of them, so their rarity would make them look important.
var lightTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for _, term := range text.Terms(`overview introduction summary explain describe tell know main basics say said cover
		compare comparison difference different differ versus tradeoff pros cons happen became become affect relate matter mean
		use need want wish try supposed decide choose pick recommend prefer advice advise idea reason thing stuff way kind sort
		get got give gave given go goes going went gone come came make made take took taken put keep kept let see seen saw look
		find found think thought work help deal handle turn stay bring brought show shown hold held
		best better worse worst good bad fine ok okay right wrong important possible able worth easy hard
		many few several lot less least long often ever never always still already yet now today currently anymore instead
		rather really actually exactly simply even else anyone anybody anything someone somebody something everything nothing
		one two another every whole own away back around off down across among since ago please thanks whats hows cant dont doesnt isnt`) {
		terms[term] = true
	}
	return terms
})

func isLight(token text.Token) bool { return lightTerms()[token.Term] }

// isContracted matches both halves of "doesn't", and the end of "we've".
func isContracted(s string, token text.Token) bool {
	before, after := s[:token.Start], s[token.End:]
	for _, apostrophe := range []string{"'", "’"} {
		stem, follows := strings.CutSuffix(before, apostrophe)
		last, _ := utf8.DecodeLastRuneInString(stem)
		if follows && unicode.IsLetter(last) && len(token.Word) <= 2 || strings.HasSuffix(token.Word, "n") && strings.HasPrefix(after, apostrophe+"t") {
			return true
		}
	}
	return false
}

// isIdentifier reports whether a word is, or is part of, a name in code: os.path, order_id or orderId.
func isIdentifier(s string, token text.Token) bool {
	const joiners = "_./\\@:"
	isWordly := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	before, word, after := s[:token.Start], s[token.Start:token.End], s[token.End:]
	_, size := utf8.DecodeRuneInString(word)
	return strings.Contains(word, "_") || strings.ContainsFunc(word[size:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) ||
		before != "" && strings.Contains(joiners, before[len(before)-1:]) && isWordly(utf8.DecodeLastRuneInString(before[:len(before)-1])) ||
		after != "" && strings.Contains(joiners, after[:1]) && isWordly(utf8.DecodeRuneInString(after[1:]))
}

// isName reports whether a word is an identifier, or has a capital that its place does not explain.
func isName(s string, token text.Token) bool {
	first, _ := utf8.DecodeRuneInString(s[token.Start:])
	before := strings.TrimRight(s[:token.Start], ` "(`)
	opensSentence := before == "" || strings.ContainsAny(before[len(before)-1:], ".?!:\n")
	return isIdentifier(s, token) || unicode.IsUpper(first) && !opensSentence && !isTitleCase(s)
}

// isTitleCase reports whether most of the longer words of s have a capital, as in a heading or in German.
func isTitleCase(s string) bool {
	words, capitals := 0, 0
	for word := range strings.FieldsSeq(s) {
		if first, _ := utf8.DecodeRuneInString(word); len(word) > 3 {
			if words++; unicode.IsUpper(first) {
				capitals++
			}
		}
	}
	return 3*capitals > 2*words
}
