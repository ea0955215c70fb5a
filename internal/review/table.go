// Package review holds the rules of a review: which cells need asking, what a reviewer is shown, and
// what its replies and the checker's verdicts make of each cell. It does no I/O.
package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/ledger"
)

// Table is a review in which each row has all its own evidence, so that rows can be filled and kept one by one.
type Table struct {
	Columns []contracts.Column `json:"columns"`
	Rows    []Row              `json:"rows"`
	// Checked names the checker that last judged any of its cells.
	Checked contracts.Stamp `json:"checked,omitzero"`
}

// Row is one document. Its other fields are as in [contracts.ReviewRow].
type Row struct {
	Source   contracts.Source `json:"source"`
	Skipped  string           `json:"skipped,omitempty"`
	Whole    bool             `json:"whole,omitempty"`
	Cells    []Cell           `json:"cells"`
	FileHash string           `json:"file_hash,omitempty"`
	Unseen   []int            `json:"unseen,omitempty"`
}

// Cell has the quotes of each of its values.
type Cell struct {
	contracts.Cell
	Quotes map[string][]contracts.Quote `json:"quotes,omitempty"`
}

// Add adds a row in which nothing has been examined.
func (t *Table) Add(source contracts.Source, skipped string) {
	row := Row{Source: source, Skipped: skipped}
	for _, column := range t.Columns {
		row.Cells = append(row.Cells, Cell{Cell: contracts.Cell{Column: column.ID, State: contracts.CellNotExamined, Reason: skipped}})
	}
	t.Rows = append(t.Rows, row)
}

// TableOf undoes [Table.Publish].
func TableOf(c *contracts.Compendium) Table {
	published := cmp.Or(c.Review, new(contracts.Review))
	t, findings, ids := Table{Columns: published.Columns}, c.FindingsByID(), map[string]string{}
	for _, source := range c.Sources {
		ids[source.URL] = source.ID
	}
	for _, section := range c.Sections {
		t.Checked = cmp.Or(t.Checked, section.Verified)
	}
	for _, row := range published.Rows {
		own := Row{Source: contracts.Source{ID: ids[row.Source], URL: row.Source, TextHash: row.TextHash}, Whole: row.Whole, FileHash: row.FileHash, Unseen: row.Unseen}
		for _, cell := range row.Cells {
			quotes := map[string][]contracts.Quote{}
			for _, value := range cell.Values {
				quotes[value.Text] = findings[value.Finding].Quotes
			}
			own.Cells = append(own.Cells, Cell{cell, quotes})
		}
		t.Rows = append(t.Rows, own)
	}
	return t
}

// Corrections returns the table without the cells that no person has corrected or confirmed.
func (t Table) Corrections() Table {
	corrected := Table{Columns: t.Columns}
	for _, row := range t.Rows {
		if row.Cells = slices.DeleteFunc(slices.Clone(row.Cells), func(c Cell) bool { return !c.Corrected && !c.Confirmed }); len(row.Cells) > 0 {
			corrected.Rows = append(corrected.Rows, row)
		}
	}
	return corrected
}

// Keep takes from an earlier table each cell whose document and question are the same, and each that a person
// corrected whose document and column are still there. A document that was renamed is known by its content.
func (t *Table) Keep(earlier Table) {
	rows, columns := map[string]*Row{}, map[string]contracts.Column{}
	for i, row := range t.Rows {
		rows[row.Source.URL] = &t.Rows[i]
	}
	for _, column := range earlier.Columns {
		columns[column.ID] = column
	}
	added, unclaimed := maps.Clone(rows), map[string]*Row{}
	for _, old := range earlier.Rows {
		delete(added, old.Source.URL)
	}
	for i, row := range t.Rows {
		if added[row.Source.URL] != nil && row.Skipped == "" && !row.IsShown() {
			unclaimed[row.Source.TextHash+row.FileHash] = &t.Rows[i]
		}
	}
	for _, old := range earlier.Rows {
		row := cmp.Or(rows[old.Source.URL], unclaimed[old.Source.TextHash+old.FileHash])
		isSame := row != nil && row.Source.TextHash == old.Source.TextHash && row.FileHash == old.FileHash
		if isSame {
			row.Source.ID, row.Whole = cmp.Or(row.Source.ID, old.Source.ID), row.Whole || old.Whole
		}
		for _, cell := range old.Cells {
			was := columns[cell.Column]
			i := slices.IndexFunc(t.Columns, func(c contracts.Column) bool { return strings.EqualFold(c.Name, was.Name) })
			switch {
			case row == nil || i < 0:
				continue
			case cell.Corrected && !isSame:
				cell.Quotes, cell.Reason = nil, "the document has changed since this was corrected"
			case cell.Corrected:
			case !isSame || cell.State == contracts.CellNotExamined || !AsksTheSame(t.Columns[i], was):
				continue
			case cell.State == contracts.CellNotStated:
				row.Unseen = old.Unseen
			}
			cell.Column = t.Columns[i].ID
			row.Cells[i] = cell
		}
	}
	t.Checked = cmp.Or(t.Checked, earlier.Checked)
}

// Publish gives a compendium the table, a section for each column with a finding for each quoted value, and their sources.
func (t Table) Publish(c *contracts.Compendium) ledger.Ledger {
	var uses []ledger.Use
	numbered := slices.Clone(c.Sources)
	for _, cited := range c.Sources {
		uses = append(uses, ledger.Use{Source: cited})
	}
	for _, row := range t.Rows {
		if slices.ContainsFunc(row.Cells, func(cell Cell) bool { return len(cell.Quotes) > 0 }) {
			uses = append(uses, ledger.Use{Source: row.Source})
		}
		if row.Source.ID != "" {
			numbered = append(numbered, row.Source)
		}
	}
	sources, ids := ledger.Assign(uses, numbered), map[string]string{}
	for _, entry := range sources {
		ids[entry.URL+entry.TextHash] = entry.ID
	}
	c.Review, c.Sources = &contracts.Review{Columns: t.Columns}, sources.Sources()
	for _, column := range t.Columns {
		c.Sections = append(c.Sections, contracts.Section{ID: column.ID, Title: column.Name, Focus: column.Question, Verified: t.Checked})
	}
	sections := c.Sections[len(c.Sections)-len(t.Columns):]
	for _, row := range t.Rows {
		published := contracts.ReviewRow{Source: row.Source.URL, Title: row.Source.Title, TextHash: row.Source.TextHash, FileHash: row.FileHash, Skipped: row.Skipped, Whole: row.Whole, Unseen: row.Unseen}
		for i, cell := range row.Cells {
			published.Cells = append(published.Cells, cell.publish(&sections[i], row.Source.URL, ids[row.Source.URL+row.Source.TextHash]))
		}
		c.Review.Rows = append(c.Review.Rows, published)
	}
	return sources
}

func (c Cell) publish(section *contracts.Section, url, sourceID string) contracts.Cell {
	c.Values = slices.Clone(c.Values)
	for i, value := range c.Values {
		finding := contracts.Finding{
			ID: fmt.Sprintf("%s-F%02d", section.ID, len(section.Findings)+1), Title: value.Text,
			Claim: fmt.Sprintf("%s (%s): %s", section.Title, url, value.Text), Citations: []string{sourceID},
		}
		for _, quote := range c.Quotes[value.Text] {
			quote.SourceID = sourceID
			finding.Quotes = append(finding.Quotes, quote)
		}
		if c.Values[i].Finding = ""; finding.Quotes != nil {
			c.Values[i].Finding, section.Findings = finding.ID, append(section.Findings, finding)
		}
	}
	return c.Cell
}

// IsShown reports whether a reviewer has been shown any of the document.
func (r Row) IsShown() bool {
	return r.Unseen != nil || slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.State != contracts.CellNotExamined && !c.Corrected })
}

// Coverage counts the documents that a reviewer has been shown, in this run or one whose cells were kept.
func (t Table) Coverage() (n contracts.Examined) {
	var unseen []contracts.Look
	for _, row := range t.Rows {
		for _, page := range row.Unseen {
			unseen = append(unseen, contracts.Look{URL: row.Source.URL, Page: page})
		}
		switch {
		case row.Skipped != "":
			n.Skipped++
		case row.Whole:
			n.Whole++
			n.Shown++
		case row.IsShown():
			n.Shown++
		}
	}
	n.Documents, n.Unseen = len(t.Rows)-n.Skipped, contracts.NamePages(unseen)
	return n
}
