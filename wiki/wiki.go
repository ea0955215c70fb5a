package wiki

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/text"
	"compendium/okf"
)

const (
	rawDir     = "raw"
	sourcesDir = "sources"
	// stateDir holds the lock, an unfinished change and compile's runs. Git ignores it.
	stateDir = ".compendium"
)

// ErrInvalid marks a request that was refused before anything was written.
var ErrInvalid = errors.New("invalid request")

type invalidError struct{ error }

func (invalidError) Is(target error) bool { return target == ErrInvalid }
func (e invalidError) Unwrap() error      { return e.error }

func invalidf(format string, args ...any) error { return invalidError{fmt.Errorf(format, args...)} }

// Wiki is a bundle that can be changed. It is safe for concurrent use.
type Wiki struct {
	Dir string
	// NoCommit leaves changes out of git.
	NoCommit bool
}

// Open returns the wiki in dir, which may be any OKF bundle.
func Open(dir string) (*Wiki, error) {
	w, empty, err := inspect(dir)
	if err == nil && empty && !w.interrupted() {
		return nil, invalidf("there is no wiki in %s; make one with: compendium wiki init %s", dir, text.ShellWord(dir))
	}
	return w, err
}

// Adopt is [Open], but also accepts a folder that is empty or missing, which
// the first change sets up. It writes nothing.
func Adopt(dir string) (*Wiki, error) {
	w, _, err := inspect(dir)
	return w, err
}

func inspect(dir string) (w *Wiki, empty bool, err error) {
	w = &Wiki{Dir: filepath.Clean(dir)}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, invalidf("%s cannot hold a wiki: %w", dir, errors.Unwrap(err))
	}
	empty = !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' })
	if declaresVersion(dir) || w.interrupted() {
		return w, empty, nil
	}
	// A bundle does not reach into its dot-folders.
	for at := realPath(dir); filepath.Base(at)[0] != '.' && filepath.Dir(at) != at; at = filepath.Dir(at) {
		if declaresVersion(filepath.Dir(at)) {
			return nil, false, invalidf("%s is a folder inside the bundle %s; name that instead", dir, filepath.Dir(at))
		}
	}
	if empty {
		return w, true, nil
	}
	bundle, err := okf.LoadCached(dir)
	if err != nil {
		return nil, false, err
	}
	typed := 0 // pages with a type, less those without
	for _, page := range bundle.Concepts() {
		if page.Type != "" {
			typed++
		} else {
			typed--
		}
	}
	if hasLayout(bundle) || typed > 0 && bundle.Has(okf.IndexName) {
		return w, false, nil
	}
	return nil, false, invalidf("%s holds other files and is not the root of an OKF bundle; name a new or empty folder", dir)
}

func declaresVersion(dir string) bool {
	data, err := okf.ReadFile(dir, okf.IndexName)
	return err == nil && okf.Parse(okf.IndexName, data[:min(len(data), 4096)]).Value("okf_version") != nil
}

func hasLayout(b *okf.Bundle) bool {
	return b.Has(okf.IndexName) && b.Has(okf.LogName) && b.Has(path.Join(sourcesDir, okf.IndexName))
}

func inRaw(name string) bool { return strings.HasPrefix(name, rawDir+"/") }

// Originals returns a test for the Markdown files of a bundle that are
// originals and not pages, as in a wiki that another tool made. In a bundle that
// is not laid out as a wiki, raw/ is a folder like any other.
func Originals(b *okf.Bundle) func(path string) bool {
	isWiki := hasLayout(b)
	return func(name string) bool { return isWiki && inRaw(name) }
}

// stateFolder makes and returns the folder for a wiki's working files.
func (w *Wiki) stateFolder() (string, error) {
	dir := filepath.Join(w.Dir, stateDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s must be a folder, not a link; remove it", dir)
	}
	ignore := filepath.Join(dir, ".gitignore")
	if info, err := os.Lstat(ignore); err == nil && info.Size() > 0 {
		return dir, nil
	}
	return dir, os.WriteFile(ignore, []byte("*\n"), 0o666)
}

// RunsDir is where compile keeps the sidecars of its runs.
func (w *Wiki) RunsDir() string { return filepath.Join(w.Dir, stateDir, "runs") }

// OfRuns returns the wiki whose [Wiki.RunsDir] is dir.
func OfRuns(dir string) (*Wiki, error) {
	w := &Wiki{Dir: filepath.Join(dir, "..", "..")}
	if !strings.HasSuffix(realPath(dir), (&Wiki{Dir: string(filepath.Separator)}).RunsDir()) {
		return nil, invalidf("the sidecars of a compile must be in their wiki's %s folder, not in %s", (&Wiki{}).RunsDir(), dir)
	}
	_, err := w.stateFolder()
	return w, err
}

// Hash returns the wiki's root hash, without its logs. It is empty for a wiki
// that has no folder yet.
func (w *Wiki) Hash() (string, error) {
	if _, err := os.Stat(w.Dir); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	tree, err := okf.Hash(w.Dir, okf.HashOptions{NoLog: true})
	if err != nil || len(tree.Children) == 0 {
		return "", err
	}
	return tree.Hash, nil
}

const producerName = "compendium/"

// producer is who wrote a page that this program put together.
func producer() string { return producerName + contracts.Version }
