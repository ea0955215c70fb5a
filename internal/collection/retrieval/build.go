package retrieval

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// Format changes whenever the same documents would give another segment.
const Format = "words5"

// termsPerPage is how much of the dictionary one look-up reads.
const termsPerPage = 64

// Build returns the segment of some documents, for [Open]. Label is the caller's own.
//
// A segment is a run of pieces, each followed by its CRC-32, so that a search reads and
// checks only what it needs. Numbers are varints, and a string follows its length.
//
//	postings, for each term    for each document that has it: documents skipped, count in the body,
//	                           boost<<3 | its fields, and as a string the steps between its positions
//	dictionary pages           for each term: the term, its holders, the place of its postings, its words
//	header                     each document's profile, each page's first term and place, the label
//
// The last four bytes are the header's length.
func Build(documents []Analyzed, label []byte) []byte {
	// The two halves of the alphabet are inverted side by side, since all else that a build does is parallel.
	const middle = 'l'
	var terms, later []*builtTerm
	var data, more []byte
	var both sync.WaitGroup
	both.Go(func() { later, more = postingsOf(documents, func(initial byte) bool { return initial >= middle }) })
	terms, data = postingsOf(documents, func(initial byte) bool { return initial < middle })
	both.Wait()
	for _, t := range later {
		t.postings.start += len(data)
	}
	const dictionaryBytes = 32 // for a term, about
	terms = append(terms, later...)
	data = append(slices.Grow(data, len(more)+dictionaryBytes*len(terms)+len(label)), more...)

	header := appendNumbers(nil, len(documents))
	for _, doc := range documents {
		header = appendNumbers(header, int(doc.Language), doc.TitleLength, doc.BodyLength)
	}
	header = appendNumbers(header, (len(terms)+termsPerPage-1)/termsPerPage)
	for page := range slices.Chunk(terms, termsPerPage) {
		start := len(data)
		for _, t := range page {
			slices.Sort(t.words)
			data = appendString(appendNumbers(appendString(data, t.term), t.holders, t.postings.start, t.postings.length), strings.Join(t.words, " "))
		}
		at := seal(&data, start)
		header = appendNumbers(appendString(header, page[0].term), at.start, at.length)
	}
	start := len(data)
	data = append(append(data, header...), label...)
	length := seal(&data, start).length
	return binary.LittleEndian.AppendUint32(data, uint32(length))
}

// seal ends the piece that began at start with its checksum, and returns its place.
func seal(data *[]byte, start int) place {
	*data = binary.LittleEndian.AppendUint32(*data, crc32.ChecksumIEEE((*data)[start:]))
	return place{start, len(*data) - start}
}

// postingsOf returns the wanted terms in order, and their postings. Each term is given its room first,
// so that the documents are read in order: going to them term by term would wait on memory at each step.
func postingsOf(documents []Analyzed, isWanted func(initial byte) bool) ([]*builtTerm, []byte) {
	terms, owners := invert(documents, isWanted)
	size := 0
	for _, t := range terms {
		t.postings.start, t.postings.length = size, t.postings.length+sizeOf(t.document)+crc32.Size
		size, t.end, t.document = size+t.postings.length, size, 0
	}
	data := make([]byte, size)
	for d, doc := range documents {
		for i, t := range owners[d] {
			if t != nil {
				t.end += binary.PutUvarint(data[t.end:], uint64(d-t.document))
				t.end, t.document = t.end+copy(data[t.end:], doc.data[doc.terms[i].word:doc.terms[i].posting]), d
			}
		}
	}
	for _, t := range terms {
		seal(new(data[:t.end]), t.postings.start)
	}
	return terms, data
}

// sizeOf is the length of a varint.
func sizeOf(n int) int { return (bits.Len(uint(n|1)) + 6) / 7 }

type builtTerm struct {
	term     string
	words    []string
	latest   string // the word that it was last spelt as, which the next document most likely has too
	holders  int
	postings place
	// document is the last that was met with the term, and end is how far its postings are written.
	document, end int
}

// invert returns the wanted terms in order, with the length of their postings so far. Owners has them as each document lists them.
func invert(documents []Analyzed, isWanted func(initial byte) bool) (terms []*builtTerm, owners [][]*builtTerm) {
	const mostWords = 32 // of one term
	owners = make([][]*builtTerm, len(documents))
	byTerm := map[string]*builtTerm{}
	spell := func(t *builtTerm, word string) {
		if word != "" && len(t.words) < mostWords && !slices.Contains(t.words, word) {
			t.words = append(t.words, word)
		}
	}
	for d, doc := range slices.Backward(documents) {
		start := uint32(0)
		owners[d] = make([]*builtTerm, len(doc.terms))
		for i, ends := range doc.terms {
			term, word := doc.data[start:ends.term], doc.data[ends.term:ends.word]
			if start = ends.posting; !isWanted(term[0]) {
				continue
			}
			t := byTerm[string(term)]
			if t == nil {
				t = &builtTerm{term: string(term)}
				byTerm[t.term], terms = t, append(terms, t)
			} else {
				t.postings.length += sizeOf(t.document - d)
			}
			t.postings.length += int(ends.posting - ends.word)
			owners[d][i], t.document, t.holders = t, d, t.holders+1
			if string(word) != t.latest {
				t.latest = string(word)
				spell(t, t.latest)
			}
		}
		for _, s := range doc.respelt {
			if isWanted(s.term[0]) {
				spell(byTerm[s.term], s.word)
			}
		}
	}
	slices.SortFunc(terms, func(a, b *builtTerm) int { return strings.Compare(a.term, b.term) })
	return terms, owners
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return data
}

func appendString(data []byte, s string) []byte { return append(appendNumbers(data, len(s)), s...) }
