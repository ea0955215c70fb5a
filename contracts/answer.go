package contracts

import (
	"cmp"
	"slices"
	"strings"
	"text/tabwriter"
)

// MarkedAnswer is the answer as plain text, with its tables, disagreements and coverage. Each
// judgement is marked, and each fact names its sources, which are listed at the end.
func (c *Compendium) MarkedAnswer() string {
	if c.Answer.IsEmpty() {
		return strings.TrimSpace(c.Overview + "\n\n" + c.CoverageNote)
	}
	var blocks []string
	for _, paragraph := range c.Answer.Paragraphs {
		blocks = append(blocks, c.markedParagraph(paragraph))
	}
	for _, table := range c.Answer.Tables {
		blocks = append(blocks, c.markedTable(table))
	}
	for _, disagreement := range c.Answer.Disagreements {
		blocks = append(blocks, "Disputed: "+disagreement.Text+c.mark(disagreement))
	}
	if c.CoverageNote != "" {
		blocks = append(blocks, c.CoverageNote)
	}
	return strings.TrimSpace(strings.Join(append(blocks, c.sourceKey()), "\n\n"))
}

func (c *Compendium) mark(sentence Sentence) string {
	sources := strings.Join(c.Citations(sentence), ", ")
	switch {
	case sentence.Kind == Judgement:
		return " [writer's view]"
	case sentence.Kind == Calculation:
		return " [" + sources + "; " + sentence.Formula + "]"
	case sources == "":
		return ""
	}
	return " [" + sources + "]"
}

func (c *Compendium) markedParagraph(paragraph Paragraph) string {
	sentences := slices.Clone(paragraph.Sentences)
	for i, sentence := range sentences {
		sentences[i].Text += c.mark(sentence)
	}
	return Text{Paragraphs: []Paragraph{{Sentences: sentences}}}.Prose()
}

func (c *Compendium) markedTable(table Table) string {
	rows := [][]string{table.Columns}
	for _, row := range table.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cmp.Or(cell.Text, cell.Missing())+c.mark(cell))
		}
		rows = append(rows, cells)
	}
	return aligned(table.Title, rows)
}

// sourceKey has a line for each source that the answer cites, with its date and any status.
func (c *Compendium) sourceKey() string {
	var cited []string
	for sentence := range c.Answer.Sentences() {
		if sentence.Kind != Judgement {
			cited = append(cited, c.Citations(*sentence)...)
		}
	}
	var rows [][]string
	for _, source := range c.Sources {
		if !slices.Contains(cited, source.ID) {
			continue
		}
		if source.Preprint {
			source.Status = cmp.Or(source.Status, "Preprint")
		}
		facts := slices.DeleteFunc([]string{source.Title, source.PublishedAt, source.Status, source.URL}, func(fact string) bool { return fact == "" })
		rows = append(rows, []string{source.ID, strings.Join(slices.Compact(facts), " · ")})
	}
	return aligned("", rows)
}

// aligned sets rows in columns, under a title if there is one.
func aligned(title string, rows [][]string) string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		// Writing to memory cannot fail.
		_, _ = columns.Write([]byte(strings.Join(row, "\t") + "\n"))
	}
	_ = columns.Flush()
	return strings.Trim(title+"\n"+strings.Trim(out.String(), "\n"), "\n")
}
