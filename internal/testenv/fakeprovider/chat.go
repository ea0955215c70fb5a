package fakeprovider

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

type chatRequest struct {
	Model               string    `json:"model"`
	Messages            []message `json:"messages"`
	MaxTokens           int64     `json:"max_tokens"`
	MaxCompletionTokens int64     `json:"max_completion_tokens"`
	ReasoningEffort     string    `json:"reasoning_effort"`
	ResponseFormat      struct {
		Type   string       `json:"type"`
		Format schemaFormat `json:"json_schema"`
	} `json:"response_format"`
}

func (r chatRequest) check(script Script) error {
	switch {
	case r.Model == "" || len(r.Messages) != 2 || (r.MaxTokens == 0) == (r.MaxCompletionTokens == 0):
		return errors.New("a model, two messages and one output limit are required")
	case r.MaxTokens != 0 && script.refuses("max_tokens"):
		return errors.New("unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead")
	case r.ResponseFormat.Type == "json_object" && strings.Contains(r.Messages[0].Content.Text, "JSON"):
		return r.Messages[1].Content.check(script, "text", "image_url")
	case r.ResponseFormat.Type != "json_schema":
		return errors.New("a json_schema format is required, or json_object with the word JSON in the prompt")
	case script.refuses("json_schema"):
		return errors.New("this response_format type is unavailable now")
	}
	return cmp.Or(r.Messages[1].Content.check(script, "text", "image_url"), r.ResponseFormat.Format.check(script))
}

type chatChoice struct {
	FinishReason string            `json:"finish_reason"`
	Message      map[string]string `json:"message"`
	Error        *routerError      `json:"error,omitempty"`
}

// routerError has an HTTP status for its code, as OpenRouter's errors do.
type routerError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type chatBody struct {
	Model       string           `json:"model,omitempty"`
	Fingerprint string           `json:"system_fingerprint,omitempty"`
	Choices     []chatChoice     `json:"choices,omitempty"`
	Usage       map[string]int64 `json:"usage,omitempty"`
	Error       *routerError     `json:"error,omitempty"`
}

// chat plays a local server, which asks for no key.
func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	script := s.currentScript()
	request, ok := readStrictly[chatRequest](w, r, script)
	if !ok {
		return
	}
	call := Call{
		Schema: cmp.Or(request.ResponseFormat.Format.Name, schemaIn(request.Messages[0].Content.Text)), Model: request.Model,
		MaxOutputTokens: request.MaxTokens + request.MaxCompletionTokens,
		Instructions:    request.Messages[0].Content.Text, Input: request.Messages[1].Content.Text, Images: request.Messages[1].Content.Images,
	}
	leave, fault := s.enterContext(call, script)
	if fault != nil {
		fail(w, *fault)
		return
	}
	billed := s.accept(call)
	if billed.Fault == nil {
		billed.work(r.Context())
	}
	leave()
	if billed.Fault != nil {
		fail(w, *billed.Fault)
		return
	}
	body := billed.completion()
	if script.CutsInput && body.Usage != nil {
		body.Fingerprint = "fp_ollama"
		body.Usage["prompt_tokens"] = min(billed.Usage.InputTokens, script.ContextTokens)
		body.Usage["total_tokens"] = body.Usage["prompt_tokens"] + billed.Usage.OutputTokens
	}
	send(w, http.StatusOK, body)
}

// enterContext takes a call's share of the one context, until leave is called.
func (s *Server) enterContext(call Call, script Script) (leave func(), fault *Fault) {
	size, tokens := script.ContextTokens, call.inputTokens()
	if size == 0 || script.CutsInput {
		return func() {}, nil
	}
	if tokens >= size {
		return nil, &Fault{Status: http.StatusBadRequest, Message: fmt.Sprintf(
			"request (%d tokens) exceeds the available context size (%d tokens), try increasing it", tokens, size)}
	}
	leave = func() { s.contextUsed.Add(-tokens) }
	if s.contextUsed.Add(tokens) > size {
		leave()
		s.overflows.Add(1)
		return nil, &Fault{Status: http.StatusInternalServerError, Message: "Context size has been exceeded."}
	}
	return leave, nil
}

// Overflows counts the chat calls that did not fit in the shared context beside others.
func (s *Server) Overflows() int { return int(s.overflows.Load()) }

func (b Billed) completion() chatBody {
	said := map[string]string{"role": "assistant", "content": b.written(), "refusal": b.Refusal}
	switch b.Wrapping {
	case AfterThinking:
		said["content"] = "<think>\nA first draft: {\"draft\": true}\n</think>\n\n" + b.written()
	case InFence:
		said["content"] = "Here it is:\n```json\n" + b.written() + "\n```\n"
	case InReasoning:
		said["content"], said["reasoning_content"] = "", b.written()
	}
	choice := chatChoice{FinishReason: "stop", Message: said}
	body := chatBody{Model: b.Model, Usage: map[string]int64{
		"prompt_tokens": b.Usage.InputTokens, "completion_tokens": b.Usage.OutputTokens - b.Usage.ReasoningTokens,
		"total_tokens": b.Usage.InputTokens + b.Usage.OutputTokens,
	}}
	switch {
	case b.FailureCode != "":
		statuses := map[string]int{"rate_limit_exceeded": http.StatusTooManyRequests, "server_error": http.StatusBadGateway, "insufficient_quota": http.StatusPaymentRequired}
		choice.FinishReason = "error"
		choice.Error = &routerError{Code: cmp.Or(statuses[b.FailureCode], http.StatusBadRequest), Message: scriptedFailure}
		if b.Worked == NoWork {
			return chatBody{Error: choice.Error}
		}
		if b.Worked == WorkWithoutUsage {
			body.Usage = nil
		}
	case b.CutOff:
		choice.FinishReason = "length"
	}
	body.Choices = []chatChoice{choice}
	return body
}
