package ledger

import (
	"net/url"
	"slices"
	"strings"

	"compendium/internal/base/text"
)

var (
	// secretName matches the parameters that hold a credential whatever their value looks like.
	secretName = text.Pattern(`^(?:x-(?:amz|goog|oss|ms)-.*|.*(?:token|secret|password|passwd|signature|credentials?|sess(?:ion)?[-_]?id)_*|` +
		`(?:.*[-_])?(?:sig|pwd|auth|jwt|hmac|otp)|authorization|.*(?:api|access|auth|private|subscription|secret|app|rl|resource)[-_]?key(?:[-_]?id)?)$`)
	// doubtfulName matches those that hold a credential on one site and choose the page on another.
	doubtfulName = text.Pattern(`^(?:.*[-_])?(?:key|code|pass|session|sid|ticket|sign|access|invite)$`)
	// secretValue matches a JSON web token and the keys that announce themselves.
	secretValue = text.Pattern(`^(?:eyJ[\w-]+\.[\w-]+\.|gh[opsu]_\w{20}|github_pat_|glpat-|sk-[\w-]{20}|xox[abp]-|AKIA[A-Z0-9]{16}|AIza[\w-]{30})`)
	// signedTerm matches what a signature covers, which means nothing without it.
	signedTerm  = text.Pattern(`^(?:expires|policy|key-pair-id|googleaccessid|s[eprtv]|spr|ss|srt|sip|sk[a-z]{1,3})$`)
	sessionPart = text.Pattern(`(?i);\w*sessionid=[^/;]*`)
)

// dropSecrets removes from u whatever would let another person in.
func dropSecrets(u *url.URL) {
	u.User = nil
	if strings.Contains(u.Path, ";") {
		u.Path, u.RawPath = sessionPart().ReplaceAllString(u.Path, ""), sessionPart().ReplaceAllString(u.RawPath, "")
	}
	if u.RawQuery == "" {
		return
	}
	pairs := strings.Split(u.RawQuery, "&")
	signed := slices.ContainsFunc(pairs, func(pair string) bool {
		name, _ := splitParameter(pair)
		return name == "sig" || name == "signature"
	})
	u.RawQuery = strings.Join(slices.DeleteFunc(pairs, func(pair string) bool {
		name, value := splitParameter(pair)
		return isSecret(name, value) || signed && signedTerm().MatchString(name)
	}), "&")
}

func splitParameter(pair string) (name, value string) {
	if plain, err := url.QueryUnescape(pair); err == nil {
		pair = plain
	}
	name, value, _ = strings.Cut(pair, "=")
	return strings.ToLower(name), value
}

func isSecret(name, value string) bool {
	if inner, ok := fetchableURL(value); ok { // the address of another page, as in ?next=
		whole := inner.String()
		dropSecrets(inner)
		return inner.String() != whole
	}
	looksRandom := len(value) >= 12 && strings.ContainsAny(value, "0123456789") || len(value) >= 24
	isCursor := strings.Contains(name, "page") || strings.Contains(name, "continuation")
	return secretName().MatchString(name) && !isCursor || doubtfulName().MatchString(name) && looksRandom || secretValue().MatchString(value)
}

// withoutPrivateParts cuts the login and the query from an address too malformed to parse.
func withoutPrivateParts(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	return scheme + "://" + rest
}
