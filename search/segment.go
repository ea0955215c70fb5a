package search

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/internal/collection/retrieval"
	"compendium/okf"
	"compendium/render/okfreport"
)

// segmentSuffix changes whenever the same page would give other postings or another entry.
const segmentSuffix = ".4." + retrieval.Format

// A segment is the word index of some pages. It never changes: a page counts
// only while its file still has the stamp that it was read under.
type segment struct {
	*retrieval.Segment
	Pages []entry
	// file is where the segment is cached, or "".
	file string
}

// entry is what ranking, filtering and links need to know of a page.
type entry struct {
	Path          string
	Stamp         okf.Stamp
	Title         string // by titleKey
	Type, Status  string
	Tags, Aliases []string
	Trust         okf.Trust
	Reviews       okf.Reviews
	// Listing marks a page that only says where a document's parts are.
	Listing bool
}

// stands reports whether the page has the same reviews by the present history, which can change while no file does.
func (e entry) stands(history *okf.History) bool {
	return slices.Equal(e.Reviews.All, history.Judge(e.Path, e.Reviews).All)
}

func newEntry(doc *okf.Document) entry {
	return entry{Path: doc.Path, Title: titleKey(doc.Name()), Type: doc.Type, Status: doc.Lifecycle(), Tags: doc.Tags, Aliases: doc.Aliases, Trust: trustOf(doc), Reviews: doc.Reviews, Listing: isListing(doc)}
}

func titleKey(s string) string { return strings.ToLower(norm.NFC.String(text.OneLine(s))) }

func analyze(doc *okf.Document) retrieval.Analyzed {
	words := retrieval.Document{Title: doc.Name(), Description: doc.Description, FileName: path.Base(okf.ID(doc.Path)), Tags: slices.Concat(doc.Tags, doc.Aliases)}
	for _, block := range withoutBookkeeping(doc, okfreport.WithoutMethod(doc, okfreport.Blocks(doc.Body))) {
		words.Blocks = append(words.Blocks, retrieval.Block{Text: block.Text, IsHeading: block.IsHeading})
	}
	return retrieval.Analyze(words)
}

// buildSegment indexes files, and saves the result in cache unless that is empty.
func buildSegment(dir string, files []okf.File, cache string) (*segment, error) {
	entries, pages := make([]entry, len(files)), make([]retrieval.Analyzed, len(files))
	err := okf.ReadEach(dir, files, func(i int, doc *okf.Document) {
		entries[i], pages[i] = newEntry(doc), analyze(doc)
		if entries[i].Stamp = files[i].Stamp; isUnreadable(doc) {
			entries[i].Stamp.Settled = false // try again next time
		}
	})
	var label bytes.Buffer
	if err := errors.Join(err, gob.NewEncoder(&label).Encode(entries)); err != nil {
		return nil, err
	}
	data := retrieval.Build(pages, label.Bytes())
	if cache != "" && slices.ContainsFunc(entries, func(e entry) bool { return e.Stamp.Settled }) {
		// A segment that cannot be saved is only built again.
		if name := filepath.Join(cache, rand.Text()+segmentSuffix); disk.WriteFile(name, data) == nil {
			if saved, err := openSegment(name); err == nil {
				return saved, nil
			}
		}
	}
	words, _, err := retrieval.Open(bytes.NewReader(data), int64(len(data)))
	return &segment{Segment: words, Pages: entries}, err
}

func openSegment(name string) (*segment, error) {
	words, label, err := retrieval.OpenFile(name)
	if err != nil {
		return nil, err
	}
	s := &segment{Segment: words, file: name}
	if err = gob.NewDecoder(bytes.NewReader(label)).Decode(&s.Pages); err != nil {
		s.Close()
	}
	return s, err
}

// readSegments returns the segments in the cache that open, and deletes the rest.
func readSegments(cache string) (segments []*segment) {
	entries, _ := os.ReadDir(cache) // no folder, no segments
	for _, entry := range entries {
		if name := filepath.Join(cache, entry.Name()); strings.HasSuffix(name, segmentSuffix) {
			if s, err := openSegment(name); err == nil {
				segments = append(segments, s)
			} else {
				_ = os.Remove(name) // if it stays, it is skipped again
			}
		}
	}
	return segments
}
