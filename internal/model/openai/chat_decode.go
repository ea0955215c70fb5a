package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// chatBody is a whole completion, or one chunk of a stream.
type chatBody struct {
	Model       string          `json:"model"`
	Fingerprint string          `json:"system_fingerprint"`
	Error       *wire.ErrorBody `json:"error"`
	Usage       *chatUsage      `json:"usage"`
	Choices     []struct {
		FinishReason string          `json:"finish_reason"`
		Error        *wire.ErrorBody `json:"error"`
		Message      chatMessage     `json:"message"`
		Delta        chatMessage     `json:"delta"`
	} `json:"choices"`
}

type chatMessage struct {
	Content          chatContent       `json:"content"`
	ReasoningContent string            `json:"reasoning_content"`
	Reasoning        string            `json:"reasoning"`
	Refusal          string            `json:"refusal"`
	ToolCalls        []json.RawMessage `json:"tool_calls"`
}

// chatContent comes as a string, or as a list of parts of which only some are text.
type chatContent string

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Text string }
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		*c += chatContent(part.Text)
	}
	return err
}

type chatUsage struct {
	Prompt        int64 `json:"prompt_tokens"`
	Completion    int64 `json:"completion_tokens"`
	Total         int64 `json:"total_tokens"`
	PromptDetails struct {
		Cached  int64 `json:"cached_tokens"`
		Written int64 `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// counted returns nil for a server that counts nothing, so that its call is not taken to be free.
func (u *chatUsage) counted() *contracts.Usage {
	if u == nil || u.Prompt+u.Completion+u.Total == 0 {
		return nil
	}
	// Gemini bills thinking as output, but shows it only in the total.
	hidden := max(u.Total-u.Prompt-u.Completion, 0)
	return &contracts.Usage{
		InputTokens: u.Prompt, CachedTokens: u.PromptDetails.Cached, CacheWriteTokens: u.PromptDetails.Written,
		OutputTokens: u.Completion + hidden, ReasoningTokens: max(u.CompletionDetails.Reasoning, hidden),
	}
}

// completion is a chat reply with its chunks joined.
type completion struct {
	model, fingerprint, finishReason string
	content, reasoning, refusal      string
	begun, callsTools                bool
	usage                            *contracts.Usage
	failure                          *wire.ErrorBody
}

// readCompletion also reads a stream, which some gateways send unasked.
func readCompletion(data []byte) (c completion, ok bool) {
	for event := range wire.Events(data) {
		var body chatBody
		if json.Unmarshal(event, &body) != nil {
			return c, false
		}
		c.model, c.fingerprint = cmp.Or(body.Model, c.model), body.Fingerprint
		c.usage, c.failure = cmp.Or(body.Usage.counted(), c.usage), cmp.Or(body.Error, c.failure)
		for _, choice := range body.Choices[:min(1, len(body.Choices))] {
			c.begun, c.finishReason, c.failure = true, cmp.Or(choice.FinishReason, c.finishReason), cmp.Or(choice.Error, c.failure)
			for _, part := range []chatMessage{choice.Message, choice.Delta} {
				c.content += string(part.Content)
				c.reasoning += cmp.Or(part.ReasoningContent, part.Reasoning)
				c.refusal += part.Refusal
				c.callsTools = c.callsTools || len(part.ToolCalls) > 0
			}
		}
	}
	return c, c.begun || c.failure != nil
}

// answer is the content or, from a server that holds the thinking to the schema
// instead, the thinking. A draft among other thoughts is no answer.
func (c completion) answer() string {
	if strings.TrimSpace(c.content) == "" && json.Valid([]byte(c.reasoning)) {
		return c.reasoning
	}
	return c.content
}

func (c chatClient) decodeChat(data []byte, request model.Request) (model.Reply, error) {
	got, ok := readCompletion(data)
	if !ok {
		return model.Reply{}, &model.Error{Kind: model.Uncertain, Message: "the endpoint's reply is not a chat completion"}
	}
	if err := got.checkAllWasRead(request); err != nil {
		return model.Reply{}, err
	}
	reply := model.Reply{Status: model.Completed, Model: got.model, Text: c.endpoint.WithoutKey(got.answer()), Usage: got.usage}
	if got.callsTools {
		reply.HostedCalls = []string{"function_call"}
	}
	switch {
	case got.refusal != "":
		reply.Status, reply.Problem = model.Refused, c.endpoint.Redact("the model refused: "+got.refusal)
	case got.finishReason == "content_filter":
		reply.Status, reply.Problem = model.Refused, "the provider's content filter stopped the reply"
	case got.finishReason == "length":
		reply.Status, reply.Problem = model.CutOff, wire.OutputLimitReached
	case got.failure != nil || got.finishReason == "error" || got.finishReason == "insufficient_system_resource":
		failure := c.endpoint.Reported(*cmp.Or(got.failure, &wire.ErrorBody{Message: "the reply ended with " + got.finishReason}))
		failure.Kind = cmp.Or(failure.Kind, model.Uncertain)
		if got.usage == nil && got.content+got.reasoning == "" {
			return model.Reply{}, failure
		}
		return wire.Failed(reply, failure), nil
	}
	return reply, nil
}

// checkAllWasRead notices that Ollama has cut the input, which it does without
// saying so. A text has at least as many tokens as words.
func (c completion) checkAllWasRead(request model.Request) error {
	if c.fingerprint != "fp_ollama" || c.usage == nil {
		return nil
	}
	words := len(strings.FieldsFunc(request.Text(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	if c.usage.InputTokens >= int64(words) {
		return nil
	}
	return &model.Error{Kind: model.Invalid, Message: fmt.Sprintf(
		"Ollama read only %d tokens of an input of %d words; raise OLLAMA_CONTEXT_LENGTH for its server, or lower limits.context_tokens in the profile to match",
		c.usage.InputTokens, words)}
}
