package tables

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/value"
	"compendium/internal/evidence/figure"
)

// table is one of a document's. For each of its columns, cells gives a row's value, or "" for NULL.
type table struct {
	contracts.DataTable
	header       row
	rows, totals []row
	cells        []func(row) string
	isReview     bool
	// mixed has, for a column whose numbers are in several currencies or units, the column that says which.
	mixed map[string]string
	// currency is the sheet's own such column, and amounts those that it may speak of.
	currency string
	amounts  []string
	// doubtful are the columns whose numbers can be read in two ways.
	doubtful []string
}

// row has its number in its sheet. The value of its money is a number, a space and a currency.
type row struct {
	number, text string
	cells        []content.Cell
}

var (
	kindOf = [256]value.Kind{content.Number: value.Number, content.Percent: value.Number, content.Money: value.Number, content.Day: value.Date, content.Truth: value.YesNo}
	typeOf = map[value.Kind]content.Type{value.Text: content.Words, value.Number: content.Number, value.Money: content.Money, value.Date: content.Day, value.YesNo: content.Truth}
	// anyHabit reads every cell that could be read in two ways. A cell that only it can read is therefore one of those.
	anyHabit = value.HabitsOf("0.5", "31/12/2000")
)

// read gives each cell its value, and each column its name and type.
func (t *table) read() {
	habits, common := make([]value.Habits, len(t.header.cells)), value.Habits{}
	if t.isReview {
		common = value.English // its numbers are plain already
	}
	cores.Each(len(habits), func(x int) {
		learn := remembering(func(s string) bool { habits[x].Learn(s); return true })
		for _, r := range t.rows {
			learn(r.cells[x].Text)
		}
	})
	for _, own := range habits {
		common = common.And(own)
	}
	cores.Each(len(habits), func(x int) {
		typed := remembering(func(c content.Cell) content.Cell { return withValue(c, habits[x].Or(common)) })
		for _, r := range t.rows {
			r.cells[x] = typed(r.cells[x])
		}
	})
	if !t.isReview {
		t.setTotalsAside(true)
	}
	t.Rows, t.mixed = len(t.rows), map[string]string{}
	taken := names{"source_row": true}
	for x, heading := range t.header.cells {
		t.addColumn(x, taken.add(heading.Text, fmt.Sprint("column_", x+1)), taken)
	}
	t.add("source_row", value.Number, "", func(r row) string { return r.number })
	for _, r := range t.rows[:min(len(t.rows), 3)] {
		t.FirstRows = append(t.FirstRows, text.JoinCells(t.each(r, func(s string) string { return fmt.Sprintf("%.80s", s) })))
	}
}

func withValue(c content.Cell, habits value.Habits) content.Cell {
	switch c.Type {
	case content.Undeclared, content.Words, content.Truth: // people type amounts into cells of text too
		v := habits.Read(c.Text)
		c.Type, c.Value = typeOf[v.Kind], strings.TrimSpace(v.Plain+" "+v.Currency)
	case content.Number, content.Money:
		c.Value = strings.TrimSpace(c.Value + " " + value.English.Read(c.Text).Currency)
	case content.Day:
		c.Value = strings.Replace(c.Value, "T", " ", 1)
	}
	return c
}

// remembering calls read once for each of the first cells that differ, since most columns repeat a few values.
func remembering[Cell comparable, Result any](read func(Cell) Result) func(Cell) Result {
	const most = 1 << 14
	known := map[Cell]Result{}
	return func(c Cell) Result {
		result, ok := known[c]
		if !ok {
			if result = read(c); len(known) < most {
				known[c] = result
			}
		}
		return result
	}
}

// addColumn gives a column the type that most of its cells have. If it mixes currencies, a second column has those.
func (t *table) addColumn(x int, name string, taken names) {
	currency := func(r row) string {
		if _, code, _ := strings.Cut(r.cells[x].Value, " "); kindOf[r.cells[x].Type] == value.Number {
			return code
		}
		return ""
	}
	votes, units := map[value.Kind]int{}, map[string]bool{}
	for _, r := range t.rows {
		if c := r.cells[x]; len(c.Text) > 1 && strings.Trim(c.Text, "0123456789") == "" && (c.Text[0] == '0' || c.Type == content.Words) {
			votes[value.Text] += len(t.rows) // one code, such as 00501, shows that the rest are codes too
		} else if c.Text != "" && c.Type != content.Failure && c.Type != content.Repeated {
			votes[cmp.Or(kindOf[c.Type], value.Text)]++
			units[currency(r)] = true
		}
	}
	kind := slices.MaxFunc([]value.Kind{value.Number, value.Date, value.Text}, func(a, b value.Kind) int { return votes[a] - votes[b] })
	if len(votes) == 1 && votes[value.YesNo] > 0 {
		kind = value.YesNo
	} else if votes[kind] <= votes[value.YesNo] {
		kind = value.Text
	}
	isUnfit := func(r row) bool {
		c := r.cells[x]
		return c.Type == content.Failure || c.Text != "" && kind != value.Text && kindOf[c.Type] != kind
	}
	shownKind, note := kind, ""
	if delete(units, ""); kind == value.Number && len(units) > 0 {
		shownKind, note = value.Money, fmt.Sprintf("%s is in %s. ", name, strings.Join(slices.Sorted(maps.Keys(units)), " or "))
	} else if kind == value.Number && strings.ContainsAny(t.header.cells[x].Text, "$€£¥%(") {
		note = fmt.Sprintf("%s is headed %q. ", name, t.header.cells[x].Text)
	} else if kind == value.Text && len(t.rows) > 0 && t.rows[0].cells[x].Type == content.Words && anyHabit.Read(t.rows[0].cells[x].Text).Kind != value.Text {
		note = fmt.Sprintf("%s is text, since %q can be read in two ways. ", name, t.rows[0].cells[x].Text)
		if anyHabit.Read(t.rows[0].cells[x].Text).Kind != value.Date {
			t.doubtful = append(t.doubtful, name)
		}
	}
	if kind == value.Number && (len(units) > 0 || !quantityWord().MatchString(name)) {
		t.amounts = append(t.amounts, name)
	}
	unitName := "_currency"
	if shownKind == value.Money && t.isReview && figure.Currency(slices.Min(slices.Collect(maps.Keys(units)))) == "" {
		shownKind, unitName = value.Number, "_unit"
	}
	if first := slices.IndexFunc(t.rows, isUnfit); first >= 0 {
		unfit := slices.DeleteFunc(slices.Clone(t.rows[first:]), func(r row) bool { return !isUnfit(r) })
		note += fmt.Sprintf("%s has no %s value, and is NULL, in %s.", name, shownKind, listed(unfit, x))
	}
	t.add(name, shownKind, strings.TrimSpace(note), func(r row) string {
		switch {
		case isUnfit(r):
			return ""
		case kind == value.Text:
			return r.cells[x].Text
		}
		return strings.TrimSuffix(r.cells[x].Value, " "+currency(r))
	})
	if kind == value.Number && len(units) > 1 {
		t.mixed[name] = taken.add(name+unitName, "")
		t.add(t.mixed[name], value.Text, "", currency)
	}
}

// quantityWord matches the name of a column whose numbers are no money.
var quantityWord = text.Pattern(`(?:^|_)(?:qty|quantity|cantidad|menge|anzahl|count|number|units|items|pieces|hours|days|weight|kg)(?:_sold|_ordered)?$`)

func (t *table) add(name string, kind value.Kind, note string, cell func(row) string) {
	const mostValues = 25
	var values []string
	for i := 0; i < len(t.rows) && len(values) <= mostValues && kind == value.Text; i++ {
		if s := fmt.Sprintf("%.80s", cell(t.rows[i])); s != "" && !slices.Contains(values, s) {
			values = append(values, s)
		}
	}
	if len(values) > 1 && 2*len(slices.DeleteFunc(slices.Clone(values), func(s string) bool { return figure.Currency(s) != "" })) < len(values) {
		if !slices.Contains(slices.Collect(maps.Values(t.mixed)), name) {
			t.currency = name
		}
	}
	if len(values) > mostValues {
		values = nil
	}
	t.Columns, t.cells = append(t.Columns, contracts.DataColumn{Name: name, Type: string(kind), Values: values, Note: note}), append(t.cells, cell)
}

// each returns a row's values in some spelling.
func (t *table) each(r row, spell func(string) string) (values []string) {
	for _, cell := range t.cells {
		values = append(values, spell(cell(r)))
	}
	return values
}

// listed counts rows, and quotes a column of the first few.
func listed(rows []row, x int) string {
	var quoted []string
	for _, r := range rows[:min(len(rows), 5)] {
		if r.cells[x].Type == content.Repeated {
			quoted = append(quoted, "row "+r.number+" is merged with another cell")
		} else {
			quoted = append(quoted, fmt.Sprintf("row %s has %.40q", r.number, r.cells[x].Text))
		}
	}
	return text.Count(len(rows), "row") + " (" + strings.Join(quoted, ", ") + ")"
}

var totalWord = text.Pattern(`(?i)(?:^|\PL)(?:(?:grand |sub[- ]?|sous-)?tota(?:l[se]?|al)|sum|(?:zwischen|gesamt)?summe|gesamt|итого|合计|合計|小計|(?:carried|brought) forward)(?:\PL+|$)`)

// setTotalsAside moves the totals, and the rows that only head others, out of the data. A total says that it is one and little
// else, or its largest figure adds up the rows since an earlier total. So an invoice from Total Energies stays.
//
// A row under any other name that adds up may be chance. It is a total if it ends the table, unless it is a round sum of two rows, or,
// with byGaps, if it lacks a cell that the row above has and is not the only total. Otherwise a note points it out.
func (t *table) setTotalsAside(byGaps bool) {
	type sum struct{ column, cents int64 }
	running, starts, count, usual := make([]int64, len(t.header.cells)), map[sum]int{}, 0, 0
	var totals, suspects []row
	hasGuessed, hasTotalWord := false, remembering(totalWord().MatchString)
	rows := slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool {
		cents, largest, words, label, isDated := make([]int64, len(r.cells)), 0, 0, "", false
		for x, c := range r.cells {
			if digits, _, _ := strings.Cut(c.Value, " "); kindOf[c.Type] == value.Number {
				amount, _ := strconv.ParseFloat(digits, 64) // what is no number adds nothing
				if cents[x] = int64(math.Round(amount * 100)); max(cents[x], -cents[x]) > max(cents[largest], -cents[largest]) {
					largest = x
				}
			} else if c.Text != "" && (x == 0 || c.Text != r.cells[x-1].Text) {
				if words, isDated = words+1, isDated || c.Type == content.Day; c.Type == content.Words && hasTotalWord(c.Text) {
					label = c.Text
				}
			}
		}
		start, isStart := starts[sum{int64(largest), running[largest] - cents[largest]}]
		addsUp := cents[largest] != 0 && (isStart || cents[largest] == running[largest]) && count-start > 1
		saysLittle := !isDated && (totalWord().FindString(label) == label || 2*words <= usual || words == 1 && isStart)
		isHeading := r.text == t.header.text || len(r.cells) > 2 && r.cells[0].Type == content.Words && strings.TrimRight(r.text, " |") == r.cells[0].Text
		isSuspect, isLast := addsUp && !isDated && words > 0, r.number == t.rows[len(t.rows)-1].number
		isTotal := label != "" && (addsUp || saysLittle) || words == 0 && usual > 0 && addsUp || isHeading ||
			isSuspect && isLast && (count-start > 2 || len(strings.Trim(fmt.Sprint(cents[largest]), "-0")) > 2)
		if !isTotal && isSuspect && byGaps && words < usual {
			isTotal, hasGuessed = true, true
		}
		if isTotal {
			totals = append(totals, r)
		} else {
			for x := range running {
				running[x] += cents[x]
			}
			if count, usual = count+1, words; isSuspect {
				suspects = append(suspects, r)
			}
		}
		for x := 0; x < len(running) && (isTotal || isSuspect); x++ {
			starts[sum{int64(x), running[x]}] = count
		}
		return isTotal
	})
	if hasGuessed && len(totals) == 1 {
		t.setTotalsAside(false)
		return
	}
	if len(rows) > 0 && len(totals) > 0 { // if all are totals, they are what the table is about
		t.rows, t.totals = rows, totals
		t.Notes = append(t.Notes, fmt.Sprintf("Totals and headings (%s) are kept apart in %s%s.", text.Count(len(t.totals), "row"), t.Name, totalsSuffix))
	}
	if len(suspects) > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The rows above add up to the figure of %s. Leave any total out of a sum by its source_row.", listed(suspects, 0)))
	}
}
