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
	ends     []int
	postings []byte
}

// analyzer is scratch space for one page at a time.
type analyzer struct {
	numbers  map[string]int
	tallies  []tally
	position int
}

type tally struct {
	term               string
	count, boost, last int
	inTitle            bool
	positions          []byte
}

var analyzers = sync.Pool{New: func() any { return &analyzer{numbers: map[string]int{}} }}

func analyze(doc *okf.Document, stamp okf.Stamp) analyzed {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)
	clear(a.numbers)
	a.tallies, a.position = a.tallies[:0], 0

	title := doc.Name()
	page := analyzed{entry: *newEntry(doc.Path, &doc.Meta, trustOf(doc))}
	page.Stamp, page.Title = stamp, titleKey(title)
	a.add(title, titleWeight, false)
	for i := range a.tallies {
		a.tallies[i].inTitle = true
	}
	page.TitleLength = len(distinct(text.Keywords(title)))
	for _, name := range slices.Concat(doc.Tags, doc.Aliases) {
		a.add(name, tagWeight, false)
	}
	a.add(doc.Description, descriptionWeight, false)
	a.add(path.Base(okf.ID(doc.Path)), pathWeight, false)
	for _, block := range markdown.Blocks([]byte(doc.Body)) {
		weight := bodyWeight
		if block.IsHeading {
			weight = headingWeight
		}
		page.BodyLength += a.add(block.Text, weight, true)
	}

	page.terms, page.ends = make([]string, len(a.tallies)), make([]int, len(a.tallies))
	page.postings = make([]byte, 0, 4*len(a.tallies)+2*a.position)
	for i, t := range a.tallies {
		flags := t.boost << 1
		if t.inTitle {
			flags |= 1
		}
		for _, n := range [...]int{t.count, flags, len(t.positions)} {
			page.postings = binary.AppendUvarint(page.postings, uint64(n))
		}
		page.postings = append(page.postings, t.positions...)
		page.terms[i], page.ends[i] = t.term, len(page.postings)
	}
	return page
}

// add counts the terms of one field or block, and returns how many there are.
func (a *analyzer) add(s string, weight int, inBody bool) (length int) {
	start := a.position
	for offset, token := range positioned(s) {
		t := a.tally(token.Term)
		if t.boost += weight; inBody {
			t.count++
		}
		at := start + offset
		t.positions, t.last = binary.AppendUvarint(t.positions, uint64(at-t.last)), at
		a.position = at + 2 // the gap ends a phrase
		length++
	}
	return length
}

func (a *analyzer) tally(term string) *tally {
	n, ok := a.numbers[term]
	if !ok {
		n = len(a.tallies)
		a.numbers[term] = n
		a.tallies = slices.Grow(a.tallies, 1)[:n+1]
		a.tallies[n] = tally{term: term, positions: a.tallies[n].positions[:0]}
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
