package anthropic

import (
	"encoding/json"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"compendium/contracts"
	"compendium/internal/model/wire"
)

// message is the reply to one request. Each block keeps its JSON, since a paused turn must be sent back as it came.
type message struct {
	sdk.Message
	reported
}

// reported is the event that ends a stream which fails.
type reported struct {
	Error *wire.ErrorBody `json:"error"`
}

// counted adds the cache's tokens to the input, which Anthropic gives without them.
func (m message) counted() contracts.Usage {
	u := m.Usage
	return contracts.Usage{
		InputTokens:  u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens,
		CachedTokens: u.CacheReadInputTokens, CacheWriteTokens: u.CacheCreationInputTokens,
		OutputTokens: u.OutputTokens, ReasoningTokens: u.OutputTokensDetails.ThinkingTokens, WebSearches: u.ServerToolUse.WebSearchRequests,
	}
}

// readMessage reads a stream of events, or a message that came whole. It reports
// false unless the message ends with a stop reason or an error.
func readMessage(data []byte) (m message, ok bool) {
	for raw := range wire.Events(data) {
		var event sdk.MessageStreamEventUnion
		switch err := json.Unmarshal(raw, &event); {
		case event.Type == "message":
			ok = json.Unmarshal(raw, &m.Message) == nil
		case event.Type == "error":
			ok = json.Unmarshal(raw, &m.reported) == nil
		case event.Type == "message_delta" && !event.JSON.Usage.Valid():
			ok = false // the output would seem to have cost nothing
		default:
			ok = err == nil && m.Accumulate(event) == nil
		}
		if !ok {
			return m, false
		}
	}
	return m, m.StopReason != "" || m.Error != nil
}
