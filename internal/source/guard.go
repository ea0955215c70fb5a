package source

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"code.dny.dev/ssrf"
)

// guard opens connections to public addresses, and to the hosts that the user allowed.
type guard struct {
	allowed []allowedHost
}

// allowedHost has no port when any will do.
type allowedHost struct{ name, port string }

func newGuard(allowHosts []string) (guard, error) {
	var g guard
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
			return guard{}, fmt.Errorf("--allow-host %q: want HOST or HOST:PORT, such as wiki.internal or localhost:8080", host)
		}
		g.allowed = append(g.allowed, allowedHost{strings.ToLower(u.Hostname()), u.Port()})
	}
	return g, nil
}

// dialer checks each address after its name is resolved and just before it is
// dialled, so that neither a redirect nor a changing DNS answer gets around it.
func (g guard) dialer(address string) *net.Dialer {
	name, port, _ := net.SplitHostPort(strings.ToLower(address))
	if name != "" && (slices.Contains(g.allowed, allowedHost{name, port}) || slices.Contains(g.allowed, allowedHost{name: name})) {
		return &net.Dialer{}
	}
	return &net.Dialer{Control: ssrf.New(ssrf.WithAnyPort()).Safe}
}

func (g guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	return g.dialer(address).DialContext(ctx, network, address)
}
