package paid

import (
	"context"
	"errors"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model"
	"compendium/internal/model/openai"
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

func (c *Caller) lose(attempt journal.Attempt, problem string) error {
	return c.Journal.Record(journal.Event{Type: journal.AttemptLost, Invocation: attempt.Invocation, Attempt: attempt.ID, Problem: problem})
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
	for wait := model.PollInterval(0); ; {
		if err := c.pause(ctx, wait); err != nil {
			return err
		}
		reply, err := client.Poll(ctx, attempt.ResponseID)
		failure, failed := errors.AsType[*model.Error](err)
		switch {
		case !failed && reply.Status != model.Pending:
			return c.finish(ctx, client, attempt.ID, reply)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !failed && time.Since(began) > limits.Call:
			return stopAt(attempt.Invocation, contracts.StopUnavailable, attempt.ID+" is still running after "+limits.Call.String())
		case !failed:
			wait, troubleSince = model.PollInterval(time.Since(attempt.StartedAt)), time.Time{}
			continue
		case reply.Status == model.Failed && attempt.Session != c.Session:
			// The limit that an earlier session ran into may have been lifted since.
			return c.Journal.Record(journal.Event{Type: journal.AttemptTurnedAway, Invocation: attempt.Invocation, Attempt: attempt.ID, Problem: failure.Message})
		case reply.Status == model.Failed:
			return c.recordFailure(attempt.Invocation, attempt.ID, failure)
		case failure.Kind == model.Denied:
			return c.halt(denied(failure))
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

// missing handles a response that the provider does not know. Another project's
// key would get the same answer, so only the user can say to buy it again.
func (c *Caller) missing(run journal.Run, attempt journal.Attempt) error {
	if run.RetryFailed {
		return c.lose(attempt, "the provider no longer has the response")
	}
	return stopAt(attempt.Invocation, contracts.StopMissing,
		"the provider does not know the response to "+attempt.ID+"; use a key of the project that the run began with, or it will be bought again")
}

// finish saves a reply and its cost, and then has the provider forget it.
func (c *Caller) finish(ctx context.Context, client line, id string, reply model.Reply) error {
	var attempt journal.Attempt
	err := c.Journal.Commit(func(run journal.Run) ([]journal.Event, error) {
		attempt, _ = run.Attempt(id)
		event := journal.Event{Type: journal.AttemptFinished, Invocation: attempt.Invocation, Attempt: id, ResponseID: reply.ID, Reply: &reply}
		if reply.Usage != nil {
			if usd, priced := client.catalog.Cost(attempt.Model, reply.Tier, *reply.Usage); priced {
				event.USD = &usd
			}
		}
		return []journal.Event{event}, nil
	})
	if err != nil || reply.ID == "" {
		return err
	}
	attempt.ResponseID = reply.ID
	_, err = c.forget(ctx, client.Client, attempt)
	return err
}

// forget reports whether the provider deleted the response. If not, Tidy tries again.
func (c *Caller) forget(ctx context.Context, client *openai.Client, attempt journal.Attempt) (bool, error) {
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
	connection, connectErr := Connect(c.Env, run)
	for _, attempt := range run.Attempts {
		if !attempt.Stored() {
			continue
		}
		deleted := false
		// After one failure the rest would only wait out the same time-out.
		if connectErr == nil && remaining == 0 {
			if deleted, err = c.forget(ctx, openai.New(connection), attempt); err != nil {
				return remaining, err
			}
		}
		if !deleted {
			remaining++
		}
	}
	return remaining, nil
}
