// Package library keeps compendiums in one movable, strict OKF bundle:
//
//	index.md
//	compendiums/index.md    one line for each entry
//	compendiums/ID/         an entry
//	.evidence/ID/           the saved text of its sources, which Git ignores
//
// Every function takes the library's lock, so any number of processes may use
// one library at once. A process that is killed leaves the old entry or the new.
package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/render/okfreport"
)

// Entry is one compendium in a library.
type Entry struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Path is the entry's folder.
	Path string `json:"path"`
}

// Options adjust [Publish] and [Import].
type Options struct {
	// Force replaces an entry even if it was edited, in the library or before.
	Force bool
	// EvidenceDir holds saved sources, of which the cited ones are copied.
	// For Import it defaults to the input's own; see [EvidenceDir].
	EvidenceDir string
}

// Reasons for a refusal that changed nothing.
var (
	ErrNotLibrary = errors.New("not a library")
	ErrNoEntry    = errors.New("no such entry")
	ErrEdited     = errors.New("has been edited by hand")
)

// Remove deletes an entry and its evidence. An entry that was edited needs force.
func Remove(ctx context.Context, dir, id string, force bool) (entry Entry, err error) {
	if !Is(dir) {
		return Entry{}, notLibrary(dir)
	}
	err = write(ctx, dir, func(inv *inventory) error {
		at := slices.IndexFunc(inv.items, func(i item) bool { return i.ID == id })
		if at < 0 {
			return fmt.Errorf("%w %q; see: compendium library list %s", ErrNoEntry, id, text.ShellWord(dir))
		}
		entry = inv.items[at].Entry
		if err := checkUnedited(entry.Path, nil, force); err != nil {
			return adviseForce(err)
		}
		return inv.change(id, func() error { return disk.RemoveDir(entry.Path) })
	})
	return entry, err
}

// List returns the entries in the order of the index.
func List(ctx context.Context, dir string) ([]Entry, error) {
	if !Is(dir) {
		return nil, notLibrary(dir)
	}
	entries := []Entry{}
	err := View(ctx, dir, func() error {
		inv, err := readInventory(dir)
		if err != nil {
			return err
		}
		for _, item := range inv.items {
			entries = append(entries, item.Entry)
		}
		return nil
	})
	return entries, err
}

// Is reports whether dir is a library.
func Is(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, entriesName))
	if err == nil && !info.IsDir() {
		return false
	}
	// A first publication writes the indexes and then removes its pending mark. Looking
	// for the mark first means that one or the other is seen.
	if isPending(dir) {
		return true
	}
	index, _ := readText(dir, inventoryName)
	root, _ := readText(dir, rootName)
	return strings.HasPrefix(index, inventoryHeading) || root == rootIndex
}

// Locate returns the library and id of the entry at path, if it is one.
func Locate(path string) (dir, id string, ok bool) {
	path = disk.RealPath(path)
	parent := filepath.Dir(path)
	dir = filepath.Dir(parent)
	return dir, filepath.Base(path), filepath.Base(parent) == entriesName && Is(dir)
}

// CheckWritable reports whether [Publish] could use dir. It leaves nothing behind.
func CheckWritable(dir string) error {
	if err := checkFolder(dir); err != nil {
		return err
	}
	if Is(dir) {
		inv, err := readInventory(dir)
		if err != nil {
			return err
		}
		if inv.handWritten != nil {
			return inv.handWritten
		}
	}
	nearest := filepath.Join(dir, entriesName)
	for nearest != filepath.Dir(nearest) {
		if _, err := os.Stat(nearest); err == nil {
			break
		}
		nearest = filepath.Dir(nearest)
	}
	probe, err := os.MkdirTemp(nearest, ".probe-")
	if err != nil {
		return fmt.Errorf("cannot write to the library %s: %w", dir, errors.Unwrap(err))
	}
	return os.Remove(probe)
}

// checkFolder accepts a library, or a place where one can be made. It takes no
// lock, so it must accept every state that a first publication passes through.
func checkFolder(dir string) error {
	children, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s is %w: %w", dir, ErrNotLibrary, errors.Unwrap(err))
	}
	if slices.ContainsFunc(children, func(e fs.DirEntry) bool { return !okfreport.Hidden(e.Name()) }) && !Is(dir) {
		return cmp.Or(refuseCatalog(dir), fmt.Errorf("%s holds other files and is %w: name a new or empty folder", dir, ErrNotLibrary))
	}
	return nil
}

// refuseCatalog says how to convert dir if it is a library of Compendium Scribe from before it used OKF.
func refuseCatalog(dir string) error {
	if entries, _ := fs.Glob(os.DirFS(dir), entriesName+"/*/compendium.xml"); entries == nil {
		return nil
	}
	return fmt.Errorf("%s is %w of this kind, since its entries are XML; copy them to a new one with: compendium library import NEW %s/*/compendium.xml",
		dir, ErrNotLibrary, text.ShellWord(filepath.Join(dir, entriesName)))
}

func notLibrary(dir string) error {
	if err := refuseCatalog(dir); err != nil {
		return err
	}
	if checkFolder(dir) != nil {
		return fmt.Errorf("%s is %w; name the folder that was given to --library", dir, ErrNotLibrary)
	}
	return fmt.Errorf("%s is %w; make one with: compendium library import %s INPUT", dir, ErrNotLibrary, text.ShellWord(dir))
}

func entryDir(dir, id string) string { return filepath.Join(dir, entriesName, id) }
