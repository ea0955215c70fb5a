// Package language names languages, and tells which one a model wrote in.
package language

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/language"

	"compendium/internal/base/text"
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
	// The detector's confidence falls apart on a long text, so samples of it vote.
	const sampleBytes, mostSamples = 1000, 9
	samples := min(max(len(prose)/sampleBytes, 1), mostSamples)
	votes := map[string]int{}
	for i := range samples {
		start := i * len(prose) / samples
		tag := detectSample(strings.ToValidUTF8(prose[start:min(start+2*sampleBytes, (i+1)*len(prose)/samples)], ""))
		if votes[tag]++; tag != "" && 2*votes[tag] >= samples {
			return tag
		}
	}
	return ""
}

func detectSample(prose string) string {
	const fewestBytes = 120
	info := whatlanggo.Detect(withoutLoanwords(prose))
	if len(prose) < fewestBytes || !info.IsReliable() {
		return ""
	}
	// Japanese can have more Han than kana, and Chinese has no kana.
	if info.Lang == whatlanggo.Cmn && hasHiragana(prose) {
		return "ja"
	}
	return info.Lang.Iso6391()
}

// Check fails if the fields together, or any one of them, are clearly in a language other
// than tag's. A language that the detector does not know is told apart from English only.
func Check(tag string, fields ...string) error {
	if tag == "" {
		return nil
	}
	own := make([]string, len(fields))
	for i, field := range fields {
		own[i] = ownWords(field)
		if found := foreignLanguage(own[i], tag); found != "" {
			const quotedRunes = 60
			return fmt.Errorf("the text that begins %.*q is in language %q, and must be in %q", quotedRunes, field, found, tag)
		}
	}
	if found := foreignLanguage(strings.Join(own, "\n"), tag); found != "" {
		return fmt.Errorf("the prose is in language %q, and must be in %q", found, tag)
	}
	return nil
}

// langOf returns the detector's name for a language, or -1.
func langOf(base string) whatlanggo.Lang {
	for lang := range whatlanggo.Langs {
		if lang.Iso6391() == base {
			return lang
		}
	}
	return -1
}

func isKnown(base string) bool { return langOf(base) >= 0 }

// borrowed matches what a writer rightly leaves in another language: quotations, code, and names in code.
var borrowed = text.Pattern("`[^`]*`" + `|"[^"]*"|[“„][^“”]*[“”]|«[^»]*»|»[^«]*«|「[^」]*」|『[^』]*』|《[^》]*》|\([^)]*\)|[!-~]*\w[_/\\=:.]\w[!-~]*`)

func ownWords(field string) string { return borrowed().ReplaceAllString(field, " ") }

// foreignLanguage returns the language of prose if it is surely not tag's. The detector goes by
// letters, and is often wrong about a sentence, so the script or the function words must agree with it.
func foreignLanguage(prose, tag string) string {
	const fewestWords, fewestSigns, longRunes = 6, 3, 400
	prose = withoutNames(withoutLoanwords(prose))
	words := text.CountWords(strings.Map(lettersOnly, prose))
	if words < fewestWords {
		return ""
	}
	want, info := Base(tag), whatlanggo.Detect(prose)
	found := cmp.Or(Detect(prose), info.Lang.Iso6391())
	signs := func(tag string) int { count, _ := text.Signs(prose, tag); return count }
	switch {
	case found == want:
		return ""
	case utf8.RuneCountInString(prose) >= longRunes && info.IsReliable() && isKnown(want) && signs(want) <= signs(found):
		return found
	case info.Script != unicode.Latin:
		// Japanese can name a thing in Han alone, but cannot make a sentence so.
		if !mayBeWrittenIn(tag, info.Script) || want == "ja" && info.Script == unicode.Han && words > 2*fewestWords && !hasHiragana(prose) {
			return found
		}
		return ""
	case signs("en") > signs(found):
		// English is what a model most often slips into, and the detector often takes a sentence of it for French.
		pair := whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{whatlanggo.Eng: true, langOf(want): true}}
		found = whatlanggo.DetectWithOptions(prose, pair).Lang.Iso6391()
	}
	if own, isCounted := text.Signs(prose, want); signs(found) >= fewestSigns && signs(found) > 2*own &&
		(isCounted || found == "en" || !mayBeWrittenIn(tag, unicode.Latin)) {
		return found
	}
	return ""
}

// withoutNames drops the words with a capital, except the first of a line, since names and titles show no language.
func withoutNames(prose string) string {
	var kept []string
	for line := range strings.Lines(prose) {
		for i, word := range strings.Fields(line) {
			if i == 0 || word == strings.ToLower(word) {
				kept = append(kept, word)
			}
		}
	}
	return strings.Join(kept, " ")
}

func hasHiragana(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })
}

func lettersOnly(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsMark(r) {
		return r
	}
	return ' '
}

// mayBeWrittenIn reports whether a language may use a script.
func mayBeWrittenIn(tag string, script *unicode.RangeTable) bool {
	code, _ := language.Make(tag).Script()
	usual, ok := map[string]*unicode.RangeTable{
		"Latn": unicode.Latin, "Cyrl": unicode.Cyrillic, "Arab": unicode.Arabic, "Grek": unicode.Greek, "Hebr": unicode.Hebrew,
		"Deva": unicode.Devanagari, "Thai": unicode.Thai, "Kore": unicode.Hangul, "Hans": unicode.Han, "Hant": unicode.Han,
	}[code.String()]
	if code.String() == "Jpan" {
		return script == unicode.Han || whatlanggo.Scripts[script] == "" // the detector's table of kana has no name
	}
	return !ok || usual == script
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
