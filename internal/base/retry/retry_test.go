package retry_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"compendium/internal/base/retry"
)

func TestDoWaitsOutWhatPassesAndNothingElse(t *testing.T) {
	busy, broken := errors.New("busy"), errors.New("broken")
	policy := retry.Policy{Patience: 10 * time.Second, Shortest: time.Second, Longest: 4 * time.Second}
	for name, c := range map[string]struct {
		failure      error
		lasts, asked time.Duration
		want         error
		took         time.Duration
	}{
		"a short outage":      {failure: busy, lasts: 3 * time.Second, took: 4 * time.Second},
		"a long outage":       {failure: busy, lasts: time.Hour, want: busy, took: 10 * time.Second},
		"a wait that is due":  {failure: busy, lasts: time.Second, asked: 6 * time.Second, took: 6 * time.Second},
		"a wait that is long": {failure: busy, lasts: time.Second, asked: time.Minute, want: busy},
		"a lasting failure":   {failure: broken, lasts: time.Hour, want: broken},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			_, err := retry.Do(t.Context(), policy, func() (bool, error) {
				if time.Since(start) < c.lasts {
					return false, c.failure
				}
				return true, nil
			}, func(err error) (time.Duration, bool) { return c.asked, errors.Is(err, busy) })
			if !errors.Is(err, c.want) || time.Since(start) != c.took {
				t.Errorf("%s: %v after %s, want %v after %s", name, err, time.Since(start), c.want, c.took)
			}
		})
	}
}
