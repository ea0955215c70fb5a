package find

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"compendium/internal/base/retry"
)

// longestHold bounds the wait that one reply can put on every caller. A service
// that asks for more has its requests fail instead.
const longestHold = 10 * time.Second

// paces holds a *pace for each service and address. A service counts all of
// a machine's requests together, so every run in the process shares one.
var paces sync.Map

type pace struct {
	slots, turn *semaphore.Weighted

	mu              sync.Mutex
	interval        time.Duration
	last, heldUntil time.Time
}

func paceOf(c Connection) *pace {
	shared, _ := paces.LoadOrStore(c.Name+" "+c.Address,
		&pace{slots: semaphore.NewWeighted(int64(max(c.Rate.AtOnce, 1))), turn: semaphore.NewWeighted(1), interval: c.Rate.Interval})
	return shared.(*pace)
}

// enter waits until a request may start. Unless it fails, the caller must leave.
func (p *pace) enter(ctx context.Context) error {
	if p.turn.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer p.turn.Release(1)
	if p.slots.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	for wait := p.start(); wait > 0; wait = p.start() {
		if err := retry.Sleep(ctx, wait); err != nil {
			p.leave()
			return err
		}
	}
	return nil
}

func (p *pace) leave() { p.slots.Release(1) }

// start notes that a request starts now, or returns how long it must still wait.
func (p *pace) start() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := max(time.Until(p.last.Add(p.interval)), time.Until(p.heldUntil))
	if wait <= 0 {
		p.last = time.Now()
	}
	return wait
}

// heed slows every caller down if a reply asks for that. It never speeds them up.
func (p *pace) heed(header http.Header) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if wait := retry.After(header); wait > 0 && wait <= longestHold {
		p.heldUntil = time.Now().Add(wait)
	}
	limit, _ := strconv.Atoi(header.Get("X-Rate-Limit-Limit"))
	if window, err := time.ParseDuration(header.Get("X-Rate-Limit-Interval")); err == nil && limit > 0 {
		p.interval = max(p.interval, min(window/time.Duration(limit), longestHold))
	}
}
