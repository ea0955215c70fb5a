package find

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"compendium/contracts"
	"compendium/internal/base/retry"
	"compendium/internal/base/text"
)

const (
	maxReplyBytes = 64 << 20
	maxRedirects  = 5
	maxDetail     = 200
)

// Client makes one service's requests, at its rate, and waits out its passing failures.
type Client struct {
	connection Connection
	http       *http.Client
	retries    retry.Policy
}

func newClient(c Connection) *Client {
	c.Address = strings.TrimSuffix(strings.TrimRight(cmp.Or(c.Address, c.URL), "/"), c.Endpoint)
	patience := cmp.Or(c.Patience, 8*time.Second)
	return &Client{
		connection: c,
		http:       &http.Client{Timeout: cmp.Or(c.Timeout, 30*time.Second), CheckRedirect: stayOnHost},
		retries:    retry.Policy{Patience: patience, Shortest: patience / 16, Longest: patience / 2},
	}
}

// stayOnHost keeps queries and keys from any host that the user did not name.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; len(earlier) > maxRedirects || next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		return http.ErrUseLastResponse
	}
	return nil
}

// Request is one request to a service.
type Request struct {
	// Path follows the service's address, and is escaped already.
	Path  string
	Query url.Values
	// JSON is the body. A request with one is a POST.
	JSON []byte
}

// Ask sends a request and decodes its reply, and repeats both while the failure may pass.
// A decoder's own [*Error] is kept, and any other means that the reply could not be read.
func Ask[Reply any](ctx context.Context, c *Client, request Request, decode func([]byte) (Reply, error)) (Reply, error) {
	return retry.Do(ctx, c.retries, func() (reply Reply, err error) {
		body, err := c.send(ctx, request)
		if err != nil {
			return reply, err
		}
		reply, err = decode(body)
		if _, explained := errors.AsType[*Error](err); err != nil && !explained {
			err = c.Failure(Uncertain, "its reply could not be read", "")
		}
		return reply, err
	}, func(err error) (time.Duration, bool) {
		failure, ok := errors.AsType[*Error](err)
		if !ok {
			return 0, false
		}
		// Only the caller can reserve money for a second try at a search that may have been billed.
		return failure.RetryAfter, failure.Kind == Busy || failure.Kind == Uncertain && !c.connection.Priced()
	})
}

// JSON returns a decoder for [Ask]. complete tells a real reply from other JSON, such as an error sent with HTTP 200.
func JSON[Reply any](complete func(Reply) bool) func([]byte) (Reply, error) {
	return func(body []byte) (reply Reply, err error) {
		if err = json.Unmarshal(body, &reply); err == nil && !complete(reply) {
			err = errors.New("incomplete reply")
		}
		return reply, err
	}
}

// Failure returns an error in the name of the client's service.
func (c *Client) Failure(kind Kind, reason, detail string) *Error {
	if key := c.connection.Key; key != "" {
		detail = strings.ReplaceAll(detail, key, "[key]")
	}
	if letters := []rune(text.Squeeze(detail)); len(letters) > maxDetail {
		detail = string(letters[:maxDetail]) + "…"
	}
	return &Error{Service: c.connection.Title, Kind: kind, Reason: reason, Detail: text.Squeeze(detail)}
}

func (c *Client) send(ctx context.Context, request Request) ([]byte, error) {
	method, address := http.MethodGet, c.connection.Address+request.Path
	if len(request.Query) > 0 {
		address += "?" + request.Query.Encode()
	}
	if request.JSON != nil {
		method = http.MethodPost
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(request.JSON))
	if err != nil || outgoing.URL.Host == "" {
		return nil, c.Failure(Refused, "it has no usable address", "set "+c.connection.URLEnv)
	}
	c.setHeaders(outgoing)
	pace := paceOf(c.connection)
	if err := pace.enter(ctx); err != nil {
		return nil, err
	}
	defer pace.leave()
	response, err := c.http.Do(outgoing)
	if err != nil {
		return nil, c.unanswered(ctx, err)
	}
	defer response.Body.Close()
	pace.heed(response.Header)
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, c.refusal(response, body)
	case err != nil:
		return nil, c.unanswered(ctx, err)
	case len(body) > maxReplyBytes:
		return nil, c.Failure(Refused, fmt.Sprintf("its reply is over %d MB", maxReplyBytes>>20), "")
	}
	return body, nil
}

func (c *Client) setHeaders(request *http.Request) {
	agent := "compendium/" + contracts.Version
	if contact := text.Squeeze(c.connection.Contact); contact != "" {
		// Crossref and OpenAlex know an e-mail address by this prefix.
		if strings.Contains(contact, "@") && !strings.ContainsAny(contact, ": ") {
			contact = "mailto:" + contact
		}
		agent += " (" + contact + ")"
	}
	request.Header.Set("User-Agent", agent)
	// SearXNG's limiter turns away a request that accepts no HTML or names no language.
	request.Header.Set("Accept", "application/json, application/xml, text/html;q=0.1, */*;q=0.1")
	request.Header.Set("Accept-Language", "*")
	if request.Method == http.MethodPost {
		request.Header.Set("Content-Type", "application/json")
	}
	if key := c.connection.Key; key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
}

func (c *Client) unanswered(ctx context.Context, err error) error {
	operation, _ := errors.AsType[*net.OpError](err)
	network, _ := errors.AsType[net.Error](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case operation != nil && (operation.Op == "dial" || operation.Op == "proxyconnect"):
		return c.Failure(Busy, "it could not be reached", "")
	case network != nil && network.Timeout():
		return c.Failure(Uncertain, "no answer in "+c.http.Timeout.String(), "")
	}
	return c.Failure(Uncertain, "the connection failed", "")
}

func (c *Client) refusal(response *http.Response, body []byte) error {
	status, kind, detail := response.StatusCode, Refused, explanation(body)
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable, status == http.StatusRequestTimeout, status == c.connection.Rate.Status:
		kind = Busy
	case status >= http.StatusInternalServerError:
		kind = Uncertain
	case status == http.StatusUnauthorized && c.connection.KeyEnv != "":
		kind, detail = Denied, "check "+c.connection.KeyEnv
	case status/100 == 3:
		detail = "it redirects to another server; set " + c.connection.URLEnv + " to that one if you trust it"
	}
	failure := c.Failure(kind, fmt.Sprintf("HTTP %d", status), detail)
	failure.Status, failure.RetryAfter = status, retry.After(response.Header)
	// A service that names a wait is rationing its callers. The advice is in the reason, which is all that a report shows.
	if kind == Busy && failure.RetryAfter > 0 && c.connection.KeyEnv != "" && c.connection.Key == "" {
		failure.Reason += ", with no key in " + c.connection.KeyEnv + " to raise its limit"
	}
	return failure
}

// explanation finds the message in an error's JSON, wherever the service puts it.
func explanation(body []byte) string {
	var said struct {
		Message, Error string
		Detail         struct{ Error string }
	}
	_ = json.Unmarshal(body, &said) // a field of another type is left empty, and the rest are still read
	return cmp.Or(said.Message, said.Detail.Error, said.Error)
}
