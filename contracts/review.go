package contracts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Review is a table that has the same questions answered for every document. Each column
// has a section with its id, and each value's quotes are those of a finding there.
type Review struct {
	Columns []Column    `json:"columns" xml:"column"`
	Rows    []ReviewRow `json:"rows" xml:"document"`
}

// ColumnType says how a column's values are written, sorted and counted.
type ColumnType string

// The types of column. A date is YYYY-MM-DD, YYYY-MM or YYYY, and a yes_no is "yes" or "no". A number or a sum
// of money is a plain decimal, followed by a space and its unit or currency if it has one. A list has a value for each item.
const (
	TextColumn   ColumnType = "text"
	NumberColumn ColumnType = "number"
	MoneyColumn  ColumnType = "money"
	DateColumn   ColumnType = "date"
	YesNoColumn  ColumnType = "yes_no"
	ChoiceColumn ColumnType = "choice"
	ListColumn   ColumnType = "list"
)

// Column is one question that is asked of every document.
type Column struct {
	ID       string     `json:"id" xml:"id,attr" yaml:"-" jsonschema:"may be empty"`
	Name     string     `json:"name" xml:"name,attr" yaml:"name" validate:"notblank" jsonschema:"a heading of a few words"`
	Type     ColumnType `json:"type" xml:"type,attr" yaml:"type" validate:"oneof=text number money date yes_no choice list"`
	Question string     `json:"question" xml:"question,attr" yaml:"question" validate:"notblank" jsonschema:"what to ask of one document"`
	Choices  []string   `json:"choices" xml:"choice" yaml:"choices,omitempty" jsonschema:"the values that a choice allows; otherwise empty"`
}

// ReviewRow is one document, with a cell for each column in order.
type ReviewRow struct {
	// Source is the document's URL, as in [Source], and TextHash that of the text that was reviewed.
	Source   string `json:"source" xml:"source,attr"`
	Title    string `json:"title,omitempty" xml:"title,attr,omitempty"`
	TextHash string `json:"text_hash,omitempty" xml:"text_hash,attr,omitempty"`
	// FileHash is that of a file with pictures, which can change while its text does not.
	FileHash string `json:"file_hash,omitempty" xml:"file_hash,attr,omitempty"`
	// Unseen are the pages whose pictures nobody looked at, if a cell was left empty.
	Unseen []int `json:"pictures_not_seen,omitempty" xml:"picture_not_seen"`
	// Skipped says why the document could not be read.
	Skipped string `json:"skipped,omitempty" xml:"skipped,attr,omitempty"`
	// Whole reports that a model was shown all of the document.
	Whole bool   `json:"whole,omitempty" xml:"whole,attr,omitempty"`
	Cells []Cell `json:"cells" xml:"cell"`
}

// CellState is what is known of a cell.
type CellState string

// The states of a cell. Only a verified one has values.
const (
	CellVerified CellState = "verified"
	// CellNotStated is said only of a document that was shown whole.
	CellNotStated   CellState = "not_stated"
	CellFailed      CellState = "failed"
	CellNotExamined CellState = "not_examined"
)

// Words is the state in English.
func (s CellState) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// Cell is what one document says to one column's question.
type Cell struct {
	// Column is the column's id.
	Column string    `json:"column" xml:"column,attr"`
	State  CellState `json:"state" xml:"state,attr"`
	Values []Value   `json:"values,omitempty" xml:"value"`
	// Reason says why the cell failed or was not examined, or why it lacks a further value that was proposed.
	Reason string `json:"reason,omitempty" xml:"reason,attr,omitempty"`
	// Corrected reports that a person wrote the values, or removed them all. It is they who vouch for the state.
	Corrected bool `json:"corrected,omitempty" xml:"corrected,attr,omitempty"`
	// Confirmed reports that a person has looked at the cell and agrees with it. That lasts until it is asked again.
	Confirmed bool `json:"confirmed,omitempty" xml:"confirmed,attr,omitempty"`
}

// Value is one answer, in the form of its column's type.
type Value struct {
	Text string `json:"text" xml:",chardata"`
	// Finding is the id of the finding that has its quotes. A person's value has none.
	Finding string `json:"finding_id,omitempty" xml:"finding,attr,omitempty"`
}

// ValueSeparator stands between the values of a cell that is written as one text.
const ValueSeparator = "; "

// Text is the cell's values as one text.
func (c Cell) Text() string {
	texts := make([]string, len(c.Values))
	for i, value := range c.Values {
		texts[i] = value.Text
	}
	return strings.Join(texts, ValueSeparator)
}

// Count is how many documents have one value in a column or, if Value is empty, one state.
type Count struct {
	Value     string    `json:"value,omitempty"`
	State     CellState `json:"state"`
	Documents int       `json:"documents"`
}

// Counts are a column's values, the commonest first, and then its cells without one. A document counts for each of its values.
type Counts []Count

// Counts counts the column at an index. Values that differ only in case count together.
func (r *Review) Counts(column int) (counts Counts) {
	positions := map[Count]int{}
	add := func(value string, state CellState) {
		key := Count{Value: strings.ToLower(value), State: state}
		if _, isKnown := positions[key]; !isKnown {
			positions[key], counts = len(counts), append(counts, Count{Value: value, State: state})
		}
		counts[positions[key]].Documents++
	}
	for _, row := range r.Rows {
		cell := row.Cells[column]
		for _, value := range cell.Values {
			add(value.Text, CellVerified)
		}
		if len(cell.Values) == 0 {
			add("", cell.State)
		}
	}
	order := []CellState{CellVerified, CellNotStated, CellFailed, CellNotExamined}
	slices.SortFunc(counts, func(a, b Count) int {
		return cmp.Or(slices.Index(order, a.State)-slices.Index(order, b.State), b.Documents-a.Documents, strings.Compare(a.Value, b.Value))
	})
	return counts
}

// String is a line such as "Delaware 18, New York 12, not stated 4". Of many values it names the commonest, if they repeat.
func (counts Counts) String() string {
	const mostNamed = 12
	values := len(slices.DeleteFunc(slices.Clone(counts), func(c Count) bool { return c.Value == "" }))
	named := values
	if values > mostNamed {
		named = slices.IndexFunc(append(counts[:mostNamed:mostNamed], Count{Documents: 1}), func(c Count) bool { return c.Documents == 1 })
	}
	var parts []string
	for i, count := range counts {
		switch {
		case i < named || count.Value == "":
			form := "%s %d"
			if strings.ContainsAny(count.Value, ",0123456789") {
				form = "%s (%d)"
			}
			parts = append(parts, fmt.Sprintf(form, cmp.Or(count.Value, count.State.Words()), count.Documents))
		case i == 0:
			parts = append(parts, fmt.Sprintf("%d different values", values))
		case i == named:
			parts = append(parts, fmt.Sprintf("%d other values", values-named))
		}
	}
	return strings.Join(parts, ", ")
}

// FindingsByID returns every published finding, for a caller that looks up many.
func (c *Compendium) FindingsByID() map[string]Finding {
	findings := map[string]Finding{}
	for _, section := range c.Sections {
		for _, finding := range section.Findings {
			findings[finding.ID] = finding
		}
	}
	return findings
}

// QuotedRow is a row of a review with its quotes at hand, as --json prints it.
type QuotedRow struct {
	Source  string       `json:"source"`
	Skipped string       `json:"skipped,omitempty"`
	Cells   []QuotedCell `json:"cells"`
}

// QuotedCell has all its values and quotes as one text each, and the first page. If it has several values, Values has them apart.
type QuotedCell struct {
	// Column is the column's name.
	Column string `json:"column"`
	QuotedValue
	State     CellState     `json:"state"`
	Reason    string        `json:"reason,omitempty"`
	Corrected bool          `json:"corrected,omitempty"`
	Confirmed bool          `json:"confirmed,omitempty"`
	Values    []QuotedValue `json:"values,omitempty"`
}

// QuotedValue is a value and its quotes, a line for each. Page is 0 in a source without pages.
type QuotedValue struct {
	Value string `json:"value"`
	Quote string `json:"quote"`
	Page  int    `json:"page"`
	// Picture is set if the value was read from one.
	Picture Picture `json:"picture,omitzero"`
}

// QuotedRows returns the rows of the compendium's review, if it is one.
func (c *Compendium) QuotedRows() (rows []QuotedRow) {
	findings := c.FindingsByID()
	quoted := func(values ...Value) QuotedValue {
		all, texts := QuotedValue{Value: Cell{Values: values}.Text()}, []string{}
		for _, value := range values {
			for _, quote := range findings[value.Finding].Quotes {
				all.Picture = cmp.Or(all.Picture, quote.Picture)
				if all.Page = cmp.Or(all.Page, quote.Page); !slices.Contains(texts, quote.Text) {
					texts = append(texts, quote.Text)
				}
			}
		}
		all.Quote = strings.Join(texts, "\n")
		return all
	}
	for _, row := range cmp.Or(c.Review, new(Review)).Rows {
		cells := make([]QuotedCell, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = QuotedCell{Column: c.Review.Columns[i].Name, QuotedValue: quoted(cell.Values...), State: cell.State, Reason: cell.Reason, Corrected: cell.Corrected, Confirmed: cell.Confirmed}
			for _, value := range cell.Values {
				if len(cell.Values) > 1 {
					cells[i].Values = append(cells[i].Values, quoted(value))
				}
			}
		}
		rows = append(rows, QuotedRow{Source: row.Source, Skipped: row.Skipped, Cells: cells})
	}
	return rows
}
