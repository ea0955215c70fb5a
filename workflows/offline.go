package workflows

import (
	"go.temporal.io/sdk/workflow"

	"compendium/activities"
)

// Offline publishes the passages that match a topic best, with no model.
//
//	a section for each part of the question, and its passages → check the trace and render → publish
func Offline(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	if passed(ctx, s, do.Match, activities.MatchInput{Run: s.Run}) {
		s.deliver(ctx)
	}
	return s.finish(ctx, false)
}

// OfflinePlan is [Plan] with no model.
func OfflinePlan(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	if passed(ctx, s, do.Outline, activities.OutlineInput{Run: s.Run}) {
		passed(ctx, s, do.WritePlan, activities.WritePlanInput{Run: s.Run})
	}
	return s.finish(ctx, false)
}
