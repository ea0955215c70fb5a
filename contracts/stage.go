package contracts

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Stage is a step whose output is saved.
type Stage string

// The stages of research.
const (
	StagePlan   Stage = "plan"
	StageAgenda Stage = "agenda"
	// StageResearch draws on the web and StageRead on the user's documents. They
	// are separate calls so that local text never reaches an agent that can search.
	StageResearch    Stage = "research"
	StageRead        Stage = "read"
	StageGround      Stage = "ground"
	StageVerify      Stage = "verify"
	StageRepair      Stage = "repair"
	StageTargeted    Stage = "targeted"
	StageReground    Stage = "reground"
	StageFinalVerify Stage = "final_verify"
	StageLedger      Stage = "ledger"
	StageSynthesis   Stage = "synthesis"
)

// Key names one invocation of a stage, such as "plan" or "S02/verify". It is
// the same in every recovery of a run.
type Key string

// Key is the invocation of a stage that runs once in a run.
func (s Stage) Key() Key { return Key(s) }

// In is the stage's invocation for one section.
func (s Stage) In(section string) Key { return Key(section + "/" + string(s)) }

// Split returns the key's section, if any, and its stage.
func (k Key) Split() (section string, stage Stage) {
	cut := strings.LastIndexByte(string(k), '/')
	return string(k[:max(cut, 0)]), Stage(k[cut+1:])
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

var researchGraph = []StageRule{
	{Stage: StagePlan},
	{Stage: StageAgenda, After: []Stage{StagePlan}, Search: true},
	{Stage: StageResearch, PerSection: true, After: []Stage{StageAgenda}, Search: true},
	{Stage: StageRead, PerSection: true, After: []Stage{StageAgenda}},
	{Stage: StageGround, PerSection: true, After: []Stage{StageResearch, StageRead}},
	{Stage: StageVerify, PerSection: true, After: []Stage{StageGround}},
	{Stage: StageRepair, PerSection: true, After: []Stage{StageVerify}},
	{Stage: StageTargeted, After: []Stage{StageVerify}, Search: true},
	{Stage: StageReground, PerSection: true, After: []Stage{StageTargeted}},
	{Stage: StageFinalVerify, PerSection: true, After: []Stage{StageRepair, StageReground}},
	{Stage: StageLedger, After: []Stage{StageVerify}},
	{Stage: StageSynthesis, After: []Stage{StageLedger}},
}

// Graph returns the task's stages in order, or nil for an unknown task.
func (t Task) Graph() []StageRule {
	switch t {
	case TaskResearch, TaskRefresh:
		return researchGraph
	case TaskPlan:
		return researchGraph[:1]
	case TaskCompile:
		return compileGraph
	}
	return nil
}

// contractVersion rises when a saved stage output changes its meaning.
const contractVersion = 1

// WorkflowDigest identifies the task's stage graph and contracts. Prompts are
// left out, so that rewording one never strands a paid run.
func (t Task) WorkflowDigest() string {
	digest := sha256.New()
	fmt.Fprintln(digest, t, contractVersion)
	for _, rule := range t.Graph() {
		fmt.Fprintln(digest, rule.Stage, rule.PerSection, rule.After, rule.Search)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
