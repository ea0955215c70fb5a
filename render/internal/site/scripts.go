package site

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"compendium/render/internal/display"
)

// withScripts raises and lowers what markup's text spells as 2^n and t_n, outside code.
// The marks stay in the page, unseen, so that 10^6 is never copied or found as 106.
func withScripts(markup []byte) []byte {
	if !display.MayHaveScripts(string(markup)) {
		return markup
	}
	out, literal := make([]byte, 0, len(markup)), 0
	for tokens := html.NewTokenizer(bytes.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		start := len(out)
		out = append(out, tokens.Raw()...)
		if name, _ := tokens.TagName(); slices.Contains([]string{"code", "pre", "kbd", "samp", "tt", "title", "script", "style"}, string(name)) {
			if literal++; out[start+1] == '/' {
				literal = max(literal-2, 0)
			}
		}
		if literal > 0 || out[start] == '<' || !bytes.ContainsAny(out[start:], "^_") {
			continue
		}
		if scripts, rest := display.Scripts(string(tokens.Text())); scripts != nil {
			out = out[:start]
			for _, s := range scripts {
				out = fmt.Appendf(out, `%s<%s data-script><i>%s</i>%s<i>%s</i></%[2]s>`,
					html.EscapeString(s.Before), map[bool]string{true: "sup", false: "sub"}[s.IsRaised()], s.Open, html.EscapeString(s.Text), s.Close)
			}
			out = append(out, html.EscapeString(rest)...)
		}
	}
	return out
}
