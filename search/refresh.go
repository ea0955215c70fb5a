package search

import (
	"errors"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"compendium/okf"
)

const (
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
	// pages and bytes are totals over the live pages.
	pages int
	bytes int64
}

func (v *view) admit(page int) {
	v.live[page] = true
	v.pages++
	v.bytes += v.Pages[page].Stamp.Size
}

func livePages(views []view) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, v := range views {
			for i := range v.Pages {
				if v.live[i] && !yield(&v.Pages[i]) {
					return
				}
			}
		}
	}
}

// reviewsStand reports whether the index still has the trust of each page right.
func (s *shelf) reviewsStand() bool {
	history := okf.HistoryOf(s.Dir)
	for page := range livePages(s.words) {
		if len(page.Reviews.All) > 0 && !page.stands(history) {
			return false
		}
	}
	return true
}

// refreshWords indexes the pages that no segment has as they are now.
//
// The cache is a folder of segments with no list and no lock. Processes that
// race may index a page twice, and the spare copy is dropped like any outdated one.
func (s *shelf) refreshWords() ([]view, error) {
	// Without a cache folder the index lives in memory.
	cache, err := okf.CacheDir(s.Dir)
	if err != nil {
		cache = ""
	}
	var segments []*segment
	var loading sync.WaitGroup
	if s.words == nil && cache != "" {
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
	files = slices.DeleteFunc(files, func(f okf.File) bool { return !isConcept(f) || !s.includes(f.Path) })
	views, missing := s.match(segments, files)
	for len(missing) > 0 {
		n, size := 0, int64(0)
		for ; n < len(missing) && size < segmentBytes; n++ {
			size += missing[n].Stamp.Size
		}
		built, err := buildSegment(s.Dir, missing[:n], cache)
		if err != nil {
			return nil, err
		}
		v := view{segment: built, shelf: s, live: make([]bool, n)}
		for i := range n {
			v.admit(i)
		}
		views, missing = append(views, v), missing[n:]
	}
	return views, nil
}

// match pairs the segments' pages with today's files. It returns the segments worth keeping, deletes the others, and returns the
// files that are left without one.
func (s *shelf) match(segments []*segment, files []okf.File) (views []view, missing []okf.File) {
	unclaimed := make(map[string]okf.Stamp, len(files))
	for _, file := range files {
		unclaimed[file.Path] = file.Stamp
	}
	small, history := 0, okf.HistoryOf(s.Dir)
	for _, segment := range segments {
		v := view{segment: segment, shelf: s, live: make([]bool, len(segment.Pages))}
		for i, page := range segment.Pages {
			if stamp, ok := unclaimed[page.Path]; ok && page.Stamp.Same(stamp) && page.stands(history) {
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
		if !v.Damaged() && 2*v.pages >= len(v.Pages) && (small <= mostSmall || v.bytes >= smallBytes) {
			return false
		}
		for i, page := range v.Pages {
			if v.live[i] {
				unclaimed[page.Path] = page.Stamp
			}
		}
		_ = os.Remove(v.file) // it may have none, and one that stays is dropped again next time
		return true
	})
	return views, slices.DeleteFunc(files, func(f okf.File) bool { _, ok := unclaimed[f.Path]; return !ok })
}

func (s Source) includes(file string) bool {
	return len(s.Folders) == 0 || slices.ContainsFunc(s.Folders, func(folder string) bool {
		folder = path.Clean(folder)
		return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
	})
}

func isConcept(f okf.File) bool { return okf.IsMarkdown(f.Path) && !okf.IsReserved(f.Path) }

func isUnreadable(doc *okf.Document) bool {
	problem, ok := errors.AsType[okf.Problem](doc.Err())
	return ok && problem.Code == okf.Unreadable
}
