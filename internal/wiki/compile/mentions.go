package compile

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/internal/wiki/blocks"
)

// mentions finds the titles of pages in text. It maps a title's words to its
// page, and each beginning of a title to "".
type mentions map[string]string

func newMentions(titles map[string]string) mentions {
	m := mentions{}
	for name, title := range titles {
		key := ""
		for _, word := range wordsOf(title) {
			if key == "" && text.IsStopWord(strings.ToLower(word)) {
				break // "For statements" is in many sentences that are not about them
			}
			if key += singular(word) + " "; m[key] == "" {
				m[key] = "" // the key must exist, to mark the beginning of a title
			}
		}
		if key != "" && (m[key] == "" || name < m[key]) {
			m[key] = name
		}
	}
	return m
}

// in returns the pages that a topic's prose names, in order.
func (m mentions) in(l *layout, t *topic) []string {
	var found []string
	seen := map[string]bool{"": true}
	for _, i := range t.blocks {
		b := l.doc.split()[i]
		if b.Kind != blocks.Paragraph && b.Kind != blocks.Other {
			continue
		}
		var open []string // titles that the words so far begin
		for at, word := range wordsOf(b.Text) {
			still, stem := open[:0], singular(word)
			for _, key := range append(open, "") {
				name, begins := m[key+stem+" "]
				if !begins {
					continue
				}
				still = append(still, key+stem+" ")
				// One word is a title only where it is written as a name.
				if !seen[name] && (key != "" || isName(b.Text, at)) {
					found, seen[name] = append(found, name), true
				}
			}
			open = still
		}
	}
	return found
}

func singular(word string) string { return strings.TrimSuffix(strings.ToLower(word), "s") }

// isName reports whether the word at this offset has a capital that no sentence's start explains.
func isName(s string, at int) bool {
	first, _ := utf8.DecodeRuneInString(s[at:])
	before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s[:at], " "))
	return unicode.IsUpper(first) && (unicode.IsLower(before) || before == ',')
}

// wordsOf yields each word of s with its offset.
func wordsOf(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := -1
		for at, r := range s + " " {
			inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
			if inWord && start < 0 {
				start = at
			} else if !inWord && start >= 0 {
				if !yield(start, s[start:at]) {
					return
				}
				start = -1
			}
		}
	}
}
