package pricing

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/shopspring/decimal"
)

// ErrCap marks a call that was not made, because it might have passed a cap.
var ErrCap = errors.New("the cap allows no such call")

// Refusal says why the cap has no room for what may cost need, or is empty if it has.
func (c Cap) Refusal(what string, need, spent decimal.Decimal) string {
	if c.Allows(spent.Add(need)) {
		return ""
	}
	limit, _ := c.USD()
	return fmt.Sprintf("the %s could cost %s, and %s of the %s cap is spent", what, Format(need), Format(spent), Format(limit))
}

// Account holds everything that one process buys to one cap. Its zero value has the default cap.
// It is safe for concurrent use.
type Account struct {
	Cap Cap

	mu              sync.Mutex
	spent, reserved decimal.Decimal
	// lent reports that a run has all that was left.
	lent bool
	// settled closes when a reservation ends.
	settled chan struct{}
}

var errLent = fmt.Errorf("%w: a run is spending it, so wait until that has ended", ErrCap)

// Reserve sets aside the most that a call can cost, waiting while other calls are in the way.
// The caller gives settle what the call did cost.
func (a *Account) Reserve(ctx context.Context, what string, need decimal.Decimal) (settle func(cost decimal.Decimal), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for ctx.Err() == nil {
		switch refusal := a.Cap.Refusal(what, need, a.spent); {
		case need.IsZero():
			return a.hold(need, false), nil
		case a.lent:
			return nil, errLent
		case refusal != "":
			return nil, fmt.Errorf("%w: %s; the user can raise --max-cost", ErrCap, refusal)
		case a.Cap.Allows(decimal.Sum(a.spent, a.reserved, need)):
			return a.hold(need, false), nil
		}
		settled := a.settled
		a.mu.Unlock()
		select {
		case <-settled:
		case <-ctx.Done():
		}
		a.mu.Lock()
	}
	return nil, context.Cause(ctx)
}

// Lend gives all that is left to a run, which keeps to that cap by its own journal.
func (a *Account) Lend() (share Cap, settle func(cost decimal.Decimal), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	limit, limited := a.Cap.USD()
	left := limit.Sub(a.spent).Sub(a.reserved)
	switch {
	case !limited:
		return NoCap, a.hold(decimal.Zero, false), nil
	case a.lent:
		return Cap{}, nil, errLent
	case limit.IsPositive() && !left.IsPositive():
		return Cap{}, nil, fmt.Errorf("%w: all %s of it is spent; the user can raise --max-cost", ErrCap, Format(limit))
	}
	a.lent = true
	return CapAt(left), a.hold(left, true), nil
}

func (a *Account) hold(usd decimal.Decimal, loan bool) func(cost decimal.Decimal) {
	if a.reserved = a.reserved.Add(usd); a.settled == nil {
		a.settled = make(chan struct{})
	}
	return func(cost decimal.Decimal) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.spent, a.reserved, a.lent = a.spent.Add(cost), a.reserved.Sub(usd), a.lent && !loan
		close(a.settled)
		a.settled = make(chan struct{})
	}
}
