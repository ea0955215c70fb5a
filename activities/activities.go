// Package activities holds the side effects of a run, a file for each stage.
//
// An activity may run twice, or on any worker. So each one reads what it needs
// from the run's journal, returns at once if its output is already there, and
// saves that output itself. Only names and short verdicts pass through Temporal:
// no source text, no model reply and no key.
package activities

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"

	"compendium/contracts"
	"compendium/internal/profile"
	"compendium/internal/source"
)

// HeartbeatTimeout is how long a dead worker goes unnoticed.
const HeartbeatTimeout = 6 * time.Second

// Activities serves any number of runs. Its exported methods are the activities.
type Activities struct {
	options Options

	mu   sync.Mutex
	open map[string]*workspace
}

// Options are what a worker brings to the runs that it serves.
type Options struct {
	// Env supplies endpoints and keys.
	Env profile.Environment
	// Shutdown closes when the worker is stopping.
	Shutdown <-chan struct{}
	// Documents, if set, are the sources of the one run that the worker will
	// serve, which spares reading them back.
	Documents []source.Document
}

// New returns the activities for one worker.
func New(options Options) *Activities {
	return &Activities{options: options, open: map[string]*workspace{}}
}

// Run names a run's sidecars and the command that is working on it.
type Run struct {
	Base    string `json:"base"`
	ID      string `json:"id"`
	Session int    `json:"session"`
}

// Step is an activity's input.
type Step struct {
	Run     Run    `json:"run"`
	Section string `json:"section,omitempty"`
	// Approved allows the paid follow-up.
	Approved bool `json:"approved,omitempty"`
	// Warnings are for the result, and Stops are why the run is ending.
	Warnings []string        `json:"warnings,omitempty"`
	Stops    contracts.Stops `json:"stops,omitempty"`
}

// Outcome is an activity's result.
type Outcome struct {
	// Again reports an attempt that was not accepted. The journal counts them.
	Again bool            `json:"again,omitempty"`
	Stops contracts.Stops `json:"stops,omitempty"`
	// Agenda is set by the agenda stage.
	Agenda Agenda `json:"agenda,omitzero"`
	// Resolution is set by the verification stages.
	Resolution contracts.Resolution `json:"resolution,omitempty"`
	// Settled is set by a pass of a compile that changed nothing.
	Settled  bool     `json:"settled,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Agenda is what the workflow needs in order to fan out.
type Agenda struct {
	Sections []string `json:"sections"`
	Parallel int      `json:"parallel"`
	// Web and Local say which kinds of research each section gets.
	Web   bool `json:"web,omitempty"`
	Local bool `json:"local,omitempty"`
}

// do runs one stage, unless the user has interrupted the run.
func (a *Activities) do(ctx context.Context, step Step, work func(*stage, context.Context) (Outcome, error)) (Outcome, error) {
	return a.attend(ctx, step, func(s *stage, ctx context.Context) (Outcome, error) {
		if s.run.Stops.Has(contracts.StopInterrupted) {
			return Outcome{}, s.run.Stops
		}
		return work(s, ctx)
	})
}

// attend turns every failure into a stop, since retrying would not mend it. The
// one error that Temporal sees is a cancellation, which another worker takes up.
func (a *Activities) attend(ctx context.Context, step Step, work func(*stage, context.Context) (Outcome, error)) (Outcome, error) {
	defer heartbeat(ctx)()
	var outcome Outcome
	s, err := a.begin(step)
	if err == nil {
		defer a.end(s)
		outcome, err = work(s, ctx)
	}
	if stops, ok := errors.AsType[contracts.Stops](err); ok {
		return Outcome{Stops: stops}, nil
	}
	if err != nil && ctx.Err() == nil {
		return Outcome{Stops: contracts.Stopf(contracts.StopFailed, "%v", err)}, nil
	}
	return outcome, err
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
