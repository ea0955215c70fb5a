// Package writing holds the rules that take a writer's sentences to published ones.
// Code checks each sentence's findings, figures and formula, and a checker judges
// the rest. What fails is never published. It does no I/O.
package writing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/grounding"
)

// Part is a section's text, or the answer, and the report that it is written for.
type Part struct {
	// ID is the section's, or [contracts.AnswerID].
	ID      string
	Report  *contracts.Compendium
	Subject contracts.Subject
	Rules   checker.Rules
}

// sections are those whose findings the part may rest on.
func (p Part) sections() []contracts.Section {
	return slices.DeleteFunc(slices.Clone(p.Report.Sections), func(s contracts.Section) bool {
		return len(s.Findings) == 0 || p.ID != contracts.AnswerID && s.ID != p.ID
	})
}

func (p Part) findings() (findings []contracts.Finding) {
	for _, section := range p.sections() {
		findings = append(findings, section.Findings...)
	}
	return findings
}

// Draft numbers a writer's sentences, and notes what code can find wrong with them.
// A sentence that passed in the earlier manuscript, and is unchanged, has passed.
func (p Part) Draft(reply contracts.Synthesis, earlier contracts.Manuscript) (contracts.Manuscript, error) {
	m := contracts.Manuscript{Problems: map[string]string{}, SentBack: len(earlier.Problems), Unverified: earlier.Unverified}
	var err error
	if m.Text, err = p.textOf(reply); err != nil {
		return m, err
	}
	keepFailures(m.Text, earlier)
	lacks := checker.Rules{Question: strings.Join(p.Report.OpenQuestions, "\n")}.Against(nil)
	m.OpenQuestions = slices.DeleteFunc(grounding.Plain(reply.OpenQuestions), func(question string) bool {
		return !grounding.Covered(question, p.Report.OpenQuestions) || lacks("question", question) != ""
	})
	// A writer that returns little more than the mended sentences must not cost the text that had passed.
	if 2*len(itemsOf(m.Text)) < len(earlier.Passed) {
		earlier.SentBack, earlier.Fooled = m.SentBack, false
		return earlier, nil
	}
	passed := map[string]bool{}
	for _, item := range itemsOf(earlier.Text) {
		passed[fingerprint(item)] = passed[fingerprint(item)] || slices.Contains(earlier.Passed, item.ID)
	}
	objection := p.objectionIn(m.Text)
	for _, item := range itemsOf(m.Text) {
		if problem := objection(item); problem != "" {
			m.Problems[item.ID] = problem
		} else if passed[fingerprint(item)] {
			m.Passed = append(m.Passed, item.ID)
		}
	}
	return m, nil
}

// DoesNotApply is the text of a cell in which the writer judges that the column has no bearing on the row.
const DoesNotApply = "does not apply"

// A cell that says one of these has a state, and no fact. Whether the documents are silent is for code to say.
var (
	waysNotToApply    = []string{"n/a", DoesNotApply, "not applicable"}
	waysToFindNothing = []string{"", "not found", "not stated", "not specified", "not mentioned"}
)

// keepFailures keeps a cell that failed, and that the writer then emptied, from reading as if nothing was found.
func keepFailures(t contracts.Text, earlier contracts.Manuscript) {
	failed := Failed(earlier)
	for _, table := range t.Tables {
		for _, row := range table.Rows {
			for column, cell := range row.Cells {
				place := placeOf(table, row, column)
				if cell.Text == "" && slices.ContainsFunc(failed, func(s contracts.ShownSentence) bool {
					return s.Table == place.Table && s.Row == place.Row && s.Column == place.Column && s.Text != DoesNotApply
				}) {
					row.Cells[column].Kind = contracts.Failed
				}
			}
		}
	}
}

func placeOf(table contracts.Table, row contracts.Row, column int) contracts.ShownSentence {
	place := contracts.ShownSentence{Table: table.Title, Column: table.Columns[column]}
	if column > 0 {
		place.Row = strings.TrimPrefix(table.Columns[0]+": "+row.Cells[0].Text, ": ")
	}
	return place
}

func (p Part) textOf(reply contracts.Synthesis) (t contracts.Text, _ error) {
	var known []string
	for _, finding := range p.findings() {
		known = append(known, finding.ID)
	}
	count := 0
	sentence := func(words string, kind contracts.SentenceKind, named []string) contracts.Sentence {
		count++
		findings := slices.DeleteFunc(slices.Clone(known), func(id string) bool { return !slices.Contains(named, id) })
		return contracts.Sentence{ID: sentenceID(p.ID, count), Text: text.OneLine(words), Kind: kind, Findings: slices.Clip(findings)}
	}
	for _, draft := range reply.Paragraphs {
		var paragraph contracts.Paragraph
		for _, written := range draft.Sentences {
			s := sentence(written.Text, written.Kind, written.FindingIDs)
			if s.Kind == contracts.Calculation {
				s.Formula = text.OneLine(written.Formula)
			}
			paragraph.Sentences = append(paragraph.Sentences, s)
		}
		t.Paragraphs = append(t.Paragraphs, paragraph)
	}
	for _, draft := range reply.Tables {
		table := contracts.Table{Title: text.OneLine(draft.Title)}
		for _, column := range draft.Columns {
			table.Columns = append(table.Columns, text.OneLine(column))
		}
		for i, written := range draft.Rows {
			if len(written.Cells) != len(table.Columns) {
				return t, fmt.Errorf("row %d of the table %q has %d cells, and needs one for each of its %d columns", i+1, table.Title, len(written.Cells), len(table.Columns))
			}
			var row contracts.Row
			var ofRow []string
			for _, cell := range written.Cells {
				ofRow = append(ofRow, cell.FindingIDs...)
			}
			for column, cell := range written.Cells {
				switch said := strings.ToLower(strings.TrimSuffix(text.OneLine(cell.Text), ".")); {
				case column > 0 && len(ofRow) > 0 && slices.Contains(waysNotToApply, said):
					row.Cells = append(row.Cells, sentence(DoesNotApply, contracts.Judgement, ofRow))
				case len(cell.FindingIDs) > 0 && !slices.Contains(waysToFindNothing, said):
					row.Cells = append(row.Cells, sentence(cell.Text, contracts.Fact, cell.FindingIDs))
				case column == 0:
					row.Cells = append(row.Cells, contracts.Sentence{Text: text.OneLine(cell.Text)})
				default:
					row.Cells = append(row.Cells, contracts.Sentence{})
				}
			}
			table.Rows = append(table.Rows, row)
		}
		t.Tables = append(t.Tables, table)
	}
	for _, draft := range reply.Disagreements {
		t.Disagreements = append(t.Disagreements, sentence(draft.Summary, contracts.Fact, draft.FindingIDs))
	}
	return t, nil
}

func sentenceID(part string, n int) string { return fmt.Sprintf("%s-T%02d", part, n) }

// itemsOf returns what must be checked: each sentence, and each cell with its table, row and column.
func itemsOf(t contracts.Text) (items []contracts.ShownSentence) {
	places := map[string]contracts.ShownSentence{}
	for _, table := range t.Tables {
		for _, row := range table.Rows {
			for column, cell := range row.Cells {
				places[cell.ID] = placeOf(table, row, column)
			}
		}
	}
	for sentence := range t.Sentences() {
		if sentence.ID != "" {
			item := places[sentence.ID]
			item.Sentence = *sentence
			items = append(items, item)
		}
	}
	return items
}

func fingerprint(item contracts.ShownSentence) string {
	item.ID = ""
	return fmt.Sprintf("%q", item)
}

// Objections says what code rejects in a writer's reply, which must be well formed.
func (p Part) Objections(reply contracts.Synthesis) (objections []checker.Objection) {
	t, _ := p.textOf(reply)
	objection := p.objectionIn(t)
	for _, item := range itemsOf(t) {
		if problem := objection(item); problem != "" {
			objections = append(objections, checker.Objection{Text: strings.TrimPrefix(item.Row+", "+item.Column+": "+item.Text, ", : "), Problem: problem})
		}
	}
	return objections
}

// objectionIn returns a function that says why code rejects one of a text's sentences whatever the checker would say, or is "".
func (p Part) objectionIn(t contracts.Text) func(contracts.ShownSentence) string {
	// A heading is over many cells, so any of the text's findings may vouch for it.
	var all contracts.ShownSentence
	for sentence := range t.Sentences() {
		all.Findings = append(all.Findings, sentence.Findings...)
	}
	all.Findings = slices.Compact(slices.Sorted(slices.Values(all.Findings)))
	lacks := p.Rules.Against(StatementOf(p.Report, all).Evidence)
	return func(item contracts.ShownSentence) string {
		s := StatementOf(p.Report, item)
		switch {
		case len(s.Evidence) == 0:
			return "it names no finding that is in the input"
		case mentionsID(item.Text) && !slices.ContainsFunc(s.Evidence, func(quote checker.Passage) bool { return mentionsID(quote.Text) }):
			return "it mentions an id, which belongs in finding_ids alone"
		}
		return cmp.Or(p.Rules.Objection(s), lacks("table's title, row or column", strings.Join([]string{item.Table, item.Row, item.Column}, ";\n")))
	}
}

var findingID = text.Pattern(`\bS\d\d-[FPT]\d\d`)

func mentionsID(prose string) bool { return findingID().MatchString(prose) }
