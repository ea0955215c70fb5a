package model

import (
	"context"
	"errors"
	"time"

	"compendium/internal/base/retry"
)

// WhenFree repeats a call for as long as the service is [Busy], up to patience.
// It repeats nothing that may have been billed.
func WhenFree[T any](ctx context.Context, patience time.Duration, call func() (T, error)) (T, error) {
	policy := retry.Policy{Patience: patience, Shortest: time.Second / 4, Longest: 30 * time.Second}
	return retry.Do(ctx, policy, call, func(err error) (time.Duration, bool) {
		failure, ok := errors.AsType[*Error](err)
		if !ok {
			return 0, false
		}
		return failure.RetryAfter, failure.Kind == Busy
	})
}
