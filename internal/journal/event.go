package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/evidence/checker"
	"compendium/internal/model"
	"compendium/pricing"
)

// EventType says what happened.
type EventType string

// The events.
const (
	// SessionStarted opens each command that works on the run.
	SessionStarted EventType = "session_started"
	// AttemptStarted reserves money, and is committed before the request is sent.
	AttemptStarted EventType = "attempt_started"
	// AttemptSubmitted saves the response's id, and is committed before polling.
	AttemptSubmitted EventType = "attempt_submitted"
	// AttemptTurnedAway is a request that was refused before any work. It uses up no attempt.
	AttemptTurnedAway EventType = "attempt_turned_away"
	// AttemptLost is a request that may have been billed, and whose reply cannot be had.
	AttemptLost     EventType = "attempt_lost"
	AttemptFinished EventType = "attempt_finished"
	AttemptRejected EventType = "attempt_rejected"
	// AttemptReturned is a faulty reply that cost nothing. It uses up no attempt.
	AttemptReturned EventType = "attempt_returned"
	ResponseDeleted EventType = "response_deleted"
	Checkpointed    EventType = "checkpoint"
	// StageStopped is why one stage cannot go on. The others do, until Stopped ends the session.
	StageStopped EventType = "stage_stopped"
	Stopped      EventType = "stopped"
	Published    EventType = "published"
)

// Event is one line of the trace. Commit fills in Seq, Run, At and Prev.
type Event struct {
	Seq        int           `json:"seq"`
	Run        string        `json:"run_id"`
	At         time.Time     `json:"at"`
	Type       EventType     `json:"type"`
	Invocation contracts.Key `json:"invocation,omitzero"`
	Attempt    string        `json:"attempt,omitempty"`

	Cap pricing.Cap `json:"max_cost,omitzero"`
	// Profile is set when a session takes up a mended profile.
	Profile *contracts.Profile `json:"profile,omitempty"`
	// RetryFailed grants one more attempt to each invocation that has none left.
	RetryFailed bool `json:"retry_failed,omitempty"`
	// SearchTokens is the most that a search has used in the other runs of a batch.
	SearchTokens int `json:"search_tokens,omitempty"`

	Order      *Order           `json:"order,omitempty"`
	ResponseID string           `json:"response_id,omitempty"`
	Reply      *model.Reply     `json:"reply,omitempty"`
	USD        *decimal.Decimal `json:"usd,omitempty"`
	Problem    string           `json:"problem,omitempty"`
	// Blind reports that a request with images was refused, so that the run sends no more.
	Blind bool `json:"blind,omitempty"`
	// NotBefore holds back every section's next request.
	NotBefore time.Time            `json:"not_before,omitzero"`
	Output    json.RawMessage      `json:"output,omitempty"`
	Stops     contracts.Stops      `json:"stops,omitempty"`
	Published *contracts.Published `json:"published,omitempty"`

	// Prev is the hash of the line before, or the configuration digest.
	Prev string `json:"prev"`
}

// Order is what an attempt asked for.
type Order struct {
	// Previous is the invocation's attempt before this one.
	Previous string `json:"previous,omitempty"`
	Agent    string `json:"agent"`
	Model    string `json:"model"`
	Host     string `json:"host"`
	Search   bool   `json:"search,omitempty"`
	// Allowed is how many attempts the agent has, before any granted later.
	Allowed int `json:"allowed"`
	// Reserved is the call's worst case, or nil if the model has no price.
	Reserved *decimal.Decimal `json:"reserved_usd,omitempty"`
	// InputTokens is an estimate of the request's size, and OutputTokens the most that it may write.
	InputTokens  int `json:"input_tokens,omitempty"`
	OutputTokens int `json:"output_tokens,omitempty"`
	// Images counts the pictures in the request.
	Images int `json:"images,omitempty"`
	// Task names the request to whoever answers it. Sending the same input again keeps the name.
	Task string `json:"task,omitempty"`
	// Unmetered reports that whatever the call costs, it is not ours to count.
	Unmetered bool `json:"unmetered,omitempty"`
	Shown
}

// Shown is what code put in a request, and must know in order to judge the reply.
type Shown struct {
	// Offered are the URLs that our own search put before the model.
	Offered []string `json:"offered,omitempty"`
	// Queries are what it searched for, and Sent marks the stretches of text that it gave.
	Queries []string `json:"queries,omitempty"`
	Sent    []string `json:"sent,omitempty"`
	// Excerpted are the user's documents that it gave excerpts from, and Whole those of them that the researcher has then had all of.
	Excerpted []string `json:"excerpted,omitempty"`
	Whole     []string `json:"whole,omitempty"`
	// Looked are the pages that it gave as pictures, and Pictured the likely pages that have any.
	Looked   []contracts.Looked `json:"looked,omitempty"`
	Pictured []contracts.Look   `json:"pictured,omitempty"`
	// Roll is what a judge was shown.
	checker.Roll
	// Words is the most words of passages that a claim was shown with.
	Words int `json:"words,omitempty"`
	// Shortened reports that findings were left out to fit the model's context.
	Shortened bool `json:"shortened,omitempty"`
}

// Frontier is a position in the trace.
type Frontier struct {
	Events int    `json:"events"`
	Hash   string `json:"hash"`
}

// A line ends with the hash of its own bytes before that member, so checking it
// does not depend on how any release encodes an event.
const hashMember = `,"hash":"`

func encodeLine(event Event) ([]byte, error) {
	body, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	body = body[:len(body)-1]
	return fmt.Appendf(body, "%s%s\"}\n", hashMember, disk.Digest(body)), nil
}

func decodeLine(line []byte) (event Event, hash string, err error) {
	cut := bytes.LastIndex(line, []byte(hashMember))
	if cut < 0 || json.Unmarshal(line, &event) != nil {
		return event, "", errors.New("this line is cut short or is not an event")
	}
	hash = disk.Digest(line[:cut])
	if string(line[cut:]) != hashMember+hash+`"}` {
		return event, "", errors.New("this line was edited: it does not match its hash")
	}
	return event, hash, nil
}
