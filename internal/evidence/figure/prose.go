package figure

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// style is how some text writes its numbers.
type style struct {
	tongue tongue
	// decimalMark is '.' or ',', or 0 if the text does not show which.
	decimalMark byte
}

// tongue tells languages apart as far as their function words and letters do.
type tongue struct {
	language  text.Language
	isUnknown bool
}

var (
	separatedDigits = text.Pattern(`\d+(?:[.,]\d+)+`)
	// alsoEnglish matches function words of other languages that are English too. By these, "in millions per share" is Italian.
	alsoEnglish = text.Pattern(`(?i)\b(?:in|per|non|plus|son|era|con|come|an|am|as|at|do|no|is|of|on|for|to|was|over|under|door|men|man|van|pro|net|se|de|la)\b`)
)

func styleOf(s string) (st style) {
	english, _ := text.Signs(s, "en")
	if text.LanguageOf(s) != text.English {
		st.tongue.language = text.LanguageOf(alsoEnglish().ReplaceAllString(s, ""))
	}
	switch {
	case st.tongue.language != text.English && !strings.ContainsAny(s, "$£"):
		st.decimalMark = ','
	case english > 1:
		st.decimalMark = '.'
	case english == 0:
		st.tongue.isUnknown = strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	}
	// A number that can be read in only one way says more than the language does.
	points := 0
	for _, digits := range separatedDigits().FindAllString(s, 50) {
		_, byPoint := readPlain(digits)
		if _, byComma := readPlain(swapMarks(digits)); byComma && !byPoint {
			points--
		} else if byPoint && !byComma && (st.decimalMark != ',' || strings.Contains(digits, ",")) { // 4.2 numbers a clause in any language
			points++
		}
	}
	if points > 0 {
		st.decimalMark = '.'
	} else if points < 0 && st.decimalMark == 0 {
		st.decimalMark = ','
	}
	return st
}

// readProse returns the figures of s, with all that the words around them say.
func readProse(s string, style style) []Figure {
	const window = 64
	figures := numbersIn(s, style)
	for i := range figures {
		f := &figures[i]
		if f.tongue = style.tongue; f.senses[0].date == (date{}) {
			f.place(s[max(f.Start-window, 0):f.Start], s[f.End:min(f.End+window, len(s))])
		}
	}
	figures = withMonths(s, slices.DeleteFunc(figures, func(f Figure) bool { return f.senses == nil }), style)
	shareInRanges(s, figures)
	if len(figures) > 0 {
		readClauses(s, figures)
	}
	return figures
}

var (
	yearBefore = text.Pattern(`(\d\d)\d\d ?[-–/] ?$`)
	afternoon  = text.Pattern(`^(?:[:.]\d\d)? ?(?i:pm\b|p\.m)`)
)

// place reads what stands just before and after a number. It leaves no sense to the mark of a footnote.
func (f *Figure) place(before, after string) {
	if f.isMark(before, after) {
		f.senses = nil
		return
	}
	lead, taken := f.readUnit(before, after)
	after = after[taken:]
	if ending := unitWord().FindString(after); taken == 0 && slices.Contains([]string{"st", "nd", "rd", "th", "er"}, ending) {
		f.ordinal, after = true, after[len(ending):]
	}
	hasUnit := !f.senses[0].unit.isNone()
	if !hasUnit && f.senses[0].scale == 0 {
		f.readShortYear(before, after)
		f.readName(before, after)
	}
	if rest := strings.TrimLeft(after, spaces+"-"); len(rest) < len(after) || unicode.Is(unicode.Han, firstRune(rest)) {
		if word := nextWord(rest); !text.IsStopWord(word) && (!hasUnit || f.ordinal) {
			f.counts = strings.ToLower(word)
		}
	}
	if word := lastLetters(strings.TrimRight(lead, spaces)); !text.IsStopWord(word) {
		f.follows = strings.ToLower(word)
	}
	if age := f.senses[0]; age.unit.name == "year" && nextWord(strings.TrimLeft(after, spaces+"-")) == "old" {
		age.unit = unit{}
		f.add(age) // news gives an age bare, after the name
	}
	if f.ordinal && strings.EqualFold(nextWord(strings.TrimLeft(after, spaces+")")), "anniversary") {
		f.add(sense{value: f.senses[0].value, unit: unitNamed("year"), implied: true})
	}
	if afternoon().MatchString(after) && f.senses[0].value < 12 {
		f.add(sense{value: f.senses[0].value + 12})
	}
	f.isFiscal = f.follows == "fy" || strings.Contains(strings.ToLower(lead[max(len(lead)-len("fiscal year "), 0):]), "fiscal")
	f.hedge, f.when.per = hedgeBefore(lead), periodOfRate(after)
	switch isOne := f.senses[0].value == 1; {
	case f.digits == "00" && strings.HasSuffix(before, ":"), f.digits == "000", isListNumber(f.digits, before, after):
		f.need = never
	case f.need == ifRivalled && isOne && !hasUnit && f.family == "":
		f.need = never
	case f.need == ifRivalled && hasUnit && !isOne && f.senses[0].unit.kind != factor:
		f.need = always
	}
}

// isMark reports the mark of a footnote, or the 2 of m^2.
func (f *Figure) isMark(before, after string) bool {
	raised, isRaised := strings.CutSuffix(before, "^")
	return isRaised && lastLetters(strings.TrimRight(raised, ".,")) != "" || strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]") && len(f.Text) <= 3
}

// readUnit gives the figure its unit and written sign. It returns what is before those, and how many bytes after the number they take.
func (f *Figure) readUnit(before, after string) (lead string, taken int) {
	isWord := !unicode.IsDigit(firstRune(f.digits)) && f.digits[0] != '.'
	lead, f.written = signBefore(before, after)
	u, lead := currencyBefore(lead)
	switch {
	case isWord && f.need != always:
		u = unit{}
	case f.written == unsigned: // it may stand before the currency
		lead, f.written = signBefore(lead, after)
	case f.written == aside && !u.isNone():
		f.written = minus
	}
	following, taken := unitAfter(f.digits, after)
	// "The 2019 fiscal year" is no length of time.
	isPeriod := following.kind == calendar && !strings.HasSuffix(after[:taken], "s") && (f.isYear() || yearBefore().MatchString(before))
	// Nor is "the 18 day of April".
	if month, ok := strings.CutPrefix(after, " day of "); ok && Month(nextWord(month)) != 0 {
		isPeriod = true
	}
	switch {
	case f.ordinal || isPeriod:
		return lead, 0
	case strings.HasSuffix(before, "百分之"):
		u = unitNamed("%")
	case u.isNone() || u.convertsTo(following) && len(following.codes) < len(u.codes): // "$5 CAD"
		u = following
	case !u.convertsTo(following):
		taken = 0
	}
	if u.isNone() {
		return lead, 0
	}
	// With a unit, the m of "$5m" is not metres, and 1.2.3 is no amount.
	first, isYear := f.senses[0], f.isYear()
	f.senses = slices.DeleteFunc(f.senses, func(s sense) bool { return s.scale != first.scale })
	for i := range f.senses {
		f.senses[i].unit = u
	}
	if isYear && u.isTime() && len(f.digits) == 4 {
		f.add(first) // "2017 days payable"
	}
	return lead, taken
}

// readShortYear adds the years that two digits may stand for, as in 2019–20, '98, FY23 and the 90s.
func (f *Figure) readShortYear(before, after string) {
	if len(f.digits) != 2 || !startsWithDigit(f.digits) {
		return
	}
	value := f.senses[0].value
	if match := yearBefore().FindStringSubmatch(before); match != nil {
		f.add(sense{value: readDigits(match[1], '.').senses[0].value*100 + value})
	} else if strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’") || lastLetters(strings.TrimRight(before, spaces)) == "FY" || nextWord(after) == "s" {
		f.add(sense{value: 2000 + value})
		f.add(sense{value: 1900 + value})
	}
}

// readName marks the number in a name: one that touches letters, as in CO2 and 5G, or that a hyphen joins to capitals, as in GPT-4.
func (f *Figure) readName(before, after string) {
	if !startsWithDigit(f.digits) || f.isYear() || f.ordinal {
		return
	}
	joined := func(letters string) string {
		if last, _ := utf8.DecodeLastRuneInString(letters); unicode.IsUpper(last) {
			return letters
		}
		return ""
	}
	prefix, suffix := lastLetters(before), ""
	if trimmed := strings.TrimRight(before, "-‑/"); prefix == "" && len(trimmed) < len(before) {
		prefix = joined(lastLetters(trimmed))
	}
	if word := nextWord(after); word == lastLetters(word) && word != "s" {
		suffix = word
	}
	if rest, ok := strings.CutPrefix(after, "-"); ok && len(nextWord(rest)) == 1 {
		suffix = joined(nextWord(rest))
	}
	if strings.EqualFold(suffix, "am") || strings.EqualFold(suffix, "pm") || prefix+suffix == "" {
		return
	}
	if f.family, f.need = strings.ToLower(prefix), ifRivalled; prefix == "" {
		f.family = "#" + strings.ToLower(suffix)
	}
}

// isListNumber reports the number of an item, as in "1. Open the gate" and "either (1) fast or (2) slow".
func isListNumber(digits, before, after string) bool {
	lead, isBracketed := strings.CutSuffix(before, "(")
	if word := lastLetters(strings.TrimRight(lead, spaces)); len(digits) > 2 || !startsWithDigit(digits) || word != "" && (!isBracketed || !text.IsStopWord(word)) {
		return false
	}
	opensLine := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], "# ") == ""
	return len(after) > 2 && unicode.IsLetter(firstRune(after[2:])) && (after[:2] == ") " && len(digits) == 1 && isBracketed || opensLine && (after[:2] == ". " || after[:2] == ") "))
}

// joins reports whether only the joint of a range or a list stands between two figures, and whether that is a comma.
func joins(s string, left, right Figure) (ok, byComma bool) {
	if right.Start < left.End {
		return false, false
	}
	gap, _ := strings.CutSuffix(s[left.End:right.Start], "(")
	if _, rest := currencyBefore(gap); len(gap) < 16 {
		gap = strings.ToLower(strings.TrimSpace(rest))
	}
	joints := []string{"-", "–", "—", "~", "/", "to", "and", "or", ", and", ", or", "through", "bis", "und", "oder", "à", "et", "a", "y"}
	// "thirty (30) days" says one number twice.
	return gap == "," || slices.Contains(joints, gap) || gap == "" && left.senses[0].value == right.senses[0].value, gap == ","
}

// shareInRanges gives the scale and unit at the end of "5 to 6 million euros" to the numbers before it.
func shareInRanges(s string, figures []Figure) {
	var shared sense
	for i, inList := len(figures)-2, false; i >= 0; i-- {
		f, right := &figures[i], figures[i+1]
		if !inList {
			shared = right.senses[0]
		}
		ok, byComma := joins(s, *f, right)
		own := f.senses[0]
		if inList = ok && (inList || !byComma) && own.isAmount() && shared.isAmount() && own.scale == 0 && f.family == "" && !f.isYear(); !inList {
			continue
		}
		if own.unit.isNone() {
			own.unit = shared.unit
		}
		if own.unit.kind == shared.unit.kind || shared.unit.isNone() {
			f.add(own)
			f.add(own.scaled(shared.scale))
		}
		if f.counts = right.counts; f.written == unsigned && right.written != minus {
			f.follows = ""
		}
	}
}

// nextWord returns the letters that s starts with.
func nextWord(s string) string {
	return s[:len(s)-len(strings.TrimLeftFunc(s, unicode.IsLetter))]
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}
