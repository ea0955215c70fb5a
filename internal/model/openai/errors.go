package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"compendium/internal/model"
	"compendium/internal/retry"
)

type errorBody struct {
	Message string `json:"message"`
	Type    string `json:"type"`
	// Code is a string, a number or null, by server.
	Code json.RawMessage `json:"code"`
}

func (b errorBody) limitKind() model.Kind {
	for _, code := range []string{strings.Trim(string(b.Code), `"`), b.Type} {
		switch code {
		case "insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
			"project_spend_limit_exceeded", "organization_usage_limit_exceeded":
			return model.Denied
		case "rate_limit_exceeded", "slow_down":
			return model.Busy
		}
	}
	return ""
}

func classify(response *http.Response, body []byte) *model.Error {
	var envelope struct {
		Error errorBody `json:"error"`
	}
	_ = json.Unmarshal(body, &envelope) // without a JSON body, the status speaks alone
	status := response.StatusCode
	failure := &model.Error{
		Kind:       model.Invalid,
		Message:    fmt.Sprintf("HTTP %d: %s", status, cmp.Or(envelope.Error.Message, http.StatusText(status))),
		RetryAfter: retry.After(response.Header),
	}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired, status == http.StatusForbidden,
		envelope.Error.limitKind() == model.Denied:
		failure.Kind = model.Denied
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		failure.Kind = model.Busy
	case status == http.StatusNotFound:
		failure.Kind = model.NotFound
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		failure.Kind = model.Uncertain
	}
	return failure
}
