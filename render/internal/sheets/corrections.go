package sheets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/internal/collection/value"
	"compendium/internal/review"
	"compendium/render/internal/model"
)

// Each cell is written with a mark: "h", a hash of its place, and a hash of its value. A cell whose place has a mark
// but whose value has none was changed by a person, however the rows were sorted and however old the copy is.
const placeBytes = len("h") + 8

// place is a cell of a sheet. It isRespelled if a spreadsheet may save its value in another form, as 1,000 for 1000.
// That happens to numbers and dates in a workbook, and to anything in a CSV file.
type place struct {
	source, heading string
	isRespelled     bool
}

// placesOf returns where a cell's value is, and where its unit is if it may have one.
func placesOf(source string, column contracts.Column, isCSV bool) (_, unit place) {
	isAmount := column.Type == contracts.NumberColumn || column.Type == contracts.MoneyColumn
	if isAmount {
		unit = place{source, column.Name + ": unit", isCSV}
	}
	return place{source, column.Name, isCSV || isAmount || column.Type == contracts.DateColumn || column.Type == contracts.YesNoColumn}, unit
}

// mark is the same for every spelling of one value.
func (p place) mark(s string, habits value.Habits) string {
	if s = text.Squeeze(s); p.isRespelled {
		for _, layout := range []string{"Jan-06", "January 2006", "Jan 2006"} {
			if month, err := time.Parse(layout, s); err == nil {
				s = month.Format("2006-01")
			}
		}
		v := habits.Read(s)
		if number, err := strconv.ParseFloat(v.Plain, 64); err == nil {
			v.Plain = strconv.FormatFloat(number, 'g', 15, 64) // all that a spreadsheet keeps
		}
		s = v.Plain + v.Currency
	}
	at := text.Squeeze(p.source) + "\n" + text.Squeeze(p.heading) + "\n"
	return "h" + model.Fingerprint(at) + model.Fingerprint(at+s)
}

// marks returns those of a cell as the templates write it.
func marks(source string, column contracts.Column, cell contracts.Cell, isCSV bool) string {
	at, unit := placesOf(source, column, isCSV)
	parts := []string{"", fit(map[bool]string{true: cell.Text(), false: model.Shown(cell)}[isCSV]), ""}
	if unit.heading == "" {
		return at.mark(parts[1], value.English)
	}
	if found := amount().FindStringSubmatch(parts[1]); found != nil {
		parts = found
	}
	return at.mark(parts[1], value.English) + " " + unit.mark(parts[2], value.English)
}

// edited is the table of a file that a person has saved.
type edited struct {
	header []string
	rows   [][]content.Cell
	// written has each mark, and the part of it that is its place.
	written map[string]bool
}

func editedIn(c *content.Content, isCSV bool) edited {
	e, evidence := edited{written: map[string]bool{}}, text.Compose(c.Blocks())
	for block := range c.Structure.BlocksOf(evidence) {
		var texts []string
		for x, cell := range block.Cells {
			for mark := range strings.FieldsSeq(cell.Text) {
				if len(mark) == placeBytes+8 && mark[0] == 'h' {
					e.written[mark], e.written[mark[:placeBytes]] = true, true
				}
			}
			if rest, ok := strings.CutPrefix(cell.Text, "'"); ok && isCSV && isFormula(rest) {
				block.Cells[x].Text = rest
			}
			texts = append(texts, block.Cells[x].Text)
		}
		switch isTable := isCSV || strings.HasPrefix(block.Place, "sheet Review, row"); {
		case isTable && e.header == nil && slices.Contains(texts, "Document"):
			e.header = texts
		case isTable && e.header != nil && len(texts) == len(e.header):
			e.rows = append(e.rows, block.Cells)
		}
	}
	return e
}

// read returns what a row has at a place, and whether that is another value than it was written with.
func (e edited) read(cell content.Cell, at place, habits value.Habits) (s string, isChanged bool) {
	switch s = cell.Text; cell.Type {
	case content.Failure:
		return "", false
	case content.Number, content.Money, content.Percent, content.Day, content.Truth:
		s, habits = cell.Value, value.English
	}
	readings := []value.Habits{value.English, habits}
	if habits.Read(s).Kind == value.Text {
		readings = append(readings, value.HabitsOf("0,5", "31/12/2000"), value.HabitsOf("0.5", "12/31/2000"))
	}
	isChanged = e.written[at.mark(s, habits)[:placeBytes]] && !slices.ContainsFunc(readings, func(h value.Habits) bool { return e.written[at.mark(s, h)] })
	switch v := habits.Read(s); {
	case cell.Type == content.Percent:
		s = cell.Text
	case cell.Type != content.Undeclared && cell.Type != content.Words:
		s = strings.TrimSpace(s + " " + value.English.Read(cell.Text).Currency)
	case v.Kind == value.Date || v.Kind != value.Text && v != value.English.Read(s):
		s = strings.TrimSpace(v.Plain + " " + v.Currency)
	}
	return s, isChanged
}

// Correct puts into a review the cells that a person changed in its XLSX or CSV file, and counts them. It leaves out a
// change to a cell that has since been corrected elsewhere, and a "not examined", since it is too late to ask again.
func Correct(r *contracts.Review, file *content.Content, isCSV bool) (taken, left int) {
	e, rows := editedIn(file, isCSV), map[string]contracts.ReviewRow{}
	for _, row := range r.Rows {
		rows[text.Squeeze(row.Source)] = row
	}
	document := slices.Index(e.header, "Document")
	if document < 0 {
		return 0, 0
	}
	e.header[document] = "\n" // a column may have that name too
	for i, column := range r.Columns {
		x, unitX := slices.Index(e.header, text.Squeeze(column.Name)), slices.Index(e.header, text.Squeeze(column.Name+": unit"))
		if x < 0 {
			continue
		}
		var habits value.Habits
		for _, cells := range e.rows {
			habits = habits.And(value.HabitsOf(cells[x].Text))
		}
		for _, cells := range e.rows {
			at, unitAt := placesOf(cells[document].Text, column, isCSV)
			typed, isChanged := e.read(cells[x], at, habits.Or(value.English))
			row, isThere := rows[at.source]
			var now contracts.Cell
			if isThere {
				now = row.Cells[i]
			}
			_, unit, _ := strings.Cut(amount().FindString(now.Text()), " ") // for a column of units that was deleted
			if unitX >= 0 {
				_, isOtherUnit := e.read(cells[unitX], unitAt, value.English)
				unit, isChanged = cells[unitX].Text, isChanged || isOtherUnit
			}
			if !isChanged {
				continue
			}
			if unitAt.heading != "" && value.English.Read(typed).Kind == value.Number && !strings.HasSuffix(typed, "%") {
				typed += " " + unit
			}
			cell := now
			model.Correct(&cell, typed)
			for v, given := range cell.Values {
				cell.Values[v].Text = cmp.Or(review.Normal(column, given.Text), given.Text)
			}
			isNewer := now.Corrected && slices.ContainsFunc(strings.Fields(marks(at.source, column, now, isCSV)), func(mark string) bool { return !e.written[mark] })
			switch {
			case isThere && model.Shown(cell) == model.Shown(now):
			case !isThere || isNewer || !cell.Corrected:
				left++
			default:
				row.Cells[i], taken = cell, taken+1
			}
		}
	}
	return taken, left
}
