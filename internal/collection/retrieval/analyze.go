// Package retrieval is the one search engine, behind research on local sources,
// search, ask, compile and MCP.
//
// It works in two steps. A [Collection] of saved [Segment]s ranks whole documents
// for a [Query]. The best of them are then read as [Text]s, whose passages are
// ranked by [Query.Passages].
package retrieval

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"

	"compendium/internal/base/text"
)

// How many words of the body one word of each field is worth.
const (
	titleBoost       = 5
	tagBoost         = 3
	descriptionBoost = 2
	headingBoost     = 1 // on top of its count in the body
	fileNameBoost    = 1
)

// fields is a set of the places where a document has a term.
type fields uint32

const (
	inTitle fields = 1 << iota
	inFileName
	inOpening
	inBody    fields = 0
	fieldBits        = 3
)

// openingWords is about a title page, or the paragraph that names a contract's parties.
const openingWords = 200

// Document is the words of a page or a source.
type Document struct {
	Title, Description, FileName string
	Tags                         []string
	Blocks                       []Block
}

// Block is a paragraph, heading, table row or piece of code. No phrase spans two.
type Block struct {
	Text      string
	IsHeading bool
}

// profile is what ranking needs to know of a document beside its terms.
type profile struct {
	Language                text.Language
	TitleLength, BodyLength int
}

// Analyzed is a document's part of a segment.
type Analyzed struct {
	profile
	terms []analyzedTerm
	// data holds each term, its first word and its posting. Without pointers, it costs the garbage collector nothing.
	data []byte
	// respelt holds the other spellings of terms, beside the first of each.
	respelt []spelling
}

// analyzedTerm is where a term, its word and its posting end in the document's data.
type analyzedTerm struct{ term, word, posting uint32 }

type spelling struct{ term, word string }

// analyzer is scratch space for one document at a time. A document can have
// millions of terms, so a term has no allocation of its own.
type analyzer struct {
	language text.Language
	numbers  map[string]uint32
	respelt  map[string]string // the term of each such spelling
	tallies  []tally
	uses     []use
	data     []byte
	position int
}

// tally is one term. Its uses are a chain from first to last.
type tally struct {
	term, word                string
	count, boost, first, last uint32
	fields                    fields
}

// use is one place of a term. Next is 0 for its last.
type use struct{ position, next uint32 }

// mostPooledTerms keeps one huge document's scratch space from being held, and cleared, for those after it.
const mostPooledTerms = 1 << 16

var analyzers = sync.Pool{New: func() any { return &analyzer{numbers: map[string]uint32{}, respelt: map[string]string{}} }}

// Analyze prepares a document for [Build]. It is safe for concurrent use.
func Analyze(doc Document) Analyzed {
	a := analyzers.Get().(*analyzer)
	clear(a.numbers)
	clear(a.respelt)
	a.tallies, a.uses, a.position = a.tallies[:0], a.uses[:0], 0
	sample := []string{doc.Title, doc.Description}
	for _, block := range doc.Blocks[:min(len(doc.Blocks), sampleBlocks)] {
		sample = append(sample, block.Text)
	}
	a.language = text.LanguageOf(sample...)

	out := Analyzed{profile: profile{Language: a.language, TitleLength: len(slices.Compact(slices.Sorted(slices.Values(text.Keywords(doc.Title)))))}}
	a.add(doc.Title, titleBoost, inTitle|inOpening)
	for _, tag := range doc.Tags {
		a.add(tag, tagBoost, inOpening)
	}
	a.add(doc.Description, descriptionBoost, inOpening)
	a.add(doc.FileName, fileNameBoost, inFileName|inOpening)
	for _, block := range doc.Blocks {
		boost := uint32(0)
		if block.IsHeading {
			boost = headingBoost
		}
		out.BodyLength += a.add(block.Text, boost, inBody)
	}

	out.terms = make([]analyzedTerm, len(a.tallies))
	var positions []byte
	data := a.data[:0]
	for i, t := range a.tallies {
		flags := t.boost<<fieldBits | uint32(t.fields)
		if a.uses[t.first].position < openingWords {
			flags |= uint32(inOpening)
		}
		positions = a.appendPositions(positions[:0], t)
		termEnd := uint32(len(data) + len(t.term))
		data = append(append(data, t.term...), t.word...)
		data = append(appendNumbers(data, int(t.count), int(flags), len(positions)), positions...)
		out.terms[i] = analyzedTerm{termEnd, termEnd + uint32(len(t.word)), uint32(len(data))}
	}
	a.data, out.data = data, slices.Clone(data)
	for word, term := range a.respelt {
		out.respelt = append(out.respelt, spelling{term, word})
	}
	if len(a.tallies) <= mostPooledTerms {
		analyzers.Put(a)
	}
	return out
}

// sampleBlocks is how far into a document its language is looked for.
const sampleBlocks = 100

func (a *analyzer) appendPositions(data []byte, t tally) []byte {
	for u, last := a.uses[t.first], uint32(0); ; u, last = a.uses[u.next], u.position {
		if data = binary.AppendUvarint(data, uint64(u.position-last)); u.next == 0 {
			return data
		}
	}
}

// add counts the terms of one field or block, and returns how many there are.
func (a *analyzer) add(s string, boost uint32, in fields) (length int) {
	start, count := a.position, uint32(0)
	if in == inBody {
		count = 1
	}
	for offset, token := range positioned(a.language, s) {
		a.record(token.Term, token.Word, start+offset, count, boost, in)
		if token.Root != "" {
			a.record(token.Root, token.Word, start+offset, count, boost, in)
		}
		a.position = start + offset + 2 // the gap ends a phrase
		length++
	}
	return length
}

func (a *analyzer) record(term, word string, position int, count, boost uint32, in fields) {
	latest := uint32(len(a.uses))
	a.uses = append(a.uses, use{position: uint32(position)})
	n, ok := a.numbers[term]
	if !ok {
		a.numbers[term], a.tallies = uint32(len(a.tallies)), append(a.tallies, tally{term, word, count, boost, latest, latest, in})
		return
	}
	t := &a.tallies[n]
	a.uses[t.last].next, t.last, t.count, t.boost = latest, latest, t.count+count, t.boost+boost
	t.fields |= in
	if word != t.word {
		a.respelt[word] = term
	}
}

// positioned numbers the tokens of s from 0. Tokens that end together share a
// number, so that "order_id is" also matches the phrase "id is".
func positioned(language text.Language, s string) iter.Seq2[int, text.Token] {
	return func(yield func(int, text.Token) bool) {
		position, end := -1, -1
		for token := range language.Tokens(s) {
			if token.End > end {
				position, end = position+1, token.End
			}
			if !yield(position, token) {
				return
			}
		}
	}
}
