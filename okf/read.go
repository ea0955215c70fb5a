package okf

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"compendium/internal/base/cores"
)

// ReadFile returns the bytes of one file of the bundle in dir. It refuses what
// [List] would leave out, and anything past [MaxFileBytes].
func ReadFile(dir, name string) ([]byte, error) {
	root, err := openRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if !fs.ValidPath(name) || strings.Contains("/"+filepath.ToSlash(name), "/.") {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("not a path inside the bundle")}
	}
	for part := name; part != "."; part = path.Dir(part) {
		info, err := root.Lstat(part)
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: name, Err: cause(err)}
		}
		if !info.IsDir() && !info.Mode().IsRegular() {
			return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("a symbolic link or special file")}
		}
	}
	return readListed(root, name, new(bytes.Buffer))
}

// readListed returns bytes that last until buffer is used again.
func readListed(root *os.Root, name string, buffer *bytes.Buffer) ([]byte, error) {
	f, err := root.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileBytes {
		return nil, &fs.PathError{Op: "read", Path: name, Err: ErrTooLarge}
	}
	buffer.Reset()
	buffer.Grow(int(info.Size()) + bytes.MinRead)
	_, err = buffer.ReadFrom(io.LimitReader(f, MaxFileBytes+1))
	return buffer.Bytes(), err
}

var readBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// ReadEach parses the listed files of the bundle in dir on all cores, and calls
// use, concurrently, with each one's position in files. A file that cannot be
// read gives an empty document with an [Unreadable] problem.
func ReadEach(dir string, files []File, use func(i int, doc *Document)) error {
	return HistoryOf(dir).readEach(files, use)
}

func (h *History) readEach(files []File, use func(i int, doc *Document)) error {
	root, err := openRoot(h.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	runs := runsOf(files)
	cores.Each(len(runs), func(n int) {
		run := runs[n]
		buffer := readBuffers.Get().(*bytes.Buffer)
		defer readBuffers.Put(buffer)
		folder, folderErr := root.OpenRoot(folderOf(files[run.start].Path))
		if folderErr == nil {
			defer folder.Close()
		}
		for i := run.start; i < run.end; i++ {
			name, data, err := files[i].Path, []byte(nil), folderErr
			if err == nil {
				data, err = readListed(folder, path.Base(name), buffer)
			}
			if err != nil {
				use(i, &Document{Path: name, BodyLine: 1, Problems: []Problem{unreadable(name, err)}})
			} else {
				use(i, h.Parse(name, data))
			}
		}
	})
	return nil
}

// run is a few files that share a folder, which is then opened once for them.
type run struct {
	start, end int
	size       int64
}

// runsOf puts the largest runs first, so that no core is left alone with a long index at the end.
func runsOf(files []File) (runs []run) {
	const mostFiles, mostBytes = 16, 256 << 10
	for i, file := range files {
		if last := len(runs) - 1; last < 0 || i-runs[last].start == mostFiles || runs[last].size > mostBytes || folderOf(file.Path) != folderOf(files[i-1].Path) {
			runs = append(runs, run{start: i})
		}
		runs[len(runs)-1].end = i + 1
		runs[len(runs)-1].size += file.Stamp.Size
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.size/mostBytes, a.size/mostBytes) })
	return runs
}
