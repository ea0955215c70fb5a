package openai

import (
	"context"
	"time"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// exchangeTimeout bounds a request that only queues, reads or deletes a response.
const exchangeTimeout = 2 * time.Minute

// The source list has gone missing from background responses, so it is asked
// for on the POST and on every GET.
var includeSources = []responses.ResponseIncludable{responses.ResponseIncludableWebSearchCallActionSources}

type responsesClient struct{ client }

func openResponses(connection model.Connection) model.Backend {
	return responsesClient{newClient(connection)}
}

// Submit implements [model.Backend]. The reply is usually still pending.
func (c responsesClient) Submit(ctx context.Context, request model.Request) (model.Reply, error) {
	agent := request.Agent
	params := responses.ResponseNewParams{
		Model:      c.profile.ModelFor(agent),
		Background: param.NewOpt(true),
		// An unstored response lasts ten minutes, too short to recover.
		Store: param.NewOpt(true),
		// A project's default tier may cost twice what was reserved.
		ServiceTier:     responses.ResponseNewParamsServiceTierDefault,
		MaxOutputTokens: param.NewOpt(int64(request.OutputTokens)),
		Reasoning:       shared.ReasoningParam{Effort: shared.ReasoningEffort(c.profile.ReasoningEffort)},
		Input: responses.ResponseNewParamsInputUnion{OfInputItemList: responses.ResponseInputParam{
			// A leading developer message is cached; top-level instructions are not.
			responses.ResponseInputItemParamOfMessage(request.Instructions(), responses.EasyInputMessageRoleDeveloper),
			userMessage(request),
		}},
		Text: responses.ResponseTextConfigParam{Format: responses.ResponseFormatTextConfigUnionParam{
			OfJSONSchema: &responses.ResponseFormatTextJSONSchemaConfigParam{Name: agent.SchemaName, Strict: param.NewOpt(true)},
		}},
	}
	// The SDK takes a schema as a map, which would lose the order of its keys.
	options := []option.RequestOption{option.WithJSONSet("text.format.schema", agent.Schema())}
	if agent.Search && c.profile.Search.Backend == contracts.HostedSearch {
		params.Include = includeSources
		params.MaxToolCalls = param.NewOpt(int64(request.ToolCalls))
		params.Tools = []responses.ToolUnionParam{{OfWebSearch: &responses.WebSearchToolParam{
			Type:              responses.WebSearchToolTypeWebSearch,
			SearchContextSize: responses.WebSearchToolSearchContextSizeMedium,
			// Without a location, search assumes the United States.
			UserLocation: responses.WebSearchToolUserLocationParam{Type: "approximate"},
			Filters:      responses.WebSearchToolFiltersParam{AllowedDomains: request.Scope.Domains},
		}}}
		// The API takes one list or the other, and the SDK has no field for this one.
		if scope := request.Scope; len(scope.Domains) == 0 && len(scope.ExcludeDomains) > 0 {
			options = append(options, option.WithJSONSet("tools.0.filters.blocked_domains", scope.ExcludeDomains))
		}
	}
	return c.exchangeResponse(ctx, func(ctx context.Context, given ...option.RequestOption) error {
		_, err := new(responses.ResponseService).New(ctx, params, append(given, options...)...)
		return err
	})
}

func userMessage(request model.Request) responses.ResponseInputItemUnionParam {
	if len(request.Images) == 0 {
		return responses.ResponseInputItemParamOfMessage(request.Input, responses.EasyInputMessageRoleUser)
	}
	var parts responses.ResponseInputMessageContentListParam
	for i, image := range request.Images {
		// At a lower detail, a chart's labels cannot be read.
		shown := &responses.ResponseInputImageParam{ImageURL: param.NewOpt(image.DataURL()), Detail: responses.ResponseInputImageDetailHigh}
		parts = append(parts, responses.ResponseInputContentParamOfInputText(model.ImageLabel(i)), responses.ResponseInputContentUnionParam{OfInputImage: shown})
	}
	return responses.ResponseInputItemParamOfMessage(append(parts, responses.ResponseInputContentParamOfInputText(request.Input)), responses.EasyInputMessageRoleUser)
}

// Poll implements [model.Backend].
func (c responsesClient) Poll(ctx context.Context, id string) (model.Reply, error) {
	return c.exchangeResponse(ctx, func(ctx context.Context, given ...option.RequestOption) error {
		_, err := new(responses.ResponseService).Get(ctx, id, responses.ResponseGetParams{Include: includeSources}, given...)
		return err
	})
}

// Cancel implements [model.Backend].
func (c responsesClient) Cancel(ctx context.Context, id string) error {
	_, err := c.exchangeResponse(ctx, func(ctx context.Context, given ...option.RequestOption) error {
		_, err := new(responses.ResponseService).Cancel(ctx, id, given...)
		return err
	})
	// The API refuses to cancel a response that has just ended, and Poll will say how it did.
	if kind := model.KindOf(err); kind == model.Invalid || kind == model.NotFound {
		return nil
	}
	return err
}

// Forget implements [model.Backend].
func (c responsesClient) Forget(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_, err := c.exchange(ctx, func(ctx context.Context, given ...option.RequestOption) error {
		return new(responses.ResponseService).Delete(ctx, id, given...)
	})
	if model.KindOf(err) == model.NotFound {
		return nil
	}
	return err
}

func (c responsesClient) exchangeResponse(ctx context.Context, call sdkCall) (model.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	body, err := c.exchange(ctx, call)
	if err != nil {
		return model.Reply{}, err
	}
	return c.decodeResponse(body)
}

// sdkCall is one call of the SDK, with the options that it is given. It builds
// its service directly, because the SDK's own client would read keys and headers
// from the environment.
type sdkCall func(context.Context, ...option.RequestOption) error

func (c responsesClient) exchange(ctx context.Context, call sdkCall) ([]byte, error) {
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
