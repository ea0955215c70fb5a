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

// Draft numbers a writer's sentences, or puts them in the place of those that failed in an earlier manuscript,
// and notes what code can find wrong with them. A sentence that is unchanged keeps its verdict.
func (p Part) Draft(reply contracts.Synthesis, earlier contracts.Manuscript) (m contracts.Manuscript, err error) {
	m = contracts.Manuscript{Problems: map[string]string{}, SentBack: len(earlier.Problems), Unverified: earlier.Unverified, OpenQuestions: earlier.OpenQuestions}
	if m.SentBack > 0 {
		m.Text = p.mended(earlier, reply)
	} else {
		lacks := checker.Rules{Question: strings.Join(p.Report.OpenQuestions, "\n")}.Against(nil)
		m.OpenQuestions = slices.DeleteFunc(grounding.Plain(reply.OpenQuestions), func(question string) bool {
			return !grounding.Covered(question, p.Report.OpenQuestions) || lacks("question", question) != ""
		})
		if m.Text, err = p.textOf(reply); err != nil {
			return m, err
		}
	}
	before, objection := itemsOf(earlier.Text), p.objectionIn(m.Text)
	for i, item := range itemsOf(m.Text) {
		isUnchanged := i < len(before) && fmt.Sprintf("%q", item) == fmt.Sprintf("%q", before[i])
		switch problem := objection(item); {
		case isUnchanged && earlier.Problems[item.ID] != "":
			m.Problems[item.ID] = earlier.Problems[item.ID]
		case problem != "":
			m.Problems[item.ID] = problem
		case isUnchanged || item.Kind == contracts.Code:
			m.Passed = append(m.Passed, item.ID)
		}
	}
	return m, nil
}

// mended puts each new sentence in the place of the failed one that it names or, if it names none, that shares a finding with it.
func (p Part) mended(earlier contracts.Manuscript, reply contracts.Synthesis) contracts.Text {
	var mends []contracts.DraftSentence
	for _, paragraph := range reply.Paragraphs {
		mends = append(mends, paragraph.Sentences...)
	}
	t := earlier.Text.Clone()
	for s := range t.Sentences() {
		i := slices.IndexFunc(mends, func(mend contracts.DraftSentence) bool {
			return mend.Replaces == s.ID || mend.Replaces == "" && shares(mend.FindingIDs, s.Findings) && !strings.Contains(earlier.Text.Prose(), mend.Text)
		})
		if i < 0 || earlier.Problems[s.ID] == "" || slices.Contains(slices.Concat(waysNotToApply, waysToFindNothing), said(mends[i].Text)) {
			continue
		}
		if standsApart(s.Kind) || standsApart(mends[i].Kind) {
			mends[i].Kind = s.Kind
		}
		*s, mends = p.sentence(s.ID, mends[i]), slices.Delete(mends, i, i+1)
	}
	return t
}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}

func standsApart(kind contracts.SentenceKind) bool {
	return kind == contracts.Step || kind == contracts.Code
}

func said(cell string) string { return strings.ToLower(strings.TrimSuffix(text.OneLine(cell), ".")) }

// DoesNotApply is the text of a cell in which the writer judges that the column has no bearing on the row.
const DoesNotApply = "does not apply"

// A cell that says one of these has a state, and no fact. Whether the documents are silent is for code to say.
var (
	waysNotToApply    = []string{"n/a", DoesNotApply, "not applicable"}
	waysToFindNothing = []string{"", "not found", "not stated", "not specified", "not mentioned"}
)

func placeOf(table contracts.Table, row contracts.Row, column int) contracts.ShownSentence {
	place := contracts.ShownSentence{Table: table.Title, Column: table.Columns[column]}
	if column > 0 {
		place.Row = strings.TrimPrefix(table.Columns[0]+": "+row.Cells[0].Text, ": ")
	}
	return place
}

// sentence keeps of the findings that a writer names those that the part may rest on.
func (p Part) sentence(id string, written contracts.DraftSentence) contracts.Sentence {
	s := contracts.Sentence{ID: id, Text: text.OneLine(written.Text), Kind: written.Kind}
	for _, finding := range p.findings() {
		if slices.Contains(written.FindingIDs, finding.ID) {
			s.Findings = append(s.Findings, finding.ID)
		}
	}
	switch s.Kind {
	case contracts.Calculation:
		s.Formula = text.OneLine(written.Formula)
	case contracts.Code:
		s.Text = written.Text
	}
	return s
}

func (p Part) textOf(reply contracts.Synthesis) (t contracts.Text, _ error) {
	count := 0
	next := func() string {
		count++
		return fmt.Sprintf("%s-T%02d", p.ID, count)
	}
	sentence := func(words string, kind contracts.SentenceKind, named []string) contracts.Sentence {
		return p.sentence(next(), contracts.DraftSentence{Text: words, Kind: kind, FindingIDs: named})
	}
	for _, draft := range reply.Paragraphs {
		for i, written := range draft.Sentences {
			if i == 0 || standsApart(written.Kind) || draft.Sentences[i-1].Kind == contracts.Code {
				t.Paragraphs = append(t.Paragraphs, contracts.Paragraph{})
			}
			paragraph := &t.Paragraphs[len(t.Paragraphs)-1]
			paragraph.Sentences = append(paragraph.Sentences, p.sentence(next(), written))
		}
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
				switch said := said(cell.Text); {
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

// Objections says what code rejects in a draft, beyond what had failed in the earlier manuscript.
func Objections(m, earlier contracts.Manuscript) (objections []checker.Objection) {
	for _, item := range Failed(m) {
		if item.Problem != earlier.Problems[item.ID] {
			objections = append(objections, checker.Objection{Text: inPlace(item), Problem: item.Problem})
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
		case item.Kind == contracts.Code && slices.ContainsFunc(s.Evidence, func(quote checker.Passage) bool { return holdsCode(quote.Text, item.Text) }):
			return ""
		case item.Kind == contracts.Code:
			return "code must be whole lines of an example of the findings that it names, exactly as they stand there"
		case mentionsID(item.Text) && !slices.ContainsFunc(s.Evidence, func(quote checker.Passage) bool { return mentionsID(quote.Text) }):
			return "it mentions an id, which belongs in finding_ids alone"
		}
		return cmp.Or(p.Rules.Objection(s), lacks("table's title, row or column", strings.Join([]string{item.Table, item.Row, item.Column}, ";\n")))
	}
}

// holdsCode reports whether code is whole lines of a quote, or all that it has between backticks. A part of a command may do something else.
func holdsCode(quote, code string) bool {
	return strings.Contains("\n"+unmarked(quote)+"\n", "\n"+code+"\n") || strings.Contains(quote, "`"+code+"`")
}

// unmarked takes out the tab with which saved text marks each line of code.
func unmarked(quote string) string { return strings.ReplaceAll(quote, "\n\t", "\n") }

var findingID = text.Pattern(`\bS\d\d-[FPT]\d\d`)

func mentionsID(prose string) bool { return findingID().MatchString(prose) }
