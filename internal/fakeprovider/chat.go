package fakeprovider

import (
	"errors"
	"net/http"
	"time"
)

type chatRequest struct {
	Model           string    `json:"model"`
	Messages        []message `json:"messages"`
	MaxTokens       int64     `json:"max_tokens"`
	ReasoningEffort string    `json:"reasoning_effort"`
	ResponseFormat  struct {
		Type   string       `json:"type"`
		Format schemaFormat `json:"json_schema"`
	} `json:"response_format"`
}

func (r chatRequest) check() error {
	if r.Model == "" || len(r.Messages) != 2 || r.MaxTokens == 0 || r.ResponseFormat.Type != "json_schema" {
		return errors.New("a model, two messages, max_tokens and a json_schema format are required")
	}
	return r.ResponseFormat.Format.check()
}

type chatChoice struct {
	FinishReason string            `json:"finish_reason"`
	Message      map[string]string `json:"message"`
}

type chatBody struct {
	Model   string           `json:"model"`
	Choices []chatChoice     `json:"choices"`
	Usage   map[string]int64 `json:"usage"`
}

// chat plays a local server, which asks for no key.
func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	request, ok := readStrictly[chatRequest](w, r)
	if !ok {
		return
	}
	billed := s.accept(Call{
		Schema: request.ResponseFormat.Format.Name, Model: request.Model, MaxOutputTokens: request.MaxTokens,
		Instructions: request.Messages[0].Content, Input: request.Messages[1].Content,
	})
	if billed.Fault != nil {
		fail(w, *billed.Fault, "scripted fault")
		return
	}
	select {
	case <-time.After(billed.Latency):
	case <-r.Context().Done():
	}
	choice := chatChoice{FinishReason: "stop", Message: map[string]string{"role": "assistant", "content": billed.Text, "refusal": billed.Refusal}}
	if billed.CutOff {
		choice.FinishReason = "length"
	}
	send(w, http.StatusOK, chatBody{Model: billed.Model, Choices: []chatChoice{choice}, Usage: map[string]int64{
		"prompt_tokens": billed.Usage.InputTokens, "completion_tokens": billed.Usage.OutputTokens,
	}})
}
