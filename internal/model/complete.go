package model

import (
	"context"
	"errors"
	"fmt"
	"time"

	"compendium/internal/base/retry"
)

// Complete makes one call and waits for it, for work that is too small to
// journal. A reply that is refused, cut off or ungranted is an error.
func Complete(ctx context.Context, backend Backend, request Request, limit time.Duration) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reply, err := backend.Submit(ctx, request)
	if id := reply.ID; id != "" {
		// Nothing will come back for it, so a failed deletion only leaves it to expire.
		defer func() { _ = backend.Forget(context.WithoutCancel(ctx), id) }()
	}
	if err == nil && reply.Status == Pending {
		reply, err = await(ctx, backend, reply.ID)
	}
	if err != nil {
		return reply, err
	}
	if call := reply.Ungranted(request.Agent.Search); call != "" {
		return reply, fmt.Errorf("the provider made a %s, which the %s is not granted", call, request.Agent.Name)
	}
	if reply.Status != Completed {
		return reply, errors.New(reply.Problem)
	}
	return reply, nil
}

// await polls a call to its end. Losing sight of it is [Uncertain], since it runs on and is billed.
func await(ctx context.Context, backend Backend, id string) (Reply, error) {
	for sent, asked := time.Now(), time.Duration(0); ; {
		if err := retry.Sleep(ctx, max(asked, PollInterval(time.Since(sent)))); err != nil {
			return Reply{}, err
		}
		reply, err := backend.Poll(ctx, id)
		switch failure, failed := errors.AsType[*Error](err); {
		case !failed && reply.Status == Pending:
			asked = 0
		case !failed || reply.Status == Failed:
			return reply, err
		case failure.Kind == Busy:
			asked = failure.RetryAfter
		default:
			return reply, &Error{Kind: Uncertain, Message: failure.Message}
		}
	}
}

// PollInterval is the wait before asking again about a call that has run for
// elapsed. After a few quick looks a call is polled twice a second, and from ten
// seconds on at a tenth of the time so far, or every ten seconds.
func PollInterval(elapsed time.Duration) time.Duration {
	const beat = 500 * time.Millisecond
	switch {
	case elapsed < beat/2:
		return max(elapsed, beat/16)
	case elapsed < 10*time.Second:
		return beat - elapsed%beat
	}
	return min(elapsed/10, 10*time.Second)
}
