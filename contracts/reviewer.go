package contracts

// TaskReview asks the same questions of every document.
const TaskReview Task = "review"

// ReviewTable is what SQL calls the review that a researcher or an answerer asked for.
const ReviewTable = "reviewed_documents"

// The stages of a review. Those after StageLots have a lot, which is a few documents, in a section's place.
const (
	StageColumns       Stage = "columns"
	StageLots          Stage = "lots"
	StageReview        Stage = "review"
	StageCellCheck     Stage = "cell_check"
	StageCellCheckPart Stage = "cell_check_part"
	StageRows          Stage = "rows"
	// StageCorrections is what a person has changed in the table's files.
	StageCorrections Stage = "corrections"
)

var reviewGraph = []StageRule{
	{Stage: StageColumns}, {Stage: StageLots}, {Stage: StageCorrections},
	{Stage: StageReview, PerSection: true, After: []Stage{StageLots}},
	{Stage: StageCellCheckPart, PerSection: true, After: []Stage{StageReview}},
	{Stage: StageCellCheck, PerSection: true, After: []Stage{StageReview}},
	{Stage: StageRows, PerSection: true, After: []Stage{StageLots}},
}

// The designer proposes a review's columns, and the reviewer fills its cells.
var (
	Designer = NewAgent[ColumnPlan]("designer", "column_plan", instruction("designer"), 3_000)
	Reviewer = NewAgent[DocumentReview]("reviewer", "document_review", instruction("reviewer"), 12_000)
)

// ColumnPlan is the designer's reply, and the file that a person edits.
type ColumnPlan struct {
	Columns []Column `json:"columns" yaml:"columns" validate:"min=1,max=30,dive"`
}

// ReviewOrder is a review's part of a request.
type ReviewOrder struct {
	// Columns take the designer's place.
	Columns []Column `json:"columns,omitempty"`
	// Propose asks for the columns and the expected cost, and for no document to be reviewed.
	Propose bool `json:"propose,omitempty"`
	// Skipped are the files that could not be read.
	Skipped []ReviewRow `json:"skipped,omitempty"`
	// Texts is a digest of the documents, by which a later command knows whether it asks the same.
	Texts string `json:"texts,omitempty"`
}

// ReviewerInput is what the reviewer is given. The designer gets a list of sources, and any columns that the table has already.
type ReviewerInput struct {
	Subject
	Columns []Column `json:"columns,omitempty"`
	// Earlier are the values that other parts of the documents gave, and those that failed.
	Earlier []EarlierCell `json:"earlier,omitempty"`
	Retrieved
}

// EarlierCell is a value that the reviewer has given, or what was wrong with one.
type EarlierCell struct {
	URL      string `json:"url"`
	ColumnID string `json:"column_id"`
	Value    string `json:"value,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

// DocumentReview is the reviewer's reply.
type DocumentReview struct {
	Cells []DraftValue `json:"cells"`
	Looks []Look       `json:"looks" validate:"max=12" reply:"optional" needs:"looks"`
}

// DraftValue is a value that nothing has checked yet.
type DraftValue struct {
	URL      string `json:"url"`
	ColumnID string `json:"column_id"`
	Value    string `json:"value" jsonschema:"empty if these excerpts do not say"`
	Quote    string `json:"quote" jsonschema:"word for word, from this document"`
	// Page and Picture are as in [DraftEvidence].
	Page    int    `json:"page,omitempty" needs:"looks"`
	Picture string `json:"picture,omitempty" needs:"looks"`
}
