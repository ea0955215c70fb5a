// Package retry is the one way to wait out a passing failure.
package retry

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// Policy says how long a failure is waited out.
type Policy struct {
	// Patience is how long the trouble may last. Shortest and Longest bound each wait.
	Patience, Shortest, Longest time.Duration
}

// Wait returns the pause before the next try, or false when it is time to give up.
// It waits as long again as the trouble has lasted, so the wait doubles however
// many callers share the trouble. asked is the wait that the other side asked for.
func (p Policy) Wait(lasted, asked time.Duration) (time.Duration, bool) {
	switch left := p.Patience - lasted; {
	case left <= 0 || asked > left:
		return 0, false
	case asked > 0:
		return max(asked, min(lasted/4, p.Longest)), true
	default:
		return min(max(lasted, p.Shortest), p.Longest, left), true
	}
}

// Do calls try until it succeeds, fails for good or outlasts the policy, and returns
// its last result. passing reports whether an error may pass, and any wait that it asks for.
func Do[T any](ctx context.Context, policy Policy, try func() (T, error), passing func(error) (asked time.Duration, ok bool)) (T, error) {
	var since time.Time
	for {
		result, err := try()
		if err == nil || ctx.Err() != nil {
			return result, err
		}
		if since.IsZero() {
			since = time.Now()
		}
		asked, passes := passing(err)
		wait, patient := policy.Wait(time.Since(since), asked)
		if !passes || !patient {
			return result, err
		}
		if err := Sleep(ctx, wait); err != nil {
			return result, err
		}
	}
}

// Sleep waits for d, or until ctx is done.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// After returns the wait that an HTTP reply asks for, or 0.
func After(header http.Header) time.Duration {
	const longest = 24 * time.Hour
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return min(max(time.Until(date), 0), longest)
	}
	wait := func(name string, unit time.Duration) time.Duration {
		n, err := strconv.ParseFloat(header.Get(name), 64)
		if err != nil || !(n > 0) {
			return 0
		}
		return time.Duration(min(n*float64(unit), float64(longest)))
	}
	if exact := wait("Retry-After-Ms", time.Millisecond); exact > 0 {
		return exact
	}
	return wait("Retry-After", time.Second)
}
