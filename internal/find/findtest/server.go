// Package findtest is a stand-in, on loopback, for every search service and for the
// publishers and repositories that they point to. It refuses what the real services refuse.
package findtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"compendium/internal/base/retry"
	"compendium/internal/base/text"
	"compendium/internal/find"
	"compendium/internal/find/services"
)

// Key is the one key that the stand-in takes.
const Key = "tvly-dummy"

// Server serves each service under its name, as in /openalex/works.
type Server struct {
	URL string

	mu       sync.Mutex
	papers   []Paper
	requests []Request
	faults   map[string]Fault
	// lastBroad is when OpenAlex last took a search with many operators.
	lastBroad time.Time
}

// Request is one request that the stand-in got.
type Request struct {
	Service string
	// Text is the unescaped address and the body.
	Text   string
	Header http.Header
	At     time.Time
}

// Fault takes the place of a service's answers.
type Fault struct {
	// Status 0 drops the connection.
	Status     int
	Body       string
	RetryAfter string
	Delay      time.Duration
	// After is how many requests are answered first, and Times how many then fail. Zero times means all.
	After, Times int
}

// Start serves papers until the test ends.
func Start(tb testing.TB, papers ...Paper) *Server {
	s := &Server{papers: papers, faults: map[string]Fault{}}
	routes := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /searxng/search": s.searXNG, "POST /tavily/search": s.tavily,
		"GET /openalex/works": s.openAlexList, "GET /openalex/works/{id...}": s.openAlexWork,
		"GET /europepmc/search": s.europePMCList, "GET /europepmc/{id}/fullTextXML": s.europePMCText,
		"GET /arxiv/api/query": s.arXivList, "GET /arxiv/pdf/{id...}": s.arXivPDF,
		"GET /crossref/works/{id...}": s.crossrefWork,
		"GET /publisher/doi/{id...}":  s.publisher, "GET /repository/{id...}": s.repository,
	} {
		routes.HandleFunc(pattern, handler)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault, faulty := s.record(r); faulty {
			fault.serve(w, r)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Env returns the variables that point every service at the stand-in.
func (s *Server) Env() map[string]string {
	env := map[string]string{}
	for _, service := range services.All() {
		env[service.URLEnv] = s.URL + "/" + service.Name
		if service.Priced() {
			env[service.KeyEnv] = Key
		}
	}
	return env
}

// Connect returns a connection to the stand-in that keeps to no rate and retries only briefly.
func (s *Server) Connect(service find.Service) find.Connection {
	service.Rate.Interval = 0
	return find.Connection{Service: service, Address: s.URL + "/" + service.Name, Key: s.Env()[service.KeyEnv], Patience: 100 * time.Millisecond}
}

// Host is the stand-in's HOST:PORT, which a fetcher must be allowed.
func (s *Server) Host() string { return strings.TrimPrefix(s.URL, "http://") }

// PageURL is the address of the publisher's page for a DOI.
func (s *Server) PageURL(doi string) string { return s.URL + "/publisher/doi/" + doi }

// Break makes a service fail from now on, or "publisher" or "repository".
func (s *Server) Break(service string, fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[service] = fault
}

// Mend ends every fault.
func (s *Server) Mend() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.faults)
}

// Change edits the paper that has a DOI.
func (s *Server) Change(doi string, edit func(*Paper)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(&s.papers[slices.IndexFunc(s.papers, func(p Paper) bool { return p.DOI == doi })])
}

// Requests returns what the named services were sent, or with no names what anything was.
func (s *Server) Requests(names ...string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return len(names) > 0 && !slices.Contains(names, r.Service) })
}

func (s *Server) record(r *http.Request) (Fault, bool) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	service, _, _ := strings.Cut(r.URL.Path[1:], "/")
	query, _ := url.QueryUnescape(r.URL.RawQuery)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, Request{Service: service, Text: r.URL.Path + "?" + query + " " + string(body), Header: r.Header, At: time.Now()})
	fault, faulty := s.faults[service]
	next := fault
	switch {
	case !faulty:
		return fault, false
	case fault.After > 0:
		next.After--
	case fault.Times == 1:
		delete(s.faults, service)
		return fault, true
	case fault.Times > 1:
		next.Times--
	}
	s.faults[service] = next
	return fault, fault.After == 0
}

func (f Fault) serve(w http.ResponseWriter, r *http.Request) {
	_ = retry.Sleep(r.Context(), f.Delay) // a client that has left ends the wait
	if f.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	if f.RetryAfter != "" {
		w.Header().Set("Retry-After", f.RetryAfter)
	}
	w.WriteHeader(f.Status)
	_, _ = io.WriteString(w, f.Body)
}

func (s *Server) where(keep func(Paper) bool) []Paper {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.papers), func(p Paper) bool { return !keep(p) })
}

// one finds a paper, or else answers 404.
func (s *Server) one(w http.ResponseWriter, keep func(Paper) bool) (Paper, bool) {
	found := s.where(keep)
	if len(found) == 0 {
		http.Error(w, "Resource not found.", http.StatusNotFound)
		return Paper{}, false
	}
	return found[0], true
}

// matches reports whether a paper has all the words of an expression, or any if they are joined by OR.
func (p Paper) matches(expression string) bool {
	has := text.Terms(p.Title + " " + p.Abstract)
	wanted := text.Keywords(strings.ReplaceAll(expression, "all:", ""))
	if strings.Contains(expression, " OR ") {
		return slices.ContainsFunc(wanted, func(term string) bool { return slices.Contains(has, term) })
	}
	return !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(has, term) })
}

// isBoolean reports whether an expression is words joined by one operator. The real services
// would take anything else as a command, or refuse it.
var isBoolean = text.Pattern(`^\(?(?:(?:all:)?(?:[^\s():"*?~^\[\]{}|,!+\\/A-Z-]+|"[^\s"]+")(?: AND | OR |\)?$))+$`)

// largestPage is small, so that a client must ask for several.
const largestPage = 10

func pageOf(papers []Paper, start, size int) []Paper {
	return papers[min(start, len(papers)):min(start+min(size, largestPage), len(papers))]
}

func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.FormValue(name))
	return n
}

// object is JSON in a service's own shape, written apart from the types that its client reads it into.
type object = map[string]any

func send(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func each(papers []Paper, record func(Paper) object) []object {
	records := []object{}
	for _, paper := range papers {
		records = append(records, record(paper))
	}
	return records
}
