// Package figure reads the quantities in text, and holds a statement's to its evidence by one rule:
// each is in the evidence with the same sign, scale, unit, currency and period, or is a right rounding of one that is.
//
// Code can reject a statement this way, but never certifies one. Where text can be read in two ways, either will do.
package figure

import (
	"math"
	"slices"
	"strings"
)

// Figure is a quantity or a date, as some text spells it.
type Figure struct {
	// Text is its number and any scale word, without sign or unit. It stands from Start to End.
	Text       string
	Start, End int

	// digits is Text without its scale word.
	digits string
	// senses are what it may mean, the likeliest first. There is at least one.
	senses []sense
	// parts are the numbers that it may be a list of instead, as in "1 200".
	parts []float64
	need  need
	// family is the letters of a name such as GPT-4 or 5G.
	family string
	// follows is the word just before it, and counts the word just after it and its unit, unless that is a function word.
	follows, counts string
	ordinal         bool
	// isFiscal reports "fiscal 2023" and "FY23".
	isFiscal bool
	hedge    hedge
	signs
	when   when
	tongue tongue
}

// sense is one meaning of a figure.
type sense struct {
	// value has its scale but no sign, and step is the value of its last digit. With no step, it is never a rounding.
	value, step float64
	// scale is the power of ten by which value exceeds the digits.
	scale int
	unit  unit
	// version is set instead of value for such as 1.22.4, and date for a day or a month.
	version string
	date    date
	// borrowed reports a unit that is named elsewhere than beside the number.
	borrowed bool
	// anyCurrency reports a cell of a table that names none.
	anyCurrency bool
	// implied reports a sense that the figure is evidence for, though it does not state it.
	implied bool
	// only, if set, lets the sense support just a statement that gives this unit or counts one of the things listed.
	only *limit
}

type limit struct{ counted []string }

// need says when evidence must hold a figure.
type need uint8

const (
	always need = iota
	// ifRivalled is for what may be no figure at all, such as "two" or the 4 of GPT-4. Evidence that says
	// "the model" does not lack that 4, but evidence that speaks only of GPT-5 does.
	ifRivalled
	never
)

// In returns the figures of prose, in order.
func In(prose string) []Figure { return readProse(prose, styleOf(prose)) }

// Count returns the figure as a number of things, if it is a plain whole number.
func (f Figure) Count() (int, bool) {
	s := f.senses[0]
	isPlain := s.isAmount() && s.unit.isNone() && s.scale == 0 && f.family == "" && f.written == unsigned && !f.ordinal && !f.isYear()
	return int(s.value), isPlain && s.value == math.Trunc(s.value)
}

// IsFirm reports whether the figure is surely one, and is stated without a word such as "about" or "over".
func (f Figure) IsFirm() bool { return f.need == always && f.hedge == exactly }

func (s sense) isAmount() bool { return s.version == "" && s.date == date{} }

func (s sense) scaled(power int) sense {
	s.value, s.step, s.scale = s.value*math.Pow10(power), s.step*math.Pow10(power), s.scale+power
	return s
}

func (f Figure) isYear() bool { return f.year() != 0 }

// year is 2023 for "2023" and for "FY23", and 0 for what is no year.
func (f Figure) year() int {
	for _, s := range f.senses {
		isSpeltSo := len(f.digits) == 4 || len(f.digits) == 2
		if isSpeltSo && s.unit.isNone() && s.scale == 0 && s.value >= 1800 && s.value <= 2100 {
			return int(s.value)
		}
	}
	return 0
}

// isIdentifier reports a number that measures nothing: a year, or one that follows a noun as in "clause 14" and "Python 3.12".
func (f Figure) isIdentifier() bool {
	s := f.senses[0]
	isBare := s.unit.isNone() && s.scale == 0 && s.value >= 1 && f.hedge == exactly && f.change == level && !strings.Contains(f.digits, ",")
	return f.family != "" || f.isYear() || isBare && f.follows != "" && !strings.HasSuffix(f.follows, "ed") && (f.counts == "" || strings.Contains(f.digits, "."))
}

func (f *Figure) add(s sense) {
	if !slices.Contains(f.senses, s) {
		f.senses = append(f.senses, s)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-13*math.Max(math.Abs(a), math.Abs(b)) }
