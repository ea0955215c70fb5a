package ledger

import (
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/text"
)

// Evidence is the saved text of one source. It is safe for concurrent use, and
// builds each of its indexes only when first needed.
type Evidence struct {
	text     string
	blocks   func() []block
	skeleton func() skeleton
	units    func() *units
}

// Passage is a span of evidence.
type Passage struct {
	// Text is the evidence from Start up to End.
	Text string `json:"text"`
	// Heading is the nearest heading above the span, where there is one.
	Heading string `json:"heading,omitempty"`
	// Page counts from 1 in paged sources, and is 0 otherwise.
	Page  int `json:"page,omitempty"`
	Start int `json:"start"`
	End   int `json:"end"`
	// Quoted reports that the span holds the quote that was asked for.
	Quoted bool `json:"quoted,omitempty"`
}

type block struct {
	text.Block
	heading string
}

// NewEvidence wraps a source's saved text.
func NewEvidence(saved string) *Evidence {
	e := &Evidence{text: saved}
	e.blocks = sync.OnceValue(func() (blocks []block) {
		heading := ""
		for b := range text.Blocks(saved) {
			blocks = append(blocks, block{b, heading})
			if b.Kind == text.Heading {
				heading = b.Text
			}
		}
		return blocks
	})
	e.skeleton = sync.OnceValue(func() skeleton { return skeletonOf(e.blocks()) })
	e.units = sync.OnceValue(func() *units { return unitsOf(e.blocks()) })
	return e
}

// Locate finds quote in the evidence, whatever its case, white space, quote
// marks, ligatures, hyphenation and Markdown markup. Every letter, digit and
// other mark must agree, and a match never starts or ends inside a word.
func (e *Evidence) Locate(quote string) (Passage, bool) {
	quote = strings.TrimSpace(quote)
	span, ok := e.find(e.text, quote, func(s text.Span) text.Span { return s })
	if !ok {
		span, ok = e.findLoosely(quote)
	}
	if !ok {
		span, ok = e.findLoosely(markup().ReplaceAllString(quote, "$1"))
	}
	if !ok {
		return Passage{}, false
	}
	return e.passage(span, true), true
}

// markup matches a link, keeping its words, or a list or quotation marker.
var markup = pattern(`(?m)!?\[([^\]]*)\]\((?:[^()\s]|\([^()]*\))*\)|^\s*(?:[>+]|\d+[.)])\s`)

func (e *Evidence) findLoosely(quote string) (text.Span, bool) {
	needle := skeletonOf([]block{{Block: text.Block{Text: quote}}})
	haystack := e.skeleton()
	return e.find(haystack.text, needle.text, func(s text.Span) text.Span {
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
		if !text.SplitsWord(e.text, span.Start) && !text.SplitsWord(e.text, span.End) {
			return span, true
		}
	}
	return text.Span{}, false
}

func (e *Evidence) passage(span text.Span, quoted bool) Passage {
	p := Passage{Text: span.In(e.text), Start: span.Start, End: span.End, Quoted: quoted}
	blocks := e.blocks()
	if i := sort.Search(len(blocks), func(i int) bool { return blocks[i].Start+len(blocks[i].Text) > span.Start }); i < len(blocks) {
		p.Heading, p.Page = blocks[i].heading, blocks[i].Page
	}
	return p
}

// skeleton is text without whatever copying it tends to change.
type skeleton struct {
	text    string
	offsets []int32 // for each byte, where its character starts in the evidence
}

func skeletonOf(blocks []block) skeleton {
	var kept []byte
	var offsets []int32
	for _, b := range blocks {
		for i, r := range b.Text {
			size := len(kept)
			switch _, width := utf8.DecodeRuneInString(b.Text[i:]); {
			case r == '−' || unicode.Is(unicode.Pd, r):
				// Before a digit it is a sign or a range, not hyphenation.
				if next := i + width; next < len(b.Text) && b.Text[next]-'0' < 10 {
					kept = append(kept, '-')
				}
			case isDecoration(r):
			case r < utf8.RuneSelf:
				kept = append(kept, byte(unicode.ToLower(r)))
			default:
				kept = append(kept, strings.ToLower(norm.NFKD.String(b.Text[i:i+width]))...)
			}
			for range len(kept) - size {
				offsets = append(offsets, int32(b.Start+i))
			}
		}
	}
	return skeleton{string(kept), offsets}
}

func isDecoration(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.IndexByte("\"'`*_~#|\\", byte(r)) >= 0
	}
	return r == '•' || r == '´' || r == 'ʼ' || unicode.In(r, unicode.White_Space, unicode.Quotation_Mark, unicode.Cf)
}
