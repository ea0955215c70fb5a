package value

import (
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
)

const digits = "0123456789"

// amount is a number before its decimal mark is known.
type amount struct {
	byPoint, byComma string // its digits by each mark, or "" if they are no number by it
	currency         string
	power            int
	isNegative       bool
	// isPrice reports a currency before the digits, where those who write a decimal comma seldom put it.
	isPrice bool
}

var (
	signs    = strings.NewReplacer("(", " ", ")", " ", "-", " ", "−", " ", "–", " ", "+", " ", "%", " ")
	exponent = text.Pattern(`^-?\d(?:\.\d+)?[eE][-+]\d\d?\d?$`)
)

// amountIn parts an amount such as $(1,200.50), 75- or EUR 1.2 million from what stands around its digits.
func amountIn(s string) (a amount, ok bool) {
	const longest = 60
	start, end := strings.IndexAny(s, digits), strings.LastIndexAny(s, digits)+1
	if start < 0 || len(s) > longest {
		return a, false
	}
	if strings.ContainsAny(s, "eE") && exponent().MatchString(s) {
		return amount{byPoint: s}, true
	}
	if strings.HasSuffix(s[:start], ".") && !strings.ContainsFunc(s[:start], unicode.IsLetter) {
		start--
	}
	if a.byPoint, a.byComma = plainNumber(s[start:end], "."), plainNumber(s[start:end], ","); a.byPoint == "" && a.byComma == "" {
		return a, false
	}
	if end-start == len(s) {
		return a, true
	}
	isSign := func(r rune) rune {
		if strings.ContainsRune("0()-−–+", r) {
			return r
		}
		return -1
	}
	switch strings.Map(isSign, s[:start]+"0"+s[end:]) {
	case "0", "+0":
	case "-0", "−0", "–0", "0-", "(0)":
		a.isNegative = true
	default:
		return a, false
	}
	before, after := text.Squeeze(signs.Replace(s[:start])), text.Squeeze(signs.Replace(s[end:]))
	if word, rest, _ := strings.Cut(after, " "); word != "mil" { // which is a thousand to some and a million to others
		if a.power = figure.Scale(strings.TrimSuffix(word, "."), before != "" || rest != ""); a.power != 0 {
			after = rest
		}
	}
	name := strings.TrimSpace(before + " " + after)
	if before == "$" && len(after) == len("USD") {
		name = after
	}
	if a.currency, a.isPrice = figure.Currency(strings.TrimSuffix(name, ".")), before != ""; strings.Contains(s, "%") {
		a.power -= 2
	}
	// A hyphen between letters and digits makes a code, such as TOP-100.
	isCode := strings.HasSuffix(s[:start], before+"-") && strings.ContainsFunc(before, unicode.IsLetter) && !strings.ContainsAny(s, "$.,")
	return a, name == "" || a.currency != "" && !isCode
}

func (a amount) value(h Habits) (Value, bool) {
	switch byThousands := only(strings.Trim(a.byComma, digits), strings.Trim(a.byPoint, digits)); {
	case h.mark != 0:
	case h.groups&byThousands != 0, a.isPrice && byThousands == first:
		h.mark = byThousands
	}
	number, err := decimal.NewFromString(h.mark.of(a.byPoint, a.byComma))
	if err != nil {
		return Value{}, false
	}
	if a.isNegative {
		number = number.Neg()
	}
	v := Value{Number, number.Shift(int32(a.power)).String(), a.currency}
	if a.currency != "" {
		v.Kind = Money
	}
	return v, true
}

// plainNumber returns digits with a point and no grouping, or "" if they are no number with that decimal mark.
// Zeros at the front make a code, such as 00501, and so do more digits than a spreadsheet keeps.
func plainNumber(s, mark string) string {
	const mostDigits = 15
	whole, fraction, _ := strings.Cut(s, mark)
	if rest := strings.TrimLeft(whole, digits); rest != "" {
		separator := string([]rune(rest)[0])
		groups := strings.Split(whole, separator)
		for i, group := range groups {
			// India groups by twos with commas, but for the last three digits.
			isShort := len(group) < 3 && (i == len(groups)-1 || i > 0 && (len(group) < 2 || separator != ","))
			if len(group) > 3 || group == "" || isShort || !strings.ContainsAny(separator, ".,'’ \u00a0\u202f") {
				return ""
			}
		}
		whole = strings.Join(groups, "")
	}
	if len(whole) > 1 && whole[0] == '0' || len(whole) > mostDigits || strings.Trim(whole+fraction, digits) != "" {
		return ""
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}
