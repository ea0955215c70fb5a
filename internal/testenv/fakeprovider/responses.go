package fakeprovider

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"compendium/contracts"
)

const includeSources = "web_search_call.action.sources"

type responseRequest struct {
	Model           string    `json:"model"`
	Input           []message `json:"input"`
	Background      bool      `json:"background"`
	Store           bool      `json:"store"`
	ServiceTier     string    `json:"service_tier"`
	MaxOutputTokens int64     `json:"max_output_tokens"`
	MaxToolCalls    int64     `json:"max_tool_calls"`
	Include         []string  `json:"include"`
	Reasoning       struct {
		Effort string `json:"effort"`
	} `json:"reasoning"`
	Text struct {
		Format schemaFormat `json:"format"`
	} `json:"text"`
	Tools []struct {
		Type        string `json:"type"`
		ContextSize string `json:"search_context_size"`
		Location    struct {
			Type string `json:"type"`
		} `json:"user_location"`
		Filters struct {
			Allowed []string `json:"allowed_domains"`
			Blocked []string `json:"blocked_domains"`
		} `json:"filters"`
	} `json:"tools"`
}

func (r responseRequest) check(script Script) error {
	switch {
	case r.Model == "" || len(r.Input) != 2 || r.Input[0].Role != "developer" || r.Input[1].Role != "user":
		return errors.New("a model, a developer message and a user message are required")
	case !r.Background || !r.Store:
		return errors.New("only a stored background response can be collected later")
	case r.MaxOutputTokens < 16:
		return errors.New("max_output_tokens must be at least 16")
	case r.Text.Format.Type != "json_schema":
		return errors.New("text.format.type must be json_schema")
	}
	for _, tool := range r.Tools {
		if tool.Type != "web_search" || tool.ContextSize != "medium" || !slices.Contains(r.Include, includeSources) {
			return fmt.Errorf("the only tool is web_search, with medium context and its sources included, not %+v", tool)
		}
		if strings.Contains(strings.Join(tool.Filters.Allowed, ""), "/") {
			return errors.New("allowed_domains takes no scheme or path")
		}
	}
	return cmp.Or(r.Input[1].Content.check(script, "input_text", "input_image"), r.Text.Format.check(script))
}

func (s *Server) createResponse(w http.ResponseWriter, r *http.Request) {
	request, ok := readStrictly[responseRequest](w, r, s.currentScript())
	if !ok {
		return
	}
	call := Call{
		Schema: request.Text.Format.Name, Model: request.Model,
		Instructions: request.Input[0].Content.Text, Input: request.Input[1].Content.Text, Images: request.Input[1].Content.Images,
		MaxOutputTokens: request.MaxOutputTokens, MaxToolCalls: request.MaxToolCalls,
	}
	for _, tool := range request.Tools {
		call.Search, call.Domains, call.Blocked = true, tool.Filters.Allowed, tool.Filters.Blocked
	}
	billed := s.accept(call)
	if billed.Fault != nil {
		fail(w, *billed.Fault)
		return
	}
	send(w, http.StatusOK, responseBody{ID: billed.ID, Status: "queued", Model: billed.Model})
}

func (s *Server) getResponse(w http.ResponseWriter, r *http.Request) {
	s.withStored(w, r, func(call *Billed) {
		call.Polls++
		if s.script.Poll != nil {
			if fault := s.script.Poll(call.Call); fault != nil {
				fail(w, *fault)
				return
			}
		}
		send(w, http.StatusOK, call.response(slices.Contains(r.URL.Query()["include[]"], includeSources)))
	})
}

// cancelResponse leaves alone a response that has ended. One that was still queued costs nothing.
func (s *Server) cancelResponse(w http.ResponseWriter, r *http.Request) {
	s.withStored(w, r, func(call *Billed) {
		switch call.response(false).Status {
		case "queued":
			call.Cancelled, call.Usage = true, contracts.Usage{}
		case "in_progress", "cancelled":
			call.Cancelled = true
		default:
			fail(w, Fault{Status: http.StatusBadRequest, Message: "Cannot cancel a completed response."})
			return
		}
		send(w, http.StatusOK, call.response(false))
	})
}

func (b Billed) gone() bool {
	return b.Deleted || b.KeptFor > 0 && time.Since(b.At) > b.QueuedFor+b.Latency+b.KeptFor
}

func (s *Server) deleteResponse(w http.ResponseWriter, r *http.Request) {
	s.withStored(w, r, func(call *Billed) {
		call.Deleted = true
		send(w, http.StatusOK, map[string]bool{"deleted": true})
	})
}

func (s *Server) withStored(w http.ResponseWriter, r *http.Request, handle func(*Billed)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.billed, func(call *Billed) bool { return call.ID == r.PathValue("id") && !call.gone() })
	if i < 0 {
		fail(w, Fault{Status: http.StatusNotFound, Message: "no such response"})
		return
	}
	handle(s.billed[i])
}

type responseBody struct {
	ID         string                      `json:"id"`
	Status     string                      `json:"status"`
	Model      string                      `json:"model"`
	Error      *apiError                   `json:"error"`
	Incomplete map[string]string           `json:"incomplete_details"`
	Output     []outputItem                `json:"output"`
	Usage      *responseUsage              `json:"usage"`
	ToolUsage  map[string]map[string]int64 `json:"tool_usage,omitempty"`
}

type responseUsage struct {
	Input         int64            `json:"input_tokens"`
	InputDetails  map[string]int64 `json:"input_tokens_details"`
	Output        int64            `json:"output_tokens"`
	OutputDetails map[string]int64 `json:"output_tokens_details"`
}

type outputItem struct {
	Type    string              `json:"type"`
	Status  string              `json:"status,omitempty"`
	Phase   string              `json:"phase,omitempty"`
	Content []map[string]string `json:"content,omitempty"`
	Action  *searchAction       `json:"action,omitempty"`
}

type searchAction struct {
	Query   string              `json:"query"`
	Type    string              `json:"type"`
	Sources []map[string]string `json:"sources,omitempty"`
}

func (b Billed) response(withSources bool) responseBody {
	body := responseBody{ID: b.ID, Status: "completed", Model: b.Model}
	switch age := time.Since(b.At); {
	case b.Cancelled:
		body.Status = "cancelled"
	case age < b.QueuedFor:
		body.Status = "queued"
	case age < b.QueuedFor+b.Latency:
		body.Status = "in_progress"
	case b.FailureCode != "":
		body.Status, body.Error = "failed", &apiError{Code: b.FailureCode, Message: scriptedFailure}
	}
	if body.Status != "completed" && (body.Status != "failed" || b.Worked == NoWork) {
		return body
	}
	body.Usage = &responseUsage{Input: b.Usage.InputTokens, Output: b.Usage.OutputTokens, InputDetails: map[string]int64{
		"cached_tokens": b.Usage.CachedTokens, "cache_write_tokens": b.Usage.CacheWriteTokens,
	}, OutputDetails: map[string]int64{"reasoning_tokens": b.Usage.ReasoningTokens}}
	body.ToolUsage = map[string]map[string]int64{"web_search": {"num_requests": b.Usage.WebSearches}}
	body.Output = []outputItem{{Type: "reasoning"}, say("commentary", "output_text", "text", "Looking into it.")}
	if b.Search {
		action := &searchAction{Type: "search", Query: "battery recycling"}
		for _, url := range b.Consulted {
			if withSources && !b.Unlisted {
				action.Sources = append(action.Sources, map[string]string{"type": "url", "url": url})
			}
		}
		body.Output = append(body.Output, outputItem{Type: "web_search_call", Status: "completed", Action: action})
	}
	if b.ExtraCall != "" {
		body.Output = append(body.Output, outputItem{Type: b.ExtraCall, Status: "completed"})
	}
	answer := say("final_answer", "output_text", "text", b.written())
	switch {
	case b.FailureCode != "" && b.Worked == WorkWithoutUsage:
		body.Usage, body.ToolUsage = nil, nil
		return body
	case b.FailureCode != "":
		return body
	case b.Refusal != "":
		answer = say("final_answer", "refusal", "refusal", b.Refusal)
	case b.CutOff:
		body.Status, body.Incomplete = "incomplete", map[string]string{"reason": "max_output_tokens"}
	}
	body.Output = append(body.Output, answer)
	return body
}

func say(phase, partType, field, text string) outputItem {
	return outputItem{Type: "message", Phase: phase, Content: []map[string]string{{"type": partType, field: text}}}
}
