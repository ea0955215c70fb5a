package grounding

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"compendium/contracts"
	"compendium/internal/collection/source"
	"compendium/ledger"
)

// OutOfScope says why a scope rules out an address, or is "". Domains take in
// their subdomains, and do not apply to local files.
func OutOfScope(scope contracts.Scope, address string) string {
	if !ledger.IsWeb(address) {
		return ""
	}
	host := ""
	if parsed, err := url.Parse(address); err == nil {
		host = Domain(parsed.Hostname())
	}
	within := func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }
	switch {
	case slices.ContainsFunc(scope.ExcludeDomains, within):
		return "the source is on an excluded domain"
	case len(scope.Domains) > 0 && !slices.ContainsFunc(scope.Domains, within):
		return "the source is not on an allowed domain"
	}
	return ""
}

// Domain returns the one spelling of a host name that scopes use.
func Domain(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// Excludes says why a scope rules out a document that has been read, or is "".
// A page that search found must show its date; the user's own need not.
func Excludes(scope contracts.Scope, document source.Document, supplied bool) string {
	for _, address := range []string{document.URL, document.FinalURL} {
		if reason := OutOfScope(scope, address); reason != "" {
			return reason
		}
	}
	switch date := document.PublishedAt; {
	case scope.Since == "" || date == "" && supplied:
		return ""
	case date == "":
		return "the source gives no date"
	case date+"-01-01" < scope.Since: // a year or a month counts from its first day
		return "the source is older than " + scope.Since
	}
	return ""
}
