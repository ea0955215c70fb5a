package journal

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"compendium/contracts"
	"compendium/pricing"
)

// Run is everything that the sidecars say about a run, at one moment.
type Run struct {
	ID string
	// Graph is the version of the stage graph that the run began under.
	Graph     int
	CreatedAt time.Time
	Request   contracts.Request
	Profile   contracts.Profile
	Frontier  Frontier

	// Session counts the commands that have worked on the run.
	Session int
	// RetryFailed reports that the session may buy again what has failed.
	RetryFailed bool
	Cap         pricing.Cap
	Attempts    []Attempt
	// Granted counts each invocation's extra attempts.
	Granted     map[contracts.Key]int
	Checkpoints map[contracts.Key]Checkpoint
	// Stops is set once the session has stopped. No new call is then started.
	Stops contracts.Stops
	// Held is why single stages of the session have stopped.
	Held contracts.Stops
	// Issues are the latest requests for a paid follow-up. They outlast the session.
	Issues contracts.Stops
	// IssuesSavedAt is the event that first saved any.
	IssuesSavedAt int
	Published     *contracts.Published
	// PublishedIn is the session that last published.
	PublishedIn int

	// searchTokens is the most that a search has used in the other runs of a batch.
	searchTokens int
	// Failing reports that the provider gave up on a call that it had begun, and has finished none since.
	Failing bool
	// Doubt reports that a request got no clear answer, and none has got through since.
	Doubt bool
	// NotBefore is when the provider may be tried again.
	NotBefore    time.Time
	troubleSince time.Time
}

// Checkpoint is a stage's accepted output.
type Checkpoint struct {
	Seq int
	At  time.Time
	// Attempt is empty if code alone made the output.
	Attempt string
	Output  json.RawMessage
}

// Done reports whether an invocation has an accepted output.
func (r Run) Done(key contracts.Key) bool {
	_, ok := r.Checkpoints[key]
	return ok
}

// Keys returns the accepted invocations of some stages, in the order of their acceptance.
func (r Run) Keys(stages ...contracts.Stage) []contracts.Key {
	var keys []contracts.Key
	for key := range r.Checkpoints {
		if slices.Contains(stages, key.Stage) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b contracts.Key) int { return r.Checkpoints[a].Seq - r.Checkpoints[b].Seq })
	return keys
}

// Latest returns the last invocation that a section has had accepted among some stages.
func (r Run) Latest(section string, stages ...contracts.Stage) (contracts.Key, bool) {
	for _, key := range slices.Backward(r.Keys(stages...)) {
		if key.Section == section {
			return key, true
		}
	}
	return contracts.Key{}, false
}

// Finished reports whether the run has published its final result.
func (r Run) Finished() bool { return r.Published != nil && !r.Published.Draft }

// Output decodes the accepted output of an invocation.
func Output[T any](run Run, key contracts.Key) (T, error) {
	var output T
	checkpoint, ok := run.Checkpoints[key]
	if !ok {
		return output, fmt.Errorf("stage %s has not finished", key)
	}
	if err := json.Unmarshal(checkpoint.Output, &output); err != nil {
		return output, fmt.Errorf("the saved output of %s: %w", key, err)
	}
	return output, nil
}

func (r Run) clone() Run {
	r.Attempts = slices.Clone(r.Attempts)
	r.Granted, r.Checkpoints = maps.Clone(r.Granted), maps.Clone(r.Checkpoints)
	return r
}

func (r *Run) apply(event Event) error {
	switch event.Type {
	case SessionStarted:
		r.startSession(event)
	case Checkpointed:
		if r.Done(event.Invocation) {
			return fmt.Errorf("%s is accepted twice", event.Invocation)
		}
		r.Checkpoints[event.Invocation] = Checkpoint{Seq: event.Seq, At: event.At, Attempt: event.Attempt, Output: event.Output}
	case StageStopped:
		r.Held = r.Held.Join(event.Stops)
	case Stopped:
		r.stop(event)
	case Published:
		r.Published, r.PublishedIn = event.Published, r.Session
	default:
		return r.applyToAttempt(event)
	}
	return nil
}

func (r *Run) startSession(event Event) {
	r.Session++
	r.Cap, r.RetryFailed = event.Cap.Or(r.Cap), event.RetryFailed
	r.Stops, r.Held, r.Doubt, r.Failing, r.troubleSince = nil, nil, false, false, time.Time{}
	r.searchTokens = max(r.searchTokens, event.SearchTokens)
	if event.Profile != nil {
		r.Profile = *event.Profile
	}
	for _, key := range r.exhausted() {
		if event.RetryFailed {
			r.Granted[key]++
		}
	}
}

func (r *Run) stop(event Event) {
	r.Stops = r.Stops.Join(event.Stops)
	issues := slices.DeleteFunc(slices.Clone(event.Stops), func(s contracts.Stop) bool { return s.Reason != contracts.StopApproval })
	if len(issues) == 0 {
		return
	}
	r.Issues = issues
	if r.IssuesSavedAt == 0 {
		r.IssuesSavedAt = event.Seq
	}
}
