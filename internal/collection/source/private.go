package source

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// IsPrivate reports whether an address is on the user's own network, by its form or because
// its host had to be allowed. What such a page says must not reach a public service.
func (f *Fetcher) IsPrivate(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return true
	}
	name := strings.ToLower(u.Hostname())
	_, notLiteral := netip.ParseAddr(name)
	return notLiteral == nil || privateName().MatchString(name) || slices.ContainsFunc(f.guard.allowed, func(host allowedHost) bool { return host.name == name })
}
