// Package openai speaks OpenAI's Responses API in background mode, and Chat
// Completions for every other server.
package openai

import (
	"context"
	"net/http"

	"github.com/openai/openai-go/v3/option"

	"compendium/contracts"
	"compendium/internal/model"
)

// The two protocols.
var (
	Responses = model.Service{Traits: model.Traits{Metered: true, Searches: true}, Open: open}
	Chat      = model.Service{Traits: model.Traits{Metered: true}, Open: open}
)

func open(connection model.Connection) model.Backend { return New(connection) }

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
func New(connection model.Connection) *Client {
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

// Submit implements [model.Backend]. With the Responses API the reply is usually still pending.
func (c *Client) Submit(ctx context.Context, request model.Request) (model.Reply, error) {
	if c.profile.API == contracts.ChatAPI {
		return c.chat(ctx, request)
	}
	return c.respond(ctx, request)
}
