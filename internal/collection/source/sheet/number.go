package sheet

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// maxFormatBytes is the longest number format that Excel takes.
const maxFormatBytes = 255

// NumberFormat is one of Excel's number formats, such as `#,##0.00 "kg"`. The zero value is General.
type NumberFormat struct{ sections []section }

// section is the part of a format for positive, negative or zero values, or for those that meet its condition.
type section struct {
	tokens          []token
	operator        string
	threshold       float64
	isDate, isMoney bool
}

// token is text to print as it is, or else a code such as "0", "%" or "yyyy".
type token struct{ code, literal string }

var (
	formatToken = text.Pattern(`(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|.`)
	condition   = text.Pattern(`^\[([<>=]{1,2})(-?[\d.]+)\]$`)
)

// ParseNumberFormat never fails. What it does not know, it prints as it is.
func ParseNumberFormat(code string) NumberFormat {
	if code == "" || len(code) > maxFormatBytes {
		return NumberFormat{}
	}
	sections := []section{{}}
	for _, piece := range formatToken().FindAllString(code, -1) {
		s, lower := &sections[len(sections)-1], strings.ToLower(piece)
		add := func(code, literal string) {
			s.tokens = append(s.tokens, token{code, literal})
			s.isMoney = s.isMoney || strings.ContainsFunc(literal, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
		}
		switch match := condition().FindStringSubmatch(piece); {
		case piece == ";":
			sections = append(sections, section{})
		case piece[0] == '"':
			add("", strings.Trim(piece, `"`))
		case piece[0] == '\\':
			add("", piece[1:])
		case piece[0] == '_' || piece[0] == '*':
			add("", " ")
		case match != nil:
			s.operator = match[1]
			s.threshold, _ = strconv.ParseFloat(match[2], 64) // a malformed one is 0
		case strings.HasPrefix(piece, "[$"):
			currency, _, _ := strings.Cut(strings.TrimSuffix(piece[2:], "]"), "-")
			add("", currency)
			s.isMoney = s.isMoney || currency != ""
		case piece[0] == '[' && (len(piece) < 3 || strings.Trim(lower, "[]hms") != ""): // a colour
		case lower == "general", strings.ContainsAny(piece, "0#?.,%/@"), lower == "e+", lower == "e-":
			add(lower, "")
		case strings.ContainsAny(lower[:1], "[ymdhs"), lower == "am/pm", lower == "a/p":
			s.isDate = true
			add(lower, "")
		default:
			add("", piece)
		}
	}
	return NumberFormat{sections}
}

// Show returns what a cell with this format shows for value. Dates count from 1900 or, with from1904, from that year.
func (f NumberFormat) Show(value float64, from1904 bool) string {
	if len(f.sections) == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return general(value)
	}
	s, signed := f.sectionFor(value)
	if s.isDate {
		return s.showDate(value, from1904)
	}
	shown := strings.TrimSpace(s.showNumber(math.Abs(value)))
	// A format can mark a loss by colour alone, which text cannot keep.
	if value < 0 && strings.ContainsAny(shown, "123456789") && (signed || !strings.ContainsAny(shown, "-−–(▲△▼")) {
		return "-" + shown
	}
	return shown
}

// Cell is [NumberFormat.Show] with the type that the format gives to the value.
func (f NumberFormat) Cell(value float64, from1904 bool) content.Cell {
	c := content.Cell{Text: f.Show(value, from1904), Type: content.Number}
	if len(f.sections) == 0 {
		return c
	}
	s := f.sections[0]
	has := func(matches func(token) bool) bool { return slices.ContainsFunc(s.tokens, matches) }
	switch c.Value = general(value); {
	case s.isDate && (value < 0 || !(value <= lastDay)):
	case s.isDate && has(func(t token) bool { return strings.ContainsAny(t.code, "yd") || strings.HasPrefix(t.code, "mmm") }):
		c.Type, c.Value = content.Day, strings.TrimSuffix(dayFormat().Show(value, from1904), "T00:00:00")
	case s.isDate:
		c.Type, c.Value = content.Clock, clockFormat().Show(value, from1904)
	case has(func(t token) bool { return t.code == "%" }):
		c.Type = content.Percent
	case s.isMoney:
		c.Type = content.Money
	}
	return c
}

var (
	dayFormat   = sync.OnceValue(func() NumberFormat { return ParseNumberFormat(`yyyy-mm-dd"T"hh:mm:ss`) })
	clockFormat = sync.OnceValue(func() NumberFormat { return ParseNumberFormat("[hh]:mm:ss") })
)

// Duration returns the value of a cell that holds a time.
func Duration(d time.Duration) string { return clockFormat().Show(d.Hours()/24, false) }

// sectionFor also reports whether a negative value still needs its sign.
func (f NumberFormat) sectionFor(value float64) (s section, signed bool) {
	sections := f.sections[:min(len(f.sections), 3)]
	switch {
	case sections[0].operator != "":
		for _, s := range sections {
			if s.operator == "" || value < s.threshold && strings.Contains(s.operator, "<") ||
				value > s.threshold && strings.Contains(s.operator, ">") || value == s.threshold && strings.Contains(s.operator, "=") {
				return s, false
			}
		}
		return section{tokens: []token{{code: "general"}}}, true
	case value < 0 && len(sections) > 1 && !slices.Contains(sections[1].tokens, token{code: "@"}):
		return sections[1], false
	case value == 0 && len(sections) > 2:
		return sections[2], false
	}
	return sections[0], true
}

// general shows the fifteen digits that a spreadsheet keeps.
func general(value float64) string {
	if size := math.Abs(value); size != 0 && (size < 1e-9 || size >= 1e15) || math.IsNaN(value) {
		return strconv.FormatFloat(value, 'G', 15, 64)
	}
	if s := strconv.FormatFloat(value, 'f', -1, 64); len(s) <= 15 && value != 0 {
		return s
	}
	return exact(value).String()
}

func exact(value float64) decimal.Decimal {
	d, _ := decimal.NewFromString(strconv.FormatFloat(value, 'e', 14, 64)) // the value is finite
	return d
}

func isPlace(t token) bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func (s section) showNumber(size float64) string {
	tokens := s.tokens
	if slash := slices.Index(tokens, token{code: "/"}); slash > 0 && isPlace(tokens[slash-1]) && size < 1e9 {
		return showFraction(tokens, slash, size)
	}
	value, exponent := exact(size), ""
	for i, t := range tokens {
		isLast := !slices.ContainsFunc(tokens[i:], isPlace) || i+1 < len(tokens) && tokens[i+1].code == "."
		switch {
		case t.code == "%":
			value = value.Shift(2)
		case t.code == "," && isLast && i > 0 && (isPlace(tokens[i-1]) || tokens[i-1].code == ","):
			value = value.Shift(-3)
		}
	}
	e := slices.IndexFunc(tokens, func(t token) bool { return t.code == "e+" || t.code == "e-" })
	if e < 0 {
		e = len(tokens)
	}
	point := slices.Index(tokens[:e], token{code: "."})
	if point < 0 {
		point = e
	}
	decimals := countPlaces(tokens[point:e])
	if e < len(tokens) {
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(size, 'E', decimals, 64), "E")
		value, exponent = decimal.RequireFromString(mantissa), "E"+power+showLiterals(tokens[e:])
	}
	whole, fraction, _ := strings.Cut(value.StringFixed(int32(decimals)), ".")
	shown := showWhole(tokens[:point], strings.TrimLeft(whole, "0"), size, point < e)
	return shown + showDecimals(tokens[point:e], fraction) + exponent
}

func countPlaces(tokens []token) (n int) {
	for _, t := range tokens {
		if isPlace(t) {
			n++
		}
	}
	return n
}

func showLiterals(tokens []token) (s string) {
	for _, t := range tokens {
		if s += t.literal; t.code == "%" {
			s += "%"
		}
	}
	return s
}

// showWhole fills the places from the right, and gives the first of them whatever digits are left.
func showWhole(tokens []token, digits string, size float64, hasPoint bool) (shown string) {
	first, grouped, written := slices.IndexFunc(tokens, isPlace), false, 0
	for i, t := range tokens {
		grouped = grouped || t.code == "," && first >= 0 && i > first && i+1 < len(tokens) && isPlace(tokens[i+1])
	}
	write := func(digit string) {
		if grouped && written > 0 && written%3 == 0 {
			shown = "," + shown
		}
		shown, written = digit+shown, written+1
	}
	if first < 0 && hasPoint {
		shown = digits
	}
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.code == "general" || t.code == "@":
			shown = general(size) + shown
		case !isPlace(t):
			shown = showLiterals(tokens[i:i+1]) + shown
		case digits == "" && t.code == "0":
			write("0")
		default:
			for more := true; more && digits != ""; more = i == first {
				write(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		}
	}
	return shown
}

func showDecimals(tokens []token, digits string) (shown string) {
	for i, t := range tokens {
		switch {
		case i == 0 && (strings.Trim(digits, "0") != "" || slices.Contains(tokens, token{code: "0"})):
			shown = "."
		case isPlace(t):
			if t.code == "0" || strings.Trim(digits, "0") != "" {
				shown += digits[:1]
			}
			digits = digits[1:]
		default:
			shown += showLiterals(tokens[i : i+1])
		}
	}
	return shown
}

func showFraction(tokens []token, slash int, size float64) string {
	first, end, fixed := slices.IndexFunc(tokens, isPlace), slash+1, ""
	for ; end < len(tokens) && (isPlace(tokens[end]) || len(tokens[end].literal) == 1 && tokens[end].literal[0]-'0' < 10); end++ {
		fixed += tokens[end].code + tokens[end].literal
	}
	whole := 0.0
	if countPlaces(tokens[first:slash]) < slash-first {
		whole, size = math.Modf(size)
	}
	denominator, err := strconv.Atoi(fixed)
	if err != nil || denominator == 0 {
		miss := func(d int) float64 { return math.Abs(math.Round(size*float64(d))/float64(d) - size) }
		denominator = 1
		for d := 2; d < int(math.Pow10(min(len(fixed), 3))); d++ {
			if miss(d) < miss(denominator)-1e-12 {
				denominator = d
			}
		}
	}
	numerator := math.Round(size * float64(denominator))
	shown := general(numerator) + "/" + strconv.Itoa(denominator)
	switch {
	case numerator == 0 || numerator == float64(denominator):
		shown = general(whole + numerator/float64(denominator))
	case whole > 0:
		shown = general(whole) + " " + shown
	}
	return showLiterals(tokens[:first]) + shown + showLiterals(tokens[end:])
}
