package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

type kind uint8

const (
	prose kind = iota
	heading
	listing
	caption
	grid
	margin
	picture
)

// block is a paragraph, or anything else that stands in the flow of a document.
type block struct {
	box
	// A picture has these, and its caption as its lines.
	shown  content.Box
	labels []string
	kind   kind
	page   int
	ocr    bool
	// onSlide marks a block that does not go on from an earlier page, and whose only heading is its slide's title.
	onSlide bool
	lines   []string
	turns   map[int]int // the pages that start at some of the lines
	table   *table
	size    float64
	level   int // of a heading
	bold    bool
	// full reports that the last line reaches the margin, and indented that the first starts inside it.
	full, indented bool
	// opensZone marks the first block of a column, and floats one that is no part of the running text.
	opensZone, floats bool
}

func (b *block) first() string { return b.lines[0] }
func (b *block) last() string  { return b.lines[len(b.lines)-1] }

var (
	marker        = text.Pattern(`^(?:[•◦▪▫■□●○‣⁃∙·*–—\x{fffd}✓-]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|\d\d?(?:\.\d\d?)+\.?|\x01.*\x03)$`)
	bullet        = text.Pattern(`^(?:[•◦▪▫■□●○‣⁃∙] ?|[·*–\x{fffd}-] )`)
	sectionNumber = text.Pattern(`^\d\d?(?:\.\d\d?)*\.? +\p{Lu}`)
	noteMarks     = text.Pattern(`(?:\x01[^\x03]*\x03|\[[\d,–-]+\])$`)
)

// isMarker matches a bullet, or the number of an item or a note.
func isMarker(s string) bool { return len(s) < 12 && marker().MatchString(s) }

func endsSentence(s string) bool {
	if strings.HasSuffix(s, level) || strings.HasSuffix(s, "]") {
		s = noteMarks().ReplaceAllString(s, "")
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s, `"”’) `))
	return strings.ContainsRune(".!?:。！？؟", last)
}

// blocksOf returns a frame's paragraphs and tables in reading order.
func (f *frame) blocksOf(body bodyType) (blocks []*block) {
	blocks = f.takeTitle()
	if f.isMono = body.mono; f.turn != slanted {
		f.takeStatements()
		f.takeRuledTables()
	}
	for _, zone := range zonesOf(f.runs, 0) {
		start := len(blocks)
		blocks = append(blocks, f.zoneBlocks(linesOf(zone), body)...)
		blocks[start].opensZone = true
	}
	if blocks = f.withPictureMarks(blocks, body); f.unread && f.isMain {
		blocks = append(blocks, &block{lines: []string{unknown}, floats: true})
	}
	for i := 0; f.isMain && i < len(f.stamps); i++ {
		stamp := text.Squeeze(cmp.Or(f.stamps[i].text, f.stamps[i].name, unknown))
		blocks = slices.Insert(blocks, i, &block{lines: []string{"Stamp: " + stamp}, floats: true})
	}
	for _, s := range f.margin {
		blocks = append(blocks, &block{kind: margin, lines: []string{s}})
	}
	for _, b := range blocks {
		if b.page, b.ocr, b.onSlide, b.floats = f.number, f.ocr, f.isSlide, b.floats || !f.isMain; f.turn == slanted {
			b.kind = margin // a watermark
		}
	}
	return blocks
}

func (f *frame) zoneBlocks(lines []line, body bodyType) (blocks []*block) {
	start := 0
	flush := func(end int) {
		blocks = append(blocks, paragraphsOf(lines[start:end], body)...)
	}
	for i := 0; i < len(lines); i++ {
		t, taken := lines[i].runs[0].table, 1
		if t == nil && f.turn != slanted && !liesIn(f.doubted, lines[i].box) && (body.mono || !lines[i].isMono()) {
			t, taken = f.unruledTable(lines[i:])
		}
		if t == nil {
			continue
		}
		flush(i)
		if last := len(blocks) - 1; t.caption == nil && last >= 0 && blocks[last].kind == caption && content.IsTableCaption(blocks[last].first()) {
			t.caption, blocks = blocks[last].lines, blocks[:last]
		}
		blocks, start = append(blocks, &block{box: lines[i].box, kind: grid, table: t}), i+taken
		i = start - 1
	}
	flush(len(lines))
	return blocks
}

func (l line) isMono() bool { return l.all(func(r *run) bool { return r.mono }) }
func (l line) isBold() bool { return l.all(func(r *run) bool { return r.bold }) }

// bodyType is how most of a document's text is set.
type bodyType struct {
	size, pitch float64
	mono, bold  bool
}

func bodyTypeOf(frames []*frame) (body bodyType) {
	bySize, total, mono, bold := map[float64]int{}, 0, 0, 0
	var pitches []float64
	for _, f := range frames {
		for _, r := range f.runs {
			letters, size := r.letters(), math.Round(r.size*5)/5
			if !r.isLong() {
				letters = 1 // the cells of tables must not outvote prose
			}
			if bySize[size] += letters; bySize[size] > bySize[body.size] {
				body.size = size
			}
			if total += letters; r.mono {
				mono += letters
			} else if r.bold {
				bold += letters
			}
		}
	}
	for _, f := range frames {
		for i := 1; i < len(f.runs); i++ {
			a, b := f.runs[i-1], f.runs[i]
			if pitch := b.base - a.base; a.isLong() && near(a.size, body.size, 0.3) && continues(b.words[0].text) && pitch > 0.8*b.size && pitch < 3*b.size {
				pitches = append(pitches, pitch)
			}
		}
	}
	body.pitch, body.mono, body.bold = max(median(pitches), 1.2*body.size), mono*10 > total*8, bold*2 > total
	return body
}

// paragraphsOf parts lines where a paragraph, an item, a heading or a listing ends.
func paragraphsOf(lines []line, body bodyType) (blocks []*block) {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text()
	}
	isCode := func(i int) bool { return !body.mono && lines[i].isMono() }
	for start, i := 0, 1; i <= len(lines); i++ {
		if i < len(lines) && (isCode(i) && isCode(start) || !breaks(lines, texts, start, i, body) && (!isCode(start) || continues(texts[i]))) {
			continue
		}
		b := &block{box: lines[start].box, lines: texts[start:i:i], size: lines[(start+i)/2].size, bold: !body.bold && count(lines[start:i], line.isBold) == i-start}
		left, right := marginsAt(lines, i-1)
		b.full = right-lines[i-1].x1 < 2.5*b.size && right-left > 11*b.size
		if start+1 < len(lines) {
			b.indented = lines[start].x0-lines[start+1].x0 > 0.6*b.size
		}
		switch {
		case count(lines[start:i], line.isMono) == i-start && isCode(start):
			b.kind, b.lines = listing, listingOf(lines[start:i])
		case isCaption(strings.Join(b.lines[:min(len(b.lines), 2)], " ")) && (start > 0 || !b.full || len(b.lines) > 1):
			b.kind = caption
		}
		blocks, start = append(blocks, b), i
	}
	return blocks
}

// marginsAt is the width that the lines of one size around line i are set to.
func marginsAt(lines []line, i int) (left, right float64) {
	const reach = 4
	left, right = lines[i].x0, lines[i].x1
	for _, l := range lines[max(i-reach, 0):min(i+reach+1, len(lines))] {
		if near(l.size, lines[i].size, 0.2*l.size) {
			left, right = min(left, l.x0), max(right, l.x1)
		}
	}
	return left, right
}

// breaks reports whether line i starts a new block after the one that began at start.
func breaks(lines []line, texts []string, start, i int, body bodyType) bool {
	above, l, s := lines[i-1], lines[i], texts[i]
	pitch, usual := l.base-above.base, max(body.pitch/body.size, 1.3)*l.size
	if i-start > 1 {
		usual = max(above.base-lines[i-2].base, l.size)
	}
	ended, goesOn := endsSentence(texts[i-1]), continues(s)
	left, right := marginsAt(lines, i-1)
	firstWord := l.runs[0].words[0]
	room := right - above.x1
	if startsLeftwards(s) {
		room, firstWord = above.x0-left, l.runs[0].words[len(l.runs[0].words)-1]
	}
	stopsShort := room > min(firstWord.x1-firstWord.x0, 12*l.size)+1.2*l.size
	isCentred := near(above.middleX(), l.middleX(), 1) && !near(above.x0, l.x0, 1)
	switch {
	case !near(l.size, above.size, 0.1*above.size) && !(goesOn && !ended && near(l.size, above.size, 0.25*above.size)), pitch > 1.9*usual,
		pitch > 1.22*usual && l.isMono() != above.isMono():
		return true
	case bullet().MatchString(s) && (ended || stopsShort || s[0] > '~' && !strings.HasPrefix(s, "–") && !strings.HasPrefix(s, unknown) || bullet().MatchString(texts[start])):
		return true
	case goesOn && !ended && hasCase(s):
		return pitch > 1.3*usual && stopsShort || above.width() < 0.4*(right-left) && !isCentred && above.isBold() != l.isBold()
	case pitch > 1.22*usual, above.isBold() != l.isBold() && (ended || stopsShort || above.isBold() && i-start < 3 && !isCaption(texts[start])):
		return true
	case isMarker(firstWord.text) && (ended || l.x0 < above.x0-0.5*l.size) && firstWord.text[0] != raise[0]:
		return true
	case ended && l.x0 > above.x0+0.6*l.size && (i-start > 1 || i+1 < len(lines) && lines[i+1].x0 < l.x0-0.6*l.size):
		return true
	}
	isLongHeading := l.isBold() && above.isBold() && !sectionNumber().MatchString(s)
	return stopsShort && (ended || !isCentred && !isLongHeading && (room > (right-left)/5 || text.CountWords(texts[i-1]) < 4))
}

// listingOf keeps the indentation and alignment of code.
func listingOf(lines []line) (texts []string) {
	left := lines[0].x0
	for _, l := range lines {
		left = min(left, l.x0)
	}
	for i, l := range lines {
		if i > 0 && l.base-lines[i-1].base > 1.9*l.size {
			texts = append(texts, "")
		}
		var s strings.Builder
		x := left
		for n, w := range l.words() {
			letter := max((w.x1-w.x0)/float64(utf8.RuneCountInString(w.text)), 0.4*l.size)
			s.WriteString(strings.Repeat(" ", min(max(int(math.Round((w.x0-x)/letter)), min(n, 1)), 80)) + w.text)
			x = w.x1
		}
		texts = append(texts, s.String())
	}
	return texts
}
