package compendium

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"compendium/activities"
	"compendium/contracts"
	"compendium/internal/compile"
	"compendium/internal/journal"
	"compendium/internal/wikistore"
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
	// IncludeIgnored also compiles, and so commits the text of, files that git ignores.
	IncludeIgnored bool

	Runtime
}

// Compiled is what a compile did.
type Compiled struct {
	Wiki     string `json:"wiki"`
	NoCommit bool   `json:"-"`
	// Found is empty in a result from [Recover].
	Found     []contracts.FoundDocument `json:"found,omitempty"`
	Unchanged int                       `json:"unchanged"`
	Passes    []contracts.PassResult    `json:"passes"`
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
	w, _, err := wikistore.Inspect(config.Wiki)
	var survey compile.Survey
	if err == nil {
		w.NoCommit = config.NoCommit || config.DryRun
		survey, err = compile.Take(ctx, w, paths, compile.Options{Force: config.Force, IncludeIgnored: config.IncludeIgnored})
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

func (c CompileConfig) compile(ctx context.Context, w *wikistore.Store, survey compile.Survey) (*Result, error) {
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
		return unchangedResult(ctx, w, survey, request, c.DryRun)
	}
	base := journal.Base(name + "1")
	for n := 2; exists(base.State()) || exists(base.Trace()); n++ {
		base = journal.Base(fmt.Sprint(name, n))
	}
	save := func() (string, error) {
		notes, err := survey.Record(ctx)
		if c.notify(notes...); err != nil {
			return "", err
		}
		return survey.Save(base.Sources())
	}
	return Config{Profile: c.Profile, Runtime: c.Runtime}.start(ctx, launch{base: base, request: request, save: save})
}

// unchangedResult is that of a compile that starts no run.
func unchangedResult(ctx context.Context, w *wikistore.Store, survey compile.Survey, request contracts.Request, dryRun bool) (result *Result, err error) {
	result = &Result{Paths: []string{}}
	if !dryRun {
		if result.Warnings, err = survey.Record(ctx); err != nil {
			return nil, err
		}
	}
	result.Compiled, err = compiled(w, journal.Run{Request: request})
	return result, err
}

// addCompiled completes the result of a compile's run.
func (r *Result) addCompiled(base journal.Base, run journal.Run) {
	w, err := wikistore.OfRuns(filepath.Dir(string(base)))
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

func compiled(w *wikistore.Store, run journal.Run) (c *Compiled, err error) {
	c = &Compiled{Wiki: w.Dir, NoCommit: run.Request.Compile.NoCommit, Unchanged: run.Request.Compile.Unchanged}
	c.Passes, c.Coverage = compile.Account(activities.SavedBy(run), *run.Request.Compile)
	if c.Conflicts, err = (&wiki.Wiki{Dir: w.Dir}).ConflictsOf(c.Coverage); len(c.Passes) > 0 {
		c.Hash = c.Passes[len(c.Passes)-1].After
	} else if err == nil {
		c.Hash, err = w.Hash()
	}
	return c, err
}
