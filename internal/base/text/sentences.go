package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is the bytes from Start up to End of some text.
type Span struct{ Start, End int }

// In returns the span's part of s.
func (p Span) In(s string) string { return s[p.Start:p.End] }

const (
	spacedStops   = ".!?…।؟"
	unspacedStops = "。！？"
	closers       = `"')]”’»」』）`
)

// Sentences splits s into sentences, without the white space between them. A
// blank line always ends a sentence; a single line break never does by itself.
func Sentences(s string) []Span {
	var spans []Span
	start := 0
	cut := func(end int) {
		part := strings.TrimLeftFunc(s[start:end], unicode.IsSpace)
		from := end - len(part)
		if part = strings.TrimRightFunc(part, unicode.IsSpace); part != "" {
			spans = append(spans, Span{from, from + len(part)})
		}
		start = end
	}
	for i := 0; i < len(s); {
		if c := s[i]; c == ' ' || isAlphanumeric(c) {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		end := i + size
		switch {
		case r == '\n':
			if strings.HasPrefix(strings.TrimLeft(s[end:], " \t\r"), "\n") {
				cut(i)
			}
		case strings.ContainsRune(unspacedStops, r):
			end = len(s) - len(strings.TrimLeft(s[i:], unspacedStops+closers))
			cut(end)
		case strings.ContainsRune(spacedStops, r):
			end = skipNoteMarks(s, len(s)-len(strings.TrimLeft(s[i:], spacedStops+closers)))
			if endsSentence(s[start:i], s[i:end], s[end:]) {
				cut(end)
			}
		}
		i = end
	}
	cut(len(s))
	return spans
}

// skipNoteMarks passes marks such as [12], which follow their sentence's full stop.
func skipNoteMarks(s string, i int) int {
	for strings.HasPrefix(s[i:], "[") {
		rest := strings.TrimLeft(s[i+1:], "0123456789")
		if !strings.HasPrefix(rest, "]") {
			break
		}
		i = len(s) - len(rest) + 1
	}
	return i
}

func endsSentence(before, stop, after string) bool {
	following := strings.TrimLeftFunc(after, unicode.IsSpace)
	if len(following) == len(after) {
		return false // 3.14, fmt.Println
	}
	if next, _ := utf8.DecodeRuneInString(following); unicode.IsLower(next) {
		return false
	}
	if before == "" || strings.HasSuffix(before, " ") && stop[0] != '.' {
		return false // an operator: x ? A : B
	}
	if stop != "." {
		return true
	}
	word := before[strings.LastIndexAny(before, " \t\n(\"")+1:]
	next := following[:wordEnd(following, 0)]
	switch last, size := utf8.DecodeLastRuneInString(word); {
	case unicode.IsDigit(last):
		isListNumber := len(word) <= 2 && len(before) < 8 && strings.TrimSpace(before) == word
		earlier := strings.TrimSuffix(before, " "+word)
		earlier = strings.ToLower(earlier[strings.LastIndexAny(earlier, " \t\n(")+1:])
		isOrdinal := len(word) <= 2 && (IsOneOf(earlier, beforeOrdinals) || IsOneOf(next, germanMonths))
		return !isListNumber && !isOrdinal
	case IsOneOf(word+"."+next, "z.B z.T u.U"):
		return false
	case IsOneOf(word, "Mio Mrd Tsd"):
		return stopWords()[fold(next)] != 0 // "Mio. Euro" goes on
	case IsOneOf(strings.ToLower(word), titles), len(before) < 8 && listLetter().MatchString(before):
		return false
	case IsOneOf(strings.ToLower(word), beforeNumbers):
		return following == "" || !unicode.IsDigit(rune(following[0]))
	case size == len(word) && unicode.IsUpper(last), isDotted(word), IsOneOf(strings.ToLower(word), endings):
		// "J. Smith" and "U.S. Army" go on; "type T. The" and "the U.S. It" do not.
		return IsStopWord(next) && !strings.HasPrefix(following[len(next):], ".")
	}
	return true
}

// listLetter matches the label of an item, such as "b" or "IV".
var listLetter = Pattern(`^\s*(?:[a-zA-Z]|[ivx]+|[IVX]+)$`)

// isDotted matches U.S, a.m and Ph.D.
func isDotted(word string) bool {
	return len(word) >= 3 && len(word) <= 7 && word[len(word)-2] == '.'
}

// These abbreviations never end a sentence, end one unless a number follows, or close a name and may end one too.
const (
	titles        = "mr mrs ms dr prof st mt gen col lt sgt capt sen rep gov hon vs v e.g i.e cf viz approx z.b bzw ca vgl mme sra"
	beforeNumbers = "no nos nr abs ziff bd kap núm pág vol p pp fig figs eq sec ch art rev c jan feb mar apr jun jul aug sep sept oct nov dec"
	endings       = "inc ltd co corp jr sr bros dept al"
)

// German writes an ordinal with a full stop. A number is one after these words, or before these months.
const (
	beforeOrdinals = "am im vom zum zur beim dem den der des"
	germanMonths   = "Januar Februar März Mai Juni Juli Oktober Dezember"
)
