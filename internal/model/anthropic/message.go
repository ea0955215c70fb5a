package anthropic

import (
	"encoding/json"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"compendium/contracts"
	"compendium/internal/model/wire"
)

// block is a content block. It keeps every field, since a paused turn must be sent back as it came.
type block map[string]json.RawMessage

func (b block) get(field string) (value string) {
	_ = json.Unmarshal(b[field], &value) // a missing field is empty
	return value
}

func (b block) set(field, value string) {
	b[field], _ = json.Marshal(value) // a string always encodes
}

// message is the reply to one request.
type message struct {
	Model      string          `json:"model"`
	Content    []block         `json:"content"`
	StopReason string          `json:"stop_reason"`
	Usage      usage           `json:"usage"`
	Error      *wire.ErrorBody `json:"error"`
}

type usage struct {
	Input         int64 `json:"input_tokens"`
	CacheRead     int64 `json:"cache_read_input_tokens"`
	CacheWritten  int64 `json:"cache_creation_input_tokens"`
	Output        int64 `json:"output_tokens"`
	OutputDetails struct {
		Thinking int64 `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
	Tools struct {
		Searches int64 `json:"web_search_requests"`
	} `json:"server_tool_use"`
	Region string `json:"inference_geo"`
}

// counted adds the cache's tokens to the input, which Anthropic gives without them.
func (u usage) counted() contracts.Usage {
	return contracts.Usage{
		InputTokens: u.Input + u.CacheRead + u.CacheWritten, CachedTokens: u.CacheRead, CacheWriteTokens: u.CacheWritten,
		OutputTokens: u.Output, ReasoningTokens: u.OutputDetails.Thinking, WebSearches: u.Tools.Searches,
	}
}

// readMessage reads a stream of events, or a message that came whole. It reports
// false unless the message ends with a stop reason or an error.
func readMessage(data []byte) (m message, ok bool) {
	var streamed sdk.Message
	for raw := range wire.Events(data) {
		var event sdk.MessageStreamEventUnion
		err := json.Unmarshal(raw, &event)
		if event.Type == "message" || event.Type == "error" {
			err = json.Unmarshal(raw, &m)
		}
		if err != nil || streamed.Accumulate(event) != nil {
			return m, false
		}
	}
	// The SDK keeps the JSON as it came, and adds the blocks to it at the stop, which a stream that fails never sends.
	if streamed.RawJSON() != "" {
		if streamed.Accumulate(sdk.MessageStreamEventUnion{Type: "message_stop"}) != nil || json.Unmarshal([]byte(streamed.RawJSON()), &m) != nil {
			return m, false
		}
	}
	return m, m.StopReason != "" || m.Error != nil
}
