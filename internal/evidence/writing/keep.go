package writing

import (
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/evidence/grounding"
	"compendium/ledger"
)

// Passed returns the text that may be published.
func Passed(m contracts.Manuscript) contracts.Text {
	return Keep(m.Text, func(s contracts.Sentence) bool { return slices.Contains(m.Passed, s.ID) })
}

// Beyond returns a section's text without the prose that only repeats the answer: a sentence
// whose figures and most of whose words the answer has, where it rests on the same findings.
func Beyond(t, answer contracts.Text) contracts.Text {
	t.Paragraphs = Keep(t, func(s contracts.Sentence) bool {
		told := strings.Join(toldOf(answer, s.Findings), "\n")
		return told == "" || standsApart(s.Kind) || !grounding.Covered(s.Text, []string{told}) || len(ledger.MissingFigures(s.Text, []string{told})) > 0
	}).Paragraphs
	return t
}

// Keep returns a text with only some of its sentences. A cell that is left out
// says that it failed, and a row goes if its first cell or all the others do. Steps lose
// their numbers if one is left out, since the rest would pass for the whole procedure.
func Keep(t contracts.Text, keep func(contracts.Sentence) bool) contracts.Text {
	drop := func(s contracts.Sentence) bool { return !keep(s) }
	kept := contracts.Text{Checked: t.Checked}
	lacksStep := slices.ContainsFunc(t.Paragraphs, func(p contracts.Paragraph) bool { return p.Is(0, contracts.Step) && drop(p.Sentences[0]) })
	for _, paragraph := range t.Paragraphs {
		if sentences := slices.DeleteFunc(slices.Clone(paragraph.Sentences), drop); len(sentences) > 0 {
			if lacksStep && sentences[0].Kind == contracts.Step {
				sentences[0].Kind = contracts.Fact
			}
			kept.Paragraphs = append(kept.Paragraphs, contracts.Paragraph{Sentences: sentences})
		}
	}
	for _, table := range t.Tables {
		rows := table.Rows
		table.Rows = nil
		for _, row := range rows {
			cells, found := slices.Clone(row.Cells), false
			for i, cell := range cells {
				if cell.ID != "" && drop(cell) {
					cells[i] = contracts.Sentence{Kind: contracts.Failed}
				}
				found = found || cells[i].ID != "" && (i > 0 || len(cells) == 1)
			}
			if found && cells[0].ID == row.Cells[0].ID {
				table.Rows = append(table.Rows, contracts.Row{Cells: cells})
			}
		}
		if len(table.Rows) > 0 {
			kept.Tables = append(kept.Tables, table)
		}
	}
	for _, disagreement := range t.Disagreements {
		if keep(disagreement) {
			kept.Disagreements = append(kept.Disagreements, disagreement)
		}
	}
	return kept
}
