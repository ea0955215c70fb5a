package journal

import (
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/model"
)

// Attempt is one request to the provider.
type Attempt struct {
	Order
	ID         string
	Invocation contracts.Key
	// Seq and Session are those of the event that started it.
	Seq, Session int
	StartedAt    time.Time
	// Probe reports that it was sent while the run was in doubt of the provider.
	Probe bool
	// State is the type of the latest event about it, deletion aside.
	State      EventType
	ResponseID string
	Reply      model.Reply
	// USD is the cost, when usage and price are both known.
	USD     *decimal.Decimal
	Problem string
	Deleted bool
}

// Open reports whether the outcome is still to come.
func (a Attempt) Open() bool { return a.State == AttemptStarted || a.State == AttemptSubmitted }

// Live reports whether the attempt may yet be accepted.
func (a Attempt) Live() bool { return a.Open() || a.State == AttemptFinished }

// Counts reports whether the provider may have billed the request.
func (a Attempt) Counts() bool { return a.State != AttemptTurnedAway && a.State != AttemptReturned }

// Answered reports whether the reply is in the trace.
func (a Attempt) Answered() bool { return a.State == AttemptFinished || a.State == AttemptRejected }

// Stored reports whether the provider still keeps a response that we have no more use for.
func (a Attempt) Stored() bool {
	return a.ResponseID != "" && !a.Open() && a.State != AttemptLost && !a.Deleted
}

// Charge is what the attempt counts for against the cap: its cost or, while
// that is unknown, its whole reservation.
func (a Attempt) Charge() decimal.Decimal {
	switch {
	case a.USD != nil:
		return *a.USD
	case a.Counts() && a.Reserved != nil:
		return *a.Reserved
	}
	return decimal.Zero
}

// AttemptsOf returns an invocation's requests in order, with those turned away.
func (r Run) AttemptsOf(key contracts.Key) []Attempt {
	var attempts []Attempt
	for _, attempt := range r.Attempts {
		if attempt.Invocation == key {
			attempts = append(attempts, attempt)
		}
	}
	return attempts
}

// Attempt finds an attempt by its id.
func (r Run) Attempt(id string) (Attempt, bool) {
	if i := r.attemptIndex(id); i >= 0 {
		return r.Attempts[i], true
	}
	return Attempt{}, false
}

// Used is how many attempts an invocation has used up.
func (r Run) Used(key contracts.Key) int {
	return len(slices.DeleteFunc(r.AttemptsOf(key), func(a Attempt) bool { return !a.Counts() }))
}

// Stuck reports whether some invocation cannot go on without an extra attempt.
func (r Run) Stuck() bool {
	return slices.ContainsFunc(r.exhausted(), func(key contracts.Key) bool {
		return !slices.ContainsFunc(r.AttemptsOf(key), Attempt.Live)
	})
}

// exhausted lists the unfinished invocations that have no attempt left.
func (r Run) exhausted() []contracts.Key {
	var keys []contracts.Key
	for _, attempt := range r.Attempts {
		key := attempt.Invocation
		if !r.Done(key) && !slices.Contains(keys, key) && r.Used(key) >= attempt.Allowed+r.Granted[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

// ModelOf returns the model whose reply an invocation accepted, or "" if code alone made its output.
func (r Run) ModelOf(key contracts.Key) string {
	attempt, _ := r.Attempt(r.Checkpoints[key].Attempt)
	return attempt.Model
}

// SearchTokens is the most input that one hosted search has used, in this run or
// its batch. It reports false until some call that could search has been answered.
func (r Run) SearchTokens() (most int, known bool) {
	most, known = r.searchTokens, r.searchTokens > 0
	for _, attempt := range r.Attempts {
		if usage := attempt.Reply.Usage; attempt.Search && usage != nil && !attempt.Reply.Passing {
			most, known = max(most, (int(usage.InputTokens)-attempt.InputTokens)/max(int(usage.WebSearches), 1)), true
		}
	}
	return most, known
}

// Spend returns the charges of ended attempts, and the reservations of open ones.
func (r Run) Spend() (spent, reserved decimal.Decimal) {
	for _, attempt := range r.Attempts {
		if attempt.Open() {
			reserved = reserved.Add(attempt.Charge())
		} else {
			spent = spent.Add(attempt.Charge())
		}
	}
	return spent, reserved
}

func (r Run) attemptIndex(id string) int {
	return slices.IndexFunc(r.Attempts, func(a Attempt) bool { return a.ID == id })
}

func (r *Run) applyToAttempt(event Event) error {
	i := r.attemptIndex(event.Attempt)
	if event.Type == AttemptStarted && event.Order != nil && i < 0 {
		r.Attempts = append(r.Attempts, Attempt{
			Order: *event.Order, ID: event.Attempt, Invocation: event.Invocation,
			Seq: event.Seq, Session: r.Session, StartedAt: event.At, State: AttemptStarted, Probe: r.Doubt || r.Failing,
		})
		return nil
	}
	if i < 0 {
		return fmt.Errorf("a %s event names no started attempt", event.Type)
	}
	attempt := &r.Attempts[i]
	switch {
	case event.Type == ResponseDeleted:
		attempt.Deleted = true
		return nil
	case event.Type == AttemptSubmitted && attempt.State == AttemptStarted:
	case event.Type == AttemptFinished && attempt.Open() && event.Reply != nil:
		attempt.Reply, attempt.USD, r.troubleSince = *event.Reply, event.USD, time.Time{}
		r.Failing = event.Reply.Passing
	case (event.Type == AttemptTurnedAway || event.Type == AttemptLost) && attempt.Open():
	case (event.Type == AttemptRejected || event.Type == AttemptReturned) && attempt.State == AttemptFinished:
	default:
		return fmt.Errorf("a %s event cannot follow %s", event.Type, attempt.State)
	}
	if attempt.State == AttemptStarted && event.Type != AttemptTurnedAway {
		// A request lost with its process says nothing of the provider, and asks for no back-off.
		r.Doubt = event.Type == AttemptLost && !event.NotBefore.IsZero()
	}
	attempt.State, attempt.Problem = event.Type, event.Problem
	if event.ResponseID != "" {
		attempt.ResponseID = event.ResponseID
	}
	if !event.NotBefore.IsZero() {
		r.troubleSince = event.At.Add(-r.Trouble(event.At))
	}
	if event.NotBefore.After(r.NotBefore) {
		r.NotBefore = event.NotBefore
	}
	return nil
}

// Trouble is how long the provider has been turning requests away. A quiet
// minute after a back-off ends the spell.
func (r Run) Trouble(now time.Time) time.Duration {
	if r.troubleSince.IsZero() || now.Sub(r.NotBefore) > time.Minute {
		return 0
	}
	return now.Sub(r.troubleSince)
}
