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
	// currencies are the columns that say which of several currencies a row is in.
	currencies []string
}

// row has its number in its sheet. The value of its money is a number, a space and a currency.
type row struct {
	number, text string
	cells        []content.Cell
}

var (
	kindOf = map[content.Type]value.Kind{content.Number: value.Number, content.Percent: value.Number, content.Money: value.Number, content.Day: value.Date, content.Truth: value.YesNo}
	typeOf = map[value.Kind]content.Type{value.Text: content.Words, value.Number: content.Number, value.Money: content.Money, value.Date: content.Day, value.YesNo: content.Truth}
	// anyHabit settles every doubt, and so shows where there was one.
	anyHabit = value.HabitsOf("0.5", "31/12/2000")
)

// read gives each cell its value, and each column its name and type.
func (t *table) read() {
	habits, common := make([]value.Habits, len(t.header.cells)), value.Habits{}
	if t.isReview {
		common = value.English // its numbers are plain already
	}
	for x := range habits {
		for _, r := range t.rows {
			habits[x].Learn(r.cells[x].Text)
		}
		common = common.And(habits[x])
	}
	for _, r := range t.rows {
		for x := range r.cells {
			switch c := &r.cells[x]; c.Type {
			case content.Undeclared, content.Words, content.Truth: // people type amounts into cells of text too
				v := habits[x].Or(common).Read(c.Text)
				c.Type, c.Value = typeOf[v.Kind], strings.TrimSpace(v.Plain+" "+v.Currency)
			case content.Number, content.Money:
				c.Value = strings.TrimSpace(c.Value + " " + value.English.Read(c.Text).Currency)
			case content.Day:
				c.Value = strings.Replace(c.Value, "T", " ", 1)
			}
		}
	}
	if !t.isReview {
		t.setTotalsAside()
	}
	t.Rows = len(t.rows)
	taken := names{"source_row": true}
	for x, heading := range t.header.cells {
		t.addColumn(x, taken.add(heading.Text, fmt.Sprint("column_", x+1)), taken)
	}
	t.add("source_row", value.Number, "", func(r row) string { return r.number })
	for _, r := range t.rows[:min(len(t.rows), 3)] {
		t.FirstRows = append(t.FirstRows, text.JoinCells(t.each(r, func(s string) string { return fmt.Sprintf("%.80s", s) })))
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
	}
	if unfit := slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return !isUnfit(r) }); len(unfit) > 0 {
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
	if shownKind == value.Money && len(units) > 1 {
		t.add(taken.add(name+"_currency", ""), value.Text, "", currency)
	}
}

func (t *table) add(name string, kind value.Kind, note string, cell func(row) string) {
	const mostValues = 25
	var values []string
	for i := 0; i < len(t.rows) && len(values) <= mostValues && kind == value.Text; i++ {
		if s := fmt.Sprintf("%.80s", cell(t.rows[i])); s != "" && !slices.Contains(values, s) {
			values = append(values, s)
		}
	}
	if len(values) > 1 && 2*len(slices.DeleteFunc(slices.Clone(values), func(s string) bool { return figure.Currency(s) != "" })) < len(values) {
		t.currencies = append(t.currencies, name)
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
func (t *table) setTotalsAside() {
	type sum struct{ column, cents int64 }
	running, starts, count, usual := make([]int64, len(t.header.cells)), map[sum]int{}, 0, 0
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
		cents, largest, words, label, isDated := make([]int64, len(r.cells)), 0, 0, "", false
		for x, c := range r.cells {
			if digits, _, _ := strings.Cut(c.Value, " "); kindOf[c.Type] == value.Number {
				amount, _ := strconv.ParseFloat(digits, 64) // what is no number adds nothing
				if cents[x] = int64(math.Round(amount * 100)); max(cents[x], -cents[x]) > max(cents[largest], -cents[largest]) {
					largest = x
				}
			} else if c.Text != "" && (x == 0 || c.Text != r.cells[x-1].Text) {
				if words, isDated = words+1, isDated || c.Type == content.Day; c.Type == content.Words && totalWord().MatchString(c.Text) {
					label = c.Text
				}
			}
		}
		start, isStart := starts[sum{int64(largest), running[largest] - cents[largest]}]
		addsUp := cents[largest] != 0 && (isStart || cents[largest] == running[largest]) && count-start > 1
		saysLittle := !isDated && (totalWord().FindString(label) == label || 2*words <= usual || words == 1 && isStart)
		isHeading := r.text == t.header.text || len(r.cells) > 2 && r.cells[0].Type == content.Words && strings.TrimRight(r.text, " |") == r.cells[0].Text
		if label != "" && (addsUp || saysLittle) || words == 0 && usual > 0 && addsUp || isHeading {
			for x := range running {
				starts[sum{int64(x), running[x]}] = count
			}
			t.totals = append(t.totals, r)
			return true
		}
		for x := range running {
			running[x] += cents[x]
		}
		count, usual = count+1, words
		return false
	})
	if len(t.rows) == 0 {
		t.rows, t.totals = t.totals, nil // they are what the table is about
	} else if len(t.totals) > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Totals and headings (%s) are kept apart in %s%s.", text.Count(len(t.totals), "row"), t.Name, totalsSuffix))
	}
}
