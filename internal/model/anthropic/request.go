package anthropic

import (
	"encoding/json"

	"compendium/internal/model/wire"
)

// requestBody is written here because the SDK's takes a schema as a map, which
// loses the order of its keys, and cannot return a paused turn unchanged.
type requestBody struct {
	Model     string `json:"model"`
	MaxTokens int64  `json:"max_tokens"`
	// Stream keeps a long call's connection from being dropped as idle.
	Stream       bool          `json:"stream"`
	System       []systemBlock `json:"system"`
	Messages     []speech      `json:"messages"`
	Thinking     typed         `json:"thinking,omitzero"`
	OutputConfig outputConfig  `json:"output_config,omitzero"`
	Tools        []searchTool  `json:"tools,omitempty"`
	ToolChoice   typed         `json:"tool_choice,omitzero"`
}

type typed struct {
	Type string `json:"type"`
}

type systemBlock struct {
	Type         string `json:"type"`
	Text         string `json:"text"`
	CacheControl typed  `json:"cache_control"`
}

type speech struct {
	Role    string            `json:"role"`
	Content []json.RawMessage `json:"content"`
}

type outputConfig struct {
	Effort string `json:"effort,omitempty"`
	Format struct {
		Type   string          `json:"type"`
		Schema json.RawMessage `json:"schema"`
	} `json:"format,omitzero"`
}

type searchTool struct {
	Type    string   `json:"type"`
	Name    string   `json:"name"`
	MaxUses int64    `json:"max_uses"`
	Allowed []string `json:"allowed_domains,omitempty"`
	Blocked []string `json:"blocked_domains,omitempty"`
}

// body returns the turn's next request. One that takes up a pause tells the model to answer, once the paused search has run.
func (t *turn) body(enforceSchema bool) requestBody {
	input, _ := json.Marshal(map[string]string{"type": "text", "text": t.request.Input}) // strings always encode
	body := requestBody{
		Model: t.profile.ModelFor(t.request.Agent), MaxTokens: min(t.stepTokens, t.outputTokens-t.usage.OutputTokens), Stream: true,
		// One cache mark also has the service cache each search's results, which it reads again for every later search.
		System:   []systemBlock{{Type: "text", Text: t.request.Instructions(), CacheControl: typed{"ephemeral"}}},
		Messages: []speech{{Role: "user", Content: []json.RawMessage{input}}},
	}
	if len(t.content) > 0 {
		said := speech{Role: "assistant"}
		for _, block := range t.content {
			said.Content = append(said.Content, json.RawMessage(block.RawJSON()))
		}
		body.Messages = append(body.Messages, said)
	}
	if enforceSchema {
		body.OutputConfig.Format.Type, body.OutputConfig.Format.Schema = "json_schema", t.request.Agent.Schema()
	}
	// A searching turn may lose its enforcement midway, and its system prompt must not change then.
	if !enforceSchema || t.searches > 0 {
		body.System[0].Text = wire.ShowSchema(t.request)
	}
	if effort := t.profile.ReasoningEffort; effort != "" {
		// The newest models think unasked. Earlier ones must be told to.
		body.OutputConfig.Effort, body.Thinking = effort, typed{"adaptive"}
	}
	if t.searches > 0 {
		// Later versions of this tool also run code, which no agent is granted.
		tool := searchTool{Type: "web_search_20250305", Name: "web_search", MaxUses: t.searches, Allowed: t.request.Scope.Domains}
		// The API takes one list or the other.
		if len(tool.Allowed) == 0 {
			tool.Blocked = t.request.Scope.ExcludeDomains
		}
		body.Tools = []searchTool{tool}
		if t.requests > 0 {
			body.ToolChoice = typed{"none"}
		}
	}
	return body
}
