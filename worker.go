package compendium

import (
	"context"
	"fmt"
	"os"
	"time"

	"go.temporal.io/sdk/worker"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/engine"
	"compendium/workflows"
)

// clusterQueue is the task queue that every worker of a cluster serves.
const clusterQueue = "compendium"

// Unless the binary has an identity, Temporal's SDK spends 400 ms hashing it to
// start a worker. This is set early so that a program's own choice replaces it.
func init() {
	identity := "compendium-" + contracts.Version
	path, _ := os.Executable() // without it, the version alone will do
	if info, err := os.Stat(path); err == nil {
		identity += fmt.Sprintf("-%x-%x", info.Size(), info.ModTime().Unix())
	}
	worker.SetBinaryChecksum(identity)
}

// Serve works on runs from a Temporal cluster until ctx is done. Keys come from
// runtime's environment and never leave this process. An empty address is
// TEMPORAL_ADDRESS.
func Serve(ctx context.Context, runtime Runtime) error {
	env, err := runtime.environment()
	if err != nil {
		return &ConfigError{err}
	}
	e, err := engine.Cluster(ctx, runtime.TemporalAddress)
	if err != nil {
		return &ConfigError{err}
	}
	defer e.Close()
	stop, err := startWorker(e, clusterQueue, activities.Options{Env: env})
	if err != nil {
		return err
	}
	defer stop()
	runtime.notify("serving task queue " + clusterQueue)
	<-ctx.Done()
	return nil
}

// startWorker serves a task queue. Stop returns once the activities have saved what they had.
func startWorker(e *engine.Engine, queue string, options activities.Options) (stop func(), err error) {
	life, cancel := context.WithCancel(context.Background())
	options.Shutdown = life.Done()
	w := worker.New(e.Client, queue, worker.Options{
		BackgroundActivityContext: life,
		WorkerStopTimeout:         5 * time.Second,
		// Heartbeats must not be held back for most of their time-out.
		MaxHeartbeatThrottleInterval: activities.HeartbeatTimeout / 4,
		// The SDK's one second is too little for a machine that is swapping or suspended.
		DeadlockDetectionTimeout: time.Minute,
	})
	for _, workflow := range workflows.All() {
		w.RegisterWorkflow(workflow)
	}
	w.RegisterActivity(activities.New(options))
	if err := w.Start(); err != nil {
		cancel()
		return nil, err
	}
	return func() { cancel(); w.Stop() }, nil
}
