// Package openai speaks OpenAI's Responses API in background mode, and Chat
// Completions for every other server.
package openai

import (
	"context"

	"github.com/openai/openai-go/v3/option"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// The two protocols.
var (
	Responses = model.Service{Traits: model.Traits{Metered: true, Searches: true}, Open: open}
	Chat      = model.Service{Traits: model.Traits{Metered: true}, Open: openChat}
)

func open(connection model.Connection) model.Backend { return New(connection) }

func openChat(connection model.Connection) model.Backend {
	client := New(connection)
	return chatBackend{Embedder: client, client: client}
}

// chatBackend stores no call, so it leaves out the client's methods for stored ones.
type chatBackend struct {
	model.Immediate
	model.Embedder
	client *Client
}

// Submit implements [model.Backend].
func (b chatBackend) Submit(ctx context.Context, request model.Request) (model.Reply, error) {
	return b.client.chat(ctx, request)
}

// Client calls the models of one profile.
type Client struct {
	profile  contracts.Profile
	endpoint wire.Endpoint
}

// New returns a client.
func New(connection model.Connection) *Client {
	return &Client{profile: connection.Profile, endpoint: wire.Endpoint{URL: connection.Endpoint, Key: connection.Key}}
}

// Submit implements [model.Backend]. With the Responses API the reply is usually still pending.
func (c *Client) Submit(ctx context.Context, request model.Request) (model.Reply, error) {
	if c.profile.API == contracts.ChatAPI {
		return c.chat(ctx, request)
	}
	return c.respond(ctx, request)
}

// sdkCall is one call of the SDK, with the options that it is given. It builds
// its service directly, because the SDK's own client would read keys and headers
// from the environment.
type sdkCall func(context.Context, ...option.RequestOption) error

func (c *Client) exchange(ctx context.Context, call sdkCall) ([]byte, error) {
	return c.endpoint.Exchange(ctx, func(ctx context.Context, recorder *wire.Recorder) error {
		options := []option.RequestOption{
			option.WithBaseURL(c.endpoint.URL + "/"),
			option.WithHTTPClient(recorder),
			option.WithMaxRetries(0),
			option.WithResponseBodyInto(new([]byte)),
		}
		if c.endpoint.Key != "" {
			options = append(options, option.WithAPIKey(c.endpoint.Key))
		}
		return call(ctx, options...)
	})
}
