package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/internal/base/text"
)

// when is the period that a figure is of.
type when struct {
	// periods are such as "year 2022", "month 3", "quarter 2" and "months 6".
	periods []string
	// isSure reports that they head the figure's column, or follow it as in "45 in 2022". Otherwise they only share its clause.
	isSure, isColumn bool
	// isTold is isSure, or a sentence that opens with its one period, as in "In 2022 it was 45".
	isTold bool
	// row is the name of the figure's row, in a table.
	row string
	// column is the name of its column.
	column string
	// per is the period of a rate, as in "$8 a month".
	per string
	// turn places the figure in a change: -1 for the earlier, as in "from 120", and 1 for the later, the 90 of "then 90" or "from 120 to 90".
	turn int
}

// fiscal is among the periods of a year that is called one.
const fiscal = "fiscal"

// agrees reports whether a statement's figure may be of its evidence's period. Each kind of period that both name must have one in common.
func (w when) agrees(evidence when) bool {
	if w.per != "" && evidence.per != "" && w.per != evidence.per || w.turn > 0 && evidence.turn < 0 && !evidence.isColumn {
		return false
	}
	if !evidence.isColumn && (!evidence.isSure || !w.isTold) {
		return true
	}
	// A fiscal year may be named for the calendar year before or after a date in it.
	isFiscal := slices.Contains(w.periods, fiscal) && slices.ContainsFunc(evidence.periods, func(period string) bool { return strings.HasPrefix(period, "month ") && period != "month 12" })
	return !slices.ContainsFunc(w.periods, func(period string) bool {
		kind, _, _ := strings.Cut(period, " ")
		if kind == "year" && isFiscal {
			return false
		}
		isKind := func(other string) bool { return strings.HasPrefix(other, kind+" ") }
		return slices.ContainsFunc(evidence.periods, isKind) &&
			!slices.ContainsFunc(evidence.periods, func(other string) bool { return isKind(other) && slices.Contains(w.periods, other) })
	})
}

// spell names the period as the source does, if it can.
func (w when) spell() string { return cmp.Or(w.column, strings.Join(w.periods, ", ")) }

// periodOfRate reads "a year", "/month" or "daily" just after an amount.
func periodOfRate(after string) string {
	words := wordsAndStops().FindAllString(strings.ToLower(strings.Replace(after, "/", " per ", 1)), 2)
	if len(words) == 2 && text.IsOneOf(words[0], "per a an each every pro par") && !strings.Contains(after, words[1]+" earlier") && !strings.Contains(after, words[1]+" ago") {
		if u := unitNamed(strings.Replace(words[1], "annum", "year", 1)); u.isTime() {
			return u.name
		}
	}
	return map[string]string{"annually": "year", "yearly": "year", "monthly": "month", "weekly": "week", "daily": "day"}[append(words, "")[0]]
}

// periods are what a figure names, if it is a year, a date, a quarter or some months.
func (f Figure) periods() (periods []string) {
	for _, s := range f.senses {
		switch {
		case s.date.month != 0:
			periods = append(periods, fmt.Sprint("month ", s.date.month))
		case (s.unit.name == "month" || s.unit.name == "week") && f.need == always:
			periods = append(periods, fmt.Sprint(s.unit.name, "s ", s.value))
		case f.family == "q", f.ordinal && f.counts == "quarter":
			periods = append(periods, fmt.Sprint("quarter ", s.value))
		case f.isYear() && s.value >= 1800:
			if periods = append(periods, fmt.Sprint("year ", s.value)); f.isFiscal {
				periods = append(periods, fiscal)
			}
		}
	}
	return periods
}

func periodsOf(figures []Figure) (periods []string) {
	for _, f := range figures {
		periods = append(periods, f.periods()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(periods)))
}

var wordsAndStops = text.Pattern(`\pL+|[,;:()]`)

// wordsOf returns the words of s in lower case, and the stops between them.
func wordsOf(s string) []string { return wordsAndStops().FindAllString(strings.ToLower(s), -1) }

const (
	// comparisons bring in another period than the sentence's own, and end a clause as the other joints do.
	// nearComparisons do so only just before a figure: "up from 45" does, and "sales from abroad" does not.
	comparisons     = "against compared versus vs gegenüber contre"
	nearComparisons = "from than after"
	otherJoints     = ", ; : and to while but whereas then und et"
	otherTimes      = "earlier prior previous previously before preceding later following last next vorjahr"
)

// clause is a stretch of a sentence, as the figures that it holds.
type clause struct {
	figures []*Figure
	periods []string
	// isOfAnotherTime reports "a year earlier" and "up from".
	isOfAnotherTime bool
}

// readClauses gives each figure the sign and the period that the words of its sentence say.
func readClauses(s string, figures []Figure) {
	for _, sentence := range text.Sentences(s) {
		count := 0
		for count < len(figures) && figures[count].Start < sentence.End {
			count++
		}
		if count > 0 {
			readSentence(s, sentence, figures[:count])
			figures = figures[count:]
		}
	}
}

func readSentence(s string, sentence text.Span, figures []Figure) {
	const lookBack = 30
	wordsIn := func(start, end int) []string { return wordsOf(s[min(start, end):end]) }
	var before []string
	all, opensWithYear := periodsOf(figures), false
	clauses, at := []*clause{{}}, sentence.Start
	pass := func(words []string, canEnd bool) {
		for i, word := range words {
			compares := text.IsOneOf(word, comparisons) || text.IsOneOf(word, nearComparisons) && !slices.ContainsFunc(words[i+1:], func(next string) bool {
				return !isFiller(next) && hedges[next] == exactly && !text.IsOneOf(next, "the in fiscal year loss profit")
			})
			if canEnd && (compares || text.IsOneOf(word, otherJoints)) {
				clauses = append(clauses, &clause{})
			}
			last := clauses[len(clauses)-1]
			last.isOfAnotherTime = last.isOfAnotherTime || compares || text.IsOneOf(word, otherTimes)
		}
		before = append(before, words...)
	}
	for i := range figures {
		f, end := &figures[i], sentence.End
		if i+1 < len(figures) {
			end = figures[i+1].Start
		}
		lead := wordsIn(at, f.Start)
		// "2022 and 2023" and "March 31, 2023" are not divided.
		pass(lead, i == 0 || len(lead) > 2 || f.periods() == nil || figures[i-1].periods() == nil)
		after := slices.DeleteFunc(wordsIn(f.End, end), func(word string) bool {
			return word == ")" || !unitNamed(word).isNone() || text.IsOneOf(word, "c f degrees per percentage point points net")
		})
		f.readDirection(before[max(len(before)-lookBack, 0):], after)
		if slices.Contains(lead[max(len(lead)-2, 0):], "from") {
			f.when.turn = -1
		} else if slices.Contains(lead, "then") || i > 0 && figures[i-1].when.turn < 0 && slices.Contains(lead, "to") && len(lead) <= 3 {
			f.when.turn = 1
		}
		f.when.isSure = isJoinedToYear(after) && i+1 < len(figures) && figures[i+1].isYear()
		opensWithYear = opensWithYear || i == 0 && f.isYear() && slices.Equal(lead, []string{"in"})
		f.when.isTold = f.when.isSure || opensWithYear && len(all) == 1
		last := clauses[len(clauses)-1]
		last.figures, last.periods, at = append(last.figures, f), append(last.periods, f.periods()...), max(at, f.End)
	}
	pass(wordsIn(at, sentence.End), true)
	givePeriods(clauses, all, slices.Contains(before, "respectively"))
}

// isJoinedToYear reports the words between the figure and the year of "45 in 2022" and "45 visitors in 2022".
func isJoinedToYear(words []string) bool {
	n := len(words)
	return (n == 1 || n == 2 && !text.IsStopWord(words[0]) && !text.IsOneOf(words[0], otherJoints)) && text.IsOneOf(words[n-1], "in for im en (")
}

// givePeriods gives a figure those of its clause or, with none there, those of a clause that holds only periods, as "In 2023," does.
func givePeriods(clauses []*clause, all []string, isRespective bool) {
	var opening []string
	for _, c := range clauses {
		c.periods = slices.Compact(slices.Sorted(slices.Values(c.periods)))
		periods := c.periods
		switch {
		case isRespective:
			periods = all
		case periods == nil && !c.isOfAnotherTime:
			periods = opening
		case c.isOfAnotherTime && !slices.ContainsFunc(c.figures, func(f *Figure) bool { return f.when.isSure }) && len(c.figures) > 0:
			periods = nil
		}
		if c.periods != nil && !c.isOfAnotherTime {
			opening = c.periods
		} else if c.isOfAnotherTime {
			opening = nil
		}
		for _, f := range c.figures {
			if f.periods() == nil {
				f.when.periods = periods
			}
		}
	}
}
