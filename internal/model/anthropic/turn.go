package anthropic

import (
	"cmp"
	"encoding/json"
	"slices"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/model"
	"compendium/internal/model/wire"
)

const (
	// resultTokens is the room left for one search's results. Recorded ones came to about 7,000.
	resultTokens = 10_000
	// toolTokens covers the prompt that the service adds for its search tool.
	toolTokens = 3_000
)

// turn is one call: a request, and the further ones that take it up when it is paused.
type turn struct {
	profile  contracts.Profile
	request  model.Request
	searches bool

	content       []block
	model, region string
	requests      int
	usage         contracts.Usage
	usageUnknown  bool
}

func newTurn(profile contracts.Profile, request model.Request) *turn {
	return &turn{profile: profile, request: request, searches: request.Agent.Search && profile.Search.Backend == contracts.HostedSearch}
}

func (t *turn) add(m message) {
	t.requests++
	t.content, t.usage = append(t.content, m.Content...), t.usage.Add(m.Usage.counted())
	t.model, t.region = m.Model, m.Usage.Region
	// A stream gives its usage last, so one that fails midway hides what it used.
	t.usageUnknown = t.usageUnknown || m.StopReason == "" && len(m.Content) > 0 || m.Usage == usage{}
}

// limits are those of one request.
type limits struct {
	outputTokens, searches int64
	// last tells the model to answer, once any search that was paused has run.
	last bool
}

// nextLimits keeps the whole turn within what was reserved for it: the request's
// output limit, its number of searches, and limits.search_tokens of input for each.
// It reports false if no further request can be sure to fit.
func (t *turn) nextLimits() (next limits, fits bool) {
	searchesLeft := int64(t.request.ToolCalls) - t.usage.WebSearches
	// One search is held back, since a paused turn must be allowed to run the one that it ends with.
	next = limits{outputTokens: int64(t.request.OutputTokens) - t.usage.OutputTokens, searches: max(searchesLeft-1, 1)}
	prompt := t.request.Text()
	inputLeft := int64(len(prompt)+t.request.ToolCalls*t.profile.Limits.SearchTokens) - t.usage.InputTokens
	context := int64(text.EstimateTokens(prompt)) + toolTokens + t.usage.WebSearches*resultTokens + t.usage.OutputTokens
	// After each search the service reads, and bills, everything so far once more.
	mostInput := func() int64 {
		n := next.searches
		return (n+1)*context + n*(n+1)/2*resultTokens + n*next.outputTokens
	}
	for next.searches > 1 && mostInput() > inputLeft {
		next.searches--
	}
	next.last = t.requests > 0 && next.searches == 1
	return next, t.searches && t.requests <= t.request.ToolCalls && searchesLeft > 0 && next.outputTokens > 0 && mostInput() <= inputLeft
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
		switch kind := b.get("type"); {
		case kind == "text":
			reply.Text += b.get("text")
			continue
		case kind == "thinking" || kind == "redacted_thinking":
		case kind == "web_search_tool_result":
			var results []struct {
				URL string `json:"url"`
			}
			_ = json.Unmarshal(b["content"], &results) // a failed search has an object here, and no results
			for _, result := range results {
				if !slices.Contains(reply.Consulted, result.URL) {
					reply.Consulted = append(reply.Consulted, result.URL)
				}
			}
		case kind == "server_tool_use" && b.get("name") == "web_search":
			reply.HostedCalls = append(reply.HostedCalls, model.WebSearchCall)
			var input block
			if json.Unmarshal(b["input"], &input) == nil && input.get("query") != "" {
				reply.Queries = append(reply.Queries, input.get("query"))
			}
		default:
			reply.HostedCalls = append(reply.HostedCalls, cmp.Or(b.get("name"), kind, "call of no type"))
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
	case last.StopReason == "max_tokens", last.StopReason == "pause_turn" && t.usage.OutputTokens >= int64(t.request.OutputTokens):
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

func searchWasDown(b block) bool {
	var failure block
	_ = json.Unmarshal(b["content"], &failure) // a search that worked has a list here
	code := failure.get("error_code")
	return code == "too_many_requests" || code == "unavailable"
}
