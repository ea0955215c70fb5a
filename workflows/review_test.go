package workflows_test

import (
	"context"
	"log/slog"
	"slices"
	"testing"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"compendium/activities"
	"compendium/workflows"
)

func TestAReviewWhoseHistoryIsLongContinuesAsNew(t *testing.T) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env, filled := suite.NewTestWorkflowEnvironment(), []int{}
	env.RegisterActivityWithOptions(func(context.Context, activities.TabulateInput) (activities.TabulateResult, error) {
		return activities.TabulateResult{Lots: []int{len(filled), len(filled) + 1}, Parallel: 1}, nil
	}, activity.RegisterOptions{Name: "Tabulate"})
	env.RegisterActivityWithOptions(func(_ context.Context, in activities.ReviewInput) (activities.Outcome, error) {
		filled = append(filled, in.Lot)
		env.SetContinueAsNewSuggested(in.Lot >= 2)
		return activities.Outcome{}, nil
	}, activity.RegisterOptions{Name: "Review"})
	env.ExecuteWorkflow(workflows.Review, workflows.Input{})
	if err := env.GetWorkflowError(); !workflow.IsContinueAsNewError(err) || !slices.Equal(filled, []int{0, 1, 2, 3}) {
		t.Errorf("it ended with %v, after the lots %v", err, filled)
	}
}
