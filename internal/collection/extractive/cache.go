package extractive

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/collection/retrieval"
	"compendium/internal/collection/source"
)

const (
	// cacheSuffix changes whenever the same documents would give another segment.
	cacheSuffix = "." + wordsVersion + "." + retrieval.Format
	// segmentBytes of text make one segment, so an edit leaves most segments as they were.
	segmentBytes = 2 << 20
	// leastCachedBytes is indexed about as fast as it is saved.
	leastCachedBytes = 512 << 10
	mostCacheBytes   = 512 << 20
	cacheLife        = 30 * 24 * time.Hour
)

// collect indexes documents in segments, side by side.
func collect(documents []source.Entry) *retrieval.Collection {
	var groups [][]source.Entry
	start, size, total := 0, 0, 0
	for i, document := range documents {
		total += document.Bytes
		if size += document.Bytes; size >= segmentBytes || i == len(documents)-1 {
			groups, start, size = append(groups, documents[start:i+1]), i+1, 0
		}
	}
	var cache string
	if total >= leastCachedBytes && os.Getenv("COMPENDIUM_NO_CACHE") == "" {
		if dir, err := disk.CacheDir("sources"); err == nil && os.MkdirAll(dir, 0o700) == nil { // it holds the words of private documents
			cache = dir
		}
	}
	views := make([]retrieval.View, len(groups))
	cores.Each(len(groups), func(i int) { views[i].Segment = segmentOf(groups[i], cache) })
	if cache != "" {
		trim(cache)
	}
	return retrieval.NewCollection(views)
}

// segmentOf returns the documents' segment from the cache, or else builds and saves it.
// A cache that is missing, damaged or unwritable only costs time.
func segmentOf(documents []source.Entry, cache string) *retrieval.Segment {
	var file string
	if cache != "" {
		file = filepath.Join(cache, digestOf(documents)+cacheSuffix)
		data, _ := os.ReadFile(file)
		if saved, _, err := retrieval.Open(bytes.NewReader(data), int64(len(data))); err == nil && saved.Check() == nil {
			_ = os.Chtimes(file, time.Time{}, time.Now()) // in use, so not to be trimmed
			return saved
		}
	}
	analyzed := make([]retrieval.Analyzed, len(documents))
	for i, document := range documents {
		whole, _ := document.Read() // it is in memory
		analyzed[i] = retrieval.Analyze(wordsOf(whole))
	}
	data := retrieval.Build(analyzed, nil)
	if file != "" {
		_ = disk.WriteFile(file, data)
	}
	built, _, _ := retrieval.Open(bytes.NewReader(data), int64(len(data))) // what was just built is whole
	return built
}

func digestOf(documents []source.Entry) string {
	sum := sha256.New()
	for _, document := range documents {
		fmt.Fprintf(sum, "%q %q %s\n", document.URL, document.Title, document.Hash())
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// trim deletes the segments that were used longest ago.
func trim(cache string) {
	size := int64(0)
	for _, file := range disk.NewestFirst(cache) {
		if size += file.Size(); size > mostCacheBytes || time.Since(file.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(cache, file.Name())) // tidying only
		}
	}
}
