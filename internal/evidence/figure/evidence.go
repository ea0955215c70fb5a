package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// Passage is a piece of evidence.
type Passage struct {
	// Text is prose, in which lines with bars are a table under its header. It is not read if Table is set.
	Text    string
	Heading string
	Table   *contracts.QuotedTable
}

// Evidence is the figures that some passages hold.
type Evidence []Figure

// Read returns the figures of passages.
func Read(passages ...Passage) (e Evidence) {
	for _, p := range passages {
		if p.Table != nil {
			e = append(e, readTable(*p.Table, p.Heading)...)
		} else {
			e = slices.Concat(e, In(p.Heading), readLines(p.Text, p.Heading))
		}
	}
	return e
}

// ReadTexts is [Read] for passages that are only text.
func ReadTexts(texts ...string) (e Evidence) {
	for _, s := range texts {
		e = append(e, readLines(s, "")...)
	}
	return e
}

// readLines reads prose and the tables in it. The last sentence before a table may be its note.
func readLines(s, heading string) (figures []Figure) {
	var prose strings.Builder
	var table contracts.QuotedTable
	for line := range strings.Lines(s + "\n\n") {
		if isRow := strings.Contains(line, " | ") || strings.HasPrefix(line, "|"); isRow && strings.Trim(line, "|-: \n") != "" {
			table.Rows = append(table.Rows, text.Cells(strings.TrimSpace(line)))
		} else if !isRow {
			if table.Rows != nil {
				lead := prose.String()[max(prose.Len()-longestNote*2, 0):]
				above := text.Sentences(lead)
				for _, sentence := range above[max(len(above)-2, 0):] {
					table.Caption += sentence.In(lead) + " "
				}
				figures, table = append(figures, readTable(withHeader(table), heading)...), contracts.QuotedTable{}
			}
			prose.WriteString(line)
		}
	}
	return append(readPassage(prose.String(), heading), figures...)
}

// withHeader takes the first of several rows for the header, unless it has amounts, and drops the empty column of a Markdown table.
func withHeader(table contracts.QuotedTable) contracts.QuotedTable {
	if !slices.ContainsFunc(table.Rows, func(row []string) bool { return row[0] != "" || len(row) < 2 }) {
		for i, row := range table.Rows {
			table.Rows[i] = row[1:]
		}
	}
	if len(table.Rows) > 1 && !slices.ContainsFunc(table.Rows[0], hasAmounts) {
		table.Header, table.Rows = table.Rows[0], table.Rows[1:]
	}
	return table
}

// readPassage reads prose, where a bare number may have a unit or a scale that the passage names by itself, as in "(in thousands)".
func readPassage(s, heading string) []Figure {
	if strings.TrimSpace(s) == "" {
		return nil
	}
	style := styleOf(s + "\n" + heading)
	own := readLabel(s, style)
	over := readLabel(heading[strings.LastIndex(heading, ">")+1:], style)
	var given unit
	for i := range own.figures {
		f := &own.figures[i]
		// "27 minutes, and not 22 or 23" leaves out a measure that the sentence has just given.
		if before := own.figures[max(i-1, 0)]; f.follows != "" || strings.ContainsAny(s[min(before.End, f.Start):f.Start], ".;\n") {
			given = unit{}
		} else if u := before.senses[0].unit; !u.isNone() || before.counts != "" {
			given = u
		}
		unscaled := f.senses[0]
		if !unscaled.isAmount() || f.counts != "" || f.family != "" || f.isYear() || f.need != always {
			continue
		}
		if scale := cmp.Or(own.scale, over.scale); scale != 0 && unscaled.scale == 0 && (unscaled.unit.isNone() || unscaled.unit.kind == money) {
			f.add(unscaled.scaled(scale))
		}
		if !unscaled.unit.isNone() {
			continue
		}
		named := slices.Concat(own.units, over.units)
		if !given.isNone() && given.kind != money && given.kind != percent {
			named = append(named, given)
		}
		f.borrow(named, unscaled, false)
	}
	return own.figures
}

// Statement is text whose figures need evidence. A table's cell comes with the names of its table, row and column.
type Statement struct{ Text, Table, Row, Column string }

// Figures returns the statement's figures.
func (s Statement) Figures() []Figure {
	if s.Table+s.Row+s.Column == "" {
		return readLines(s.Text, "")
	}
	style := styleOf(strings.Join([]string{s.Table, s.Row, s.Column, s.Text}, " | "))
	return readCell(s.Text, style, readLabel(s.Column, style), readLabel(s.Row, style), []label{readLabel(s.Table, style)})
}

// Lacks returns those of a statement's figures that the evidence does not hold.
func (e Evidence) Lacks(figures []Figure) (missing []Figure) {
	for _, f := range figures {
		if !e.Holds(f) && !slices.ContainsFunc(missing, func(m Figure) bool { return m.Text == f.Text }) {
			missing = append(missing, f)
		}
	}
	return missing
}

// Holds reports whether the evidence holds a figure, or need not.
func (e Evidence) Holds(f Figure) bool {
	if f.need == never || f.need == ifRivalled && !slices.ContainsFunc(e, f.isRivalledBy) || e.States(f) {
		return true
	}
	return e.namesWeekdayOf(f.senses[0].date) || f.parts != nil && !slices.ContainsFunc(f.parts, func(part float64) bool { return !e.Holds(exact(part, always)) })
}

// States reports whether the evidence has the figure.
func (e Evidence) States(f Figure) bool { return slices.ContainsFunc(e, f.isHeldBy) }

// isRivalledBy reports whether a figure of the evidence is of the same thing, such as another version of one name or another count of one noun.
func (f Figure) isRivalledBy(e Figure) bool {
	ours, theirs := f.senses[0], e.senses[0]
	switch {
	case f.family != "":
		return f.family == e.family
	case ours.date.month != 0:
		return theirs.date.month != 0 && (ours.date.year == 0 || ours.date.year == theirs.date.year)
	case e.need == never || f.ordinal != e.ordinal:
		return false
	case !ours.unit.isNone():
		return ours.unit.kind == theirs.unit.kind || ours.unit.isTime() && theirs.unit.isTime()
	}
	return f.counts != "" && f.counts == e.counts
}

func (f Figure) isHeldBy(e Figure) bool {
	// The 100 of H100 counts nothing.
	countsByAName := e.family != "" && f.family == "" && f.counts != "" && f.follows != e.family && !f.ordinal && !strings.Contains(f.digits, ".")
	if countsByAName || !f.agreesInSign(e.signs) || !f.when.agrees(e.when) {
		return false
	}
	if f.family != "" && strings.EqualFold(e.Text, f.digits+strings.TrimPrefix(f.family, "#")) {
		return true // 10-K and 10K
	}
	// Python 3.10 is not Python 3.1, though it is Python 3.
	if f.follows != "" && f.follows == e.follows && f.isIdentifier() && e.isIdentifier() && strings.Contains(e.digits, ".") && strings.Count(f.digits, ".") <= 1 && f.tongue == e.tongue {
		return strings.HasPrefix(e.digits+".", f.digits+".")
	}
	theirs := e.senses
	for _, part := range e.parts {
		theirs = append(slices.Clip(theirs), sense{value: part})
	}
	return slices.ContainsFunc(f.senses, func(s sense) bool {
		return !s.implied && slices.ContainsFunc(theirs, func(t sense) bool { return f.means(s, e, t) })
	})
}

// means reports whether one sense of a statement's figure is one sense of a figure of its evidence.
func (f Figure) means(s sense, e Figure, t sense) bool {
	// In another language, the word after a number may be a unit or a month that is not known here.
	isForeign := f.tongue != e.tongue
	switch {
	case s.version != "" || t.version != "":
		return s.version == t.version
	case s.date.month != 0:
		return s.date.within(t.date) || isForeign && e.counts != "" && t.isAmount() && t.value == float64(s.date.day)
	case !t.isAmount():
		return (f.ordinal || isForeign) && s.unit.isNone() && s.value == float64(t.date.day)
	case s.unit.isNone():
		// A bare number may stand for one with a unit, unless it counts something else: 12% are not 12 people.
		isCounted := t.only == nil || f.counts != "" && slices.Contains(t.only.counted, text.Terms(f.counts + " _")[0])
		countsOther := t.unit.kind == percent && f.counts != "" || !t.unit.isNone() && !t.borrowed && strings.HasSuffix(f.counts, "s") && t.unit.kind != money
		return isCounted && (!countsOther || isForeign) && f.rounds(s, t.value)
	case s.unit.convertsTo(t.unit):
		return f.rounds(s, t.value*t.unit.size/s.unit.size)
	}
	// The evidence has no such unit. It may have left it unsaid: a table its currency, a ratio its "times", and another language any.
	isOpen := s.unit.name == "°"+e.counts || s.unit.kind == money && (t.anyCurrency || s.borrowed) || s.unit.kind == factor && e.counts == "" || isForeign && e.counts != "" && s.unit.kind != percent
	return t.unit.isNone() && t.only == nil && isOpen && f.rounds(s, t.value)
}

// rounds reports whether a sense of the figure is a value, or that value rightly rounded: to its last
// digit, and by no more than a tenth. Zeros at the end are a rounding only if the figure is hedged or large.
func (f Figure) rounds(s sense, value float64) bool {
	const mostError, slack = 0.1, 1e-9
	if near(s.value, value) {
		return true
	}
	if s.step == 0 || f.ordinal || f.isIdentifier() && s.scale == 0 || math.Abs(s.value-value) > mostError*value+slack {
		return false
	}
	step := s.step
	for isWhole := !strings.ContainsAny(f.digits, ".,") || s.step >= math.Pow10(s.scale); isWhole && step < s.value; step *= 10 {
		isZero := math.Mod(math.Round(s.value/step), 10) == 0
		if mayRound := f.hedge != exactly || s.value >= 1000*math.Pow10(s.scale) && s.value >= 100*step; !isZero || !mayRound {
			break
		}
	}
	switch excess := (value - s.value) / step; f.hedge {
	case over:
		return excess > 0
	case under:
		return excess < 0
	default:
		return excess >= -0.5-slack && excess < 0.5-slack
	}
}

var scaleNames = map[int]string{2: "hundred", 3: "thousand", 4: "ten thousand", 5: "lakh", 6: "million", 7: "crore", 8: "hundred million", 9: "billion", 12: "trillion"}

// Explain spells a figure that the evidence lacks and, if the evidence has the same digits, says what they mean there.
func (e Evidence) Explain(f Figure) string {
	ours := f.senses[0]
	for _, other := range e {
		s := other.senses[0]
		if !ours.isAmount() || !s.isAmount() || other.need != always || !near(ours.value/math.Pow10(ours.scale), s.value/math.Pow10(s.scale)) && !near(ours.value, s.value) {
			continue
		}
		meaning := []string{other.digits, scaleNames[s.scale], s.unit.name, other.counts}
		if other.written == minus {
			meaning[0] = "minus " + meaning[0]
		} else if other.change != level {
			meaning[0] = map[direction]string{up: "a rise of ", down: "a fall of "}[other.change] + meaning[0]
		}
		if other.when.per != "" {
			meaning = append(meaning, "per", other.when.per)
		} else if !f.when.agrees(other.when) {
			meaning = append(meaning, "for", other.when.spell())
		}
		return fmt.Sprintf("%s (there it is %s)", f.Text, text.OneLine(strings.Join(meaning, " ")))
	}
	return f.Text
}
