package journal

import (
	"cmp"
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
	// Probe reports that it was sent while [Run.Doubt] or [Run.Failing] held.
	Probe bool
	// State is the type of the latest event about it, deletion aside.
	State      EventType
	ResponseID string
	// Reply has its text only until it is accepted or refused. The trace keeps it.
	Reply model.Reply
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

// Attempts returns every request in order. It copies them all, so it is not for work that is done at each call.
func (r Run) Attempts() []Attempt { return r.attempts.Values() }

// OpenAttempts returns the requests whose outcome is still to come, in order.
func (r Run) OpenAttempts() []Attempt { return r.open.Values() }

// FirstAttempt returns the earliest request that matches.
func (r Run) FirstAttempt(matches func(Attempt) bool) (Attempt, bool) {
	for _, attempt := range r.attempts.Scan {
		if matches(attempt) {
			return attempt, true
		}
	}
	return Attempt{}, false
}

// AttemptsOf returns an invocation's requests in order, with those turned away.
func (r Run) AttemptsOf(key contracts.Key) []Attempt { return r.attemptsNamed(key.String()) }

// Attempt finds an attempt by its id.
func (r Run) Attempt(id string) (Attempt, bool) {
	if named := r.attemptsNamed(id); len(named) > 0 {
		return named[0], true
	}
	return Attempt{}, false
}

func (r Run) attemptsNamed(name string) (attempts []Attempt) {
	seqs, _ := r.seqs.Get(name)
	for _, seq := range seqs {
		attempt, _ := r.attempts.Get(seq)
		attempts = append(attempts, attempt)
	}
	return attempts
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
func (r Run) exhausted() (keys []contracts.Key) {
	for _, attempt := range r.attempts.Scan {
		key := attempt.Invocation
		if !r.Done(key) && r.AttemptsOf(key)[0].ID == attempt.ID && r.Used(key) >= attempt.Allowed+r.Granted[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

// ModelOf returns the model whose reply an invocation accepted, or "" if code alone made its output.
func (r Run) ModelOf(key contracts.Key) string {
	attempt, _ := r.Attempt(r.Checkpoint(key).Attempt)
	return attempt.Model
}

// SearchTokens is the most input that one hosted search has used, in this run or
// its batch. It reports false until some call that could search has been answered.
func (r Run) SearchTokens() (most int, known bool) {
	return r.searchTokens, r.searched || r.searchTokens > 0
}

// Sees reports whether the run's models may be sent images.
func (r Run) Sees() bool { return r.Blind == "" && !slices.Contains(r.Profile.Refuses, "images") }

// Spend returns the charges of ended attempts, and the reservations of open ones.
func (r Run) Spend() (spent, reserved decimal.Decimal) { return r.spent, r.reserved }

// file stores an attempt's new state, and counts its charge as reserved while it is open and as spent afterwards.
func (r *Run) file(attempt Attempt) {
	if !attempt.Live() || r.Checkpoint(attempt.Invocation).Attempt == attempt.ID {
		attempt.Reply.Text = ""
	}
	if earlier, ok := r.attempts.Set(attempt.Seq, attempt); ok && earlier.Open() {
		r.open.Delete(attempt.Seq)
		r.reserved = r.reserved.Sub(earlier.Charge())
	} else if ok {
		r.spent = r.spent.Sub(earlier.Charge())
	}
	if attempt.Open() {
		r.open.Set(attempt.Seq, attempt)
		r.reserved = r.reserved.Add(attempt.Charge())
	} else {
		r.spent = r.spent.Add(attempt.Charge())
	}
	if usage := attempt.Reply.Usage; attempt.Search && usage != nil && !attempt.Reply.Passing {
		r.searchTokens, r.searched = max(r.searchTokens, (int(usage.InputTokens)-attempt.InputTokens)/max(int(usage.WebSearches), 1)), true
	}
	r.Refused = r.Refused || !attempt.Counts()
}

func (r *Run) applyToAttempt(event Event) error {
	attempt, started := r.Attempt(event.Attempt)
	if event.Type == AttemptStarted && event.Order != nil && !started {
		for _, name := range []string{event.Attempt, event.Invocation.String()} {
			seqs, _ := r.seqs.Get(name)
			r.seqs.Set(name, append(slices.Clip(seqs), event.Seq))
		}
		r.file(Attempt{
			Order: *event.Order, ID: event.Attempt, Invocation: event.Invocation,
			Seq: event.Seq, Session: r.Session, StartedAt: event.At, State: AttemptStarted, Probe: r.Doubt || r.Failing,
		})
		return nil
	}
	if !started {
		return fmt.Errorf("a %s event names no started attempt", event.Type)
	}
	switch {
	case event.Type == ResponseDeleted:
		attempt.Deleted = true
		r.file(attempt)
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
	if event.Blind {
		r.Blind = event.Problem
	}
	attempt.State, attempt.Problem, attempt.ResponseID = event.Type, event.Problem, cmp.Or(event.ResponseID, attempt.ResponseID)
	r.file(attempt)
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
