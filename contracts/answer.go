package contracts

import (
	"cmp"
	"slices"
	"strings"
	"text/tabwriter"
)

// MarkedAnswer is the answer as plain text, with its tables, disagreements and coverage. Each run of
// judgements is marked at its end, and each fact names its sources, which are listed at the end. A review adds its counts.
func (c *Compendium) MarkedAnswer() string {
	closing := c.CoverageNote
	for i, column := range slices.Backward(cmp.Or(c.Review, new(Review)).Columns) {
		closing = column.Name + ": " + c.Review.Counts(i).String() + "\n" + closing
	}
	if c.Answer.IsEmpty() {
		return strings.TrimSpace(c.failures() + c.Overview + "\n\n" + closing)
	}
	marked, names, findings, cited := c.Answer.Clone(), c.ShortNames(), c.FindingsByID(), map[string]bool{}
	for sentence := range marked.Sentences() {
		var basis []Finding
		var marks []string
		for _, id := range sentence.Findings {
			basis = append(basis, findings[id])
		}
		for _, citation := range names.Cite(EnglishPage, basis...) {
			if slices.ContainsFunc(basis, func(f Finding) bool {
				return slices.ContainsFunc(f.Quotes, func(q Quote) bool { return q.SourceID == citation.SourceID && q.IsPicture() })
			}) {
				citation.Label += ", " + FromPicture
			}
			marks, cited[citation.SourceID] = append(marks, citation.Label), cited[citation.SourceID] || sentence.Kind != Judgement
		}
		mark := " [" + strings.TrimSuffix(strings.Join(append(marks, sentence.Formula), "; "), "; ") + "]"
		switch sentence.Kind {
		case Judgement:
			mark = viewMark
		case Code:
			sentence.Text = "    " + strings.ReplaceAll(sentence.Text, "\n", "\n    ") + "\n   "
		}
		sentence.Text = cmp.Or(sentence.Text, sentence.Missing()) + strings.TrimSuffix(mark, " []")
	}
	for _, paragraph := range marked.Paragraphs {
		for i, sentence := range paragraph.Sentences {
			if paragraph.Is(i+1, Judgement) {
				paragraph.Sentences[i].Text = strings.TrimSuffix(sentence.Text, viewMark)
			}
		}
	}
	blocks := []string{marked.Prose()}
	for _, table := range marked.Tables {
		blocks = append(blocks, tableText(table))
	}
	for _, disagreement := range marked.Disagreements {
		blocks = append(blocks, "Disputed: "+disagreement.Text)
	}
	if closing != "" {
		blocks = append(blocks, closing)
	}
	return strings.Trim(strings.Join(append(blocks, c.sourceKey(names, cited)), "\n\n"), "\n")
}

const viewMark = " [writer's view]"

func tableText(table Table) string {
	rows := [][]string{table.Columns}
	for _, row := range table.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cell.Text)
		}
		rows = append(rows, cells)
	}
	return aligned(table.Title, rows)
}

// sourceKey has a line for each cited source, with its date and any status.
func (c *Compendium) sourceKey(names ShortNames, cited map[string]bool) string {
	var rows [][]string
	for _, source := range c.Sources {
		if !cited[source.ID] {
			continue
		}
		if source.Preprint {
			source.Status = cmp.Or(source.Status, "Preprint")
		}
		name := names[source.ID]
		facts := slices.DeleteFunc([]string{source.Title, source.PublishedAt, source.Status, cmp.Or(source.Query, source.URL)}, func(fact string) bool {
			return fact == "" || fact == name || fact != source.URL && strings.HasSuffix(source.URL, "/"+fact)
		})
		rows = append(rows, []string{name, strings.Join(slices.Compact(facts), " · ")})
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
