package source

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"compendium/contracts"
	"compendium/internal/base/retry"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

// FetchOptions configures a [Fetcher]. The zero value is safe.
type FetchOptions struct {
	// AllowHosts lists, as HOST or HOST:PORT, the hosts that may be at a
	// private, loopback or link-local address.
	AllowHosts []string
	// Timeout bounds each request. Zero means 30 seconds.
	Timeout time.Duration
	// Patience is how long a passing failure is retried. Zero means 8 seconds, and less than zero not at all.
	Patience time.Duration
	// Contact goes into the user agent, for the sites that ask who is calling. Empty means COMPENDIUM_CONTACT.
	Contact string
}

// Fetcher reads web pages. It is safe for concurrent use, and remembers every
// final answer for as long as it lives, so use one for a run and then drop it.
type Fetcher struct {
	guard     *guard
	timeout   time.Duration
	retries   retry.Policy
	userAgent string
	documents memo[Document]
	robots    memo[robotRules]
	slots     memo[*semaphore.Weighted] // by host
}

// NewFetcher fails only on a malformed entry in AllowHosts.
func NewFetcher(options FetchOptions) (*Fetcher, error) {
	g, err := newGuard(options.AllowHosts)
	if err != nil {
		return nil, err
	}
	patience := cmp.Or(options.Patience, 8*time.Second)
	f := &Fetcher{
		guard:     g,
		timeout:   cmp.Or(options.Timeout, 30*time.Second),
		retries:   retry.Policy{Patience: patience, Shortest: patience / 32, Longest: patience / 4},
		userAgent: robotName + "/" + contracts.Version,
	}
	if contact := text.Squeeze(cmp.Or(options.Contact, os.Getenv("COMPENDIUM_CONTACT"))); contact != "" {
		f.userAgent += " (" + contact + ")"
	}
	return f, nil
}

// Fetch reads the document at address. Whatever is wrong with the address, the
// server or the page is an [*UnreadableError]; the end of ctx is not. A secret
// in address is sent to its server, and is in neither the document nor the error.
func (f *Fetcher) Fetch(ctx context.Context, address string) (Document, error) {
	address = ledger.Fetchable(address)
	return f.documents.get(ctx, address, func() (Document, error) {
		served, err := f.download(ctx, address, f.obeyRobots)
		if err != nil {
			return Document{}, err
		}
		r, err := read(ctx, served)
		if err != nil {
			return Document{}, asServed(err)
		}
		r.Document.FinalURL = served.Address.String()
		return r.named(ledger.Clean(address), strings.TrimSuffix(served.Address.Host+served.Name, "/")), nil
	})
}

var challenge = text.Pattern(`(?i)just a moment\.|checking (if the site|your browser)|verify(ing)? (that )?you are (a )?human|are you a (robot|human)|` +
	`not a robot|(complete|solve) the (captcha|security check)|^access (is )?denied|access to this page has been denied|attention required!|` +
	`unusual traffic|pardon our interruption|request (was )?(blocked|unsuccessful)|(enable|turn on) (javascript|js|cookies)|` +
	`javascript is (disabled|required)|(subscribe|sign in|log in) to (continue|read)`)

var (
	errChallenge = &UnreadableError{Reason: "the page asks for a browser check, scripts or a login"}
	errNoText    = &UnreadableError{Reason: "the page has almost no text"}
)

// checkServed refuses the pages that a server sends in place of the real one.
func checkServed(c *content.Content, blocks []text.Block) error {
	words, needed := 0, 5
	for _, block := range content.WithoutPictures(blocks) {
		if block.Kind != text.Aside || c.Page != nil && c.Page.Subject != c.Root {
			words += text.CountWords(block.Text)
		}
	}
	if c.Page != nil {
		isChallenge := func(b text.Block) bool {
			return (b.Kind != text.Aside || words < 40) && challenge().MatchString(text.Squeeze(b.Text))
		}
		if words < 150 && (challenge().MatchString(c.Title) || slices.ContainsFunc(blocks, isChallenge)) {
			return errChallenge
		}
		if c.Page.HasScripts {
			needed = 25 // the shell of a page that scripts fill in
		}
	}
	if words < needed {
		return errNoText
	}
	return nil
}

func parseAddress(base *url.URL, address string) (*url.URL, error) {
	u, err := base.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, unreadable("not an http or https address")
	}
	u.Fragment, u.Host = "", strings.ToLower(u.Host)
	if u.User == nil && u.Scheme == base.Scheme && u.Host == base.Host {
		u.User = base.User // a login is for its own server only
	}
	return u, nil
}

// memo computes each key's value once, however many callers ask at a time.
type memo[T any] struct {
	mu      sync.Mutex
	entries map[string]*memoEntry[T]
}

type memoEntry[T any] struct {
	turn   *semaphore.Weighted
	done   bool
	failed time.Time // when a passing failure was last given up on
	value  T
	err    error
}

func (m *memo[T]) get(ctx context.Context, key string, compute func() (T, error)) (T, error) {
	asked := time.Now()
	m.mu.Lock()
	if m.entries == nil {
		m.entries = map[string]*memoEntry[T]{}
	}
	entry := m.entries[key]
	if entry == nil {
		entry = &memoEntry[T]{turn: semaphore.NewWeighted(1)}
		m.entries[key] = entry
	}
	m.mu.Unlock()
	if err := entry.turn.Acquire(ctx, 1); err != nil {
		var zero T
		return zero, err
	}
	defer entry.turn.Release(1)
	// Those who waited through a passing failure share it, and whoever comes later tries again.
	if !entry.done && !entry.failed.After(asked) {
		entry.value, entry.err = compute()
		entry.failed = time.Time{}
		if isPassing(entry.err) {
			entry.failed = time.Now()
		} else {
			entry.done = entry.err == nil || ctx.Err() == nil // one caller giving up is no answer for the next
		}
	}
	return entry.value, entry.err
}
