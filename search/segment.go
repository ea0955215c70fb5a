package search

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"

	"compendium/okf"
)

// A segment is an inverted index of some pages. It never changes: a page counts
// only while its file still has the stamp that it was read under.
//
// On disk it is a checksum, the length of the header, the header as a gob, and
// the postings. A term's postings are, for each page that has it, the varints
//
//	pages skipped, count in the body, boost<<1 | in the title, length of positions
//
// and then the positions, each a varint step from the last.
type segment struct {
	header
	postings []byte
	// file is where the segment is cached, if it is.
	file string
}

type header struct {
	Pages []entry
	// Terms is every term, sorted and joined. Term i ends at TermEnds[i], and its
	// postings at PostingEnds[i].
	Terms                 string
	TermEnds, PostingEnds []uint32
}

// entry is what ranking and filtering need to know of a page.
type entry struct {
	Path                    string
	Stamp                   okf.Stamp
	Title                   string // by titleKey
	Type, Status            string
	Tags                    []string
	Trust                   okf.Trust
	TitleLength, BodyLength int
}

// posting is one term in one page.
type posting struct {
	page int
	// count is for the body, and boost is the weighted count for the other fields.
	count, boost int
	inTitle      bool
	positions    []byte
}

func (s *segment) term(i int) string {
	if i == 0 {
		return s.Terms[:s.TermEnds[0]]
	}
	return s.Terms[s.TermEnds[i-1]:s.TermEnds[i]]
}

// lookup yields a term's postings in page order.
func (s *segment) lookup(term string) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		i := sort.Search(len(s.TermEnds), func(i int) bool { return s.term(i) >= term })
		if i == len(s.TermEnds) || s.term(i) != term {
			return
		}
		data := s.postings[:s.PostingEnds[i]]
		if i > 0 {
			data = data[s.PostingEnds[i-1]:]
		}
		next := func() int {
			value, n := binary.Uvarint(data)
			data = data[n:]
			return int(value)
		}
		for page := 0; len(data) > 0; {
			page += next()
			count, flags, length := next(), next(), next()
			if !yield(posting{page, count, flags >> 1, flags&1 == 1, data[:length]}) {
				return
			}
			data = data[length:]
		}
	}
}

// places returns the posting's positions, less offset.
func (p posting) places(offset int) []int {
	places := make([]int, 0, len(p.positions))
	for data, at := p.positions, -offset; len(data) > 0; {
		step, n := binary.Uvarint(data)
		data, at = data[n:], at+int(step)
		places = append(places, at)
	}
	return places
}

func buildSegment(pages []analyzed) *segment {
	s, count, size := &segment{}, 0, 0
	for _, page := range pages {
		s.Pages = append(s.Pages, page.entry)
		count, size = count+len(page.terms), size+len(page.postings)+2*len(page.terms)
	}
	// A term's postings are a chain of links in page order, which link 0 ends.
	type link struct{ page, term, next uint32 }
	links, heads := make([]link, 1, 1+count), map[string]uint32{}
	for p, page := range slices.Backward(pages) {
		for t, term := range page.terms {
			links = append(links, link{uint32(p), uint32(t), heads[term]})
			heads[term] = uint32(len(links) - 1)
		}
	}
	terms := slices.AppendSeq(make([]string, 0, len(heads)), maps.Keys(heads))
	slices.Sort(terms)
	s.Terms, s.postings = strings.Join(terms, ""), make([]byte, 0, size)
	s.TermEnds, s.PostingEnds = make([]uint32, len(terms)), make([]uint32, len(terms))
	end := 0
	for i, term := range terms {
		for at, lastPage := heads[term], uint32(0); at != 0; {
			l := links[at]
			s.postings = append(binary.AppendUvarint(s.postings, uint64(l.page-lastPage)), pages[l.page].posting(l.term)...)
			at, lastPage = l.next, l.page
		}
		end += len(term)
		s.TermEnds[i], s.PostingEnds[i] = uint32(end), uint32(len(s.postings))
	}
	return s
}

const prefixBytes = 8

func (s *segment) encode() ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, prefixBytes))
	if err := gob.NewEncoder(buffer).Encode(s.header); err != nil {
		return nil, err
	}
	binary.LittleEndian.PutUint32(buffer.Bytes()[4:], uint32(buffer.Len()-prefixBytes))
	data := append(buffer.Bytes(), s.postings...)
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))
	return data, nil
}

var errDamaged = errors.New("damaged segment")

func decodeSegment(data []byte) (*segment, error) {
	if len(data) < prefixBytes || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[4:]) {
		return nil, errDamaged
	}
	end := prefixBytes + int(binary.LittleEndian.Uint32(data[4:]))
	if end > len(data) {
		return nil, errDamaged
	}
	s := &segment{postings: data[end:]}
	return s, gob.NewDecoder(bytes.NewReader(data[prefixBytes:end])).Decode(&s.header)
}
