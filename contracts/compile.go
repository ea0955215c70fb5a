package contracts

// TaskCompile folds documents into a wiki.
const TaskCompile Task = "compile"

// The stages of a compile. Their section is a document, as in "D3", and each
// round of StagePlace is a stretch of it.
const (
	StagePlace Stage = "place"
	StageFold  Stage = "fold"
	// StageMerged lists the pages to be summarized, each of which is then a section
	// for StageWrite and StageCheck. StageSummarize puts the summaries on them.
	StageMerged    Stage = "merged"
	StageSummarize Stage = "summarize"
)

var compileGraph = []StageRule{
	{Stage: StagePlace, PerSection: true},
	{Stage: StageFold, PerSection: true},
	{Stage: StageMerged},
	{Stage: StageWrite, PerSection: true, After: []Stage{StageMerged}},
	{Stage: StageCheckPart, PerSection: true, After: []Stage{StageWrite}},
	{Stage: StageCheck, PerSection: true, After: []Stage{StageWrite}},
	{Stage: StageSummarize, After: []Stage{StageMerged}},
}

// StopUnsettled is a document that still changed the wiki on its last allowed pass.
const StopUnsettled StopReason = "unsettled"

// Compiler decides where a document's blocks belong. It has no tools, and no
// word of a page's text is its own.
var Compiler = NewAgent[WikiEdits]("compiler", "wiki_edits", instruction("compiler"), 12_000)

// Compile is what a compile was asked to do. The wiki is the one that holds the
// run's sidecars.
type Compile struct {
	// Documents counts those to fold in, and Unchanged those that need nothing.
	Documents int `json:"documents"`
	Unchanged int `json:"unchanged"`
	// Passes is the most that one document may take.
	Passes   int  `json:"passes"`
	NoCommit bool `json:"no_commit,omitempty"`
	// ByHeadings takes the topics from the documents' own headings, for a back end that has no compiler.
	ByHeadings bool `json:"by_headings,omitempty"`
	// Profile is the name that the wiki remembers for the next sync.
	Profile string `json:"profile,omitempty"`
}

// CompilerInput is a stretch of a document, and a little of the wiki.
type CompilerInput struct {
	Document string `json:"document"`
	// File is the document's file name, which may hold its number.
	File string `json:"file"`
	// Sources are the wiki's other documents that are closest to this one.
	Sources []WikiSource `json:"sources"`
	// Started are pages that hold other parts of the document.
	Started []WikiPage `json:"started"`
	// Found are the pages that a search for the blocks' words found.
	Found  []WikiPage      `json:"found"`
	Blocks []NumberedBlock `json:"blocks"`
}

// WikiSource is another document of the wiki, as the compiler sees it.
type WikiSource struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Date   string `json:"date,omitempty"`
	Status string `json:"status,omitempty"`
	// Says are its own words about what it supersedes or amends.
	Says []string `json:"says,omitempty"`
}

// NumberedBlock is a heading, paragraph, list, table or listing.
type NumberedBlock struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// WikiPage is a page as the compiler sees it.
type WikiPage struct {
	Path     string        `json:"path"`
	Title    string        `json:"title"`
	Passages []WikiPassage `json:"passages,omitempty"`
	// Near numbers the given blocks of a corrected document that replace or adjoin text on this page.
	Near []int `json:"near,omitempty"`
}

// WikiPassage is a block of a page.
type WikiPassage struct {
	ID string `json:"id"`
	// Source is the id of the document that gave it, and empty for what a person wrote.
	Source string `json:"source,omitempty"`
	Text   string `json:"text"`
}

// WikiEdits is the compiler's reply.
type WikiEdits struct {
	// Name and Date are how a page introduces the document's text.
	Name           string       `json:"name" reply:"optional"`
	Date           string       `json:"date" reply:"optional"`
	Relations      []Relation   `json:"relations" reply:"optional" validate:"max=20,dive"`
	Pages          []PageEdit   `json:"pages" validate:"max=100,dive"`
	LeftOut        []Omission   `json:"left_out" validate:"max=100,dive"`
	Contradictions []BlockMatch `json:"contradictions" validate:"max=50,dive"`
	// Repeats are blocks that say nothing beyond a passage of a page.
	Repeats []BlockMatch `json:"repeats" validate:"max=200,dive"`
}

// The kinds of [Relation].
const (
	Supersedes   = "supersedes"
	Amends       = "amends"
	SupersededBy = "superseded_by"
	AmendedBy    = "amended_by"
)

// Relation says that a document replaces all or part of another, or is replaced by it.
type Relation struct {
	Kind string `json:"kind" validate:"oneof=supersedes amends superseded_by amended_by"`
	// Source is the other document's id. It is empty while the wiki lacks that document.
	Source string `json:"source"`
	Quote  string `json:"quote" validate:"notblank"`
}

// BlockSpan is the blocks from First to Last, both included.
type BlockSpan struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// PageEdit puts blocks on a page, which it makes if there is none.
type PageEdit struct {
	Path    string      `json:"path" validate:"notblank" jsonschema:"a page that you were shown, or a new one such as concepts/rate-limits.md"`
	Title   string      `json:"title" validate:"notblank" jsonschema:"the topic's name; a page that exists keeps its own"`
	Tags    []string    `json:"tags" validate:"max=8"`
	Spans   []BlockSpan `json:"spans" validate:"min=1,max=200"`
	Related []string    `json:"related" validate:"max=8" jsonschema:"paths of pages that its reader should see next"`
}

// Omission leaves blocks out of the wiki.
type Omission struct {
	Span   BlockSpan `json:"span"`
	Reason string    `json:"reason" validate:"oneof=navigation boilerplate duplicate unreadable"`
}

// BlockMatch sets a block against a passage of a page.
type BlockMatch struct {
	Block   int    `json:"block"`
	Page    string `json:"page" validate:"notblank"`
	Passage string `json:"passage" validate:"notblank" jsonschema:"the passage's id"`
	// BlockWords and PassageWords are what each side says of the point in dispute.
	BlockWords   string `json:"block_words"`
	PassageWords string `json:"passage_words"`
}

// Placement is the saved output of StagePlace.
type Placement struct {
	Edits WikiEdits `json:"edits"`
	// Through is the last block that was offered.
	Through int `json:"through"`
}

// PassResult is the saved output of StageFold.
type PassResult struct {
	Document string `json:"document"`
	Number   int    `json:"number"`
	// Before and After are the wiki's hash without its logs, or empty for no wiki.
	Before string `json:"before"`
	After  string `json:"after"`
	// Settled reports that the pass changed nothing, and so was the last.
	Settled bool     `json:"settled"`
	Commit  string   `json:"commit,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Coverage has an entry for each document that the pass folded in.
	Coverage []Coverage `json:"coverage,omitempty"`
}

// Coverage accounts for every block of a document.
type Coverage struct {
	Document string `json:"document"`
	// Source is the document's page in sources/.
	Source string `json:"source"`
	Pages  int    `json:"pages"`
	// Blocks is the sum of the next three.
	Blocks  int `json:"blocks"`
	Placed  int `json:"placed"`
	LeftOut int `json:"left_out"`
	// Unplaced blocks got no topic from the model, and are on the source's page.
	Unplaced int `json:"unplaced"`
	// Overridden counts placed blocks that a person has since edited or removed.
	Overridden int `json:"overridden,omitempty"`
	// Flagged counts the contradictions between the document and its pages.
	Flagged int `json:"flagged,omitempty"`
}

// DocumentState is how a document relates to what a wiki has.
type DocumentState string

// The states.
const (
	DocumentNew       DocumentState = "new"
	DocumentCorrected DocumentState = "corrected"
	// DocumentUnfinished is a source that was only ingested, or whose compile stopped.
	DocumentUnfinished DocumentState = "unfinished"
	// DocumentRenamed has moved, and DocumentRelabelled has a status, tags or an expiry that its pages lack.
	DocumentRenamed    DocumentState = "renamed"
	DocumentRelabelled DocumentState = "relabelled"
	DocumentDeleted    DocumentState = "deleted"
	DocumentUnchanged  DocumentState = "unchanged"
)

// FoundDocument is a document that a survey found.
type FoundDocument struct {
	File     string        `json:"file"`
	Standing DocumentState `json:"standing"`
}
