package fakeprovider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// messagesRequest is a request to Anthropic's Messages API.
type messagesRequest struct {
	Model     string `json:"model"`
	MaxTokens int64  `json:"max_tokens"`
	Stream    bool   `json:"stream"`
	System    []struct {
		Type         string `json:"type"`
		Text         string `json:"text"`
		CacheControl typed  `json:"cache_control"`
	} `json:"system"`
	Messages []struct {
		Role string `json:"role"`
		// Content is a prompt from the user, and blocks from the model.
		Content json.RawMessage `json:"content"`
	} `json:"messages"`
	Thinking     typed `json:"thinking"`
	ToolChoice   typed `json:"tool_choice"`
	OutputConfig struct {
		Effort string `json:"effort"`
		Format struct {
			Type   string          `json:"type"`
			Schema json.RawMessage `json:"schema"`
		} `json:"format"`
	} `json:"output_config"`
	Tools []struct {
		Type    string   `json:"type"`
		Name    string   `json:"name"`
		MaxUses int64    `json:"max_uses"`
		Allowed []string `json:"allowed_domains"`
		Blocked []string `json:"blocked_domains"`
	} `json:"tools"`
}

type typed struct {
	Type string `json:"type"`
}

// block is a content block of any type.
type block struct {
	Type      string            `json:"type"`
	Text      string            `json:"text,omitempty"`
	Thinking  string            `json:"thinking,omitempty"`
	Signature string            `json:"signature,omitempty"`
	ID        string            `json:"id,omitempty"`
	Name      string            `json:"name,omitempty"`
	Input     map[string]string `json:"input,omitempty"`
	ToolUseID string            `json:"tool_use_id,omitempty"`
	Content   []searchResult    `json:"content,omitzero"`
}

type searchResult struct {
	Type      string `json:"type"`
	URL       string `json:"url"`
	Encrypted string `json:"encrypted_content"`
}

func (r messagesRequest) check(script Script) error {
	format := r.OutputConfig.Format
	switch {
	case r.Model == "" || r.MaxTokens < 1 || len(r.System) != 1 || len(r.Messages) == 0 || r.Messages[0].Role != "user":
		return errors.New("a model, max_tokens, a system prompt and a user message are required")
	case !r.Stream:
		return errors.New("streaming is required for operations that may take longer than 10 minutes")
	case len(r.Messages) > 1 && len(r.Tools) == 0:
		return errors.New("a turn was paused, but no `web_search` tool was provided")
	case !slices.Contains([]string{"", "low", "medium", "high", "xhigh", "max"}, r.OutputConfig.Effort), !slices.Contains([]string{"", "adaptive"}, r.Thinking.Type):
		return errors.New("this model does not support that effort or that type of thinking")
	case format.Type != "" && len(r.Tools) > 0 && script.refuses("citations"):
		return errors.New("output_config.format cannot be used with this tool")
	}
	for _, tool := range r.Tools {
		if tool.Type != "web_search_20250305" || tool.Name != "web_search" || tool.MaxUses < 1 {
			return fmt.Errorf("the only tool is web_search, with max_uses of 1 or more, not %+v", tool)
		}
		if len(tool.Allowed) > 0 && len(tool.Blocked) > 0 || strings.Contains(fmt.Sprint(tool.Allowed, tool.Blocked), "://") {
			return errors.New("give allowed_domains or blocked_domains, not both, and without a scheme")
		}
	}
	var asked prompt
	if err := json.Unmarshal(r.Messages[0].Content, &asked); err != nil {
		return err
	}
	if err := asked.check(script, "text", "image"); err != nil || format.Type == "" {
		return err
	}
	var root schema
	if err := decodeStrictly(strings.NewReader(string(format.Schema)), &root); err != nil {
		return err
	}
	return root.check(1, func(s *schema) bool {
		return s.MaxItems == nil && s.MinItems <= 1 && s.Minimum == nil && s.Maximum == nil
	})
}

func (s *Server) messages(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Anthropic-Version") == "" {
		fail(w, Fault{Status: http.StatusBadRequest, Message: "anthropic-version: header is required"})
		return
	}
	request, ok := readStrictly[messagesRequest](w, r, s.currentScript())
	if !ok {
		return
	}
	var billed Billed
	if len(request.Messages) > 1 {
		billed = s.resume(request)
	} else if billed = s.accept(request.call()); billed.Fault == nil {
		billed.work(r.Context())
	}
	if billed.Fault != nil {
		fail(w, *billed.Fault)
		return
	}
	billed.stream(w)
}

func (r messagesRequest) call() Call {
	instructions, asked := r.System[0].Text, decode[prompt](string(r.Messages[0].Content))
	call := Call{
		Schema: schemaIn(cmp.Or(string(r.OutputConfig.Format.Schema), instructions)), Model: r.Model,
		Instructions: instructions, Input: asked.Text, Images: asked.Images, MaxOutputTokens: r.MaxTokens,
	}
	for _, tool := range r.Tools {
		call.Search, call.Domains, call.Blocked, call.MaxToolCalls = true, tool.Allowed, tool.Blocked, tool.MaxUses
	}
	return call
}

// resume takes up a paused turn, whose content must come back exactly as it was sent.
// Its thinking is bound to the system prompt, the tools and the message before it.
func (s *Server) resume(request messagesRequest) Billed {
	var returned []block
	for _, turn := range request.Messages[1:] {
		returned = append(returned, decode[[]block](string(turn.Content))...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.billed {
		var sent []block
		for part := range call.Continuations + 1 {
			sent = append(sent, call.blocks(part)...)
		}
		if call.Continuations < call.pauses() && encode(sent) == encode(returned) {
			if call.prefix() != request.call().prefix() {
				return Billed{Answer: Answer{Fault: &Fault{Status: http.StatusBadRequest, Message: "Invalid `signature` in `thinking` block: it is bound to a different conversation"}}}
			}
			if s.script.Poll != nil {
				if fault := s.script.Poll(call.Call); fault != nil {
					return Billed{Answer: Answer{Fault: fault}}
				}
			}
			call.Continuations++
			return *call
		}
	}
	return Billed{Answer: Answer{Fault: &Fault{Status: http.StatusBadRequest, Message: "blocks in the latest assistant message cannot be modified"}}}
}

func (c Call) prefix() string {
	return fmt.Sprintf("%q %q %d %q %q", c.Instructions, c.Input, c.MaxToolCalls, c.Domains, c.Blocked)
}

func (b Billed) pauses() int {
	if !b.Search {
		return 0
	}
	return b.Pauses
}

// blocks returns the content of one part of a turn. A part that pauses ends with a search that has yet to run.
func (b Billed) blocks(part int) []block {
	search := func(n int) block {
		return block{Type: "server_tool_use", ID: fmt.Sprint("srvtoolu_", n), Name: "web_search", Input: map[string]string{"query": "battery recycling"}}
	}
	var blocks []block
	if part == 0 {
		blocks = append(blocks, block{Type: "thinking", Thinking: "Where to begin?", Signature: "signed " + b.ID})
		if b.Search {
			blocks = append(blocks, block{Type: "text", Text: "Looking into it."}, search(0))
		}
	}
	if b.Search {
		found := block{Type: "web_search_tool_result", ToolUseID: search(part).ID, Content: []searchResult{}}
		for i, url := range b.Consulted {
			if i%(b.pauses()+1) == part {
				found.Content = append(found.Content, searchResult{Type: "web_search_result", URL: url, Encrypted: "sealed"})
			}
		}
		blocks = append(blocks, found)
	}
	if part < b.pauses() {
		return append(blocks, search(part+1))
	}
	if b.ExtraCall != "" {
		blocks = append(blocks, block{Type: "server_tool_use", ID: "srvtoolu_extra", Name: b.ExtraCall})
	}
	return append(blocks, block{Type: "text", Text: cmp.Or(b.Refusal, b.written())})
}

type messagesUsage struct {
	Input   int64            `json:"input_tokens"`
	Read    int64            `json:"cache_read_input_tokens"`
	Written int64            `json:"cache_creation_input_tokens"`
	Output  int64            `json:"output_tokens"`
	Details map[string]int64 `json:"output_tokens_details"`
	Tools   map[string]int64 `json:"server_tool_use"`
}

// partUsage shares the call's usage among the parts of its turn. Cached tokens are not in Anthropic's input count.
func (b Billed) partUsage() messagesUsage {
	parts, part, u := int64(b.pauses()+1), int64(b.Continuations), b.Usage
	share := func(total int64) int64 { return total*(part+1)/parts - total*part/parts }
	return messagesUsage{
		Input: share(u.InputTokens - u.CachedTokens - u.CacheWriteTokens), Read: share(u.CachedTokens), Written: share(u.CacheWriteTokens),
		Output:  share(u.OutputTokens),
		Details: map[string]int64{"thinking_tokens": share(u.ReasoningTokens)},
		Tools:   map[string]int64{"web_search_requests": share(u.WebSearches)},
	}
}

// stream sends the present part of a turn as server-sent events.
func (b Billed) stream(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(name, fields string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", name, name, fields)
	}
	failure := fmt.Sprintf(`,"error":{"type":%q,"message":%q}`, b.FailureCode, scriptedFailure)
	if b.FailureCode != "" && b.Worked == NoWork {
		event("error", failure)
		return
	}
	event("message_start", fmt.Sprintf(`,"message":{"id":%q,"type":"message","model":%q,"content":[],"stop_reason":null,"usage":{"input_tokens":1,"output_tokens":1}}`, b.ID, b.Model))
	event("ping", "")
	for i, whole := range b.blocks(b.Continuations) {
		start := whole
		start.Text, start.Thinking, start.Signature, start.Input = "", "", "", nil
		event("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, i, encode(start)))
		deltas := func(kind, field, value string) {
			const size = 200
			for piece := range slices.Chunk([]rune(value), size) {
				event("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":{"type":%q,%q:%s}`, i, kind, field, encode(string(piece))))
			}
		}
		deltas("text_delta", "text", whole.Text)
		deltas("thinking_delta", "thinking", whole.Thinking)
		deltas("signature_delta", "signature", whole.Signature)
		if whole.Input != nil {
			deltas("input_json_delta", "partial_json", encode(whole.Input))
		}
		event("content_block_stop", fmt.Sprintf(`,"index":%d`, i))
	}
	reason := "end_turn"
	switch {
	case b.Continuations < b.pauses():
		reason = "pause_turn"
	case b.FailureCode != "":
		// The usage comes last in a stream, so a failure never shows it.
		event("error", failure)
		return
	case b.Refusal != "":
		reason = "refusal"
	case b.CutOff:
		reason = "max_tokens"
	}
	event("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":%s`, reason, encode(b.partUsage())))
	event("message_stop", "")
}
