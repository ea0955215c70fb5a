package openai

import (
	"context"
	"encoding/json"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"compendium/contracts"
	"compendium/internal/model"
)

func (c *Client) chat(ctx context.Context, request model.Request) (model.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.profile.Limits.Call)
	defer cancel()
	agent := request.Agent
	// These servers hold a model to the schema without showing it to the model.
	system := request.Instructions() + "\nReply with JSON that fits this schema:\n" + string(agent.Schema())
	params := openai.ChatCompletionNewParams{
		Model:    c.profile.ModelFor(agent),
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(system), openai.UserMessage(request.Input)},
		// Ollama has no max_completion_tokens.
		MaxTokens:       openai.Int(int64(request.OutputTokens)),
		ReasoningEffort: shared.ReasoningEffort(c.profile.ReasoningEffort),
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{OfJSONSchema: &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: agent.SchemaName, Strict: openai.Bool(true), Schema: agent.Schema()},
		}},
	}
	service := openai.NewChatCompletionService(c.options...)
	body, err := c.exchange(ctx, func(ctx context.Context, options ...option.RequestOption) error {
		if c.profile.Host() == "openrouter.ai" {
			// Otherwise it may route to a host that ignores the schema.
			options = append(options, option.WithJSONSet("provider.require_parameters", true))
		}
		_, err := service.New(ctx, params, options...)
		return err
	})
	if err != nil {
		return model.Reply{}, err
	}
	return c.decodeChat(body)
}

type chatBody struct {
	Model   string `json:"model"`
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content   string            `json:"content"`
			Refusal   string            `json:"refusal"`
			ToolCalls []json.RawMessage `json:"tool_calls"`
		} `json:"message"`
	} `json:"choices"`
	Usage *struct {
		Prompt        int64 `json:"prompt_tokens"`
		Completion    int64 `json:"completion_tokens"`
		PromptDetails struct {
			Cached int64 `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

func (c *Client) decodeChat(data []byte) (model.Reply, error) {
	var body chatBody
	if err := json.Unmarshal(data, &body); err != nil || len(body.Choices) == 0 {
		return model.Reply{}, &model.Error{Kind: model.Uncertain, Message: "the endpoint's reply is not a chat completion"}
	}
	choice := body.Choices[0]
	reply := model.Reply{Status: model.Completed, Model: body.Model, Text: c.withoutKey(choice.Message.Content)}
	if u := body.Usage; u != nil {
		reply.Usage = &contracts.Usage{InputTokens: u.Prompt, CachedTokens: u.PromptDetails.Cached, OutputTokens: u.Completion}
	}
	if len(choice.Message.ToolCalls) > 0 {
		reply.HostedCalls = []string{"function_call"}
	}
	switch {
	case choice.Message.Refusal != "":
		reply.Status, reply.Problem = model.Refused, c.redact("the model refused: "+choice.Message.Refusal)
	case choice.FinishReason == "length" || choice.FinishReason == "content_filter":
		reply.Status, reply.Problem = model.CutOff, cutOffProblem(choice.FinishReason)
	}
	return reply, nil
}
