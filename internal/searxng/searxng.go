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

// Search returns the URLs on the first page of results, best first.
func Search(ctx context.Context, instance, query string) ([]string, error) {
	address := instance + "/search?" + url.Values{"q": {literal(query)}, "format": {"json"}}.Encode()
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
	var urls []string
	for _, result := range reply.Results {
		urls = append(urls, result.URL)
	}
	return urls, nil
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
