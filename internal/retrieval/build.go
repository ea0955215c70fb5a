package retrieval

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
)

// Format changes whenever the same documents would give another segment.
const Format = "words4"

// termsPerPage is how much of the dictionary one look-up reads.
const termsPerPage = 64

// Build returns the segment of some documents, for [Open]. Label is the caller's own.
//
// A segment is a run of pieces, each followed by its CRC-32, so that a search reads and
// checks only what it needs. Numbers are varints, and a string follows its length.
//
//	postings, for each term    for each document that has it: documents skipped, count in the body,
//	                           boost<<1 | in the title, and as a string the steps between its positions
//	dictionary pages           for each term: the term, its holders, the place of its postings, its words
//	header                     each document's profile, each page's first term and place, the label
//
// The last four bytes are the header's length.
func Build(documents []Analyzed, label []byte) []byte {
	terms, links, size := invert(documents)
	data := make([]byte, 0, size+len(label))
	seal := func(start int) place {
		data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[start:]))
		return place{start, len(data) - start}
	}
	for _, t := range terms {
		start := len(data)
		for at, last := t.head, uint32(0); at != 0; {
			l := links[at]
			doc, from := &documents[l.document], uint32(0)
			if l.term > 0 {
				from = doc.terms[l.term-1].end
			}
			data = append(appendNumbers(data, int(l.document-last)), doc.postings[from:doc.terms[l.term].end]...)
			at, last = l.next, l.document
		}
		t.postings = seal(start)
	}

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
		at := seal(start)
		header = appendNumbers(appendString(header, page[0].term), at.start, at.length)
	}
	start := len(data)
	data = append(append(data, header...), label...)
	length := seal(start).length
	return binary.LittleEndian.AppendUint32(data, uint32(length))
}

// builtTerm has its postings in a chain of links from head, which link 0 ends.
type builtTerm struct {
	term     string
	words    []string
	latest   string // of its words, which the next document most likely has too
	holders  int
	head     uint32
	postings place
}

type link struct{ document, term, next uint32 }

// invert returns the documents' terms in order, their links, and about how many bytes they need.
func invert(documents []Analyzed) (terms []*builtTerm, links []link, size int) {
	const mostWords = 32 // of one term
	count := 0
	for _, doc := range documents {
		count, size = count+len(doc.terms), size+len(doc.postings)+2*len(doc.terms)
	}
	links = make([]link, 1, 1+count)
	byTerm := map[string]*builtTerm{}
	spell := func(t *builtTerm, word string) {
		if word != "" && len(t.words) < mostWords && !slices.Contains(t.words, word) {
			t.words = append(t.words, word)
		}
	}
	for d, doc := range slices.Backward(documents) {
		for i, own := range doc.terms {
			t := byTerm[own.term]
			if t == nil {
				t = &builtTerm{term: own.term}
				byTerm[own.term], terms, size = t, append(terms, t), size+2*len(own.term)+24
			}
			links = append(links, link{uint32(d), uint32(i), t.head})
			t.head, t.holders = uint32(len(links)-1), t.holders+1
			if own.word != t.latest {
				spell(t, own.word)
				t.latest = own.word
			}
		}
		for _, s := range doc.respelt {
			spell(byTerm[s.term], s.word)
		}
	}
	slices.SortFunc(terms, func(a, b *builtTerm) int { return strings.Compare(a.term, b.term) })
	return terms, links, size
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return data
}

func appendString(data []byte, s string) []byte { return append(appendNumbers(data, len(s)), s...) }
