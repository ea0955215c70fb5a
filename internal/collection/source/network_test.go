package source

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAPassingFailureIsRetriedAndNeverRemembered(t *testing.T) {
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for _, path := range []string{"/robots.txt", "/page"} {
		for _, fail := range []http.HandlerFunc{status(503), status(429), drop} {
			var failures atomic.Int32
			base, fetcher := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == path && failures.Add(-1) >= 0 {
					fail(w, r)
					return
				}
				respond("text/html", story)(w, r)
			}))
			failures.Store(1000)
			if _, err := fetcher.Fetch(t.Context(), base+"/page"); !isPassing(err) {
				t.Errorf("%s: got %v, want a passing failure", path, err)
			}
			failures.Store(1)
			get(fetcher.Fetch(t.Context(), base+"/page"))(t)
		}
	}
}

func TestFetchThroughAProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		respond("text/html", story+"<p>"+r.Host+" for "+r.UserAgent())(w, r)
	}))
	defer proxy.Close()
	t.Setenv("HTTP_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "direct.example")
	t.Setenv("COMPENDIUM_CONTACT", "me@example.com")
	fetcher := get(NewFetcher(FetchOptions{Patience: -1}))(t)
	fetcher.guard.direct.DialContext = func(context.Context, string, string) (net.Conn, error) { return nil, unreadable("dialled directly") }
	fetcher.guard.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if answer, ok := map[string]string{"mapped.example": "198.18.0.7", "office.example": "10.0.0.7"}[host]; ok {
			return []netip.Addr{netip.MustParseAddr(answer)}, nil
		}
		return nil, &net.DNSError{IsNotFound: true}
	}
	for _, host := range []string{"mapped.example", "unresolved.example"} {
		if got := get(fetcher.Fetch(t.Context(), "http://"+host))(t).Text; !strings.Contains(got, host+" for compendium/") || !strings.Contains(got, "(me@example.com)") {
			t.Errorf("got %q", got)
		}
	}
	for _, host := range []string{"office.example", "10.0.0.7", "198.18.0.7", "[fd00::1]", "wiki", "wiki.internal", "0xa.7"} {
		_, err := fetcher.Fetch(t.Context(), "http://"+host)
		wantUnreadable(t, err, "private address")
	}
	_, err := fetcher.Fetch(t.Context(), "http://direct.example")
	wantUnreadable(t, err, "dialled directly")
	must(t, fetcher.guard.dialer("mapped.example:443").Control("tcp4", "198.18.0.7:443", nil))
}

func TestASecretInAnAddressIsUsedAndNotKept(t *testing.T) {
	base, fetcher := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" || r.URL.Query().Get("token") != "hunter2" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		respond("text/html", story+`<a href="#top">Top</a> <a href="next">Next</a>`)(w, r)
	}))
	login := strings.Replace(base, "//", "//me:hunter2@", 1)
	address, cache := login+"/page?id=3&token=hunter2", t.TempDir()
	corpus := get(Loader{Fetcher: fetcher}.Load(t.Context(), []string{address, login + "/closed?sig=hunter2"}))(t)
	wantText(t, corpus.Documents[0].URL, base+"/page?id=3")
	kept := fmt.Sprint(corpus, get(Convert(t.Context(), fetcher, address))(t),
		get(ConvertSite(t.Context(), fetcher, address, SiteOptions{MaxPages: 3, CacheDir: cache}))(t))
	for _, name := range get(filepath.Glob(filepath.Join(cache, "*")))(t) {
		kept += string(get(os.ReadFile(name))(t))
	}
	if strings.Contains(kept, "hunter2") {
		t.Errorf("the secret is in %s", kept)
	}
}

func TestRobotsPatterns(t *testing.T) {
	rules := parseRobots([]byte("User-agent: *\nDisallow: /\n\nUser-agent: x\nUser-agent: Compendium\nDisallow: /$\nDisallow: /*.gif$\n" +
		"Disallow: /a\nAllow: /a/open\nDisallow: /tie\nAllow: /tie\n\nUser-agent: compendium\rDisallow: /café\rDisallow: /%7Eme"))
	for path, want := range map[string]bool{
		"/": false, "/docs/guide/": true, "/x/y.gif": false, "/y.gif?z": true, "/a/b": false, "/b/a": true,
		"/a/open/1": true, "/tie": true, "/caf%c3%a9": false, "/~me": false,
	} {
		if got := rules.allow(get(url.Parse(path))(t)); got != want {
			t.Errorf("%s allowed: %v", path, got)
		}
	}
}
