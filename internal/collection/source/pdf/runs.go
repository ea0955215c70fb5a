package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/text"
)

// These marks enclose raised and lowered characters in a word. A page's own text has no control characters.
const (
	raise   = "\x01"
	lower   = "\x02"
	level   = "\x03"
	scripts = raise + lower + level
)

type word struct {
	text   string
	x0, x1 float64
}

// run is words that follow each other on a line, with no gap wider than a letter is tall. It may stand for a table instead.
type run struct {
	box
	words      []word
	base, size float64
	bold, mono bool
	order      int // in which the page paints it
	role       role
	table      *table
}

// role tells the text of a page from what may be a label in a picture.
type role uint8

const (
	mayBeLabel role = iota
	inProse
	inHeading // or in a caption
	inSlideTitle
)

func (r *run) isText() bool { return r.role != mayBeLabel }

func (r *run) letters() (n int) {
	for _, w := range r.words {
		n += utf8.RuneCountInString(w.text)
	}
	return n
}

// isLong is true of what could be a line of prose.
func (r *run) isLong() bool {
	return r.table == nil && r.width() >= 11*r.size && (len(r.words) >= 4 || r.letters() >= 12 && len(r.words[0].text) > 2*r.letters()/len(r.words))
}

// runsOf chains the pieces that the page paints one after another along a line.
func runsOf(pieces []piece) (runs []*run) {
	for start := 0; start < len(pieces); {
		main, extent, end := pieces[start], pieces[start].box(), start+1
		for ; end < len(pieces); end++ {
			p := pieces[end]
			size, shift := max(p.size, main.size), 0.3
			if min(p.size, main.size) < 0.9*size {
				shift = 0.62
			}
			reach := size
			if p.mono {
				reach *= 1.3
			}
			// A much larger piece is no part of the line beside it, and one far back starts a new line.
			goesBack := p.x0 < pieces[end-1].x0-1.5*size && !startsLeftwards(p.text) && !startsLeftwards(main.text) && !startsLeftwards(pieces[end-1].text)
			if !near(p.base, main.base, shift*size) || -extent.meet(p.box()).width() > reach || goesBack || min(p.size, main.size) < 0.42*size {
				break
			}
			if extent = extent.union(p.box()); p.size > main.size {
				main = p
			}
		}
		if r := newRun(pieces[start:end], len(runs)); r != nil {
			runs = append(runs, r)
		}
		start = end
	}
	return runs
}

// raiseDropCapitals puts on a paragraph's first line the one large letter that opens it and reaches down beside the next lines.
func raiseDropCapitals(pieces []piece) {
	for i := 1; i < len(pieces); i++ {
		capital, rest := &pieces[i-1], &pieces[i]
		letter, size := utf8.DecodeRuneInString(capital.text)
		drop := capital.base - rest.base
		if size == len(capital.text) && unicode.IsUpper(letter) && capital.size > 2*rest.size && drop > 0.8*rest.size && drop < capital.size && near(rest.x0, capital.x1, rest.size) {
			capital.size, capital.base, rest.spaced = rest.size, rest.base, false
			if !strings.ContainsRune("AIO", letter) { // those are words too, so the gap decides
				capital.x1 = rest.x0
			}
		}
	}
}

// mainPiece sets a run's size and baseline. It is like most of the letters, unless those are raised or lowered beside larger ones.
func mainPiece(pieces []piece) piece {
	main, most := pieces[0], 0
	for i, p := range pieces {
		if i > 0 && p.size == pieces[i-1].size && p.base == pieces[i-1].base || i > 200 {
			continue
		}
		letters := 0
		for _, other := range pieces {
			if near(other.base, p.base, 0.1*p.size) && near(other.size, p.size, 0.3) {
				letters += len(other.text)
			}
		}
		if isLarger := p.size > 1.15*main.size; letters > most && p.size*1.15 > main.size || isLarger && letters*8 > most {
			main, most = p, letters
		}
	}
	return main
}

// newRun makes a run of the pieces that are seen, or nil. It reorders and overwrites the slice.
func newRun(pieces []piece, order int) *run {
	for i := 1; i < len(pieces); i++ {
		pieces[i].spaced = pieces[i].spaced || pieces[i-1].text == "" && pieces[i-1].spaced
	}
	if pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.text == "" }); len(pieces) == 0 {
		return nil
	}
	main := mainPiece(pieces)
	r := &run{box: main.box(), base: main.base, size: main.size, order: order}
	letters, bold, mono := 0, 0, 0
	for _, p := range pieces {
		r.x0, r.x1, letters = min(r.x0, p.x0), max(r.x1, p.x1), letters+len(p.text)
		if p.bold {
			bold += len(p.text)
		}
		if p.mono {
			mono += len(p.text)
		}
	}
	r.bold, r.mono = bold*10 > letters*9, mono*10 > letters*9
	if slices.ContainsFunc(pieces, func(p piece) bool { return startsLeftwards(p.text) }) {
		r.words = leftwardWords(pieces, r.size)
	} else {
		r.moveScriptsBack(pieces)
		r.addWords(pieces)
	}
	return r
}

func (r *run) script(p piece) string {
	switch rise := (r.base - p.base) / r.size; {
	case rise > 0.18 && p.size < 0.92*r.size, rise > 0.27:
		return raise
	case rise < -0.08 && p.size < 0.86*r.size:
		return lower
	}
	return ""
}

// moveScriptsBack puts in its gap a raised or lowered piece that is painted after the words that follow it.
func (r *run) moveScriptsBack(pieces []piece) {
	for i := 1; i < len(pieces); i++ {
		for at := i; at > 0 && pieces[at].x1 < pieces[at-1].x0+0.1*r.size && r.script(pieces[at]) != "" && r.script(pieces[at-1]) == ""; at-- {
			pieces[at].spaced = false
			pieces[at-1], pieces[at] = pieces[at], pieces[at-1]
		}
	}
}

func (r *run) addWords(pieces []piece) {
	for i, p := range pieces {
		text, script := p.text, r.script(p)
		if script != "" {
			text = script + text + level
		}
		if i == 0 {
			r.words = append(r.words, word{text, p.x0, p.x1})
			continue
		}
		last, previous := &r.words[len(r.words)-1], pieces[i-1]
		switch gap := (p.x0 - last.x1) / r.size; {
		case p.text == previous.text && near(p.x0, previous.x0, 0.1*p.size) && near(p.base, previous.base, 0.1*p.size) && p.x1-p.x0 > 0.2*p.size:
			continue // printed twice, to look bold
		case script == lower && r.script(previous) == raise && gap < 0 && isDigits(p.text) && isDigits(previous.text) && endsWithoutLetter(last.text, previous.text):
			last.text += "/" + text // one number over another
		case gap > r.leastSpace(previous, p):
			r.words = append(r.words, word{text, p.x0, p.x1})
			continue
		case script != "" && script == r.script(previous):
			last.text = strings.TrimSuffix(last.text, level) + p.text + level
		default:
			last.text += text
		}
		last.x1 = max(last.x1, p.x1)
	}
	for i, w := range r.words {
		r.words[i].text = withAccents(w.text)
	}
}

// leastSpace is the narrowest gap, as a share of the type's size, that parts two pieces into words.
func (r *run) leastSpace(a, b piece) float64 {
	switch isLevel := r.script(a) == "" && r.script(b) == ""; {
	case b.spaced && isLevel:
		return -0.25 // the box of an f can reach over the space
	case b.spaced:
		return 0.08
	case isLevel && len(a.text)+len(b.text) > 3: // single letters may be spaced out
		return 0.14
	}
	return 0.3
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// endsWithoutLetter reports whether the raised digits that a word ends with belong to no letter.
func endsWithoutLetter(word, raised string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(word, raise+raised+level))
	return !unicode.IsLetter(last)
}

var looseAccent = text.Pattern(`[´¨ˆ˙][aeiouyıAEIOUY]|[ˇ˜¸˘˚˝]\pL`)

// withAccents puts on its letter an accent that TeX paints before it.
func withAccents(s string) string {
	if !strings.ContainsAny(s, "´¨ˆ˙ˇ˜¸˘˚˝") {
		return s
	}
	return looseAccent().ReplaceAllStringFunc(s, func(pair string) string {
		accent, size := utf8.DecodeRuneInString(pair)
		mark := cmp.Or(map[rune]string{'ˆ': "\u0302", 'ˇ': "\u030c"}[accent], strings.TrimSpace(norm.NFKD.String(string(accent))))
		return norm.NFC.String(strings.Replace(pair[size:], "ı", "i", 1) + mark)
	})
}

// line is runs on one baseline, from left to right.
type line struct {
	box
	runs       []*run
	base, size float64
}

func linesOf(runs []*run) (lines []line) {
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(a.base, b.base) })
	for _, r := range runs {
		last := len(lines) - 1
		if last < 0 || r.table != nil || lines[last].runs[0].table != nil || !lines[last].takes(r) {
			lines = append(lines, line{r.box, []*run{r}, r.base, r.size})
			continue
		}
		l := &lines[last]
		if l.box, l.runs = l.union(r.box), append(l.runs, r); r.size > 1.15*l.size {
			l.base, l.size = r.base, r.size
		}
	}
	for _, l := range lines {
		slices.SortStableFunc(l.runs, func(a, b *run) int { return cmp.Compare(a.x0, b.x0) })
	}
	return lines
}

func (l line) takes(r *run) bool {
	size := max(l.size, r.size)
	isScript := min(l.size, r.size) < 0.85*size && min(l.size, r.size) > 0.42*size
	return r.base-l.base < 0.3*min(l.size, r.size) || isScript && r.base-l.base < 0.5*size
}

// words marks as raised or lowered a small run that the page paints apart from its line.
func (l line) words() (words []word) {
	touch := func(a, b word) bool {
		return near(b.x0, a.x1, 0.12*l.size) && !startsLeftwards(a.text) && !startsLeftwards(b.text)
	}
	for _, r := range l.runs {
		rest, at := r.words, len(words)
		if script := (&run{base: l.base, size: l.size}).script(piece{base: r.base, size: r.size}); script != "" && len(rest) == 1 && r.size < 0.85*l.size {
			rest = []word{{script + strings.Trim(rest[0].text, scripts) + level, r.x0, r.x1}}
			for at > 0 && words[at-1].x0 > r.x0 { // the line has left a gap for it
				at--
			}
		}
		if at > 0 && touch(words[at-1], word{rest[0].text, r.x0, r.x1}) {
			words[at-1].text, words[at-1].x1, rest = words[at-1].text+rest[0].text, rest[0].x1, rest[1:]
		}
		words = slices.Insert(words, at, rest...)
	}
	return words
}

func (l line) text() string { return textOf(l.words()) }

func (l line) all(has func(*run) bool) bool { return count(l.runs, has) == len(l.runs) }

// withoutLeaders drops the dots that lead the eye across a page, and rules that are typed as text.
func withoutLeaders(pieces []piece) []piece {
	const fewest = 5
	kept := pieces[:0]
	for i := 0; i < len(pieces); i++ {
		end, marks := i, 0
		for ; end < len(pieces) && pieces[end].text != "" && strings.Trim(pieces[end].text, ".·_-") == "" && pieces[end].base == pieces[i].base &&
			(end == i || pieces[end].x0-pieces[end-1].x1 < 0.7*pieces[i].size); end++ {
			marks += len(pieces[end].text)
		}
		p := pieces[i]
		if stem := strings.TrimRight(p.text, "."); marks < fewest && len(p.text)-len(stem) >= fewest {
			p.x1, p.text = min(p.x1, p.x0+0.5*p.size*float64(len(stem))), stem
		}
		if marks >= fewest && p.text[0] != '_' { // a blank to fill in is part of its sentence
			i = end - 1
		} else {
			kept = append(kept, p)
		}
	}
	return kept
}
