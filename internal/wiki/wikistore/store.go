// Package wikistore applies a change to a wiki: under its lock, with the indexes
// and the log kept up, linted, whole or not at all, and as one git commit.
package wikistore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/okf"
)

// The folders of a wiki.
const (
	RawDir     = "raw"
	SourcesDir = "sources"
	// SourceType is the type of the page that each original has.
	SourceType = "Source"
	// stateDir holds the lock, an unfinished change and compile's runs. Git ignores it.
	stateDir = ".compendium"
)

// ErrInvalid marks a request that was refused before anything was written.
var ErrInvalid = errors.New("invalid request")

type invalidError struct{ error }

func (invalidError) Is(target error) bool { return target == ErrInvalid }
func (e invalidError) Unwrap() error      { return e.error }

// Invalidf is [fmt.Errorf] for an [ErrInvalid].
func Invalidf(format string, args ...any) error { return invalidError{fmt.Errorf(format, args...)} }

// Store is a wiki's folder. It is safe for concurrent use.
type Store struct {
	Dir      string
	NoCommit bool
	// DryRun works out each change, and writes nothing.
	DryRun bool
}

// Inspect returns the wiki that is in dir or can be made there, and whether dir is still empty.
func Inspect(dir string) (w *Store, empty bool, err error) {
	w = &Store{Dir: filepath.Clean(dir)}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, Invalidf("%s cannot hold a wiki: %w", dir, errors.Unwrap(err))
	}
	empty = !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' })
	if DeclaresVersion(dir) || w.Interrupted() {
		return w, empty, nil
	}
	// A bundle does not reach into its dot-folders.
	for at := disk.RealPath(dir); filepath.Base(at)[0] != '.' && filepath.Dir(at) != at; at = filepath.Dir(at) {
		if DeclaresVersion(filepath.Dir(at)) {
			return nil, false, Invalidf("%s is a folder inside the bundle %s; name that instead", dir, filepath.Dir(at))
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
	if HasLayout(bundle) || typed > 0 && bundle.Has(okf.IndexName) {
		return w, false, nil
	}
	return nil, false, Invalidf("%s holds other files and is not the root of an OKF bundle; name a new or empty folder", dir)
}

// DeclaresVersion reports whether dir has an index that says it is the root of a bundle.
func DeclaresVersion(dir string) bool {
	data, err := okf.ReadFile(dir, okf.IndexName)
	return err == nil && okf.Parse(okf.IndexName, data[:min(len(data), 4096)]).Value("okf_version") != nil
}

// HasLayout reports whether a bundle has the files that every wiki begins with.
func HasLayout(b *okf.Bundle) bool {
	return b.Has(okf.IndexName) && b.Has(okf.LogName) && b.Has(path.Join(SourcesDir, okf.IndexName))
}

// InRaw reports whether name is among the originals.
func InRaw(name string) bool { return strings.HasPrefix(name, RawDir+"/") }

// Originals returns a test for the Markdown files of a bundle that are
// originals and not pages, as in a wiki that another tool made. In a bundle that
// is not laid out as a wiki, raw/ is a folder like any other.
func Originals(b *okf.Bundle) func(path string) bool {
	isWiki := HasLayout(b)
	return func(name string) bool { return isWiki && InRaw(name) }
}

// stateFolder makes and returns the folder for a wiki's working files.
func (w *Store) stateFolder() (string, error) {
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
func (w *Store) RunsDir() string { return filepath.Join(w.Dir, stateDir, "runs") }

// RunsAreShared reports whether someone has committed sidecars, which then need not be this user's.
func (w *Store) RunsAreShared(ctx context.Context) bool {
	tracked, _ := w.Git(ctx, nil, "ls-files", "--", ":(icase)"+stateDir) // there may be no repository
	return tracked != ""
}

// OfRuns returns the wiki whose [Store.RunsDir] is dir.
func OfRuns(dir string) (*Store, error) {
	w := &Store{Dir: filepath.Join(dir, "..", "..")}
	if !strings.HasSuffix(disk.RealPath(dir), (&Store{Dir: string(filepath.Separator)}).RunsDir()) {
		return nil, Invalidf("the sidecars of a compile must be in their wiki's %s folder, not in %s", (&Store{}).RunsDir(), dir)
	}
	_, err := w.stateFolder()
	return w, err
}

// Hash returns the wiki's root hash, without its logs. It is empty for a wiki
// that has no folder yet.
func (w *Store) Hash() (string, error) {
	if _, err := os.Stat(w.Dir); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	tree, err := okf.Hash(w.Dir, okf.HashOptions{NoLog: true})
	if err != nil || len(tree.Children) == 0 {
		return "", err
	}
	return tree.Hash, nil
}

// ProducerName begins the author of every page that this program put together.
const ProducerName = "compendium/"

// Producer is who wrote a page that this program put together.
func Producer() string { return ProducerName + contracts.Version }

// Load returns the wiki's pages, of which a wiki that has no folder yet has none.
func (w *Store) Load() (*okf.Bundle, error) {
	if _, err := os.Stat(w.Dir); errors.Is(err, fs.ErrNotExist) {
		return (&okf.Bundle{Dir: w.Dir}).With(nil), nil
	}
	return okf.LoadCached(w.Dir)
}

// StatDir returns nil unless dir is a folder.
func StatDir(dir string) os.FileInfo {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return info
	}
	return nil
}

// IsVisiblePath reports whether name is a path inside a wiki, with no dot-file in it.
func IsVisiblePath(name string) bool {
	_, err := filepath.Localize(name)
	return err == nil && !strings.Contains("/"+name, "/.") && !strings.ContainsAny(name, "\\\n\r") && strings.Count(name, "/") < okf.MaxDepth
}
