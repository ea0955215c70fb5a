// Package openai speaks OpenAI's Responses API in background mode, and Chat
// Completions for every other server.
package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// The two protocols.
var (
	Responses = model.Service{Traits: model.Traits{Metered: true, Searches: true}, Open: openResponses}
	Chat      = model.Service{Traits: model.Traits{Metered: true}, Open: openChat}
)

// client is what the Responses and Chat protocols share: the profile, the endpoint and embeddings.
type client struct {
	profile  contracts.Profile
	endpoint wire.Endpoint
}

func newClient(connection model.Connection) client {
	return client{profile: connection.Profile, endpoint: wire.Endpoint{URL: connection.Endpoint, Key: connection.Key}}
}

// post sends a chat or a request for embeddings. The SDK keeps those two in its
// root package, which would add 160,000 lines to every build.
func post[Body chatRequest | embeddingsRequest](ctx context.Context, endpoint wire.Endpoint, path string, body Body) ([]byte, error) {
	return endpoint.Exchange(ctx, func(ctx context.Context, recorder *wire.Recorder) error {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.URL+path, bytes.NewReader(encoded))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json")
		if endpoint.Key != "" {
			request.Header.Set("Authorization", "Bearer "+endpoint.Key)
		}
		response, err := recorder.Do(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	})
}
