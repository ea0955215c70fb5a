package contracts

import (
	"cmp"
	"fmt"
	"strings"
)

// Stage is a kind of step whose output is saved.
type Stage string

// The stages of research.
const (
	StagePlan   Stage = "plan"
	StageAgenda Stage = "agenda"
	// StageResearch draws on the web, StageScholar on the literature and StageRead on the
	// user's documents. They are separate calls so that local text never reaches a search.
	StageResearch Stage = "research"
	StageScholar  Stage = "scholar"
	StageRead     Stage = "read"
	StageGround   Stage = "ground"
	StageVerify   Stage = "verify"
	StageRepair   Stage = "repair"
	StageGaps     Stage = "gaps"
	StageTargeted Stage = "targeted"
	StageLedger   Stage = "ledger"
	StageWrite    Stage = "write"
	StageCheck    Stage = "check"
	// StageVerifyPart and StageCheckPart judge what does not fit in the one call of those stages.
	StageVerifyPart Stage = "verify_part"
	StageCheckPart  Stage = "check_part"
	// StageSearch is one priced search, and StagePapers is the scholarly works that some other stage has read.
	StageSearch Stage = "search"
	StagePapers Stage = "papers"
	// StageMatch is the passages that match a section best, in a run with no model.
	StageMatch Stage = "match"
	// StageSummaries is the unchecked overview of a run that began under stage graph 1.
	StageSummaries Stage = "summaries"
)

// Doing says in a few words what a run does at this stage.
func (s Stage) Doing() string {
	return cmp.Or(map[Stage]string{
		StagePlan: "planning", StageAgenda: "setting the agenda", StageResearch: "researching",
		StageGround: "reading sources", StageVerify: "verifying", StageRepair: "repairing",
		StageTargeted: "needs more research", StageGaps: "looking for gaps", StageWrite: "writing", StageCheck: "checking",
		StageVerifyPart: "verifying", StageCheckPart: "checking", StageMatch: "searching", StageGather: "checking the draft",
		StageReview: "reviewing",
	}[s], string(s))
}

// AnswerID stands in a section's place for the report's opening answer.
const AnswerID = "A"

// FollowUpPass is the pass in which a section takes up the targeted search. It
// follows every pass that any depth makes.
const FollowUpPass = 4

// Key names one invocation of a stage. It is the same in every recovery of a run.
type Key struct {
	// Section is empty for a stage of the whole run.
	Section string
	Stage   Stage
	// Pass counts the times that the section has been taken up, and Round the
	// stage's repeats within a pass. Both start at 1.
	Pass, Round int
}

// Key is the first invocation of a stage of the whole run.
func (s Stage) Key() Key { return s.In("") }

// In is the stage's first invocation for one section.
func (s Stage) In(section string) Key { return Key{Section: section, Stage: s, Pass: 1, Round: 1} }

// At returns the key of another pass and round.
func (k Key) At(pass, round int) Key {
	k.Pass, k.Round = pass, round
	return k
}

// Compare orders the keys of one section by pass and round.
func (k Key) Compare(other Key) int { return cmp.Or(k.Pass-other.Pass, k.Round-other.Round) }

// String is "plan" or "S02/verify", and after the first invocation "S02/verify.1.2".
func (k Key) String() string {
	name := strings.TrimPrefix(k.Section+"/"+string(k.Stage), "/")
	if k.Pass > 1 || k.Round > 1 {
		name += fmt.Sprintf(".%d.%d", k.Pass, k.Round)
	}
	return name
}

// MarshalText implements [encoding.TextMarshaler].
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what [Key.String] writes.
func (k *Key) UnmarshalText(text []byte) error {
	cut := strings.LastIndexByte(string(text), '/')
	stage, counts, repeated := strings.Cut(string(text[cut+1:]), ".")
	*k = Stage(stage).In(string(text[:max(cut, 0)]))
	if _, err := fmt.Sscanf(counts, "%d.%d", &k.Pass, &k.Round); repeated && err != nil {
		return fmt.Errorf("%q names no stage", text)
	}
	return nil
}

// StageRule is one node of a task's stage graph.
type StageRule struct {
	Stage      Stage
	PerSection bool
	// After lists stages of which at least one must come earlier.
	After []Stage
	// Search reports whether the stage may ever be granted search.
	Search bool
}

// GraphVersion rises when the stages, or the meaning of a saved output, change.
// The journal migrates runs that began under an earlier one.
const GraphVersion = 3

var researchGraph = []StageRule{
	{Stage: StagePapers},
	{Stage: StagePlan},
	{Stage: StageMatch, PerSection: true, After: []Stage{StagePlan}},
	{Stage: StageAgenda, After: []Stage{StagePlan}, Search: true},
	{Stage: StageResearch, PerSection: true, After: []Stage{StageAgenda}, Search: true},
	{Stage: StageSearch, After: []Stage{StageAgenda}},
	{Stage: StageScholar, PerSection: true, After: []Stage{StageAgenda}},
	{Stage: StageRead, PerSection: true, After: []Stage{StageAgenda}},
	{Stage: StageGround, PerSection: true, After: []Stage{StageResearch, StageScholar, StageRead}},
	{Stage: StageVerifyPart, PerSection: true, After: []Stage{StageGround}},
	{Stage: StageVerify, PerSection: true, After: []Stage{StageGround}},
	{Stage: StageRepair, PerSection: true, After: []Stage{StageVerify}},
	{Stage: StageGaps, After: []Stage{StageVerify}},
	{Stage: StageTargeted, After: []Stage{StageVerify}, Search: true},
	{Stage: StageLedger, After: []Stage{StageVerify}},
	{Stage: StageWrite, PerSection: true, After: []Stage{StageLedger}},
	{Stage: StageCheckPart, PerSection: true, After: []Stage{StageWrite}},
	{Stage: StageCheck, PerSection: true, After: []Stage{StageWrite}},
	{Stage: StageSummaries, After: []Stage{StageLedger}},
}
