package display

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// A Script is raised or lowered text, which plain text spells as 10^6, e^(2x) or t_n.
// Open and Close are its marks, and Before is the ordinary text since the last one.
type Script struct{ Before, Open, Text, Close string }

// IsRaised tells raised text from lowered.
func (s Script) IsRaised() bool { return s.Open[0] == '^' }

const (
	number    = `[-−–+]?\d+(?:[.,–]\d+)*`
	bracketed = `\([^()\n]{1,40}\)`
)

var (
	// spelled has a group for each kind of script. Its other matches pass over code, addresses and what could be read in two ways.
	spelled = text.Pattern("`[^`]*`" + `|\S*(?:://|www\.|@|\\|\^\d+-\d)\S*` +
		`|(?:\b|[\pL)\].,?%’”])(\^(?:` + bracketed + `|` + number + `(?:[+−]\B)?|[-−]?(?:[a-zA-Z]\b|\p{Greek})))` + // a power, or a note's mark
		`|(?:^|[\s(])(\^(?:\d+|[a-z]))\p{Lu}` + // an isotope, or the start of a note
		`|(?:^|[\s(=+−×·*,])(?:\pL(_(?:` + bracketed + `|(?:[a-zA-Z]|\d+|max|min)\b))|\p{Greek}(_[a-z]+\b))(?:[./-]\pL)?`) // an index of one letter, unlike a snake_case name
	program = text.Pattern(`[{}\t]|[:=!^&|]=|;\n|&\^`)
)

// MayHaveScripts quickly rules out most text: its carets only open notes, as in ^[1], and a whole word stands before each underscore.
func MayHaveScripts(s string) bool {
	parts := strings.Split(s, "_")
	return strings.Count(s, "^") > strings.Count(s, "^[") || slices.ContainsFunc(parts[:len(parts)-1], func(before string) bool {
		return utf8.RuneCountInString(before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]) < 2
	})
}

// Scripts cuts text at what it spells as raised or lowered. Text that looks like a program has none.
func Scripts(s string) (scripts []Script, rest string) {
	if !MayHaveScripts(s) || program().MatchString(s) {
		return nil, s
	}
	done := 0
	for _, match := range spelled().FindAllStringSubmatchIndex(s, -1) {
		from, to := max(match[2], match[4], match[6], match[8]), max(match[3], match[5], match[7], match[9])
		if from < 0 || s[from] == '_' && to < match[1] { // the second is a file's name, such as a_b.txt
			continue
		}
		script := Script{Before: s[done:from], Open: s[from : from+1], Text: s[from+1 : to]}
		if s[from+1] == '(' {
			script.Open, script.Text, script.Close = s[from:from+2], s[from+2:to-1], ")"
		}
		scripts, done = append(scripts, script), to
	}
	return scripts, s[done:]
}
