// Package literature finds scholarly works through several services at once,
// checks that they still stand, and reads the best open text of each.
package literature

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/internal/find"
)

// rest is how long a service that has failed is sent nothing, so that each work does not wait for it to fail again.
const rest = time.Minute

// Reader asks the services, and remembers their answers for as long as it lives.
// Use one for a run and then drop it. It is safe for concurrent use.
type Reader struct {
	services []*service
	fetcher  *source.Fetcher
}

// Paper is a work with the text of it that could be read.
type Paper struct {
	Document source.Document
	// Source is how the work is cited, but for the hash and time of the saved text.
	Source contracts.Source
}

// NewReader contacts no service. The fetcher reads the PDFs that records point to.
func NewReader(connections []find.Connection, fetcher *source.Fetcher) *Reader {
	r := &Reader{fetcher: fetcher}
	for i, connection := range connections {
		r.services = append(r.services, &service{Connection: connection, searcher: connection.Open(), order: i})
	}
	return r
}

type service struct {
	find.Connection
	searcher find.Searcher
	order    int

	results   answers[[]find.Result]
	records   answers[*find.Work]
	documents answers[*source.Document]

	mu      sync.Mutex
	failure *find.Error
	retryAt time.Time
}

// answers keeps what a service has said, so that sections that ask the same thing share one request.
type answers[T any] struct{ byQuestion sync.Map }

type answer[T any] struct {
	mu    sync.Mutex
	known bool
	value T
}

// errand is one call of a Reader's method. It notes what had to be left out.
type errand struct {
	services []*service
	fetcher  *source.Fetcher

	mu        sync.Mutex
	screening contracts.Screening
}

func (r *Reader) begin() *errand { return &errand{services: r.services, fetcher: r.fetcher} }

// about begins an errand for the page at some addresses. The ids of a private page
// go only to the services whose addresses the user set.
func (r *Reader) about(addresses ...string) *errand {
	e := r.begin()
	if slices.ContainsFunc(addresses, func(address string) bool { return address != "" && r.fetcher.IsPrivate(address) }) {
		e.services = slices.DeleteFunc(slices.Clone(r.services), func(s *service) bool { return s.Address == "" })
	}
	return e
}

func (e *errand) searchers() []*service {
	return slices.DeleteFunc(slices.Clone(e.services), func(s *service) bool { return s.Role != find.Literature })
}

func (e *errand) note(screening contracts.Screening) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.screening = e.screening.Join(screening)
}

// ask returns a service's answer to a question. If there is none, it notes the outage and reports false.
func ask[T any](ctx context.Context, e *errand, s *service, kept *answers[T], question string, request func() (T, error)) (T, bool) {
	entry, _ := kept.byQuestion.LoadOrStore(question, &answer[T]{})
	a := entry.(*answer[T])
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.known {
		return a.value, true
	}
	var none T
	failure := s.resting()
	if failure == nil {
		value, err := request()
		if err == nil {
			a.known, a.value = true, value
			return value, true
		}
		if ctx.Err() != nil {
			return none, false
		}
		failure = s.failed(err)
	}
	e.note(contracts.Screening{Outages: []contracts.Outage{{Service: s.Title, Reason: failure.Reason}}})
	return none, false
}

func (s *service) resting() *find.Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().Before(s.retryAt) {
		return s.failure
	}
	return nil
}

func (s *service) failed(err error) *find.Error {
	failure, ok := errors.AsType[*find.Error](err)
	if !ok {
		return &find.Error{Service: s.Title, Reason: "its reply could not be used"}
	}
	// One refused request says nothing of the next.
	if failure.Kind != find.Refused {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failure, s.retryAt = failure, time.Now().Add(max(rest, failure.RetryAfter))
	}
	return failure
}
