package openai

import (
	"cmp"
	"encoding/json"
	"slices"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// responseBody is the part of a response that we read. The SDK's type cannot
// tell an absent search count from zero, and drops item types that it lacks.
type responseBody struct {
	ID         string          `json:"id"`
	Status     string          `json:"status"`
	Model      string          `json:"model"`
	Tier       string          `json:"service_tier"`
	Error      *wire.ErrorBody `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Output []outputItem `json:"output"`
	Usage  *struct {
		Input        int64 `json:"input_tokens"`
		InputDetails struct {
			Cached       int64 `json:"cached_tokens"`
			Written      int64 `json:"cache_write_tokens"`
			WriteDetails struct {
				For12h int64 `json:"ttl_12h_tokens"`
			} `json:"cache_write_tokens_details"`
		} `json:"input_tokens_details"`
		Output        int64 `json:"output_tokens"`
		OutputDetails struct {
			Reasoning int64 `json:"reasoning_tokens"`
		} `json:"output_tokens_details"`
	} `json:"usage"`
	ToolUsage struct {
		WebSearch struct {
			Requests *int64 `json:"num_requests"`
		} `json:"web_search"`
	} `json:"tool_usage"`
}

// outputItem leaves Content and Action raw: other item types give them other shapes.
type outputItem struct {
	Type    string          `json:"type"`
	Status  string          `json:"status"`
	Phase   string          `json:"phase"`
	Content json.RawMessage `json:"content"`
	Action  json.RawMessage `json:"action"`
}

type contentPart struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
}

type searchAction struct {
	Type    string   `json:"type"`
	URL     string   `json:"url"`
	Query   string   `json:"query"`
	Queries []string `json:"queries"`
	Sources []struct {
		URL string `json:"url"`
	} `json:"sources"`
}

func (c responsesClient) decodeResponse(data []byte) (model.Reply, error) {
	var body responseBody
	if err := json.Unmarshal(data, &body); err != nil || body.ID == "" {
		return model.Reply{}, &model.Error{Kind: model.Uncertain, Message: "the endpoint's reply is not a Responses API object"}
	}
	reply := model.Reply{ID: body.ID, Status: model.Completed, Model: body.Model, Tier: body.Tier}
	var usage contracts.Usage
	for _, item := range body.Output {
		read(&reply, item, &usage)
	}
	if billed := body.ToolUsage.WebSearch.Requests; billed != nil {
		usage.WebSearches = *billed
	} else {
		reply.SearchesEstimated = usage.WebSearches > 0
	}
	// A failed response may give its usage as zeros, which says nothing.
	if u := body.Usage; u != nil && u.Input+u.Output > 0 {
		usage.InputTokens, usage.CachedTokens = u.Input, u.InputDetails.Cached
		usage.CacheWriteTokens, usage.CacheWrite12hTokens = u.InputDetails.Written, u.InputDetails.WriteDetails.For12h
		usage.OutputTokens, usage.ReasoningTokens = u.Output, u.OutputDetails.Reasoning
		reply.Usage = &usage
	}
	reply.Text, reply.Problem = c.endpoint.WithoutKey(reply.Text), c.endpoint.Redact(reply.Problem)
	switch body.Status {
	case "completed":
	case "queued", "in_progress":
		reply.Status, reply.Queued = model.Pending, body.Status == "queued"
	case "incomplete":
		reply.Status, reply.Problem = model.CutOff, wire.OutputLimitReached
		if reason := body.Incomplete.Reason; reason != "max_output_tokens" {
			reply.Status, reply.Problem = model.Refused, c.endpoint.Redact("the provider stopped the reply ("+reason+")")
		}
	default:
		failure := c.endpoint.Reported(*cmp.Or(body.Error, &wire.ErrorBody{Message: "it was " + body.Status}))
		// Background mode can turn a request away here instead of on the POST.
		if worked := reply.Usage != nil || len(body.Output) > 0 || usage.WebSearches > 0; failure.Kind != "" && !worked {
			return model.Reply{ID: body.ID, Status: model.Failed}, failure
		}
		return wire.Failed(reply, failure), nil
	}
	return reply, nil
}

func read(r *model.Reply, item outputItem, usage *contracts.Usage) {
	switch item.Type {
	case "reasoning":
		return
	case "message":
		readMessage(r, item)
		return
	case model.WebSearchCall:
		readSearch(r, item, usage)
	case "file_search_call":
		usage.FileSearches++
	}
	r.HostedCalls = append(r.HostedCalls, cmp.Or(item.Type, "call of no type"))
}

// readMessage keeps the last answer. Commentary is not part of the JSON.
func readMessage(r *model.Reply, item outputItem) {
	var parts []contentPart
	if item.Phase == "commentary" || json.Unmarshal(item.Content, &parts) != nil {
		return
	}
	r.Text = ""
	for _, part := range parts {
		r.Text += part.Text
		if part.Type == "refusal" {
			r.Status, r.Problem = model.Refused, "the model refused: "+part.Refusal
		}
	}
}

func readSearch(r *model.Reply, item outputItem, usage *contracts.Usage) {
	var action searchAction
	_ = json.Unmarshal(item.Action, &action) // an item without an action is a search that lists nothing
	searched := action.Type == "search" || action.Type == ""
	if searched {
		usage.WebSearches++
	}
	if item.Status != "completed" {
		return
	}
	r.SourcesUnlisted = r.SourcesUnlisted || searched && len(action.Sources) == 0
	if r.Queries = append(r.Queries, action.Queries...); len(action.Queries) == 0 && action.Query != "" {
		r.Queries = append(r.Queries, action.Query)
	}
	consult(r, action.URL)
	for _, source := range action.Sources {
		consult(r, source.URL)
	}
}

func consult(r *model.Reply, url string) {
	if url != "" && !slices.Contains(r.Consulted, url) {
		r.Consulted = append(r.Consulted, url)
	}
}
