package retrieval

import (
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// Lacks returns the words of a question, as they were typed, that none of some texts has in any form.
// Words that only phrase a question are left out.
func Lacks(question string, texts ...string) (words []string) {
	language := text.LanguageOf(append([]string{question}, texts...)...)
	held := map[string]bool{}
	for token := range language.Tokens(strings.Join(texts, "\n")) {
		held[token.Term], held[token.Root] = true, true
	}
	// Tokens overlap in scripts without spaces, so the bytes that are lacking are marked first.
	marked, found := []byte(strings.Repeat(" ", len(question))), []text.Token{}
	for token := range language.Tokens(question) {
		switch {
		case token.Word == "" && utf8.RuneCountInString(token.Term) == 1: // the pairs around a character stand for it
		case held[token.Term] || token.Root != "" && held[token.Root]:
			found = append(found, token)
		case !token.Stop && !isContracted(question, token) && (!isLight(token) || isName(question, token)):
			end := len(question) - len(strings.TrimLeft(question[token.End:], "+#")) // as in C++
			copy(marked[token.Start:], question[token.Start:end])
		}
	}
	for _, token := range found {
		copy(marked[token.Start:], strings.Repeat(" ", token.End-token.Start))
	}
	for word := range strings.FieldsSeq(string(marked)) {
		if word = strings.Trim(word, "_"); word != "" && !slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) }) {
			words = append(words, word)
		}
	}
	return words
}
