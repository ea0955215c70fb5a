// Package model is what every model back end has in common. Each service has a
// package of its own below this one, and a line in package backends.
//
// A back end never sends a request again that may have been billed: only its
// caller knows what a second one may cost.
package model

import (
	"context"
	"fmt"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// Backend calls the models of one profile. Its failures are of type [*Error].
type Backend interface {
	// Submit sends a request. A reply that is still [Pending] has an id for the other methods.
	Submit(context.Context, Request) (Reply, error)
	// Poll returns the present state of a call.
	Poll(ctx context.Context, id string) (Reply, error)
	// Cancel asks for a pending call to end. Poll then says how it ended.
	Cancel(ctx context.Context, id string) error
	// Forget removes what the service stores of a call. One that is already gone is no error.
	Forget(ctx context.Context, id string) error
}

// Embedder is a back end that can also turn texts into vectors.
type Embedder interface {
	Embed(ctx context.Context, model string, texts []string) ([][]float32, error)
}

// Service is one kind of back end.
type Service struct {
	Traits
	Open func(Connection) Backend
}

// Traits say what a kind of back end can do.
type Traits struct {
	// Metered calls go to an endpoint, and have a price.
	Metered bool
	// Searches reports that it can search the web by itself.
	Searches bool
	// Silent reports that no call is ever answered, so that nothing can be judged or shown.
	Silent bool
}

// Connection is what a back end is opened with.
type Connection struct {
	contracts.Profile
	Key string `json:"-" yaml:"-"`
	// Mailbox is a private folder of the run. Outside a run there is none.
	Mailbox string `json:"-" yaml:"-"`
}

// Request is one call by an agent.
type Request struct {
	// Name is unique among a run's requests, and safe in a file name.
	Name  string
	Agent contracts.Agent
	// Input is a JSON document.
	Input  string
	Images []Image
	// Correction says what was wrong with the previous attempt.
	Correction string
	// Scope's domains limit hosted search.
	Scope contracts.Scope
	// OutputTokens is the most that the call may write, and ToolCalls the most searches that it may make.
	OutputTokens, ToolCalls int
}

// NewRequest returns a request within a profile's usual limits.
func NewRequest(profile contracts.Profile, agent contracts.Agent, input string) Request {
	return Request{Agent: agent, Input: input, OutputTokens: profile.OutputTokens(agent), ToolCalls: profile.Limits.ToolCalls}
}

// Text is all the text in the request that the model is charged for reading.
func (r Request) Text() string {
	return r.Instructions() + string(r.Agent.Schema()) + r.Input
}

// Tokens estimates the size of the request.
func (r Request) Tokens() int { return text.EstimateTokens(r.Text()) + r.imageTokens() }

// MostTokens is the most input that the request can be billed as. A token is never
// shorter than a byte, and some small models bill an image at nearly twice its size.
func (r Request) MostTokens() int { return len(r.Text()) + 2*r.imageTokens() }

func (r Request) imageTokens() (tokens int) {
	for i, image := range r.Images {
		tokens += len(ImageLabel(i)) + image.Tokens()
	}
	return tokens
}

// Instructions are the agent's, with the correction if there is one.
func (r Request) Instructions() string {
	if r.Correction == "" {
		return r.Agent.Instructions
	}
	return r.Agent.Instructions + fmt.Sprintf("\nYour previous reply was rejected. The reason, quoted: %q. Reply again in full, and mend that.\n", r.Correction)
}

// Immediate completes a back end whose every reply comes from Submit, and that stores nothing.
type Immediate struct{}

// Poll implements [Backend].
func (Immediate) Poll(context.Context, string) (Reply, error) {
	return Reply{}, &Error{Kind: NotFound, Message: "this service keeps no calls"}
}

// Cancel implements [Backend].
func (Immediate) Cancel(context.Context, string) error { return nil }

// Forget implements [Backend].
func (Immediate) Forget(context.Context, string) error { return nil }
