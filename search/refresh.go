package search

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"compendium/internal/disk"
	"compendium/okf"
)

const (
	// segmentSuffix changes whenever the same page would give other postings.
	segmentSuffix = ".words3"
	// segmentBytes of Markdown make one segment, which bounds the memory of a build.
	segmentBytes = 8 << 20
	// Each round of edits adds a small segment. Past mostSmall, they are merged.
	smallBytes, mostSmall = segmentBytes / 16, 12
)

// view is a segment and which of its pages are current.
type view struct {
	*segment
	shelf *shelf
	live  []bool
	// pages, length and bytes are totals over the live pages.
	pages, length int
	bytes         int64
}

func (v *view) admit(page int) {
	v.live[page] = true
	v.pages++
	v.length += v.Pages[page].BodyLength
	v.bytes += v.Pages[page].Stamp.Size
}

// refreshWords indexes the pages that no segment has as they are now.
//
// The cache is a folder of segments with no list and no lock. Processes that
// race may index a page twice, and the spare copy is dropped like any outdated one.
func (s *shelf) refreshWords() ([]view, error) {
	// Without a cache folder the index lives in memory.
	cache, cacheErr := okf.CacheDir(s.Dir)
	var segments []*segment
	var loading sync.WaitGroup
	if s.words == nil && cacheErr == nil {
		loading.Go(func() { segments = readSegments(cache) })
	}
	files, _, err := okf.List(s.Dir)
	loading.Wait()
	if err != nil {
		return nil, err
	}
	for _, v := range s.words {
		segments = append(segments, v.segment)
	}
	files = slices.DeleteFunc(files, func(f okf.File) bool { return !isConcept(f) })
	views, missing := s.match(segments, files)
	for len(missing) > 0 {
		n, size := 0, int64(0)
		for ; n < len(missing) && size < segmentBytes; n++ {
			size += missing[n].Stamp.Size
		}
		v, err := s.index(missing[:n])
		if err != nil {
			return nil, err
		}
		if cacheErr == nil {
			v.save(cache)
		}
		views, missing = append(views, v), missing[n:]
	}
	return views, nil
}

// match returns the segments worth keeping, deletes the others, and returns the
// files that are left without one.
func (s *shelf) match(segments []*segment, files []okf.File) (views []view, missing []okf.File) {
	unclaimed := make(map[string]okf.Stamp, len(files))
	for _, file := range files {
		unclaimed[file.Path] = file.Stamp
	}
	small := 0
	for _, segment := range segments {
		v := view{segment: segment, shelf: s, live: make([]bool, len(segment.Pages))}
		for i, page := range segment.Pages {
			if stamp, ok := unclaimed[page.Path]; ok && page.Stamp.Same(stamp) {
				delete(unclaimed, page.Path)
				v.admit(i)
			}
		}
		if v.bytes < smallBytes {
			small++
		}
		views = append(views, v)
	}
	views = slices.DeleteFunc(views, func(v view) bool {
		if 2*v.pages >= len(v.Pages) && (small <= mostSmall || v.bytes >= smallBytes) {
			return false
		}
		for i, page := range v.Pages {
			if v.live[i] {
				unclaimed[page.Path] = page.Stamp
			}
		}
		_ = os.Remove(v.file) // if it stays, it is dropped again next time
		return true
	})
	return views, slices.DeleteFunc(files, func(f okf.File) bool { _, ok := unclaimed[f.Path]; return !ok })
}

func (s *shelf) index(files []okf.File) (view, error) {
	pages := make([]analyzed, len(files))
	err := okf.ReadEach(s.Dir, files, func(i int, doc *okf.Document) {
		stamp := files[i].Stamp
		if isUnreadable(doc) {
			stamp.Settled = false // try again next time
		}
		pages[i] = analyze(doc, stamp)
	})
	if err != nil {
		return view{}, err
	}
	v := view{segment: buildSegment(pages), shelf: s, live: make([]bool, len(pages))}
	for i := range pages {
		v.admit(i)
	}
	return v, nil
}

func isConcept(f okf.File) bool { return okf.IsMarkdown(f.Path) && !okf.IsReserved(f.Path) }

func isUnreadable(doc *okf.Document) bool {
	problem, ok := errors.AsType[okf.Problem](doc.Err())
	return ok && problem.Code == okf.Unreadable
}

// save is best effort: a segment that is not cached is only built again.
func (s *segment) save(cache string) {
	if !slices.ContainsFunc(s.Pages, func(page entry) bool { return page.Stamp.Settled }) {
		return
	}
	file := filepath.Join(cache, rand.Text()+segmentSuffix)
	if data, err := s.encode(); err == nil && disk.WriteFile(file, data) == nil {
		s.file = file
	}
}

// readSegments returns the whole segments in the cache, and deletes the rest.
func readSegments(cache string) []*segment {
	entries, _ := os.ReadDir(cache) // no folder, no segments
	var segments []*segment
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), segmentSuffix) {
			continue
		}
		file := filepath.Join(cache, entry.Name())
		data, _ := os.ReadFile(file) // unreadable is as good as damaged
		if s, err := decodeSegment(data); err == nil {
			s.file = file
			segments = append(segments, s)
		} else {
			_ = os.Remove(file) // if it stays, it is skipped again
		}
	}
	return segments
}
