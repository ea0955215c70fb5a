package contracts

// ResearchPlan is the planner's reply.
type ResearchPlan struct {
	Title    string           `json:"title" yaml:"title" validate:"notblank"`
	Sections []PlannedSection `json:"sections" yaml:"sections" validate:"min=1,max=20,dive"`
}

// PlannedSection is one line of inquiry.
type PlannedSection struct {
	ID               string   `json:"id" yaml:"id" jsonschema:"S01, S02 and so on"`
	Title            string   `json:"title" yaml:"title" validate:"notblank"`
	Focus            string   `json:"focus" yaml:"focus" jsonschema:"what this section covers and no other does"`
	GuidingQuestions []string `json:"guiding_questions" yaml:"guiding_questions" validate:"max=12"`
}

// ResearchAgenda is the research manager's reply.
type ResearchAgenda struct {
	Sections          []PlannedSection `json:"sections" validate:"min=1,max=20,dive" jsonschema:"the plan's sections, with their ids, sharpened"`
	SourceStrategy    []string         `json:"source_strategy" validate:"max=20" jsonschema:"which sources to prefer and to avoid"`
	VerificationFocus []string         `json:"verification_focus" validate:"max=20" jsonschema:"the kinds of claim most likely to be wrong"`
}

// SectionBrief is a section researcher's reply.
type SectionBrief struct {
	Summary       string         `json:"summary" jsonschema:"not published; may be empty"`
	KeyTerms      []string       `json:"key_terms" validate:"max=30"`
	Findings      []DraftFinding `json:"findings" validate:"max=20,dive"`
	Sources       []DraftSource  `json:"sources" validate:"max=100" jsonschema:"not published; may be empty"`
	OpenQuestions []string       `json:"open_questions" validate:"max=20"`
	Searches      []string       `json:"searches" validate:"max=12" jsonschema:"what to search for next; empty when you have enough"`
	Reads         []Read         `json:"reads" validate:"max=12" jsonschema:"what to read next; empty when you have enough"`
	Queries       []string       `json:"queries" validate:"max=12" reply:"optional" jsonschema:"SQL to run on the input's tables; otherwise empty"`
	Looks         []Look         `json:"looks" validate:"max=12" reply:"optional" needs:"looks"`
	Columns       []Column       `json:"columns" validate:"max=8,dive" reply:"optional" needs:"columns" jsonschema:"what to ask of every document; usually empty"`
}

// Read asks for a part of a source. With only a URL, that is its opening.
type Read struct {
	URL     string `json:"url"`
	Heading string `json:"heading" jsonschema:"a heading to read under, or empty"`
	Page    int    `json:"page" jsonschema:"a page to read, or 0"`
	Query   string `json:"query" jsonschema:"words to search for inside it, or empty"`
}

// DraftFinding is a claim that nothing has checked yet.
type DraftFinding struct {
	Title        string          `json:"title" validate:"notblank"`
	Claim        string          `json:"claim" validate:"notblank" jsonschema:"one checkable statement, without links"`
	Implications string          `json:"implications" jsonschema:"why it matters, with no new figures; may be empty"`
	Evidence     []DraftEvidence `json:"evidence" validate:"max=8"`
}

// DraftEvidence is where a model says that it read something.
type DraftEvidence struct {
	URL   string `json:"url" jsonschema:"exactly as search returned it or as the input gives it"`
	Quote string `json:"quote" jsonschema:"the supporting sentences, word for word"`
	Page  int    `json:"page" jsonschema:"its excerpt's page, or 0"`
	// Picture is "page" or the id of a picture on it, if that is the evidence in place of a quote.
	Picture string `json:"picture,omitempty" needs:"looks"`
}

// DraftSource is a source that a model says it used.
type DraftSource struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

// TargetedBrief is the targeted researcher's reply.
type TargetedBrief struct {
	Summary       string            `json:"summary"`
	KeyTerms      []string          `json:"key_terms" validate:"max=30"`
	Findings      []TargetedFinding `json:"findings" validate:"max=40,dive"`
	Sources       []DraftSource     `json:"sources" validate:"max=100"`
	OpenQuestions []string          `json:"open_questions" validate:"max=20"`
}

// TargetedFinding is a finding that names its section.
type TargetedFinding struct {
	SectionID string `json:"section_id" validate:"notblank"`
	DraftFinding
}

// Verdict is how well passages support a claim.
type Verdict string

// The verdicts. Only a supported finding is published.
const (
	Supported    Verdict = "supported"
	Partial      Verdict = "partial"
	Unsupported  Verdict = "unsupported"
	Contradicted Verdict = "contradicted"
)

// Resolution is what a section needs after verification.
type Resolution string

// The resolutions.
const (
	Accepted      Resolution = "accepted"
	NeedsRepair   Resolution = "repair"
	NeedsResearch Resolution = "research"
	Fatal         Resolution = "fatal"
)

// VerificationReport is the verifier's reply.
type VerificationReport struct {
	Verdicts   []FindingVerdict `json:"verdicts" validate:"dive"`
	Resolution Resolution       `json:"resolution" validate:"oneof=accepted repair research fatal"`
	Issues     []string         `json:"issues" validate:"max=20" jsonschema:"what must be mended or researched; empty when accepted"`
}

// FindingVerdict is the verifier's judgement of one finding.
type FindingVerdict struct {
	FindingID  string   `json:"finding_id" validate:"notblank"`
	Verdict    Verdict  `json:"verdict" validate:"oneof=supported partial unsupported contradicted"`
	PassageIDs []string `json:"passage_ids" validate:"max=40" jsonschema:"the fewest passages that together support the whole claim"`
	Reason     string   `json:"reason" jsonschema:"what is wrong; empty when supported"`
}

// RepairAction is what the repairer does to a finding.
type RepairAction string

// The repair actions.
const (
	Remove              RepairAction = "remove"
	Narrow              RepairAction = "narrow"
	Qualify             RepairAction = "qualify"
	MoveToOpenQuestions RepairAction = "move_to_open_questions"
)

// SectionRepair is the repairer's reply.
type SectionRepair struct {
	Edits []RepairEdit `json:"edits" validate:"max=60,dive"`
}

// RepairEdit mends one finding.
type RepairEdit struct {
	FindingID    string       `json:"finding_id" validate:"notblank"`
	Action       RepairAction `json:"action" validate:"oneof=remove narrow qualify move_to_open_questions"`
	Claim        string       `json:"claim" jsonschema:"the new claim, or the open question; empty keeps the old claim"`
	Title        string       `json:"title" jsonschema:"a title that fits the new claim; empty keeps the old one"`
	Implications string       `json:"implications" jsonschema:"implications of the new claim; may be empty"`
}

// ResearchGaps is the critic's reply.
type ResearchGaps struct {
	Gaps []Gap `json:"gaps" validate:"max=20,dive"`
}

// Gap is one question that the research should also have asked.
type Gap struct {
	SectionID string `json:"section_id" jsonschema:"empty to propose a new section"`
	Question  string `json:"question" validate:"notblank"`
	Title     string `json:"title" jsonschema:"the new section's title; otherwise empty"`
}
