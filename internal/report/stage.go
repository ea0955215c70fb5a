package report

import (
	"slices"

	"compendium/contracts"
	"compendium/internal/journal"
)

func researchStage(run journal.Run) contracts.Stage {
	begun := func(stage contracts.Stage) bool {
		return slices.ContainsFunc(run.OpenAttempts(), func(a journal.Attempt) bool { return a.Invocation.Stage == stage })
	}
	switch {
	case run.Request.Compile != nil:
		return contracts.StageFold
	case run.Profile.Offline():
		return contracts.StageMatch
	case !run.Done(contracts.StagePlan.Key()):
		return contracts.StagePlan
	case !run.Done(contracts.StageAgenda.Key()):
		return contracts.StageAgenda
	case begun(contracts.StageGaps):
		return contracts.StageGaps
	case run.Done(contracts.StageLedger.Key()):
		return textStage(run, contracts.AnswerID)
	}
	return ""
}

// Stage is the section's next to finish, and is empty once it has nothing more to do by itself.
func (r Record) Stage(run journal.Run) contracts.Stage {
	if r.Offline {
		return ""
	}
	if run.Done(contracts.StageLedger.Key()) {
		if len(r.Publishable()) == 0 || run.Finished() {
			return ""
		}
		return textStage(run, r.ID)
	}
	channels := run.Request.Channels()
	last, begun := run.Latest(r.ID, append(slices.Clone(channels), contracts.StageGround, contracts.StageVerify, contracts.StageRepair)...)
	switch {
	case !begun || slices.ContainsFunc(run.OpenAttempts(), func(a journal.Attempt) bool {
		return a.Invocation.Section == r.ID && slices.Contains(channels, a.Invocation.Stage)
	}):
		return contracts.StageResearch
	case slices.Contains(channels, last.Stage):
		return contracts.StageGround
	case last.Stage != contracts.StageVerify:
		return contracts.StageVerify
	case r.NeedsRepair():
		return contracts.StageRepair
	case r.NeedsFollowUp():
		return contracts.StageTargeted
	}
	return ""
}

// textStage is the answer's for a section that waits for it, or that has no text of its own.
func textStage(run journal.Run, part string) contracts.Stage {
	if !IsBegun(run, part) {
		part = contracts.AnswerID
	}
	if _, final, _ := Manuscript(run, part); final {
		return ""
	}
	if last, _ := run.Latest(part, contracts.StageWrite, contracts.StageCheck); last.Stage == contracts.StageWrite {
		return contracts.StageCheck
	}
	return contracts.StageWrite
}
