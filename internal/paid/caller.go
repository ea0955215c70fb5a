// Package paid makes model calls through the journal, so that none is bought
// twice and none passes the cap. Money is reserved before a request is sent, its
// id is saved before it is polled, and its reply is saved before it is read.
package paid

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/retry"
	"compendium/internal/evidence/checker"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/model/profile"
)

// Caller makes one session's calls.
type Caller struct {
	Journal *journal.Journal
	// Session is the command that the calls belong to. A later one ends them.
	Session int
	// Env supplies the endpoint and key. The sidecars supply neither.
	Env profile.Environment
	// Shutdown closes when the process is stopping. Nothing less abandons a
	// request that has been sent, since its reply may be the only copy.
	Shutdown <-chan struct{}
}

// Call is one invocation of an agent that replies with a Reply, and whose
// accepted result is an Output.
type Call[Reply, Output any] struct {
	Key   contracts.Key
	Agent contracts.Agent
	// Prepare builds the input. It runs only when a new request is needed.
	Prepare func(context.Context) (Input, error)
	// Accept turns a well-formed reply into the stage's output. Its error
	// rejects the attempt, and is shown to the model on the next.
	Accept func(Reply, journal.Attempt) (Output, error)
}

// Input is what an agent is given.
type Input struct {
	JSON string
	// Images must be empty unless [journal.Run.Sees].
	Images []model.Image
	journal.Shown
}

// NewInput encodes an agent's input.
func NewInput[T any](input T, shown journal.Shown) (Input, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	// Escapes would cost tokens, and turn up in quotes.
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(input)
	return Input{JSON: encoded.String(), Shown: shown}, err
}

// Attempt moves an invocation on by at most one billable request, taking up an
// earlier one if there is any. It reports whether the invocation now has an
// accepted output. When it cannot go on, the error is a [contracts.Stops].
func Attempt[Reply, Output any](ctx context.Context, c *Caller, call Call[Reply, Output]) (bool, error) {
	release, err := c.Journal.Hold(ctx, call.Key)
	if err != nil {
		return false, err
	}
	defer release()
	run, err := c.Journal.Snapshot()
	if err != nil || run.Done(call.Key) {
		return err == nil, err
	}
	attempt, err := c.obtain(ctx, run, call.Key, call.Agent, call.Prepare)
	if err != nil || attempt.State != journal.AttemptFinished {
		return false, err
	}
	if hosted := attempt.Reply.Ungranted(attempt.Search); hosted != "" {
		return false, c.halt(contracts.Stopf(contracts.StopUngranted,
			"the provider made a %s for %s, which the %s is not granted; the reply was not used", hosted, attempt.ID, attempt.Agent))
	}
	output, fault := judge(call, attempt)
	accepted := false
	err = c.Journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		fooled := errors.Is(fault, checker.ErrFooled)
		if accepted = fault == nil || fooled && run.Used(call.Key) >= attempt.Allowed+run.Granted[call.Key]; accepted {
			return journal.Acceptance(run, call.Key, attempt.ID, output)
		}
		event := journal.Event{Type: journal.AttemptRejected, Invocation: call.Key, Attempt: attempt.ID, Problem: fault.Error()}
		if attempt.Unmetered && !fooled {
			event.Type = journal.AttemptReturned
		}
		return []journal.Event{event}, nil
	})
	return accepted, err
}

func judge[Reply, Output any](call Call[Reply, Output], attempt journal.Attempt) (output Output, fault error) {
	if attempt.Reply.Status != model.Completed {
		return output, errors.New(attempt.Reply.Problem)
	}
	reply, err := contracts.Decode[Reply](attempt.Reply.Text)
	if err != nil {
		return output, err
	}
	return call.Accept(reply, attempt)
}

// obtain returns the invocation's latest attempt once it has an outcome, making
// a new one only if the last is spent.
func (c *Caller) obtain(ctx context.Context, run journal.Run, key contracts.Key, agent contracts.Agent, prepare func(context.Context) (Input, error)) (journal.Attempt, error) {
	attempts := run.AttemptsOf(key)
	if n := len(attempts); n > 0 && attempts[n-1].Live() {
		return c.collect(ctx, attempts[n-1].ID)
	}
	request := model.NewRequest(run.Profile, agent, "")
	request.Scope = run.Request.Scope
	var last journal.Attempt
	for _, attempt := range attempts {
		if attempt.Counts() {
			last = attempt
		}
		if refused := attempt.State == journal.AttemptRejected || attempt.State == journal.AttemptReturned; refused && attempt.Reply.Status != model.Failed {
			request.Correction = attempt.Problem
		}
	}
	if used := run.Used(key); used >= agent.Attempts()+run.Granted[key] {
		message := fmt.Sprintf("the %s failed %d times; the last time, %s", agent.Name, used, last.Problem)
		if last.Reply.Status == model.CutOff {
			message += fmt.Sprintf("; thinking counts as output, so raise limits.output_tokens or limits.context_tokens, or lower reasoning_effort, in profile %s", run.Profile.Name)
		}
		return journal.Attempt{}, stopAt(key, contracts.StopExhausted, message)
	}
	if err := c.halted(run); err != nil {
		return journal.Attempt{}, err
	}
	input, err := prepare(ctx)
	if err != nil {
		return journal.Attempt{}, err
	}
	request.Input, request.Images = input.JSON, input.Images
	id, err := c.send(ctx, key, request, input.Shown)
	if err != nil {
		return journal.Attempt{}, err
	}
	return c.collect(ctx, id)
}

// halted returns the reason, if any, why the session may start nothing more.
func (c *Caller) halted(run journal.Run) error {
	if run.Session != c.Session {
		return contracts.Stopf(contracts.StopInterrupted, "a later command took over the run")
	}
	if len(run.Stops) > 0 {
		return run.Stops
	}
	return nil
}

// halt records events and then stops every section of the run, on every worker.
// The first halt is the one that the session reports.
func (c *Caller) halt(stops contracts.Stops, events ...journal.Event) error {
	var reported error = stops
	err := c.Journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		if earlier := c.halted(run); earlier != nil && !stops.Has(contracts.StopUngranted) {
			reported = earlier
			return events, nil
		}
		return append(events, journal.Event{Type: journal.Stopped, Stops: stops}), nil
	})
	if err != nil {
		return err
	}
	return reported
}

// pause waits for d, ending early if the session is halted meanwhile.
func (c *Caller) pause(ctx context.Context, d time.Duration) error {
	const checkEvery = 250 * time.Millisecond
	for end := time.Now().Add(d); ; {
		run, err := c.Journal.Snapshot()
		if err == nil {
			err = c.halted(run)
		}
		if err != nil || !time.Now().Before(end) {
			return err
		}
		if err := retry.Sleep(ctx, min(time.Until(end), checkEvery)); err != nil {
			return err
		}
	}
}

func stopAt(key contracts.Key, reason contracts.StopReason, message string) contracts.Stops {
	return contracts.Stops{{Reason: reason, Section: key.Section, Message: message}}
}
