package model

import "compendium/contracts"

// Status is how a call ended.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	// Awaited is a call that ends only when somebody outside the process answers it.
	Awaited   Status = "awaited"
	Completed Status = "completed"
	Refused   Status = "refused"
	CutOff    Status = "cut_off"
	Failed    Status = "failed"
)

// WebSearchCall is the one hosted call that an agent can be granted.
const WebSearchCall = "web_search_call"

// Reply is what came of a call, whichever back end made it.
type Reply struct {
	// ID names a response that the provider stores.
	ID     string `json:"-"`
	Status Status `json:"status"`
	// Queued reports a pending call on which work has not begun.
	Queued bool `json:"-"`
	// Passing reports a call that failed for a cause that may pass, such as a rate limit.
	Passing bool `json:"passing,omitempty"`
	// Problem explains any status but Pending and Completed.
	Problem string `json:"problem,omitempty"`
	Text    string `json:"text,omitempty"`
	Model   string `json:"model,omitempty"`
	Tier    string `json:"tier,omitempty"`
	// Usage is nil when the provider reported none.
	Usage *contracts.Usage `json:"usage,omitempty"`
	// SearchesEstimated reports that searches were counted by us, not by the provider.
	SearchesEstimated bool `json:"searches_estimated,omitempty"`
	// HostedCalls are the types of every output item that is not prose or reasoning.
	HostedCalls []string `json:"hosted_calls,omitempty"`
	// Queries are what hosted search looked for, where the provider says.
	Queries []string `json:"queries,omitempty"`
	// Consulted are the URLs that hosted search returned or opened.
	Consulted []string `json:"consulted,omitempty"`
	// SourcesUnlisted reports a completed search that did not say what it returned.
	SourcesUnlisted bool `json:"sources_unlisted,omitempty"`
}

// Ungranted returns the first hosted call outside an agent's grant, or "".
func (r Reply) Ungranted(searchGranted bool) string {
	for _, call := range r.HostedCalls {
		if call != WebSearchCall || !searchGranted {
			return call
		}
	}
	return ""
}
