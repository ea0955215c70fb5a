package run

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/collection/source"
	"compendium/internal/collection/source/ignore"
	"compendium/internal/engine"
	"compendium/internal/journal"
	"compendium/internal/run/supply"
	"compendium/workflows"
)

// session is one call's work on one run.
type session struct {
	Options
	base      journal.Base
	journal   *journal.Journal
	documents []source.Entry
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

func (o Options) dial(ctx context.Context) (*engine.Engine, error) {
	if o.TemporalAddress == "" {
		return engine.Embedded()
	}
	return o.dialCluster(ctx, slog.DiscardHandler)
}

func (o Options) dialCluster(ctx context.Context, logs slog.Handler) (*engine.Engine, error) {
	said := make(chan struct{})
	slow := time.AfterFunc(clusterSilence, func() {
		o.notify(strings.TrimSuffix("waiting for Temporal at "+o.TemporalAddress, " at "))
		close(said)
	})
	e, err := engine.Cluster(ctx, o.TemporalAddress, logs)
	if !slow.Stop() {
		<-said
	}
	if err != nil {
		return nil, &UsageError{err}
	}
	return e, nil
}

// protect keeps the run's files as private as what they hold.
func (s *session) protect(request contracts.Request) error {
	// A compile's files are in a folder that git ignores already.
	for _, sidecar := range []string{s.base.State(), s.base.Trace()} {
		if request.HasDocuments() && ignore.Exclude(disk.RealPath(sidecar)) != nil {
			s.notify("git could not be told to ignore " + sidecar + ", which holds passages of your documents")
		}
	}
	return s.base.Protect(request.HasDocuments() || request.Compile != nil, s.TemporalAddress != "")
}

func (s *session) close() {
	if s.release != nil {
		over := !exists(s.base.State())
		if !over && s.journal != nil {
			run, err := s.journal.Snapshot()
			over = err == nil && (run.Finished() || len(run.Stops) > 0 && !run.Stops.Mendable())
		}
		// Until the release, nobody else can be using the files that go.
		if over {
			s.base.RemoveWorkingFiles()
		}
		s.release()
	}
	if s.engine != nil {
		if e, err := s.engine(); err == nil {
			e.Close()
		}
	}
}

// run opens a session in the journal, and follows its workflow to the end.
func (s *session) run(ctx context.Context, recovery Recovery) (*Outcome, error) {
	e, err := s.engine()
	if err != nil {
		return nil, err
	}
	run, err := s.journal.Snapshot()
	if err == nil {
		err = s.protect(run.Request)
	}
	if err == nil {
		err = s.journal.Record(journal.Event{Type: journal.SessionStarted, Cap: s.MaxCost, Profile: s.mended, RetryFailed: recovery.RetryFailed, SearchTokens: s.searchTokens})
	}
	var ended workflows.Result
	if err == nil {
		ended, err = s.execute(ctx, e, recovery)
	}
	if err != nil {
		ended.Stops = contracts.Stopf(contracts.StopFailed, "%v", err)
	}
	if run, err = s.journal.Snapshot(); err != nil {
		return nil, err
	}
	outcome := &Outcome{Base: s.base, Run: run, Stops: run.Stops.Join(ended.Stops)}
	if ended.Stored > 0 {
		outcome.Warnings = []string{fmt.Sprintf("the provider still stores %d of this run's responses; recover tries again to delete them", ended.Stored)}
	}
	if outcome.Stops.Has(contracts.StopNoEvidence) && len(run.Attempts()) == 0 && run.Request.Task != contracts.TaskRefresh {
		// Nothing was bought, so the name is better left free for another try.
		outcome.Base = ""
		return outcome, s.base.Discard()
	}
	return outcome, nil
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
		// A command that died may have left its workflow running. Ending it loses nothing, since the journal has its work.
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}
	if s.TemporalAddress == "" {
		// A queue of its own keeps this call's keys from any other call's run.
		options.TaskQueue, options.EnableEagerStart = run.ID, true
		worker, began := supply.Worker{Env: s.Env, Documents: s.documents}, time.Now()
		if s.Watch != nil {
			worker.LaidOut = func(run journal.Run) { s.Watch(s.base, run, time.Since(began)) }
		}
		stop, err := startWorker(e, run.ID, worker)
		if err != nil {
			return workflows.Result{}, err
		}
		defer stop()
	}
	input := workflows.Input{Run: activities.Run{Base: base, ID: run.ID, Session: run.Session, Graph: contracts.GraphVersion}, Approved: recovery.Approved}
	execution, err := e.ExecuteWorkflow(ctx, options, workflowFor(run, recovery), input)
	var ended workflows.Result
	if err == nil {
		defer s.watch(ctx, e)()
		ended, err = await(ctx, execution)
	}
	if ctx.Err() == nil || err == nil {
		return ended, err
	}
	return ended, s.journal.Record(interruption())
}

// interruption is the event that tells a run's workers, wherever they are, to start nothing more.
func interruption() journal.Event {
	return journal.Event{Type: journal.Stopped, Stops: contracts.Stopf(contracts.StopInterrupted, "interrupted")}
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
	case run.Request.Task == contracts.TaskPlan && run.Profile.Offline():
		return workflows.OfflinePlan
	case run.Request.Task == contracts.TaskPlan:
		return workflows.Plan
	case run.Request.Task == contracts.TaskCompile:
		return workflows.Compile
	case run.Request.Draft != "" && !recovery.Partial:
		return workflows.Check
	case run.Profile.Offline():
		return workflows.Offline
	case recovery.Partial:
		return workflows.Draft
	case run.Request.Task == contracts.TaskReview:
		return workflows.Review
	case run.Request.Task == contracts.TaskAsk:
		return workflows.Ask
	}
	return workflows.Research
}

// Stop tells whoever is working on a run, in any process, to start nothing more. An agent works between
// commands, so its run is stopped while idle too.
func Stop(base journal.Base) error {
	isAgents := journal.Describe(base).Profile.API == contracts.AgentAPI
	if !isAgents && !base.Busy() {
		return nil
	}
	j, err := journal.Open(base)
	if err != nil {
		return err
	}
	return j.Commit(func(run journal.Run) ([]journal.Event, error) {
		stops := contracts.Stopf(contracts.StopInterrupted, "interrupted")
		if isAgents {
			stops = contracts.Stopf(contracts.StopByUser, "the user has stopped this run; continue it only if they ask")
		}
		if run.Finished() || len(run.Stops) > 0 && (!isAgents || !run.Stops.Mendable()) {
			return nil, nil
		}
		return []journal.Event{{Type: journal.Stopped, Stops: stops}}, nil
	})
}
