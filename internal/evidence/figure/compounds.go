package figure

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/text"
)

const hanDigits = `\p{Nd}〇零一二两三四五六七八九十百千천백`

var (
	// myriads matches 1億2000万 and 3만 5000, but not a single 1.2億.
	myriads    = text.Pattern(`^[` + hanDigits + `,]+(?:(?:[万萬亿億兆]|[만억조] ?)[` + hanDigits + `][` + hanDigits + `,]*)+[万萬亿億만억]?|^\p{Nd}千\p{Nd}+[万萬亿億]?`)
	vulgar     = text.Pattern(`^(?:(\d{1,6}) ?)?([¼-¾⅐-⅞])|^(\d{1,6}) (\d\d?)[/⁄](\d\d?)\b`)
	powerOfTen = text.Pattern(`^(?:(\d+(?:\.\d+)?) ?[×x*·] ?)?10(?:\^\(?([-−]?\d\d?)\)?|(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}))|^(\d+(?:\.\d+)?)[eE]([-+]?\d\d?)\b`)
	andAHalf   = text.Pattern(`^[ -]and[ -]a[ -]half\b`)
)

// readCompound reads a number written in several pieces at the start of s, and returns its length.
func readCompound(s string) (value string, size int) {
	s = s[:min(len(s), 60)]
	if match := myriads().FindString(s); match != "" {
		return readMyriads(match), len(strings.TrimRight(match, ","))
	}
	if match := vulgar().FindStringSubmatch(s); match != nil {
		top, bottom, _ := strings.Cut(norm.NFKD.String(match[2]), "⁄")
		whole, _ := strconv.Atoi(match[1] + match[3]) // none is 0
		numerator, _ := strconv.Atoi(top + match[4])
		if denominator, _ := strconv.Atoi(bottom + match[5]); numerator < denominator {
			return strconv.FormatFloat(float64(whole)+float64(numerator)/float64(denominator), 'f', -1, 64), len(match[0])
		}
	}
	if match := powerOfTen().FindStringSubmatch(s); match != nil {
		power, _ := strconv.Atoi(strings.ReplaceAll(norm.NFKD.String(match[2]+match[3]+match[5]), "−", "-"))
		if factor := match[1] + match[4]; factor != "" {
			return shift(factor, power), len(match[0])
		}
		return shift("1", power), len(match[0])
	}
	return "", 0
}

// readMyriads reads a number that counts in groups of ten thousand.
func readMyriads(s string) string {
	var total, group, digits decimal.Decimal
	for _, r := range s {
		value, isHan := lexicon().han[r]
		if unicode.IsDigit(r) {
			value, isHan = int(asciiDigit(r)-'0'), true
		}
		switch power, isScale := lexicon().scales[string(r)]; {
		case isHan && value >= 10:
			group, digits = group.Add(decimal.Max(digits, decimal.NewFromInt(1)).Mul(decimal.NewFromInt(int64(value)))), decimal.Zero
		case isHan:
			digits = digits.Shift(1).Add(decimal.NewFromInt(int64(value)))
		case isScale:
			total, group, digits = total.Add(group.Add(digits).Shift(int32(power))), decimal.Zero, decimal.Zero
		}
	}
	return total.Add(group).Add(digits).String()
}
