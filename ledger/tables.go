package ledger

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/figure"
)

// isTable is false for a box of one column, whose rows read as paragraphs.
func isTable(first block) bool { return first.Kind == text.Row && strings.Contains(first.Text, "|") }

// HasTable reports whether one table of the evidence has this header and all of
// these rows, cell for cell. Two cells that changed places make another table.
func (e *Evidence) HasTable(table contracts.QuotedTable) bool {
	return e.findRows(table.Header, table.Rows) != nil
}

// locateRows finds a quote that is rows of one table, a line for each, as
// [Passage.Text] or Markdown writes them. The first may be the header.
func (e *Evidence) locateRows(quote string) (spans []text.Span) {
	var rows [][]string
	for line := range strings.Lines(quote) {
		if line = strings.TrimSpace(line); strings.Trim(line, "|-: ") == "" {
			continue
		}
		if !strings.Contains(line, "|") {
			return nil
		}
		rows = append(rows, text.Cells(line))
	}
	found := e.findRows(nil, rows)
	if found == nil && rows != nil {
		for i, row := range rows {
			if row[0] == "" {
				rows[i] = row[1:] // Markdown opens each row with a bar
			}
		}
		found = e.findRows(nil, rows)
	}
	for _, i := range found {
		spans = append(spans, e.blocks()[i].span())
	}
	return spans
}

// findRows returns the blocks of the first table that has header, if one is given, and every row.
func (e *Evidence) findRows(header []string, rows [][]string) (found []int) {
	blocks := e.blocks()
	wanted := make([]string, len(rows))
	for n, row := range rows {
		wanted[n] = rowKey(row)
	}
	for first := 0; first < len(blocks) && len(rows) > 0; first++ {
		if !blocks[first].OpensTable || !isTable(blocks[first]) || len(header) > 0 && rowKey(text.Cells(blocks[first].Text)) != rowKey(header) {
			continue
		}
		// The order is tried first, since the same row may stand under several labels.
		for _, inOrder := range []bool{true, false} {
			missing := slices.Clone(wanted)
			for i := first; i < len(blocks) && blocks[i].Kind == text.Row && blocks[i].table == first; i++ {
				if n := slices.Index(missing, rowKey(text.Cells(blocks[i].Text))); (n == 0 || n > 0 && !inOrder) && (len(missing) > 1 || e.accepts(blocks[i].Start)) {
					missing, found = slices.Delete(missing, n, n+1), append(found, i)
				}
				if len(missing) == 0 {
					return found
				}
			}
			found = nil
		}
	}
	return nil
}

// rowKey is equal for two rows with the same cells in the same columns.
func rowKey(cells []string) string {
	keys := make([]string, len(cells))
	for i, cell := range cells {
		if keys[i] = bare(cell); keys[i] == "" {
			keys[i] = cell // a dash or a star is the whole value
		}
	}
	return strings.TrimRight(strings.Join(keys, "\n"), "\n")
}

// rowsIn returns the rows that spans touch, if they start in a table.
func (e *Evidence) rowsIn(spans []text.Span) (rows []int) {
	blocks := e.blocks()
	for _, span := range spans {
		for i := e.blockAt(span.Start); i < len(blocks) && blocks[i].Start < span.End; i++ {
			if b := blocks[i]; b.Kind != text.Row || !isTable(blocks[b.table]) || rows != nil && blocks[rows[0]].table != b.table {
				return rows
			}
			rows = append(rows, i)
		}
	}
	return rows
}

// withLabels adds the rows that say what these rows are about.
func (e *Evidence) withLabels(rows []int) []int {
	all := slices.Clone(rows)
	for _, i := range rows {
		if first, ok := e.rowWithPercentSign(i); ok {
			all = append(all, first)
		}
		// Two labels say enough, and a column of names would otherwise bring them all.
		for n := 0; n < 2 && e.blocks()[i].labelStart > 0; n++ {
			i = e.blockAt(e.blocks()[i].labelStart)
			all = append(all, i)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// rowWithPercentSign returns the first row of a row's group, if that has the percent sign which the row leaves out.
func (e *Evidence) rowWithPercentSign(row int) (int, bool) {
	blocks := e.blocks()
	first := blocks[row].table + 1
	if blocks[row].labelStart > 0 {
		first = e.blockAt(blocks[row].labelStart) + 1
	}
	figures := func(i int) string {
		_, rest, _ := strings.Cut(blocks[i].Text, "|")
		return rest
	}
	return first, first < row && strings.Contains(figures(first), "%") && !strings.ContainsAny(figures(row), "%$€£")
}

// CaptionAt returns the caption of the table that has a row at an offset, with the notes that give its scale and period.
func (e *Evidence) CaptionAt(offset int) string {
	return e.captionOf(e.blocks()[e.blockAt(offset)].table)
}

// ScaleNoteAbove returns the nearest text before a passage that gives a scale. A document may give it once for many pages.
func (e *Evidence) ScaleNoteAbove(page, start int) (Passage, bool) {
	for _, b := range slices.Backward(e.blocks()) {
		// The passage may have been cut from some pages alone, and then only its page places it.
		if isAbove := b.Page <= page && (page > 0 || b.Start < start); isAbove && b.Kind != text.Row && figure.GivesScale(b.Text) {
			return e.passage(b.span(), false), true
		}
	}
	return Passage{}, false
}

// captionOf is [Evidence.CaptionAt] for the block that opens a table.
func (e *Evidence) captionOf(top int) string {
	if caption, ok := e.captions.Load(top); ok {
		return caption.(string)
	}
	blocks := e.blocks()
	caption := figure.Caption(len(blocks), top, func(i int) text.Block { return blocks[i].Block })
	e.captions.Store(top, caption)
	return caption
}

// tablePassage puts rows, which are blocks of one table in order, under its header and caption.
func (e *Evidence) tablePassage(rows []int, quoted bool) Passage {
	blocks := e.blocks()
	top := blocks[rows[0]].table
	table := &contracts.QuotedTable{Caption: e.captionOf(top)}
	var lines []string
	if blocks[top].Header && rows[len(rows)-1] != top {
		table.Header, lines = text.Cells(blocks[top].Text), []string{blocks[top].Text}
		if rows[0] == top {
			rows = rows[1:]
		}
	}
	span := text.Span{Start: blocks[rows[0]].Start, End: blocks[rows[len(rows)-1]].span().End}
	rows = e.withLabels(rows)
	for _, i := range rows {
		table.Rows, lines = append(table.Rows, text.Cells(blocks[i].Text)), append(lines, blocks[i].Text)
	}
	p := e.passage(span, quoted)
	p.Text, p.Table = strings.Join(lines, "\n"), table
	if sheet, ok := strings.CutSuffix(strings.TrimRight(p.Place, "0123456789"), "row "); ok && len(rows) > 1 {
		numbers := make([]string, len(rows))
		for n, i := range rows {
			numbers[n] = strings.TrimPrefix(blocks[i].Place, sheet+"row ")
		}
		p.Place = sheet + "rows " + strings.Join(numbers, ", ")
	}
	return p
}
