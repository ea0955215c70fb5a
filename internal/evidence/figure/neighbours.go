package figure

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

var smallNumbers = []string{"three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}

// Neighbours returns the text that the figure was read from, once for each other figure that could
// plausibly stand in its place: of the same length and form, and a possible day, year or share if it is one.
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
	if year := f.year(); year != 0 {
		isOnlyYear := len(slices.DeleteFunc(In(s), func(other Figure) bool { return !other.isYear() })) == 1
		for back := 2; back <= 5 && isOnlyYear && len(f.digits) == 4 && !strings.ContainsAny(s[max(f.Start-1, 0):min(f.End+1, len(s))], "-–/"); back++ {
			put(f.Start, f.End, strconv.Itoa(year-back))
		}
		return texts
	}
	// The first digit that counts moves by a few, which no rounding explains. A share stays under 100.
	at := f.Start + strings.IndexAny(f.digits, "123456789")
	if at < f.Start || own.unit.kind == percent && own.value >= 100 && own.value < 200 || own.value == 1 {
		return nil
	}
	for digit := max(s[at]-3, '1'); digit <= min(s[at]+3, '9'); digit++ {
		if digit != '1' || len(f.digits) > 1 {
			put(at, at+1, string(digit))
		}
	}
	return texts
}
