package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Kind sorts failures by what to do next. Only an Uncertain one may have been billed.
type Kind string

// The kinds of failure.
const (
	// Busy is a rate limit or an overload: wait, and send again.
	Busy Kind = "busy"
	// Unreachable means that no connection was made.
	Unreachable Kind = "unreachable"
	// Denied is a bad key or an empty account, which only the user can mend.
	Denied Kind = "denied"
	// Invalid is a request that would be refused again.
	Invalid  Kind = "invalid"
	NotFound Kind = "not_found"
	// Uncertain means that the request left and no clear answer came back.
	Uncertain Kind = "uncertain"
)

// Error is a failed exchange. Its message holds no key.
type Error struct {
	Kind    Kind
	Message string
	// RetryAfter is how long the provider asked us to wait.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// KindOf returns the kind of a provider's error, or "" for any other.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

type errorBody struct {
	Message string `json:"message"`
	Type    string `json:"type"`
	// Code is a string, a number or null, by server.
	Code json.RawMessage `json:"code"`
}

func (b errorBody) limitKind() Kind {
	for _, code := range []string{strings.Trim(string(b.Code), `"`), b.Type} {
		switch code {
		case "insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
			"project_spend_limit_exceeded", "organization_usage_limit_exceeded":
			return Denied
		case "rate_limit_exceeded", "slow_down":
			return Busy
		}
	}
	return ""
}

func classify(response *http.Response, body []byte) *Error {
	var envelope struct {
		Error errorBody `json:"error"`
	}
	_ = json.Unmarshal(body, &envelope) // without a JSON body, the status speaks alone
	status := response.StatusCode
	failure := &Error{
		Kind:       Invalid,
		Message:    fmt.Sprintf("HTTP %d: %s", status, cmp.Or(envelope.Error.Message, http.StatusText(status))),
		RetryAfter: retryAfter(response.Header),
	}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired, status == http.StatusForbidden,
		envelope.Error.limitKind() == Denied:
		failure.Kind = Denied
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		failure.Kind = Busy
	case status == http.StatusNotFound:
		failure.Kind = NotFound
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		failure.Kind = Uncertain
	}
	return failure
}

func retryAfter(header http.Header) time.Duration {
	const longest = 24 * time.Hour
	wait := func(value string, unit time.Duration) time.Duration {
		n, err := strconv.ParseFloat(value, 64)
		if err != nil || !(n > 0) {
			return 0
		}
		return time.Duration(min(n*float64(unit), float64(longest)))
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return min(max(time.Until(date), 0), longest)
	}
	return cmp.Or(wait(header.Get("Retry-After-Ms"), time.Millisecond), wait(header.Get("Retry-After"), time.Second))
}
