// Package anthropic speaks Anthropic's Messages API, which stores no reply: a
// call lives only as long as its connection.
package anthropic

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// API is the protocol's name in a profile.
const API contracts.API = "anthropic"

// Messages is the service.
var Messages = model.Service{Traits: model.Traits{Metered: true, Searches: true}, Open: open}

type client struct {
	model.Immediate
	profile  contracts.Profile
	endpoint wire.Endpoint
}

func open(connection model.Connection) model.Backend {
	return &client{profile: connection.Profile, endpoint: wire.Endpoint{URL: connection.Endpoint, Key: connection.Key}}
}

// Submit implements [model.Backend]. It takes up a paused turn for as long as the request's limits allow.
func (c *client) Submit(ctx context.Context, request model.Request) (model.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.profile.Limits.Call)
	defer cancel()
	turn := newTurn(c.profile, request)
	last, err := c.send(ctx, turn)
	if err != nil {
		return model.Reply{}, err
	}
	for turn.add(last); last.StopReason == "pause_turn" && turn.canGoOn(); turn.add(last) {
		// A rate limit is waited out here, because giving up would lose the turn so far.
		last, err = model.WhenFree(ctx, c.profile.Limits.Outage, func() (message, error) { return c.send(ctx, turn) })
		if err != nil {
			failure, ok := errors.AsType[*model.Error](err)
			if !ok {
				failure = &model.Error{Kind: model.Busy, Message: err.Error()} // the wait was cut short, with nothing under way
			}
			turn.usageUnknown = turn.usageUnknown || failure.Kind == model.Uncertain
			return wire.Failed(turn.reply(c.endpoint), failure), nil
		}
	}
	return turn.end(last, c.endpoint), nil
}

// schemaWithSearch may be refused, because search always cites and citations may not go with a schema.
// The words of that refusal are not documented, so any refusal of a searching request is tried without it.
const schemaWithSearch = "schema_with_search"

func (c *client) send(ctx context.Context, turn *turn) (message, error) {
	features := []wire.Feature{{Name: schemaWithSearch, RefusedIn: func(string) bool { return turn.searches > 0 }}}
	data, err := wire.Adapt(c.profile, c.profile.ModelFor(turn.request.Agent), features, func(refused []string) ([]byte, error) {
		enforced := !slices.Contains(refused, "json_schema") && (turn.searches == 0 || !slices.Contains(refused, schemaWithSearch))
		return c.post(ctx, turn.body(enforced))
	})
	if err != nil {
		return message{}, err
	}
	got, ok := readMessage(data)
	switch {
	case !ok:
		return got, &model.Error{Kind: model.Uncertain, Message: "the endpoint's reply is not a whole Messages API message"}
	case got.Error != nil && got.Model == "":
		failure := c.endpoint.Reported(*got.Error)
		if failure.Kind == "" {
			failure.Kind = model.Uncertain
		}
		return got, failure
	}
	return got, nil
}

// post uses an empty SDK client. The SDK's constructor would look for keys,
// tokens and headers in the environment and in the user's files.
func (c *client) post(ctx context.Context, body sdk.MessageNewParams) ([]byte, error) {
	return c.endpoint.Exchange(ctx, func(ctx context.Context, recorder *wire.Recorder) error {
		options := []option.RequestOption{
			// Other tools want the address with its version, so people often set it that way.
			option.WithBaseURL(strings.TrimSuffix(c.endpoint.URL, "/v1") + "/"),
			option.WithHTTPClient(recorder),
			option.WithMaxRetries(0),
			option.WithoutOpenTelemetry(),
			// A stream keeps a long call's connection from being dropped as idle.
			option.WithJSONSet("stream", true),
		}
		if c.endpoint.Key != "" {
			options = append(options, option.WithAPIKey(c.endpoint.Key))
		}
		return new(sdk.Client).Execute(ctx, http.MethodPost, "v1/messages", body, nil, options...)
	})
}
