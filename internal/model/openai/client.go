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
	Responses = model.Service{Traits: model.Traits{Metered: true, Searches: true}, Open: openResponses}
	Chat      = model.Service{Traits: model.Traits{Metered: true}, Open: openChat}
)

// client is what the two have in common, which includes embeddings.
type client struct {
	profile  contracts.Profile
	endpoint wire.Endpoint
}

func newClient(connection model.Connection) client {
	return client{profile: connection.Profile, endpoint: wire.Endpoint{URL: connection.Endpoint, Key: connection.Key}}
}

// sdkCall is one call of the SDK, with the options that it is given. It builds
// its service directly, because the SDK's own client would read keys and headers
// from the environment.
type sdkCall func(context.Context, ...option.RequestOption) error

func (c client) exchange(ctx context.Context, call sdkCall) ([]byte, error) {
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
