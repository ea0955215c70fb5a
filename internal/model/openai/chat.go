package openai

import (
	"context"
	"encoding/json"
	"slices"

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
		return post(ctx, c.endpoint, "/chat/completions", c.chatRequest(request, refused))
	})
	if err != nil {
		return model.Reply{}, err
	}
	return c.decodeChat(body, request)
}

type chatRequest struct {
	Model               string         `json:"model"`
	Messages            []chatPrompt   `json:"messages"`
	ReasoningEffort     string         `json:"reasoning_effort,omitempty"`
	MaxTokens           int            `json:"max_tokens,omitempty"`
	MaxCompletionTokens int            `json:"max_completion_tokens,omitempty"`
	ResponseFormat      responseFormat `json:"response_format"`
	Provider            routing        `json:"provider,omitzero"`
}

type chatPrompt struct {
	Role    string        `json:"role"`
	Content promptContent `json:"content"`
}

type promptContent struct {
	text   string
	images []model.Image
}

// MarshalJSON writes text alone as a string, since some servers take nothing else.
func (c promptContent) MarshalJSON() ([]byte, error) {
	if len(c.images) == 0 {
		return json.Marshal(c.text)
	}
	type address struct {
		URL string `json:"url"`
	}
	type part struct {
		Type  string  `json:"type"`
		Text  string  `json:"text,omitempty"`
		Image address `json:"image_url,omitzero"`
	}
	var parts []part
	for i, image := range c.images {
		parts = append(parts, part{Type: "text", Text: model.ImageLabel(i)}, part{Type: "image_url", Image: address{image.DataURL()}})
	}
	return json.Marshal(append(parts, part{Type: "text", Text: c.text}))
}

type responseFormat struct {
	Type       string      `json:"type"`
	JSONSchema namedSchema `json:"json_schema,omitzero"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

// routing is OpenRouter's own. Without it, a call may go to a host that ignores the schema.
type routing struct {
	RequireParameters bool `json:"require_parameters"`
}

func (c chatClient) chatRequest(request model.Request, refused []string) chatRequest {
	agent := request.Agent
	chat := chatRequest{
		Model: c.profile.ModelFor(agent),
		// These servers hold a model to the schema without showing it to the model.
		Messages:        []chatPrompt{{"system", promptContent{text: wire.ShowSchema(request)}}, {"user", promptContent{request.Input, request.Images}}},
		ReasoningEffort: c.profile.ReasoningEffort,
		ResponseFormat:  responseFormat{jsonSchema, namedSchema{Name: agent.SchemaName, Strict: true, Schema: agent.Schema()}},
		Provider:        routing{RequireParameters: c.profile.Host() == "openrouter.ai"},
	}
	// The older name goes first, because Ollama would ignore the newer one and set no limit.
	if slices.Contains(refused, maxTokens) {
		chat.MaxCompletionTokens = request.OutputTokens
	} else {
		chat.MaxTokens = request.OutputTokens
	}
	if slices.Contains(refused, jsonSchema) {
		chat.ResponseFormat = responseFormat{Type: "json_object"}
	}
	return chat
}
