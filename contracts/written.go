package contracts

// SectionText is a section writer's reply.
type SectionText struct {
	Paragraphs []DraftParagraph `json:"paragraphs" validate:"max=20,dive"`
	Tables     []DraftTable     `json:"tables" validate:"max=4,dive" jsonschema:"usually none or one"`
}

// DraftParagraph is a paragraph that nothing has checked yet.
type DraftParagraph struct {
	Sentences []DraftSentence `json:"sentences" validate:"max=30,dive"`
}

// DraftSentence is a sentence that nothing has checked yet.
type DraftSentence struct {
	Text       string       `json:"text" validate:"notblank" jsonschema:"one sentence, with no ids or citation marks"`
	Kind       SentenceKind `json:"kind" validate:"oneof=fact calculation judgement step code"`
	FindingIDs []string     `json:"finding_ids" validate:"max=60"`
	Formula    string       `json:"formula" jsonschema:"for a calculation, such as (48 - 40) / 40 * 100; otherwise empty"`
	Replaces   string       `json:"replaces" jsonschema:"in a mend, the failed sentence's id; otherwise empty"`
}

// DraftTable is a table that nothing has checked yet.
type DraftTable struct {
	Title   string     `json:"title"`
	Columns []string   `json:"columns" validate:"min=1,max=10"`
	Rows    []DraftRow `json:"rows" validate:"max=40,dive"`
}

// DraftRow has a cell for each column.
type DraftRow struct {
	Cells []DraftCell `json:"cells" validate:"max=10,dive"`
}

// DraftCell is a few words, and the findings that they come from.
type DraftCell struct {
	Text       string   `json:"text" jsonschema:"empty if the findings do not say; n/a if the column does not apply to the row"`
	FindingIDs []string `json:"finding_ids" validate:"max=60"`
}

// Synthesis is the synthesizer's reply.
type Synthesis struct {
	SectionText
	Disagreements []DraftDisagreement `json:"disagreements" validate:"max=10,dive"`
	OpenQuestions []string            `json:"open_questions" validate:"max=30"`
}

// DraftDisagreement is findings that cannot all be true.
type DraftDisagreement struct {
	Summary    string   `json:"summary" validate:"notblank" jsonschema:"one sentence that says who says what"`
	FindingIDs []string `json:"finding_ids" validate:"max=60" jsonschema:"the findings on every side"`
}

// TextCheck is the checker's reply.
type TextCheck struct {
	Checks []SentenceCheck `json:"checks" validate:"dive"`
}

// SentenceCheck is the checker's judgement of one sentence or cell.
type SentenceCheck struct {
	SentenceID string  `json:"sentence_id" validate:"notblank"`
	Verdict    Verdict `json:"verdict" validate:"oneof=supported partial unsupported contradicted"`
	Reason     string  `json:"reason" jsonschema:"what is wrong; empty when supported"`
}

// Manuscript is a section's text, or the answer, on its way through the check.
// Writing opens it, and the check saves an amended copy.
type Manuscript struct {
	Text          Text     `json:"text"`
	OpenQuestions []string `json:"open_questions,omitempty"`
	// Passed and Problems are by sentence id. A sentence in neither is still to be checked.
	Passed   []string          `json:"passed,omitempty"`
	Problems map[string]string `json:"problems,omitempty"`
	// SentBack counts the sentences that the writer was asked to mend.
	SentBack int `json:"sent_back,omitempty"`
	// Shortened reports that the model's context had no room for every finding.
	Shortened bool `json:"shortened,omitempty"`
	// Fooled reports that this check passed its planted sentence, and Unverified that any check of the text did.
	Fooled     bool `json:"fooled,omitempty"`
	Unverified bool `json:"unverified,omitempty"`
}

// Summaries is the output of [StageSummaries].
type Summaries struct {
	Overview string `json:"overview" validate:"notblank"`
	Sections []struct {
		ID      string `json:"id"`
		Summary string `json:"summary"`
		// FindingIDs are in reading order.
		FindingIDs []string `json:"finding_ids"`
	} `json:"sections"`
	OpenQuestions []string `json:"open_questions"`
}
