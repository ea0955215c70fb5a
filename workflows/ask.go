package workflows

import (
	"go.temporal.io/sdk/workflow"

	"compendium/activities"
	"compendium/contracts"
)

// Ask takes a question to a few checked sentences.
//
//	answer ⟲ → check → [mend ⟲ → check] → check the trace and render → publish
func Ask(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	if s.answer(ctx) {
		s.deliver(ctx)
	}
	return s.finish(ctx, false)
}

func (s *session) answer(ctx workflow.Context) bool {
	posed, ok := call(ctx, s, do.Pose, activities.PoseInput{Run: s.Run})
	for pass, isFailed := 1, true; ok && isFailed && pass <= contracts.AskPasses; pass++ {
		if !s.inRounds(ctx, do.Answer, posed.Channels, contracts.AskSection, pass) {
			return false
		}
		var checked activities.CheckResult
		checked, ok = call(ctx, s, do.CheckAnswer, activities.CheckAnswerInput{Run: s.Run, Pass: pass})
		isFailed = checked.Failed
	}
	return ok
}

// Check holds a draft to its sources.
//
//	gather → judge → [gather more → judge] → [search → judge] → check the trace and render → publish
func Check(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	if passed(ctx, s, do.CheckDraft, activities.CheckInput{Run: s.Run}) {
		s.deliver(ctx)
	}
	return s.finish(ctx, false)
}
