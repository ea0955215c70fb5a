package source

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/http/httpproxy"

	"compendium/internal/base/text"
)

// guard sends requests to public addresses, and to the hosts that the user allowed.
type guard struct {
	allowed         []allowedHost
	direct, proxied *http.Transport
	lookup          func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// allowedHost has no port when any will do.
type allowedHost struct{ name, port string }

func newGuard(allowHosts []string) (*guard, error) {
	g := &guard{direct: newTransport(), proxied: newTransport(), lookup: net.DefaultResolver.LookupNetIP}
	proxyFor := httpproxy.FromEnvironment().ProxyFunc()
	g.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) }
	g.direct.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		return g.dialer(address).DialContext(ctx, network, address)
	}
	for _, host := range allowHosts {
		if ip := net.ParseIP(host); ip != nil {
			g.allowed = append(g.allowed, allowedHost{name: strings.ToLower(host)})
			continue
		}
		u, err := url.Parse("//" + host)
		if err == nil && u.Port() != "" {
			_, err = strconv.ParseUint(u.Port(), 10, 16)
		}
		if err != nil || u.Host != host || u.Hostname() == "" || strings.Contains(host, "*") || strings.HasSuffix(host, ":") {
			return nil, fmt.Errorf("--allow-host %q: want HOST or HOST:PORT, such as wiki.internal or localhost:8080", host)
		}
		g.allowed = append(g.allowed, allowedHost{strings.ToLower(u.Hostname()), u.Port()})
	}
	return g, nil
}

func newTransport() *http.Transport {
	return &http.Transport{
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    maxRequestsPerHost,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}
}

// RoundTrip uses the proxy that the environment names for the address, if any.
func (g *guard) RoundTrip(r *http.Request) (*http.Response, error) {
	switch proxy, err := g.proxied.Proxy(r); {
	case err != nil:
		return nil, unreadable("HTTPS_PROXY or HTTP_PROXY is not a usable address")
	case proxy == nil:
		return g.direct.RoundTrip(r)
	}
	if err := g.checkName(r.Context(), r.URL); err != nil {
		return nil, err
	}
	return g.proxied.RoundTrip(r)
}

func (g *guard) allows(name, port string) bool {
	return name != "" && (slices.Contains(g.allowed, allowedHost{name, port}) || slices.Contains(g.allowed, allowedHost{name: name}))
}

// dialer checks each address after its name is resolved and just before it is
// dialled, so that neither a redirect nor a changing DNS answer gets around it.
func (g *guard) dialer(address string) *net.Dialer {
	name, port, _ := net.SplitHostPort(strings.ToLower(address))
	if g.allows(name, port) {
		return &net.Dialer{}
	}
	return &net.Dialer{Control: publicOnly(name).Safe}
}

// publicOnly accepts 198.18.0.0/15 as the answer for a public name, since proxy tools stand in for sites there.
func publicOnly(name string) *ssrf.Guardian {
	if _, err := netip.ParseAddr(name); err == nil || privateName().MatchString(name) {
		return ssrf.New(ssrf.WithAnyPort())
	}
	return ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(netip.MustParsePrefix("198.18.0.0/15")))
}

// privateName matches a name that no public DNS holds, and the odd ways to spell an address, such as 0x7f.1.
var privateName = text.Pattern(`^[^.]*\.?$|\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|arpa|\d+|0x[\da-f]*)\.?$`)

// checkName stands in for the check at dialling, which a proxy does out of our sight.
// A name that only the proxy can resolve passes if it has the form of a public one.
func (g *guard) checkName(ctx context.Context, u *url.URL) error {
	name, port := strings.ToLower(u.Hostname()), u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	if g.allows(name, port) {
		return nil
	}
	var addresses []netip.Addr
	if literal, err := netip.ParseAddr(name); err == nil {
		addresses = append(addresses, literal)
	} else if privateName().MatchString(name) {
		return ssrf.ErrProhibitedIP
	} else {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		addresses, _ = g.lookup(ctx, "ip", name)
	}
	for _, address := range addresses {
		if err := publicOnly(name).Safe("tcp4", netip.AddrPortFrom(address.Unmap(), 80).String(), nil); err != nil {
			return err
		}
	}
	return nil
}
