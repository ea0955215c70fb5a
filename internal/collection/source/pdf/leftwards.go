package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"compendium/internal/base/text"
)

// A page paints from left to right, so scripts such as Arabic and Hebrew are put back in the order that they are read.

func startsLeftwards(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return runsLeftwards(first)
}

// leftwardWords makes words of glyphs by where they stand, from left to right. Each word is in the order that it is read.
func leftwardWords(pieces []piece, size float64) (words []word) {
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.x0+a.x1, b.x0+b.x1) })
	for start := 0; start < len(pieces); {
		w, glyphs := word{x0: pieces[start].x0, x1: pieces[start].x1}, []string{pieces[start].text}
		for start++; start < len(pieces) && pieces[start].x0-w.x1 < 0.13*size && !changesScript(pieces[start-1].text, pieces[start].text); start++ {
			w.x1, glyphs = max(w.x1, pieces[start].x1), append(glyphs, pieces[start].text)
		}
		if slices.ContainsFunc(glyphs, startsLeftwards) {
			glyphs = readLeftwards(glyphs)
		}
		w.text = strings.Join(glyphs, "")
		words = append(words, w)
	}
	return words
}

func changesScript(a, b string) bool {
	return hasCase(a) && startsLeftwards(b) || startsLeftwards(a) && hasCase(b)
}

// readLeftwards reverses glyphs or words, but for each stretch of them that runs to the right, such as a number or a Latin name.
func readLeftwards(parts []string) []string {
	runsRight := func(s string) bool {
		return !strings.ContainsFunc(s, runsLeftwards) && strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
	slices.Reverse(parts)
	for start := 0; start < len(parts); start++ {
		end := start
		for i := start; runsRight(parts[start]) && i < len(parts) && !strings.ContainsFunc(parts[i], runsLeftwards); i++ {
			if runsRight(parts[i]) {
				end = i
			}
		}
		slices.Reverse(parts[start : end+1])
		start = end
	}
	return parts
}

// textOf joins words that stand from left to right.
func textOf(words []word) string {
	parts, leftwards := make([]string, len(words)), 0
	for i, w := range words {
		if parts[i] = w.text; strings.ContainsFunc(w.text, runsLeftwards) {
			leftwards++
		}
	}
	if leftwards*3 >= len(parts) && leftwards > 0 {
		return mendPunctuation(strings.Join(readLeftwards(parts), " "))
	}
	for start := 0; leftwards > 0 && start < len(parts); start++ {
		end := start
		for end < len(parts) && strings.ContainsFunc(parts[end], runsLeftwards) {
			end++
		}
		slices.Reverse(parts[start:end])
		start = end
	}
	return strings.Join(parts, " ")
}

var (
	turnedOpening = text.Pattern(`(^| )\)([\pL\pN])`)
	turnedClosing = text.Pattern(`([\pL\pN])\(([ .,،]|$)`)
	// Beside a number or a Latin word, the full stop after it stands on its left, and a hyphen before it on its right.
	stopOnTheLeft    = text.Pattern(` \.([\w%-]+(?:[.,]\d+)*%?-?)$`)
	hyphenOnTheRight = text.Pattern(`(\pL) (\d[\d.,%]*)-(\.?(?: |$))`)
)

// mendPunctuation puts right the marks of a line that runs leftwards, which a page paints mirrored or on the far side of a number.
func mendPunctuation(s string) string {
	s = turnedClosing().ReplaceAllString(turnedOpening().ReplaceAllString(s, "$1($2"), "$1)$2")
	return hyphenOnTheRight().ReplaceAllString(stopOnTheLeft().ReplaceAllString(s, " $1."), "$1-$2$3")
}
