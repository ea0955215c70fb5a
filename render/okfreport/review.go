package okfreport

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/render/internal/model"
)

// A review has a page of its own. People read and correct its table, and a comment
// below that records the rest, so whatever differs from the record is theirs.
const (
	typeTable                         = "Compendium Table"
	headCounts, headTable, headRecord = "Counts", "Table", "Record"

	tableDescription = "The counts, and a row for each document."
	tableAdvice      = `To correct a cell, type over it. Put a semicolon between values, or write "not stated".`
	recordAdvice     = "A comment here holds the table as it was written. Leave it as it is."
	correctedMark    = " *(corrected by hand)*"
	confirmedMark    = " *(confirmed by hand)*"
	// correctedKey is not among the known keys, so a page that has it still counts as added to after it is rewritten.
	correctedKey = "has_corrections: true\n"
)

// cellMarks are what we add to a cell's text. Formatters change one mark of emphasis to the other.
var cellMarks = text.Pattern(`\[[^\[\]]*\]\(sections/[^)]*\)|[*_]\((corrected by hand|confirmed by hand|skipped: .*)\)[*_]`)

var confirmation = text.Pattern(` ?[*_]\(confirmed by hand\)[*_]`)

func countLines(r *contracts.Review) (lines []string) {
	for i, column := range r.Columns {
		lines = append(lines, "* "+markdown.EscapeLine(strings.TrimSpace(column.Name+": "+r.Counts(i).String())), "  * "+markdown.EscapeLine(column.Question))
	}
	return lines
}

func (e *encoder) table() {
	names, rows := mapped(e.Review.Columns, func(c contracts.Column) string { return c.Name }), [][]string{}
	for _, row := range e.Review.Rows {
		name := markdown.EscapeLine(row.Source)
		if row.Skipped != "" {
			name += " *(skipped: " + markdown.EscapeLine(row.Skipped) + ")*"
		}
		rows = append(rows, append([]string{name}, mapped(row.Cells, e.cell)...))
	}
	p := &page{}
	p.heading(1, headCounts)
	p.block(strings.Join(countLines(e.Review), "\n"))
	p.remark(headTable, tableAdvice)
	p.block(pipeTable(escapeCells(slices.Insert(names, 0, "Document")), rows))
	p.remark(headRecord, recordAdvice)
	record, _ := json.Marshal(model.Store(e.Review)) // it holds only strings and flags, and ">" is escaped
	p.block("<!-- " + strings.ReplaceAll(string(record), `{"source":`, "\n"+`{"source":`) + " -->")
	e.finish(TablePage, p, &frontmatter{Type: typeTable, ID: "review-table", Title: e.Title, Description: tableDescription})
}

func (e *encoder) cell(cell contracts.Cell) string {
	shown := markdown.EscapeLine(model.Shown(cell))
	if len(cell.Values) == 0 {
		shown = "*" + shown + "*"
	}
	for _, value := range cell.Values {
		if f, found := e.findings[value.Finding]; found && len(f.Quotes) > 0 {
			shown += " " + markdown.LinkTo(strings.TrimSuffix(fmt.Sprint("quote, p. ", f.Quotes[0].Page), ", p. 0"), f.page+"#"+f.anchor)
		}
	}
	if cell.Corrected {
		shown += correctedMark
	} else if cell.Confirmed {
		shown += confirmedMark
	}
	return shown
}

func cellText(cell string) string {
	if cell = strings.TrimSpace(cellMarks().ReplaceAllString(cell, "")); strings.IndexAny(cell, "*_") == 0 {
		cell = strings.Trim(cell, "*_")
	}
	return unescapeLine(cell)
}

// place names a cell in a way that outlasts a new order of rows and columns.
type place struct{ source, column string }

func cellsOf(r *contracts.Review) map[place]*contracts.Cell {
	cells := map[place]*contracts.Cell{}
	for _, row := range r.Rows {
		for i := range row.Cells {
			cells[place{row.Source, r.Columns[i].Name}] = &row.Cells[i]
		}
	}
	return cells
}

// review reads the table's page. Its lines that are neither ours nor corrections become a note, so the page can always be rewritten.
func (r *reader) review() *contracts.Review {
	var stored model.StoredReview
	before, record, _ := strings.Cut(r.blocks[headRecord], "<!--")
	record, after, _ := strings.Cut(record, "-->")
	if err := json.Unmarshal([]byte(record), &stored); err != nil {
		r.fail(&Problem{TablePage, 0, "invalid_record", "the comment under # Record cannot be read (" + err.Error() + "): undo what was changed there"})
	}
	review, stray := stored.Review(), ""
	if r.isAsWritten() {
		return review
	}
	ours, cells := append(countLines(review), tableAdvice, recordAdvice), cellsOf(review)
	var header []string
	for line := range strings.Lines(r.blocks[headCounts] + r.blocks[headTable] + before + after) {
		written := splitUnescaped(strings.TrimPrefix(strings.TrimSpace(line), "|"), '|')
		row := mapped(written, cellText)
		isOurs := strings.Trim(line, "|-: \n") == "" || slices.Contains(ours, strings.TrimRight(line, " \n"))
		if header == nil && strings.HasPrefix(line, "|") {
			header, isOurs = row, true
		} else if len(row) == len(header) && !isOurs {
			isOurs = true
			for i := 1; i < len(row); i++ {
				if at := (place{row[0], header[i]}); cells[at] == nil {
					isOurs = isOurs && row[i] == ""
				} else if row[i] != model.Shown(*cells[at]) {
					model.Correct(cells[at], row[i])
					r.typed[at] = true
				} else {
					cells[at].Confirmed = !cells[at].Corrected && confirmation().MatchString(written[i])
				}
			}
		}
		if !isOurs {
			stray += line
		}
	}
	p := r.pages[TablePage]
	if p.state = annotated; stray != "" {
		p.notes += "\n# Notes\n\n" + stray
		r.note("Notes", stray)
		r.Warnings = append(r.Warnings, TablePage+" has lines that fit no cell, and are kept as a note; the first is: "+strings.SplitN(stray, "\n", 2)[0])
	}
	r.pages[TablePage] = p
	return review
}

// keepCorrections puts into a new review what people wrote in the old one. What has lost its cell becomes a note.
func (b *Bundle) keepCorrections(review *contracts.Review) {
	was, cells, p, lost := b.Compendium.Review, cellsOf(review), b.pages[TablePage], ""
	for _, row := range was.Rows {
		for i, cell := range row.Cells {
			if !cell.Corrected {
				continue
			}
			at := place{row.Source, was.Columns[i].Name}
			if now := cells[at]; now == nil {
				lost += "* " + markdown.EscapeLine(at.source+", "+at.column+": "+model.Shown(cell)) + "\n"
			} else if !now.Corrected || b.typed[at] {
				*now = contracts.Cell{Column: now.Column, State: cell.State, Values: cell.Values, Corrected: true}
			}
			p.keys = strings.ReplaceAll(p.keys, correctedKey, "") + correctedKey
		}
	}
	if lost != "" {
		p.notes += "\n# Corrections Without a Cell\n\n" + lost
	}
	b.pages[TablePage] = p
}
