package contracts

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// API is the protocol that a profile's endpoint speaks.
type API string

// The protocols.
const (
	// ResponsesAPI is OpenAI's Responses API, used in background mode.
	ResponsesAPI API = "responses"
	// ChatAPI is Chat Completions with a JSON schema, which other servers offer.
	ChatAPI API = "chat"
	// AgentAPI leaves each call as a task, for an agent outside the program to answer.
	AgentAPI API = "agent"
	// NoAPI has no model. Its research is a search by words.
	NoAPI API = "none"
)

// Profile says which models a run uses and within what limits. It never holds
// a key, only the name of the variable that does.
type Profile struct {
	Name string `json:"name" yaml:"-"`
	API  API    `json:"api" yaml:"api" validate:"required"`
	// Endpoint is the API's base URL. The variable EndpointEnv overrides it.
	Endpoint    string `json:"endpoint,omitempty" yaml:"endpoint,omitempty"`
	EndpointEnv string `json:"endpoint_env,omitempty" yaml:"endpoint_env,omitempty"`
	KeyEnv      string `json:"key_env,omitempty" yaml:"key_env,omitempty"`
	// Model serves every agent that Models does not name. The variable ModelEnv overrides it.
	Model           string            `json:"model,omitempty" yaml:"model,omitempty"`
	ModelEnv        string            `json:"model_env,omitempty" yaml:"model_env,omitempty"`
	Models          map[string]string `json:"models,omitempty" yaml:"models,omitempty"`
	ReasoningEffort string            `json:"reasoning_effort,omitempty" yaml:"reasoning_effort,omitempty"`
	EmbeddingModel  string            `json:"embedding_model,omitempty" yaml:"embedding_model,omitempty"`
	// Refuses names parts of a request that the endpoint does not take, to save finding that out.
	Refuses []string `json:"refuses,omitempty" yaml:"refuses,omitempty" validate:"dive,oneof=max_tokens json_schema images"`
	Search  Search   `json:"search,omitzero" yaml:"search,omitempty"`
	// Prices, by model, take the place of the catalog's.
	Prices map[string]Rates `json:"prices,omitempty" yaml:"prices,omitempty"`
	Limits Limits           `json:"limits" yaml:"limits"`
}

// Host is the endpoint's host name.
func (p Profile) Host() string {
	parsed, err := url.Parse(p.Endpoint)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

// ModelFor returns the model that serves agent.
func (p Profile) ModelFor(agent Agent) string {
	if agent.Name == Answerer.Name { // profiles also call it the navigator
		return cmp.Or(p.Models[agent.Name], p.Models["navigator"], p.Model)
	}
	return cmp.Or(p.Models[agent.Name], p.Model)
}

// AllModels returns each model that the profile uses, once, by name.
func (p Profile) AllModels() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq([]string{p.Model}, maps.Values(p.Models)))))
}

// OutputTokens is the most that agent may write, reasoning included.
func (p Profile) OutputTokens(agent Agent) int {
	// Reasoning counts as output, and its makers advise this much room for it.
	const roomToThink = 25_000
	// A small context must keep most of its room for the evidence.
	return cmp.Or(p.Limits.OutputTokens, min(max(2*agent.MaxOutputTokens, roomToThink), p.Limits.ContextTokens/4))
}

// InputTokens is the room left for agent's instructions and input.
func (p Profile) InputTokens(agent Agent) int {
	return p.Limits.ContextTokens - p.OutputTokens(agent)
}

// SearchBackend is how a profile searches the web.
type SearchBackend string

// The search back ends.
const (
	HostedSearch SearchBackend = "hosted"
	SearXNG      SearchBackend = "searxng"
)

// Search is a profile's web search. The zero value is none.
type Search struct {
	Backend SearchBackend `json:"backend,omitempty" yaml:"backend,omitempty"`
	// URL is the search service's address. The variable URLEnv overrides it.
	URL    string `json:"url,omitempty" yaml:"url,omitempty"`
	URLEnv string `json:"url_env,omitempty" yaml:"url_env,omitempty"`
}

// Limits bound a run's calls.
type Limits struct {
	ParallelSections int `json:"parallel_sections" yaml:"parallel_sections" validate:"min=1,max=20"`
	ContextTokens    int `json:"context_tokens" yaml:"context_tokens" validate:"min=2048"`
	// SharedContext reports that calls which run at once share ContextTokens, as llama-server's do.
	SharedContext bool `json:"shared_context,omitempty" yaml:"shared_context,omitempty"`
	// OutputTokens replaces each agent's own output limit.
	OutputTokens int `json:"output_tokens,omitempty" yaml:"output_tokens,omitempty" validate:"min=0"`
	// ToolCalls is the most hosted searches and page openings in one call.
	ToolCalls int `json:"tool_calls" yaml:"tool_calls" validate:"min=1"`
	// SearchTokens is the input reserved for what each tool call retrieves.
	SearchTokens int `json:"search_tokens" yaml:"search_tokens" validate:"min=0"`
	// Outage is how long a run waits out rate limits and outages.
	Outage time.Duration `json:"outage_ns" yaml:"outage" validate:"min=0"`
	// Call is how long one call may run.
	Call time.Duration `json:"call_ns" yaml:"call" validate:"min=1s"`
}

// Rates are USD per million tokens. An absent cache rate is the input rate.
type Rates struct {
	Input         decimal.Decimal  `json:"input" yaml:"input"`
	CachedInput   *decimal.Decimal `json:"cached_input,omitempty" yaml:"cached_input,omitempty"`
	CacheWrite    *decimal.Decimal `json:"cache_write,omitempty" yaml:"cache_write,omitempty"`
	CacheWrite12h *decimal.Decimal `json:"cache_write_12h,omitempty" yaml:"cache_write_12h,omitempty"`
	Output        decimal.Decimal  `json:"output" yaml:"output"`
}

// Usage is what a call consumed. Cached and written tokens are parts of the
// input, 12-hour writes are part of the written, and reasoning is part of the output.
type Usage struct {
	InputTokens         int64 `json:"input_tokens"`
	CachedTokens        int64 `json:"cached_tokens"`
	CacheWriteTokens    int64 `json:"cache_write_tokens"`
	CacheWrite12hTokens int64 `json:"cache_write_12h_tokens"`
	OutputTokens        int64 `json:"output_tokens"`
	ReasoningTokens     int64 `json:"reasoning_tokens"`
	WebSearches         int64 `json:"web_searches"`
	FileSearches        int64 `json:"file_searches"`
}

// Add returns the sum of two usages.
func (u Usage) Add(v Usage) Usage {
	return Usage{
		InputTokens:         u.InputTokens + v.InputTokens,
		CachedTokens:        u.CachedTokens + v.CachedTokens,
		CacheWriteTokens:    u.CacheWriteTokens + v.CacheWriteTokens,
		CacheWrite12hTokens: u.CacheWrite12hTokens + v.CacheWrite12hTokens,
		OutputTokens:        u.OutputTokens + v.OutputTokens,
		ReasoningTokens:     u.ReasoningTokens + v.ReasoningTokens,
		WebSearches:         u.WebSearches + v.WebSearches,
		FileSearches:        u.FileSearches + v.FileSearches,
	}
}
