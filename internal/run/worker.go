package run

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"go.temporal.io/sdk/worker"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/engine"
	"compendium/internal/run/supply"
	"compendium/workflows"
)

// clusterQueue is the task queue that every worker of a cluster serves.
const clusterQueue = "compendium"

// NameBuild gives Temporal's SDK an identity for the binary, which it would otherwise spend 400 ms hashing.
func NameBuild() {
	identity := "compendium-" + contracts.Version
	path, _ := os.Executable() // without it, the version alone will do
	if info, err := os.Stat(path); err == nil {
		identity += fmt.Sprintf("-%x-%x", info.Size(), info.ModTime().Unix())
	}
	worker.SetBinaryChecksum(identity)
}

// Serve works on runs from a cluster until ctx is done. Each line of its log is a notice.
func Serve(ctx context.Context, options Options) error {
	e, err := options.dialCluster(ctx, slog.NewTextHandler(noticeWriter(options.notify), nil))
	if err != nil {
		return err
	}
	defer e.Close()
	stop, err := startWorker(e, clusterQueue, supply.Worker{Env: options.Env})
	if err != nil {
		return err
	}
	defer stop()
	<-ctx.Done()
	return nil
}

type noticeWriter func(...string)

func (notify noticeWriter) Write(line []byte) (int, error) {
	notify(strings.TrimSpace(string(line)))
	return len(line), nil
}

// startWorker serves a task queue. Stop returns once the activities have saved what they had.
func startWorker(e *engine.Engine, queue string, supplies supply.Worker) (stop func(), err error) {
	life, cancel := context.WithCancel(context.Background())
	supplies.Shutdown = life.Done()
	w := worker.New(e.Client, queue, worker.Options{
		BackgroundActivityContext: supplies.Attach(life),
		WorkerStopTimeout:         5 * time.Second,
		// Heartbeats must not be held back for most of their time-out.
		MaxHeartbeatThrottleInterval: activities.HeartbeatTimeout / 4,
		// The SDK's one second is too little for a machine that is swapping or suspended.
		DeadlockDetectionTimeout: time.Minute,
		// By default a workflow that cannot be replayed, as after an upgrade, waits for ever. Its run can be recovered instead.
		WorkflowPanicPolicy: worker.FailWorkflow,
	})
	for _, workflow := range workflows.All() {
		w.RegisterWorkflow(workflow)
	}
	w.RegisterActivity(activities.New())
	if err := w.Start(); err != nil {
		cancel()
		return nil, err
	}
	return func() { cancel(); w.Stop() }, nil
}
