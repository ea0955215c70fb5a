package workflows

import (
	"go.temporal.io/sdk/workflow"

	"compendium/activities"
)

// Compile folds documents into a wiki, one after another, so that each finds the
// pages of those before it.
//
//	each document: [place each stretch → fold] until the wiki's hash stops moving
//	each page that the model made: write a summary → check it → mend what failed
func Compile(ctx workflow.Context, input Input) (Result, error) {
	s := &session{Input: input}
	unsettled, ok := call(ctx, s, do.Unsettled, activities.UnsettledInput{Run: s.Run})
	for _, document := range unsettled.Documents {
		// A thousand documents would outgrow one history. The journal knows where to go on.
		if ok && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return Result{}, workflow.NewContinueAsNewError(ctx, Compile, input)
		}
		ok = ok && s.foldIn(ctx, document)
	}
	if ok && (!unsettled.Merges || s.summarize(ctx)) {
		passed(ctx, s, do.Conclude, activities.ConcludeInput{Run: s.Run})
	}
	return s.finish(ctx, false)
}

// foldIn makes passes over a document. Folding stops the run when they run out.
func (s *session) foldIn(ctx workflow.Context, document int) bool {
	for pass := 1; passed(ctx, s, do.Place, activities.PlaceInput{Run: s.Run, Document: document, Pass: pass}); pass++ {
		if folded, ok := call(ctx, s, do.Fold, activities.FoldInput{Run: s.Run, Document: document, Pass: pass}); !ok || folded.Settled {
			return ok
		}
	}
	return false
}

func (s *session) summarize(ctx workflow.Context) bool {
	const sideBySidePages = 4
	merged, ok := call(ctx, s, do.Merged, activities.MergedInput{Run: s.Run})
	if !ok || merged.Pages == 0 {
		return ok
	}
	drafts := make([]activities.DraftSummaryInput, merged.Pages)
	for page := range drafts {
		drafts[page] = activities.DraftSummaryInput{Run: s.Run, Page: page}
	}
	return sideBySide(ctx, drafts, sideBySidePages, func(ctx workflow.Context, in activities.DraftSummaryInput) bool {
		return passed(ctx, s, do.DraftSummary, in)
	}) && passed(ctx, s, do.Summarize, activities.SummarizeInput{Run: s.Run})
}
