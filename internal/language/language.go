// Package language names languages, and tells which one a model wrote in.
package language

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/language"
)

// Parse returns the BCP 47 tag for a tag or an English name, such as "pt-BR" or "German".
func Parse(name string) (string, error) {
	name = strings.TrimSpace(name)
	if strings.EqualFold(name, "Chinese") {
		return "zh", nil
	}
	for lang, english := range whatlanggo.Langs {
		if strings.EqualFold(name, english) && lang.Iso6391() != "" {
			return lang.Iso6391(), nil
		}
	}
	tag, err := language.Parse(name)
	if err != nil || tag.IsRoot() {
		return "", fmt.Errorf("unknown language %q; use a tag such as de or pt-BR", name)
	}
	return tag.String(), nil
}

// Base returns a tag's language alone: "pt" for "pt-BR".
func Base(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return base
}

// Detect returns the tag of the language that prose is in, or "" if it is unclear.
func Detect(prose string) string {
	const fewestBytes = 120
	info := whatlanggo.Detect(withoutLoanwords(prose))
	if len(prose) < fewestBytes || !info.IsReliable() {
		return ""
	}
	// Japanese can have more Han than kana, and Chinese has no kana.
	if info.Lang == whatlanggo.Cmn && strings.ContainsFunc(prose, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }) {
		return "ja"
	}
	return info.Lang.Iso6391()
}

// Check fails if prose is clearly in a language other than tag's. A language
// that the detector does not know is told apart from English only.
func Check(tag string, prose ...string) error {
	found, want := Detect(strings.Join(prose, "\n")), Base(tag)
	if tag == "" || found == "" || found == want {
		return nil
	}
	for lang := range whatlanggo.Langs {
		if lang.Iso6391() == want || found == "en" {
			return fmt.Errorf("the prose is in language %q, and must be in %q", found, tag)
		}
	}
	return nil
}

// withoutLoanwords drops Latin letters from prose in another script, where
// technical terms can outnumber the language's own characters.
func withoutLoanwords(prose string) string {
	letters, other := 0, 0
	rest := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return r
		}
		letters++
		if unicode.Is(unicode.Latin, r) {
			return -1
		}
		other++
		return r
	}, prose)
	if other*5 >= letters {
		return rest
	}
	return prose
}
