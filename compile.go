package compendium

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/wiki"
)

// DefaultPasses is how many passes a compile allows one document.
const DefaultPasses = 10

// CompileConfig says which wiki to compile into, and how.
type CompileConfig struct {
	// Wiki is a folder that is missing, empty or the root of an OKF bundle.
	Wiki string
	// Profile is as in [Config]. With "offline", documents' own headings give the topics.
	Profile string
	// Passes is the most that one document may take, or 0 for [DefaultPasses].
	Passes int
	// Force compiles documents again even though they have not changed.
	Force bool
	// DryRun only finds the documents and their standing.
	DryRun   bool
	NoCommit bool

	Runtime
}

// Compiled is what a compile did.
type Compiled struct {
	Wiki     string `json:"wiki"`
	NoCommit bool   `json:"-"`
	// Found is empty in a result from [Recover].
	Found     []wiki.Found     `json:"found,omitempty"`
	Unchanged int              `json:"unchanged"`
	Passes    []contracts.Pass `json:"passes"`
	// Coverage is the latest account of each document that was folded in.
	Coverage []contracts.Coverage `json:"coverage"`
	// Hash is the wiki's, without its logs, as the compile left it.
	Hash string `json:"hash"`
	// Conflicts are the contradictions that these documents brought. Both texts
	// are on the page until [wiki.Wiki.Resolve] is told which to keep.
	Conflicts []wiki.Conflict `json:"conflicts"`
}

// Compile folds files, and the documents in folders, into a wiki. The outcome
// is in [Result.Compiled], and errors are as for [Create]. The same call made
// again after a stop or a crash continues the run.
func Compile(ctx context.Context, paths []string, config CompileConfig) (*Result, error) {
	if len(paths) == 0 || config.Wiki == "" || config.Passes < 0 {
		return nil, configErrorf("a compile needs documents, a wiki's folder and at least one pass")
	}
	w, err := wiki.Adopt(config.Wiki)
	var survey wiki.Survey
	if err == nil && !config.DryRun && !config.NoCommit {
		err = w.Ready(ctx) // before anything is spent
	}
	if err == nil {
		survey, err = w.Survey(ctx, paths, config.Force)
	}
	if errors.Is(err, wiki.ErrInvalid) {
		return nil, &ConfigError{err}
	} else if err != nil {
		return nil, err
	}
	config.notifySkipped(survey.Skipped)
	result, err := config.compile(ctx, w, survey)
	if result != nil {
		result.Compiled.Found = survey.Found
	}
	return result, err
}

func (c CompileConfig) compile(ctx context.Context, w *wiki.Wiki, survey wiki.Survey) (*Result, error) {
	request := contracts.Request{Task: contracts.TaskCompile, Topic: "compile into " + w.Dir, Scope: contracts.Scope{SourcesOnly: true}}
	request.Compile = &contracts.Compile{
		Documents: len(survey.Documents), Unchanged: len(survey.Found) - len(survey.Documents), Passes: cmp.Or(c.Passes, DefaultPasses), NoCommit: c.NoCommit,
	}
	env, err := c.environment()
	if err != nil {
		return nil, &ConfigError{err}
	}
	// Runs of the same request share a name, so that paid work is found again.
	identity := sha256.Sum256(fmt.Appendln(nil, survey.Digest, env.Named(c.Profile), request.Compile.Passes, c.Force, c.NoCommit))
	name := filepath.Join(w.RunsDir(), fmt.Sprintf("compile-%x-", identity[:6]))
	runs, _ := journal.List(w.RunsDir()) // there may be none yet
	runs = slices.DeleteFunc(runs, func(run journal.Listing) bool { return !strings.HasPrefix(string(run.Base), name) })
	if i := slices.IndexFunc(runs, func(run journal.Listing) bool { return run.Resumable }); i >= 0 && !c.DryRun {
		c.notify("continuing the unfinished compile of these documents")
		return Recover(ctx, runs[i].Base.State(), Recovery{Runtime: c.Runtime})
	}
	if c.DryRun || len(survey.Documents) == 0 {
		return unchangedResult(ctx, w, request, c.DryRun)
	}
	base := journal.Base(name + "1")
	for n := 2; exists(base.State()) || exists(base.Trace()); n++ {
		base = journal.Base(fmt.Sprint(name, n))
	}
	save := func() (string, error) {
		if _, err := wiki.OfRuns(w.RunsDir()); err != nil {
			return "", err
		}
		return activities.SaveDocuments(base, survey.Documents)
	}
	return Config{Profile: c.Profile, Runtime: c.Runtime}.start(ctx, launch{base: base, request: request, save: save})
}

// unchangedResult is that of a compile that starts no run.
func unchangedResult(ctx context.Context, w *wiki.Wiki, request contracts.Request, dryRun bool) (result *Result, err error) {
	result = &Result{Paths: []string{}}
	if !dryRun {
		if result.Warnings, err = w.Recover(ctx); err != nil {
			return nil, err
		}
	}
	result.Compiled, err = compiled(w, journal.Run{Request: request})
	return result, err
}

// addCompiled completes the result of a compile's run.
func (r *Result) addCompiled(base journal.Base, run journal.Run) {
	w, err := wiki.OfRuns(filepath.Dir(string(base)))
	if r.Compiled = (&Compiled{}); err == nil {
		r.Compiled, err = compiled(w, run)
	}
	if err != nil {
		r.Warnings = append(r.Warnings, err.Error())
	}
	for _, pass := range r.Compiled.Passes {
		r.Warnings = append(r.Warnings, pass.Notes...)
	}
}

func compiled(w *wiki.Wiki, run journal.Run) (c *Compiled, err error) {
	c = &Compiled{Wiki: w.Dir, NoCommit: run.Request.Compile.NoCommit, Unchanged: run.Request.Compile.Unchanged, Passes: []contracts.Pass{}, Coverage: []contracts.Coverage{}}
	at := map[string]int{}
	for _, key := range foldKeys(run) {
		pass, _ := journal.Output[contracts.Pass](run, key) // one that cannot be decoded has stopped the run
		for _, coverage := range pass.Coverage {
			if i, seen := at[coverage.Source]; seen {
				c.Coverage[i] = coverage
			} else {
				at[coverage.Source], c.Coverage = len(c.Coverage), append(c.Coverage, coverage)
			}
		}
		pass.Coverage = nil
		c.Hash, c.Passes = pass.After, append(c.Passes, pass)
	}
	if c.Conflicts = []wiki.Conflict{}; len(run.Attempts) > 0 { // only a model finds any
		c.Conflicts, err = w.Conflicts()
	}
	c.Conflicts = slices.DeleteFunc(c.Conflicts, func(conflict wiki.Conflict) bool { _, ours := at[conflict.Source]; return !ours })
	if err == nil && c.Hash == "" {
		c.Hash, err = w.Hash()
	}
	return c, err
}

// foldKeys names a compile's passes, in order.
func foldKeys(run journal.Run) []contracts.Key {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(run.Checkpoints)), func(key contracts.Key) bool {
		_, stage := key.Split()
		return stage != contracts.StageFold
	})
	slices.SortFunc(keys, func(a, b contracts.Key) int { return run.Checkpoints[a].Seq - run.Checkpoints[b].Seq })
	return keys
}
