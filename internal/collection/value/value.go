// Package value reads a number, an amount of money, a date or a yes or no from the whole of a cell's text.
// What can be read in two ways, such as 1.234 or 03/04/2021, is settled by the rest of its column, or else stays text.
package value

import (
	"cmp"
	"strings"
)

// Kind is the type of a value.
type Kind string

// The kinds.
const (
	Text   Kind = "text"
	Number Kind = "number"
	Money  Kind = "money"
	Date   Kind = "date"
	YesNo  Kind = "yes_no"
)

// Value is what a cell's text means.
type Value struct {
	Kind Kind
	// Plain is an exact decimal such as -1234.5 (0.25 for 25%), a date such as 2026-05-04 or 2026-05-04 13:30:00, "yes", "no", or the text itself.
	Plain string
	// Currency is a code such as EUR, or a sign that many countries share, such as $.
	Currency string
}

// choice records which of two ways of writing were seen.
type choice uint8

const first, second choice = 1, 2

// Habits are how a column writes what can be read in two ways, as far as its other cells show. The zero value knows nothing.
type Habits struct {
	mark, order choice // a decimal point or comma; the day or the month first
	// groups are the marks that are shown to part thousands. Any whole number beside 1,200 shows it, but only one such as 950 beside 1.200: 5 and 4.125 are rates.
	groups choice
}

// English is for [Habits.Or], where the text around a value is known to be English: it has a decimal point.
var English = Habits{mark: first}

// HabitsOf learns from all the cells of a column.
func HabitsOf(cells ...string) (h Habits) {
	for _, cell := range cells {
		h.Learn(cell)
	}
	return h
}

// Learn takes note of one more cell.
func (h *Habits) Learn(cell string) {
	if a, ok := amountIn(cell); ok {
		h.mark |= only(a.byPoint, a.byComma)
		if a.byPoint == a.byComma && len(a.byPoint) <= 3 {
			h.groups |= first | choice(len(a.byPoint)/3)*second
		}
	} else {
		h.order |= only(datesIn(cell))
	}
}

// Or fills in what h does not know from wider habits, such as those of the whole table.
func (h Habits) Or(wider Habits) Habits {
	return Habits{cmp.Or(h.mark, wider.mark), cmp.Or(h.order, wider.order), h.groups}
}

// And returns what two columns show together.
func (h Habits) And(other Habits) Habits {
	return Habits{mark: h.mark | other.mark, order: h.order | other.order}
}

// only says which of two readings is possible, if just one is.
func only(a, b string) choice {
	switch {
	case a != "" && b == "":
		return first
	case a == "" && b != "":
		return second
	}
	return 0
}

// of returns the one reading that there is, or else the one that is the habit, or else nothing.
func (c choice) of(a, b string) string {
	switch {
	case a == b, b == "", a != "" && c == first:
		return a
	case a == "", c == second:
		return b
	}
	return ""
}

// Read returns the value of a cell. Its kind is [Text] unless all of the cell is one value, beyond doubt.
func (h Habits) Read(cell string) Value {
	if a, ok := amountIn(cell); ok {
		if v, ok := a.value(h); ok {
			return v
		}
	} else if day := h.order.of(datesIn(cell)); day != "" {
		return Value{Kind: Date, Plain: day}
	}
	switch strings.ToLower(strings.Trim(cell, ". ")) {
	case "yes", "true":
		return Value{Kind: YesNo, Plain: "yes"}
	case "no", "false":
		return Value{Kind: YesNo, Plain: "no"}
	}
	return Value{Kind: Text, Plain: cell}
}
