package webui

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"compendium"
	"compendium/internal/base/text"
	"compendium/ledger"
	"compendium/pricing"
	"compendium/render"
)

var (
	//go:embed templates/*.html
	templateFiles embed.FS
	//go:embed assets
	assets embed.FS
)

// frame is what every page has around its content.
type frame struct {
	Title string
	// Query is what the search box holds.
	Query string
	Tabs  []tab
	// Download is the name of the report that the page offers as files.
	Download string
	// Work is what the page is about, if that can be renamed and removed.
	Work *work
}

type tab struct {
	Label, Href string
	Current     bool
}

func (s *Server) parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"href": s.href, "plain": s.plain, "laidOut": laidOut, "once": secret, "count": text.Count, "usd": pricing.Format, "ago": ago, "isWeb": ledger.IsWeb, "join": strings.Join, "lower": strings.ToLower,
		"folder": func() string { return filepath.Base(s.folder.dir) },
		"date":   func(t time.Time) string { return t.Local().Format("2 January 2006") },
		"short": func(address string) string {
			return strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
		},
		"cents": func(usd decimal.Decimal) string { return "$" + usd.StringFixed(2) },
		"inc":   func(n int) int { return n + 1 },
	}).ParseFS(templateFiles, "templates/*.html"))
}

// href is the address of a route and, if one is given, of a name in the folder.
func (s *Server) href(route string, name ...string) string {
	address := "/" + s.token + "/" + route
	if len(name) > 0 {
		address += path.Clean("/" + name[0])
	}
	return (&url.URL{Path: address}).EscapedPath()
}

// nameIn is the name in the folder that a request is about.
func nameIn(r *http.Request) string { return cmp.Or(r.PathValue("name"), ".") }

// sendTo sends the browser to another page.
func (s *Server) sendTo(w http.ResponseWriter, r *http.Request, route string, name ...string) error {
	http.Redirect(w, r, s.href(route, name...), http.StatusSeeOther)
	return nil
}

func show[View any](s *Server, w http.ResponseWriter, status int, name string, view View) error {
	var page bytes.Buffer
	if err := s.templates().ExecuteTemplate(&page, name, view); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // a browser that has left needs no answer
	return nil
}

// statusFor returns the HTTP status for a form that is shown with this problem, or with none.
func statusFor(problem string) int {
	if problem != "" {
		return http.StatusUnprocessableEntity
	}
	return http.StatusOK
}

// refusal is an error with a status of its own.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

var errNoPage = refusal{http.StatusNotFound, "There is no such page in this folder."}

type errorView struct {
	frame
	Message string
}

func (s *Server) showError(w http.ResponseWriter, err error) {
	refused, ok := errors.AsType[refusal](err)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, render.ErrNotCompendium):
		refused = errNoPage
	case errors.Is(err, compendium.ErrCellChanged):
		refused = refusal{http.StatusConflict, err.Error()}
	case !ok:
		refused = refusal{http.StatusInternalServerError, err.Error()}
	}
	title := "That did not work"
	if refused.status == http.StatusNotFound {
		title = "Not found"
	}
	if err := show(s, w, refused.status, "error.html", errorView{frame{Title: title}, refused.message}); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func serveStyles(w http.ResponseWriter, _ *http.Request) error {
	return serveAsset(w, "text/css", render.StyleSheet()+joined("assets/*.css"))
}

func serveScript(w http.ResponseWriter, _ *http.Request) error {
	return serveAsset(w, "text/javascript", render.Script()+"(() => {\n"+joined("assets/*.js")+"})();\n")
}

// joined is the assets that match a pattern, in the order of their names.
func joined(pattern string) (all string) {
	names, _ := fs.Glob(assets, pattern) // what is embedded can always be read
	for _, name := range names {
		content, _ := assets.ReadFile(name)
		all += string(content)
	}
	return all
}

// serveAsset lets the browser keep it, since each start of the server has new addresses.
func serveAsset(w http.ResponseWriter, kind, content string) error {
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	w.Header().Set("Cache-Control", "private, max-age=86400")
	_, _ = io.WriteString(w, content) // a browser that has left needs no answer
	return nil
}

func ago(t time.Time) string {
	switch since := time.Since(t); {
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return text.Count(int(since.Minutes()), "minute") + " ago"
	case since < 24*time.Hour:
		return text.Count(int(since.Hours()), "hour") + " ago"
	}
	return t.Local().Format("2 Jan 2006")
}

// lines returns what was typed on each line of a box.
func lines(typed string) (all []string) {
	for line := range strings.Lines(typed) {
		if line = strings.TrimSpace(line); line != "" {
			all = append(all, line)
		}
	}
	return all
}
