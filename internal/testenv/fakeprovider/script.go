package fakeprovider

import (
	"time"

	"compendium/contracts"
)

// Script changes what the server does. Its functions run one at a time.
type Script struct {
	// Sections is how many the planner plans when it is not told; 0 means 2.
	Sections int
	// Latency is how long a call takes, by schema name.
	Latency map[string]time.Duration
	// Answer may change the sound answer to a call, or write one for a schema that has none.
	Answer func(Call, *Answer)
	// Poll may fail a request for a call's result, or one that takes up a paused turn.
	Poll func(Call) *Fault
	// Refuses lists what gets a 400: "max_tokens" as at Azure, "json_schema" as at
	// DeepSeek, "maxItems" as at Gemini, "images", or "citations" for a schema together with Anthropic's search.
	Refuses []string
	// PictureSays is what the model sees in any image.
	PictureSays string
	// TokensPerMinute, if set, turns away a call whose input and output limit come to more, as OpenAI does.
	TokensPerMinute int64
	// ContextTokens, if set, is one context that all chat calls share, as in llama-server.
	// A longer input gets a 400, and a call that does not fit beside those under way gets a 500.
	ContextTokens int64
	// CutsInput makes chat drop what is past ContextTokens without a word, as Ollama does.
	CutsInput bool
}

// Call is a request that passed the server's checks.
type Call struct {
	Schema, Model, Instructions, Input string
	// Images are PNG files.
	Images [][]byte
	// Section is the id of the section in the input, if there is one.
	Section string
	// Try counts requests with this schema and section, from 1.
	Try                           int
	Search                        bool
	Domains, Blocked              []string
	MaxOutputTokens, MaxToolCalls int64
}

// inputTokens is the size of the call as the server counts it.
func (c Call) inputTokens() int64 { return int64(len(c.Instructions+c.Input)/4 + 1000*len(c.Images)) }

// Answer is how the server responds to a call.
type Answer struct {
	// Fault, if set, is sent instead.
	Fault   *Fault
	Text    string
	Refusal string
	CutOff  bool
	// Thinking is how many tokens the model thinks for. They count as output, and
	// cut the reply off if they leave it no room. Chat shows them only in its total, as Gemini does.
	Thinking int64
	// Wrapping is where a chat reply puts its JSON.
	Wrapping Wrapping
	// FailureCode makes a call fail after it was accepted, having done what Worked says. A background
	// response ends as failed; chat reports it inside HTTP 200, as OpenRouter does, and Anthropic inside its stream.
	FailureCode string
	Worked      Work
	// Consulted is what search returned. Unlisted leaves the list out.
	Consulted []string
	Unlisted  bool
	// ExtraCall is the type of one more output item.
	ExtraCall string
	Usage     contracts.Usage
	Latency   time.Duration
	// QueuedFor is how long a background response waits before its Latency begins.
	QueuedFor time.Duration
	// KeptFor, if set, is how long after its end a background response can be read, as in a zero-retention project.
	KeptFor time.Duration
	// Pauses is how often Anthropic pauses a turn that searches.
	Pauses int
}

// Work is how far a failed call got.
type Work int

// The amounts of work.
const (
	// NoWork is not billed.
	NoWork Work = iota
	// WorkWithoutUsage is billed, and shows its output so far but no usage.
	WorkWithoutUsage
	// WorkWithUsage is billed, and shows both.
	WorkWithUsage
)

// Wrapping is what a chat server does to a model's JSON.
type Wrapping int

// The wrappings.
const (
	Bare Wrapping = iota
	// AfterThinking puts it after think tags that hold a draft.
	AfterThinking
	InFence
	// InReasoning puts it in reasoning_content, and leaves the content empty.
	InReasoning
)

// Edit changes the JSON of an answer through its Go type.
func Edit[T any](answer *Answer, change func(*T)) {
	reply := decode[T](answer.Text)
	change(&reply)
	answer.Text = encode(reply)
}

// Fault is an HTTP error. With no Status, the call is billed and the connection dropped.
type Fault struct {
	Status                    int
	Code, Message, RetryAfter string
}

// Billed is a call that the server accepted. Its Usage is what it was charged for.
type Billed struct {
	Call
	Answer
	ID                 string
	At                 time.Time
	Polls              int
	Cancelled, Deleted bool
	// Continuations counts the requests that took up a paused turn.
	Continuations int
}
