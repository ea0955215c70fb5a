package openai

import (
	"context"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"compendium/internal/model"
	"compendium/internal/model/wire"
)

type chatClient struct {
	client
	model.Immediate
}

func openChat(connection model.Connection) model.Backend {
	return chatClient{client: newClient(connection)}
}

// The features that a profile can say its endpoint refuses.
const maxTokens, jsonSchema = "max_tokens", "json_schema"

func refusesMaxTokens(message string) bool {
	return wire.Mentions(message, "max_completion_tokens") && saysUnsupported(message)
}

func refusesSchemas(message string) bool {
	return wire.Mentions(message, jsonSchema, "response_format type") && saysUnsupported(message)
}

func saysUnsupported(message string) bool {
	return wire.Mentions(message, "unsupported", "not support", "unavailable")
}

// Submit implements [model.Backend].
func (c chatClient) Submit(ctx context.Context, request model.Request) (model.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.profile.Limits.Call)
	defer cancel()
	features := []wire.Feature{{Name: maxTokens, RefusedIn: refusesMaxTokens}, {Name: jsonSchema, RefusedIn: refusesSchemas}}
	body, err := wire.Adapt(c.profile, c.profile.ModelFor(request.Agent), features, func(refused []string) ([]byte, error) {
		return c.exchange(ctx, func(ctx context.Context, options ...option.RequestOption) error {
			if c.profile.Host() == "openrouter.ai" {
				// Otherwise it may route to a host that ignores the schema.
				options = append(options, option.WithJSONSet("provider.require_parameters", true))
			}
			_, err := new(openai.ChatCompletionService).New(ctx, c.chatParams(request, refused), options...)
			return err
		})
	})
	if err != nil {
		return model.Reply{}, err
	}
	return c.decodeChat(body, request)
}

func (c chatClient) chatParams(request model.Request, refused []string) openai.ChatCompletionNewParams {
	agent := request.Agent
	params := openai.ChatCompletionNewParams{
		Model: c.profile.ModelFor(agent),
		// These servers hold a model to the schema without showing it to the model.
		Messages:        []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(wire.ShowSchema(request)), openai.UserMessage(request.Input)},
		ReasoningEffort: shared.ReasoningEffort(c.profile.ReasoningEffort),
	}
	// The older name goes first, because Ollama would ignore the newer one and set no limit.
	if limit := openai.Int(int64(request.OutputTokens)); slices.Contains(refused, maxTokens) {
		params.MaxCompletionTokens = limit
	} else {
		params.MaxTokens = limit
	}
	if slices.Contains(refused, jsonSchema) {
		params.ResponseFormat.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	} else {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: agent.SchemaName, Strict: openai.Bool(true), Schema: agent.Schema()},
		}
	}
	return params
}
