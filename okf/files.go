package okf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"compendium/internal/base/cores"
)

// Limits on a bundle.
const (
	MaxFileBytes = 32 << 20
	MaxFiles     = 1_000_000
	MaxDepth     = 64
)

// ErrTooLarge is the error for a page past [MaxFileBytes].
var ErrTooLarge = fmt.Errorf("larger than %d MiB", MaxFileBytes>>20)

// File is a regular file in a bundle.
type File struct {
	Path  string
	Stamp Stamp
}

// Stamp tells, without reading a file, whether it may have changed.
type Stamp struct {
	Size, Modified, Changed int64
	// Settled is false while the file is so new that another write could leave
	// its times as they are.
	Settled bool
}

// Same reports whether a file read under stamp s is sure to be unchanged at now.
func (s Stamp) Same(now Stamp) bool { return s.Settled && s == now }

// StampOf returns the stamp of the file at an absolute path, without following a link. A missing file has one too.
func StampOf(name string) Stamp {
	now, e := time.Now(), looker(nil, nil)(name)
	return newStamp(e.size, e.modified, e.changed, now)
}

func newStamp(size, modified, changed int64, now time.Time) Stamp {
	// File times come from a clock that ticks every few milliseconds, or on
	// some file systems every two seconds.
	tick := 50 * time.Millisecond
	if modified%int64(time.Second) == 0 && changed%int64(10*time.Millisecond) == 0 {
		tick = 2 * time.Second
	}
	age := time.Duration(now.UnixNano() - cmp.Or(changed, modified))
	return Stamp{size, modified, changed, age.Abs() > tick}
}

// List returns the files of the bundle in dir, sorted by path, and a problem
// for each thing that it had to leave out.
func List(dir string) ([]File, []Problem, error) {
	root, err := openRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	l := lister{now: time.Now()}
	if err := l.walk(root, ".", 0); err != nil {
		return nil, nil, fmt.Errorf("read bundle %s: %w", dir, err)
	}
	slices.SortFunc(l.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	SortProblems(l.problems)
	return l.files, l.problems, nil
}

func openRoot(dir string) (*os.Root, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; a bundle is a folder", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("open bundle %s: %w", dir, cause(err))
	}
	return root, nil
}

var errTooManyFiles = fmt.Errorf("more than %d files", MaxFiles)

type lister struct {
	now      time.Time
	files    []File
	problems []Problem
}

// entry is what one look at a name in a folder tells.
type entry struct {
	mode                    fs.FileMode
	size, modified, changed int64
	err                     error
}

func (l *lister) walk(root *os.Root, folder string, depth int) error {
	dir, err := root.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name[0] == '.' })
	if len(l.files)+len(names) > MaxFiles {
		return errTooManyFiles
	}
	entries, look := make([]entry, len(names)), looker(root, dir)
	const batch = 256
	cores.Each((len(names)+batch-1)/batch, func(n int) {
		for i := n * batch; i < min((n+1)*batch, len(names)); i++ {
			entries[i] = look(names[i])
		}
	})
	l.files = slices.Grow(l.files, len(names))
	for i, e := range entries {
		name := names[i]
		if folder != "." {
			name = folder + "/" + name
		}
		switch {
		case e.err != nil:
		case e.mode.IsRegular():
			l.files = append(l.files, File{name, newStamp(e.size, e.modified, e.changed, l.now)})
		case e.mode.IsDir():
			e.err = l.descend(root, name, depth+1)
		case e.mode&fs.ModeSymlink != 0:
			l.problems = append(l.problems, Problem{name, 0, Warning, Symlink, "a symbolic link, which is not followed"})
		}
		if errors.Is(e.err, errTooManyFiles) {
			return e.err
		}
		if e.err != nil && !errors.Is(e.err, fs.ErrNotExist) {
			l.problems = append(l.problems, unreadable(name, e.err))
		}
	}
	return nil
}

func (l *lister) descend(parent *os.Root, folder string, depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("more than %d folders deep", MaxDepth)
	}
	root, err := parent.OpenRoot(path.Base(folder))
	if err != nil {
		return err
	}
	defer root.Close()
	return l.walk(root, folder, depth)
}

func unreadable(name string, err error) Problem {
	return Problem{name, 0, Error, Unreadable, cause(err).Error()}
}

func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// MarkdownFiles returns the files that are pages.
func MarkdownFiles(files []File) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !IsMarkdown(f.Path) })
}
