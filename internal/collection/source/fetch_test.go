package source

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"compendium/internal/collection/source/content"
)

const story = "<p>The harbour opened in 1932 and has served the islands ever since.</p>"

// serve starts a server, and returns its address and a fetcher that may reach it.
func serve(t *testing.T, handler http.Handler) (string, *Fetcher) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL, get(NewFetcher(FetchOptions{AllowHosts: []string{server.Listener.Addr().String()}, Patience: 50 * time.Millisecond}))(t)
}

func respond(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func wantUnreadable(t *testing.T, err error, reason string) (gone bool) {
	t.Helper()
	got, ok := errors.AsType[*UnreadableError](err)
	if !ok || !strings.Contains(got.Reason, reason) || strings.Contains(got.Reason, "127.0.0.1") {
		t.Fatalf("got %v, want unreadable: %s", err, reason)
	}
	return got.Gone
}

func TestFetchRefusesPrivateAddresses(t *testing.T) {
	var reached atomic.Int32
	private, _ := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	mux := http.NewServeMux()
	mux.Handle("/away", http.RedirectHandler(private+"/secret", http.StatusFound))
	allowed, fetcher := serve(t, mux)
	t.Setenv("HTTP_PROXY", private)
	for _, address := range []string{private, strings.Replace(private, "127.0.0.1", "localhost", 1), allowed + "/away"} {
		_, err := fetcher.Fetch(t.Context(), address)
		wantUnreadable(t, err, "private address")
	}
	if reached.Load() != 0 {
		t.Error("the private server was reached")
	}
}

// The guard's verdict is asked for directly, so that nothing is dialled.
func TestGuard(t *testing.T) {
	g := get(newGuard([]string{"Wiki.Internal", "build.internal:8080", "::1"}))(t)
	for address, exempt := range map[string]bool{"wiki.internal:1": true, "build.internal:8080": true, "[::1]:80": true, "build.internal:80": false, "x.wiki.internal:1": false} {
		if got := g.dialer(address).Control == nil; got != exempt {
			t.Errorf("%s exempt: %v", address, got)
		}
	}
	check := g.dialer("example.com:443").Control
	for _, address := range []string{"10.0.0.1:80", "192.168.1.1:80", "169.254.0.1:80", "100.64.0.1:80", "0.0.0.0:80", "[fe80::1]:80", "[fd00::1]:80", "[::ffff:127.0.0.1]:80"} {
		if check("tcp4", address, nil) == nil {
			t.Errorf("%s passes", address)
		}
	}
	must(t, check("tcp4", "93.184.215.14:8443", nil))
	for _, host := range []string{"", "http://wiki", "wiki/path", "wiki:x", "wiki:99999", "*"} {
		if _, err := NewFetcher(FetchOptions{AllowHosts: []string{host}}); err == nil {
			t.Errorf("--allow-host %q accepted", host)
		}
	}
}

func TestFetchReads(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/old", http.RedirectHandler("/new?utm_source=x", http.StatusMovedPermanently))
	mux.Handle("/new", respond("text/html", `<html lang="en"><title>Harbour | Isle News</title><meta property="og:site_name" content="Isle News">
		<script type="application/ld+json">{"datePublished": "2020-03-12T10:00:00Z"}</script>`+strings.Repeat(story, 3)))
	mux.Handle("/header", respond("text/plain; charset=windows-1251", "\xcf\xf0\xe8\xe2\xe5\xf2 and five more words follow it."))
	mux.Handle("/meta", respond("text/html", "<meta charset=shift_jis><p>\x93\xfa\x96\x7b"+story))
	mux.Handle("/undeclared", respond("text/html", strings.Repeat(story, 30)+"<p>café"))
	mux.Handle("/notes.md", respond("text/plain", "Some **bold** words in a Markdown file."))
	mux.Handle("/paper", respond("application/octet-stream", string(samplePDF(t))))
	base, fetcher := serve(t, mux)

	got := get(fetcher.Fetch(t.Context(), base+"/old#top"))(t)
	if want := (Document{URL: base + "/old", FinalURL: base + "/new", Title: "Harbour", Publisher: "Isle News", PublishedAt: "2020-03-12", Language: "en", Text: got.Text}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for path, want := range map[string]string{"/header": "Привет", "/meta": "日本", "/undeclared": "café", "/notes.md": "Some bold words", "/paper": "Tugs"} {
		if got := get(fetcher.Fetch(t.Context(), base+path))(t); !strings.Contains(got.Text, want) {
			t.Errorf("%s: %q lacks %q", path, got.Text, want)
		}
	}
}

func TestFetchExplains(t *testing.T) {
	bomb := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = packer.Write(make([]byte, content.MaxTextBytes+1))
		_ = packer.Close()
	}
	cases := map[string]struct {
		handler http.Handler
		reason  string
	}{
		"/404":       {status(404), "HTTP 404"},
		"/410":       {status(410), "HTTP 410"},
		"/403":       {status(403), "HTTP 403"},
		"/503":       {status(503), "HTTP 503"},
		"/loop":      {http.RedirectHandler("/loop", http.StatusFound), "too many redirects"},
		"/file":      {http.RedirectHandler("file:///notes.txt", http.StatusFound), "not an http"},
		"/private":   {respond("text/html", story), "robots.txt"},
		"/detour":    {http.RedirectHandler("/private", http.StatusFound), "robots.txt"},
		"/challenge": {respond("text/html", "<title>Just a moment...</title>"+story), "browser check"},
		"/shell":     {respond("text/html", "<div>Loading the latest news for you</div><script src=app.js></script>"), "almost no text"},
		"/photo":     {respond("image/png", "x"), "image"},
		"/binary":    {respond("application/octet-stream", "a\x00b"), "binary"},
		"/bomb":      {http.HandlerFunc(bomb), "larger than 32 MB"},
	}
	mux := http.NewServeMux()
	mux.Handle("/robots.txt", respond("text/plain", "Disallow: /stray\nUser-agent: *\nCrawl-delay: soon\nDisallow: /private\n"))
	for path, c := range cases {
		mux.Handle(path, c.handler)
	}
	base, fetcher := serve(t, mux)
	for path, c := range cases {
		_, err := fetcher.Fetch(t.Context(), base+path)
		if gone := wantUnreadable(t, err, c.reason); gone != (path == "/404" || path == "/410") {
			t.Errorf("%s: Gone = %v", path, gone)
		}
	}

	base, fetcher = serve(t, status(500))
	_, err := fetcher.Fetch(t.Context(), base)
	wantUnreadable(t, err, "robots.txt unavailable")

	base, fetcher = serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	fetcher.timeout = 20 * time.Millisecond
	_, err = fetcher.Fetch(t.Context(), base)
	wantUnreadable(t, err, "timed out (the limit is 20ms)")
}

func TestFetchIsPolite(t *testing.T) {
	var mu sync.Mutex
	var requests, active, peak int
	base, fetcher := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		requests, active = requests+1, active+1
		peak = max(peak, active)
		mu.Unlock()
		time.Sleep(5 * time.Millisecond)
		mu.Lock()
		active--
		mu.Unlock()
		respond("text/html", story)(w, r)
	}))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fetcher.Fetch(cancelled, base+"/0"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	var group sync.WaitGroup
	for i := range 40 {
		group.Go(func() {
			if _, err := fetcher.Fetch(t.Context(), fmt.Sprintf("%s/%d?utm_id=%d", base, i%10, i)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if requests != 11 || peak > maxRequestsPerHost {
		t.Errorf("%d requests for ten pages and robots.txt, %d at once", requests, peak)
	}
}

func TestConvertSite(t *testing.T) {
	links := `<nav><a href="a.html#x">A</a> <a href="/docs/b">B</a> <a href="/docs-old/">Old</a> <a href="secret">S</a>
		<a href="out">Out</a> <a href="logo.png">Logo</a> <a href="index.html">Home</a></nav>`
	pages := map[string]string{"/docs/": "Home", "/docs/index.html": "Home", "/docs/a.html": "Alpha", "/docs/b": "Beta"}
	var requests atomic.Int32
	base, fetcher := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch title := pages[r.URL.Path]; {
		case r.URL.Path == "/robots.txt":
			respond("text/plain", "User-agent: compendium\nDisallow: /docs/secret")(w, r)
		case r.URL.Path == "/docs/out":
			http.Redirect(w, r, "/blog", http.StatusFound)
		case title == "":
			t.Errorf("fetched %s", r.URL)
		default:
			respond("text/html", links+"<h1>"+title+"</h1>"+story)(w, r)
		}
	}))
	options := SiteOptions{MaxPages: 10, Delay: 10 * time.Millisecond, CacheDir: t.TempDir()}
	start := time.Now()
	site := get(ConvertSite(t.Context(), fetcher, base+"/docs/", options))(t)
	if elapsed := time.Since(start); elapsed < 4*options.Delay {
		t.Errorf("five requests in %v", elapsed)
	}
	if len(site.Pages) != 3 || len(site.Skipped) != 2 || !strings.Contains(site.Markdown(), "# Beta\n\nSource: <"+base+"/docs/b>\n\nThe harbour") {
		t.Errorf("got %+v", site)
	}

	requests.Store(0)
	options.MaxPages = 2
	site = get(ConvertSite(t.Context(), fetcher, base+"/docs/", options))(t)
	if len(site.Pages) != 2 || site.Unread != 4 || requests.Load() != 0 {
		t.Errorf("%d pages, %d unread, %d requests despite the cache", len(site.Pages), site.Unread, requests.Load())
	}
}

func TestSiteCacheDropsOnlyOldPages(t *testing.T) {
	old, fresh := strings.Repeat("a", 64)+".json", strings.Repeat("b", 64)+".json"
	dir := writeTree(t, map[string]string{old: "", fresh: "", "notes.json": ""})
	for _, name := range []string{old, "notes.json"} {
		must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-cacheLifetime-time.Minute)))
	}
	base, fetcher := serve(t, respond("text/html", story))
	get(ConvertSite(t.Context(), fetcher, base, SiteOptions{MaxPages: 1, CacheDir: dir}))(t)
	for name, kept := range map[string]bool{old: false, fresh: true, "notes.json": true} {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != kept {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLongRobotsFileIsCutBetweenRules(t *testing.T) {
	const head, straddling = "User-agent: *\nDisallow: /private\n", "\nAllow: /private"
	rules := parseRobots([]byte(head + strings.Repeat("#", maxRobotsBytes-len(head)-len(straddling)) + straddling + "/open\nDisallow: /late\n"))
	if rules.allow(&url.URL{Path: "/private/x"}) || !rules.allow(&url.URL{Path: "/late"}) {
		t.Error("want the whole rules before the limit, and no others")
	}
}

// No line of a robots.txt, however odd, may cost the rules before it.
func FuzzRobots(f *testing.F) {
	f.Add("Crawl-delay: soon\nDisallow: *a$\nUser-agent\nSitemap: x")
	f.Fuzz(func(t *testing.T, rest string) {
		rules := parseRobots([]byte("User-agent: compendium\nDisallow: /private\nUser-agent: other\n" + rest))
		overrides := strings.Contains(strings.ToLower(rest), robotName)
		if rules.allow(&url.URL{Path: "/private"}) && !overrides || rules.delay < 0 {
			t.Errorf("allowed, or a delay of %v", rules.delay)
		}
	})
}
