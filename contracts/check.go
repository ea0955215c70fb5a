package contracts

import (
	"fmt"
	"slices"
	"strings"
)

// TaskCheck holds a text that someone wrote to its sources.
const TaskCheck Task = "check"

// StageGather sets statements beside their evidence. Its round, and that of the check which follows, is 2 for a second look
// and 3 for one at the web or the literature.
const StageGather Stage = "gather"

var checkGraph = []StageRule{
	{Stage: StagePapers},
	{Stage: StageGather},
	{Stage: StageSearch, After: []Stage{StageCheck}},
	{Stage: StageResearch, After: []Stage{StageCheck}, Search: true},
	{Stage: StageCheckPart, After: []Stage{StageGather}},
	{Stage: StageCheck, After: []Stage{StageGather}},
}

// The verdicts that only a draft's statement can have.
const (
	NoClaim    Verdict = "no_claim"
	NotChecked Verdict = "not_checked"
)

// Fails reports whether a statement with this verdict is a problem.
func (v Verdict) Fails() bool { return v == Partial || v == Unsupported || v == Contradicted }

// Words says the verdict in English.
func (v Verdict) Words() string {
	return strings.NewReplacer("_", " ", string(Partial), "only partly supported").Replace(string(v))
}

// Statement is a sentence, a heading or a cell of a draft.
type Statement struct {
	Text    string  `json:"text" yaml:"text"`
	Verdict Verdict `json:"verdict" yaml:"verdict"`
	// Cell names a cell's row and column, as in "Sales, 2023".
	Cell string `json:"cell,omitempty" yaml:"cell,omitempty"`
	// Opens is what starts with it: a "paragraph", "heading", "item", "code", "table", "row" or "cell".
	Opens string `json:"opens,omitempty" yaml:"opens,omitempty"`
	// Finding is the id of the finding that has its reason and its quotes. One that makes no claim has none.
	Finding string `json:"finding_id,omitempty" yaml:"finding,omitempty"`
	// Reason and Quotes are those of its finding, and are set by [Compendium.Checked].
	Reason string       `json:"reason" yaml:"-"`
	Quotes []CitedQuote `json:"quotes" yaml:"-"`
}

// Note is the statement's verdict and reason on one line, and then its quotes.
func (s Statement) Note() string {
	note := strings.TrimSuffix(strings.ToUpper(s.Verdict.Words()[:1])+s.Verdict.Words()[1:]+": "+s.Reason, ": ")
	for _, quote := range s.Quotes {
		// Of a table's rows, those with a figure of the reason are enough.
		header, rows, _ := strings.Cut(quote.Text, "\n")
		if telling := slices.DeleteFunc(strings.Split(rows, "\n"), s.isBesideThePoint); len(telling) > 0 {
			quote.Text = header + "\n" + strings.Join(telling, "\n")
		}
		if quote.Text = "“" + quote.Text + "”"; quote.Picture.Hash != "" {
			quote.Text = FromPicture
		}
		note += fmt.Sprintf("\n%s: %s", strings.TrimSuffix(fmt.Sprint(quote.URL, ", page ", quote.Page), ", page 0"), quote.Text)
	}
	return note
}

func (s Statement) isBesideThePoint(row string) bool {
	return !slices.ContainsFunc(strings.Fields(row), func(word string) bool {
		return len(word) > 2 && strings.ContainsAny(word, "0123456789") && strings.Contains(s.Reason, strings.Trim(word, "()$"))
	})
}

// failures lists the statements that failed a check.
func (c *Compendium) failures() (list string) {
	for _, s := range c.Checked() {
		if s.Verdict.Fails() {
			list += fmt.Sprintf("✗ %s\n    %s\n\n", strings.TrimPrefix(s.Cell+": "+s.Text, ": "), strings.ReplaceAll(s.Note(), "\n", "\n    "))
		}
	}
	return list
}

// Checked returns the statements of a check, in the order of its draft.
func (c *Compendium) Checked() (checked []Statement) {
	findings := c.FindingsByID()
	for _, statement := range c.Statements {
		finding := findings[statement.Finding]
		statement.Reason, statement.Quotes = finding.Reason, c.CitedQuotes(finding)
		checked = append(checked, statement)
	}
	return checked
}

// DraftChecker is the checker of a draft, whose reply may say more than that of [Checker].
var DraftChecker = NewAgent[DraftCheck](Checker.Name, Checker.SchemaName, instruction("draft"), Checker.MaxOutputTokens)

// DraftCheck is the checker's reply about a draft. Any [TextCheck] is one too.
type DraftCheck struct {
	Checks []StatementCheck `json:"checks" validate:"dive"`
}

// StatementCheck is the checker's judgement of one statement.
type StatementCheck struct {
	SentenceID string   `json:"sentence_id" validate:"notblank"`
	Verdict    Verdict  `json:"verdict" validate:"oneof=supported partial unsupported contradicted no_claim"`
	Reason     string   `json:"reason"`
	PassageIDs []string `json:"passage_ids"`
	Formula    string   `json:"formula"`
	Searches   []string `json:"searches" validate:"max=6"`
}
