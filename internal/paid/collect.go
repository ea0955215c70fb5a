package paid

import (
	"context"
	"errors"
	"fmt"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
)

// missingLimit is how long a response may be reported missing before that is believed.
const missingLimit = 10 * time.Second

// collect returns an attempt once it has an outcome. The caller holds its invocation.
func (c *Caller) collect(ctx context.Context, id string) (journal.Attempt, error) {
	run, err := c.Journal.Snapshot()
	if err != nil {
		return journal.Attempt{}, err
	}
	attempt, _ := run.Attempt(id)
	switch attempt.State {
	case journal.AttemptStarted:
		err = c.lose(attempt, "the process died before the call's id was saved")
	case journal.AttemptSubmitted:
		err = c.poll(ctx, run, attempt)
	default:
		return attempt, nil
	}
	if err != nil {
		return attempt, err
	}
	return c.collect(ctx, id)
}

// lose gives up on an attempt, which may have been billed unless its calls are not metered.
func (c *Caller) lose(attempt journal.Attempt, problem string) error {
	if attempt.Unmetered {
		return c.turnAway(attempt, problem)
	}
	return c.Journal.Record(journal.Event{Type: journal.AttemptLost, Invocation: attempt.Invocation, Attempt: attempt.ID, Problem: problem})
}

func (c *Caller) turnAway(attempt journal.Attempt, problem string) error {
	return c.Journal.Record(journal.Event{Type: journal.AttemptTurnedAway, Invocation: attempt.Invocation, Attempt: attempt.ID, Problem: problem})
}

// poll follows a background call to its end. If it stops first, the call stays
// open, and the next session takes it up.
func (c *Caller) poll(ctx context.Context, run journal.Run, attempt journal.Attempt) error {
	client, err := c.dial(run)
	if err != nil {
		return err
	}
	var troubleSince time.Time
	limits, began := run.Profile.Limits, time.Now()
	cancelled, neverBegan := false, false
	for wait := time.Duration(0); ; {
		if err := c.pause(ctx, wait); err != nil {
			return err
		}
		reply, err := client.Poll(ctx, attempt.ResponseID)
		failure, failed := errors.AsType[*model.Error](err)
		patience := limits.Call
		if reply.Queued {
			patience = min(patience, max(limits.Outage, time.Second))
		}
		switch {
		case !failed && reply.Status == model.Awaited:
			return stopAt(attempt.Invocation, contracts.StopAwaiting, "the "+attempt.Agent+" has not answered")
		case !failed && reply.Status == model.Failed && neverBegan && reply.Usage == nil:
			return c.turnAway(attempt, "it never left the provider's queue, and was cancelled")
		case !failed && reply.Status != model.Pending:
			return c.finish(ctx, client, attempt.ID, reply)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !failed && !cancelled && run.RetryFailed && attempt.Session != c.Session && time.Since(attempt.StartedAt) > patience:
			// If it cannot be cancelled it has most likely just ended, which the next poll shows.
			cancelled, neverBegan = true, client.Cancel(ctx, attempt.ResponseID) == nil && reply.Queued
			continue
		case !failed && time.Since(began) > patience:
			return stalled(attempt, reply, patience)
		case !failed:
			wait, troubleSince = model.PollInterval(time.Since(began)), time.Time{}
			continue
		case reply.Status == model.Failed && attempt.Session != c.Session:
			// The limit that an earlier session ran into may have been lifted since.
			return c.turnAway(attempt, failure.Message)
		case reply.Status == model.Failed:
			return c.recordFailure(attempt.Invocation, attempt.ID, failure)
		case failure.Kind == model.Denied:
			return c.halt(denied(failure))
		case failure.Kind == model.NotFound && attempt.Unmetered:
			return c.lose(attempt, failure.Message)
		case troubleSince.IsZero():
			troubleSince = time.Now()
		case failure.Kind == model.NotFound && time.Since(troubleSince) >= min(missingLimit, limits.Outage):
			return c.missing(run, attempt)
		}
		var stop contracts.Stops
		if wait, stop = nextTry(time.Since(troubleSince), limits.Outage, failure); stop != nil {
			return c.halt(stop)
		}
	}
}

func stalled(attempt journal.Attempt, reply model.Reply, after time.Duration) contracts.Stops {
	state := "running"
	if reply.Queued {
		state = "in the provider's queue"
	}
	stops := stopAt(attempt.Invocation, contracts.StopUnavailable, fmt.Sprintf(
		"%s is still %s after %s; --retry-failed cancels it and sends it again, and without that flag recover waits on", attempt.ID, state, after))
	stops[0].Stalled = true
	return stops
}

// missing handles a response that the provider does not know. Another project's
// key would get the same answer, so only the user can say to buy it again.
func (c *Caller) missing(run journal.Run, attempt journal.Attempt) error {
	if run.RetryFailed {
		return c.lose(attempt, "the provider no longer has the response")
	}
	return stopAt(attempt.Invocation, contracts.StopMissing,
		"the provider does not know the response to "+attempt.ID+": it has expired, as it does after about ten minutes in a project with zero data retention, "+
			"or the key is of another project; with the key that the run began with, --retry-failed buys it again")
}

// finish saves a reply and its cost, and then has the provider forget it.
func (c *Caller) finish(ctx context.Context, client line, id string, reply model.Reply) error {
	run, err := c.Journal.Snapshot()
	if err != nil {
		return err
	}
	attempt, _ := run.Attempt(id)
	event := journal.Event{Type: journal.AttemptFinished, Invocation: attempt.Invocation, Attempt: id, ResponseID: reply.ID, Reply: &reply}
	if reply.Usage != nil {
		if usd, priced := client.catalog.Cost(attempt.Model, reply.Tier, *reply.Usage); priced {
			event.USD = &usd
		}
	}
	if reply.Passing {
		event.NotBefore = time.Now().UTC().Add(run.Profile.Limits.Outage / 30)
	}
	if reply.Passing && attempt.Probe && attempt.Session == c.Session && reply.Ungranted(attempt.Search) == "" {
		// One commit ends the attempt and halts, so that no other call is bought in between. Tidy forgets the response.
		rejected := journal.Event{Type: journal.AttemptRejected, Invocation: attempt.Invocation, Attempt: id, Problem: reply.Problem}
		return c.halt(contracts.Stopf(contracts.StopUnavailable, "calls keep failing after the provider has begun to bill them: %s", reply.Problem), event, rejected)
	}
	if err := c.Journal.Record(event); err != nil || reply.ID == "" {
		return err
	}
	attempt.ResponseID = reply.ID
	_, err = c.forget(ctx, client, attempt)
	return err
}

// forget reports whether the provider deleted the response. If not, Tidy tries again.
func (c *Caller) forget(ctx context.Context, client line, attempt journal.Attempt) (bool, error) {
	if deleted := client.Forget(ctx, attempt.ResponseID) == nil; !deleted {
		return false, nil
	}
	return true, c.Journal.Record(journal.Event{Type: journal.ResponseDeleted, Invocation: attempt.Invocation, Attempt: attempt.ID})
}

// Tidy deletes from the provider the responses that are safe on disk and still
// stored. It returns how many remain there.
func (c *Caller) Tidy(ctx context.Context) (remaining int, err error) {
	run, err := c.Journal.Snapshot()
	if err != nil {
		return 0, err
	}
	client, connectErr := c.open(run)
	for _, attempt := range run.Attempts() {
		if !attempt.Stored() {
			continue
		}
		deleted := false
		// After one failure the rest would only wait out the same time-out.
		if connectErr == nil && remaining == 0 {
			if deleted, err = c.forget(ctx, client, attempt); err != nil {
				return remaining, err
			}
		}
		if !deleted {
			remaining++
		}
	}
	return remaining, nil
}
