package source

import (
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
	"golang.org/x/sync/semaphore"

	"compendium/internal/base/retry"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

const (
	maxRedirects       = 10
	maxRequestsPerHost = 4
)

// reply is a server's answer. Only a successful one has a body.
type reply struct {
	content.File
	status   int
	location string
	wait     time.Duration // what the server asks for before another try
}

// download returns the file at address, if permit accepts it and every address that it redirects to.
func (f *Fetcher) download(ctx context.Context, address string, permit func(context.Context, *url.URL) error) (content.File, error) {
	r, err := f.follow(ctx, address, permit)
	switch {
	case err != nil:
		return content.File{}, err
	case r.status != http.StatusOK:
		return content.File{}, statusError(r.status)
	}
	return r.File, nil
}

func statusError(status int) error {
	reason := unreadable("HTTP %d %s", status, http.StatusText(status)).Error()
	return &UnreadableError{Reason: strings.TrimSpace(reason), Gone: status == http.StatusNotFound || status == http.StatusGone, Passing: mayPass(status)}
}

func mayPass(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

func (f *Fetcher) follow(ctx context.Context, address string, permit func(context.Context, *url.URL) error) (reply, error) {
	// Many publishers set a cookie and redirect back. None outlives this download.
	cookies, err := cookiejar.New(nil)
	if err != nil {
		return reply{}, err
	}
	client := &http.Client{
		Transport:     f.guard,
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
		r, err := f.persist(ctx, client, u)
		if err != nil || r.status/100 != 3 || r.location == "" {
			return r, err
		}
		address = r.location
	}
	return reply{}, unreadable("too many redirects (more than %d)", maxRedirects)
}

// errNoHost may pass, since a machine that is offline gets it too, but it is not worth waiting for.
var errNoHost = &UnreadableError{Reason: "host not found", Passing: true, Unreached: true}

// persist repeats a request while its failure may pass.
func (f *Fetcher) persist(ctx context.Context, client *http.Client, u *url.URL) (reply, error) {
	var asked time.Duration
	return retry.Do(ctx, f.retries, func() (reply, error) {
		r, err := f.request(ctx, client, u)
		switch asked = r.wait; {
		case err != nil:
			return reply{}, f.explain(ctx, err)
		case mayPass(r.status):
			return r, statusError(r.status)
		}
		return r, nil
	}, func(err error) (time.Duration, bool) { return asked, isPassing(err) && !errors.Is(err, errNoHost) })
}

func (f *Fetcher) request(ctx context.Context, client *http.Client, u *url.URL) (reply, error) {
	slots, err := f.slots.get(ctx, u.Hostname(), func() (*semaphore.Weighted, error) { return semaphore.NewWeighted(maxRequestsPerHost), nil })
	if err != nil {
		return reply{}, err
	}
	if err := slots.Acquire(ctx, 1); err != nil {
		return reply{}, err
	}
	defer slots.Release(1)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("User-Agent", f.userAgent)
	request.Header.Set("Accept", "text/html, application/xhtml+xml, text/markdown, application/pdf, text/plain;q=0.9, */*;q=0.5")
	response, err := client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	public, err := url.Parse(ledger.Clean(u.String()))
	if err != nil {
		return reply{}, err
	}
	r := reply{
		wait:     retry.After(response.Header),
		File:     content.File{Name: public.Path, Address: public, ContentType: response.Header.Get("Content-Type")},
		status:   response.StatusCode,
		location: response.Header.Get("Location"),
	}
	if r.status == http.StatusOK {
		r.Data, err = readBody(response, r.File)
	}
	return r, asServed(err)
}

func readBody(response *http.Response, served content.File) ([]byte, error) {
	if kind, _, _ := strings.Cut(served.ContentType, "/"); kind == "image" || kind == "audio" || kind == "video" {
		return nil, unreadable("%s, not text", kind)
	}
	limit := content.MaxTextBytes
	if formatOf(served).Binary {
		limit = content.MaxFileBytes
	}
	if response.ContentLength > int64(limit) {
		return nil, content.TooLarge(limit)
	}
	// The limit is on unpacked bytes, whatever the server claims.
	data, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if len(data) > limit {
		return nil, content.TooLarge(limit)
	}
	return data, err
}

// explain replaces a network error, which names local addresses, with a reason fit to publish.
func (f *Fetcher) explain(ctx context.Context, err error) error {
	dnsErr, noName := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	netErr, isNet := errors.AsType[net.Error](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case content.IsUnreadable(err):
		reason, _ := errors.AsType[*UnreadableError](err)
		return reason // without the address that the client wraps it in
	case errors.Is(err, ssrf.ErrProhibitedIP), errors.Is(err, ssrf.ErrInvalidHostPort):
		return &UnreadableError{Reason: "private address, refused without --allow-host", Unreached: true}
	case noName && dnsErr.IsNotFound:
		return errNoHost
	case noName:
		return &UnreadableError{Reason: "no answer from DNS", Passing: true, Unreached: true}
	case untrusted:
		return &UnreadableError{Reason: "untrusted TLS certificate", Unreached: true}
	case isNet && netErr.Timeout():
		return &UnreadableError{Reason: "timed out (the limit is " + f.timeout.String() + ")", Passing: true, Unreached: true}
	}
	return &UnreadableError{Reason: "connection failed", Passing: true, Unreached: true}
}
