package compendium

import (
	"cmp"
	"context"
	"sync"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/run"
	"compendium/wiki"
)

// Create researches topic and writes the report. The topic may be empty if
// config has a plan.
//
// A [*ConfigError] means that nothing was spent or written. With a
// [*StoppedError] the result is still returned, and says what was spent.
func Create(ctx context.Context, topic string, config Config) (*Result, error) {
	return config.direct(func(options run.Options) (*run.Outcome, error) {
		return run.Start(ctx, config.order(contracts.TaskResearch, topic), options)
	})
}

// CheckDraft holds each statement of a draft to its sources, and gives the verdicts in [Result.Statements]. The draft is
// the content of a file, and name tells its format. A statement that fails is no error. Otherwise it is like [Ask].
func CheckDraft(ctx context.Context, name string, draft []byte, config Config) (*Result, error) {
	return config.direct(func(options run.Options) (*run.Outcome, error) {
		return run.Check(ctx, name, draft, config.order(contracts.TaskCheck, ""), options)
	})
}

// Plan makes one planning call and writes the plan, with what running it should
// cost, to the result's first path. [Config.PlanFile] runs it.
func Plan(ctx context.Context, topic string, config Config) (*Result, error) {
	return config.direct(func(options run.Options) (*run.Outcome, error) {
		return run.Start(ctx, config.order(contracts.TaskPlan, topic), options)
	})
}

// Recover continues the run that input, a BASE.research.json file, belongs to,
// and writes beside it. If input is a folder, or empty for the working
// directory, it continues the one unfinished run there.
func Recover(ctx context.Context, input string, recovery Recovery) (*Result, error) {
	return recovery.direct(func(options run.Options) (*run.Outcome, error) {
		return run.Recover(ctx, input, run.Recovery{Approved: recovery.AllowPaidFollowUp, RetryFailed: recovery.RetryFailed, Partial: recovery.Partial, Sources: recovery.Sources}, options)
	})
}

// Stop tells whoever is working on a run, in any process, to start no more calls.
// It does not wait for them. An agent is given no more tasks. [Recover] continues the run.
func Stop(sidecar string) error { return run.Stop(journal.BaseOf(sidecar)) }

// Refresh researches again those sections of an OKF bundle, or library entry, that
// are stale, whose quotes or sources have changed, or whose unconfirmed findings can
// now be checked, and updates it in place. Citation ids stay, and so does every page
// that was edited by hand.
//
// The topic, language and scope come from the bundle. Local sources are read
// only from config.Sources. If nothing needs doing, no run is started.
func Refresh(ctx context.Context, bundle string, config Config) (*Result, error) {
	var unchanged *contracts.Compendium
	result, err := config.direct(func(options run.Options) (outcome *run.Outcome, err error) {
		outcome, unchanged, err = run.Refresh(ctx, bundle, config.order(contracts.TaskRefresh, ""), options)
		return outcome, err
	})
	if unchanged != nil {
		result.Compendium = unchanged
	}
	return result, err
}

// Compile folds files, and the documents in folders, into a wiki. The outcome
// is in [Result.Compiled], and errors are as for [Create]. The same call made
// again after a stop or a crash continues the run.
func Compile(ctx context.Context, paths []string, config CompileConfig) (*Result, error) {
	var outcome *run.Outcome
	var found []contracts.FoundDocument
	result, err := config.direct(func(options run.Options) (_ *run.Outcome, err error) {
		outcome, found, err = config.order(paths).Start(ctx, options)
		return outcome, err
	})
	if result != nil {
		if result.Compiled == nil {
			err = cmp.Or(err, result.addCompiled(config.Wiki, outcome.Run))
		}
		result.Compiled.Found = found
	}
	return result, err
}

// BatchItem is how one topic ended. Result is nil if its run never began.
type BatchItem struct {
	Topic  string
	Result *Result
	Err    error
}

// Batch researches each topic once. It is safe to call again: finished topics
// cost nothing, and unfinished ones are recovered. One topic's failure stops no
// other, and is in its item.
func Batch(ctx context.Context, topics []string, config BatchConfig) ([]BatchItem, error) {
	var turn sync.Mutex
	options, err := config.options(&turn)
	if err != nil {
		return nil, err
	}
	// A topic that is listed twice has one item.
	items, count := make([]BatchItem, len(topics)), 0
	batch := run.Batch{Order: config.order(contracts.TaskResearch, ""), Topics: topics, Concurrency: cmp.Or(config.Concurrency, 4)}
	batch.Done = func(i int, ended run.Item) {
		item := BatchItem{Topic: ended.Topic}
		if item.Result, item.Err = config.conclude(ended.Outcome, ended.Err); item.Result.RunID == "" {
			item.Result = nil
		}
		turn.Lock()
		defer turn.Unlock()
		if items[i], count = item, count+1; config.Done != nil {
			config.Done(item)
		}
	}
	if err := batch.Start(ctx, options); err != nil {
		return nil, public(err)
	}
	return items[:count], nil
}

// Serve works on runs from a Temporal cluster until ctx is done. Keys come from
// runtime's environment and never leave this process. An empty address is
// TEMPORAL_ADDRESS. Each line of the worker's log is a [Progress.Notice].
func Serve(ctx context.Context, runtime Runtime) error {
	options, err := runtime.options(new(sync.Mutex))
	if err != nil {
		return err
	}
	return public(run.Serve(ctx, options))
}

// NameBuild spares a program about 0.4 s at its first run, which Temporal's SDK
// would spend hashing the binary. It sets the SDK's binary checksum for the whole
// process, so leave it out if the program has Temporal workers of its own.
func NameBuild() { run.NameBuild() }

// direct runs work with the runtime's options, and turns its outcome into a [Result] and one of this package's errors.
func (r Runtime) direct(work func(run.Options) (*run.Outcome, error)) (*Result, error) {
	options, err := r.options(new(sync.Mutex))
	if err != nil {
		return nil, err
	}
	return r.conclude(work(options))
}

// SyncProfile returns the profile with which [Compile] should do what a sync needs: the
// configuration's, or else the one that compiled the wiki. It fails, with nothing changed,
// if that profile cannot be used, and so belongs in [wiki.SyncOptions.Check].
func SyncProfile(ctx context.Context, needed wiki.Recompile, config CompileConfig) (name string, err error) {
	_, err = config.direct(func(options run.Options) (_ *run.Outcome, err error) {
		name, err = config.order(needed.Files).SyncProfile(ctx, needed, options)
		return nil, err
	})
	return name, err
}
