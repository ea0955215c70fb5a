package ledger

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"compendium/internal/base/text"
)

// number is one number as some text spells it.
type number struct {
	spelling  string
	digits    string // the spelling without its scale word
	start     int
	unit      measure
	values    []string // what it may mean, before scale; never empty
	parts     []string // the numbers that it may be a list of instead
	implied   []string // what else it is evidence for: 1.22 for the version 1.22.3
	date      []string // day and month in either order, then year, of 24.12.2020
	scale     int      // the power of ten of a following "million"
	maybeUnit bool     // the scale is a letter, and 5m may be metres
	inDate    bool
	family    string // of a name such as GPT-4 or H100: its letters
	isLabel   bool   // it numbers a heading, a note, a file or the like, and so is evidence of no amount
	doubtful  bool   // may be no figure at all: "one", "second", the 2 of CO2
}

var (
	numberPieces = text.Pattern(`\p{Nd}{1,3}(?:[ \x{a0}\x{202f}\x{2009}'’]\d{3})+(?:[.,]\d+)?\b|\p{Nd}+(?:[.,٫٬]\p{Nd}+)*|\B\.\d+|` +
		`[〇零一二两三四五六七八九十百千]+|[¼-¾⅐-⅞万萬亿億兆만억조천]|[\p{Latin}\p{Cyrillic}\p{Greek}]+|[\x{621}-\x{64a}\x{5d0}-\x{5ea}\x{900}-\x{963}]+`)
	groupedDigits = text.Pattern(`^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$`)
	plainDigits   = text.Pattern(`^\d*\.?\d+$`)
	dottedDate    = text.Pattern(`^\d\d?\.\d\d?\.\d{4}$`)
	dateContext   = text.Pattern(`\d[-/.]$`)
	rangeJoint    = text.Pattern(`^(?: ?[-–~] ?| to )$`)
	yearBefore    = text.Pattern(`(\d\d)\d\d ?[-–/] ?$`)
)

// scanner walks the words and digit runs of a text.
type scanner struct {
	text   string
	pieces [][]int
	next   int
	end    int // of the number just read
}

func numbersIn(s string) (numbers []number) {
	sc := scanner{text: s, pieces: numberPieces().FindAllStringIndex(s, -1)}
	for sc.next < len(sc.pieces) {
		start := sc.pieces[sc.next][0]
		n, ok := sc.number()
		if !ok {
			continue
		}
		n.start, n.digits = start, s[start:sc.end]
		sc.scale(&n)
		n.spelling = s[start:sc.end]
		before, after := s[max(start-32, 0):start], s[sc.end:min(sc.end+48, len(s))]
		if n.unit = measureAround(n.digits, before, after); n.maybeUnit && n.unit.name == "" && !strings.HasPrefix(n.spelling[len(n.digits):], "m") {
			n.unit = measureNamed(strings.TrimSpace(n.spelling[len(n.digits):]))
		}
		if n.scale == 0 && n.unit.kind != "percent" {
			placeInProse(&n, before, after)
		}
		n.doubtful = n.doubtful && n.unit.kind != "percent"
		// The unit at the end of "5 to 6 km" is the first number's too.
		if last := len(numbers) - 1; last >= 0 && numbers[last].unit.name == "" && numbers[last].family == "" &&
			rangeJoint().MatchString(s[numbers[last].start+len(numbers[last].spelling):start]) {
			numbers[last].unit = n.unit
		}
		numbers = append(numbers, n)
	}
	markLabels(s, numbers)
	return numbers
}

// peek returns the piece ahead by skip, if only a space or hyphen leads to it.
func (sc *scanner) peek(skip int) string {
	i := sc.next + skip
	if i >= len(sc.pieces) {
		return ""
	}
	if gap := sc.text[max(sc.pieces[i-1][1], sc.end):sc.pieces[i][0]]; gap != "" && gap != " " && gap != "-" && gap != "\u00a0" {
		return ""
	}
	return strings.ToLower(sc.text[sc.pieces[i][0]:sc.pieces[i][1]])
}

// skipTo ends a number at an offset of the text.
func (sc *scanner) skipTo(end int) {
	for sc.end = end; sc.next < len(sc.pieces) && sc.pieces[sc.next][0] < end; {
		sc.end = max(sc.end, sc.pieces[sc.next][1])
		sc.next++
	}
}

func (sc *scanner) number() (number, bool) {
	start := sc.pieces[sc.next][0]
	if c := sc.text[start]; c-'0' < 10 || c >= utf8.RuneSelf {
		if value, size := readCompound(sc.text[start:]); size > 0 {
			sc.skipTo(start + size)
			return number{values: []string{value}, implied: digitRun().FindAllString(sc.text[start:sc.end], 1)}, true
		}
	}
	n, ok := sc.simpleNumber()
	sc.end = sc.pieces[sc.next-1][1]
	if !ok || sc.end == len(sc.text) {
		return n, ok
	}
	if half := andAHalf().FindString(sc.text[sc.end:]); half != "" && !strings.Contains(n.values[0], ".") {
		sc.skipTo(sc.end + len(half))
		n.values, n.doubtful = []string{n.values[0] + ".5"}, false
	} else if match := overDigits().FindStringSubmatch(sc.text[sc.end:]); match != nil && len(n.values[0]) <= 2 {
		top, _ := strconv.ParseFloat(n.values[0], 64)
		bottom, _ := strconv.ParseFloat(match[1], 64)
		n.implied = append(n.implied, strconv.FormatFloat(top/bottom, 'f', -1, 64))
	}
	return n, true
}

var (
	overDigits = text.Pattern(`^[/⁄]([1-9]\d?)(?:$|[^\d/])`)
	// digitRun finds the 10 of 10^6, whose 6 may be the mark of a footnote.
	digitRun = text.Pattern(`^10\b`)
)

func (sc *scanner) simpleNumber() (number, bool) {
	start, end := sc.pieces[sc.next][0], sc.pieces[sc.next][1]
	sc.next++
	piece := strings.ToLower(sc.text[start:end])
	if first, _ := utf8.DecodeRuneInString(piece); unicode.IsDigit(first) || first == '.' {
		n := readDigits(strings.Map(asciiDigit, piece))
		placeInContext(&n, piece, sc.text[max(start-10, 0):start], sc.text[end:])
		return n, true
	}
	if value, ok := lexicon().cardinals[piece]; ok {
		return sc.spelledOut(value), true
	}
	if value, ok := lexicon().cardinals[strings.TrimSuffix(piece, "fold")]; ok {
		return number{values: []string{strconv.Itoa(value)}, doubtful: value <= 2}, true
	}
	if value, ok := lexicon().loose[piece]; ok {
		return number{values: []string{value}, doubtful: true}, true
	}
	if _, isScale := lexicon().scales[sc.peek(0)]; piece == "a" && isScale {
		return number{values: []string{"1"}, doubtful: true}, true
	}
	if value, ok := readHan(piece); ok {
		return number{values: []string{strconv.Itoa(value)}, doubtful: true}, true
	}
	return number{}, false
}

// spelledOut reads on from the first word of "two hundred and forty-one".
func (sc *scanner) spelledOut(value int) number {
	n, total := number{}, 0
	for first := true; ; first = false {
		skip := 0
		if sc.peek(0) == "and" && total+value >= 100 && value%100 == 0 {
			skip = 1
		}
		word := sc.peek(skip)
		more, isCardinal := lexicon().cardinals[word]
		if ordinal, ok := lexicon().ordinals[word]; ok && word != "second" {
			more, isCardinal = ordinal, true
		}
		switch {
		case word == "hundred" && value > 0 && value < 100:
			value *= 100
		case word == "thousand" && total == 0 && value > 0:
			total, value = value*1000, 0
		case isCardinal && more > 0 && total+value >= 20 && (value%100 == 0 || value%10 == 0 && value%100 >= 20 && more < 10):
			value += more
		default:
			n.values, n.doubtful = []string{strconv.Itoa(total + value)}, first && value <= 2
			return n
		}
		sc.next += skip + 1
	}
}

func (sc *scanner) scale(n *number) {
	for {
		word := sc.peek(0)
		power, ok := lexicon().scales[word]
		if !ok {
			power, ok = lexicon().scaleLetters[word]
			if !ok || n.scale != 0 || n.doubtful {
				return
			}
			n.maybeUnit = true
		}
		n.scale += power
		n.doubtful = false
		sc.skipTo(sc.pieces[sc.next][1])
		if n.scale > 15 {
			return
		}
	}
}

// readDigits gives each reading of digits and separators that some country uses.
func readDigits(s string) (n number) {
	if strings.Contains(s, " ") {
		for part := range strings.SplitSeq(s, " ") {
			n.parts = append(n.parts, readDigits(part).values[0])
		}
		n.values = readDigits(strings.ReplaceAll(s, " ", "")).values
		return n
	}
	swapped := strings.NewReplacer(",", ".", ".", ",").Replace(s)
	for _, spelling := range []string{s, swapped} {
		switch {
		case groupedDigits().MatchString(spelling):
			n.values = append(n.values, canonical(strings.ReplaceAll(spelling, ",", "")))
		case plainDigits().MatchString(spelling) && (n.values == nil || !strings.HasSuffix(s, "0")):
			n.values = append(n.values, canonical(spelling))
		}
	}
	if n.values != nil {
		return n
	}
	// A version, a date or a list.
	n.values = []string{s}
	var parts []string
	for _, part := range strings.FieldsFunc(s, func(r rune) bool { return r == '.' || r == ',' }) {
		parts = append(parts, canonical(part))
	}
	switch {
	case dottedDate().MatchString(s):
		n.date, n.implied = parts, parts
	case strings.Contains(s, ","):
		n.parts = parts
	case len(parts) > 2:
		n.implied = []string{canonical(strings.Join(strings.SplitN(s, ".", 3)[:2], "."))}
	}
	return n
}

// placeInContext adds what the characters around some digits say about them.
func placeInContext(n *number, digits, before, after string) {
	last, _ := utf8.DecodeLastRuneInString(before)
	inName := len(digits) == 1 && unicode.Is(unicode.Latin, last)
	n.doubtful = inName || digits == "00" && last == ':'
	startsDate := len(after) > 1 && (after[0] == '/' || after[0] == '-') && after[1]-'0' < 10
	n.inDate = len(digits) <= 2 && (startsDate || dateContext().MatchString(before) || strings.HasPrefix(after, "月"))
	if len(digits) != 2 {
		return
	}
	if century := yearBefore().FindStringSubmatch(before); century != nil { // 2019–20
		n.values = append(n.values, century[1]+digits)
	} else if last == '\'' || last == '’' || last == '/' || strings.HasPrefix(after, "s") { // '98, 1/2/98, the 90s
		n.values = append(n.values, "19"+digits, "20"+digits)
	}
}

// asciiDigit maps the digits and separators of any script to ASCII.
func asciiDigit(r rune) rune {
	switch {
	case r == '.' || r == '٫':
		return '.'
	case r == ',' || r == '٬':
		return ','
	case !unicode.IsDigit(r):
		return ' '
	}
	// Unicode keeps each script's digits in order, in runs of ten.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

func canonical(digits string) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	return strings.TrimSuffix(whole+"."+strings.TrimRight(fraction, "0"), ".")
}

// shift multiplies value by a power of ten.
func shift(value string, power int) string {
	if power == 0 || len(value) > 40 {
		return value
	}
	d, err := decimal.NewFromString(value)
	if err != nil {
		return value
	}
	return d.Shift(int32(power)).String()
}

// readHan reads Chinese and Japanese numerals below ten thousand, and years.
func readHan(s string) (int, bool) {
	total, digits := 0, 0
	for _, r := range s {
		switch value, ok := lexicon().han[r]; {
		case !ok || len(s) > 30:
			return 0, false
		case value >= 10:
			total, digits = total+max(digits, 1)*value, 0
		default:
			digits = digits*10 + value
		}
	}
	return total + digits, true
}
