package jsondata

import (
	"io"
	"path"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
	"compendium/ledger"
)

// maxUnnamedBytes keeps a folder with dumps and fixtures in it quick to read.
const maxUnnamedBytes = 4 << 20

var (
	errSettings = content.Unreadable("JSON that is settings or a large dump; name the file itself to read it")
	errSecret   = content.Unreadable("data or code that may hold a secret; name the file itself to read it")

	toolName = text.Pattern(`(?i)(?:config|settings)\b|(?:^|[._ -])(?:package|lock|shrinkwrap|composer|deno|manifest|schema|csl)\.`)
	// secretName matches the end of a key, or of a file's name.
	secretName = text.Pattern(`(?i)(?:` + secretWords + `|[_-]key|(?:^|[ _-])pass|auth(?:orization)?|cookie|connection[ _]?string|^keys$)s?$`)
	// secretValue matches a key that announces itself, a password in an address, and code that assigns a secret.
	secretValue = text.Pattern(`PRIVATE KEY-----|://[^\s/:@]*:[^\s/@{]+@|\b(?:Bearer |eyJ|sk[-_]|gh[pos]_|xox[a-z]-|AKIA|AIza)[\w.-]*[[:alnum:]]{16}|` +
		`(?i:` + secretWords + `)["'\]]* *[=:] *["']\w[^\s"']{5}`)
)

const secretWords = `pass(?:word|wd|phrase)|pwd|secret|token|credential|(?:api|access|private|secret|licen[cs]e|account)[ _-]?key`

// screen passes JSON that holds a list of records or a sentence, is no tool's own file, and shows no sign of a secret.
func screen(name string, r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(r, maxUnnamedBytes+1))
	if err != nil || len(data) > maxUnnamedBytes || toolName().MatchString(path.Base(name)) {
		return errSettings
	}
	top, _, err := parse(content.File{Data: data})
	switch top.key = strings.TrimSuffix(path.Base(name), path.Ext(name)); {
	case top.holds(isSecret):
		return errSecret
	case err == nil && !top.holds(isMatter):
		return errSettings
	}
	return err
}

// ScreenSecrets is the [content.Format.Screen] of a format that is saved as JSON and holds code.
func ScreenSecrets(_ string, r io.Reader) error {
	data, _ := io.ReadAll(io.LimitReader(r, content.MaxTextBytes+1)) // what is cut short does not parse
	top, _, err := parse(content.File{Data: data})
	if top.holds(isSecret) {
		return errSecret
	}
	return err
}

func (v value) holds(matches func(value) bool) bool {
	return matches(v) || slices.ContainsFunc(v.inner, func(inner value) bool { return inner.holds(matches) })
}

// isSecret also matches a list of variables, as in {"name": "API_KEY", "value": "…"}.
func isSecret(v value) bool {
	isVariable := (strings.EqualFold(v.key, "name") || strings.EqualFold(v.key, "key")) && !strings.Contains(v.text, " ")
	return secretName().MatchString(v.key) || isVariable && secretName().MatchString(v.text) ||
		ledger.IsWeb(v.text) && ledger.Clean(v.text) != ledger.Fetchable(v.text) ||
		len(v.text) > 12 && !strings.HasPrefix(v.key, "image/") && secretValue().MatchString(v.text)
}

func isMatter(v value) bool {
	const shortestSentence = 5
	return v.opener == '[' && len(v.inner) > 0 && v.inner[0].opener == '{' || text.CountWords(v.text) >= shortestSentence
}
