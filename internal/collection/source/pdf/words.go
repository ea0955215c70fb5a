package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"compendium/internal/collection/source/content"
)

// maxPageCharacters is many times what the smallest type puts on a page.
const maxPageCharacters = 500_000

// piece is characters of one style with no space between them. Its place is in the frame of its turn.
type piece struct {
	text               string
	x0, x1, base, size float64
	turn               turn
	bold, mono         bool
	spaced             bool // white space comes before it
}

func (p piece) box() box { return box{p.x0, p.base - 0.75*p.size, p.x1, p.base + 0.2*p.size} }

// style is what the characters of one text object share.
type style struct {
	font
	fontID    handle
	object    handle
	order     int // of the object, among all that is painted
	size      float64
	turn      turn
	colour    colour
	hasColour bool
	invisible bool
}

// textPage reads one page's characters. It asks PDFium for the ends of each word
// only, and for each character just where a word has digits, is partly hidden or runs leftwards.
type textPage struct {
	*document
	drawn      *drawing
	id         handle
	characters []rune
	style      style
	pieces     []piece
	unseen     []piece // drawn invisibly, as the recognised text of a scan is
	spaced     bool
	buried     int // pieces that a picture of the page is painted over
	covered    []covered
	solids     map[int]box
	strip      strip
}

// words gives p its pieces.
func (d *document) words(id handle, drawn *drawing, p *page) error {
	t := textPage{document: d, drawn: drawn, id: d.call("FPDFText_LoadPage", id), solids: map[int]box{}, pieces: d.pieceRoom[:0]}
	defer func() { d.call("FPDFText_ClosePage", t.id) }()
	total := d.count("FPDFText_CountChars", t.id)
	if total > maxPageCharacters {
		return content.Unreadable("PDF with more than %d characters on a page", maxPageCharacters)
	}
	// PDFium orders the parts of a line from left to right as the page is shown, so text that is upside down is turned for it.
	if t.readCharacters(total); t.mostlyRuns((p.rotation + 2) % 4) {
		d.call("FPDFText_ClosePage", t.id)
		d.call("FPDFPage_SetRotation", id, handle(p.rotation+2)%4)
		t.id = d.call("FPDFText_LoadPage", id)
		d.call("FPDFPage_SetRotation", id, handle(p.rotation))
		t.readCharacters(d.count("FPDFText_CountChars", t.id))
	}
	for start := 0; start < len(t.characters) && d.err == nil; {
		if unicode.IsSpace(t.characters[start]) {
			start, t.spaced = start+1, true
			continue
		}
		end := start + 1
		for end < len(t.characters) && !unicode.IsSpace(t.characters[end]) && t.characters[end-1] != lineEndHyphen {
			end++
		}
		t.word(start, end)
		start = end
	}
	if d.pieceRoom = t.pieces; drawn.isScan() && len(t.unseen) > len(t.pieces) {
		p.pieces, p.ocr = slices.Concat(t.pieces, t.unseen), true
		return nil
	}
	// A scan's recognised text may lie under its picture.
	if p.ocr = drawn.isScan() && t.buried > len(t.pieces)/2; !p.ocr {
		t.loseCovered(id)
	}
	// A scan that has lost its picture still has its hidden words, and must not pass for an empty page.
	shown, _ := lettersOf(t.pieces)
	p.pieces, p.unread = withPictures(t.pieces, drawn), count(t.characters, unicode.IsLetter) > 10*shown+100
	return nil
}

// mostlyRuns reports whether most of a sample of the characters run in one direction.
func (t *textPage) mostlyRuns(direction turn) bool {
	lead := 0
	for i := 0; i < len(t.characters); i += 1 + len(t.characters)/20 {
		if !unicode.IsSpace(t.characters[i]) { // those that PDFium adds have no direction
			t.run(t.frequent.matrix, t.id, handle(i), t.out)
			lead += map[bool]int{true: 1, false: -1}[t.results().matrix().turn() == direction]
		}
	}
	return lead > 0
}

// lineEndHyphen is what PDFium makes of a hyphen at the end of a line.
const lineEndHyphen = 0xfffe

func (t *textPage) readCharacters(total int) {
	t.characters = make([]rune, 0, total)
	buffer := t.allocate(2*total + 2)
	defer t.call("free", buffer)
	// The text in one piece leaves out unknown characters, and is then of no use as an index.
	if t.count("FPDFText_GetText", t.id, 0, handle(total), buffer) == total+1 {
		for _, unit := range t.units(buffer, total) {
			t.characters = append(t.characters, rune(unit))
		}
		return
	}
	for i := range handle(total) {
		r := rune(t.call("FPDFText_GetUnicode", t.id, i))
		if r == 2 && t.call("FPDFText_IsHyphen", t.id, i) == 1 {
			r = lineEndHyphen
		}
		t.characters = append(t.characters, r)
	}
}

func (t *textPage) objectAt(i int) handle { return t.run(t.frequent.textObject, t.id, handle(i)) }

// word cuts the characters from start up to end where their text object changes.
func (t *textPage) word(start, end int) {
	if slices.ContainsFunc(t.characters[start:end], runsLeftwards) {
		t.glyphs(start, end, true)
		return
	}
	last := t.objectAt(end - 1)
	object := last // of the character at start
	if last != t.style.object && end > start+1 {
		object = t.objectAt(start)
	}
	for start < end {
		t.setStyle(object, start)
		stop := end
		if object != last {
			for stop = start + 1; stop < end; stop++ {
				if object = t.objectAt(stop); object != t.style.object {
					break
				}
			}
		}
		if p := t.piece(start, stop); stop > start+1 && (p.mayHaveGap(stop-start) || t.isMarked(p)) {
			t.glyphs(start, stop, false)
		} else {
			t.add(p)
		}
		start = stop
	}
}

// mayHaveGap reports whether each character must be placed by itself. A page can part two cells by the spacing
// of letters alone, and 6 and 1 must not become 61.
func (p piece) mayHaveGap(characters int) bool {
	widest := 0.75
	if len(p.text) >= 3*characters {
		widest = 1.1 // the square characters of East Asia
	}
	return p.x1-p.x0 > widest*p.size*float64(characters) || strings.ContainsAny(p.text, "0123456789")
}

// glyphs adds each glyph by itself. One glyph can stand for several characters.
func (t *textPage) glyphs(start, end int, leftwards bool) {
	var glyphs []piece
	for i := start; i < end; i++ {
		if leftwards {
			t.setStyle(t.objectAt(i), i)
		}
		p := t.piece(i, i+1)
		if last := len(glyphs) - 1; last >= 0 && glyphs[last].x0 == p.x0 && glyphs[last].base == p.base && glyphs[last].x1 == p.x1 {
			if runsLeftwards(t.characters[i]) {
				glyphs[last].text = p.text + glyphs[last].text // PDFium reverses them with the rest of the word
			} else {
				glyphs[last].text += p.text
			}
		} else {
			glyphs = append(glyphs, p)
		}
	}
	for _, p := range glyphs {
		t.add(p)
	}
}

func (t *textPage) setStyle(object handle, at int) {
	if object == t.style.object {
		return
	}
	const fill, invisible, clipOnly = 0, 3, 7
	t.run(t.frequent.matrix, t.id, handle(at), t.out)
	m, mode := t.results().matrix(), t.run(t.frequent.renderMode, object)
	t.run(t.frequent.fontSize, object, t.out)
	size := t.results().single(0)
	if size < 0 {
		m.a, m.b = -m.a, -m.b
	}
	s := &t.style
	// The height of the letters is across their line, however they lean.
	s.object, s.order, s.turn, s.size = object, t.orders[object], m.turn(), math.Abs(size*(m.a*m.d-m.b*m.c))/max(math.Hypot(m.a, m.b), 1e-9)
	if id := t.run(t.frequent.font, object); id != s.fontID {
		s.font, s.fontID = t.font(id), id
	}
	shade, alpha, known := t.colour(t.frequent.fillColour, object)
	s.colour, s.hasColour = shade, known && mode == fill
	s.invisible = mode == invisible || mode == clipOnly || s.hasColour && alpha < 8
}

func (t *textPage) piece(start, end int) piece {
	s := &t.style
	p := piece{text: s.spell(t.characters[start:end]), size: s.size, turn: s.turn, bold: s.bold, mono: s.mono}
	t.run(t.frequent.origin, t.id, handle(start), t.out, t.out+8)
	origin := t.results()
	p.x0, p.base = s.turn.point(origin.double(0), origin.double(1))
	t.run(t.frequent.looseBox, t.id, handle(end-1), t.out)
	last := s.turn.box(t.results().box())
	p.x1 = max(last.x1, p.x0)
	if p.size < 2 && last.width() > 2*p.size { // a Type 3 font can have a scale of its own
		p.size = max(last.height()*1.3, 2*(p.x1-p.x0)/float64(end-start))
	}
	return p
}

func runsLeftwards(r rune) bool {
	return r >= 0x590 && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana) && !unicode.IsDigit(r)
}

// add keeps a piece if it is seen.
func (t *textPage) add(p piece) {
	p.spaced, t.spaced = t.spaced, false
	if t.drawn.isFlattened && t.style.order >= t.drawn.overlay && !t.style.invisible && t.drawn.takeStamped(p) {
		return
	}
	switch verdict := t.judge(p); {
	case t.style.invisible:
		if verdict == blackedOut {
			p.text = unknown
		}
		t.unseen = append(t.unseen, p)
	case verdict == hidden:
		// An empty piece keeps the words on either side in one line.
		p.text = ""
		t.pieces = append(t.pieces, p)
	case verdict == blackedOut:
		p.text = unknown
		fallthrough
	default:
		t.pieces = append(t.pieces, p)
	}
}
