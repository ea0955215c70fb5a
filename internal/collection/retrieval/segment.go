package retrieval

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"sort"
	"strings"
	"sync/atomic"

	"compendium/internal/base/text"
)

// ErrDamaged is the error for bytes that [Build] did not write.
var ErrDamaged = errors.New("damaged word index")

// Segment is an inverted index of some documents. It never changes, keeps little
// in memory, and is safe for concurrent use.
type Segment struct {
	// Spare, if set, builds the same bytes again. A piece that is damaged is then read from those.
	Spare    func() io.ReaderAt
	data     io.ReaderAt
	profiles []profile
	pages    []dictionaryPage
	damaged  atomic.Bool
}

// place is where a piece lies in a segment, its checksum included.
type place struct{ start, length int }

type dictionaryPage struct {
	first string
	place
}

// entry is a term of the dictionary. Words are its spellings, with spaces between.
type entry struct {
	term, words []byte
	holders     int
	postings    place
}

// posting is one term in one document.
type posting struct {
	document int
	// count is for the body, and boost is the weighted count for the other fields.
	count, boost int
	fields       fields
	positions    []byte
}

// Open reads the header of the segment in data, and returns the label that it was built with.
func Open(data io.ReaderAt, size int64) (s *Segment, label []byte, err error) {
	var tail [4]byte
	if _, err := data.ReadAt(tail[:], size-4); err != nil {
		return nil, nil, ErrDamaged
	}
	length := int(binary.LittleEndian.Uint32(tail[:]))
	s = &Segment{data: data}
	header := s.read(place{int(size) - 4 - length, length})
	if s.Damaged() {
		return nil, nil, ErrDamaged
	}
	s.profiles = make([]profile, header.number())
	for i := range s.profiles {
		s.profiles[i] = profile{text.Language(header.number()), header.number(), header.number()}
	}
	s.pages = make([]dictionaryPage, header.number())
	for i := range s.pages {
		s.pages[i] = dictionaryPage{string(header.bytes()), place{header.number(), header.number()}}
	}
	return s, header, nil
}

// OpenFile is [Open] for a saved segment. The file stays open until the segment is closed
// or is garbage, so it may be deleted while a search is still reading it.
func OpenFile(name string) (*Segment, []byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	size, _ := file.Seek(0, io.SeekEnd) // a size of 0 reads as damage
	s, label, err := Open(file, size)
	if err != nil {
		_ = file.Close() // nothing was written
	}
	return s, label, err
}

// Close closes the segment's file, if it has one.
func (s *Segment) Close() {
	if file, ok := s.data.(*os.File); ok {
		_ = file.Close() // nothing was written
	}
}

// Len is the number of documents.
func (s *Segment) Len() int { return len(s.profiles) }

// Damaged reports whether a look-up has met a piece that could not be read. Results
// since then may lack matches, so the segment should be built again and the search repeated.
func (s *Segment) Damaged() bool { return s.damaged.Load() }

func (s *Segment) read(at place) piece {
	if at.start >= 0 && at.length > crc32.Size {
		data := make([]byte, at.length)
		body := data[:at.length-crc32.Size]
		isWholeIn := func(from io.ReaderAt) bool {
			n, _ := from.ReadAt(data, int64(at.start))
			return n == at.length && binary.LittleEndian.Uint32(data[len(body):]) == crc32.ChecksumIEEE(body)
		}
		if isWholeIn(s.data) || s.Spare != nil && isWholeIn(s.Spare()) {
			return body
		}
	}
	s.damaged.Store(true)
	return nil
}

// entries yields in order the terms that begin with prefix.
func (s *Segment) entries(prefix string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		first := sort.Search(len(s.pages), func(i int) bool { return s.pages[i].first > prefix })
		for _, page := range s.pages[max(first-1, 0):] {
			if page.first > prefix && !strings.HasPrefix(page.first, prefix) {
				return
			}
			for data := s.read(page.place); len(data) > 0; {
				e := entry{term: data.bytes(), holders: data.number(), postings: place{data.number(), data.number()}, words: data.bytes()}
				if len(e.term) >= len(prefix) && string(e.term[:len(prefix)]) == prefix && !yield(e) {
					return
				}
			}
		}
	}
}

// lookup yields a term's postings in the documents' order.
func (s *Segment) lookup(term string) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		var data piece
		for e := range s.entries(term) {
			if string(e.term) == term {
				data = s.read(e.postings)
			}
			break
		}
		for document := 0; len(data) > 0; {
			document += data.number()
			count, flags := data.number(), data.number()
			if !yield(posting{document, count, flags >> fieldBits, fields(flags % (1 << fieldBits)), data.bytes()}) {
				return
			}
		}
	}
}

// places returns the posting's positions, less offset.
func (p posting) places(offset int) []int {
	places := make([]int, 0, len(p.positions))
	for data, at := piece(p.positions), -offset; len(data) > 0; {
		at += data.number()
		places = append(places, at)
	}
	return places
}

// piece is checked bytes of a segment, which its methods consume.
type piece []byte

func (p *piece) number() int {
	value, n := binary.Uvarint(*p)
	*p = (*p)[n:]
	return int(value)
}

func (p *piece) bytes() []byte {
	n := p.number()
	data := (*p)[:n]
	*p = (*p)[n:]
	return data
}
