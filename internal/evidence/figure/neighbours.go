package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

var smallNumbers = []string{"three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}

// Neighbours returns the text that the figure was read from, once for each other figure that could
// plausibly stand in its place: of the same length and form, and a possible day or share if it is one.
func (f Figure) Neighbours(s string) (texts []string) {
	put := func(start, end int, with string) { texts = append(texts, s[:start]+with+s[end:]) }
	own := f.senses[0]
	if strings.HasSuffix(s[:f.Start], "(") || strings.HasPrefix(s[f.End:], " (") && !startsWithDigit(f.digits) {
		return nil // "thirty (30)" says it twice
	}
	if slices.Contains(smallNumbers, f.digits) {
		for _, word := range smallNumbers {
			put(f.Start, f.Start+len(f.digits), word)
		}
		return texts
	}
	if month := time.Month(own.date.month).String(); own.date.day > 0 && own.date.day <= 28 && strings.Contains(f.Text, month) {
		// Only the month changes, since a day's ending and its weekday would have to change with it.
		at := strings.Index(s, f.Text) + strings.Index(f.Text, month)
		for other := time.January; other <= time.December; other++ {
			put(at, at+len(month), other.String())
		}
		return texts
	}
	if !own.isAmount() || !startsWithDigit(f.digits) || f.ordinal || f.Text != f.digits && own.scale == 0 {
		return nil
	}
	// The number of a list's item says nothing that could be false.
	if f.Start == 0 && unicode.IsUpper(firstRune(strings.TrimLeft(s[f.End:], ".) "))) {
		return nil
	}
	// A year or a version that is changed seldom fits what else is known of it.
	if f.isIdentifier() || own.value == 1 || own.unit.kind == percent && own.value == 100 {
		return nil
	}
	// The second digit that counts moves by a few, or else the first: too far for a rounding, and too little to stand out.
	at := strings.IndexAny(f.digits, "123456789")
	if at < 0 {
		return nil
	}
	if next := strings.IndexAny(f.digits[at+1:], "0123456789"); next >= 0 && strings.ContainsAny(f.digits[at+1:], "123456789") {
		at += 1 + next
	}
	at += f.Start
	for digit := max(s[at], '1'+3) - 3; digit <= min(s[at]+3, '9'); digit++ {
		if digit != '1' || len(f.digits) > 1 {
			put(at, at+1, string(digit))
		}
	}
	return texts
}

// MayBeRoundedFrom reports, without reading any figures, whether some number in s starts with the digits that count in this one, or with those just below.
func (f Figure) MayBeRoundedFrom(s string) bool {
	significant := func(number string) string { return strings.TrimLeft(separators.Replace(number), "0") }
	ours, _, _ := strings.Cut(strconv.FormatFloat(min(math.Abs(f.senses[0].value), math.MaxFloat32), 'e', 2, 64), "e")
	ours = strings.TrimRight(significant(ours), "0")
	lead, _ := strconv.Atoi(ours) // a date has no value, and its empty digits start every number
	below := strconv.Itoa(lead*10 - 1)[:len(ours)]
	for number := range strings.FieldsFuncSeq(s, func(r rune) bool { return (r < '0' || r > '9') && r != ',' && r != '.' }) {
		if theirs := significant(number); theirs != "" && (strings.HasPrefix(theirs+"00", ours) || strings.HasPrefix(theirs, below)) {
			return true
		}
	}
	return false
}

var separators = strings.NewReplacer(",", "", ".", "")
