package anthropic

import (
	"cmp"
	"encoding/json"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/wire"
	"compendium/pricing"
)

const (
	// resultTokens is the room left for one search's results. Recorded ones came to about 7,000.
	resultTokens = 10_000
	// toolTokens covers the prompt that the service adds for its search tool.
	toolTokens = 3_000
)

// turn is one call: a request, and the further ones that take it up when it is paused.
type turn struct {
	profile contracts.Profile
	request model.Request
	// searches is the tool's max_uses, or 0 without the tool. It never changes, since the
	// service refuses a paused turn's thinking beside other tools or another system prompt.
	searches int64
	// stepTokens is the most that the model may write between two searches, and outputTokens in the whole turn.
	stepTokens, outputTokens int64

	content       []sdk.ContentBlockUnion
	model, region string
	requests      int
	usage         contracts.Usage
	usageUnknown  bool
}

// newTurn keeps a turn within what was reserved for it: the output of every step, the
// request's number of searches, and limits.search_tokens of input for each.
func newTurn(profile contracts.Profile, request model.Request) *turn {
	t := &turn{profile: profile, request: request, stepTokens: int64(request.OutputTokens), outputTokens: int64(request.OutputTokens)}
	if !request.Agent.Search || profile.Search.Backend != contracts.HostedSearch {
		return t
	}
	t.stepTokens, t.outputTokens = pricing.StepOutput(request.OutputTokens, request.ToolCalls)
	// Each step reads, and bills, all that the steps before it wrote and found.
	mostInput := func(n int64) int64 { return (n+1)*t.context() + n*(n+1)/2*(resultTokens+t.stepTokens) }
	// One search is held back, since a paused turn must be allowed to run the one that it ends with.
	t.searches = max(int64(request.ToolCalls)-1, 1)
	for t.searches > 1 && mostInput(t.searches) > t.inputLeft() {
		t.searches--
	}
	return t
}

func (t *turn) add(m message) {
	t.requests++
	t.content, t.usage = append(t.content, m.Content...), t.usage.Add(m.counted())
	t.model, t.region = m.Model, m.Usage.InferenceGeo
	// A stream gives its usage last, so one that fails midway hides what it used.
	t.usageUnknown = t.usageUnknown || m.StopReason == "" && len(m.Content) > 0 || m.counted() == contracts.Usage{}
}

// context is the size of the turn so far.
func (t *turn) context() int64 {
	return int64(t.request.Tokens()) + toolTokens + t.usage.WebSearches*resultTokens + t.usage.OutputTokens
}

func (t *turn) inputLeft() int64 {
	return int64(t.request.MostTokens()+t.request.ToolCalls*t.profile.Limits.SearchTokens) - t.usage.InputTokens
}

// canGoOn reports whether there is room to run the search that was paused, and then to answer.
func (t *turn) canGoOn() bool {
	return t.searches > 0 && t.requests <= t.request.ToolCalls && t.usage.WebSearches < int64(t.request.ToolCalls) &&
		t.usage.OutputTokens < t.outputTokens && t.context()+resultTokens <= t.inputLeft()
}

// reply is what the turn has brought so far. Its text is what follows the last search or thought.
func (t *turn) reply(endpoint wire.Endpoint) model.Reply {
	reply := model.Reply{Status: model.Completed, Model: t.model}
	if !t.usageUnknown {
		reply.Usage = &t.usage
	}
	if t.region == "us" {
		// A workspace that keeps inference in the United States pays more.
		reply.Tier = t.region
	}
	for _, b := range t.content {
		switch kind := b.Type; {
		case kind == "text":
			reply.Text += b.Text
			continue
		case kind == "thinking" || kind == "redacted_thinking":
		case kind == "web_search_tool_result":
			for _, result := range b.Content.OfWebSearchResultBlockArray {
				if !slices.Contains(reply.Consulted, result.URL) {
					reply.Consulted = append(reply.Consulted, result.URL)
				}
			}
		case kind == "server_tool_use" && b.Name == "web_search":
			reply.HostedCalls = append(reply.HostedCalls, model.WebSearchCall)
			var input struct{ Query string }
			if json.Unmarshal(b.Input, &input) == nil && input.Query != "" {
				reply.Queries = append(reply.Queries, input.Query)
			}
		default:
			reply.HostedCalls = append(reply.HostedCalls, cmp.Or(b.Name, kind, "call of no type"))
		}
		reply.Text = ""
	}
	reply.Text = endpoint.WithoutKey(reply.Text)
	return reply
}

// end returns the turn's reply, given the last message that it brought.
func (t *turn) end(last message, endpoint wire.Endpoint) model.Reply {
	reply := t.reply(endpoint)
	switch {
	case last.Error != nil:
		return wire.Failed(reply, endpoint.Reported(*last.Error))
	case last.StopReason == "refusal":
		reply.Status, reply.Problem = model.Refused, "the model refused"
	case last.StopReason == "max_tokens", last.StopReason == "pause_turn" && t.usage.OutputTokens >= t.outputTokens:
		reply.Status, reply.Problem = model.CutOff, wire.OutputLimitReached
	case last.StopReason == "pause_turn":
		return wire.Failed(reply, &model.Error{Message: "it was still searching when it had used up limits.tool_calls or limits.search_tokens"})
	case last.StopReason == "model_context_window_exceeded":
		return wire.Failed(reply, &model.Error{Message: "it filled the model's context; lower limits.context_tokens or limits.tool_calls in the profile"})
	case len(reply.Consulted) == 0 && slices.ContainsFunc(t.content, searchWasDown):
		// Otherwise the reply would say that nothing exists.
		return wire.Failed(reply, &model.Error{Kind: model.Busy, Message: "the provider's web search was unavailable"})
	}
	return reply
}

func searchWasDown(b sdk.ContentBlockUnion) bool {
	return b.Content.ErrorCode == "too_many_requests" || b.Content.ErrorCode == "unavailable"
}
