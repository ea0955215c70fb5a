package paid

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/retry"
	"compendium/internal/text"
)

const (
	// shutdownGrace lets a request that is under way at Ctrl-C bring back its id.
	shutdownGrace = 2 * time.Second
	// firstContactLimit is the patience for an endpoint that has never answered,
	// which is more often a wrong address or a stopped server than an outage.
	firstContactLimit = 3 * time.Second
	shortestBackOff   = 500 * time.Millisecond
	longestBackOff    = 30 * time.Second
)

// send makes one request and journals what is known of it.
func (c *Caller) send(ctx context.Context, key contracts.Key, request model.Request, offered []string) (id string, err error) {
	run, err := c.Journal.Snapshot()
	if err != nil {
		return "", err
	}
	client, err := c.dial(run)
	if err != nil {
		return "", err
	}
	agent := request.Agent
	// Some servers would cut an oversized input without a word.
	if need, room := text.EstimateTokens(request.Text()), run.Profile.InputTokens(agent); need > room {
		return "", stopAt(key, contracts.StopFailed, fmt.Sprintf(
			"the %s's input needs about %d tokens, and limits.context_tokens in profile %s leaves %d", agent.Name, need, run.Profile.Name, room))
	}
	order := journal.Order{
		Agent: agent.Name, Model: run.Profile.ModelFor(agent), Host: client.host,
		Search: agent.Search, Allowed: agent.Attempts(), Offered: offered,
	}
	if worst, priced := client.catalog.WorstCase(run.Profile, agent, len(request.Text())); priced {
		order.Reserved = &worst
	}
	if id, err = c.reserve(ctx, key, order); err != nil {
		return "", err
	}
	reply, err := c.submit(ctx, client, request)
	switch {
	case err != nil:
		return id, c.recordFailure(key, id, err)
	case reply.Status == model.Pending:
		return id, c.Journal.Record(journal.Event{Type: journal.AttemptSubmitted, Invocation: key, Attempt: id, ResponseID: reply.ID})
	}
	return id, c.finish(ctx, client, id, reply)
}

func (c *Caller) submit(ctx context.Context, client line, request model.Request) (model.Reply, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	go func() {
		select {
		case <-c.Shutdown:
			_ = retry.Sleep(ctx, shutdownGrace)
			cancel()
		case <-ctx.Done():
		}
	}()
	return client.Submit(ctx, request)
}

// recordFailure journals a request that brought no reply, and halts the run
// unless waiting may mend the cause.
func (c *Caller) recordFailure(key contracts.Key, id string, cause error) error {
	failure, ok := errors.AsType[*model.Error](cause)
	if !ok {
		return cause
	}
	event := journal.Event{Type: journal.AttemptTurnedAway, Invocation: key, Attempt: id, Problem: failure.Message}
	switch failure.Kind {
	case model.Denied:
		return c.halt(denied(failure), event)
	case model.Invalid, model.NotFound:
		if err := c.Journal.Record(event); err != nil {
			return err
		}
		return stopAt(key, contracts.StopFailed, "the provider refused the request: "+failure.Message)
	case model.Uncertain:
		event.Type = journal.AttemptLost
	}
	run, err := c.Journal.Snapshot()
	if err != nil {
		return err
	}
	patience := run.Profile.Limits.Outage
	if failure.Kind == model.Uncertain {
		if attempt, _ := run.Attempt(id); attempt.Probe {
			return c.halt(contracts.Stopf(contracts.StopUnavailable, "requests keep failing in a way that may be billed: %s", failure.Message), event)
		}
		event.NotBefore = time.Now().UTC().Add(max(failure.RetryAfter, patience/60))
		return c.Journal.Record(event)
	}
	if failure.Kind == model.Unreachable && !slices.ContainsFunc(run.Attempts, journal.Attempt.Answered) {
		patience = min(patience, firstContactLimit)
	}
	wait, stop := nextTry(run.Trouble(time.Now()), patience, failure)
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

// nextTry waits as long again as the trouble has lasted, so that the wait
// doubles however many sections are failing. It gives up past patience.
func nextTry(lasted, patience time.Duration, failure *model.Error) (time.Duration, contracts.Stops) {
	if left := patience - lasted; left > 0 && failure.RetryAfter <= left {
		if failure.RetryAfter > 0 {
			return max(failure.RetryAfter, min(lasted/4, longestBackOff)), nil
		}
		return min(max(lasted, shortestBackOff), longestBackOff, left), nil
	}
	if failure.RetryAfter > 0 {
		return 0, contracts.Stopf(contracts.StopUnavailable, "the provider asked for a wait of %s more: %s", failure.RetryAfter.Round(time.Second), failure.Message)
	}
	return 0, contracts.Stopf(contracts.StopUnavailable, "the provider was unavailable for %s: %s", patience, failure.Message)
}

func denied(failure *model.Error) contracts.Stops {
	return contracts.Stopf(contracts.StopDenied, "the provider refused the key or the account: %s", failure.Message)
}
