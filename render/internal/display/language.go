package display

import (
	"cmp"
	"unicode"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// languageOf returns the language that a report names or, if it names none, the one that its opening is clearly in.
func languageOf(c *contracts.Compendium) string {
	if c.Language != "" {
		return c.Language
	}
	return cmp.Or(languageByScript(c.Overview), languageByWords(c.Overview))
}

func languageByScript(prose string) string {
	scripts := []struct {
		table *unicode.RangeTable
		tag   string
	}{{unicode.Arabic, "und-Arab"}, {unicode.Hebrew, "he"}, {unicode.Greek, "el"}, {unicode.Hangul, "ko"}, {unicode.Hiragana, "ja"}, {unicode.Han, "zh"}}
	letters, counts := 0, make([]int, len(scripts))
	for _, r := range prose {
		if unicode.IsLetter(r) {
			letters++
		}
		for i, script := range scripts {
			if r > unicode.MaxLatin1 && unicode.Is(script.table, r) {
				counts[i]++
			}
		}
	}
	for i, script := range scripts {
		if 2*counts[i] > letters || script.tag == "ja" && 8*counts[i] > letters {
			return script.tag
		}
	}
	return ""
}

// languageByWords asks for twice as many of a language's function words as of English, which is the default.
func languageByWords(prose string) (found string) {
	const leastSigns = 5
	english, _ := text.Signs(prose, "en")
	most := max(2*english, leastSigns-1)
	for _, tag := range []string{"de", "es", "fr", "it", "nl", "pt", "tr"} {
		if signs, _ := text.Signs(prose, tag); signs > most {
			found, most = tag, signs
		}
	}
	return found
}
