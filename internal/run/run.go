// Package run directs a run from the side of whoever asked for it: it checks the
// request, claims the files, starts a session on Temporal and follows it to its end.
package run

import (
	"fmt"
	"time"

	"compendium/contracts"
	"compendium/internal/journal"
	"compendium/internal/model/profile"
	"compendium/pricing"
)

// Options belong to one command, and may differ when a run is recovered.
type Options struct {
	MaxCost         pricing.Cap
	TemporalAddress string
	Env             profile.Environment
	// Notify is given what the user should be told. Reading counts the documents
	// read so far, and Watch sees the run whenever it moves on. Any may be nil.
	Notify  func(notice string)
	Reading func(done, total int)
	Watch   func(base journal.Base, run journal.Run, elapsed time.Duration)

	// searchTokens is the most that a search has used in the other runs of a batch.
	searchTokens int
}

func (o Options) notify(notices ...string) {
	for _, notice := range notices {
		if o.Notify != nil && notice != "" {
			o.Notify(notice)
		}
	}
}

// Outcome is how a command left a run.
type Outcome struct {
	// Base is empty if there is no run, or none was kept.
	Base     journal.Base
	Run      journal.Run
	Stops    contracts.Stops
	Warnings []string
}

// UsageError is a wrong request or setting. Nothing was spent or written.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }
func (e *UsageError) Unwrap() error { return e.Err }

func usageErrorf(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }
