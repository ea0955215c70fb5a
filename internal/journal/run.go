package journal

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/tidwall/btree"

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
	// Granted counts each invocation's extra attempts.
	Granted map[contracts.Key]int
	// Stops is set once the session has stopped. No new call is then started.
	Stops contracts.Stops
	// Earlier is why the run last stopped, before this session.
	Earlier contracts.Stops
	// Held is why single stages of the session have stopped, with any repeats.
	Held contracts.Stops
	// Issues are the latest requests for a paid follow-up. They outlast the session.
	Issues contracts.Stops
	// IssuesSavedAt is the event that first saved any.
	IssuesSavedAt int
	Published     *contracts.Published
	// PublishedIn is the session that last published.
	PublishedIn int

	// What grows with the run is in trees, whose copies share whatever has not changed.
	// An attempt is filed under its Seq.
	attempts, open btree.Map[int, Attempt]
	// seqs lists the attempts that go by an attempt's id, or by an invocation's name.
	seqs            btree.Map[string, []int]
	checkpoints     btree.Map[string, *Checkpoint]
	spent, reserved decimal.Decimal

	// searchTokens is the most that a search has used in this run or its batch, and searched that one has been seen.
	searchTokens int
	searched     bool
	// Refused reports that some request has been turned away or returned.
	Refused bool
	// Blind is the refusal of a request with images, if there has been one under the present profile.
	Blind string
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
	Key contracts.Key
	Seq int
	At  time.Time
	// Attempt is empty if code alone made the output.
	Attempt string
	Output  json.RawMessage
}

// checkpointName sorts the checkpoints of a stage together, and within it those of a section.
func checkpointName(key contracts.Key) string {
	return fmt.Sprintf("%s\n%s\n%d.%d", key.Stage, key.Section, key.Pass, key.Round)
}

// Checkpoint returns an invocation's accepted output, which is empty if there is none.
func (r Run) Checkpoint(key contracts.Key) Checkpoint {
	if checkpoint, ok := r.checkpoints.Get(checkpointName(key)); ok {
		return *checkpoint
	}
	return Checkpoint{}
}

// Done reports whether an invocation has an accepted output.
func (r Run) Done(key contracts.Key) bool { return r.Checkpoint(key).Seq > 0 }

// accepted returns, in the order of their acceptance, the invocations whose [checkpointName] is one of the stages followed by rest and anything more.
func (r Run) accepted(rest string, stages ...contracts.Stage) []contracts.Key {
	var found btree.Map[int, contracts.Key]
	for _, stage := range stages {
		prefix := string(stage) + rest
		r.checkpoints.Ascend(prefix, func(name string, checkpoint *Checkpoint) (goOn bool) {
			if goOn = strings.HasPrefix(name, prefix); goOn {
				found.Set(checkpoint.Seq, checkpoint.Key)
			}
			return goOn
		})
	}
	return found.Values()
}

// Keys returns the accepted invocations of some stages, in the order of their acceptance.
func (r Run) Keys(stages ...contracts.Stage) []contracts.Key { return r.accepted("\n", stages...) }

// Latest returns the last invocation that a section has had accepted among some stages.
func (r Run) Latest(section string, stages ...contracts.Stage) (contracts.Key, bool) {
	if keys := r.accepted("\n"+section+"\n", stages...); len(keys) > 0 {
		return keys[len(keys)-1], true
	}
	return contracts.Key{}, false
}

// Finished reports whether the run has published its final result.
func (r Run) Finished() bool { return r.Published != nil && !r.Published.Draft }

// Output decodes the accepted output of an invocation.
func Output[T any](run Run, key contracts.Key) (T, error) {
	var output T
	checkpoint := run.Checkpoint(key)
	if checkpoint.Seq == 0 {
		return output, fmt.Errorf("stage %s has not finished", key)
	}
	if err := json.Unmarshal(checkpoint.Output, &output); err != nil {
		return output, fmt.Errorf("the saved output of %s: %w", key, err)
	}
	return output, nil
}

// clone returns a copy that later events leave as it is. It takes the same time for a run of any size.
func (r *Run) clone() Run {
	c := *r
	c.attempts, c.open, c.seqs, c.checkpoints = *r.attempts.Copy(), *r.open.Copy(), *r.seqs.Copy(), *r.checkpoints.Copy()
	return c
}

func (r *Run) apply(event Event) error {
	switch event.Type {
	case SessionStarted:
		r.startSession(event)
	case Checkpointed:
		if r.Done(event.Invocation) {
			return fmt.Errorf("%s is accepted twice", event.Invocation)
		}
		r.checkpoints.Set(checkpointName(event.Invocation), &Checkpoint{Key: event.Invocation, Seq: event.Seq, At: event.At, Attempt: event.Attempt, Output: event.Output})
		if attempt, ok := r.Attempt(event.Attempt); ok {
			r.file(attempt)
		}
	case StageStopped:
		r.Held = append(r.Held, event.Stops...)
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
	if len(r.Stops) > 0 {
		r.Earlier = r.Stops
	}
	r.Cap, r.RetryFailed = event.Cap.Or(r.Cap), event.RetryFailed
	r.Stops, r.Held, r.Doubt, r.Failing, r.troubleSince = nil, nil, false, false, time.Time{}
	r.searchTokens = max(r.searchTokens, event.SearchTokens)
	if event.Profile != nil {
		r.Profile, r.Blind = *event.Profile, ""
	}
	if event.RetryFailed {
		r.Granted = maps.Clone(r.Granted) // earlier snapshots share it
		for _, key := range r.exhausted() {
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

// Papers returns each set of scholarly works that the run has read, the earliest first.
func Papers(run Run) ([]contracts.Papers, error) {
	var all []contracts.Papers
	for _, key := range run.Keys(contracts.StagePapers) {
		papers, err := Output[contracts.Papers](run, key)
		if err != nil {
			return nil, err
		}
		all = append(all, papers)
	}
	return all, nil
}
