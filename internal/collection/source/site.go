package source

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"compendium/internal/base/markdown"
	"compendium/internal/base/retry"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

// SiteOptions bounds a walk.
type SiteOptions struct {
	// MaxPages is how many addresses to try.
	MaxPages int
	// Delay is the least time between requests. A longer Crawl-delay in robots.txt wins.
	Delay time.Duration
	// CacheDir keeps pages for a day. If empty, nothing is kept.
	CacheDir string
	// Progress, if set, is told each address before it is read.
	Progress func(address string)
}

// Site is the pages under one address, in the order that links lead to them.
type Site struct {
	Pages   []Converted `json:"pages"`
	Skipped []Skipped   `json:"skipped,omitempty"`
	// Unread counts the addresses that were found but lie beyond MaxPages.
	Unread int `json:"unread"`
}

// Markdown returns the site as one document, with each page's address under its title.
func (s Site) Markdown() string {
	var pages []string
	for _, page := range s.Pages {
		page.Title = cmp.Or(page.Title, page.URL)
		heading, body, _ := strings.Cut(page.WithTitle(), "\n")
		pages = append(pages, fmt.Sprintf("%s\n\nSource: <%s>\n%s", heading, markdown.EscapeTarget(page.URL), body))
	}
	return strings.Join(pages, "\n")
}

// ConvertSite converts start and the pages under its folder that links lead to,
// one request at a time. It fails only if start is unreadable or ctx ends.
func ConvertSite(ctx context.Context, fetcher *Fetcher, start string, options SiteOptions) (Site, error) {
	start = ledger.Fetchable(start)
	w := walk{Fetcher: fetcher, SiteOptions: options, queue: []string{start}, seen: map[string]bool{ledger.Identity(start): true}}
	w.start, _ = url.Parse(start) // a malformed address fails when it is read
	pruneCache(options.CacheDir)
	var site Site
	for tried := 0; len(w.queue) > 0 && tried < options.MaxPages; tried++ {
		address := w.queue[0]
		w.queue = w.queue[1:]
		if options.Progress != nil {
			options.Progress(ledger.Clean(address))
		}
		switch page, err := w.visit(ctx, address); {
		case err != nil && (!content.IsUnreadable(err) || len(site.Pages)+len(w.queue) == 0):
			return Site{}, fmt.Errorf("%s: %w", ledger.Clean(address), err)
		case err != nil:
			site.Skipped = append(site.Skipped, skippedFor(ledger.Clean(address), err))
		case !slices.ContainsFunc(site.Pages, func(other Converted) bool { return other.Markdown == page.Markdown }):
			site.Pages = append(site.Pages, page)
		}
	}
	site.Unread = len(w.queue)
	return site, nil
}

type walk struct {
	*Fetcher
	SiteOptions
	start       *url.URL
	folder      string // the identity that pages must be under; empty until the first is read
	queue       []string
	seen        map[string]bool
	lastRequest time.Time
}

func (w *walk) visit(ctx context.Context, address string) (Converted, error) {
	served, err := w.read(ctx, address)
	if err != nil {
		return Converted{}, err
	}
	if w.folder == "" {
		w.folder = folderOf(address, served.Address)
	}
	w.seen[ledger.Identity(served.Address.String())] = true
	return withContent(ctx, served, func(c *content.Content) (Converted, error) {
		if c.Page != nil {
			w.enqueueLinks(c.Page)
		}
		return convert(c, served.Address)
	})
}

// folderOf is the prefix that the user gave or, if it redirected elsewhere, the one that it led to.
func folderOf(given string, final *url.URL) string {
	folder := func(u url.URL) string {
		if formatOfName(u.Path) != nil {
			u.Path = path.Dir(u.Path)
		}
		u.RawQuery = ""
		return ledger.Identity(u.String())
	}
	if u, err := url.Parse(given); err == nil && isUnder(folder(*u), final) {
		return folder(*u)
	}
	return folder(*final)
}

func isUnder(folder string, u *url.URL) bool {
	identity, _, _ := strings.Cut(ledger.Identity(u.String()), "?")
	return identity == folder || strings.HasPrefix(identity, folder+"/")
}

var notAPage = text.Pattern(`(?i)\.(?:png|jpe?g|gif|svg|webp|ico|css|js|json|xml|zip|gz|tgz|xz|epub|pdf|docx|xlsx|pptx|od[tsp]|[ct]sv|eml|mp[34]|woff2?|exe|dmg|msi|rst\.txt)$`)

func (w *walk) enqueueLinks(page *content.Page) {
	for _, link := range page.Links {
		u, err := parseAddress(page.Base, link)
		if err != nil || !isUnder(w.folder, u) || notAPage().MatchString(u.Path) {
			continue
		}
		if identity := ledger.Identity(u.String()); !w.seen[identity] {
			w.seen[identity] = true
			if u.Scheme == w.start.Scheme && u.Host == w.start.Host {
				u.User = w.start.User
			}
			w.queue = append(w.queue, ledger.Fetchable(u.String()))
		}
	}
}

// permit keeps every request, redirects included, under the folder, within robots.txt and spaced out.
func (w *walk) permit(ctx context.Context, u *url.URL) error {
	if w.folder != "" && !isUnder(w.folder, u) {
		return unreadable("redirects out of the site")
	}
	if err := w.obeyRobots(ctx, u); err != nil {
		return err
	}
	rules, err := w.robotRules(ctx, u)
	if err != nil {
		return err
	}
	err = retry.Sleep(ctx, time.Until(w.lastRequest.Add(max(w.Delay, rules.delay))))
	w.lastRequest = time.Now()
	return err
}
