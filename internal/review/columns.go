package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/collection/value"
)

// ParseColumn reads NAME[:TYPE]=QUESTION. A choice is typed as choice(a,b,c).
func ParseColumn(typed string) contracts.Column {
	head, question, _ := strings.Cut(typed, "=")
	name, kind, _ := strings.Cut(head, ":")
	kind, choices, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(kind), ")"), "(")
	column := contracts.Column{Name: name, Type: contracts.ColumnType(kind), Question: question}
	for choice := range strings.FieldsFuncSeq(choices, func(r rune) bool { return r == ',' || r == '|' }) {
		column.Choices = append(column.Choices, text.OneLine(choice))
	}
	return column
}

// Number checks columns, puts each in its one spelling, and gives them ids that begin with a letter.
func Number(columns []contracts.Column, letter string) ([]contracts.Column, error) {
	columns = slices.Clone(columns)
	for i := range columns {
		c := &columns[i]
		kind := strings.NewReplacer("/", "_", "-", "_", "yesno", "yes_no").Replace(strings.ToLower(text.OneLine(string(c.Type))))
		c.ID, c.Name, c.Question = fmt.Sprintf("%s%02d", letter, i+1), text.OneLine(c.Name), text.OneLine(c.Question)
		c.Type, c.Choices = cmp.Or(contracts.ColumnType(kind), contracts.TextColumn), append([]string{}, c.Choices...)
		switch err := contracts.Validate(*c); {
		case err != nil:
			return nil, fmt.Errorf("the column %q: its %w", c.Name, err)
		case c.Type == contracts.ChoiceColumn && len(c.Choices) == 0:
			return nil, fmt.Errorf("the column %q is a choice, but has no choices", c.Name)
		case slices.ContainsFunc(columns[:i], func(other contracts.Column) bool { return strings.EqualFold(other.Name, c.Name) }):
			return nil, fmt.Errorf("two columns are named %q", c.Name)
		}
	}
	return columns, contracts.Validate(contracts.ColumnPlan{Columns: columns})
}

// AsksTheSame reports whether one column's answers will do for another.
func AsksTheSame(a, b contracts.Column) bool {
	return a.Name == b.Name && a.Type == b.Type && a.Question == b.Question && slices.Equal(a.Choices, b.Choices)
}

var yearOrMonth = text.Pattern(`^\d{4}(?:-(?:0[1-9]|1[0-2]))?$`)

// Normal returns a value in the form of its column's type, or "" if it is not of that type.
func Normal(column contracts.Column, given string) string {
	read := value.English.Read(given)
	switch column.Type {
	case contracts.TextColumn, contracts.ListColumn:
		return given
	case contracts.ChoiceColumn:
		if i := slices.IndexFunc(column.Choices, func(choice string) bool { return strings.EqualFold(choice, given) }); i >= 0 {
			return column.Choices[i]
		}
	case contracts.NumberColumn, contracts.MoneyColumn:
		unit := read.Currency
		if end := strings.LastIndexAny(given, "0123456789") + 1; read.Kind == value.Text || strings.HasSuffix(given, "%") {
			read, unit = value.English.Read(given[:end]), given[end:]
		}
		if read.Kind == value.Number || read.Kind == value.Money {
			return text.OneLine(read.Plain + " " + cmp.Or(read.Currency, unit))
		}
	case contracts.DateColumn:
		if read.Kind == value.Date {
			return strings.Fields(read.Plain)[0]
		}
		return yearOrMonth().FindString(given)
	case contracts.YesNoColumn:
		if read.Kind == value.YesNo {
			return read.Plain
		}
	}
	return ""
}

// ForChecker tells the checker what the cells answer.
func (t Table) ForChecker() contracts.ShownSection {
	section := contracts.ShownSection{Title: "A table with a row for each document", Focus: "Each cell is one answer that its row's " +
		"document gives to its column's question, as a careful professional would enter it, in a short and usual form. A list has a cell for each item."}
	for _, column := range t.Columns {
		section.GuidingQuestions = append(section.GuidingQuestions, fmt.Sprintf("%s (%s): %s", column.Name, column.Type, column.Question))
	}
	return section
}
