package pdf

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"compendium/internal/base/cores"
	"compendium/internal/base/text"
	"compendium/internal/collection/source/content"
)

// assemble lays out each page, and joins what runs on from one column or page to the next.
func assemble(ctx context.Context, c *content.Content, declared properties, pages [][]*frame) error {
	frames := slices.Concat(pages...)
	body := bodyTypeOf(frames)
	setMarginsAside(frames, len(pages), body.size)
	findSlides(pages, body)
	checkPageLabels(pages)
	dropOrnaments(pages)
	// A page's frames go in turn, since a table in the first may take the words of the others.
	laidOut, err := cores.Map(0, pages, func(frames []*frame) (blocks []*block, _ error) {
		frames[0].takePictures(frames, body)
		for _, f := range frames {
			blocks, f.runs = append(blocks, f.blocksOf(body)...), nil
		}
		return blocks, ctx.Err()
	})
	if err != nil {
		return err
	}
	blocks := slices.Concat(laidOut...)
	w := writer{root: c.Root, spelling: spellingOf(blocks), pages: pages}
	blocks = findLabels(c, declared, blocks, body, pages)
	markHeadings(blocks, body)
	for _, b := range joinParagraphs(joinTables(captionStatements(blocks)), body) {
		if w.block(b); b.page == 1 && c.DOI == "" && b.kind != grid {
			c.Declare("doi", ownDOI().FindString(strings.Join(b.lines, "\n")))
		}
	}
	if title := content.First(c.Root, atom.H1); title != nil {
		content.SpellOut(title)
		c.Declare("title", content.TextOf(title))
	}
	if w.comments(); w.cells > content.MaxItems || len(blocks) > content.MaxItems {
		return content.TooMany(content.MaxItems, "paragraphs or cells")
	}
	return nil
}

// ownDOI matches a DOI at the start of a line. One further along may be a reference's.
var ownDOI = text.Pattern(`(?im)^(?:doi:? ?|https?://(?:dx\.)?doi\.org/)\S+`)

func bare(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}

// markHeadings finds the short blocks that stand out from the text that they lead.
func markHeadings(blocks []*block, body bodyType) {
	leads := false  // the next block is one that a heading could stand over
	nearly := false // the one after it is
	// A numbered line that ends in a stop, or any that stands over another short one, is a heading only if it has the type of one.
	var doubtful []*block
	types := map[face]bool{}
	for _, b := range slices.Backward(blocks) {
		if b.kind != prose || b.floats || b.onSlide {
			leads = leads || b.kind == grid || b.kind == listing
			continue
		}
		if s := strings.Join(b.lines, " "); (leads || nearly && b.page > 1 && b.size > 1.25*body.size) && b.standsOut(body) && readsAsHeading(s) {
			b.kind, leads, types[b.face()] = heading, true, true
		} else {
			name, hasStop := strings.CutSuffix(s, ".")
			if (nearly || leads) && b.standsOut(body) && (hasStop && numberedName().MatchString(s) || !hasStop && b.page > 1) && readsAsHeading(name) {
				doubtful = append(doubtful, b)
			}
			leads, nearly = text.CountWords(s) > 7 || endsSentence(s) || bullet().MatchString(s), leads
		}
	}
	for _, b := range doubtful {
		if types[b.face()] {
			b.kind = heading
		}
	}
	ranks := ranksOf(blocks)
	for _, b := range blocks {
		if b.kind != heading || b.level > 0 {
			continue
		}
		if number, _, _ := strings.Cut(sectionNumber().FindString(b.first()), " "); number != "" {
			b.level = 2 + strings.Count(strings.TrimSuffix(number, "."), ".")
		} else {
			b.level = min(2+count(ranks, func(rank float64) bool { return rank > b.rank() }), 6)
		}
	}
}

// numberedName matches the start of such as "Item 6. Selected Data".
var numberedName = text.Pattern(`^(?:\pL+ )?(?:\d[\d.]*\p{Lu}?|\p{Lu})\. \p{Lu}`)

// face is the type that a block is set in.
type face struct {
	size float64
	bold bool
}

func (b *block) face() face { return face{math.Round(b.size * 10), b.bold} }

// rank orders headings by their size, and within a size puts capitals first.
func (b *block) rank() float64 {
	if s := b.first(); s == strings.ToUpper(s) && len(s) > 8 {
		return math.Round(b.size) + 0.5
	}
	return math.Round(b.size)
}

// ranksOf returns the ranks of heading that each get a level. The cover of a long document is left out, or its lines would head all the rest.
func ranksOf(blocks []*block) (ranks []float64) {
	const shortDocument = 3 // pages
	for _, b := range blocks {
		if b.kind == heading && b.level == 0 && (b.page > 1 || blocks[len(blocks)-1].page <= shortDocument) {
			ranks = append(ranks, b.rank())
		}
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// standsOut is true of a few lines that are larger or bolder than the text, and of a short line with a section's number.
func (b *block) standsOut(body bodyType) bool {
	if b.size > 1.12*body.size || b.size > 1.08*body.size && b.page > 1 && len(b.lines) == 1 && !b.full || b.bold && b.size > 0.85*body.size {
		return len(b.lines)-count(b.lines, unitNote().MatchString) <= 3
	}
	s := b.first()
	return len(b.lines) == 1 && !b.full && b.size > 0.95*body.size && sectionNumber().MatchString(s) &&
		text.CountWords(s) <= 10 && !strings.Contains(s, ",") && !isDigits(s[len(s)-1:])
}

func readsAsHeading(s string) bool {
	isFragment := continues(s) && hasCase(s) || strings.ContainsAny(s[len(s)-1:], ".,;")
	return !isFragment && text.CountWords(s) <= 25 && len(bare(s)) > 2 && !isNumeric(s) && count(strings.Fields(s), isAmount)*3 <= len(strings.Fields(s))*2 && !unitNote().MatchString(s) && !bullet().MatchString(s)
}

// hasCase reports whether s starts in a script that has capitals.
func hasCase(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(first) || unicode.IsUpper(first)
}

// maxInterruption is how many pages of tables and figures a sentence is followed across.
const maxInterruption = 5

// joinParagraphs makes whole a sentence that a column, a page, a figure or a footnote interrupts. What interrupts it then follows it.
func joinParagraphs(blocks []*block, body bodyType) (joined []*block) {
	for i, b := range blocks {
		if b == nil {
			continue
		}
		joined = append(joined, b)
		for at, page := i, b.page; b.kind == prose && !b.floats && (b.full || len(b.lines) > 1 || text.CountWords(b.last()) > 5); {
			if at = restOf(b, blocks, at, page, body); at < 0 {
				break
			}
			rest := blocks[at]
			if rest.page != page {
				if page = rest.page; b.turns == nil {
					b.turns = map[int]int{}
				}
				b.turns[len(b.lines)] = page
			}
			b.lines, b.full, b.ocr, blocks[at] = append(b.lines, rest.lines...), rest.full, b.ocr || rest.ocr, nil
		}
	}
	return joined
}

// restOf returns the block after position at that goes on with b, or -1.
func restOf(b *block, blocks []*block, at, page int, body bodyType) int {
	isOpen, interrupted := !endsSentence(b.last()), false
	for i := at + 1; i < min(len(blocks), at+400); i++ {
		next := blocks[i]
		if next == nil {
			continue
		}
		interrupted = interrupted || next.opensZone || next.kind == grid || next.kind == caption
		isBody := near(b.size, body.size, 0.06*body.size)
		switch {
		case next.page > page+maxInterruption, next.page > page && next.onSlide, !isBody && next.page > page+1, next.kind == heading && next.size >= b.size*0.95 && !isOpen, next.kind == listing:
			return -1
		case next.kind != prose || next.floats:
			interrupted = true
		case !near(next.size, b.size, 0.04*b.size):
			if interrupted = true; !isBody && next.size > b.size {
				return -1
			}
		case isOpen && b.full && interrupted && len(next.lines) == 1 && !next.full && !endsSentence(next.first()):
			// It is a label of a figure.
		case isOpen && isPageNumber(blocks, i):
			interrupted = true
		case continues(next.first()) && !isMarker(strings.Fields(next.first())[0]):
			if isOpen && (hasCase(next.first()) || b.full) && (interrupted || b.full) || b.full && interrupted && hasCase(next.first()) {
				return i
			}
			return -1
		case isOpen && b.full && interrupted && !next.indented && !bullet().MatchString(next.first()) && !slices.ContainsFunc(blocks[at+1:i], isHeading):
			return i
		case next.page > page && b.breaksOff() && !isMarker(strings.Fields(next.first())[0]) && !slices.ContainsFunc(blocks[at+1:i], isHeading):
			return i
		default:
			return -1
		}
	}
	return -1
}

// breaksOff is true of a paragraph that ends in a word and no stop, however short its last line. An item or a title may end so.
func (b *block) breaksOff() bool {
	s := b.last()
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s, ","))
	word := s[strings.LastIndexByte(s, ' ')+1:]
	return unicode.IsLetter(last) && (len(b.lines) > 1 && !b.bold && !bullet().MatchString(b.first()) || continues(word) && text.IsStopWord(word))
}

// isPageNumber is true of a few words with a number that open or end a page, and were not seen to be in its margin.
func isPageNumber(blocks []*block, i int) bool {
	b := blocks[i]
	isEdge := func(at int) bool {
		return at < 0 || at == len(blocks) || blocks[at] != nil && (blocks[at].page != b.page || blocks[at].kind == margin)
	}
	return len(b.lines) == 1 && (isEdge(i-1) && pageNumber().MatchString(strings.TrimSuffix(b.first(), ".")) ||
		isEdge(i+1) && text.CountWords(b.first()) <= 4 && strings.ContainsAny(b.first(), "0123456789") && !continues(b.first()))
}

func isHeading(b *block) bool { return b != nil && b.kind == heading }

var continued = text.Pattern(`(?i)\bcont(?:inued|inuation|'?d|\.)|fortsetzung|suite`)

// joinTables appends to a table the part of it that opens the next column or page.
func joinTables(blocks []*block) (joined []*block) {
	var open *table
	for _, b := range blocks {
		switch {
		case b.kind == grid && open != nil && b.opensZone && !b.onSlide && b.table.continues(open):
			rows := b.table.rows
			for i := 0; i < open.headers && len(rows) > 0 && rows[0].key() == open.rows[i].key(); i++ {
				rows = rows[1:]
			}
			open.rows = append(open.rows, rows...)
			continue
		case b.kind == grid:
			open = b.table
		case b.kind != margin && !b.floats && (len(b.lines) > 1 || !continued().MatchString(b.first())):
			open = nil
		}
		joined = append(joined, b)
	}
	return joined
}

func (r row) key() (s string) {
	for _, c := range r.cells {
		s += bare(strings.Join(c.lines, "")) + "|"
	}
	return s
}

func (t *table) continues(earlier *table) bool {
	caption := strings.Join(t.caption, " ")
	if t.isStatement && t.headers > 0 {
		return t.rows[0].key() == earlier.rows[0].key() && (caption == "" || continued().MatchString(caption))
	}
	hasOwnHeader := t.rows[0].key() != earlier.rows[0].key() && t.namesColumns()
	return (continued().MatchString(caption) || caption == "" && !hasOwnHeader) && (t.columns == earlier.columns || t.fitUnder(earlier))
}

// fitUnder gives t the columns of a wider table, if each of its own lines up with one of those. The others are empty on its page.
func (t *table) fitUnder(wider *table) bool {
	if t.columns > wider.columns {
		return false
	}
	const lastRows = 20
	places := slices.Repeat([]int{-1}, t.columns)
	for _, r := range t.rows {
		for _, c := range r.cells {
			for _, above := range wider.rows[max(len(wider.rows)-lastRows, 0):] {
				if i := slices.IndexFunc(above.cells, c.linesUpWith); i >= 0 && places[c.first] < 0 {
					places[c.first] = above.cells[i].first
				}
			}
		}
	}
	if places[0] != 0 || !slices.IsSorted(places) || len(slices.Compact(slices.Clone(places))) < len(places) {
		return false
	}
	for _, r := range t.rows {
		for i, c := range r.cells {
			r.cells[i].first, r.cells[i].last = places[c.first], places[c.last]
		}
	}
	return true
}

func (c cell) linesUpWith(o cell) bool {
	return c.first == c.last && o.first == o.last && (near(c.start, o.start, 1) || near(c.end, o.end, 1) || near(c.start+c.end, o.start+o.end, 2))
}

// namesColumns reports whether the first row has words where the next has figures.
func (t *table) namesColumns() bool {
	figures := func(r row) int { return count(r.cells, func(c cell) bool { return isNumeric(c.lines[0]) }) }
	return figures(t.rows[0]) == 0 && figures(t.rows[cmp.Or(min(t.headers, len(t.rows)-1), 1)]) > 0 && len(t.rows[0].cells) > 1
}
