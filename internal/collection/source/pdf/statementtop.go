package pdf

import (
	"math"
	"slices"
	"strings"

	"compendium/internal/base/text"
)

// statementTop is what stands above a statement's first amounts.
type statementTop struct {
	names  []entry // of columns
	notes  []entry // of units
	labels []entry // of the first rows
	lines  int
}

// isName reports whether p stands over the amounts rather than over the labels.
func (s *statement) isName(p phrase, size float64) bool {
	return p.x0() > s.left+3*size && (p.x1() > s.columns[0].x0-size && p.middle() > s.columns[0].x0-4*size || s.isUnderlined(p, size))
}

// isUnderlined reports whether a rule right under p runs over amounts, and not over the labels.
func (s *statement) isUnderlined(p phrase, size float64) bool {
	rule := s.ruleUnder(p, p.base+size)
	return rule != nil && rule.x0 > s.left+3*size && rule.x1 > s.columns[0].middleX()
}

// topOf climbs from the body through labels and the names of columns, until it meets a title, prose or a gap.
func (s *statement) topOf(above []entry) (top statementTop) {
	const mostLabels, mostLines = 5, 16
	below, right := s.body[0], s.columns[len(s.columns)-1].x1
	for i := len(above) - 1; i >= max(len(above)-mostLines, 0); i-- {
		e, isNamed := above[i], len(top.names) > 0
		pitch, first := (below.base-e.base)/below.size, e.phrases[0]
		isLabel := !s.isName(first, e.size)
		isProse := isLabel && (e.endOfText() > s.columns[0].x1+e.size || e.isSentence())
		isTitle := len(e.phrases) == 1 && near(e.middleX(), (s.left+right)/2, e.size) && e.x0 < s.columns[0].x0-e.size && !s.isUnderlined(first, e.size)
		switch {
		case pitch > 4, isNamed && pitch > 2.6, e.size > 1.3*below.size, isCaption(e.text()):
			return top
		case e.isUnitNote():
			top.notes = slices.Insert(top.notes, 0, e)
		case !isNamed && isLabel && len(e.phrases) == 2 && unitNote().MatchString(e.phrases[1].text()):
			top.notes = slices.Insert(top.notes, 0, entry{line: e.line, phrases: e.phrases[1:]})
			top.labels = slices.Insert(top.labels, 0, entry{line: e.line, phrases: e.phrases[:1]})
		case isProse, isNamed && isTitle:
			return top
		case s.isName(e.phrases[len(e.phrases)-1], e.size):
			top.names = slices.Insert(top.names, 0, e)
		case !isNamed && len(top.notes) == 0 && len(top.labels) < mostLabels && len(e.phrases) == 1:
			top.labels = slices.Insert(top.labels, 0, e)
		case isNamed && (pitch < 0.9 || pitch < 1.4 && continuesNote(e, below)):
			top.names = slices.Insert(top.names, 0, e) // a line of the labels' own name
		default:
			return top
		}
		below, top.lines = e, top.lines+1
	}
	return top
}

func continuesNote(e, below entry) bool {
	return unitNote().MatchString(e.text() + " " + below.phrases[0].text())
}

// header is one row that names each column by all the lines over it. It reports whether every name found a column.
func (s *statement) header(names []entry) (header row, ok bool) {
	var placed []phrase // from the bottom up
	for _, e := range slices.Backward(names) {
		lower := placed
		for i, p := range e.phrases {
			if s.isName(p, e.size) {
				if p.first, p.last = s.spanOf(e, i, lower); p.first == 0 {
					return header, false
				}
			}
			placed = append(placed, p)
		}
		for _, p := range placed[len(lower):] {
			if p.first > 0 && p.first == p.last {
				s.columns[p.first-1] = s.columns[p.first-1].union(box{x0: p.x0(), x1: p.x1()})
			}
		}
	}
	slices.SortStableFunc(placed, func(a, b phrase) int { return int(math.Round(a.base - b.base)) })
	widenPeriods(placed, len(s.columns))
	for _, p := range placed {
		for x := p.first; x <= p.last; x++ {
			header.add(phrase{words: p.words, first: x, last: x})
		}
	}
	return header, true
}

var period = text.Pattern(`\d|(?i:\bend(?:ed|ing)\b)`)

// widenPeriods extends a date that is set flush right over the columns to its left that would be unclear without it:
// those that have another's name, and those that, like its own, are named by a year.
func widenPeriods(placed []phrase, columns int) {
	isYear := func(s string) bool { return len(s) == 4 && year().MatchString(s) }
	names, hasYear := make([]string, columns+1), make([]bool, columns+1)
	for _, p := range placed {
		for x := p.first; x <= p.last; x++ {
			names[x], hasYear[x] = names[x]+p.text(), hasYear[x] || isYear(p.text())
		}
	}
	for i := range placed {
		p := &placed[i]
		for x := p.first - 1; x > 0 && period().MatchString(p.text()); x-- {
			isUnclear := count(names[1:], func(name string) bool { return name == names[x] }) > 1 || isYear(names[x]) && hasYear[p.last] && !isYear(p.text())
			if !isUnclear || slices.ContainsFunc(placed, func(o phrase) bool { return o.base == p.base && o.first <= x && x <= o.last }) {
				break
			}
			p.first = x
		}
	}
}

// spanOf returns the columns that phrase i of e names, or 0. Lower are the names on the lines below.
func (s *statement) spanOf(e entry, i int, lower []phrase) (first, last int) {
	p := e.phrases[i]
	next := s.body[0].base // the baseline of the nearest text below p
	for _, o := range lower {
		if o.x0() < p.x1()+3*e.size && p.x0()-3*e.size < o.x1() {
			next = min(next, o.base)
		}
	}
	if rule := s.ruleUnder(p, min(next-e.size/2, p.base+2*e.size)); rule != nil && rule.x0 > s.left+e.size && rule.width() > p.x1()-p.x0()+2 {
		sharing, _ := split(e.phrases, func(o phrase) bool { return rule.x0 < o.middle() && o.middle() < rule.x1 })
		if first, last = s.columnsWhere(func(c box) bool { return rule.x0 < c.middleX() && c.middleX() < rule.x1 && isNearest(p, sharing, c) }); first > 0 {
			if len(sharing) > 1 {
				return s.centredSpan(p, first, last, e.size)
			}
			// A rule may be drawn in a piece for each column, with the name over only the middle ones.
			free := s.withFreePieces(*rule, e)
			from, to := s.columnsWhere(func(c box) bool { return free.x0 < c.middleX() && c.middleX() < free.x1 })
			if from, to = s.centredSpan(p, from, to, e.size); len(lower) > 0 && from > 0 && from <= first && last <= to {
				return from, to
			}
			return first, last
		}
	}
	under, _ := split(lower, func(o phrase) bool { return o.base == next && o.x0() < p.x1() && p.x0() < o.x1() })
	if len(under) == 1 && under[0].first > 0 && s.ruleUnder(p, next-e.size/2) == nil && (near(under[0].middle(), p.middle(), e.size/2) || near(under[0].x1(), p.x1(), e.size/2)) {
		return under[0].first, under[0].last // an earlier line of the same name
	}
	first, last = s.columnsUnder(p)
	if len(under) == 0 && first > 0 && first == last && (near(s.columns[first-1].x1, p.x1(), e.size) || near(s.columns[first-1].middleX(), p.middle(), e.size)) {
		return first, last
	}
	names, _ := split(e.phrases, func(o phrase) bool { return s.isName(o, e.size) })
	first, last = s.columnsWhere(func(c box) bool { return isNearest(p, names, c) })
	return s.centredSpan(p, first, last, e.size)
}

// withFreePieces extends a rule over the pieces beside it that no name of e stands on.
func (s *statement) withFreePieces(rule box, e entry) box {
	free, _ := split(s.rules, func(piece box) bool {
		return near(piece.y0, rule.y0, 1.2) && !slices.ContainsFunc(e.phrases, func(p phrase) bool {
			return piece.x0 < p.x1() && p.x0() < piece.x1 && (p.middle() < rule.x0 || p.middle() > rule.x1)
		})
	})
	for _, joined := range joinRules(free, e.size) {
		if joined.x0 <= rule.x0 && rule.x1 <= joined.x1 {
			return joined
		}
	}
	return rule
}

func isNearest(p phrase, names []phrase, column box) bool {
	return !slices.ContainsFunc(names, func(o phrase) bool {
		return math.Abs(o.middle()-column.middleX()) < math.Abs(p.middle()-column.middleX())
	})
}

func (s *statement) columnsUnder(p phrase) (first, last int) {
	return s.columnsWhere(func(c box) bool { return c.x0 < p.x1() && p.x0() < c.x1 })
}

// centredSpan returns the most columns between from and to that a name is centred over, or else those that it touches.
func (s *statement) centredSpan(p phrase, from, to int, size float64) (first, last int) {
	first, last = s.columnsUnder(p)
	for width := to - from; width >= last-first && from > 0; width-- {
		for x := from; x+width <= to; x++ {
			if near((s.columns[x-1].x0+s.columns[x+width-1].x1)/2, p.middle(), 2*size) {
				return x, x + width
			}
		}
	}
	if from > 0 && from == to {
		return from, to
	}
	return first, last
}

func (s *statement) columnsWhere(matches func(box) bool) (first, last int) {
	for i, c := range s.columns {
		if matches(c) {
			if last = i + 1; first == 0 {
				first = last
			}
		}
	}
	return first, last
}

// captionStatements gives each statement the title, the units and the sentence that lead into it, since a quoted row comes with its caption.
func captionStatements(blocks []*block) (kept []*block) {
	var leadIn []string // of the table before, if nothing has come since
	for _, b := range blocks {
		if b.kind != grid {
			kept, leadIn = append(kept, b), nil
			continue
		}
		for isOpen := !b.table.standsApart; isOpen && len(kept) > 0 && !isCaption(strings.Join(b.table.caption, " ")); {
			above := kept[len(kept)-1]
			if above.page != b.page || above.kind != prose && above.kind != heading {
				break
			}
			s := strings.Join(above.lines, " ")
			var taken []string
			switch isOpen = unitNote().MatchString(s); {
			case !isOpen && !b.table.isStatement:
			case above.kind == heading && !isOpen:
				taken = above.lines
			case isOpen, !endsSentence(s) && text.CountWords(s) <= 40 && (above.bold || slices.ContainsFunc(above.lines, unitNote().MatchString)):
				taken, above.lines = above.lines, nil
			case strings.HasSuffix(s, ":") || namesUnit().MatchString(above.last()):
				above.lines, taken = cutLastSentence(above.lines)
				leadIn = taken
			}
			if b.table.caption = slices.Concat(taken, b.table.caption); len(above.lines) == 0 {
				b.opensZone, kept = above.opensZone, kept[:len(kept)-1]
			}
		}
		if b.table.caption == nil && leadIn != nil && b.table.columns == kept[len(kept)-1].table.columns {
			b.table.caption = leadIn
		}
		kept = append(kept, b)
	}
	return kept
}

var (
	namesUnit   = text.Pattern(`(?i)in (?:million|thousand|billion)s[^.]*\)[.:]?$`)
	sentenceEnd = text.Pattern(`[\p{Ll}\d)]{2}\. (?:\p{Lu}|$)`)
)

func cutLastSentence(lines []string) (before, sentence []string) {
	for i, l := range slices.Backward(lines) {
		if i < len(lines)-1 {
			l += " "
		}
		if ends := sentenceEnd().FindAllStringIndex(l, -1); ends != nil {
			at := strings.LastIndex(l[:ends[len(ends)-1][1]], ". ") + 1
			before, sentence = slices.Concat(lines[:i], []string{l[:at]}), lines[i+1:]
			if rest := strings.TrimSpace(l[at:]); rest != "" {
				sentence = slices.Concat([]string{rest}, sentence)
			}
			return before, sentence
		}
	}
	return nil, lines
}
