package find

import (
	"errors"
	"time"
)

// Kind says what can be done about a failure.
type Kind uint8

// The kinds of failure.
const (
	// Refused means that the same request would fail again.
	Refused Kind = iota
	// Denied means that the key or the account is at fault.
	Denied
	// Busy means that the service did no work, and may later.
	Busy
	// Uncertain means that no usable reply came, though the service may have done the work and charged for it.
	Uncertain
)

// Error is a service's failure. It holds no key, query or address, so it can be published.
type Error struct {
	Service string
	Kind    Kind
	// Reason is short, as in "HTTP 503". Detail is what the service said, or what to do about it.
	Reason, Detail string
	// Status is the HTTP status, if a reply came.
	Status int
	// RetryAfter is the wait that the service asked for.
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	if e.Detail == "" {
		return e.Service + ": " + e.Reason
	}
	return e.Service + ": " + e.Reason + "; " + e.Detail
}

// HasStatus reports whether err is a reply with that HTTP status.
func HasStatus(err error, status int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == status
}
