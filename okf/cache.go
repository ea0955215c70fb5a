package okf

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"compendium/internal/base/disk"
)

const (
	// cacheFormat changes whenever the same file would give another [Page].
	cacheFormat = "5"
	// A cache is saved again once 1/resaveShare of the bundle had to be parsed;
	// below that, parsing each time is cheaper than saving.
	resaveShare = 25
)

// CacheDir returns the folder, under the user's cache folder, for data derived
// from the bundle in dir by this version of the program. It can be deleted at any time.
func CacheDir(dir string) (string, error) {
	base, err := disk.CacheDir("bundles")
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	version := cacheFormat
	if build, ok := debug.ReadBuildInfo(); ok {
		version += build.Main.Version
	}
	cache := filepath.Join(base, disk.Digest([]byte(version + "\x00" + dir))[:24])
	if _, err := os.Stat(cache); err == nil {
		return cache, nil
	}
	disk.Trim(base)
	return cache, os.MkdirAll(cache, 0o700) // it holds what private pages say
}

// LoadCached is [Load], but parses only the files that changed since an earlier
// call. A cache that is missing, damaged or unwritable only costs time.
func LoadCached(dir string) (*Bundle, error) {
	cache, err := CacheDir(dir)
	if err != nil {
		return Load(dir)
	}
	cache = filepath.Join(cache, "pages")
	b, parsed, err := load(dir, disk.Unpack[record](cache), (*Document).Page)
	if err != nil {
		return nil, err
	}
	if parsed*resaveShare > totalSize(MarkdownFiles(b.Files)) {
		if data, err := disk.Pack(b.records()); err == nil {
			_ = disk.WriteFile(cache, data) // a cache that cannot be saved only costs time
		}
	}
	return b, nil
}

// Refresh returns the bundle as it is on disk now, parsing only what changed.
func (b *Bundle) Refresh() (*Bundle, error) {
	next, _, err := load(b.Dir, b.records(), (*Document).Page)
	if err == nil && slices.Equal(next.Pages, b.Pages) && slices.Equal(next.Files, b.Files) && slices.Equal(next.skipped, b.skipped) {
		return b, nil // with the backlinks that it may have worked out
	}
	return next, err
}

// record is a page and the stamp of the file that it was read from.
type record struct {
	Stamp Stamp
	Page  *Page
}

func (b *Bundle) records() []record {
	records := make([]record, 0, len(b.Pages))
	for i, file := range MarkdownFiles(b.Files) {
		// A failure to read may be gone next time, with the file as it was.
		if page := b.Pages[i]; file.Stamp.Settled && !page.unreadable() {
			records = append(records, record{file.Stamp, page})
		}
	}
	return records
}

// load also returns how many bytes it had to parse.
func load(dir string, known []record, facts func(*Document) *Page) (*Bundle, int64, error) {
	files, skipped, err := List(dir)
	if err != nil {
		return nil, 0, err
	}
	sources, history := MarkdownFiles(files), HistoryOf(dir)
	pages := make([]*Page, len(sources))
	var changed []File
	var places []int
	for i, file := range sources {
		for len(known) > 0 && known[0].Page.Path < file.Path {
			known = known[1:]
		}
		if len(known) > 0 && known[0].Page.Path == file.Path && known[0].Stamp.Same(file.Stamp) {
			pages[i] = history.judgePage(known[0].Page)
		} else {
			changed, places = append(changed, file), append(places, i)
		}
	}
	if err := history.readEach(changed, func(i int, doc *Document) { pages[places[i]] = facts(doc) }); err != nil {
		return nil, 0, err
	}
	return newBundle(history, files, pages, skipped), totalSize(changed), nil
}

func totalSize(files []File) (size int64) {
	for _, file := range files {
		size += file.Stamp.Size
	}
	return size
}
