package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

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
	Type       string          `json:"type"`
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

type event struct {
	Type    string          `json:"type"`
	Message *message        `json:"message"`
	Block   block           `json:"content_block"`
	Delta   block           `json:"delta"`
	Usage   json.RawMessage `json:"usage"`
	Error   *wire.ErrorBody `json:"error"`
}

// readMessage reads a stream of events, or a message that came whole. It reports
// false unless the message ends with a stop reason or an error.
func readMessage(data []byte) (m message, ok bool) {
	var open growingBlock
	for raw := range wire.Events(data) {
		e := event{Message: &m}
		if json.Unmarshal(raw, &e) != nil {
			return m, false
		}
		switch e.Type {
		case "message":
			if json.Unmarshal(raw, &m) != nil {
				return m, false
			}
		case "content_block_start":
			open = growingBlock{start: e.Block, pieces: map[string][]string{}}
		case "content_block_delta":
			open.add(e.Delta)
		case "content_block_stop":
			if open.start != nil {
				m.Content = append(m.Content, open.whole())
			}
			open = growingBlock{}
		case "message_delta":
			m.StopReason = cmp.Or(e.Delta.get("stop_reason"), m.StopReason)
			// These counts are totals, and replace those of the first event.
			if json.Unmarshal(e.Usage, &m.Usage) != nil {
				return m, false
			}
		case "error":
			m.Error = e.Error
		}
	}
	if open.start != nil {
		m.Content = append(m.Content, open.whole())
	}
	return m, m.StopReason != "" || m.Error != nil
}

// growingBlock is a block whose fields are still arriving in pieces.
type growingBlock struct {
	start     block
	pieces    map[string][]string
	citations []json.RawMessage
}

func (g *growingBlock) add(delta block) {
	if g.start == nil {
		return
	}
	for _, field := range []string{"text", "thinking", "signature", "partial_json"} {
		if piece := delta.get(field); piece != "" {
			g.pieces[field] = append(g.pieces[field], piece)
		}
	}
	if citation, ok := delta["citation"]; ok {
		g.citations = append(g.citations, citation)
	}
}

func (g *growingBlock) whole() block {
	for field, pieces := range g.pieces {
		if joined := strings.Join(pieces, ""); field == "partial_json" {
			g.start["input"] = json.RawMessage(joined)
		} else {
			g.start.set(field, g.start.get(field)+joined)
		}
	}
	if len(g.citations) > 0 {
		g.start["citations"], _ = json.Marshal(g.citations) // each was read as JSON
	}
	return g.start
}
