package workflows

import (
	"context"
	"slices"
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

// Result is what the journal cannot say of how a session ended.
type Result struct {
	// Stops are those that could not be saved there.
	Stops contracts.Stops `json:"stops,omitempty"`
	// Stored counts the responses that the provider still keeps.
	Stored int `json:"stored,omitempty"`
}

// Workflow is the type of every workflow in this package.
type Workflow = func(workflow.Context, Input) (Result, error)

// All returns the workflows that a worker must serve.
func All() []Workflow {
	return []Workflow{Research, Draft, Plan, Offline, OfflinePlan, Compile, Ask, Review, Check}
}

// do names activities. Temporal calls them on a worker's own instance.
var do *activities.Activities

// session is one execution of a workflow.
type session struct {
	Input
	// unsaved are the stops that no activity could put in the journal.
	unsaved contracts.Stops
}

// call makes attempts at a stage until one is accepted, and reports whether one
// was. The journal counts them, across sessions, and stops the stage when they run out.
func call[In any, Out activities.Result](ctx workflow.Context, s *session, activity func(context.Context, In) (Out, error), in In) (Out, bool) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		// Heartbeats find a dead worker; the profile's limits bound a live one.
		StartToCloseTimeout: 24 * time.Hour,
		HeartbeatTimeout:    activities.HeartbeatTimeout,
		// These retries move work off a lost worker. They never repeat a paid call.
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumAttempts: 8},
	})
	for {
		var out Out
		err := workflow.ExecuteActivity(ctx, activity, in).Get(ctx, &out)
		switch outcome := out.Ended(); {
		case temporal.IsCanceledError(err):
			s.unsaved = s.unsaved.Join(contracts.Stopf(contracts.StopInterrupted, "the workflow was cancelled"))
		case err != nil:
			s.unsaved = s.unsaved.Join(contracts.Stopf(contracts.StopFailed, "%v", err))
		case outcome.Failure != "":
			s.unsaved = s.unsaved.Join(contracts.Stopf(contracts.StopFailed, "%s", outcome.Failure))
		case outcome.Again:
			continue
		default:
			return out, !outcome.Stopped
		}
		return out, false
	}
}

// passed is [call] for a stage of which only the success matters.
func passed[In any, Out activities.Result](ctx workflow.Context, s *session, activity func(context.Context, In) (Out, error), in In) bool {
	_, ok := call(ctx, s, activity, in)
	return ok
}

// round is an activity that makes one round of a search, and says whether its model asked for another.
type round = func(context.Context, activities.ResearchInput) (activities.ResearchResult, error)

// inRounds looks into a section in each channel, for as many rounds as its model asks.
func (s *session) inRounds(ctx workflow.Context, look round, channels []contracts.Stage, id string, pass int) bool {
	return sideBySide(ctx, channels, len(channels), func(ctx workflow.Context, channel contracts.Stage) bool {
		for n := 1; ; n++ {
			found, ok := call(ctx, s, look, activities.ResearchInput{Run: s.Run, Key: channel.In(id).At(pass, n)})
			if ok = ok && (!found.Review || s.review(ctx)); !ok || !found.More {
				return ok
			}
		}
	})
}

func (s *session) finish(ctx workflow.Context, partial bool) (Result, error) {
	// Even a cancelled workflow records why it stopped.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	finished, saved := call(ctx, s, do.Finish, activities.FinishInput{Run: s.Run, Stops: s.unsaved, Partial: partial})
	workflow.GetLogger(ctx).Info("the session ended", "session", s.Run.Session)
	if saved {
		return Result{Stored: finished.Stored}, nil
	}
	return Result{Stops: s.unsaved}, nil
}

// sideBySide works on at most limit items at a time, and reports whether all
// went through. One that stops does not hold back the others.
func sideBySide[T any](ctx workflow.Context, items []T, limit int, work func(workflow.Context, T) bool) bool {
	results := make([]bool, len(items))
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
	return !slices.Contains(results, false)
}
