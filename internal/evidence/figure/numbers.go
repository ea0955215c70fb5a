package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"compendium/internal/base/text"
)

var (
	// pieces are the words and the runs of digits of a text.
	pieces = text.Pattern(`\p{Nd}{1,3}(?:[ \x{a0}\x{202f}\x{2009}'’]\d{3})+(?:[.,]\d+)?\b|\p{Nd}+(?:[.,٫٬]\p{Nd}+)*|\B\.\d+|` +
		`[〇零一二两三四五六七八九十百千]+|[¼-¾⅐-⅞万萬亿億兆만억조천]|[\p{Latin}\p{Cyrillic}\p{Greek}]+|[\x{621}-\x{64a}\x{5d0}-\x{5ea}\x{900}-\x{963}]+`)
	groupedDigits = text.Pattern(`^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$`)
	plainDigits   = text.Pattern(`^\d*\.?\d+$`)
	overDigits    = text.Pattern(`^[/⁄]([1-9]\d?)(?:$|[^\d/])`)
)

// scanner walks the pieces of a text.
type scanner struct {
	text   string
	style  style
	pieces [][]int
	next   int
	end    int // of the number just read
}

// numbersIn returns each number with its value and scale, and nothing yet of what stands around it.
func numbersIn(s string, style style) (figures []Figure) {
	sc := scanner{text: s, style: style, pieces: pieces().FindAllStringIndex(s, -1)}
	for sc.next < len(sc.pieces) {
		start := sc.pieces[sc.next][0]
		sc.partDayFromYear()
		if found, size := readNumericDate(s, start); size > 0 {
			figures = append(figures, found...)
			sc.skipTo(start + size)
		} else if f, ok := sc.number(); ok {
			f.Start, f.digits = start, s[start:sc.end]
			if f.senses[0].isAmount() {
				sc.scale(&f)
			}
			f.End, f.Text = sc.end, s[start:sc.end]
			figures = append(figures, f)
		}
	}
	return figures
}

// partDayFromYear makes two pieces of the digits in "May 11,2014", which are no decimal.
func (sc *scanner) partDayFromYear() {
	piece, before := sc.pieces[sc.next], sc.pieces[max(sc.next-1, 0)]
	day, year, _ := strings.Cut(sc.text[piece[0]:piece[1]], ",")
	if len(day) > 2 || len(year) != 4 {
		return
	}
	if Month(sc.text[before[0]:before[1]]) != 0 {
		sc.pieces = slices.Replace(sc.pieces, sc.next, sc.next+1, []int{piece[0], piece[0] + len(day)}, []int{piece[1] - len(year), piece[1]})
	}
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

func exact(value float64, need need) Figure {
	return Figure{senses: []sense{{value: value}}, need: need}
}

func (sc *scanner) number() (Figure, bool) {
	start := sc.pieces[sc.next][0]
	if c := sc.text[start]; c-'0' < 10 || c >= utf8.RuneSelf {
		if value, size := readCompound(sc.text[start:]); size > 0 {
			sc.skipTo(start + size)
			amount, _ := strconv.ParseFloat(value, 64) // what is too large to read is infinite, and equals nothing
			f := exact(min(amount, math.MaxFloat32), always)
			if strings.HasPrefix(sc.text[start:], "10^") {
				f.add(sense{value: 10, implied: true}) // the 6 of 10^6 may be the mark of a footnote
			}
			return f, true
		}
	}
	f, ok := sc.simpleNumber()
	sc.end = sc.pieces[sc.next-1][1]
	if !ok {
		return f, false
	}
	value := f.senses[0].value
	if half := andAHalf().FindString(sc.text[sc.end:]); half != "" {
		sc.skipTo(sc.end + len(half))
		return exact(value+0.5, always), true
	}
	if match := overDigits().FindStringSubmatch(sc.text[sc.end:]); match != nil && value < 100 {
		bottom, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only digits
		f.add(sense{value: value / bottom, implied: true})
	}
	return f, true
}

func (sc *scanner) simpleNumber() (Figure, bool) {
	piece := strings.ToLower(sc.text[sc.pieces[sc.next][0]:sc.pieces[sc.next][1]])
	sc.next++
	if first, _ := utf8.DecodeRuneInString(piece); unicode.IsDigit(first) || first == '.' {
		return readDigits(strings.Map(asciiDigit, piece), sc.style.decimalMark), true
	}
	if value, ok := lexicon().cardinals[piece]; ok {
		return sc.spelledOut(value), true
	}
	if value, ok := lexicon().cardinals[strings.TrimSuffix(piece, "fold")]; ok {
		f := exact(float64(value), ifRivalled)
		f.senses[0].unit = unitNamed("times")
		return f, true
	}
	if value, ok := lexicon().ordinals[piece]; ok {
		f := exact(float64(value), ifRivalled)
		f.ordinal = true
		return f, true
	}
	if value, ok := lexicon().foreign[piece]; ok {
		return exact(float64(value), ifRivalled), true
	}
	if isHanNumeral(piece) {
		value, _ := strconv.ParseFloat(readMyriads(piece), 64) // it gives only digits
		return exact(value, ifRivalled), true
	}
	value, ok := lexicon().loose[piece]
	if piece == "half" && (sc.peek(0) == "a" || sc.peek(0) == "an") {
		sc.next++
	} else if _, isScale := lexicon().scales[sc.peek(0)]; piece == "a" || piece == "an" {
		value, ok = 1, isScale || !unitNamed(sc.peek(0)).isNone()
	}
	return exact(value, never), ok
}

// spelledOut reads on from the first word of "two hundred and forty-one".
func (sc *scanner) spelledOut(value int) Figure {
	for total := 0; ; {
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
			f := exact(float64(total+value), always)
			if f.senses[0].step = 1; total+value <= 2 {
				f.need = ifRivalled
			}
			return f
		}
		sc.next += skip + 1
	}
}

// scale applies a following "million". A single letter may be a unit instead, as in "5 m".
func (sc *scanner) scale(f *Figure) {
	const mostPower = 15
	for f.senses[0].scale <= mostPower {
		word := sc.peek(0)
		power, isWord := lexicon().scales[word]
		letterPower, isLetter := lexicon().scaleLetters[word]
		// After a hyphen, a letter is part of a name such as 10-K.
		isLetter = isLetter && f.need == always && f.senses[0].scale == 0 && sc.text[sc.end] != '-'
		if !isWord && !isLetter || f.ordinal {
			return
		}
		unscaled := f.senses[0]
		f.senses, f.need = withScale(f.senses, power+letterPower), always
		if unscaled.unit = unitNamed(word); isLetter && (!unscaled.unit.isNone() || sc.text[sc.end] == ' ') {
			f.add(unscaled)
		}
		sc.skipTo(sc.pieces[sc.next][1])
	}
}

// withScale leaves out the senses that are only a guess: 4,123 thousand must not pass for 4.123 thousand.
func withScale(senses []sense, power int) (scaled []sense) {
	for i, s := range senses {
		if i == 0 || s.step > 0 {
			scaled = append(scaled, s.scaled(power))
		}
	}
	return scaled
}

// readDigits reads digits and separators. With no decimal mark known, it gives each sense that some country has for them.
func readDigits(s string, decimalMark byte) (f Figure) {
	if strings.Contains(s, " ") {
		f = readDigits(strings.ReplaceAll(s, " ", ""), ',')
		for part := range strings.SplitSeq(s, " ") {
			f.parts = append(f.parts, readDigits(part, decimalMark).senses[0].value)
		}
		return f
	}
	point, byPoint := readPlain(s)
	comma, byComma := readPlain(swapMarks(s))
	switch {
	case byComma && (!byPoint || decimalMark == ','):
		f.add(comma)
	case byPoint:
		f.add(point)
		if isGuess := comma.step < 1; byComma && decimalMark == 0 && (!isGuess || !strings.HasSuffix(s, "0")) {
			if isGuess {
				comma.step = 0
			}
			f.add(comma)
		}
	case strings.Contains(s, ","):
		f.add(sense{version: s})
		for part := range strings.SplitSeq(s, ",") {
			f.parts = append(f.parts, readDigits(part, '.').senses[0].value)
		}
	default:
		f.add(sense{version: s})
		if parts := strings.SplitN(s, ".", 3); len(parts) == 3 {
			minor, _ := readPlain(parts[0] + "." + parts[1])
			minor.implied, minor.step = true, 0
			f.add(minor)
		}
	}
	return f
}

// swapMarks writes digits with a decimal comma as with a point, and the other way round.
var swapMarks = strings.NewReplacer(",", ".", ".", ",").Replace

// readPlain reads digits with a decimal point and any commas between thousands.
func readPlain(s string) (sense, bool) {
	const mostDigits = 15 // a longer number is a code, which a float would blur
	if groupedDigits().MatchString(s) {
		s = strings.ReplaceAll(s, ",", "")
	}
	value, err := strconv.ParseFloat(s, 64)
	_, fraction, _ := strings.Cut(s, ".")
	return sense{value: value, step: math.Pow10(-len(fraction))}, err == nil && plainDigits().MatchString(s) && len(s)-len(fraction) <= mostDigits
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
	return rune(text.PlainDigit(r))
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

// isHanNumeral matches Chinese and Japanese numerals below ten thousand, and years.
func isHanNumeral(s string) bool {
	return len(s) <= 30 && !strings.ContainsFunc(s, func(r rune) bool { _, ok := lexicon().han[r]; return !ok })
}
