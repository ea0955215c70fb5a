package figure

import (
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// label is text that stands over figures: a caption, or the name of a row or a column.
type label struct {
	text    string
	figures []Figure
	units   []unit
	// scale is the power of ten of a note such as "in thousands", and except the terms of what the note leaves out.
	scale  int
	except []string
	// exceptScale is what the note gives those instead, as in "except shares, which are in thousands".
	exceptScale int
}

// scaleSigns matches a scale that is written with zeros or letters: £000, '000s, $m, EUR bn and TEUR.
var scaleSigns = text.Pattern(`(?:^|[\s(\p{Sc}'’])(000)['’]?s?(?:$|[\s)])|(?:\p{Sc}|\b[A-Z]{3}\b) ?((?i:k|m|mm|mn|b))\b|\b((?i:k|m))(?:\p{Sc}|EUR\b|USD\b|SEK\b)|\b(T)(?:EUR\b|€|CHF\b)|(百万|千)[円元]`)

func readLabel(s string, style style) label {
	note, exception, _ := strings.Cut(strings.ReplaceAll(s, "Except", "except"), "except")
	l := label{text: s, figures: readProse(s, style)}
	if exception != "" {
		exception, _, _ = strings.Cut(exception, ")")
		l.exceptScale = readLabel(exception, style).scale
		l.except = text.Keywords(strings.Replace(exception, "share", "share EPS", 1))
	}
	l.units = unitsNamedIn(note, l.figures)
	if match := scaleSigns().FindStringSubmatch(note); match != nil {
		letters := strings.ToLower(match[2] + match[3])
		if l.scale = max(lexicon().scaleLetters[letters], 3); match[5] == "百万" {
			l.scale = 6
		}
		l.figures = slices.DeleteFunc(l.figures, func(f Figure) bool { return f.digits == "000" })
		l.units = slices.DeleteFunc(unitsNamedIn(strings.Replace(note, "000", "", 1), l.figures), func(u unit) bool { return u.kind == "length" })
		return l
	}
	previous := ""
	for _, span := range pieces().FindAllStringIndex(note, -1) {
		word := strings.ToLower(note[span[0]:span[1]])
		power := max(lexicon().scales[word], lexicon().scales[strings.TrimSuffix(word, "s")])
		isOwned := slices.ContainsFunc(l.figures, func(f Figure) bool { return f.Start <= span[0] && span[0] < f.End })
		// "Millions of people" and "cases per million" are no notes, but "in millions of euros" and "Millions of euros" are.
		rest := strings.TrimLeft(note[span[1]:], spaces)
		isNote := text.IsOneOf(previous, "in en") || !strings.HasPrefix(rest, "of ") && previous != "per" || len(l.units) > 0 && len(rest) < 24
		if power >= 3 && !isOwned && isNote && l.scale == 0 {
			l.scale = power
		}
		previous = word
	}
	return l
}

// readTable returns the figures of a table, each cell's with what its column, its row and the text above them say.
func readTable(table contracts.QuotedTable, heading string) (figures []Figure) {
	all := slices.Concat([]string{heading, table.Caption}, table.Header, slices.Concat(table.Rows...))
	style := styleOf(strings.Join(all, " | "))
	// Of the headings above, only the nearest can be the table's note.
	outer := []label{readLabel(table.Caption, style), readLabel(heading[strings.LastIndex(heading, ">")+1:], style), {units: currenciesIn(table, style)}}
	figures = slices.Concat(outer[0].figures, readProse(heading, style))
	columns := make([]label, len(table.Header))
	for i, name := range table.Header {
		columns[i] = readLabel(name, style)
		figures = append(figures, columns[i].figures...)
	}
	// A note over one column of periods is for them all, since a merged cell may stand in any.
	for i, column := range columns {
		if i == 0 || periodsOf(column.figures) != nil && column.scale != 0 {
			outer = append([]label{{text: column.text, units: column.units, scale: column.scale, except: column.except, exceptScale: column.exceptScale}}, outer...)
		}
	}
	var groups []label
	inPercent := map[int]bool{}
	for _, row := range table.Rows {
		name := readLabel(row[0], style)
		if len(row) > 1 && strings.Join(row[1:], "") == "" {
			groups = append([]label{name}, groups[:min(len(groups), 1)]...)
		}
		for i, cell := range row {
			var column, beside label
			if i < len(columns) {
				column = columns[i]
			}
			if i+1 < len(row) && strings.Trim(row[i+1], ")% ") == "" {
				cell += row[i+1] // a sign that was set in a cell of its own
			}
			if i > 0 {
				beside = name
			}
			// Accounts write the percent sign in the first row only, as they do a currency's.
			if isBare := !strings.ContainsAny(cell, "%$€£"); isBare && inPercent[i] {
				column.units = append(slices.Clip(column.units), unitNamed("%"))
			} else if !isBare {
				inPercent[i] = strings.Contains(cell, "%")
			}
			figures = append(figures, readCell(cell, style, column, beside, slices.Concat(groups, outer))...)
		}
	}
	return figures
}

// currenciesIn returns those of a table's cells. Accounts write the sign in the first row only.
func currenciesIn(table contracts.QuotedTable, style style) (found []unit) {
	for _, cell := range slices.Concat(table.Rows...) {
		u, _ := currencyBefore(cell)
		if figures := readProse(cell, style); len(figures) == 1 && figures[0].follows == "" {
			u = figures[0].senses[0].unit
		}
		if u.kind == money && !slices.Contains(found, u) {
			found = append(found, u)
		}
	}
	return found
}

// readCell returns a cell's figures. One that is the whole cell takes its scale, unit and period from the nearest label that has them.
func readCell(cell string, style style, column, row label, outer []label) []Figure {
	figures := readProse(cell, style)
	labels := slices.Concat([]label{column, row}, outer)
	periods := periodsOf(column.figures)
	if isPeriod := len(row.figures) > 0 && len(text.Keywords(row.text)) <= 3 && row.figures[0].follows == ""; isPeriod || periods != nil {
		periods = append(periods, periodsOf(row.figures)...)
	}
	// A year that ends in January or February is mostly the year before.
	if i := slices.IndexFunc(column.figures, Figure.isYear); i >= 0 && (slices.Contains(periods, "month 1") || slices.Contains(periods, "month 2")) && slices.ContainsFunc(column.figures, Figure.isDay) {
		periods = append(periods, fmt.Sprint("year ", column.figures[i].year()-1))
	}
	for i := range figures {
		f := &figures[i]
		if f.periods() == nil && periods != nil {
			f.when = when{periods: periods, isSure: true, isTold: true, isColumn: true, row: row.text}
			if periodsOf(column.figures) != nil {
				f.when.column = column.text
			}
		}
		if f.written == aside && len(figures) == 1 && f.follows == "" {
			f.written = minus
		}
		f.isOutflow = isOutflow(row.text)
		for _, l := range labels[:min(len(labels), 3)] {
			if f.lean == level {
				f.lean = leanOfLabel(wordsOf(l.text))
			}
		}
		if f.senses[0].isAmount() && f.counts == "" && f.family == "" && f.need == always && (f.follows == "" || f.hedge != exactly) {
			f.under(labels)
		}
	}
	return figures
}

// isOutflow reports a row of what is spent or owed, such as "Dividends paid". Its brackets say that it is subtracted, and not that it is below zero.
func isOutflow(row string) bool {
	words := wordsOf(row)
	return !slices.Contains(words, "before") && !slices.Contains(words, "benefit") && slices.ContainsFunc(words, func(word string) bool {
		return pointers()[word] == pointer{down, aFlow} || text.IsOneOf(word, "provision dividends loans debt liabilities depreciation amortization")
	})
}

// leanOfLabel is the way that a label points, if all its words agree: "Net loss" does, and "Profit (loss)" does not.
func leanOfLabel(words []string) (lean direction) {
	for _, word := range words {
		if p, ok := pointers()[word]; ok && p.kind != aComparison {
			if lean == -p.direction {
				return level
			}
			lean = p.direction
		}
	}
	return lean
}

// unscaledLabel matches the name of a price or a count, which a table's scale may not be meant for.
var unscaledLabel = text.Pattern(`(?i)\b(?:per|average|number|count|stores?|employees|headcount)\b`)

// isOfAnotherUnit reports a label with a unit of its own that is not money, as "Crossing (minutes)" has.
func (l label) isOfAnotherUnit() bool {
	return len(l.units) > 0 && l.scale == 0 && !slices.ContainsFunc(l.units, func(u unit) bool { return u.kind == money })
}

// isOfThings reports a label that is one plural and no word for money, as "Passengers" is.
func (l label) isOfThings() bool {
	word := strings.ToLower(l.text)
	_, isFlow := pointers()[word]
	return word == nextWord(word) && strings.HasSuffix(word, "s") && !isFlow &&
		!text.IsOneOf(word, "sales revenues assets liabilities fees taxes wages salaries dividends proceeds receipts totals amounts values prices loans savings funds grants gross")
}

// under gives a cell's figure what its labels say, the nearest first.
func (f *Figure) under(labels []label) {
	own, isYear := f.senses[0], f.isYear()
	var note label
	var named []unit
	var about []string
	for i, l := range labels {
		nearer := len(named)
		for _, u := range l.units {
			if !slices.ContainsFunc(named[:nearer], func(n unit) bool { return n.kind == u.kind }) {
				named = append(named, u)
			}
		}
		if note.scale == 0 && l.scale != 0 {
			note = l
		} else if i < 2 || l.scale == 0 && l.text != "" && note.scale == 0 {
			about = append(about, text.Keywords(l.text)...)
		}
	}
	unscaled := slices.Clone(f.senses)
	if own.scale == 0 && (own.unit.isNone() || own.unit.kind == money) && note.scale != 0 {
		f.senses = withScale(f.senses, note.scale)
		// "Except per share" leaves out prices, which have cents, and perhaps the rows that speak of shares.
		hasCents := note.except != nil && near(own.step, 0.01)
		isNamed := slices.ContainsFunc(about, func(term string) bool { return slices.Contains(note.except, term) })
		isOfMoney := slices.ContainsFunc(note.units, func(u unit) bool { return u.kind == money })
		switch column := labels[0]; {
		case hasCents && isNamed, isOfMoney && own.unit.isNone() && column.isOfAnotherUnit():
			f.senses = unscaled
		case isNamed && note.exceptScale != 0:
			f.senses = withScale(unscaled, note.exceptScale)
		case hasCents || isNamed || isYear || unscaledLabel().MatchString(column.text+" "+labels[1].text), isOfMoney && own.unit.isNone() && column.isOfThings():
			f.senses = append(unscaled, f.senses...)
		case isOfMoney && own.unit.isNone():
			// Thousands of dollars are not thousands of the staff that a row counts.
			f.add(sense{value: own.value, step: own.step, implied: true, only: &limit{about}})
		}
	}
	if own.unit.isNone() && !isYear {
		f.borrow(named, own, true)
	}
}

// borrow gives a figure without a unit those that are named near it.
func (f *Figure) borrow(named []unit, unscaled sense, inTable bool) {
	bare := slices.Clone(f.senses)
	currencies := slices.DeleteFunc(slices.Clone(named), func(u unit) bool { return u.kind != money })
	for i, s := range bare {
		if s.only != nil {
			continue
		}
		if f.senses[i].anyCurrency = inTable && len(currencies) == 0; inTable && len(currencies) > 0 {
			f.senses[i].unit, f.senses[i].borrowed = currencies[0], true
		}
		for _, u := range named {
			s.unit, s.borrowed, s.implied, s.only = u, true, true, &limit{}
			unscaled.unit, unscaled.borrowed, unscaled.implied, unscaled.only = u, true, u.kind != percent || !inTable, &limit{}
			if u.kind != percent {
				f.add(s)
			}
			if u.kind != money {
				f.add(unscaled)
			}
		}
	}
}
