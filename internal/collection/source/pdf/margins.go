package pdf

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"compendium/internal/base/text"
)

// frame is the text of a page that runs in one direction.
type frame struct {
	*page
	bounds          box
	runs            []*run
	level, upright  []box
	margin          []string // running heads and page numbers
	pictures        []*block
	doubted         []box // where rules hold only scattered words, as those of a chart do
	turn            turn
	turned          []turnedRun
	isMain, isSlide bool
	isMono          bool // the whole document is typewritten
}

// framesOf sorts a page's pieces by the direction of their text, and takes them from the page.
func framesOf(p *page) (frames []*frame) {
	most, rest := 0, p.pieces
	if byTurn := func(a, b piece) int { return cmp.Compare(a.turn, b.turn) }; !slices.IsSortedFunc(rest, byTurn) {
		slices.SortStableFunc(rest, byTurn)
	}
	for t := range slanted + 1 {
		pieces := rest[:sort.Search(len(rest), func(i int) bool { return rest[i].turn > t })]
		rest = rest[len(pieces):]
		if !p.ocr { // there a tall "I" is most likely a rule
			raiseDropCapitals(pieces)
		}
		f := &frame{page: p, bounds: t.box(p.bounds), runs: runsOf(withoutLeaders(pieces)), turn: t}
		if len(f.runs) == 0 && t > 0 {
			continue
		}
		f.setRules()
		// The direction that holds most of the text comes first.
		if len(pieces) > most && t != slanted {
			most, frames = len(pieces), slices.Insert(frames, 0, f)
		} else {
			frames = append(frames, f)
		}
	}
	for _, f := range frames[1:] {
		if f.turn != slanted && f.turn%2 != frames[0].turn%2 {
			frames[0].noteTurned(f)
		}
	}
	frames[0].isMain, p.pieces = true, nil
	return frames
}

// edgeLines returns the few lines at the top and bottom that a gap parts from the rest of the page.
func (f *frame) edgeLines(bodySize float64) (edges []line) {
	const mostLines = 4
	lines := linesOf(f.runs)
	for range 2 {
		end := 0
		for i := 0; i < min(len(lines), mostLines); i++ {
			l := lines[i]
			if !f.isInMargin(l) {
				// A page that was printed from the web has its number right under its text, wherever that ends.
				if words := l.words(); i == 0 && len(lines) > 1 && l.y0-lines[1].y1 > l.size && isDigits(words[len(words)-1].text) {
					end = 1
				}
				break
			}
			if isLast := i+1 == len(lines); isLast && (i == 0 || !f.isMain || l.size < 0.95*bodySize) || !isLast && -l.meet(lines[i+1].box).height() > 0.8*l.size {
				end = i + 1
			}
		}
		edges, lines = append(edges, lines[:end]...), lines[end:]
		slices.Reverse(lines)
	}
	return edges
}

func (f *frame) isInMargin(l line) bool {
	return min(l.y1-f.bounds.y0, f.bounds.y1-l.y0) <= 0.16*f.bounds.height()
}

var pageNumber = text.Pattern(`(?i)^[-–— ]*(?:page )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:/|of) ?\d+)?[-–— ]*$`)

// keysOf returns what a running head has in common from page to page: its letters, and the difference between its number and the page's.
func (f *frame) keysOf(l line) []string {
	words := l.words()
	height := strconv.Itoa(int(min(l.base-f.bounds.y0, f.bounds.y1-l.base) / 20))
	if !f.isInMargin(l) {
		n, _ := strconv.Atoi(words[len(words)-1].text) // edgeLines has checked it
		return []string{"0 under the text " + strconv.Itoa(n-f.number)}
	}
	var keys []string
	if letters := strings.Join(strings.FieldsFunc(textOf(words), func(r rune) bool { return !unicode.IsLetter(r) }), ""); letters != "" {
		keys = append(keys, letters)
	}
	for _, w := range []word{words[0], words[len(words)-1]} {
		if n, err := strconv.Atoi(w.text); err == nil {
			keys = append(keys, height+" "+strconv.Itoa(n-f.number))
		}
	}
	return slices.Compact(keys)
}

// setMarginsAside takes running heads and page numbers out of the text, since they would stand inside sentences.
func setMarginsAside(frames []*frame, pages int, bodySize float64) {
	setWatermarksAside(frames, bodySize)
	edges, repeats := make([][]line, len(frames)), map[string]int{}
	for i, f := range frames {
		f.dropLineNumbers()
		edges[i] = f.edgeLines(bodySize)
		for _, l := range edges[i] {
			for _, key := range f.keysOf(l) {
				repeats[key]++
			}
		}
	}
	for i, f := range frames {
		for _, l := range edges[i] {
			s := l.text()
			isRepeated := slices.ContainsFunc(f.keysOf(l), func(key string) bool {
				return repeats[key] >= 3 || repeats[key] == 2 && pages <= 5 && !isDigits(key[:1])
			})
			isSentence := strings.HasSuffix(s, ".") && l.size > 0.95*bodySize && !strings.Contains(s, "©")
			if pageNumber().MatchString(s) && f.isInMargin(l) || isRepeated && !isSentence && !unitNote().MatchString(s) && len(l.runs) <= 3 && l.size < 1.3*bodySize && !isCaption(s) && !f.isBetweenRules(l) {
				f.margin = append(f.margin, s)
				f.runs = slices.DeleteFunc(f.runs, func(r *run) bool { return slices.Contains(l.runs, r) })
			}
		}
	}
}

// setWatermarksAside takes out large words that are printed across lines of text, wherever in the document they recur.
func setWatermarksAside(frames []*frame, bodySize float64) {
	type mark struct {
		text string
		size float64
	}
	marks := map[mark]bool{}
	for _, f := range frames {
		for _, r := range f.runs {
			if r.size > 2*bodySize && !f.ocr && r.letters() > 3 && slices.ContainsFunc(f.runs, func(o *run) bool {
				return 2*o.size < r.size && o.meet(r.box).width() > r.size && r.y0 < o.y0 && o.y1 < r.base
			}) {
				marks[mark{textOf(r.words), r.size}] = true
			}
		}
	}
	for _, f := range frames {
		f.runs = slices.DeleteFunc(f.runs, func(r *run) bool {
			isMark := r.size > 2*bodySize && marks[mark{textOf(r.words), r.size}]
			if isMark {
				f.margin = append(f.margin, textOf(r.words))
			}
			return isMark
		})
	}
}

// isBetweenRules matches the header that a long table repeats on each page.
func (f *frame) isBetweenRules(l line) bool {
	ruleAt := func(from, to float64) bool { return slices.ContainsFunc(f.level, box{l.x0, from, l.x1, to}.touches) }
	return len(l.runs) > 1 && ruleAt(l.y0-l.size, l.y0) && ruleAt(l.y1, l.y1+l.size) && f.isMain &&
		slices.ContainsFunc(f.runs, func(r *run) bool { return r.base > l.base && r.base < l.base+2.5*l.size })
}

// dropLineNumbers removes a column of numbers that counts the lines of prose from the margin, or a page number there.
func (f *frame) dropLineNumbers() {
	numbers, others := split(f.runs, func(r *run) bool { return len(r.words) == 1 && isDigits(r.words[0].text) })
	prose, _ := split(others, (*run).isLong)
	if len(numbers) == 0 || len(prose) < 3 || len(prose)*2 < len(others) {
		return
	}
	var lefts, rights []float64
	for _, r := range prose {
		lefts, rights = append(lefts, r.x0), append(rights, r.x1)
	}
	for _, margin := range []box{{f.bounds.x0, f.bounds.y0, slices.Min(lefts), f.bounds.y1}, {slices.Max(rights), f.bounds.y0, f.bounds.x1, f.bounds.y1}} {
		column, _ := split(numbers, func(r *run) bool { return margin.holdsMiddleOf(r.box) })
		lines, steps := linesOf(column), 0
		for i := 1; i < len(lines); i++ {
			a, _ := strconv.Atoi(lines[i-1].text()) // 0 if the line has two numbers
			b, _ := strconv.Atoi(lines[i].text())
			// A list's items are further apart than its numbers say.
			if (b-a == 1 || b-a == 5) && lines[i].base-lines[i-1].base < float64(b-a)*2.7*prose[0].size {
				steps++
			}
		}
		if len(column) == 1 && f.number > 1 && lines[0].text() == strconv.Itoa(f.number) && column[0].y0 < extentOf(prose).y0+3*column[0].size {
			f.margin, f.runs = append(f.margin, lines[0].text()), slices.DeleteFunc(f.runs, func(r *run) bool { return r == column[0] })
		}
		if steps < 2 || steps*10 < (len(lines)-1)*7 {
			continue
		}
		strip := lines[0].union(lines[len(lines)-1].box)
		if !slices.ContainsFunc(f.level, strip.touches) && f.sentencesRunOn(prose) {
			f.runs = slices.DeleteFunc(f.runs, func(r *run) bool { return slices.Contains(column, r) })
		}
	}
}

// sentencesRunOn tells lines of prose from the entries of a list.
func (f *frame) sentencesRunOn(prose []*run) bool {
	return count(prose, func(r *run) bool { return continues(r.words[0].text) })*4 >= len(prose)
}
