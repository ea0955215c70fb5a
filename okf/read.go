package okf

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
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
	root, err := openRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	starts := runsOf(files)
	inParallel(len(starts)-1, func(run int) {
		buffer := readBuffers.Get().(*bytes.Buffer)
		defer readBuffers.Put(buffer)
		folder, folderErr := root.OpenRoot(path.Dir(files[starts[run]].Path))
		if folderErr == nil {
			defer folder.Close()
		}
		for i := starts[run]; i < starts[run+1]; i++ {
			name, data, err := files[i].Path, []byte(nil), folderErr
			if err == nil {
				data, err = readListed(folder, path.Base(name), buffer)
			}
			if err != nil {
				use(i, &Document{Path: name, BodyLine: 1, Problems: []Problem{unreadable(name, err)}})
			} else {
				use(i, Parse(name, data))
			}
		}
	})
	return nil
}

// runsOf cuts files into short runs that share a folder, which is then opened
// once for each. It returns where each begins, and where the last ends.
func runsOf(files []File) (starts []int) {
	const mostFiles = 16
	for i, file := range files {
		if i == 0 || i-starts[len(starts)-1] == mostFiles || path.Dir(file.Path) != path.Dir(files[i-1].Path) {
			starts = append(starts, i)
		}
	}
	return append(starts, len(files))
}
