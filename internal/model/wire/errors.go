package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"compendium/internal/base/retry"
	"compendium/internal/model"
)

// statusOverloaded is Anthropic's own status for a 503.
const statusOverloaded = 529

// ErrorBody is a service's account of a failure.
type ErrorBody struct {
	Message string `json:"message"`
	Type    string `json:"type"`
	// Code is a string, a number or null, by server.
	Code json.RawMessage `json:"code"`
	// Metadata is OpenRouter's, and holds the words of the provider behind it.
	Metadata struct {
		Raw json.RawMessage `json:"raw"`
	} `json:"metadata"`
	// Details is an object at Anthropic, and a list at Google.
	Details json.RawMessage `json:"details"`
}

// UnmarshalJSON also reads an error that is only a string, as LM Studio sends.
func (b *ErrorBody) UnmarshalJSON(data []byte) error {
	type fields ErrorBody
	if data[0] == '"' {
		return json.Unmarshal(data, &b.Message)
	}
	return json.Unmarshal(data, (*fields)(b))
}

func (b ErrorBody) code() string { return strings.Trim(string(b.Code), `"`) }

func (b ErrorBody) isNamed(names ...string) bool {
	return slices.Contains(names, b.code()) || slices.Contains(names, b.Type)
}

func (b ErrorBody) words() string {
	var upstream string
	if json.Unmarshal(b.Metadata.Raw, &upstream) == nil && upstream != "" {
		return b.Message + ": " + upstream
	}
	return b.Message
}

// Mentions reports whether a message holds any of the lower-case phrases.
func Mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// cause sorts the failures that their HTTP status would sort wrongly, and names
// the settings that mend them. It returns no kind for any other.
func (b ErrorBody) cause() (kind model.Kind, advice string) {
	switch words := b.words(); {
	case b.isNamed("insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
		"project_spend_limit_exceeded", "organization_usage_limit_exceeded"),
		bytes.Contains(b.Details, []byte("spend_limit_reached")),
		Mentions(words, "api usage limits", "credit balance is too low"):
		return model.Denied, ""
	case Mentions(words, "request too large"):
		// It comes as a rate limit, but one request is over the limit for a whole minute.
		return model.Invalid, "; waiting will not help, so lower limits.context_tokens or limits.output_tokens in the profile"
	case Mentions(words, "image input"):
		// Ollama and llama-server say with a 500 that their model cannot see.
		return model.Invalid, ""
	case Mentions(words, "context size has been exceeded"):
		// The slots of llama-server share one context, which other requests have filled.
		return model.Busy, ""
	case b.isNamed("context_length_exceeded", "exceed_context_size_error"),
		Mentions(words, "available context size", "maximum context length", "prompt is too long"):
		return model.Invalid, "; set limits.context_tokens in the profile to no more than the model's real context size"
	case Mentions(words, "valid range of max_tokens", "max_tokens is too large", "maximum allowed number of output tokens"):
		return model.Invalid, "; set limits.output_tokens in the profile to no more than the model allows"
	}
	return "", ""
}

// refusal sorts a reply whose status is not a success.
func (e Endpoint) refusal(response *http.Response, body []byte) *model.Error {
	var envelope struct {
		Error ErrorBody `json:"error"`
		// Message stands alone in the errors of vLLM and of many gateways.
		Message string `json:"message"`
	}
	// Google puts its error in a list of one. Without any JSON, the status speaks alone.
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n"), &envelope)
	status, wait := response.StatusCode, retry.After(response.Header)
	envelope.Error.Message = cmp.Or(envelope.Error.Message, envelope.Message, http.StatusText(status))
	if status == http.StatusPaymentRequired && wait > 0 {
		// OpenRouter says so when calls that are under way hold all of the credit.
		status = http.StatusTooManyRequests
	}
	failure := e.sort(envelope.Error, kindOfStatus(status))
	failure.Message, failure.RetryAfter = fmt.Sprintf("HTTP %d: %s", response.StatusCode, failure.Message), wait
	return failure
}

// Reported sorts a failure that came inside a successful reply. It has no kind if its cause is unknown.
func (e Endpoint) Reported(body ErrorBody) *model.Error {
	var kind model.Kind
	if status, err := strconv.Atoi(body.code()); err == nil {
		kind = kindOfStatus(status)
	} else if body.isNamed("rate_limit_exceeded", "slow_down", "server_error", "rate_limit_error", "overloaded_error", "api_error") {
		kind = model.Busy
	}
	return e.sort(body, kind)
}

func (e Endpoint) sort(body ErrorBody, otherwise model.Kind) *model.Error {
	kind, advice := body.cause()
	return &model.Error{Kind: cmp.Or(kind, otherwise), Message: e.Redact(cmp.Or(body.words(), body.code(), "no cause was given")) + advice}
}

func kindOfStatus(status int) model.Kind {
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden:
		return model.Denied
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, statusOverloaded:
		return model.Busy
	case http.StatusNotFound:
		return model.NotFound
	case http.StatusRequestTimeout:
		return model.Uncertain
	}
	if status >= http.StatusInternalServerError {
		return model.Uncertain
	}
	return model.Invalid
}

// Failed marks a call that failed after work was done. Such a call is a reply
// and not an error, so that what it cost is counted.
func Failed(reply model.Reply, failure *model.Error) model.Reply {
	reply.Status, reply.Problem = model.Failed, "the call failed: "+failure.Message
	reply.Passing = failure.Kind == model.Busy || failure.Kind == model.Unreachable || failure.Kind == model.Uncertain
	return reply
}

// OutputLimitReached is the problem of a reply that used all of its output tokens.
const OutputLimitReached = "the reply was cut off at the output limit; it must be shorter"
