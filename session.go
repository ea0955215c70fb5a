package compendium

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/engine"
	"compendium/internal/journal"
	"compendium/internal/profile"
	"compendium/internal/source"
	"compendium/internal/text"
	"compendium/workflows"
)

// session is one call's work on one run.
type session struct {
	Runtime
	env       profile.Environment
	base      journal.Base
	journal   *journal.Journal
	documents []source.Document
	// mended is the run's profile as it is today, if the session is to take it up.
	mended *contracts.Profile

	engine  func() (*engine.Engine, error)
	release func()
}

// connect starts Temporal in the background, since there is other work to do meanwhile.
func (s *session) connect(ctx context.Context) {
	s.engine = sync.OnceValues(func() (*engine.Engine, error) { return s.dial(ctx) })
	go s.engine() //nolint:errcheck // whoever waits for it sees the error
}

func (r Runtime) dial(ctx context.Context) (*engine.Engine, error) {
	if r.TemporalAddress == "" {
		return engine.Embedded()
	}
	e, err := engine.Cluster(ctx, r.TemporalAddress)
	if err != nil {
		return nil, &ConfigError{err}
	}
	return e, nil
}

func (s *session) close() {
	if s.release != nil {
		over := !exists(s.base.State())
		if !over && s.journal != nil {
			run, err := s.journal.Snapshot()
			over = err == nil && run.Finished()
		}
		s.release()
		if over {
			s.base.RemoveWorkingFiles()
		}
	}
	if s.engine != nil {
		if e, err := s.engine(); err == nil {
			e.Close()
		}
	}
}

// run opens a session in the journal, and follows its workflow to the end.
func (s *session) run(ctx context.Context, recovery Recovery) (*Result, error) {
	e, err := s.engine()
	if err != nil {
		return nil, err
	}
	ended := workflows.Result{}
	err = s.journal.Record(journal.Event{Type: journal.SessionStarted, Cap: s.MaxCost, Profile: s.mended, RetryFailed: recovery.RetryFailed})
	if err == nil {
		ended, err = s.execute(ctx, e, recovery)
	}
	if err != nil {
		ended.Stops = contracts.Stopf(contracts.StopFailed, "%v", err)
	}
	run, err := s.journal.Snapshot()
	if err != nil {
		return nil, err
	}
	result := newResult(s.base, run, ended.Warnings)
	if ended.Stops.Has(contracts.StopNoEvidence) && len(run.Attempts) == 0 && run.Request.Task != contracts.TaskRefresh {
		// Nothing was bought, so the name is better left free for another try.
		result.Sidecar, result.Cost.Report = "", ""
		return result, errors.Join(&StoppedError{Stops: ended.Stops}, s.base.Discard())
	}
	if len(ended.Stops) > 0 {
		return result, s.stopped(run, ended.Stops)
	}
	return result, nil
}

func (s *session) execute(ctx context.Context, e *engine.Engine, recovery Recovery) (workflows.Result, error) {
	run, err := s.journal.Snapshot()
	if err != nil {
		return workflows.Result{}, err
	}
	base, err := filepath.Abs(string(s.base))
	if err != nil {
		return workflows.Result{}, err
	}
	options := client.StartWorkflowOptions{
		ID: run.ID, TaskQueue: clusterQueue,
		// A workflow left by a command that died has nothing that the journal lacks.
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}
	if s.TemporalAddress == "" {
		// A queue of its own keeps this call's keys from any other call's run.
		options.TaskQueue, options.EnableEagerStart = run.ID, true
		stop, err := startWorker(e, run.ID, activities.Options{Env: s.env, Documents: s.documents})
		if err != nil {
			return workflows.Result{}, err
		}
		defer stop()
	} else if !hasWorkers(ctx, e) {
		s.notify("no worker is serving " + s.TemporalAddress + " yet; start one with: compendium worker --temporal-address " + text.ShellWord(s.TemporalAddress))
	}
	input := workflows.Input{Run: activities.Run{Base: base, ID: run.ID, Session: run.Session}, Approved: recovery.AllowPaidFollowUp}
	execution, err := e.ExecuteWorkflow(ctx, options, workflowFor(run, recovery), input)
	var ended workflows.Result
	if err == nil {
		defer s.watch(ctx)()
		ended, err = await(ctx, execution)
	}
	if ctx.Err() == nil || err == nil {
		return ended, err
	}
	// Workers see this in the journal, wherever they are, and start nothing more.
	ended.Stops = contracts.Stopf(contracts.StopInterrupted, "interrupted")
	return ended, s.journal.Record(journal.Event{Type: journal.Stopped, Stops: ended.Stops})
}

// await asks afresh every few seconds. A busy server drops notifications, and one
// long wait that misses the last would sit out its full 20 seconds.
func await(ctx context.Context, execution client.WorkflowRun) (ended workflows.Result, err error) {
	for patience := time.Second; ; patience = min(patience+patience/8, 5*time.Second) {
		wait, cancel := context.WithCancel(ctx)
		timer := time.AfterFunc(patience, cancel)
		err = execution.Get(wait, &ended)
		cancel()
		if expired := !timer.Stop(); err == nil || !expired || ctx.Err() != nil {
			return ended, err
		}
	}
}

func workflowFor(run journal.Run, recovery Recovery) workflows.Workflow {
	switch {
	case run.Request.Task == contracts.TaskPlan:
		return workflows.Plan
	case run.Request.Task == contracts.TaskCompile:
		return workflows.Compile
	case recovery.Partial:
		return workflows.Draft
	}
	return workflows.Research
}

func hasWorkers(ctx context.Context, e *engine.Engine) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	queue, err := e.DescribeTaskQueue(ctx, clusterQueue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	return err != nil || len(queue.GetPollers()) > 0
}
