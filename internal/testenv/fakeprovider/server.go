// Package fakeprovider is a strict stand-in for a model provider, for tests. It
// speaks the Responses, Chat Completions, Embeddings and Messages APIs over HTTP,
// refuses what their makers refuse, and serves the small web that its searches return.
//
// Its agents give sound answers until a [Script] spoils them. No model is involved.
package fakeprovider

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"compendium/contracts"
)

// Key is the only key that the server accepts.
const Key = "sk-test-0123456789abcdefghij"

const scriptedFailure = "scripted failure"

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

	contextUsed, overflows atomic.Int64
}

// New starts a server that stops with the test.
func New(tb testing.TB, script Script) *Server {
	s, stop := Start(script)
	tb.Cleanup(stop)
	return s
}

// Start starts a server outside a test. It runs until stop is called.
func Start(script Script) (s *Server, stop func()) {
	s = &Server{script: script, tries: map[string]int{}, pages: map[string]Page{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/responses", s.authorized(s.createResponse))
	mux.HandleFunc("GET /v1/responses/{id}", s.authorized(s.getResponse))
	mux.HandleFunc("POST /v1/responses/{id}/cancel", s.authorized(s.cancelResponse))
	mux.HandleFunc("DELETE /v1/responses/{id}", s.authorized(s.deleteResponse))
	mux.HandleFunc("POST /v1/chat/completions", s.chat)
	mux.HandleFunc("POST /v1/messages", s.authorized(s.messages))
	mux.HandleFunc("POST /v1/embeddings", s.authorized(s.embeddings))
	mux.HandleFunc("GET /search", s.search)
	mux.HandleFunc("GET /pages/{name}", s.page)
	server := httptest.NewServer(mux)
	s.URL = server.URL
	return s, server.Close
}

// Env returns the variables that point the built-in profiles at the server.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"OPENAI_API_KEY": Key, "OPENAI_BASE_URL": s.URL + "/v1",
		"ANTHROPIC_API_KEY": Key, "ANTHROPIC_BASE_URL": s.URL,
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

func (s *Server) currentScript() Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.script
}

func (s Script) refuses(feature string) bool { return slices.Contains(s.Refuses, feature) }

// Billed returns the accepted calls of the given schemas, or of all.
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
	if need, limit := call.inputTokens()+call.MaxOutputTokens, s.script.TokensPerMinute; limit > 0 && need > limit {
		return Billed{Answer: Answer{Fault: &Fault{Status: http.StatusTooManyRequests, Code: "rate_limit_exceeded", Message: fmt.Sprintf(
			"Request too large for %s on tokens per min (TPM): Limit %d, Requested %d.", call.Model, limit, need)}}}
	}
	call.Section = decode[struct{ Section struct{ ID string } }](call.Input).Section.ID
	s.tries[call.Schema+call.Section]++
	call.Try = s.tries[call.Schema+call.Section]
	answer := s.soundAnswer(call)
	if s.script.Answer != nil {
		s.script.Answer(call, &answer)
	}
	if answer.Thinking > 0 {
		need := answer.Usage.OutputTokens + answer.Thinking
		answer.CutOff = answer.CutOff || need > call.MaxOutputTokens
		answer.Usage.OutputTokens, answer.Usage.ReasoningTokens = min(need, call.MaxOutputTokens), min(answer.Thinking, call.MaxOutputTokens)
	}
	if answer.FailureCode != "" && answer.Worked == NoWork {
		answer.Usage = contracts.Usage{}
	}
	billed := &Billed{Call: call, Answer: answer, ID: fmt.Sprintf("resp_%04d", len(s.billed)+1), At: time.Now()}
	if answer.Fault == nil || answer.Fault.Status == 0 {
		s.billed = append(s.billed, billed)
	}
	return *billed
}

// work takes as long as the call does, unless the client leaves.
func (b Billed) work(ctx context.Context) {
	select {
	case <-time.After(b.Latency):
	case <-ctx.Done():
	}
}

// written is as much of the text as the model got out.
func (b Billed) written() string {
	if b.CutOff || b.FailureCode != "" {
		return strings.ToValidUTF8(b.Text[:len(b.Text)/2], "")
	}
	return b.Text
}

// schemaIn names the research schema that a text holds, for the requests that give it no name.
func schemaIn(text string) string {
	for _, agent := range contracts.Agents() {
		if strings.Contains(text, string(agent.Schema())) || strings.Contains(text, string(agent.WithTables(true).Schema())) {
			return agent.SchemaName
		}
	}
	return ""
}

func (s *Server) authorized(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); key != Key {
			// Like the real one, this error repeats the key that it was sent.
			fail(w, Fault{Status: http.StatusUnauthorized, Code: "invalid_api_key", Message: "Incorrect API key provided: " + key + "."})
			return
		}
		next(w, r)
	}
}

type apiError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func fail(w http.ResponseWriter, fault Fault) {
	if fault.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	if fault.RetryAfter != "" {
		w.Header().Set("Retry-After", fault.RetryAfter)
	}
	send(w, fault.Status, map[string]apiError{"error": {Code: fault.Code, Message: cmp.Or(fault.Message, "scripted fault")}})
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
