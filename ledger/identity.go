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

// Clean returns the address to store and publish for a source: [Fetchable]
// without any password, token or signature. A local path is returned as it is.
func Clean(address string) string {
	if u, ok := fetchableURL(address); ok {
		dropSecrets(u)
		return u.String()
	}
	if IsWeb(address) {
		return withoutPrivateParts(address)
	}
	return address
}

// Fetchable returns the address to request: without tracking parameters, fragment
// or default port, and with its host in lower case. It may hold secrets, so it is never stored.
func Fetchable(address string) string {
	if u, ok := fetchableURL(address); ok {
		return u.String()
	}
	return address
}

// Identity is equal for two addresses of the same source. Beyond what [Clean]
// drops, it ignores http against https, a final slash, the order of parameters
// and how characters are escaped. It is a key, not an address.
func Identity(address string) string {
	address = Clean(address)
	u, ok := fetchableURL(address)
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

func fetchableURL(address string) (*url.URL, bool) {
	if !IsWeb(address) {
		return nil, false
	}
	address, _, _ = strings.Cut(address, "#")
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Hostname() == "" {
		return nil, false
	}
	u.ForceQuery = false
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
