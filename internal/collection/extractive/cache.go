package extractive

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/internal/collection/source"
)

const (
	// cacheSuffix changes whenever the same documents would give another segment.
	cacheSuffix = "." + wordsVersion + "." + retrieval.Format
	// A segment has about segmentBytes of text, or more if there would be over mostSegments, each of which a search must consult.
	segmentBytes, mostSegments = 2 << 20, 256
	// leastCachedBytes is indexed about as fast as it is saved.
	leastCachedBytes = 512 << 10
)

// collect indexes documents in segments, side by side.
func collect(documents []source.Entry) *retrieval.Collection {
	total := 0
	for _, document := range documents {
		total += document.Bytes
	}
	usual := segmentBytes << bits.Len(uint(total/segmentBytes/mostSegments))
	var groups [][]source.Entry
	start, size := 0, 0
	for i, document := range documents {
		// A document's own name and size say whether it ends a segment, so an edit or a new file leaves the other segments as they were.
		endsOne := int(crc32.ChecksumIEEE([]byte(document.URL))>>1)%usual < document.Bytes
		if size += document.Bytes; endsOne || size > 4*usual || i == len(documents)-1 {
			groups, start, size = append(groups, documents[start:i+1]), i+1, 0
		}
	}
	var cache string
	if total >= leastCachedBytes && os.Getenv("COMPENDIUM_NO_CACHE") == "" {
		if dir, err := disk.CacheDir("sources"); err == nil && os.MkdirAll(dir, 0o700) == nil { // it holds the words of private documents
			cache = dir
			defer disk.Trim(cache)
		}
	}
	views := make([]retrieval.View, len(groups))
	cores.Each(len(groups), func(i int) { views[i].Segment = segmentOf(groups[i], cache) })
	return retrieval.NewCollection(views)
}

// segmentOf returns the documents' segment, which is read from the cache piece by piece, and built
// if it is not there. A cache that is missing, damaged or unwritable only costs time.
func segmentOf(documents []source.Entry, cache string) *retrieval.Segment {
	var file string
	if cache != "" {
		var names []byte
		for _, document := range documents {
			names = fmt.Appendf(names, "%q %q %s\n", document.URL, document.Title, document.TextHash)
		}
		file = filepath.Join(cache, disk.Digest(names)[:32]+cacheSuffix)
	}
	segment, _, err := retrieval.OpenFile(file)
	if err == nil {
		disk.Touch(file)
	} else {
		data := buildSegment(documents, file)
		if segment, _, err = retrieval.OpenFile(file); err != nil {
			segment, _, _ = retrieval.Open(bytes.NewReader(data), int64(len(data))) // what was just built is whole
		}
	}
	segment.Spare = sync.OnceValue(func() io.ReaderAt { return bytes.NewReader(buildSegment(documents, file)) })
	return segment
}

// buildSegment also saves it to file, if that is set and every document is still as its entry says.
func buildSegment(documents []source.Entry, file string) []byte {
	var changed atomic.Bool
	analyzed := make([]retrieval.Analyzed, len(documents))
	cores.Each(len(documents), func(i int) {
		whole, err := documents[i].Read()
		if analyzed[i] = retrieval.Analyze(wordsOf(whole)); err != nil || file != "" && whole.Hash() != documents[i].TextHash {
			changed.Store(true)
		}
	})
	data := retrieval.Build(analyzed, nil)
	if file != "" && !changed.Load() {
		_ = disk.WriteFile(file, data)
	}
	return data
}

// wordsVersion names the saved index. Raise it whenever wordsOf would give the same document other words.
const wordsVersion = "3"

// wordsOf is what a document is indexed by. It may depend on the document's URL, its title and its
// text, which opens with its other labels: a saved index is used again while those are the same.
func wordsOf(document source.Document) retrieval.Document {
	const openingBytes = 20_000
	name, opening := strings.TrimSuffix(document.URL, path.Ext(document.URL)), document.Text[:min(len(document.Text), openingBytes)]
	words := retrieval.Document{Title: document.Title, FileName: retrieval.FileName(name, document.PublishedAt, opening)}
	for block := range text.Blocks(document.Text) {
		if block.Kind != text.Aside && block.Kind != text.Label {
			words.Blocks = append(words.Blocks, retrieval.Block{Text: block.Text, IsHeading: block.Kind == text.Heading})
		}
	}
	return words
}
