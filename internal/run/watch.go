package run

import (
	"context"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"compendium/internal/base/text"
	"compendium/internal/engine"
	"compendium/internal/journal"
)

// How long a run may stand still before the user is told what it waits for. Each
// further notice waits three times as long, up to the longest.
const (
	clusterSilence = 3 * time.Second
	callSilence    = 30 * time.Second
	longestSilence = 5 * time.Minute
)

// watch reports progress from the journal, which shows the work of every worker.
func (s *session) watch(ctx context.Context, e *engine.Engine) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		began, moved, seen, patience := time.Now(), time.Now(), 0, clusterSilence
		for last := false; ; {
			looked := time.Now()
			run, err := s.journal.Snapshot()
			switch silent := time.Since(moved); {
			case err == nil && run.Frontier.Events > seen:
				if moved, seen, patience = time.Now(), run.Frontier.Events, clusterSilence; s.Watch != nil {
					s.Watch(s.base, run, time.Since(began))
				}
			case err == nil && !last && silent > patience:
				s.notify(s.waitingFor(ctx, e, run, silent))
				patience += min(2*patience, longestSilence)
			}
			if last {
				return
			}
			// A large run takes longer to describe, and is described less often.
			select {
			case <-time.After(min(max(100*time.Millisecond, 20*time.Since(looked)), time.Second)):
			case <-ctx.Done():
				last = true
			}
		}
	}()
	return func() { cancel(); <-done }
}

// waitingFor says why nothing has happened, or is "" while that is nothing unusual.
func (s *session) waitingFor(ctx context.Context, e *engine.Engine, run journal.Run, silent time.Duration) string {
	var calls []string
	for _, attempt := range run.OpenAttempts() {
		calls = append(calls, fmt.Sprintf("the %s (%s, sent %s ago)", attempt.Agent, attempt.ID, time.Since(attempt.StartedAt).Round(time.Second)))
	}
	if s.TemporalAddress != "" {
		asking, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		if _, err := e.CheckHealth(asking, &client.CheckHealthRequest{}); err != nil && ctx.Err() == nil {
			return "waiting for Temporal at " + s.TemporalAddress + ", which does not answer; Ctrl-C keeps the work"
		}
		if !hasWorkers(asking, e) {
			return "waiting for a worker; start one with: compendium worker --temporal-address " + text.ShellWord(s.TemporalAddress)
		}
	}
	if len(calls) == 0 || silent < callSilence*2/3 {
		return ""
	}
	return fmt.Sprintf("waiting for %s to answer %s; Ctrl-C keeps the work", run.Profile.Host(), strings.Join(calls, ", "))
}

// hasWorkers reports whether a worker has lately asked for work. Temporal lists one for minutes after it has died.
func hasWorkers(ctx context.Context, e *engine.Engine) bool {
	const longestPoll = 75 * time.Second
	queue, err := e.DescribeTaskQueue(ctx, clusterQueue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range queue.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < longestPoll {
			return true
		}
	}
	return err != nil
}
