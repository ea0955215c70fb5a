package journal

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/btree"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/pricing"
)

// RefusalError says which sidecar cannot be trusted, and why.
type RefusalError struct {
	File   string
	Line   int
	Reason string
}

func (e *RefusalError) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Reason)
	}
	return e.File + ": " + e.Reason
}

func refuse(file, format string, args ...any) error {
	return &RefusalError{File: file, Reason: fmt.Sprintf(format, args...)}
}

// Create starts a run's sidecars. The caller owns base, and has found it free.
func Create(base Base, request contracts.Request, profile contracts.Profile, limit pricing.Cap) (*Journal, error) {
	h := header{CreatedAt: time.Now().UTC().Truncate(time.Second), identity: identity{
		FormatVersion: FormatVersion,
		RunID:         "run-" + strings.ToLower(rand.Text()),
		GraphVersion:  contracts.GraphVersion,
	}}
	var err error
	if h.Request, err = json.Marshal(request); err != nil {
		return nil, err
	}
	if h.Profile, err = json.Marshal(profile); err != nil {
		return nil, err
	}
	h.ConfigDigest = h.configDigest()
	pristine := stateFile{header: h, Status: StatusStarted, Cap: limit, Frontier: Frontier{Hash: h.ConfigDigest}}
	if err := writeJSON(base.State(), pristine); err != nil {
		return nil, err
	}
	return Open(base)
}

// Open reads a run's sidecars and checks them against each other. What a crash
// cannot explain is a [*RefusalError].
func Open(base Base) (*Journal, error) {
	// Looking first keeps a mistyped name from leaving a lock behind.
	if _, err := os.Stat(base.State()); err != nil {
		return nil, err
	}
	j := &Journal{Base: base}
	return j, j.locked(j.load)
}

// Read opens and checks a run, for a caller that only wants to look.
func Read(base Base) (Run, error) {
	j := &Journal{Base: base}
	// A run that has ended has no locks, and looking at it should leave none.
	if _, err := os.Stat(base.locks()); err != nil && j.load() == nil {
		return j.run, nil
	}
	j, err := Open(base)
	if err != nil {
		return Run{}, err
	}
	return j.Snapshot()
}

func (j *Journal) load() error {
	state, run, err := readState(j.Base.State())
	if err != nil {
		return err
	}
	j.header, j.run, j.hashes = state.header, run, []string{state.ConfigDigest}
	closure, err := j.readClosure(state)
	if err != nil {
		return err
	}
	if err := j.catchUp(); errors.Is(err, fs.ErrNotExist) {
		return refuse(j.Base.Trace(), "the trace is missing, and the run has made progress")
	} else if err != nil {
		return err
	}
	if err := j.checkFrontier(j.Base.Closure(), closure.Frontier); err != nil {
		return err
	}
	if err := j.checkFrontier(j.Base.State(), state.Frontier); err != nil {
		return err
	}
	// The closure is written before the state, and after every commit.
	if closure.Frontier.Events < state.Frontier.Events {
		return refuse(j.Base.Closure(), "the closure is older than %s", j.Base.State())
	}
	return j.checkStages(state)
}

func readState(path string) (stateFile, Run, error) {
	var state stateFile
	if err := readJSON(path, &state); err != nil {
		return state, Run{}, err
	}
	run, err := state.begin(path)
	return state, run, err
}

// begin returns the run as it was before its first event.
func (state stateFile) begin(path string) (Run, error) {
	run := Run{
		ID: state.RunID, Graph: max(state.GraphVersion, 1), CreatedAt: state.CreatedAt, Cap: state.Cap, Frontier: Frontier{Hash: state.ConfigDigest},
		Granted: map[contracts.Key]int{},
		// A change to a tree copies whole nodes, and an attempt is large.
		attempts: *btree.NewMap[int, Attempt](4), open: *btree.NewMap[int, Attempt](4),
	}
	err := errors.Join(json.Unmarshal(state.Request, &run.Request), json.Unmarshal(state.Profile, &run.Profile))
	switch {
	case err != nil:
		return run, refuse(path, "the request or profile cannot be read: %v", err)
	case slices.Contains(run.Request.Formats, "md"):
		return run, refuse(path, `it asks for the "md" format, which was removed; start a new run with --format okf`)
	case state.configDigest() != state.ConfigDigest:
		return run, refuse(path, "the configuration digest has changed: the run id, request or profile was edited")
	case run.Graph > contracts.GraphVersion:
		return run, refuse(path, "its stage graph is version %d, and this release runs up to %d; upgrade compendium", run.Graph, contracts.GraphVersion)
	}
	run.migrateRequest()
	return run, nil
}

// readClosure also completes a run that was killed while it was being created.
func (j *Journal) readClosure(state stateFile) (closureFile, error) {
	var closure closureFile
	path := j.Base.Closure()
	err := readJSON(path, &closure)
	missing := errors.Is(err, fs.ErrNotExist)
	trace, traceErr := os.Stat(j.Base.Trace())
	pristine := state.Frontier.Events == 0 && len(state.Stages) == 0 && closure.Frontier.Events == 0 && (traceErr != nil || trace.Size() == 0)
	switch {
	case missing && !pristine:
		return closure, refuse(path, "the closure is missing, and the run has made progress")
	case missing:
		closure = j.closure()
		err = writeJSON(path, closure)
	case err != nil:
	case closure.RunID != state.RunID:
		err = refuse(path, "it belongs to a different run, %s, than %s", closure.RunID, j.Base.State())
	case closure.identity != state.identity:
		err = refuse(path, "its digests differ from those in %s", j.Base.State())
	}
	if err == nil && pristine && traceErr != nil {
		err = disk.WriteFile(j.Base.Trace(), nil)
	}
	return closure, err
}

func (j *Journal) checkFrontier(file string, frontier Frontier) error {
	switch have := j.run.Frontier.Events; {
	case frontier.Events > have:
		return refuse(j.Base.Trace(), "the trace is truncated: it has %d whole events, and %s attests %d", have, file, frontier.Events)
	case frontier.Events < 0 || j.hashes[frontier.Events] != frontier.Hash:
		return refuse(file, "its frontier is not a point in %s: one of the two was edited", j.Base.Trace())
	}
	return nil
}

func (j *Journal) checkStages(state stateFile) error {
	for key, output := range state.Stages {
		if compact(output) != string(j.run.Checkpoint(j.run.migrate(key)).Output) {
			return refuse(j.Base.State(), "the output of %s was edited: it is not the one in the trace", key)
		}
	}
	return nil
}

// readJSON reads a sidecar, looking at its version before anything else.
func readJSON[T any](path string, target *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	content, err := text.Decode(data)
	if err != nil {
		return refuse(path, "%v", err)
	}
	data = []byte(content)
	var version struct {
		FormatVersion int `json:"format_version"`
	}
	switch err := json.Unmarshal(data, &version); {
	case err != nil:
		return refuse(path, "it is not valid JSON: %v", err)
	case version.FormatVersion > FormatVersion:
		return refuse(path, "its format version is %d, and this release reads up to %d; upgrade compendium", version.FormatVersion, FormatVersion)
	case version.FormatVersion < 1:
		return refuse(path, "it has no format version, so this program did not write it")
	}
	if err := json.Unmarshal(data, target); err != nil {
		return refuse(path, "it cannot be read: %v", err)
	}
	return nil
}
