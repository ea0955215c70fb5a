// Package fakeprovider is a strict stand-in for a model provider, for tests. It
// speaks the Responses, Chat Completions and Embeddings APIs over HTTP, refuses what
// OpenAI refuses, and serves the small web that its searches return.
//
// Its agents give sound answers until a [Script] spoils them. No model is involved.
package fakeprovider

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium/contracts"
)

// Key is the only key that the server accepts.
const Key = "sk-test-0123456789abcdefghij"

// Script changes what the server does. Its functions run one at a time.
type Script struct {
	// Sections is how many the planner plans when it is not told; 0 means 2.
	Sections int
	// Latency is how long a call takes, by schema name.
	Latency map[string]time.Duration
	// Answer may change the sound answer to a call, or write one for a schema that has none.
	Answer func(Call, *Answer)
	// Poll may fail a request for a call's result.
	Poll func(Call) *Fault
}

// Call is a request that passed the server's checks.
type Call struct {
	Schema, Model, Instructions, Input string
	// Section is the id of the section in the input, if there is one.
	Section string
	// Try counts requests with this schema and section, from 1.
	Try                           int
	Search                        bool
	Domains, Blocked              []string
	MaxOutputTokens, MaxToolCalls int64
}

// Answer is how the server responds to a call.
type Answer struct {
	// Fault, if set, is sent instead.
	Fault   *Fault
	Text    string
	Refusal string
	CutOff  bool
	// FailureCode makes a background response end as failed, unbilled.
	FailureCode string
	// Consulted is what search returned. Unlisted leaves the list out.
	Consulted []string
	Unlisted  bool
	// ExtraCall is the type of one more output item.
	ExtraCall string
	Usage     contracts.Usage
	Latency   time.Duration
}

// Edit changes the JSON of an answer through its Go type.
func Edit[T any](answer *Answer, change func(*T)) {
	reply := decode[T](answer.Text)
	change(&reply)
	answer.Text = encode(reply)
}

// Fault is an HTTP error. With no Status, the call is billed and the connection dropped.
type Fault struct {
	Status     int
	Code       string
	RetryAfter string
}

// Billed is a call that the server accepted and charged for.
type Billed struct {
	Call
	Answer
	ID      string
	At      time.Time
	Polls   int
	Deleted bool
}

// Server is a running stand-in.
type Server struct {
	// URL is the root of its web. The API is under /v1.
	URL string

	mu      sync.Mutex
	script  Script
	tries   map[string]int
	billed  []*Billed
	pages   map[string]Page
	fetched []string
}

// New starts a server that stops with the test.
func New(tb testing.TB, script Script) *Server {
	s := &Server{script: script, tries: map[string]int{}, pages: map[string]Page{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/responses", s.authorized(s.createResponse))
	mux.HandleFunc("GET /v1/responses/{id}", s.authorized(s.getResponse))
	mux.HandleFunc("DELETE /v1/responses/{id}", s.authorized(s.deleteResponse))
	mux.HandleFunc("POST /v1/chat/completions", s.chat)
	mux.HandleFunc("POST /v1/embeddings", s.authorized(s.embeddings))
	mux.HandleFunc("GET /search", s.search)
	mux.HandleFunc("GET /pages/{name}", s.page)
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Env returns the variables that point the built-in profiles at the server.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"OPENAI_API_KEY": Key, "OPENAI_BASE_URL": s.URL + "/v1",
		"COMPENDIUM_LOCAL_URL": s.URL + "/v1", "SEARXNG_URL": s.URL,
	}
}

// Host is what --allow-host must name for the server's pages to be fetched.
func (s *Server) Host() string { return strings.TrimPrefix(s.URL, "http://") }

// SetScript replaces the script.
func (s *Server) SetScript(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Billed returns the charged calls of the given schemas, or of all.
func (s *Server) Billed(schemas ...string) []Billed {
	s.mu.Lock()
	defer s.mu.Unlock()
	var calls []Billed
	for _, call := range s.billed {
		if len(schemas) == 0 || slices.Contains(schemas, call.Schema) {
			calls = append(calls, *call)
		}
	}
	return calls
}

// accept answers a call, and bills it unless it is turned away.
func (s *Server) accept(call Call) Billed {
	s.mu.Lock()
	defer s.mu.Unlock()
	call.Section = decode[contracts.ReviewInput](call.Input).Section.ID
	s.tries[call.Schema+call.Section]++
	call.Try = s.tries[call.Schema+call.Section]
	answer := s.soundAnswer(call)
	if s.script.Answer != nil {
		s.script.Answer(call, &answer)
	}
	billed := &Billed{Call: call, Answer: answer, ID: fmt.Sprintf("resp_%04d", len(s.billed)+1), At: time.Now()}
	if answer.Fault == nil || answer.Fault.Status == 0 {
		s.billed = append(s.billed, billed)
	}
	return *billed
}

func (s *Server) authorized(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); key != Key {
			// Like the real one, this error repeats the key that it was sent.
			fail(w, Fault{Status: http.StatusUnauthorized, Code: "invalid_api_key"}, "Incorrect API key provided: "+key+".")
			return
		}
		next(w, r)
	}
}

type apiError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func fail(w http.ResponseWriter, fault Fault, message string) {
	if fault.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	if fault.RetryAfter != "" {
		w.Header().Set("Retry-After", fault.RetryAfter)
	}
	send(w, fault.Status, map[string]apiError{"error": {Code: fault.Code, Message: message}})
}

func send[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(body))
}

func encode[T any](value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// decode reads the fields that T and data have in common.
func decode[T any](data string) T {
	var value T
	_ = json.Unmarshal([]byte(data), &value)
	return value
}
