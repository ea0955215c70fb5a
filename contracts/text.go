package contracts

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Text is prose and tables that were written from findings, and checked sentence by sentence.
type Text struct {
	Paragraphs []Paragraph `json:"paragraphs,omitempty"`
	Tables     []Table     `json:"tables,omitempty"`
	// Disagreements each say where findings conflict, and name those findings.
	Disagreements []Sentence `json:"disagreements,omitempty"`
	// Checked is set only if the findings and the sentences both passed a judge that passed its own test.
	Checked Stamp `json:"checked,omitzero"`
}

// Paragraph is sentences that are read together.
type Paragraph struct {
	Sentences []Sentence `json:"sentences"`
}

// Table compares things, or puts them in order of time.
type Table struct {
	Title   string   `json:"title,omitempty"`
	Columns []string `json:"columns"`
	Rows    []Row    `json:"rows"`
}

// Row has a cell for each column. The first cell may be a label, which names no
// finding. A cell with no text is one for which nothing was found, unless its kind says otherwise.
type Row struct {
	Cells []Sentence `json:"cells"`
}

// SentenceKind says how a sentence follows from its findings.
type SentenceKind string

// The kinds of sentence.
const (
	// Fact follows from the findings that it names.
	Fact SentenceKind = "fact"
	// Calculation has a formula over those findings' figures, which code evaluated.
	Calculation SentenceKind = "calculation"
	// Judgement weighs those findings, and is shown as the writer's view.
	Judgement SentenceKind = "judgement"
	// Step is a fact that opens a paragraph, which is then an item of a numbered list.
	Step SentenceKind = "step"
	// Code stands word for word in a quote of those findings. It is a paragraph of its own, and keeps its lines.
	Code SentenceKind = "code"
)

// The kinds of a cell with no text.
const (
	// Failed is a cell whose text did not pass its check.
	Failed SentenceKind = "failed"
	// NotExamined is a cell for which nothing was found, in documents that were not all looked at whole.
	NotExamined SentenceKind = "not_examined"
)

// Sentence is one checked statement in plain text, or one cell of a table.
type Sentence struct {
	ID   string       `json:"id,omitempty"`
	Text string       `json:"text"`
	Kind SentenceKind `json:"kind,omitempty"`
	// Findings are the ids of the findings that it rests on. Their sources are its citations.
	Findings []string `json:"finding_ids,omitempty"`
	Formula  string   `json:"formula,omitempty"`
}

// Missing says in English why a cell has no text.
func (s Sentence) Missing() string {
	switch s.Kind {
	case Failed:
		return "failed its check"
	case NotExamined:
		return "not in the passages seen"
	}
	return "not found"
}

// Clone returns a text whose sentences can be changed without changing t's.
func (t Text) Clone() Text {
	t.Paragraphs, t.Tables, t.Disagreements = slices.Clone(t.Paragraphs), slices.Clone(t.Tables), slices.Clone(t.Disagreements)
	for i, paragraph := range t.Paragraphs {
		t.Paragraphs[i].Sentences = slices.Clone(paragraph.Sentences)
	}
	for i, table := range t.Tables {
		t.Tables[i].Rows = slices.Clone(table.Rows)
		for j, row := range table.Rows {
			t.Tables[i].Rows[j].Cells = slices.Clone(row.Cells)
		}
	}
	return t
}

// IsEmpty reports whether the text says nothing.
func (t Text) IsEmpty() bool { return len(t.Paragraphs)+len(t.Tables)+len(t.Disagreements) == 0 }

// Sentences visits the prose, then each table's cells, then the disagreements.
func (t Text) Sentences() iter.Seq[*Sentence] {
	var lists [][]Sentence
	for _, paragraph := range t.Paragraphs {
		lists = append(lists, paragraph.Sentences)
	}
	for _, table := range t.Tables {
		for _, row := range table.Rows {
			lists = append(lists, row.Cells)
		}
	}
	lists = append(lists, t.Disagreements)
	return func(yield func(*Sentence) bool) {
		for _, list := range lists {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

// Prose returns the paragraphs as plain text, with a blank line between them.
func (t Text) Prose() string {
	var paragraphs []string
	for n, paragraph := range t.Paragraphs {
		prose := t.StepMark(n)
		for i, sentence := range paragraph.Sentences {
			if i > 0 {
				prose += paragraph.Sentences[i-1].Separator()
			}
			prose += sentence.Text
		}
		paragraphs = append(paragraphs, prose)
	}
	return strings.Join(paragraphs, "\n\n")
}

// Is reports whether the sentence at a position is there, and of a kind.
func (p Paragraph) Is(position int, kind SentenceKind) bool {
	return position >= 0 && position < len(p.Sentences) && p.Sentences[position].Kind == kind
}

// StepMark is what stands before the paragraph at a position: nothing, or a step's number, as in "2. ". Code does not end a list.
func (t Text) StepMark(position int) string {
	if !t.Paragraphs[position].Is(0, Step) {
		return ""
	}
	number := 0
	for _, paragraph := range t.Paragraphs[:position+1] {
		if paragraph.Is(0, Step) {
			number++
		} else if !paragraph.Is(0, Code) {
			number = 0
		}
	}
	return strconv.Itoa(number) + ". "
}

// Separator is what stands between the sentence and the next: a space, or nothing after a full-width stop.
func (s Sentence) Separator() string {
	for _, stop := range []string{"。", "！", "？"} {
		if strings.HasSuffix(s.Text, stop) {
			return ""
		}
	}
	return " "
}

// Finding returns a published finding by its id.
func (c *Compendium) Finding(id string) (Finding, bool) {
	for _, section := range c.Sections {
		if i := slices.IndexFunc(section.Findings, func(f Finding) bool { return f.ID == id }); i >= 0 {
			return section.Findings[i], true
		}
	}
	return Finding{}, false
}

// Source returns a source by its id.
func (c *Compendium) Source(id string) (Source, bool) {
	if i := slices.IndexFunc(c.Sources, func(s Source) bool { return s.ID == id }); i >= 0 {
		return c.Sources[i], true
	}
	return Source{}, false
}
