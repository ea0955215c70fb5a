package paid

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model/profile"
)

var (
	errBackingOff = errors.New("the provider asked for a pause")
	errCrowded    = errors.New("other calls are in the way")
)

// reserve commits the start of an attempt, once the provider's back-off has
// passed and the cap has room for the order's worst case.
func (c *Caller) reserve(ctx context.Context, key contracts.Key, order journal.Order, price func(journal.Run, *journal.Order)) (id string, err error) {
	for {
		var seen journal.Run
		err := c.Journal.Commit(func(run journal.Run) ([]journal.Event, error) {
			seen = run
			price(run, &order)
			if err := c.admit(run, key, order); err != nil {
				return nil, err
			}
			earlier := run.AttemptsOf(key)
			if len(earlier) > 0 {
				order.Previous = earlier[len(earlier)-1].ID
			}
			id = fmt.Sprintf("%s#%d", key, len(earlier)+1)
			return []journal.Event{{Type: journal.AttemptStarted, Invocation: key, Attempt: id, Order: &order}}, nil
		})
		switch {
		case errors.Is(err, errBackingOff):
			err = c.backOff(ctx, seen)
		case errors.Is(err, errCrowded):
			err = c.queue(ctx, seen)
		default:
			return id, err
		}
		if err != nil {
			return "", err
		}
	}
}

func (c *Caller) admit(run journal.Run, key contracts.Key, order journal.Order) error {
	if err := c.halted(run); err != nil {
		return err
	}
	if order.Unmetered {
		return nil
	}
	need := decimal.Zero
	if order.Reserved != nil {
		need = *order.Reserved
	} else if _, limited := run.Cap.USD(); limited {
		return stopAt(key, contracts.StopFailed, unpriced(order.Model, run.Profile).Error())
	}
	spent, reserved := run.Spend()
	switch refusal := run.Cap.Refusal(order.Agent, need, spent); {
	case refusal != "":
		return stopAt(key, contracts.StopCap, refusal)
	case !run.Cap.Allows(spent.Add(reserved).Add(need)):
		return errCrowded
	case time.Now().Before(run.NotBefore):
		return errBackingOff
	case run.Doubt && slices.ContainsFunc(run.OpenAttempts(), func(a journal.Attempt) bool { return a.State == journal.AttemptStarted }):
		// Each request that is lost costs its reservation, so one goes ahead of the rest.
		return errCrowded
	case run.Failing && slices.ContainsFunc(run.OpenAttempts(), func(a journal.Attempt) bool { return a.Probe }):
		return errCrowded
	case crowdsContext(run, order):
		return errCrowded
	}
	return nil
}

// crowdsContext reports whether an order must wait for room in a context that its server shares among calls.
func crowdsContext(run journal.Run, order journal.Order) bool {
	held := 0
	for _, attempt := range run.OpenAttempts() {
		held += attempt.InputTokens + attempt.OutputTokens
	}
	// A server of the user's own that turns a call away is most likely full.
	shared := run.Profile.Limits.SharedContext || run.Refused && profile.OwnHardware(run.Profile)
	return shared && held > 0 && held+order.InputTokens+order.OutputTokens > run.Profile.Limits.ContextTokens
}

func (c *Caller) backOff(ctx context.Context, run journal.Run) error {
	wait := time.Until(run.NotBefore)
	if wait > run.Profile.Limits.Outage {
		return c.halt(contracts.Stopf(contracts.StopUnavailable, "the provider asked for no requests before %s", run.NotBefore.Format(time.RFC3339)))
	}
	return c.pause(ctx, wait)
}

// queue waits for a reservation to end. One that nobody is attending to, as
// after a crash, would never end, so the waiter collects it.
func (c *Caller) queue(ctx context.Context, run journal.Run) error {
	for _, attempt := range run.OpenAttempts() {
		release, err := c.Journal.TryHold(attempt.Invocation)
		if errors.Is(err, journal.ErrBusy) {
			continue
		}
		if err == nil {
			_, err = c.collect(ctx, attempt.ID)
			release()
		}
		return err
	}
	return c.pause(ctx, 25*time.Millisecond)
}
