package journal

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"compendium/contracts"
	"compendium/internal/base/disk"
)

// Journal reads and extends one run's sidecars. Any number of journals, in any
// number of processes, may be open on the same run.
type Journal struct {
	Base Base

	mu     sync.Mutex
	header header
	run    Run
	// hashes[n] is the frontier's hash after n events.
	hashes []string
	// offset is how much of the trace has been applied. After it there may be a
	// torn line, and before it a sound line that lacks its line end.
	offset             int64
	torn, unterminated bool
}

// Snapshot returns the run as it now stands on disk.
func (j *Journal) Snapshot() (Run, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	err := j.catchUp()
	return j.run.clone(), err
}

// Commit shows decide the current run and records the events that it returns,
// all under the run's lock. An error from decide records nothing.
func (j *Journal) Commit(decide func(Run) ([]Event, error)) error {
	return j.locked(func() error {
		if err := j.catchUp(); err != nil {
			return err
		}
		events, err := decide(j.run.clone())
		if err != nil || len(events) == 0 {
			return err
		}
		before := j.offset
		if err := j.append(events); err != nil {
			return err
		}
		if grewAStep(before, j.offset) {
			events = nil // nil has every derived file rewritten
		}
		return j.writeDerived(events)
	})
}

// Record commits events that depend on nothing that another writer could change.
func (j *Journal) Record(events ...Event) error {
	return j.Commit(func(Run) ([]Event, error) { return events, nil })
}

// Accept saves a stage's output, unless the invocation already has one.
func Accept[T any](j *Journal, key contracts.Key, output T) error {
	return j.Commit(func(run Run) ([]Event, error) { return Acceptance(run, key, "", output) })
}

// Acceptance returns the event that saves a stage's output, if it is still needed.
func Acceptance[T any](run Run, key contracts.Key, attempt string, output T) ([]Event, error) {
	if run.Done(key) {
		return nil, nil
	}
	data, err := json.Marshal(output)
	return []Event{{Type: Checkpointed, Invocation: key, Attempt: attempt, Output: data}}, err
}

func (j *Journal) locked(work func() error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	// A commit is short, and must go through even while a run is being cancelled.
	unlock, err := j.Base.lock(context.Background(), "commit")
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

func (j *Journal) append(events []Event) error {
	var lines []byte
	if j.unterminated {
		lines = append(lines, '\n')
	}
	// Trying the events on a copy keeps one that could not be read back out of the trace.
	trial := j.run.clone()
	for _, event := range events {
		event.Seq, event.Run, event.Prev = trial.Frontier.Events+1, trial.ID, trial.Frontier.Hash
		event.At = time.Now().UTC()
		line, err := encodeLine(event)
		if err != nil {
			return err
		}
		if err := trial.extend(bytes.TrimSpace(line)); err != nil {
			return err
		}
		lines = append(lines, line...)
	}
	if j.torn {
		if err := os.Truncate(j.Base.Trace(), j.offset); err != nil {
			return err
		}
	}
	if err := disk.Append(j.Base.Trace(), lines); err != nil {
		return err
	}
	return j.catchUp()
}

// catchUp applies whatever has been appended to the trace, by anyone.
func (j *Journal) catchUp() error {
	trace, err := os.Open(j.Base.Trace())
	if err != nil {
		return err
	}
	defer trace.Close()
	size, err := trace.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if size < j.offset {
		return refuse(j.Base.Trace(), "the trace was truncated while the run was going")
	}
	j.torn = false
	for lines := bufio.NewReader(io.NewSectionReader(trace, j.offset, size-j.offset)); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(line) == 0 {
			return nil
		}
		whole := err == nil
		if content := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(content) > 0 {
			err := j.run.extend(content)
			if err != nil && !whole {
				j.torn = true
				return nil
			}
			if err != nil {
				return &RefusalError{File: j.Base.Trace(), Line: j.run.Frontier.Events + 1, Reason: err.Error()}
			}
			j.hashes = append(j.hashes, j.run.Frontier.Hash)
		}
		j.offset, j.unterminated = j.offset+int64(len(line)), !whole
	}
}

func (r *Run) extend(line []byte) error {
	event, hash, err := decodeLine(line)
	switch {
	case err != nil:
		return err
	case event.Run != r.ID:
		return fmt.Errorf("this line belongs to a different run, %s", event.Run)
	case event.Seq != r.Frontier.Events+1:
		return fmt.Errorf("event %d stands here: lines were reordered, repeated or removed", event.Seq)
	case event.Prev != r.Frontier.Hash:
		return errors.New("this line does not follow from what comes before it")
	}
	event.Invocation = r.migrate(event.Invocation)
	if err := r.apply(event); err != nil {
		return err
	}
	r.Frontier = Frontier{Events: event.Seq, Hash: hash}
	return nil
}

// writeDerived brings up to date the files that events changed; nil means all. The costs and the
// state repeat the whole run, so a large run that is at work leaves them until [grewAStep].
func (j *Journal) writeDerived(events []Event) error {
	changed := func(types ...EventType) bool {
		return events == nil || slices.ContainsFunc(events, func(e Event) bool { return slices.Contains(types, e.Type) })
	}
	if err := writeJSON(j.Base.Closure(), j.closure()); err != nil {
		return err
	}
	turned, small := changed(SessionStarted, Stopped, Published), j.offset < smallTrace
	if turned || (small || len(j.run.Stops) > 0) && changed(AttemptStarted, AttemptTurnedAway, AttemptLost, AttemptFinished, AttemptRejected, AttemptReturned) {
		if err := writeJSON(j.Base.Costs(), j.run.Costs(time.Now())); err != nil {
			return err
		}
	}
	// The state is last, so a run that it calls finished has every file current.
	if turned || small && changed(Checkpointed) {
		return disk.WriteWith(j.Base.State(), j.writeState)
	}
	return nil
}

// grewAStep reports whether a large trace has passed one of a series of sizes, each a quarter above the last.
// Whichever process takes it past one rewrites the derived files, so all that rewriting grows in step with the trace.
func grewAStep(before, after int64) bool {
	step := func(size int64) int { return int(math.Log(float64(max(size, smallTrace))) / math.Log(1.25)) }
	return step(after) > step(before)
}

// smallTrace is the size below which every commit rewrites what it changes.
const smallTrace = 256 << 10

func writeJSON[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return disk.WriteFile(path, append(data, '\n'))
}
