package openai

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/openai/openai-go/v3/option"

	"compendium/internal/model"
)

const maxReplyBytes = 64 << 20

// sdkCall is one call of the SDK, which must pass on the options it is given.
type sdkCall func(context.Context, ...option.RequestOption) error

// exchange runs call and returns the body of a successful reply. Every failure
// becomes an [*model.Error] that says whether the request may have been billed.
func (c *Client) exchange(ctx context.Context, call sdkCall) ([]byte, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	var (
		response *http.Response
		body     []byte
	)
	// Read in a middleware, the body survives a cancellation that follows it, and
	// the error of a proxy or another server need not be in OpenAI's shape.
	err := call(ctx, option.WithResponseBodyInto(new([]byte)), option.WithMiddleware(
		func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
			res, err := next(request)
			if err != nil {
				return nil, err
			}
			defer res.Body.Close()
			if body, err = io.ReadAll(io.LimitReader(res.Body, maxReplyBytes)); err != nil {
				return nil, err
			}
			copied := *res
			copied.Body = io.NopCloser(bytes.NewReader(body))
			response = &copied
			return response, nil
		}))
	if response != nil {
		if response.StatusCode/100 == 2 {
			return body, nil
		}
		failure := classify(response, body)
		failure.Message = c.redact(failure.Message)
		return nil, failure
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if !connected.Load() {
		return nil, &model.Error{Kind: model.Unreachable, Message: c.redact(fmt.Sprintf("cannot reach %s: %v", c.profile.Endpoint, err))}
	}
	return nil, &model.Error{Kind: model.Uncertain, Message: c.redact(fmt.Sprintf("no reply from %s: %v", c.profile.Endpoint, err))}
}

// maskedKey matches the partly starred form in which OpenAI echoes a key.
var maskedKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w-]*\*{4,}[\w-]*`) })

// redact makes a provider's message safe and short enough to save and print.
func (c *Client) redact(message string) string {
	const longest = 400
	if c.key != "" {
		message = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(c.key)+`(\W|$)`).ReplaceAllString(message, "$1[key]$2")
	}
	message = maskedKey().ReplaceAllString(c.withoutKey(message), "[key]")
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "…"
	}
	return message
}

// withoutKey leaves short keys alone: placeholders such as "ollama" are ordinary words.
func (c *Client) withoutKey(s string) string {
	if len(c.key) < 12 {
		return s
	}
	return strings.ReplaceAll(s, c.key, "[key]")
}
