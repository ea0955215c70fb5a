package workflows

import (
	"go.temporal.io/sdk/workflow"

	"compendium/activities"
)

// Review asks the same questions of every document. If it stops early, it writes the table so far.
//
//	columns → lots → each lot: read ⟲ → check → [read again → check] → check the trace and render → publish
func Review(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	last, err := s.review(ctx)
	if err != nil {
		return Result{}, err
	}
	if !last.Stopped && !last.IsAwaited {
		s.deliver(ctx)
	}
	return s.finish(ctx, false)
}

// review fills lots until no more are handed out. Its error starts the workflow
// afresh, before its history grows too long: the journal knows where to go on.
func (s *session) review(ctx workflow.Context) (activities.TabulateResult, error) {
	for {
		next, ok := call(ctx, s, do.Tabulate, activities.TabulateInput{Run: s.Run})
		if next.Stopped = !ok; len(next.Lots) == 0 || s.unsaved != nil {
			return next, nil
		}
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return next, workflow.NewContinueAsNewError(ctx, workflow.GetInfo(ctx).WorkflowType.Name, s.Input)
		}
		sideBySide(ctx, next.Lots, next.Parallel, func(ctx workflow.Context, lot int) bool {
			return passed(ctx, s, do.Review, activities.ReviewInput{Run: s.Run, Lot: lot})
		})
	}
}
