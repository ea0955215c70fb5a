package workflows

import (
	"context"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"compendium/activities"
	"compendium/contracts"
)

// Input starts a session of a run.
type Input struct {
	Run activities.Run `json:"run"`
	// Approved allows one targeted search. It lasts for this session alone.
	Approved bool `json:"approved,omitempty"`
}

// Result is how a session ended. With no Stops, it published.
type Result struct {
	Stops    contracts.Stops `json:"stops,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
}

// Workflow is the type of every workflow in this package.
type Workflow = func(workflow.Context, Input) (Result, error)

// All returns the workflows that a worker must serve.
func All() []Workflow { return []Workflow{Research, Draft, Plan, Compile} }

// do names activities. Temporal calls them on a worker's own instance.
var do *activities.Activities

type stage = func(context.Context, activities.Step) (activities.Outcome, error)

// wholeRun is the section of a stage that has none.
const wholeRun = ""

type run struct {
	Input
	agenda       activities.Agenda
	needResearch []string
	warnings     []string
}

// inOrder runs stages one after another, as far as the first that stops.
func (r *run) inOrder(ctx workflow.Context, section string, stages ...stage) contracts.Stops {
	for _, s := range stages {
		if outcome := r.untilAccepted(ctx, section, s); outcome.Stops != nil {
			return outcome.Stops
		}
	}
	return nil
}

// untilAccepted makes attempts at a stage. The journal counts them, across
// sessions, and stops the stage when they run out.
func (r *run) untilAccepted(ctx workflow.Context, section string, s stage) activities.Outcome {
	for {
		outcome := execute(ctx, s, activities.Step{Run: r.Run, Section: section, Approved: r.Approved, Warnings: r.warnings})
		if outcome.Again && outcome.Stops == nil {
			continue
		}
		if outcome.Agenda.Sections != nil {
			r.agenda = outcome.Agenda
		}
		r.warnings = append(r.warnings, outcome.Warnings...)
		return outcome
	}
}

func (r *run) finish(ctx workflow.Context, stops contracts.Stops) (Result, error) {
	// Even a cancelled workflow records why it stopped.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	outcome := execute(ctx, do.Finish, activities.Step{Run: r.Run, Stops: stops})
	return Result{Stops: stops.Join(outcome.Stops), Warnings: outcome.Warnings}, nil
}

func execute(ctx workflow.Context, s stage, step activities.Step) activities.Outcome {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		// Heartbeats find a dead worker; the profile's limits bound a live one.
		StartToCloseTimeout: 24 * time.Hour,
		HeartbeatTimeout:    activities.HeartbeatTimeout,
		// These retries move work off a lost worker. They never repeat a paid call.
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumAttempts: 8},
	})
	var outcome activities.Outcome
	if err := workflow.ExecuteActivity(ctx, s, step).Get(ctx, &outcome); temporal.IsCanceledError(err) {
		outcome.Stops = contracts.Stopf(contracts.StopInterrupted, "the workflow was cancelled")
	} else if err != nil {
		outcome.Stops = contracts.Stopf(contracts.StopFailed, "%v", err)
	}
	return outcome
}

// inParallel works on at most limit items at a time, and returns all their
// stops in the order of the items.
func inParallel[T any](ctx workflow.Context, items []T, limit int, work func(workflow.Context, T) contracts.Stops) contracts.Stops {
	results := make([]contracts.Stops, len(items))
	lanes, next := workflow.NewWaitGroup(ctx), 0
	for range min(limit, len(items)) {
		lanes.Add(1)
		workflow.Go(ctx, func(ctx workflow.Context) {
			defer lanes.Done()
			for next < len(items) {
				i := next
				next++
				results[i] = work(ctx, items[i])
			}
		})
	}
	lanes.Wait(ctx)
	var all contracts.Stops
	for _, stops := range results {
		all = all.Join(stops)
	}
	return all
}
