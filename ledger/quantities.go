package ledger

import (
	"math"
	"strconv"
	"strings"

	"compendium/internal/base/text"
)

// Quantity is an amount that some text states.
type Quantity struct {
	// Value has its sign and scale: 1.2e6 for "1.2 million".
	Value float64
	// Scale is 1e6 for "1.2 million", and 1 without such a word.
	Scale float64
	// Precision is the value of the last digit written: 1e5 for "1.2 million".
	Precision float64
	// Unit has one spelling, such as "%", "ms", "$" or "times". It is empty where none is known.
	Unit string
	// Start and End are the bytes of the number and its scale word, without sign or unit.
	Start, End int
}

var minusBefore = text.Pattern(`(?:^|[\s(=])[-−][$€£¥₹]?$`)

// Quantities returns the amounts that s states, years included. The numbers in
// names, versions, dates and lists are none, and nor is a bare "one" or "two".
func Quantities(s string) (quantities []Quantity) {
	for _, n := range numbersIn(s) {
		if n.maybeUnit && n.unit.kind == "length" {
			n.scale, n.spelling = 0, n.digits
		}
		value, err := strconv.ParseFloat(shift(n.values[0], n.scale), 64)
		if err != nil || n.doubtful || n.family != "" || n.inDate && n.unit.name == "" {
			continue
		}
		q := Quantity{Value: value, Scale: math.Pow10(n.scale), Unit: n.unit.name, Start: n.start, End: n.start + len(n.spelling)}
		// Zeros at the end count, and the value has lost them.
		_, fraction, _ := strings.Cut(n.values[0], ".")
		decimals := len(fraction)
		if i := strings.LastIndexAny(n.digits, ".,"); i >= 0 && (decimals > 0 || len(n.digits)-i-1 != 3) {
			decimals = max(decimals, len(n.digits[i+1:])-len(strings.TrimLeft(n.digits[i+1:], "0123456789")))
		}
		if q.Precision = math.Pow10(n.scale - decimals); minusBefore().MatchString(s[max(n.start-8, 0):n.start]) {
			q.Value = -value
		}
		quantities = append(quantities, q)
	}
	return quantities
}
