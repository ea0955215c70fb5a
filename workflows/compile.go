package workflows

import (
	"fmt"

	"go.temporal.io/sdk/workflow"

	"compendium/contracts"
)

// Compile folds documents into a wiki, one after another, so that each finds the
// pages of those before it.
//
//	each document: [place each stretch → fold] until the wiki's hash stops moving
func Compile(ctx workflow.Context, input Input) (Result, error) {
	r := &run{Input: input}
	if stops := r.inOrder(ctx, wholeRun, do.Unsettled); stops != nil {
		return r.finish(ctx, stops)
	}
	for _, document := range r.agenda.Sections {
		// A thousand documents would outgrow one history. The journal knows where to go on.
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return Result{}, workflow.NewContinueAsNewError(ctx, Compile, input)
		}
		if stops := r.settle(ctx, document); stops != nil {
			return r.finish(ctx, stops)
		}
	}
	return r.finish(ctx, r.inOrder(ctx, wholeRun, do.Conclude))
}

// settle makes passes over a document. Folding stops the run at the cap.
func (r *run) settle(ctx workflow.Context, document string) contracts.Stops {
	for number := 1; ; number++ {
		pass := fmt.Sprint(document, ".", number)
		if stops := r.inOrder(ctx, pass, do.Place); stops != nil {
			return stops
		}
		if folded := r.untilAccepted(ctx, pass, do.Fold); folded.Stops != nil || folded.Settled {
			return folded.Stops
		}
	}
}
