package text

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"golang.org/x/text/unicode/norm"
)

const (
	maxWordBytes = 128     // a longer run is encoded data, and is cut
	maxMemo      = 1 << 17 // words whose terms one tokenizer remembers
)

// Token is a search term and the bytes of the text that it came from.
type Token struct {
	// Term is never empty, and holds only letters, digits and combining marks,
	// and the signs that end a name such as C++ or C#.
	Term string
	// Root is a second term for a word whose accents give it another stem than
	// Term, which is the same with or without them. It is usually empty.
	Root string
	// Word is the word folded but not stemmed, and empty in a script without spaces.
	Word       string
	Start, End int
	// Stop marks a word too common to say what a text is about.
	Stop bool
}

// Terms returns the search terms of s in order, stop words included.
func Terms(s string) []string {
	terms := make([]string, 0, len(s)/6+1)
	for token := range Tokens(s) {
		terms = append(terms, token.Term)
	}
	return terms
}

// Keywords is [Terms] without stop words, unless s has nothing else.
func Keywords(s string) []string {
	var terms []string
	for token := range Tokens(s) {
		if !token.Stop {
			terms = append(terms, token.Term)
		}
	}
	if terms == nil {
		return Terms(s)
	}
	return terms
}

// Tokens is [Language.Tokens] for a text that is English or of no known language.
func Tokens(s string) iter.Seq[Token] { return English.Tokens(s) }

// Tokens yields the terms of s. Case, width, accents and digits are folded, and
// words are stemmed. Scripts written without spaces give overlapping pairs of
// characters, and Han gives each character too. A snake_case name gives its
// parts and then their concatenation, which is also the term of its camelCase
// spelling. C, C++ and C# are three terms, and "count++" gives one with its
// signs and one without. So tokens may overlap; their End never decreases.
func (l Language) Tokens(s string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		t := tokenizers.Get().(*tokenizer)
		defer tokenizers.Put(t)
		for i, ok := 0, true; ok && i < len(s); {
			switch class, size := classAt(s, i); class {
			case letter:
				i, ok = t.name(l, s, i, yield)
			case unspaced:
				i, ok = pairs(s, i, yield)
			default:
				i += size
			}
		}
	}
}

type class uint8

const (
	separator class = iota
	letter          // or digit
	mark            // continues a word but starts none
	unspaced        // a character of a script that does not space its words
)

func classAt(s string, i int) (class, int) {
	if c := s[i]; c < utf8.RuneSelf {
		if isAlphanumeric(c) {
			return letter, 1
		}
		return separator, 1
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	switch {
	case unicode.IsLetter(r) && isUnspaced(r):
		return unspaced, size
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter, size
	case unicode.IsMark(r) || r == '\u00ad':
		return mark, size
	}
	return separator, size
}

func isAlphanumeric(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 }

func isUnspaced(r rune) bool {
	isPunctuation := 0x2000 <= r && r < 0x2e80 // quotes, dashes, arrows and the like
	return r >= 0x0e00 && !isPunctuation && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// tokenizer remembers each word's term, since stemming costs far more than a look-up.
type tokenizer struct {
	memos   [len(grammars)]map[string]*memoEntry
	stemmer *snowballstem.Env
	// recent holds short words that were just looked up. Most words are, and this is faster than the map.
	recent [1 << recentBits]recentWord
}

const recentBits, maxRecentBytes = 13, 15

// recentWord has a language and a word packed into its key.
type recentWord struct {
	key   [2]uint64
	entry *memoEntry
}

type memoEntry struct {
	term, root, word string
	stop             bool
	hints            languageSet
}

var tokenizers = sync.Pool{New: func() any {
	return &tokenizer{stemmer: snowballstem.NewEnv("")}
}}

// name yields the word or snake_case name at start, and returns its end.
func (t *tokenizer) name(l Language, s string, start int, yield func(Token) bool) (int, bool) {
	for from := start; ; {
		end := wordEnd(s, from)
		if signs := signsAfter(s, from, end); signs != "" && from == start {
			word := s[from:min(end, from+maxWordBytes)]
			return end, (len(word) == 1 || t.emit(l, word, from, end, yield)) && yield(Token{Term: fold(word) + signs, Start: from, End: end})
		}
		if !t.emit(l, s[from:end], from, end, yield) {
			return end, false
		}
		if end+1 < len(s) && s[end] == '_' {
			if class, _ := classAt(s, end+1); class == letter {
				from = end + 1
				continue
			}
		}
		return end, from == start || t.emit(l, s[start:end], start, end, yield)
	}
}

// signsAfter returns the "++" or "#" that belongs to the word from start to end.
func signsAfter(s string, start, end int) string {
	switch rest := s[end:]; {
	case rest == "" || rest[0] != '+' && rest[0] != '#' || (s[start]|0x20)-'a' >= 26:
		return ""
	case strings.HasPrefix(rest, "++"):
		return "++"
	case rest[0] == '#' && end-start == 1 && (len(rest) == 1 || !isAlphanumeric(rest[1])): // not "x.c#main"
		return "#"
	}
	return ""
}

func wordEnd(s string, i int) int {
	for i < len(s) {
		if isAlphanumeric(s[i]) {
			i++
			continue
		}
		class, size := classAt(s, i)
		if class != letter && class != mark {
			break
		}
		i += size
	}
	return i
}

func (t *tokenizer) emit(l Language, word string, start, end int, yield func(Token) bool) bool {
	entry := t.look(l, word)
	return entry.term == "" || yield(Token{entry.term, entry.root, entry.word, start, end, entry.stop})
}

func (t *tokenizer) look(l Language, word string) *memoEntry {
	if len(word) > maxRecentBytes {
		return t.remember(l, word)
	}
	key := [2]uint64{0, uint64(l) + 1}
	for i := range len(word) {
		key[0], key[1] = key[0]<<8|key[1]>>56, key[1]<<8|uint64(word[i])
	}
	const scatter = 0x9e3779b97f4a7c15 // Fibonacci hashing
	slot := &t.recent[(key[0]*scatter+key[1])*scatter>>(64-recentBits)]
	if slot.key != key {
		*slot = recentWord{key, t.remember(l, word)}
	}
	return slot.entry
}

func (t *tokenizer) remember(l Language, word string) *memoEntry {
	word = word[:min(len(word), maxWordBytes)]
	if entry := t.memos[l][word]; entry != nil {
		return entry
	}
	if t.memos[l] == nil || len(t.memos[l]) >= maxMemo {
		t.memos[l] = map[string]*memoEntry{}
	}
	word = strings.Clone(word) // the memo must not keep a whole document alive
	entry := &memoEntry{word: fold(word)}
	entry.term, entry.root = t.stems(l, word, entry.word)
	entry.hints = hintsOf(word, entry.word)
	if l == English {
		entry.stop = stopWords()[entry.word]&everywhere != 0
	} else {
		entry.stop = stopWords()[entry.word]&l.set() != 0
	}
	t.memos[l][word] = entry
	return entry
}

// pairs yields the run of unspaced characters at start, and returns its end.
func pairs(s string, start int, yield func(Token) bool) (int, bool) {
	emit := func(from, to int) bool {
		return yield(Token{Term: norm.NFKC.String(s[from:to]), Start: from, End: to})
	}
	previous, i := -1, start
	for more := true; more; {
		r, size := utf8.DecodeRuneInString(s[i:])
		end := i + size
		for more = false; end < len(s); end += size {
			var class class
			if class, size = classAt(s, end); class != mark || s[end:end+size] == "\u00ad" {
				more = class == unspaced
				break
			}
		}
		if previous >= 0 && !emit(previous, end) {
			return end, false
		}
		if alone := previous < 0 && !more; (alone || unicode.Is(unicode.Han, r)) && !emit(i, end) {
			return end, false
		}
		previous, i = i, end
	}
	return i, true
}
