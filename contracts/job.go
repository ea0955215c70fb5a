package contracts

import "slices"

// Task is what a run does.
type Task string

// The tasks.
const (
	TaskResearch Task = "research"
	TaskPlan     Task = "plan"
	TaskRefresh  Task = "refresh"
)

// job is what is fixed of a task.
type job struct {
	graph []StageRule
	// researches reports that it draws on the web or on --sources, and reports that it ends in a compendium.
	researches, reports bool
	// isBrief reports that its result is read at once, so that it needs no files unless the user asks for some.
	isBrief bool
}

var jobs = map[Task]job{
	TaskResearch: {graph: slices.Concat(researchGraph, reviewGraph), researches: true, reports: true},
	TaskRefresh:  {graph: slices.Concat(researchGraph, reviewGraph), researches: true, reports: true},
	TaskPlan:     {graph: researchGraph[:2], researches: true},
	TaskAsk:      {graph: slices.Concat(askGraph, reviewGraph), researches: true, reports: true, isBrief: true},
	TaskCheck:    {graph: checkGraph, researches: true, reports: true, isBrief: true},
	TaskReview:   {graph: reviewGraph, researches: true, reports: true},
	TaskCompile:  {graph: compileGraph},
}

// Graph returns the task's stages in order, or nil for an unknown task.
func (t Task) Graph() []StageRule { return jobs[t].graph }

// Researches reports whether the task draws on the web or on --sources.
func (t Task) Researches() bool { return jobs[t].researches }

// MakesReport reports whether the task ends in a compendium.
func (t Task) MakesReport() bool { return jobs[t].reports }

// MakesNewReport reports whether that compendium is a new one, in formats of the user's choice.
func (t Task) MakesNewReport() bool { return t.MakesReport() && t != TaskRefresh }

// IsBrief reports whether the task writes nothing in the working folder unless it is given an output or a format.
func (t Task) IsBrief() bool { return jobs[t].isBrief }
