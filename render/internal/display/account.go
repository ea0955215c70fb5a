package display

import (
	"fmt"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/render/internal/model"
)

// Account is what the answer or a section says before its findings: sentences
// that name their findings, or else prose that nothing has checked.
type Account struct {
	Paragraphs    [][]Sentence
	Tables        []Table
	Disagreements []Sentence
	// Prose has text only if there are no sentences.
	Prose Prose
	Mark  Mark
	// Caveat says why it is not called verified.
	Caveat string
}

// Mark says how far something was checked. The zero Mark says nothing.
type Mark struct {
	Label string
	// Passed tells "Verified" from "Quoted" and "Not checked".
	Passed bool
	// By names who checked it, and when.
	By string
}

// Table is a comparison or a timeline.
type Table struct {
	Title   string
	Columns []string
	Rows    [][]Sentence
}

// Sentence is a sentence or a cell, with the findings that it rests on.
type Sentence struct {
	contracts.Sentence
	Findings  []*Finding
	Citations []Citation
	// StepMark is a step's number, as in "2. ", and OpensView reports the first of a run of judgements, which bears their label.
	StepMark  string
	OpensView bool
}

// Citation is a source, and the findings through which a sentence rests on it.
type Citation struct {
	Source *Source
	// Label is the source's short name, and the place in it.
	Label    string
	Findings []*Finding
}

// Trace is what leads a reader on paper from a statement to its findings, as in "→ 1.2, 1.4".
// In a right-to-left report the arrow points down, which is right beside a name in either direction.
func (l *Labels) Trace(findings ...*Finding) string {
	numbers := make([]string, len(findings))
	for i, f := range findings {
		numbers[i] = f.Number
	}
	return map[string]string{"ltr": "→\u00a0", "rtl": "↓\u00a0"}[l.Dir] + strings.Join(numbers, ", ")
}

// TraceNote explains traces, in a report that has any.
func (r *Report) TraceNote() string {
	if r.Review != nil || !r.Opening.HasSentences() && !slices.ContainsFunc(r.Sections, func(s *Section) bool { return s.Account.HasSentences() }) {
		return ""
	}
	return fmt.Sprintf(r.L.TraceNote, r.L.Trace(&Finding{Number: "1.2"}))
}

// IsJudgement reports whether the sentence is the writer's view.
func (s Sentence) IsJudgement() bool { return s.Kind == contracts.Judgement }

// HasSentences reports whether the account was written from the findings.
func (a Account) HasSentences() bool { return len(a.Paragraphs)+len(a.Tables)+len(a.Disagreements) > 0 }

// IsEmpty reports whether there is nothing to show.
func (a Account) IsEmpty() bool { return !a.HasSentences() && a.Prose.Text+a.Caveat == "" }

func (b *builder) account(t contracts.Text, prose Prose, caveat string) Account {
	a := Account{Caveat: caveat}
	// A check holds only while the findings that it was made against are there, unedited.
	holds := t.Checked.By != "" && !prose.page.edited
	resolve := func(sentences []contracts.Sentence) []Sentence {
		resolved := make([]Sentence, len(sentences))
		for i, s := range sentences {
			resolved[i] = b.sentence(s)
			holds = holds && !slices.ContainsFunc(s.Findings, func(id string) bool { return b.findings[id] == nil || b.findings[id].Section.Edited })
		}
		return resolved
	}
	for n, p := range t.Paragraphs {
		sentences := resolve(p.Sentences)
		for i := range sentences {
			sentences[i].OpensView = sentences[i].OpensView && !p.Is(i-1, contracts.Judgement)
		}
		sentences[0].StepMark, a.Paragraphs = t.StepMark(n), append(a.Paragraphs, sentences)
	}
	for _, table := range t.Tables {
		shown := Table{Title: table.Title, Columns: table.Columns}
		for _, row := range table.Rows {
			shown.Rows = append(shown.Rows, resolve(row.Cells))
		}
		a.Tables = append(a.Tables, shown)
	}
	if a.Disagreements = resolve(t.Disagreements); t.IsEmpty() {
		a.Prose = prose
	}
	switch {
	case holds:
		a.Mark = b.passed(t.Checked)
	case !b.Extractive && (a.HasSentences() || a.Prose.Text != ""):
		a.Mark.Label = b.L.Unchecked
	}
	return a
}

func (b *builder) passed(stamp contracts.Stamp) Mark {
	if b.Extractive {
		return Mark{Label: b.L.Quoted}
	}
	return Mark{b.L.Verified, true, model.Join(stamp.By, b.L.Date(stamp.At))}
}

func (b *builder) sentence(s contracts.Sentence) Sentence {
	sentence := Sentence{Sentence: s, OpensView: s.Kind == contracts.Judgement}
	for _, id := range s.Findings {
		if f := b.findings[id]; f != nil && !slices.Contains(sentence.Findings, f) {
			sentence.Findings = append(sentence.Findings, f)
		}
	}
	sentence.Citations = b.cite(sentence.Findings...)
	return sentence
}

func (b *builder) cite(findings ...*Finding) (citations []Citation) {
	basis := make([]contracts.Finding, len(findings))
	for i, f := range findings {
		basis[i] = *f.Finding
	}
	for _, cited := range b.names.Cite(b.L.Page, basis...) {
		citation := Citation{Source: b.source(cited.SourceID), Label: cited.Label}
		for _, i := range cited.Findings {
			citation.Findings = append(citation.Findings, findings[i])
		}
		citations = append(citations, citation)
	}
	return citations
}
