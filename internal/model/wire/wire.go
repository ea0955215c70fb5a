// Package wire is the HTTP that the model services have in common: one exchange
// that is never repeated, its failure sorted by whether it may have been billed,
// and messages without the key.
package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"compendium/internal/base/text"
	"compendium/internal/model"
)

const maxReplyBytes = 64 << 20

// Endpoint is a service's address, and the key that goes with it.
type Endpoint struct{ URL, Key string }

// Recorder is the HTTP client that an SDK is given for one request. Because it
// reads the reply itself, the reply survives a cancellation that follows it, and
// the error of a proxy or of another server need not be in the SDK's shape.
type Recorder struct {
	response *http.Response
	body     []byte
}

// Do sends a request. It follows no redirect, which could carry a key or a prompt elsewhere.
func (r *Recorder) Do(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if r.body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes)); err != nil {
		return nil, err
	}
	copied := *response
	copied.Body = io.NopCloser(bytes.NewReader(r.body))
	r.response = &copied
	return r.response, nil
}

// Exchange runs call, which makes one request through the recorder, and returns
// the body of a successful reply. Every failure is a [*model.Error].
func (e Endpoint) Exchange(ctx context.Context, call func(context.Context, *Recorder) error) ([]byte, error) {
	var (
		connected atomic.Bool
		recorder  Recorder
	)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	err := call(ctx, &recorder)
	if response := recorder.response; response != nil {
		if response.StatusCode/100 == 2 {
			return recorder.body, nil
		}
		return nil, e.refusal(response, recorder.body)
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if !connected.Load() {
		return nil, &model.Error{Kind: model.Unreachable, Message: e.Redact(fmt.Sprintf("cannot reach %s: %v", e.URL, err))}
	}
	return nil, &model.Error{Kind: model.Uncertain, Message: e.Redact(fmt.Sprintf("no reply from %s: %v", e.URL, err))}
}

// Events returns the data of each server-sent event in body, or body itself if it is one JSON object.
func Events(body []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
			yield(body)
			return
		}
		for line := range bytes.Lines(body) {
			data, ok := bytes.CutPrefix(line, []byte("data:"))
			if data = bytes.TrimSpace(data); ok && string(data) != "[DONE]" && !yield(data) {
				return
			}
		}
	}
}

// maskedKey matches the partly starred form in which OpenAI echoes a key.
var maskedKey = text.Pattern(`[\w-]*\*{4,}[\w-]*`)

// Redact makes a provider's message safe and short enough to save and print.
func (e Endpoint) Redact(message string) string {
	const longest = 400
	if message == "" {
		return ""
	}
	if e.Key != "" {
		message = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(e.Key)+`(\W|$)`).ReplaceAllString(message, "$1[key]$2")
	}
	message = maskedKey().ReplaceAllString(e.WithoutKey(message), "[key]")
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "…"
	}
	return message
}

// WithoutKey removes the key from a model's text. It leaves a short key alone,
// because placeholders such as "ollama" are ordinary words.
func (e Endpoint) WithoutKey(s string) string {
	if len(e.Key) < 12 {
		return s
	}
	return strings.ReplaceAll(s, e.Key, "[key]")
}
