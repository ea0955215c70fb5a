// Package provider is the one model client. It speaks OpenAI's Responses API
// in background mode, and Chat Completions for every other server.
//
// It never retries: only the caller knows what a second request may cost.
package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/openai/openai-go/v3/option"

	"compendium/contracts"
	"compendium/internal/profile"
)

// Client calls the models of one profile.
type Client struct {
	profile contracts.Profile
	key     string
	options []option.RequestOption
}

// httpClient follows no redirect, which could carry a key or a prompt elsewhere.
var httpClient = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// New returns a client. It builds the SDK's services directly, because the
// SDK's own constructor would read keys and headers from the environment.
func New(connection profile.Connection) *Client {
	options := []option.RequestOption{
		option.WithBaseURL(connection.Endpoint + "/"),
		option.WithHTTPClient(httpClient),
		option.WithMaxRetries(0),
	}
	if connection.Key != "" {
		options = append(options, option.WithAPIKey(connection.Key))
	}
	return &Client{profile: connection.Profile, key: connection.Key, options: options}
}

// Request is one call by an agent.
type Request struct {
	Agent contracts.Agent
	// Input is a JSON document.
	Input string
	// Correction says what was wrong with the previous attempt.
	Correction string
	// Scope's domains limit hosted search.
	Scope contracts.Scope
}

// Text is everything in the request that the model is charged for reading.
func (r Request) Text() string {
	return r.instructions() + string(r.Agent.Schema()) + r.Input
}

func (r Request) instructions() string {
	if r.Correction == "" {
		return r.Agent.Instructions
	}
	return r.Agent.Instructions + fmt.Sprintf("\nYour previous reply was rejected. The reason, quoted: %q. Reply again in full, and mend that.\n", r.Correction)
}

// Submit sends a request. With the Responses API the reply is usually still
// pending, and is collected with [Client.Poll]. Failures are of type [*Error].
func (c *Client) Submit(ctx context.Context, request Request) (Reply, error) {
	if c.profile.API == contracts.ChatAPI {
		return c.chat(ctx, request)
	}
	return c.respond(ctx, request)
}

// Complete makes one call and waits for it, for work that is too small to
// journal. A reply that is refused, cut off or ungranted is an error.
func (c *Client) Complete(ctx context.Context, request Request) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.profile.Limits.Call)
	defer cancel()
	started := time.Now()
	reply, err := c.Submit(ctx, request)
	if id := reply.ID; id != "" {
		// Nothing will come back for it, so a failed deletion only leaves it to expire.
		defer func() { _ = c.Delete(context.WithoutCancel(ctx), id) }()
	}
	for err == nil && reply.Status == Pending {
		if err = Sleep(ctx, PollInterval(time.Since(started))); err == nil {
			reply, err = c.Poll(ctx, reply.ID)
		}
	}
	if err != nil {
		return reply, err
	}
	if call := reply.Ungranted(request.Agent.Search); call != "" {
		return reply, fmt.Errorf("the provider made a %s, which the %s is not granted", call, request.Agent.Name)
	}
	if reply.Status != Completed {
		return reply, errors.New(reply.Problem)
	}
	return reply, nil
}

// PollInterval is the wait before asking again about a call that has run for
// elapsed. Short calls are noticed at once; later the wait is a tenth of the time
// so far, and at most ten seconds.
func PollInterval(elapsed time.Duration) time.Duration {
	if elapsed < 8*time.Second {
		return min(max(elapsed, 10*time.Millisecond), 100*time.Millisecond)
	}
	return min(elapsed/10, 10*time.Second)
}

// Sleep waits for d, or until ctx is done.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
