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
	"compendium/pricing"
)

var (
	errBackingOff = errors.New("the provider asked for a pause")
	errCrowded    = errors.New("other calls are in the way")
)

// reserve commits the start of an attempt, once the provider's back-off has
// passed and the cap has room for the order's worst case.
func (c *Caller) reserve(ctx context.Context, key contracts.Key, order journal.Order) (id string, err error) {
	for {
		var seen journal.Run
		err := c.Journal.Commit(func(run journal.Run) ([]journal.Event, error) {
			seen = run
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
	need := decimal.Zero
	if order.Reserved != nil {
		need = *order.Reserved
	} else if _, limited := run.Cap.USD(); limited {
		return stopAt(key, contracts.StopFailed, unpriced(order.Model, run.Profile).Error())
	}
	settled, reserved := run.Spend()
	switch limit, _ := run.Cap.USD(); {
	case !run.Cap.Allows(settled.Add(need)):
		return stopAt(key, contracts.StopCap, fmt.Sprintf("the %s could cost %s, and %s of the %s cap is spent",
			order.Agent, pricing.Format(need), pricing.Format(settled), pricing.Format(limit)))
	case !run.Cap.Allows(settled.Add(reserved).Add(need)):
		return errCrowded
	case time.Now().Before(run.NotBefore):
		return errBackingOff
	case run.Doubt && slices.ContainsFunc(run.Attempts, func(a journal.Attempt) bool { return a.State == journal.AttemptStarted }):
		// Each request that is lost costs its reservation, so one goes ahead of the rest.
		return errCrowded
	}
	return nil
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
	for _, attempt := range run.Attempts {
		if !attempt.Open() {
			continue
		}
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
