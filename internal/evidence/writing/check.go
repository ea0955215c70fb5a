package writing

import (
	"fmt"
	"maps"
	"slices"

	"compendium/contracts"
	"compendium/internal/evidence/plant"
)

// Pending returns the sentences that the checker has yet to judge.
func Pending(m contracts.Manuscript) []contracts.ShownSentence {
	return slices.DeleteFunc(itemsOf(m.Text), func(item contracts.ShownSentence) bool {
		return m.Problems[item.ID] != "" || slices.Contains(m.Passed, item.ID)
	})
}

// Failed returns the sentences that did not pass, each with its problem.
func Failed(m contracts.Manuscript) (failed []contracts.ShownSentence) {
	for _, item := range itemsOf(m.Text) {
		if item.Problem = m.Problems[item.ID]; item.Problem != "" {
			failed = append(failed, item)
		}
	}
	return failed
}

// WithPlanted returns a checker's sentences with a false one among them.
func (p Part) WithPlanted(m contracts.Manuscript, input contracts.CheckerInput, seed string) ([]contracts.ShownSentence, plant.Item) {
	// A checker is told to leave a calculation's result to code.
	models := slices.DeleteFunc(slices.Clone(input.Sentences), func(s contracts.ShownSentence) bool { return s.Kind == contracts.Calculation })
	if len(models) == 0 {
		first := input.Sentences[0]
		first.Kind, first.Formula = contracts.Fact, ""
		models = append(models, first)
	}
	var texts []string
	for _, sentence := range models {
		texts = append(texts, sentence.Text)
	}
	item := plant.Falsify(texts, input.Sources, seed)
	sentences, planted := slices.Clone(input.Sentences), models[item.Of]
	original := slices.IndexFunc(sentences, func(s contracts.ShownSentence) bool { return s.ID == planted.ID })
	sentences[original].ID = item.Name(planted.ID, sentenceID(p.ID, len(itemsOf(m.Text))+1), seed)
	planted.ID, planted.Text = item.ID, item.Text
	return plant.Shuffled(append(sentences, planted), seed), item
}

// Review applies the checker's verdicts. An error means that the reply itself is faulty.
func Review(m contracts.Manuscript, reply contracts.TextCheck, planted plant.Item) (contracts.Manuscript, error) {
	checkOf := func(id string) (contracts.SentenceCheck, error) {
		checks := slices.DeleteFunc(slices.Clone(reply.Checks), func(c contracts.SentenceCheck) bool { return c.SentenceID != id })
		if len(checks) != 1 {
			return contracts.SentenceCheck{}, fmt.Errorf("%s has %d checks, and needs exactly one", id, len(checks))
		}
		return checks[0], nil
	}
	trial, err := checkOf(planted.ID)
	if err != nil {
		return m, err
	}
	m.Fooled = trial.Verdict == contracts.Supported
	m.Unverified = m.Unverified || m.Fooled
	pending, problems := Pending(m), map[string]string{}
	maps.Copy(problems, m.Problems)
	m.Problems, m.Passed = problems, slices.Clone(m.Passed)
	for _, item := range pending {
		switch check, err := checkOf(planted.Shown(item.ID)); {
		case err != nil:
			return m, err
		case check.Verdict == contracts.Supported:
			m.Passed = append(m.Passed, item.ID)
		case check.Reason == "" || planted.In(check.Reason):
			problems[item.ID] = string(check.Verdict)
		default:
			problems[item.ID] = fmt.Sprintf("%s: %s", check.Verdict, check.Reason)
		}
	}
	return m, nil
}

// Passed returns the text that may be published.
func Passed(m contracts.Manuscript) contracts.Text {
	return Keep(m.Text, func(s contracts.Sentence) bool { return slices.Contains(m.Passed, s.ID) })
}

// Keep returns a text with only some of its sentences. A cell that is left out is
// one with nothing found, and a row goes if its first cell or all the others do.
func Keep(t contracts.Text, keep func(contracts.Sentence) bool) contracts.Text {
	drop := func(s contracts.Sentence) bool { return !keep(s) }
	kept := contracts.Text{Checked: t.Checked}
	for _, paragraph := range t.Paragraphs {
		if sentences := slices.DeleteFunc(slices.Clone(paragraph.Sentences), drop); len(sentences) > 0 {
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
					cells[i] = contracts.Sentence{}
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
