package jsondata

import (
	"io"
	"path"
	"slices"
	"strings"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// maxUnnamedBytes keeps a folder with dumps and fixtures in it quick to read.
const maxUnnamedBytes = 4 << 20

var (
	errSettings = content.Unreadable("JSON that is settings or a large dump; name the file itself to read it")
	errSecret   = content.Unreadable("JSON that may hold a secret; name the file itself to read it")

	toolName = text.Pattern(`(?i)(?:config|settings)\b|(?:^|[._ -])(?:package|lock|shrinkwrap|composer|deno|manifest|schema|csl)\.`)
	// secretName matches the end of a key, or of a file's name.
	secretName = text.Pattern(`(?i)(?:pass(?:word|wd|phrase)|pwd|secret|token|credential|auth(?:orization)?|cookie|` +
		`(?:api|access|private|secret|licen[cs]e|account)[ _-]?key|connection[ _]?string|^keys$)s?$`)
	secretValue = text.Pattern(`PRIVATE KEY-----|://[^\s/:@]*:[^\s/@]+@|^(?:Bearer |eyJ|sk[-_]|gh[pos]_|xox[a-z]-|AKIA|AIza)[\w.-]{16}`)
)

// screen passes JSON that holds a list of records or a sentence, is no tool's own file, and shows no sign of a secret.
func screen(name string, r io.Reader) error {
	if name = path.Base(name); toolName().MatchString(name) {
		return errSettings
	}
	data, err := io.ReadAll(io.LimitReader(r, maxUnnamedBytes+1))
	if err != nil || len(data) > maxUnnamedBytes {
		return errSettings
	}
	s, err := content.File{Data: data}.Text()
	if err != nil {
		return err
	}
	top, err := parse(s)
	top.key = strings.TrimSuffix(name, path.Ext(name))
	switch {
	case err != nil:
		return err
	case top.holds(isSecret):
		return errSecret
	case !top.holds(isMatter):
		return errSettings
	}
	return nil
}

func (v value) holds(matches func(value) bool) bool {
	return matches(v) || slices.ContainsFunc(v.inner, func(inner value) bool { return inner.holds(matches) })
}

// isSecret also matches a list of variables, as in {"name": "API_KEY", "value": "…"}.
func isSecret(v value) bool {
	isVariable := (strings.EqualFold(v.key, "name") || strings.EqualFold(v.key, "key")) && !strings.Contains(v.text, " ")
	return secretName().MatchString(v.key) || isVariable && secretName().MatchString(v.text) || len(v.text) > 12 && secretValue().MatchString(v.text)
}

func isMatter(v value) bool {
	const shortestSentence = 5
	return v.opener == '[' && len(v.inner) > 0 && v.inner[0].opener == '{' || text.CountWords(v.text) >= shortestSentence
}
