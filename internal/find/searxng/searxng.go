// Package searxng searches the web through a SearXNG instance.
package searxng

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"compendium/internal/find"
)

const (
	timeout       = 30 * time.Second
	maxReplyBytes = 8 << 20
)

// client follows no redirect: a local profile contacts only what it names.
var client = &http.Client{
	Timeout:       timeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Instance is the address of a SearXNG server.
type Instance string

// Search implements [find.Searcher] with the first page of results.
func (instance Instance) Search(ctx context.Context, query find.Query) ([]find.Result, error) {
	var sites []string
	for _, domain := range query.Scope.Domains {
		sites = append(sites, "site:"+domain)
	}
	address := string(instance) + "/search?" + url.Values{"q": {literal(query.Text + " " + strings.Join(sites, " OR "))}, "format": {"json"}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach SearXNG: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusForbidden {
		return nil, fmt.Errorf("SearXNG at %s refuses JSON; add json to search.formats in its settings.yml", instance)
	}
	var reply struct {
		Results []struct {
			URL string `json:"url"`
		} `json:"results"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&reply); err != nil || response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("SearXNG at %s gave no results (%s)", instance, response.Status)
	}
	var results []find.Result
	for _, result := range reply.Results {
		results = append(results, find.Result{URL: result.URL})
	}
	return results, nil
}

// literal removes the prefixes that SearXNG reads as commands: an engine, a
// language or a time-out.
func literal(query string) string {
	words := strings.Fields(query)
	for i, word := range words {
		words[i] = strings.TrimLeft(word, "!:<")
	}
	return strings.Join(words, " ")
}
