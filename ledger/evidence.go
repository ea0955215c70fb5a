package ledger

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"compendium/contracts"
	"compendium/internal/base/text"
)

// Evidence is the saved text of one source. It is safe for concurrent use, and
// builds each of its indexes only when first needed.
type Evidence struct {
	text     string
	blocks   func() []block
	skeleton func() skeleton
	// unmarked is the skeleton without footnote marks and the margins of pages, which a quote may leave out.
	unmarked func() skeleton
	units    func() *units
	// captions holds the caption of each table that has been quoted, by the block that opens it.
	captions *sync.Map
	// rank, if set, chooses among the places that hold a quote, and accepts says whether one will do.
	rank    func(offset int) int
	accepts func(offset int) bool
}

// Passage is a span of evidence.
type Passage struct {
	// Text is the evidence from Start up to End. For a table it is the header and
	// the chosen rows of that span, a line for each, with " | " between cells.
	Text string `json:"text"`
	// Heading is all the headings above the span, as in "Rejected ideas > Locks".
	// It is the title only where no other heading is above.
	Heading string `json:"heading,omitempty"`
	// Page counts from 1 in paged sources, and is 0 otherwise.
	Page  int `json:"page,omitempty"`
	Start int `json:"start"`
	End   int `json:"end"`
	// Quoted reports that the span holds the quote that was asked for.
	Quoted bool `json:"quoted,omitempty"`
	contracts.Setting
}

type block struct {
	text.Block
	heading string
	// For a row, table is the block that opens its table, and labelStart is the offset of any row that it belongs under.
	table, labelStart int
}

// NewEvidence wraps a source's saved text.
func NewEvidence(saved string) *Evidence {
	e := &Evidence{text: saved, captions: new(sync.Map), accepts: func(int) bool { return true }}
	e.blocks = sync.OnceValue(func() (blocks []block) {
		heading, title, table := "", "", 0
		var outline text.Outline
		var group text.RowGroup
		for b := range text.Blocks(saved) {
			if b.OpensTable {
				table = len(blocks)
			}
			var label text.Block
			if b.Kind == text.Row {
				label = group.Above(b)
			}
			if blocks == nil && b.Kind == text.Label {
				title = b.Text
			}
			if outline.Reach(b) {
				heading = trailOf(outline)
			}
			blocks = append(blocks, block{b, heading, table, label.Start})
			if b.Kind == text.Heading {
				outline.Enter(b, title)
				heading = cmp.Or(trailOf(outline), b.Text)
			}
		}
		return blocks
	})
	e.skeleton = sync.OnceValue(func() skeleton { return skeletonOf(e.blocks(), false) })
	e.unmarked = sync.OnceValue(func() skeleton { return skeletonOf(e.blocks(), true) })
	e.units = sync.OnceValue(func() *units { return unitsOf(e.blocks()) })
	return e
}

func trailOf(o text.Outline) string { return strings.Join(o.Headings(), " > ") }

// Locate finds quote in the evidence, whatever its case, white space, quote
// marks, ligatures, hyphenation and Markdown markup. Every letter, digit and
// other mark must agree, and a match never starts or ends inside a word.
// A quote from a table finds whole rows, under their header. The words in a picture are never found.
func (e *Evidence) Locate(quote string) (Passage, bool) {
	spans := e.locate(quote)
	if spans == nil {
		return Passage{}, false
	}
	if rows := e.rowsIn(spans); rows != nil {
		return e.tablePassage(rows, true), true
	}
	p := e.passage(text.Span{Start: spans[0].Start, End: spans[len(spans)-1].End}, true)
	p.Text = spans[0].In(e.text)
	for _, span := range spans[1:] {
		p.Text += " " + span.In(e.text)
	}
	return p, true
}

// Preferring returns the same evidence, in which a quote that stands in several places is found where rank
// is highest, and not at the first. Rank is given an offset near the quote's end, and that offset's page.
func (e *Evidence) Preferring(rank func(offset, page int) int) *Evidence {
	ranked := *e
	ranked.rank = func(offset int) int {
		return rank(offset, e.blocks()[min(e.blockAt(offset), len(e.blocks())-1)].Page)
	}
	return &ranked
}

// locate returns one span or, for rows that need not be neighbours and for the pages that a quote runs over, one for each.
func (e *Evidence) locate(quote string) []text.Span {
	trial, best := *e, math.MinInt
	if e.rank != nil {
		// A search that accepts nothing visits every place.
		trial.accepts = func(offset int) bool { best = max(best, e.rank(offset)); return false }
		trial.locateFirst(quote)
		trial.accepts = func(offset int) bool { return e.rank(offset) == best }
	}
	return trial.locateFirst(quote)
}

func (e *Evidence) locateFirst(quote string) []text.Span {
	if quote = strings.TrimSpace(quote); quote == "" {
		return nil // without building the skeletons, which are five times the size of the text
	}
	if spans := e.locateRows(quote); spans != nil {
		return spans
	}
	span, ok := e.find(e.text, quote, func(s text.Span) text.Span { return s })
	if !ok {
		span, ok = e.findLoosely(e.skeleton(), quote)
	}
	if !ok {
		quote = markup().ReplaceAllString(quote, "$1")
		span, ok = e.findLoosely(e.skeleton(), quote)
	}
	if ok {
		return e.byPage(span, false)
	}
	if strings.ContainsAny(e.text, "]\f") {
		if span, ok = e.findLoosely(e.unmarked(), quote); ok {
			return e.byPage(span, true)
		}
	}
	return nil
}

// byPage cuts a span where a page ends, so that no part holds the lines that mark a page.
func (e *Evidence) byPage(span text.Span, withoutMargins bool) (parts []text.Span) {
	if !strings.Contains(span.In(e.text), "\f") {
		return []text.Span{span}
	}
	blocks, page := e.blocks(), -1
	for i := e.blockAt(span.Start); i < len(blocks) && blocks[i].Start < span.End; i++ {
		switch b, end := blocks[i], min(blocks[i].span().End, span.End); {
		case withoutMargins && b.isMargin():
			page = -1
		case b.Page == page:
			parts[len(parts)-1].End = end
		default:
			parts, page = append(parts, text.Span{Start: max(b.Start, span.Start), End: end}), b.Page
		}
	}
	return parts
}

// isMargin is true of a running head or a page's number.
func (b block) isMargin() bool { return b.Kind == text.Aside && b.Page > 0 }

// markup matches a link, keeping its words, or a list or quotation marker.
var markup = text.Pattern(`(?m)!?\[([^\]]*)\]\((?:[^()\s]|\([^()]*\))*\)|^\s*(?:[>+]|\d+[.)]|-?\(\d+\))\s`)

func (e *Evidence) findLoosely(haystack skeleton, quote string) (text.Span, bool) {
	return e.find(haystack.text, bare(quote), func(s text.Span) text.Span {
		last := int(haystack.offsets[s.End-1])
		_, size := utf8.DecodeRuneInString(e.text[last:])
		return text.Span{Start: int(haystack.offsets[s.Start]), End: last + size}
	})
}

// find returns the first whole-word match, as a span of the evidence.
func (e *Evidence) find(haystack, needle string, place func(text.Span) text.Span) (text.Span, bool) {
	for from := 0; needle != ""; from++ {
		i := strings.Index(haystack[from:], needle)
		if i < 0 {
			break
		}
		from += i
		span := place(text.Span{Start: from, End: from + len(needle)})
		if !text.SplitsWord(e.text, span.Start) && !text.SplitsWord(e.text, span.End) && !e.hasLooseWords(span) && e.accepts(span.End-1) {
			return span, true
		}
	}
	return text.Span{}, false
}

// hasLooseWords reports whether a span reaches into the labels of a picture, whose order means nothing.
func (e *Evidence) hasLooseWords(span text.Span) bool {
	within := e.blocks()[e.blockAt(span.Start):min(e.blockAt(span.End-1)+1, len(e.blocks()))]
	return slices.ContainsFunc(within, func(b block) bool { return b.Kind == text.Loose })
}

func (e *Evidence) passage(span text.Span, quoted bool) Passage {
	p := Passage{Text: span.In(e.text), Start: span.Start, End: span.End, Quoted: quoted}
	if i := e.blockAt(span.Start); i < len(e.blocks()) {
		b := e.blocks()[i]
		p.Heading, p.Page, p.Place, p.OCR, p.Code = b.heading, b.Page, b.Place, b.OCR, b.Kind == text.Code
		if b.Kind == text.Item && b.Level > 0 {
			p.Place = strings.TrimPrefix(p.Place+", item "+strconv.Itoa(b.Level), ", ")
		}
		p.Before, p.After = e.sentenceBefore(i, span.Start), e.sentenceAfter(e.blockAt(span.End-1), span.End)
	}
	return p
}

// blockAt returns the first block that ends after offset.
func (e *Evidence) blockAt(offset int) int {
	blocks := e.blocks()
	return sort.Search(len(blocks), func(i int) bool { return blocks[i].span().End > offset })
}

func (b block) span() text.Span { return text.Span{Start: b.Start, End: b.Start + len(b.Text)} }

// prose returns the text of block i if there is one and it is made of sentences.
func (e *Evidence) prose(i int) string {
	if blocks := e.blocks(); i >= 0 && i < len(blocks) && (blocks[i].Kind == text.Paragraph || blocks[i].Kind == text.Item) {
		return blocks[i].Text
	}
	return ""
}

// sentenceBefore is empty at a heading, a table or code, and for a sentence longer than maxUnitBytes.
func (e *Evidence) sentenceBefore(i, offset int) string {
	s := e.prose(i)
	if s == "" {
		return ""
	}
	if s = s[:max(offset-e.blocks()[i].Start, 0)]; s == "" {
		s = e.prose(i - 1)
	}
	near := s[max(len(s)-maxUnitBytes, 0):]
	if spans := text.Sentences(near); len(spans) > 1 || len(spans) == 1 && near == s {
		return spans[len(spans)-1].In(near)
	}
	return ""
}

func (e *Evidence) sentenceAfter(i, offset int) string {
	s := e.prose(i)
	if s == "" {
		return ""
	}
	if s = s[max(offset-e.blocks()[i].Start, 0):]; s == "" {
		s = e.prose(i + 1)
	}
	near := s[:min(len(s), maxUnitBytes)]
	if spans := text.Sentences(near); len(spans) > 1 || len(spans) == 1 && near == s {
		return spans[0].In(near)
	}
	return ""
}
