// Package webui serves the runs, reports and wikis of one folder to a browser on
// the same machine. It only calls the Go API: what it knows is in the folder's
// files, so a run begun elsewhere shows here, and a restart loses nothing.
package webui

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	mostFormBytes  = 1 << 20
	mostDraftBytes = 20 << 20
	policy         = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Options say what a server may read and reach.
type Options struct {
	Dir string
	// Sources are files and folders outside Dir that may be researched too.
	Sources []string
	// AllowHosts and EnvFile are given to every run and audit.
	AllowHosts []string
	EnvFile    string
}

// Server is the pages of one folder.
type Server struct {
	options Options
	folder  folder
	// token is the first part of every path. A cookie would go to every other server on this machine too.
	token string
	// invitation is a second secret, which redirects to the token the first time that it is used.
	invitation string
	invited    atomic.Bool
	templates  func() *template.Template

	jobs   jobs
	reader collectionReader
	latest latestCatalog
	// lastTable is the review that a page last showed.
	lastTable atomic.Pointer[report]
}

// New checks the options. An error is the user's to mend.
func New(options Options) (*Server, error) {
	f, err := openFolder(options.Dir, options.Sources)
	s := &Server{options: options, folder: f, token: secret(), invitation: secret()}
	s.templates = sync.OnceValue(s.parseTemplates)
	return s, err
}

func secret() string { return strings.ToLower(rand.Text()) }

// Address is the home page, with the token.
func (s *Server) Address(listener net.Listener) string {
	return fmt.Sprintf("http://%s/%s/", listener.Addr(), s.token)
}

// Invitation is an address that works once. It is for a browser's command line, which other users can read.
func (s *Server) Invitation(listener net.Listener) string {
	return fmt.Sprintf("http://%s/%s/", listener.Addr(), s.invitation)
}

// Serve answers on a loopback listener until ctx is done. It then stops its runs,
// and returns once they have saved their work.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	s.jobs.ctx = ctx
	server := &http.Server{Handler: s.guard(listener.Addr(), s.routes()), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // Serve reports what matters
	go s.prepareSearch()
	err := server.Serve(listener)
	cancel()
	s.jobs.wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

type handler func(http.ResponseWriter, *http.Request) error

// handlers are all that the server does, by their patterns below the token.
func (s *Server) handlers() map[string]handler {
	return map[string]handler{
		"GET /{$}":                 s.home,
		"POST /ask":                s.ask,
		"POST /check":              s.ask,
		"GET /table/{name...}":     s.table,
		"POST /table/{name...}":    s.updateTable,
		"POST /cell/{name...}":     s.correct,
		"GET /run/{name...}":       s.orTable(s.watch),
		"POST /research/{name...}": s.followPlan,
		"POST /continue/{name...}": s.carryOn,
		"POST /stop/{name...}":     s.tidying(s.stop),
		"POST /rename/{name...}":   s.tidying(s.rename),
		"POST /remove/{name...}":   s.tidying(s.remove),
		"POST /put-back/{name...}": s.putBack,
		"GET /documents":           s.listDocuments,
		"GET /document/{name...}":  s.document,
		"GET /report/{name...}":    s.orTable(s.report),
		"GET /original/{name...}":  s.original,
		"GET /download/{name...}":  s.download,
		"GET /audit/{name...}":     s.audit,
		"POST /audit/{name...}":    s.audit,
		"POST /refresh/{name...}":  s.refresh,
		"GET /find":                s.find,
		"GET /page/{name...}":      s.wikiPage,
		"GET /app.css":             serveStyles,
		"GET /app.js":              serveScript,
		"GET /":                    func(http.ResponseWriter, *http.Request) error { return errNoPage },
	}
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range s.handlers() {
		method, path, _ := strings.Cut(pattern, " ")
		mux.HandleFunc(method+" /"+s.token+path, func(w http.ResponseWriter, r *http.Request) {
			err := readForm(w, r, pattern == "POST /check")
			if err == nil {
				err = handle(w, r)
			}
			if err != nil {
				s.showError(w, err)
			}
		})
	}
	return mux
}

// readForm keeps a file in memory, since a temporary one would be outside the folder.
func readForm(w http.ResponseWriter, r *http.Request, hasFile bool) error {
	limit, parse := int64(mostFormBytes), r.ParseForm
	if hasFile {
		limit, parse = mostDraftBytes, func() error { return r.ParseMultipartForm(mostDraftBytes) }
	}
	if r.Body = http.MaxBytesReader(w, r.Body, limit); parse() != nil {
		return refusal{http.StatusBadRequest, fmt.Sprintf("The form could not be read, or is larger than %d MB.", limit>>20)}
	}
	return nil
}

// guard admits only the token, and only from our own pages at our own name. The
// name matters because another site can point one of its own at this machine.
func (s *Server) guard(address net.Addr, next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(address.String())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		given, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		is := func(secret string) bool { return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1 }
		switch origin := r.Header.Get("Origin"); {
		case r.Host != address.String() && r.Host != "localhost:"+port:
			http.Error(w, "This server answers only at "+address.String()+".", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This server takes requests only from its own pages.", http.StatusForbidden)
		case is(s.token):
			next.ServeHTTP(w, r)
		case is(s.invitation) && !s.invited.Swap(true):
			http.Redirect(w, r, s.href(""), http.StatusSeeOther)
		default:
			http.Error(w, "Open the address that `compendium serve` printed. It changes each time the server starts. A question or a plan that you had typed is kept, and will be there.", http.StatusForbidden)
		}
	})
}
