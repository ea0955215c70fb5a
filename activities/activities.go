// Package activities holds the side effects of a run, a file for each stage.
//
// An activity may run twice, or on any worker. So each one reads what it needs
// from the run's journal, returns at once if its output is already there, and
// saves that output itself. Only ids and flags pass through Temporal: no source
// text, no model reply, no title and no key.
package activities

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/run/supply"
)

// HeartbeatTimeout is how long a dead worker goes unnoticed.
const HeartbeatTimeout = 6 * time.Second

// Activities serves any number of runs. Its exported methods are the activities.
type Activities struct {
	mu   sync.Mutex
	open map[Run]*workspace
}

// New returns the activities for one worker, whose keys and documents reach them in their context.
func New() *Activities {
	return &Activities{open: map[Run]*workspace{}}
}

// Run names a run's sidecars and the command that is working on it.
type Run struct {
	Base    string `json:"base"`
	ID      string `json:"id"`
	Session int    `json:"session"`
	// Graph is the [contracts.GraphVersion] of the command. Under another, the same activities' inputs mean other things.
	Graph int `json:"graph"`
}

// Outcome is part of every activity's result.
type Outcome struct {
	// Again reports an attempt that was not accepted. The journal counts them.
	Again bool `json:"again,omitempty"`
	// Stopped reports that the stage cannot go on. The journal says why.
	Stopped bool `json:"stopped,omitempty"`
	// Failure says why instead, when the journal itself cannot be used.
	Failure string `json:"failure,omitempty"`
}

// Result is any activity's result.
type Result interface{ Ended() Outcome }

// Ended implements [Result].
func (o Outcome) Ended() Outcome { return o }

// errAgain asks the workflow to run the activity once more.
var errAgain = errors.New("the attempt was not accepted")

// do runs one stage, unless the user has interrupted the run.
func (a *Activities) do(ctx context.Context, ref Run, outcome *Outcome, work func(*stage) error) error {
	return a.attend(ctx, ref, outcome, func(s *stage) error {
		if s.run.Stops.Has(contracts.StopInterrupted) {
			return s.run.Stops
		}
		return work(s)
	})
}

// attend turns every failure into a stop, since retrying would not mend it. Temporal
// sees only a cancellation, which another worker takes up, and the refusal of another release's work.
func (a *Activities) attend(ctx context.Context, ref Run, outcome *Outcome, work func(*stage) error) error {
	if ref.Graph != contracts.GraphVersion {
		return temporal.NewNonRetryableApplicationError("this worker and the command are of different releases; upgrade both, and then recover", "", nil)
	}
	defer heartbeat(ctx)()
	s, err := a.begin(ref, supply.WorkerOf(ctx))
	if err != nil {
		outcome.Stopped, outcome.Failure = true, err.Error()
		return nil
	}
	defer a.end(s)
	err = work(s)
	stops, isStop := errors.AsType[contracts.Stops](err)
	switch {
	case err == nil:
		activity.GetLogger(ctx).Info("the stage is done")
		return nil
	case errors.Is(err, errAgain):
		outcome.Again = true
		return nil
	case !isStop && ctx.Err() != nil:
		return ctx.Err()
	case !isStop:
		stops = contracts.Stopf(contracts.StopFailed, "%v", err)
	}
	outcome.Stopped = true
	activity.GetLogger(ctx).Info("the stage stopped", "reason", stops[0].Reason, "section", stops[0].Section)
	// A stop's words can quote the user's documents, so they go to the journal and not to Temporal.
	err = s.journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		// One waiting task stands for all, or each reply would add a line to the trace for every task that still waits.
		if run.Session != ref.Session || len(stops) == 1 && stops.Has(contracts.StopAwaiting) && run.Held.Has(contracts.StopAwaiting) {
			return nil, nil
		}
		return []journal.Event{{Type: journal.StageStopped, Stops: stops}}, nil
	})
	if err != nil {
		outcome.Failure = err.Error()
	}
	return nil
}

func heartbeat(ctx context.Context) (stop func()) {
	ticker, done := time.NewTicker(HeartbeatTimeout/6), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				activity.RecordHeartbeat(ctx)
			case <-done:
				return
			}
		}
	}()
	return func() { ticker.Stop(); close(done) }
}
