package figure

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"
)

const longestFormula = 300

// term is a part of a formula: a number, or an operator with what it joins.
type term struct {
	op          token.Token
	left, right *term
	value       float64
	// step is the value of a number's last digit.
	step float64
	// meanings are what the term may stand for. With none, the formula makes no sense here.
	meanings []meaning
}

// parseFormula reads arithmetic on plain numbers, and works it out.
func parseFormula(formula string) (*term, error) {
	// A writer may add the result after an equals sign.
	formula, _, _ = strings.Cut(formula, "=")
	formula = strings.NewReplacer("×", "*", "÷", "/", "−", "-", ",", "").Replace(formula)
	if strings.TrimSpace(formula) == "" || len(formula) > longestFormula {
		return nil, fmt.Errorf("it must have from 1 to %d characters", longestFormula)
	}
	errSyntax := errors.New("it may hold only plain numbers, + - * / and brackets")
	// Go would read the rest of a formula with these as a comment.
	expr, err := parser.ParseExpr(formula)
	if err != nil || strings.Contains(formula, "//") || strings.Contains(formula, "/*") {
		return nil, errSyntax
	}
	var read func(ast.Expr) *term
	read = func(expr ast.Expr) *term {
		switch e := expr.(type) {
		case *ast.ParenExpr:
			return read(e.X)
		case *ast.BasicLit:
			if value, bad := strconv.ParseFloat(e.Value, 64); bad == nil {
				_, fraction, _ := strings.Cut(e.Value, ".")
				return &term{value: value, step: math.Pow10(-len(fraction))}
			}
		case *ast.UnaryExpr:
			if t := read(e.X); e.Op == token.SUB && t.left == nil {
				return &term{value: -t.value, step: t.step}
			} else if e.Op == token.SUB {
				return &term{op: token.MUL, left: &term{value: -1}, right: t, value: -t.value}
			}
		case *ast.BinaryExpr:
			t := &term{op: e.Op, left: read(e.X), right: read(e.Y)}
			x, y := t.left.value, t.right.value
			if value, ok := map[token.Token]float64{token.ADD: x + y, token.SUB: x - y, token.MUL: x * y, token.QUO: x / y}[e.Op]; ok {
				if t.value = value; err == nil && (math.IsNaN(value) || math.IsInf(value, 0)) {
					err = errors.New("it divides by zero")
				}
				return t
			}
		}
		err = errSyntax
		return &term{}
	}
	result := read(expr)
	return result, err
}

// all returns the term's parts, each before what it is part of.
func (t *term) all() []*term {
	if t.left == nil {
		return []*term{t}
	}
	return append(slices.Concat(t.left.all(), t.right.all()), t)
}

// addends counts what a sum adds up.
func (t *term) addends() int {
	if t.op != token.ADD {
		return 1
	}
	return t.left.addends() + t.right.addends()
}

// Calculate checks a statement that gives the result of a formula over the evidence's figures. The
// result has the sign, scale and unit that follow from theirs. It returns the statement's other
// figures, which are no step of the formula, or else says what is wrong.
func (e Evidence) Calculate(statement Statement, formula string) (others []Figure, err error) {
	result, err := parseFormula(formula)
	if err != nil {
		return nil, fmt.Errorf("its formula cannot be evaluated: %w", err)
	}
	c := calculation{evidence: e, figures: statement.Figures(), words: wordsAndStops().FindAllString(strings.ToLower(statement.Text), -1)}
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
		if !isStep && !c.isMultiplier(f, terms) {
			others = append(others, f)
		}
	}
	switch {
	case isStated:
		return others, nil
	case wrongSign != "":
		return nil, fmt.Errorf("its text gives %s the wrong sign or direction for the figures in its formula", wrongSign)
	}
	m := result.meanings[slices.IndexFunc(result.meanings, func(m meaning) bool { return m.isSourced })]
	return nil, fmt.Errorf("its formula gives %s, which its text does not say in digits", m.spell(result.value))
}

// checkPeriods objects to a row of a table that the formula takes only for other periods than the statement names.
func (c calculation) checkPeriods(terms []*term) error {
	named := when{periods: periodsOf(c.figures)}
	agrees := func(m meaning) bool { return m.of == nil || named.agrees(m.of.when) }
	for _, t := range terms {
		if t.isFigure() && !slices.ContainsFunc(t.meanings, agrees) && !slices.ContainsFunc(terms, func(other *term) bool {
			return slices.ContainsFunc(other.meanings, func(m meaning) bool {
				// In a table with a row for each period, the figures of one series stand in different rows.
				return m.of != nil && agrees(m) && (m.of.when.row == t.meanings[0].of.when.row || periodsOf(In(m.of.when.row)) != nil)
			})
		}) {
			return fmt.Errorf("its formula uses %.12g, which is the figure for %s", t.value, strings.Join(t.meanings[0].of.when.periods, ", "))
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

// isMultiplier reports a count that the statement itself supposes, as in "three passes" or "a 3-year average", and that its formula uses.
func (c calculation) isMultiplier(f Figure, terms []*term) bool {
	return isSupposable(f) && slices.ContainsFunc(terms, func(t *term) bool { return t.left == nil && t.value == f.senses[0].value })
}

// states reports whether a figure gives the size of a term's value, in its unit.
func (f Figure) states(m meaning, value float64) bool {
	// A result has as few digits as its writer likes, and is no name.
	f.follows = ""
	return f.family == "" && slices.ContainsFunc(f.senses, func(s sense) bool {
		size, ok := m.sizeIn(s.unit)
		if s.step == 0 && f.need == never {
			s.step = s.value / 20 // "about half"
		}
		return ok && s.isAmount() && !s.implied && f.rounds(s, math.Abs(value)*m.factor/size)
	})
}

// agreesInSign reports whether a figure's sign, or the word that goes with it, fits a term.
func (c calculation) agreesInSign(f Figure, t *term) bool {
	said := f.lean
	if f.written == minus {
		said = down
	} else if f.written == plus {
		said = up
	}
	if moved := t.movement(); moved != level && (f.leansByChange || f.written == minus || f.written == plus) {
		return said == moved
	}
	switch isDifference := slices.ContainsFunc(c.words, func(word string) bool { return strings.HasPrefix(word, "differ") || word == "gap" }); {
	case t.value < 0:
		return said == down || said == level && isDifference
	default:
		return f.written != minus
	}
}

// movement says whether the figures of a change rose or fell, whichever way round the formula subtracts them. It is
// known from their periods or, failing that, from the base that the difference is divided by.
func (t *term) movement() direction {
	for t.op == token.MUL && (t.left.left == nil) != (t.right.left == nil) && !(t.left.isFigure() || t.right.isFigure()) {
		if t.left.left == nil {
			t = t.right
		} else {
			t = t.left
		}
	}
	var base *term
	switch {
	case t.op == token.QUO && t.left.op == token.SUB:
		t, base = t.left, t.right
	case t.op == token.SUB && t.left.op == token.QUO && !t.right.isFigure():
		t, base = t.left, t.left.right
	case t.op != token.SUB:
		return level
	}
	earlier, later := t.left, t.right
	if !earlier.isFigure() || !later.isFigure() {
		return level
	}
	order := earlier.meanings[0].of.compareInTime(*later.meanings[0].of)
	if order == 0 && base != nil && base.value == later.value || order > 0 {
		earlier, later = later, earlier
	} else if order == 0 && (base == nil || base.value != earlier.value) {
		return level
	}
	if later.value*later.meanings[0].factor > earlier.value*earlier.meanings[0].factor {
		return up
	}
	return down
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
