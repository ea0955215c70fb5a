package figure

import "strings"

// Month returns the month that a word names, from 1, or else 0.
func Month(word string) int { return lexicon().months[strings.ToLower(word)] }

// Scale returns the power of ten that a word such as "million" stands for, or else 0. A letter such as "m" is a scale only of money.
func Scale(word string, ofMoney bool) int {
	if word = strings.ToLower(word); ofMoney && lexicon().scaleLetters[word] != 0 {
		return lexicon().scaleLetters[word]
	}
	return lexicon().scales[word]
}

// Currency returns the code of the currency that all of s names, as "€" and "Canadian dollars" do,
// or the sign if many countries share it, as they do "$". It is empty if s names none.
func Currency(s string) string {
	u, rest := currencyBefore(s)
	if country, name, _ := strings.Cut(s, " "); u.isNone() || rest != "" {
		if u = unitNamed(s); countries[strings.ToLower(strings.TrimSuffix(country, "."))] != "" && name != "" {
			u = unitNamed(name).of(strings.TrimSuffix(country, "."))
		}
	} else if country := lastLetters(strings.TrimRight(s, "$")); country != s && country != "" && u.name == "$" {
		return s // a dollar of a country that is not listed
	}
	switch {
	case u.kind != money || u.size != 1 || strings.HasPrefix(strings.ToLower(s), "lb"):
		return ""
	case len(u.codes) == len("EUR"):
		return u.codes
	}
	return u.name
}
