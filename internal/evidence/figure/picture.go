package figure

import (
	"slices"
	"strconv"
	"strings"
)

// InPicture returns those figures of a statement and of its formulas that it may have read from a picture, for a judge to look for there.
// Printed are the numbers in the page's own text, if it has the picture's. A measure that is not among them can then only be an estimate.
func InPicture(statement Statement, formulas, printed string) (e Evidence) {
	stated := statement.Figures()
	for _, f := range stated {
		if printed == "" || f.hedge != exactly || !f.IsMeasure() || f.IsAmong(printed) {
			e = append(e, f)
		}
	}
	isEstimate := slices.ContainsFunc(stated, func(f Figure) bool { return f.hedge != exactly })
	c := calculation{evidence: e, figures: stated, words: wordsOf(statement.Text)}
	for formula := range strings.SplitSeq(formulas, ";") {
		result, err := parseFormula(formula)
		if err != nil {
			continue // Calculate says what is wrong with it
		}
		for _, t := range result.all() {
			if t.left != nil || len(c.asFigure(t))+len(c.asConstant(t.value)) > 0 {
				continue
			}
			for _, f := range In(strconv.FormatFloat(t.value, 'f', -1, 64)) {
				if printed == "" || isEstimate || f.IsAmong(printed) {
					e = append(e, f.inUnitsOf(append(In("1%"), stated...)))
				} else if !f.IsMeasure() {
					e = append(e, f)
				}
			}
		}
	}
	return e
}

// inUnitsOf lets a bare number have the unit and scale of any of some figures, since a chart gives those apart from its values.
func (f Figure) inUnitsOf(others []Figure) Figure {
	for _, other := range others {
		s := f.senses[0].scaled(other.senses[0].scale)
		s.unit = other.senses[0].unit
		f.add(s)
	}
	return f
}

// IsMeasure reports an amount, and not a date, a name or a count of as few things as can be counted by eye.
func (f Figure) IsMeasure() bool {
	const mostCounted = 30
	count, isCount := f.Count()
	return f.senses[0].isAmount() && !f.isYear() && !f.ordinal && f.family == "" && (!isCount || count > mostCounted)
}

// IsAmong reports whether the figure is one of some bare numbers, or a right rounding of one, in whatever unit and scale.
func (f Figure) IsAmong(printed string) bool {
	for number := range strings.FieldsSeq(printed) {
		for _, other := range In(number) {
			for _, theirs := range other.senses {
				for scale := 0; scale <= 12; scale += 3 {
					if slices.ContainsFunc(f.senses, func(s sense) bool {
						return f.rounds(s, theirs.scaled(scale).value) || f.rounds(s, theirs.scaled(s.scale).value)
					}) {
						return true
					}
				}
			}
		}
	}
	return false
}
