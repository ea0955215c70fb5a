package ledger

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// trackers are the query parameters, besides utm_*, that only record where a
// visitor came from. Names such as "ref" and "source" select content on some
// sites, and so are kept.
var trackers = []string{
	"fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "msclkid", "yclid", "twclid", "ttclid",
	"igshid", "srsltid", "mc_cid", "mc_eid", "_ga", "_gl", "_hsenc", "_hsmi", "mkt_tok", "ref_src", "ref_url",
}

// Clean returns the address to fetch and publish for a source: without tracking
// parameters, fragment, credentials or default port, and with its host in lower
// case. A local path is returned as it is.
func Clean(address string) string {
	if u, ok := cleanURL(address); ok {
		return u.String()
	}
	return address
}

// Identity is equal for two addresses of the same source. Beyond what [Clean]
// drops, it ignores http against https, a final slash, the order of parameters
// and how characters are escaped. It is a key, not an address.
func Identity(address string) string {
	u, ok := cleanURL(address)
	if !ok {
		return path.Clean(address)
	}
	segments := strings.Split(strings.TrimSuffix(u.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil {
			segments[i] = url.PathEscape(plain)
		}
	}
	query := u.RawQuery
	if values, err := url.ParseQuery(query); err == nil {
		query = values.Encode()
	}
	return strings.TrimSuffix("//"+u.Host+strings.Join(segments, "/")+"?"+query, "?")
}

// IsWeb reports whether address is an http or https URL rather than a local path.
func IsWeb(address string) bool {
	scheme, _, ok := strings.Cut(strings.TrimSpace(address), "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

func cleanURL(address string) (*url.URL, bool) {
	if !IsWeb(address) {
		return nil, false
	}
	address, _, _ = strings.Cut(address, "#")
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Hostname() == "" {
		return nil, false
	}
	u.User, u.ForceQuery = nil, false
	u.Host = strings.ToLower(u.Host)
	if port := u.Port(); u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443" {
		u.Host = strings.TrimSuffix(u.Host, ":"+port)
	}
	kept := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToLower(pair), "=")
		return pair == "" || strings.HasPrefix(name, "utm_") || slices.Contains(trackers, name)
	})
	u.RawQuery = strings.ReplaceAll(strings.Join(kept, "&"), " ", "%20")
	return u, true
}
