package model

import (
	"errors"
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

// KindOf returns the kind of a back end's error, or "" for any other.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}
