package paid

import (
	"context"
	"errors"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/base/retry"
	"compendium/internal/journal"
	"compendium/internal/model"
)

const (
	// shutdownGrace lets a request that is under way at Ctrl-C bring back its id.
	shutdownGrace = 2 * time.Second
	// firstContactLimit is the patience for an endpoint that has never answered,
	// which is more often a wrong address or a stopped server than an outage.
	firstContactLimit = 3 * time.Second
	// mostAbandoned is how often a provider may take a call and drop it unbilled.
	mostAbandoned   = 5
	shortestBackOff = 500 * time.Millisecond
	longestBackOff  = 30 * time.Second
)

// send makes one request and journals what is known of it.
func (c *Caller) send(ctx context.Context, key contracts.Key, request model.Request, shown journal.Shown) (id string, err error) {
	run, err := c.Journal.Snapshot()
	if err != nil {
		return "", err
	}
	client, err := c.dial(run)
	if err != nil {
		return "", err
	}
	order, err := client.order(run, key, &request)
	if err != nil {
		return "", err
	}
	order.Shown = shown
	// While it waits for room, other calls may show that searches use more.
	if id, err = c.reserve(ctx, key, order, func(run journal.Run, order *journal.Order) { client.price(run, &request, order) }); err != nil {
		return "", err
	}
	billable, cancel := c.untilShutdown(ctx)
	defer cancel()
	reply, err := client.Submit(billable, request)
	switch {
	case err != nil:
		return id, c.recordFailure(key, id, err)
	case reply.Status == model.Pending:
		return id, c.Journal.Record(journal.Event{Type: journal.AttemptSubmitted, Invocation: key, Attempt: id, ResponseID: reply.ID})
	}
	return id, c.finish(ctx, client, id, reply)
}

// untilShutdown returns the context of a billable request, which only the end of the process abandons.
func (c *Caller) untilShutdown(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		select {
		case <-c.Shutdown:
			_ = retry.Sleep(ctx, shutdownGrace)
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// recordFailure journals a request that brought no reply, and halts the run
// unless waiting may mend the cause.
func (c *Caller) recordFailure(key contracts.Key, id string, cause error) error {
	failure, ok := errors.AsType[*model.Error](cause)
	if !ok {
		return cause
	}
	run, err := c.Journal.Snapshot()
	if err != nil {
		return err
	}
	attempt, _ := run.Attempt(id)
	event := journal.Event{Type: journal.AttemptTurnedAway, Invocation: key, Attempt: id, Problem: failure.Message}
	switch failure.Kind {
	case model.Denied:
		return c.halt(denied(failure), event)
	case model.Invalid, model.NotFound:
		// Services say in many ways that a model cannot see, so any refusal of images is tried without them, once.
		previous, _ := run.Attempt(attempt.Previous)
		repeated := !run.Sees() && previous.Images > 0 && !previous.Counts()
		event.Blind = attempt.Images > 0 && !attempt.Unmetered && !repeated
		if err := c.Journal.Record(event); err != nil || event.Blind {
			return err
		}
		return stopAt(key, contracts.StopFailed, "the request was refused: "+failure.Message)
	case model.Uncertain:
		event.Type = journal.AttemptLost
	}
	patience := run.Profile.Limits.Outage
	if failure.Kind == model.Uncertain {
		if attempt.Probe {
			return c.halt(contracts.Stopf(contracts.StopUnavailable, "requests keep failing in a way that may be billed: %s", failure.Message), event)
		}
		event.NotBefore = time.Now().UTC().Add(max(failure.RetryAfter, patience/60))
		return c.Journal.Record(event)
	}
	if _, answered := run.FirstAttempt(journal.Attempt.Answered); failure.Kind == model.Unreachable && !answered {
		patience = min(patience, firstContactLimit)
	}
	wait, stop := nextTry(run.Trouble(time.Now()), patience, failure)
	// A call that takes long to fail would make each failure look like the first.
	abandoned := slices.DeleteFunc(run.AttemptsOf(key), func(a journal.Attempt) bool { return a.Session != c.Session || a.ResponseID == "" || a.Answered() })
	if len(abandoned) >= mostAbandoned {
		stop = contracts.Stopf(contracts.StopUnavailable, "the provider took and then gave up one call %d times: %s", len(abandoned), failure.Message)
	}
	if stop != nil {
		// Only what the provider itself asked for should hold up a recovery.
		if failure.RetryAfter > 0 {
			event.NotBefore = time.Now().UTC().Add(failure.RetryAfter)
		}
		return c.halt(stop, event)
	}
	event.NotBefore = time.Now().UTC().Add(wait)
	return c.Journal.Record(event)
}

// nextTry returns the wait before another try or, past patience, the stop.
func nextTry(lasted, patience time.Duration, failure *model.Error) (time.Duration, contracts.Stops) {
	if wait, ok := (retry.Policy{Patience: patience, Shortest: shortestBackOff, Longest: longestBackOff}).Wait(lasted, failure.RetryAfter); ok {
		return wait, nil
	}
	if failure.RetryAfter > 0 {
		return 0, contracts.Stopf(contracts.StopUnavailable, "the provider asked for a wait of %s more: %s", failure.RetryAfter.Round(time.Second), failure.Message)
	}
	return 0, contracts.Stopf(contracts.StopUnavailable, "the provider was unavailable for %s: %s", patience, failure.Message)
}

func denied(failure *model.Error) contracts.Stops {
	return contracts.Stopf(contracts.StopDenied, "the provider refused the key or the account: %s", failure.Message)
}
