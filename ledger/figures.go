package ledger

import (
	"slices"
	"strconv"
	"strings"

	"compendium/internal/base/text"
)

// MissingFigures returns the figures of claim, as it spells them, that none of
// passages holds in any usual spelling: 1,200, 1200, 1.200 and 1.2 thousand are
// one figure, and so are 12% and twelve percent. A rounded figure is a different one,
// and so is one in another unit. The number in a name such as "PEP 779" is no figure, and
// the number of a heading or in a file's name vouches for none.
func MissingFigures(claim string, passages []string) []string {
	figures := figuresIn(claim)
	if len(figures) == 0 {
		return nil
	}
	held := valuesIn(passages...)
	var missing []string
	for _, f := range figures {
		if !held.holds(f) && !slices.Contains(missing, f.spelling) {
			missing = append(missing, f.spelling)
		}
	}
	return missing
}

// A figure is held by a text that has every value of any one of its readings.
type figure struct {
	spelling string
	readings [][]string
	unit     measure
	amounts  []string // what the figure may be in that unit
	// family is set for the number in a name. Evidence that says "the model" does not
	// lack the 4 of GPT-4, but evidence that speaks only of GPT-5 does.
	family string
}

// values are the numbers of some text in plain decimal form, and these facts about them.
type values map[string]bool

const (
	hasPercent  = "%"
	unscaledKey = "bare "  // a number with no "million" or the like after it
	scaleKey    = "scale " // the power of ten of such a word, anywhere
	monthKey    = "month "
	familyKey   = "family "
	unitlessKey = "unitless "
	unitKey     = "unit "      // a unit that is named anywhere
	columnKey   = "column of " // a kind of unit that is named in parentheses, as a table's header does
)

func (v values) holds(f figure) bool {
	if f.family != "" && !v[familyKey+f.family] {
		return true
	}
	if f.unit.name != "" {
		if slices.ContainsFunc(f.amounts, func(amount string) bool { return v[f.unit.key(amount)] }) {
			return true
		}
		// A bare number may take its unit from a header or from the words around it.
		isBare := slices.ContainsFunc(f.readings, func(reading []string) bool {
			value := strings.TrimPrefix(reading[0], unscaledKey)
			return v[unitlessKey+value] || v[f.unit.key(value)]
		})
		if !isBare || v[columnKey+f.unit.kind] && !v[unitKey+f.unit.name] {
			return false
		}
	}
	return slices.ContainsFunc(f.readings, func(reading []string) bool {
		return !slices.ContainsFunc(reading, func(value string) bool { return !v[value] })
	})
}

// figuresIn reads a claim narrowly: only what is surely a figure counts.
func figuresIn(claim string) (figures []figure) {
	for _, n := range numbersIn(claim) {
		if n.doubtful {
			continue
		}
		f := figure{spelling: n.spelling, family: n.family, unit: n.unit, amounts: n.amounts()}
		add := func(reading ...string) {
			if n.unit.kind == "percent" {
				reading = append(slices.Clone(reading), hasPercent)
			}
			f.readings = append(f.readings, reading)
		}
		for _, value := range n.values {
			add(shift(value, n.scale))
			switch {
			case n.scale != 0: // a table "in millions", or "5 to 6 million"
				add(unscaledKey+value, scaleKey+strconv.Itoa(n.scale))
			case n.inDate:
				add(monthKey + value)
			}
		}
		if n.maybeUnit {
			add(n.values[0])
		}
		if n.parts != nil {
			add(n.parts...)
		}
		if len(n.date) > 0 {
			add(n.date[0], monthKey+n.date[1], n.date[2])
			add(n.date[1], monthKey+n.date[0], n.date[2])
		}
		figures = append(figures, f)
	}
	return figures
}

// valuesIn reads evidence broadly: whatever may be a figure counts.
func valuesIn(passages ...string) values {
	held := values{}
	for _, passage := range passages {
		for _, n := range numbersIn(passage) {
			held.addAmounts(n)
			for _, value := range slices.Concat(n.values, n.parts, n.implied) {
				if n.isLabel && strings.Count(value, ".") < 2 {
					continue
				}
				held[value], held[shift(value, n.scale)] = true, true
				if n.scale == 0 {
					held[unscaledKey+value] = true
				}
				if n.inDate || n.date != nil {
					held[monthKey+value] = true
				}
			}
		}
		lower := strings.ToLower(passage)
		if slices.ContainsFunc(percentWords, func(word string) bool { return strings.Contains(lower, word) }) {
			held[hasPercent] = true
		}
		for _, match := range unitInParentheses().FindAllStringSubmatch(lower, -1) {
			unit := measureNamed(match[1])
			held[columnKey+unit.kind], held[unitKey+unit.name] = true, true
		}
		for _, word := range numberPieces().FindAllString(lower, -1) {
			if scale, ok := lexicon().scales[strings.TrimSuffix(word, "s")]; ok {
				held[scaleKey+strconv.Itoa(scale)] = true
			}
			if len(word) > 1 {
				held[unitKey+measureNamed(word).name] = true
			}
			if month, ok := lexicon().months[word]; ok {
				held[monthKey+strconv.Itoa(month)] = true
			}
		}
	}
	return held
}

var unitInParentheses = text.Pattern(`(?:^|[^\pL])[(\[](?:in )?([^\s\d()\[\]]{1,12})[)\]]`)

// amounts are what n may be in its unit.
func (n number) amounts() (amounts []string) {
	for _, value := range n.values {
		if n.maybeUnit && n.unit.kind == "length" {
			amounts = append(amounts, value)
		} else {
			amounts = append(amounts, shift(value, n.scale))
		}
	}
	return amounts
}

func (v values) addAmounts(n number) {
	if v[familyKey+n.family] = true; n.isLabel {
		return
	}
	for _, amount := range slices.Concat(n.amounts(), n.parts, n.implied) {
		switch {
		case n.unit.name != "":
			v[n.unit.key(amount)], v[unitKey+n.unit.name] = true, true
		case n.family == "":
			v[unitlessKey+amount] = true
		}
	}
	if n.maybeUnit && n.unit.name == "" {
		v[unitlessKey+n.values[0]] = true
	}
}
