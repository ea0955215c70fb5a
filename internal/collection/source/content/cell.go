package content

import (
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"compendium/internal/base/text"
)

// Cell is a cell of a table: the text that it shows, and the value that it holds.
type Cell struct {
	Text  string
	Type  Type
	Value string
}

// Type says how a cell's value is written.
type Type byte

// The types. A cell whose file declares none gets the one that its text leaves no doubt of, or else Words.
const (
	Undeclared Type = 0
	Empty      Type = '-'
	Words      Type = 't' // the text itself
	Number     Type = 'n' // as in -1234.5
	Money      Type = 'm' // a number, whose currency is in the text
	Percent    Type = 'p' // a number, which is 0.25 for 25%
	Day        Type = 'd' // as in 2026-05-04 or 2026-05-04T13:30:00
	Clock      Type = 'c' // a time of day or a duration, as in 13:30:00
	Truth      Type = 'b' // true or false
	Failure    Type = 'e' // what a formula gave in place of a value, such as #DIV/0!
)

// habits are how a document's cells write what can be read in two ways, as far as those that cannot show it.
type habits struct{ decimalPoint, decimalComma, dayFirst, monthFirst bool }

func habitsOf(evidence string) (h habits) {
	for block := range text.Blocks(evidence) {
		if block.Kind != text.Row {
			continue
		}
		for _, cell := range text.Cells(block.Text) {
			if digits, _, _ := amountIn(cell); strings.ContainsAny(digits, ".,") {
				point, comma := plainNumber(digits, ".") != "", plainNumber(digits, ",") != ""
				h.decimalPoint, h.decimalComma = h.decimalPoint || point && !comma, h.decimalComma || comma && !point
			}
			day, month := dayIn(cell, "2 1 2006") != "", dayIn(cell, "1 2 2006") != ""
			h.dayFirst, h.monthFirst = h.dayFirst || day && !month, h.monthFirst || month && !day
		}
	}
	return h
}

// either returns the one reading that there is, or else the one that is the habit.
func either(a, b string, usesA, usesB bool) string {
	switch {
	case a == b, b == "", a != "" && usesA && !usesB:
		return a
	case a == "", usesB && !usesA:
		return b
	}
	return ""
}

// read tells a cell's type and value from its text.
func (h habits) read(s string) Cell {
	if s == "" {
		return Cell{Type: Empty}
	}
	if strings.EqualFold(s, "true") || strings.EqualFold(s, "false") {
		return Cell{s, Truth, strings.ToLower(s)}
	}
	if day := either(dayIn(s, "2 1 2006"), dayIn(s, "1 2 2006"), h.dayFirst, h.monthFirst); day != "" {
		return Cell{s, Day, day}
	}
	if wholeDate().MatchString(s) && Date(s) != "" {
		return Cell{s, Day, Date(s)}
	}
	digits, kind, isNegative := amountIn(s)
	value, err := decimal.NewFromString(either(plainNumber(digits, "."), plainNumber(digits, ","), h.decimalPoint, h.decimalComma))
	if err != nil {
		return Cell{s, Words, s}
	}
	if isNegative {
		value = value.Neg()
	}
	if kind == Percent {
		value = value.Shift(-2)
	}
	return Cell{s, kind, value.String()}
}

var wholeDate = text.Pattern(`^(?:\d{4}[-/]\d\d?[-/]\d\d?|\pL+ \d\d?,? \d{4}|\d\d?[ -]\pL+[ -]\d{4})$`)

// dayIn reads a date such as 04/05/2026 in the order of a layout.
func dayIn(s, layout string) string {
	if len(s) < len("4/5/2026") || len(s) > len("04/05/2026") {
		return ""
	}
	mark := s[len(s)-len("/2026"):][:1]
	if !strings.ContainsAny(mark, "./-") || strings.Count(s, mark) != 2 {
		return ""
	}
	day, err := time.Parse(layout, strings.ReplaceAll(s, mark, " "))
	if err != nil {
		return ""
	}
	return day.Format(time.DateOnly)
}

// amountIn parts an amount such as $(1,200.50) from its signs. Digits is empty if s is no amount.
func amountIn(s string) (digits string, kind Type, isNegative bool) {
	const longest = 40
	start, end := strings.IndexAny(s, "0123456789."), strings.LastIndexAny(s, "0123456789")+1
	if start < 0 || end <= start || len(s) > longest {
		return "", Words, false
	}
	kind = Number
	signs := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Sc, r):
			kind = Money
		case r == '%':
			kind = Percent
		case r != ' ':
			return r
		}
		return -1
	}, s[:start]+"0"+s[end:])
	switch signs {
	case "0", "+0":
		return s[start:end], kind, false
	case "-0", "−0", "0-", "(0)":
		return s[start:end], kind, true
	}
	return "", Words, false
}

// plainNumber returns digits with a point and no grouping, or "" if they are no number with that decimal mark.
// Zeros at the front make a code, such as 00501.
func plainNumber(digits, mark string) string {
	whole, fraction, _ := strings.Cut(digits, mark)
	groups := []string{whole}
	if i := strings.IndexAny(whole, ".,' "); i >= 0 {
		groups = strings.Split(whole, whole[i:i+1])
	}
	for i, group := range groups {
		// India groups by twos, but for the last three digits.
		if len(groups) > 1 && (len(group) > 3 || group == "" || i > 0 && len(group) < 2 || i == len(groups)-1 && len(group) < 3) {
			return ""
		}
	}
	if whole = strings.Join(groups, ""); len(whole) > 1 && whole[0] == '0' || digits == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return ""
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}
