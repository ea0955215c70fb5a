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
	last, more := s.fillLots(ctx)
	for ; more; last, more = s.fillLots(ctx) {
		// Many thousands of documents would outgrow one history. The journal knows where to go on.
		if s.unsaved == nil && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return Result{}, workflow.NewContinueAsNewError(ctx, Review, input)
		}
	}
	if !last.Stopped && !last.IsAwaited {
		s.deliver(ctx)
	}
	return s.finish(ctx, false)
}

// review fills a table as a part of another run, and reports whether that can go on.
func (s *session) review(ctx workflow.Context) bool {
	for {
		if last, more := s.fillLots(ctx); !more {
			return last.IsFull
		}
	}
}

// fillLots fills the next few lots, and reports whether there were any.
func (s *session) fillLots(ctx workflow.Context) (activities.TabulateResult, bool) {
	next, ok := call(ctx, s, do.Tabulate, activities.TabulateInput{Run: s.Run})
	if next.Stopped = !ok; len(next.Lots) == 0 || s.unsaved != nil {
		return next, false
	}
	sideBySide(ctx, next.Lots, next.Parallel, func(ctx workflow.Context, lot int) bool {
		return passed(ctx, s, do.Review, activities.ReviewInput{Run: s.Run, Lot: lot})
	})
	return next, true
}
