package figure

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"math"
	"slices"
	"strings"

	"compendium/internal/base/text"
)

// meaning is what a term of a formula may stand for.
type meaning struct {
	// factor turns the term's value into the amount, in the unit of size 1 of its kind: 1e6 if it counts millions, 0.01 if percents.
	factor float64
	unit   unit
	shape  shape
	// isSourced reports that it rests on the evidence, and of is the figure if it is just one.
	isSourced bool
	of        *Figure
	// isBorrowed and anyCurrency are as in [sense].
	isBorrowed, anyCurrency bool
}

type shape uint8

const (
	// anAmount has a unit, or counts something.
	anAmount shape = iota
	// aRatio is of like things, or a percentage.
	aRatio
	// aCompound is a product or a rate of unlike things, whose unit code does not follow.
	aCompound
	// aConversion turns one period or size into another. It is a constant, as are the next two.
	aConversion
	// aCount says how many times.
	aCount
	// aShift is a power of ten, which changes how an amount is written and not the amount.
	aShift
)

// calculation is a statement with a formula, and its evidence.
type calculation struct {
	evidence Evidence
	figures  []Figure
	words    []string
}

// conversions are the constants of time and size, each with the words of which a statement that uses it has one.
var conversions = map[float64]string{
	3: "quarter month", 4: "quarter", 7: "week day daily", 8: "bit byte", 12: "year annual month jahr jähr monat an mois año", 24: "day daily hour", 30: "month day daily",
	52: "year annual week", 60: "hour minute second", 360: "year day", 365: "year annual day daily tag jour día", 1024: "kib mib gib kb mb gb tb byte", 3600: "hour second",
}

// interpret finds the meanings of a term whose parts have theirs.
func (c calculation) interpret(t *term) error {
	if t.left == nil {
		if t.meanings = append(c.asFigure(t), c.asConstant(t.value)...); len(t.meanings) > 0 || t.value == math.Trunc(t.value) && t.value > 1 && t.value <= 100 {
			return nil // it may yet be the count of an average
		}
		return c.unfounded(t)
	}
	if t.op == takesRoot {
		// Only a plain ratio has a root that means something. Whether the number of periods is right is for the judge.
		if i := slices.IndexFunc(t.left.meanings, func(m meaning) bool { return m.shape == aRatio && near(m.factor, 1) }); i >= 0 {
			t.meanings = []meaning{{factor: 1, shape: aRatio, isSourced: t.left.meanings[i].isSourced}}
			return nil
		}
		return errors.New("its formula takes the root of something other than a ratio of like figures")
	}
	if t.op == token.QUO && t.right.left == nil && t.right.value == float64(t.left.addends()) && t.right.value > 1 {
		t.right.meanings = append(t.right.meanings, meaning{factor: 1, shape: aCount})
	}
	for _, part := range []*term{t.left, t.right} {
		if len(part.meanings) == 0 {
			return c.unfounded(part)
		}
	}
	if l, r := t.left, t.right; t.op == token.SUB && l.isFigure() && r.isFigure() && l.value*r.value > 0 && l.meanings[0].of.balance*r.meanings[0].of.balance < 0 {
		return errors.New("its formula compares a loss with a profit, so the loss needs its minus")
	}
	for _, left := range t.left.meanings {
		for _, right := range t.right.meanings {
			// A figure less itself, or over itself, would make any constant look sourced.
			if left.of != nil && left.of == right.of && (t.op == token.SUB || t.op == token.QUO) {
				continue
			}
			for _, m := range combine(t, left, right) {
				if m.of, m.isSourced = nil, left.isSourced || right.isSourced; !slices.Contains(t.meanings, m) && len(t.meanings) < mostMeanings {
					t.meanings = append(t.meanings, m)
				}
			}
		}
	}
	if len(t.meanings) == 0 {
		return fmt.Errorf("its formula joins %.10g and %.10g by %s, which their units and scales do not allow", t.left.value, t.right.value, t.op)
	}
	return nil
}

const mostMeanings = 64

func (c calculation) unfounded(t *term) error {
	if len(c.asFigure(&term{value: -t.value, step: t.step})) > 0 {
		return fmt.Errorf("its formula uses %.12g, which has the other sign in its evidence", t.value)
	}
	return fmt.Errorf("its formula uses %.12g, which its evidence lacks and its words give no reason for", t.value)
}

// asFigure returns the figures of the evidence that a number may be, written in any scale.
func (c calculation) asFigure(t *term) (meanings []meaning) {
	// What was spent or lost may be written without the minus that accounts give it.
	isOutgoing := slices.ContainsFunc(c.words, func(word string) bool {
		return pointers()[word] == pointer{down, aFlow} || pointers()[word] == pointer{down, aBalance}
	})
	for i := range c.evidence {
		f := &c.evidence[i]
		if t.value < 0 && !(signs{written: minus}).agreesInSign(f.signs) || t.value > 0 && f.written == minus && !isOutgoing && !f.isOutflow && f.lean != down {
			continue
		}
		for _, s := range f.senses {
			if !s.isAmount() || f.family != "" || s.value == 0 != (t.value == 0) || f.need == never && f.digits != "half" && s.value < 2 {
				continue
			}
			power := 0
			if s.value != 0 {
				power = int(math.Round(math.Log10(s.value / math.Abs(t.value))))
			}
			written := sense{value: math.Abs(t.value), step: t.step}.scaled(power)
			// A number is written as the source has it, in full, or in thousands, millions and so on. A share may be a fraction.
			isScale := power == 0 || power == s.scale || power%3 == 0 && power > 0 && (written.step < written.value/10 || near(written.value, s.value) && t.value != 1) || power == 2 && s.unit.kind == percent
			if !isScale || !(Figure{digits: ".", senses: []sense{{}}}).rounds(written, s.value) || f.isYear() && !near(math.Abs(t.value), s.value) {
				continue
			}
			m := meaning{factor: math.Pow10(power), unit: s.unit, isSourced: true, of: f, isBorrowed: s.borrowed, anyCurrency: s.anyCurrency}
			if !s.unit.isNone() {
				m.factor *= s.unit.size
			}
			if s.unit.kind == percent || s.unit.kind == points || s.unit.kind == factor || f.need == never {
				m.unit, m.shape = unit{}, aRatio
			} else if f.isYear() {
				m.unit, m.factor = unitNamed("year"), unitNamed("year").size
			}
			if meanings = append(meanings, m); m.shape == anAmount && s.unit.isNone() && s.step < 1 && s.scale == 0 {
				m.shape = aRatio // as the 0.82 of a hazard ratio is
				meanings = append(meanings, m)
			}
		}
	}
	return meanings
}

// asConstant returns what a number may be that needs no evidence. Apart from a power of ten, the statement's words must call for it.
func (c calculation) asConstant(value float64) (meanings []meaning) {
	if power := math.Round(math.Log10(value)); value == 100 || value == 10_000 || int(power)%3 == 0 && near(math.Pow10(int(power)), value) {
		meanings = append(meanings, meaning{factor: 1 / value, shape: aShift})
	}
	if slices.ContainsFunc(strings.Fields(conversions[value]), func(stem string) bool {
		return slices.ContainsFunc(c.words, func(word string) bool { return word == stem || len(stem) > 2 && strings.HasPrefix(word, stem) })
	}) {
		meanings = append(meanings, meaning{factor: 1, shape: aConversion})
	}
	if value == -1 || slices.ContainsFunc(c.figures, func(f Figure) bool {
		return isSupposable(f) && (f.senses[0].value == value || f.need == never && f.senses[0].value == 1/value)
	}) {
		meanings = append(meanings, meaning{factor: 1, shape: aCount})
	}
	return meanings
}

// isSupposable reports a figure that a statement may bring of its own, to say how many times: "twice", "three passes", "over 5 years", "per 1,000".
func isSupposable(f Figure) bool {
	const mostTimes = 12
	s := f.senses[0]
	isRound := s.value >= 100 && near(math.Pow10(int(math.Round(math.Log10(s.value)))), s.value) && f.follows == "per"
	return s.isAmount() && f.family == "" && s.unit.kind != money && s.unit.kind != percent && (isRound || s.value <= mostTimes && (s.value == math.Trunc(s.value) || f.need == never))
}

func (m meaning) isConstant() bool { return m.shape >= aConversion }

// combine returns what two parts may mean together.
func combine(t *term, left, right meaning) []meaning {
	if t.op == token.ADD || t.op == token.SUB {
		return sum(left, right)
	}
	m := left
	if m.factor *= right.factor; t.op == token.QUO {
		m.factor = left.factor / right.factor
	}
	if left.isConstant() && t.op == token.MUL || left.shape == aRatio && t.op == token.MUL && !right.isConstant() {
		left, right = right, left
		m.unit, m.shape, m.anyCurrency, m.isBorrowed = left.unit, left.shape, left.anyCurrency, left.isBorrowed
	}
	isLike := left.unit.convertsTo(right.unit) || left.anyCurrency && right.unit.kind == money || right.anyCurrency && left.unit.kind == money
	switch {
	case left.isConstant() && right.isConstant():
		m.shape = min(left.shape, right.shape)
		return []meaning{m}
	case right.shape == aShift, right.shape == aCount, right.shape == aRatio && !left.isConstant():
		return []meaning{m}
	case t.op == token.QUO && isLike && !left.isConstant():
		ratio := meaning{factor: m.factor, shape: aRatio}
		if right.isBorrowed || right.unit.isNone() {
			return []meaning{ratio, m} // the divisor may count shares, in a table of dollars
		}
		return []meaning{ratio}
	case right.shape == anAmount && right.unit.isNone() && !left.isConstant():
		return []meaning{m, compound(t, m, left, right)}
	}
	return []meaning{compound(t, m, left, right)}
}

// compound takes each part in the unit that it was written in, and keeps only a currency that multiplies it.
func compound(t *term, m, left, right meaning) meaning {
	m.unit, m.shape = unit{}, aCompound
	for i, part := range []meaning{left, right} {
		switch isDivisor := i == 1 && t.op == token.QUO; {
		case part.unit.kind == money && !isDivisor:
			m.unit = part.unit
		case part.unit.isNone() || part.unit.kind == money:
			m.anyCurrency = m.anyCurrency || part.anyCurrency && !isDivisor
		case isDivisor:
			m.factor *= part.unit.size
		default:
			m.factor /= part.unit.size
		}
	}
	return m
}

// sum adds or subtracts like things in the same scale. The only constant that can be added is the whole, as 1 or as 100 percent.
func sum(left, right meaning) []meaning {
	if left.isConstant() || left.unit.isNone() && !right.unit.isNone() {
		left, right = right, left
	}
	isLike := left.unit.convertsTo(right.unit) || right.unit.isNone() && (right.anyCurrency || right.shape == aCompound || left.unit.kind != money)
	if right.isConstant() {
		isLike = right.shape == aShift && left.shape == aRatio
	} else if (left.shape == aRatio) != (right.shape == aRatio) && left.shape != aCompound && right.shape != aCompound {
		isLike = false
	}
	if !isLike || !near(left.factor, right.factor) {
		return nil
	}
	return []meaning{left}
}

// sizeIn returns what the meaning's factor is to be divided by, to give it in a statement's unit, if it can be given in that.
func (m meaning) sizeIn(u unit) (size float64, ok bool) {
	isShare := u.kind == percent || u.kind == points
	switch {
	case u.isNone():
		return cmp.Or(m.unit.size, 1), true
	case u.convertsTo(m.unit), u.kind == money && m.anyCurrency && m.shape != aRatio, isShare && m.shape == aRatio:
		return u.size, true
	}
	// Cost over yearly saving is years, and miles over hours a speed.
	return 1, !isShare && u.kind != money && (m.shape == aCompound || m.shape == aRatio && (u.kind == factor || u.isTime()))
}

func (m meaning) spell(value float64) string {
	size, _ := m.sizeIn(unit{})
	if m.shape == aRatio {
		return fmt.Sprintf("%.6g (%.6g%%)", value*m.factor, 100*value*m.factor)
	}
	return text.OneLine(fmt.Sprintf("%.12g %s", value*m.factor/size, m.unit.name))
}
