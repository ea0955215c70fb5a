package openai

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/openai/openai-go/v3/responses"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

// responseBody is the part of a response that we read. The SDK's whole type would also decode the request that each poll echoes.
type responseBody struct {
	ID         string                              `json:"id"`
	Status     string                              `json:"status"`
	Model      string                              `json:"model"`
	Tier       string                              `json:"service_tier"`
	Error      *wire.ErrorBody                     `json:"error"`
	Incomplete responses.ResponseIncompleteDetails `json:"incomplete_details"`
	Output     []outputItem                        `json:"output"`
	Usage      responses.ResponseUsage             `json:"usage"`
	ToolUsage  responses.ResponseToolUsage         `json:"tool_usage"`
}

type outputItem = responses.ResponseOutputItemUnion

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
	if billed := body.ToolUsage.WebSearch; billed.JSON.NumRequests.Valid() {
		usage.WebSearches = billed.NumRequests
	} else {
		reply.SearchesEstimated = usage.WebSearches > 0
	}
	// A failed response may give its usage as zeros, which says nothing.
	if u := body.Usage; u.InputTokens+u.OutputTokens > 0 {
		usage.InputTokens, usage.CachedTokens = u.InputTokens, u.InputTokensDetails.CachedTokens
		usage.CacheWriteTokens, usage.CacheWrite12hTokens = u.InputTokensDetails.CacheWriteTokens, u.InputTokensDetails.CacheWriteTokensDetails.Ttl12hTokens
		usage.OutputTokens, usage.ReasoningTokens = u.OutputTokens, u.OutputTokensDetails.ReasoningTokens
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
	if item.Phase == "commentary" || !item.JSON.Content.Valid() {
		return
	}
	r.Text = ""
	for _, part := range item.Content {
		r.Text += part.Text
		if part.Type == "refusal" {
			r.Status, r.Problem = model.Refused, "the model refused: "+part.Refusal
		}
	}
}

func readSearch(r *model.Reply, item outputItem, usage *contracts.Usage) {
	action := item.Action // an item without one is a search that lists nothing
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
