package figure

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Calculate checks a statement that gives the result of a formula over the evidence's figures. The
// result has the sign, scale and unit that follow from theirs. It returns the statement's other
// figures, which are no step of the formula, or else says what is wrong.
func (e Evidence) Calculate(statement Statement, formula string) (others []Figure, err error) {
	result, err := parseFormula(formula)
	if err != nil {
		return nil, fmt.Errorf("its formula cannot be evaluated: %w", err)
	}
	c := calculation{evidence: e, figures: statement.Figures(), words: wordsOf(statement.Text)}
	terms := result.all()
	for _, t := range terms {
		if err := c.interpret(t); err != nil {
			return nil, err
		}
	}
	if !result.isWorkedOut() {
		return nil, errors.New("its formula works nothing out from the figures of its evidence")
	}
	if err := c.checkPeriods(terms); err != nil {
		return nil, err
	}
	isStated, wrongSign := false, ""
	for _, f := range c.figures {
		isStep := false
		for _, t := range terms {
			for _, m := range t.meanings {
				switch isAmount := t.left != nil && m.isSourced && f.states(m, t.value) && !t.convertsFrom(f.when.per); {
				case isAmount && !c.agreesInSign(f, t):
					wrongSign = f.Text
				case isAmount:
					isStep, isStated = true, isStated || t == result
				}
			}
		}
		if !isStep && !c.isMultiplier(f, terms) && !isYardstick(f) {
			others = append(others, f)
		}
	}
	switch {
	case isStated:
		return others, nil
	case wrongSign != "":
		return nil, fmt.Errorf("its text gives %s the wrong sign, direction or base for the figures in its formula", wrongSign)
	}
	m := result.meanings[slices.IndexFunc(result.meanings, func(m meaning) bool { return m.isSourced })]
	return nil, fmt.Errorf("its formula gives %s, which its text does not say in digits", m.spell(result.value))
}

// checkPeriods objects to a row of a table that the formula takes only for other periods than the statement names.
func (c calculation) checkPeriods(terms []*term) error {
	named := when{periods: periodsOf(c.figures)}
	agrees := func(m meaning) bool { return m.of == nil || named.agrees(m.of.when) }
	// If a statement of a change names both its years, every figure must be of one of them.
	_, isChange := terms[len(terms)-1].asChange()
	isClosed := isChange && len(slices.DeleteFunc(slices.Clone(named.periods), func(period string) bool { return !strings.HasPrefix(period, "year ") })) > 1
	for _, t := range terms {
		if t.isFigure() && !slices.ContainsFunc(t.meanings, agrees) && (isClosed || !slices.ContainsFunc(terms, func(other *term) bool {
			return slices.ContainsFunc(other.meanings, func(m meaning) bool {
				// In a table with a row for each period, the figures of one series stand in different rows.
				return m.of != nil && agrees(m) && (m.of.when.row == t.meanings[0].of.when.row || periodsOf(In(m.of.when.row)) != nil)
			})
		})) {
			return fmt.Errorf("its formula uses %.12g, which is the figure for %s", t.value, t.meanings[0].of.when.spell())
		}
	}
	return nil
}

// convertsFrom reports whether the term turns a rate for this period into one for another.
func (t *term) convertsFrom(per string) bool {
	if per == "" || t.op != token.MUL && t.op != token.QUO || t.left.left != nil || t.right.left != nil || t.left.isFigure() == t.right.isFigure() {
		return false
	}
	both := slices.Concat(t.left.meanings, t.right.meanings)
	return slices.ContainsFunc(both, func(m meaning) bool { return m.of != nil && m.of.when.per == per }) &&
		!slices.ContainsFunc(both, func(m meaning) bool { return m.shape == aCount || m.shape == aShift })
}

func (t *term) isWorkedOut() bool {
	return t.left != nil && slices.ContainsFunc(t.meanings, func(m meaning) bool { return m.isSourced })
}

// isYardstick reports the 1 of "below 1", by which a ratio is read.
func isYardstick(f Figure) bool {
	return f.senses[0].value == 1 && f.senses[0].unit.kind != money && (f.hedge == over || f.hedge == under)
}

// isMultiplier reports a count that the statement itself supposes, as in "three passes" or "a 365-day year", and that its formula uses.
func (c calculation) isMultiplier(f Figure, terms []*term) bool {
	return (isSupposable(f) || conversions[f.senses[0].value] != "" && f.senses[0].unit.isTime()) && slices.ContainsFunc(terms, func(t *term) bool {
		return t.left == nil && t.value == f.senses[0].value || t.op == token.ADD && float64(t.addends()) == f.senses[0].value
	})
}

// states reports whether a figure gives the size of a term's value, in its unit.
func (f Figure) states(m meaning, value float64) bool {
	// A result may be rounded whatever word it follows, unlike the 14 of "clause 14".
	f.follows = ""
	return f.family == "" && slices.ContainsFunc(f.senses, func(s sense) bool {
		size, ok := m.sizeIn(s.unit)
		if s.step == 0 && f.need == never {
			s.step = s.value / 20 // "about half"
		}
		// A result is printed with its formula, so it may be rounded to any decimal place that leaves a digit of it.
		amount := math.Abs(value) * m.factor / size
		isToDecimals := s.step < 1 && s.value > 0 && f.hedge == exactly && math.Abs(amount-s.value) < s.step/2
		return ok && s.isAmount() && !s.implied && (isToDecimals || f.rounds(s, amount))
	})
}

// agreesInSign reports whether a figure's sign, or the word that goes with it, fits a term.
func (c calculation) agreesInSign(f Figure, t *term) bool {
	said := cmp.Or(map[writtenSign]direction{minus: down, plus: up}[f.written], f.lean)
	if change, ok := t.asChange(); ok && change.isShare && f.senses[0].unit.kind == points {
		return false // points are a difference, and not a share of the earlier figure
	} else if ok {
		switch first := periodsOf(c.figures[:slices.IndexFunc(c.figures, func(other Figure) bool { return other.isYear() })+1]); {
		case f.leansByChange || f.written == minus || f.written == plus:
			return !change.isMisworked && (said == change.direction || change.isOfOutflows) || !change.isDifference && f.change == level
		case f.comparison != level && change.isDifference && first != nil && change.from.when.periods != nil:
			// "Higher in 2022" is said of the year that is named first.
			isOfLater := slices.ContainsFunc(first, func(period string) bool {
				return strings.HasPrefix(period, "year ") && slices.Contains(change.to.when.periods, period)
			})
			return (said == change.direction) == isOfLater || change.isOfOutflows
		}
	}
	switch isDifference := slices.ContainsFunc(c.words, func(word string) bool { return strings.HasPrefix(word, "differ") || word == "gap" }); {
	case t.value < 0:
		return said == down || said == level && isDifference
	default:
		return f.written != minus
	}
}

// change is what a formula over an earlier and a later figure works out.
type change struct {
	from, to  *Figure
	direction direction
	// isDifference is false for a plain ratio of the two. isMisworked reports that, or a share of the later figure.
	isDifference, isMisworked bool
	// isShare reports a difference that is divided by one of the two.
	isShare bool
	// isOfOutflows reports two figures below zero, which rise as they grow more negative.
	isOfOutflows bool
}

// asChange reads a term as a change, whichever way round it subtracts. Which figure is the earlier
// is known from their periods or, failing that, from the base that the difference is divided by.
func (t *term) asChange() (c change, ok bool) {
	for t.op == token.MUL && (t.left.left == nil) != (t.right.left == nil) && !t.left.isFigure() && !t.right.isFigure() {
		if t.left.left == nil {
			t = t.right
		} else {
			t = t.left
		}
	}
	var base *term
	switch c.isDifference = true; {
	case t.op == token.QUO && t.left.op == token.SUB:
		t, base = t.left, t.right
	case t.op == token.SUB && t.left.op == token.QUO && t.right.left == nil && !t.right.isFigure():
		t, base = t.left, t.left.right
	case t.op == token.QUO:
		c.isDifference = false
	case t.op != token.SUB:
		return c, false
	}
	earlier, later := t.left, t.right
	if !earlier.isFigure() || !later.isFigure() {
		return c, false
	}
	switch order := earlier.meanings[0].of.compareInTime(*later.meanings[0].of); {
	case order == 0 && earlier.meanings[0].of.when.periods != nil && slices.Equal(earlier.meanings[0].of.when.periods, later.meanings[0].of.when.periods):
		return c, false // two figures of one period, such as sales and their cost, are no change
	case order == 0 && base != nil && base.value == later.value || order > 0:
		earlier, later = later, earlier
	case order == 0 && (base == nil || base.value != earlier.value):
		return c, false
	}
	c.from, c.to, c.direction = earlier.meanings[0].of, later.meanings[0].of, down
	if later.value*later.meanings[0].factor > earlier.value*earlier.meanings[0].factor {
		c.direction = up
	}
	c.isShare = base != nil
	c.isMisworked, c.isOfOutflows = !c.isDifference || base != nil && base.value == later.value, earlier.value < 0 && later.value < 0
	return c, true
}

func (t *term) isFigure() bool {
	return t.left == nil && len(t.meanings) > 0 && t.meanings[0].of != nil
}

// compareInTime is negative if the figure is of an earlier time than the other, and 0 if that is not known.
func (f Figure) compareInTime(other Figure) int {
	for _, kind := range []string{"year ", "quarter ", "month "} {
		number := func(w when) (n int) {
			periods := slices.Compact(slices.DeleteFunc(slices.Clone(w.periods), func(p string) bool { return !strings.HasPrefix(p, kind) }))
			if len(periods) == 1 {
				n, _ = strconv.Atoi(strings.TrimPrefix(periods[0], kind)) // periods are written here
			}
			return n
		}
		if ours, theirs := number(f.when), number(other.when); ours != 0 && theirs != 0 && ours != theirs {
			return ours - theirs
		}
	}
	return f.when.turn - other.when.turn
}
