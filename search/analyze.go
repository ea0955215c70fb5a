package search

import (
	"encoding/binary"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/markdown"
	"compendium/internal/text"
	"compendium/okf"
)

// How many words of the body one word of each field is worth.
const (
	titleWeight       = 5
	tagWeight         = 3
	descriptionWeight = 2
	headingWeight     = 1 // on top of its count in the body
	pathWeight        = 1
	bodyWeight        = 0 // counted apart, since only the body's length matters
)

// analyzed is a page's part of a segment: the posting of terms[i] ends at ends[i].
type analyzed struct {
	entry
	terms    []string
	ends     []uint32
	postings []byte
}

func (p *analyzed) posting(term uint32) []byte {
	if term == 0 {
		return p.postings[:p.ends[0]]
	}
	return p.postings[p.ends[term-1]:p.ends[term]]
}

// analyzer is scratch space for one page at a time. A page can have millions of
// terms, so a term has no allocation of its own.
type analyzer struct {
	numbers  map[string]uint32
	tallies  []tally
	uses     []use
	position int
}

// tally is one term. Its uses are a chain from first to last.
type tally struct {
	count, boost, first, last uint32
}

// use is one place of a term. Next is 0 for its last.
type use struct{ position, next uint32 }

// mostPooledTerms keeps one huge page's scratch space from being held, and cleared, for the pages after it.
const mostPooledTerms = 1 << 16

var analyzers = sync.Pool{New: func() any { return &analyzer{numbers: map[string]uint32{}} }}

func analyze(doc *okf.Document, stamp okf.Stamp) analyzed {
	a := analyzers.Get().(*analyzer)
	clear(a.numbers)
	a.tallies, a.uses, a.position = a.tallies[:0], a.uses[:0], 0

	title := doc.Name()
	page := analyzed{entry: *newEntry(doc.Path, &doc.Meta, trustOf(doc))}
	page.Stamp, page.Title = stamp, titleKey(title)
	a.add(title, titleWeight, false)
	titleTerms := len(a.tallies)
	page.TitleLength = len(distinct(text.Keywords(title)))
	for _, name := range slices.Concat(doc.Tags, doc.Aliases) {
		a.add(name, tagWeight, false)
	}
	a.add(doc.Description, descriptionWeight, false)
	a.add(path.Base(okf.ID(doc.Path)), pathWeight, false)
	for _, block := range markdown.Blocks([]byte(doc.Body)) {
		weight := uint32(bodyWeight)
		if block.IsHeading {
			weight = headingWeight
		}
		page.BodyLength += a.add(block.Text, weight, true)
	}

	page.terms, page.ends = make([]string, len(a.tallies)), make([]uint32, len(a.tallies))
	for term, i := range a.numbers {
		page.terms[i] = term
	}
	page.postings = make([]byte, 0, 4*len(a.tallies)+2*a.position)
	var positions []byte
	for i, t := range a.tallies {
		flags := t.boost << 1
		if i < titleTerms {
			flags |= 1
		}
		positions = a.appendPositions(positions[:0], t)
		for _, n := range [...]uint32{t.count, flags, uint32(len(positions))} {
			page.postings = binary.AppendUvarint(page.postings, uint64(n))
		}
		page.postings = append(page.postings, positions...)
		page.ends[i] = uint32(len(page.postings))
	}
	if len(a.tallies) <= mostPooledTerms {
		analyzers.Put(a)
	}
	return page
}

func (a *analyzer) appendPositions(data []byte, t tally) []byte {
	for u, last := a.uses[t.first], uint32(0); ; u, last = a.uses[u.next], u.position {
		if data = binary.AppendUvarint(data, uint64(u.position-last)); u.next == 0 {
			return data
		}
	}
}

// add counts the terms of one field or block, and returns how many there are.
func (a *analyzer) add(s string, weight uint32, inBody bool) (length int) {
	start := a.position
	for offset, token := range positioned(s) {
		at := start + offset
		t := a.record(token.Term, at)
		if t.boost += weight; inBody {
			t.count++
		}
		a.position = at + 2 // the gap ends a phrase
		length++
	}
	return length
}

// record adds a use of term, and returns its tally.
func (a *analyzer) record(term string, position int) *tally {
	latest := uint32(len(a.uses))
	a.uses = append(a.uses, use{position: uint32(position)})
	n, ok := a.numbers[term]
	if ok {
		a.uses[a.tallies[n].last].next, a.tallies[n].last = latest, latest
	} else {
		n = uint32(len(a.tallies))
		a.numbers[term], a.tallies = n, append(a.tallies, tally{first: latest, last: latest})
	}
	return &a.tallies[n]
}

// positioned numbers the tokens of s from 0. Tokens that end together share a
// number, so that "order_id is" also matches the phrase "id is".
func positioned(s string) iter.Seq2[int, text.Token] {
	return func(yield func(int, text.Token) bool) {
		position, end := -1, -1
		for token := range text.Tokens(s) {
			if token.End > end {
				position, end = position+1, token.End
			}
			if !yield(position, token) {
				return
			}
		}
	}
}

func titleKey(s string) string {
	return strings.ToLower(norm.NFC.String(text.OneLine(unquote.Replace(s))))
}

var unquote = strings.NewReplacer(`"`, " ", "“", " ", "”", " ")

func distinct(terms []string) []string { return slices.Compact(slices.Sorted(slices.Values(terms))) }
