package source

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	"github.com/temoto/robotstxt"

	"compendium/contracts"
)

const (
	robotName          = "compendium"
	maxRedirects       = 10
	maxRequestsPerHost = 4
	maxRobotsBytes     = 500 << 10 // what RFC 9309 asks a crawler to read
)

// reply is a server's answer. Only a successful one has a body.
type reply struct {
	file
	status   int
	location string
}

// download returns the file at address, if permit accepts it and every address that it redirects to.
func (f *Fetcher) download(ctx context.Context, address string, permit func(context.Context, *url.URL) error) (file, error) {
	r, err := f.follow(ctx, address, permit)
	switch {
	case err != nil:
		return file{}, err
	case r.status != http.StatusOK:
		return file{}, statusError(r.status)
	}
	return r.file, nil
}

func statusError(status int) error {
	reason := unreadable("HTTP %d %s", status, http.StatusText(status)).Error()
	return &UnreadableError{Reason: strings.TrimSpace(reason), Gone: status == http.StatusNotFound || status == http.StatusGone}
}

func (f *Fetcher) follow(ctx context.Context, address string, permit func(context.Context, *url.URL) error) (reply, error) {
	// Many publishers set a cookie and redirect back. None outlives this download.
	cookies, err := cookiejar.New(nil)
	if err != nil {
		return reply{}, err
	}
	client := &http.Client{
		Transport:     f.transport,
		Timeout:       f.timeout,
		Jar:           cookies,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	u := &url.URL{}
	for range maxRedirects + 1 {
		if u, err = parseAddress(u, address); err != nil {
			return reply{}, err
		}
		if err := permit(ctx, u); err != nil {
			return reply{}, err
		}
		r, err := f.request(ctx, client, u)
		if err != nil {
			return reply{}, f.explain(ctx, err)
		}
		if r.status/100 != 3 || r.location == "" {
			return r, nil
		}
		address = r.location
	}
	return reply{}, unreadable("too many redirects (more than %d)", maxRedirects)
}

func (f *Fetcher) request(ctx context.Context, client *http.Client, u *url.URL) (reply, error) {
	slots, err := f.slots.get(ctx, u.Hostname(), func() (chan struct{}, error) { return make(chan struct{}, maxRequestsPerHost), nil })
	if err != nil {
		return reply{}, err
	}
	if err := acquire(ctx, slots); err != nil {
		return reply{}, err
	}
	defer func() { <-slots }()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("User-Agent", robotName+"/"+contracts.Version)
	request.Header.Set("Accept", "text/html, application/xhtml+xml, text/markdown, application/pdf, text/plain;q=0.9, */*;q=0.5")
	response, err := client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	r := reply{
		file:     file{name: u.Path, address: u, contentType: response.Header.Get("Content-Type")},
		status:   response.StatusCode,
		location: response.Header.Get("Location"),
	}
	if r.status == http.StatusOK {
		r.data, err = readBody(response, r.file)
	}
	return r, asServed(err)
}

func readBody(response *http.Response, served file) ([]byte, error) {
	if kind, _, _ := strings.Cut(served.contentType, "/"); kind == "image" || kind == "audio" || kind == "video" {
		return nil, unreadable("%s, not text", kind)
	}
	limit := maxTextBytes
	if format := served.format(); format == pdfFormat || format == docxFormat {
		limit = maxFileBytes
	}
	if response.ContentLength > int64(limit) {
		return nil, tooLarge(limit)
	}
	// The limit is on unpacked bytes, whatever the server claims.
	data, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

// explain replaces a network error, which names local addresses, with a reason fit to publish.
func (f *Fetcher) explain(ctx context.Context, err error) error {
	_, noName := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	netErr, isNet := errors.AsType[net.Error](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isUnreadable(err):
		return err
	case errors.Is(err, ssrf.ErrProhibitedIP), errors.Is(err, ssrf.ErrInvalidHostPort):
		return unreadable("private address, refused without --allow-host")
	case noName:
		return unreadable("host not found")
	case untrusted:
		return unreadable("untrusted TLS certificate")
	case isNet && netErr.Timeout():
		return unreadable("timed out (the limit is %v)", f.timeout)
	}
	return unreadable("connection failed")
}

// robotRules are what a site's robots.txt asks of us. The zero value allows everything.
type robotRules struct{ group *robotstxt.Group }

func (r robotRules) allow(u *url.URL) bool { return r.group == nil || r.group.Test(u.RequestURI()) }

func (r robotRules) delay() time.Duration {
	if r.group == nil {
		return 0
	}
	return r.group.CrawlDelay
}

// robotRules follows RFC 9309: a missing file allows everything, and a failing server nothing.
func (f *Fetcher) robotRules(ctx context.Context, u *url.URL) (robotRules, error) {
	address := u.Scheme + "://" + u.Host + "/robots.txt"
	return f.robots.get(ctx, address, func() (robotRules, error) {
		r, err := f.follow(ctx, address, func(context.Context, *url.URL) error { return nil })
		if err != nil {
			return robotRules{}, err
		}
		if r.status >= http.StatusInternalServerError {
			return robotRules{}, unreadable("robots.txt unavailable: %v", statusError(r.status))
		}
		return parseRobots(r.data), nil
	})
}

// parseRobots passes on only the lines that it needs, since the parser gives up on a whole file for one odd line.
func parseRobots(data []byte) robotRules {
	if len(data) > maxRobotsBytes {
		data = data[:bytes.LastIndexByte(data[:maxRobotsBytes], '\n')+1] // half a rule could say more than the whole
	}
	var kept strings.Builder
	for _, line := range robotLine().FindAllString(strings.TrimPrefix(string(data), "\ufeff"), -1) {
		if line = strings.TrimSpace(line); kept.Len() > 0 || strings.EqualFold(line[:4], "user") {
			kept.WriteString(line + "\n")
		}
	}
	rules, err := robotstxt.FromString(kept.String())
	if err != nil {
		return robotRules{}
	}
	return robotRules{rules.FindGroup(robotName)}
}

var robotLine = pattern(`(?im)^[ \t]*(?:(?:user-agent|allow|disallow)[ \t]*:[^\n#]*|crawl-delay[ \t]*:[ \t]*\d{1,6}(?:\.\d+)?)`)

func (f *Fetcher) obeyRobots(ctx context.Context, u *url.URL) error {
	rules, err := f.robotRules(ctx, u)
	if err == nil && !rules.allow(u) {
		return unreadable("disallowed by robots.txt")
	}
	return err
}
