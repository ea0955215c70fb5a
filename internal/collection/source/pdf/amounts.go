package pdf

import (
	"slices"
	"strings"
	"unicode"

	"compendium/internal/base/text"
)

const currency = `(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|kr\.?|zł|Rs\.?)`

var (
	currencySign = text.Pattern(`^\(?` + currency + `$`)
	amount       = text.Pattern(`^[(−–+-]?(?:` + currency + ` ?)?[(−–+-]?(?:\.?\d(?:[\d.,'’ ]*\d)?|[—–-]+|\*|(?i:n/?[am]))\)? ?(?:%|[xKMB]|(?i:p?pts?|bps)|` + currency + `)?\)?$`)
	// unitNote matches a line such as "(In millions, except per share data)" or "(Unaudited)".
	unitNote = text.Pattern(`(?i)^\([^()]*(?:million|thousand|billion|mio\b|000s?\b|unaudited|in percent)[^()]*\)(?: ?\(unaudited\))?$|^(?:\S+ ){0,3}in (?:million|thousand|billion)s\b[^.]*$`)
)

// isAmount is true of a sum or a share, and of what stands for none.
func isAmount(s string) bool {
	if s == "" || len(s) > 40 || len(s) > 4 && !strings.ContainsAny(s, "0123456789—–-") {
		return false
	}
	if note := strings.Index(s, raise); note > 0 {
		s = strings.TrimSpace(s[:note])
	}
	return amount().MatchString(s)
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

// isSign is asked of every word, so it rules out most without the pattern.
func isSign(w word) bool {
	isPlain := len(w.text) > 4 && !strings.ContainsFunc(w.text, isCurrency) || strings.ContainsAny(w.text, "aeiot0123456789")
	return !isPlain && currencySign().MatchString(w.text)
}

// withSignsBound makes one word of a figure and its currency or percent sign, however far apart they are printed.
func withSignsBound(words []word, size float64) (bound []word) {
	// A sign may be nearer to the figure before it than to its own, so only a line's last sign shows which way signs point.
	signsTrail := false
	for i, w := range words {
		if isSign(w) {
			signsTrail = i > 0 && isAmount(words[i-1].text) && (i+1 == len(words) || !isAmount(words[i+1].text) || isShare(words[i+1:]))
		}
	}
	for _, w := range words {
		if last := len(bound) - 1; last >= 0 {
			before, gap := bound[last], w.x0-bound[last].x1
			leads := !signsTrail && isSign(before) && isAmount(w.text)
			trails := gap < 2*size && (strings.Trim(w.text, "%)") == "" || w.text[0] == raise[0] && gap < size/2 || signsTrail && isSign(w)) && isAmount(before.text)
			if leads || trails {
				bound[last] = word{before.text + " " + w.text, before.x0, w.x1}
				if w.text[0] == ')' {
					bound[last].text = before.text + w.text
				}
				continue
			}
		}
		bound = append(bound, w)
	}
	return bound
}

func isShare(words []word) bool {
	return strings.HasSuffix(words[0].text, "%") || len(words) > 1 && words[1].text == "%"
}

// entry is a printed line, read as a line of a statement.
type entry struct {
	line
	phrases []phrase
	// isRow reports that it ends in amounts, which are not merely the years that name columns.
	isRow bool
}

func (p phrase) text() string    { return textOf(p.words) }
func (p phrase) middle() float64 { return (p.x0() + p.x1()) / 2 }
func (p phrase) isAmount() bool  { return len(p.words) < 5 && isAmount(p.text()) }

func entryOf(l line) entry {
	e, words, widest := entry{line: l}, withSignsBound(l.words(), l.size), 0.5*l.size
	if l.isMono() {
		widest = l.size
	}
	for start, i := 0, 1; i <= len(words); i++ {
		if i < len(words) {
			a, b := words[i-1], words[i]
			// Only a sign that was bound from afar makes a word so wide.
			opensCell := strings.Contains(b.text, " ") && (b.x1-b.x0 > 0.7*l.size*float64(len(b.text)) || i-start == 1 && isAmount(a.text))
			if gap := b.x0 - a.x1; !opensCell && (gap <= widest || i == 1 && gap < 2*l.size && isMarker(a.text) && !isAmount(b.text)) {
				continue
			}
		}
		e.phrases, start = append(e.phrases, phrase{words: words[start:i], base: l.base}), i
	}
	last := e.phrases[len(e.phrases)-1]
	isSum := func(p phrase) bool { return p.isAmount() && !year().MatchString(p.text()) }
	if len(e.phrases) == 1 {
		e.isRow = isSum(last) && strings.ContainsFunc(last.text(), isCurrency)
	} else if rest := e.phrases[1:]; slices.ContainsFunc(rest, isSum) {
		e.isRow = last.isAmount() && count(rest, phrase.isAmount)*3 >= len(rest) || count(rest, phrase.isAmount)*2 >= len(rest)
	}
	return e
}

func (e entry) isUnitNote() bool { return len(e.phrases) == 1 && unitNote().MatchString(e.text()) }

// endOfText is where the words that open the line end, even if they are spread to fill it.
func (e entry) endOfText() float64 {
	i := 1
	for i < len(e.phrases) && e.phrases[i].x0()-e.phrases[i-1].x1() < 1.5*e.size {
		i++
	}
	return e.phrases[i-1].x1()
}

func (l line) isSentence() bool {
	words := l.runs[0].words
	last := words[len(words)-1].text // one such as "U.S." ends no sentence
	return len(l.runs) == 1 && len(words) > 8 && strings.HasSuffix(last, ".") && strings.Count(last, ".") == 1
}

// showsUnit reports whether a run has what sets a statement apart from other tables.
func (r *run) showsUnit() bool {
	return slices.ContainsFunc(r.words, func(w word) bool {
		return w.text == "%" || strings.ContainsFunc(w.text, isCurrency) || strings.Contains(w.text, "illions") || strings.Contains(w.text, "housands") ||
			len(w.text) <= 3 && len(r.words) <= 2 && isSign(w)
	})
}
