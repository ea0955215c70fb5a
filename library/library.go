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
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/disk"
	"compendium/internal/text"
	"compendium/render"
	"compendium/render/profile"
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

// Publish adds c to the library in dir, which it creates if need be. An entry
// with the same title, whatever its case and spacing, is replaced.
func Publish(ctx context.Context, dir string, c *contracts.Compendium, opts Options) (Entry, error) {
	files, err := render.ToOKF(c)
	if err != nil {
		return Entry{}, err
	}
	entry, err := publish(ctx, dir, files, c, opts)
	if errors.Is(err, ErrEdited) {
		// Research has no --force.
		err = fmt.Errorf("%w: copy what you want to keep, then run: compendium library remove --force %s %s", err, text.ShellWord(dir), entry.ID)
	}
	return entry, err
}

// Import is [Publish] for an OKF folder or an XML file. A folder's files are
// kept as they are, but for the id of the root page.
func Import(ctx context.Context, dir, input string, opts Options) (entry Entry, warnings []string, err error) {
	var loaded *render.Loaded
	err = View(ctx, input, func() (err error) {
		loaded, err = render.Load(input)
		return err
	})
	if err != nil {
		return Entry{}, nil, err
	}
	if opts.EvidenceDir == "" {
		opts.EvidenceDir = EvidenceDir(input)
	}
	files, err := loaded.OKF()
	if err == nil {
		entry, err = publish(ctx, dir, files, loaded.Compendium, opts)
	}
	if err != nil {
		return Entry{}, nil, fmt.Errorf("cannot import %s: %w", input, adviseForce(err))
	}
	if !hasEvidence(EvidenceDir(entry.Path), loaded.Compendium) {
		loaded.Warnings = append(loaded.Warnings, fmt.Sprintf("%s lacks saved text of the sources, so only audit --live can check all of %s", opts.EvidenceDir, entry.ID))
	}
	return entry, loaded.Warnings, nil
}

func adviseForce(err error) error {
	if errors.Is(err, ErrEdited) {
		return fmt.Errorf("%w: copy what you want to keep, then add --force", err)
	}
	return err
}

func publish(ctx context.Context, dir string, files render.Files, c *contracts.Compendium, opts Options) (entry Entry, err error) {
	if err := strict(files); err != nil {
		return Entry{}, err
	}
	summary, err := profile.Summarize(files[profile.RootPage])
	if err != nil {
		return Entry{}, err
	}
	if err := checkFolder(dir); err != nil {
		return Entry{}, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Entry{}, err
	}
	err = write(ctx, dir, func(inv *inventory) error {
		id := inv.idFor(summary.Title, files)
		entry = Entry{id, summary.Title, summary.Description, entryDir(dir, id)}
		files, err := profile.WithID(files, id)
		if err != nil {
			return err
		}
		if err := checkUnedited(entry.Path, files, opts.Force); err != nil {
			return err
		}
		return inv.change(id, func() error {
			if err := addEvidence(dir, id, c, opts.EvidenceDir); err != nil {
				return err
			}
			if err := disk.ReplaceDir(entry.Path, files, profile.Hidden); err != nil {
				return err
			}
			return pruneEvidence(dir, id, c)
		})
	})
	return entry, err
}

func strict(files render.Files) error {
	const shown = 10
	problems := profile.Check(files)
	if len(problems) == 0 {
		return nil
	}
	errs := []error{fmt.Errorf("a library takes only strict bundles; problems to mend first: %d", len(problems))}
	for _, p := range problems[:min(len(problems), shown)] {
		errs = append(errs, p)
	}
	return errors.Join(errs...)
}

// idFor is the id of the entry with this title, or else the first free one.
func (inv *inventory) idFor(title string, files render.Files) string {
	key := titleKey(title)
	if at := slices.IndexFunc(inv.items, func(i item) bool { return titleKey(i.Title) == key }); at >= 0 {
		return inv.items[at].ID
	}
	slug := text.Slug(title)
	for n, id := 2, slug; ; n, id = n+1, fmt.Sprintf("%s-%d", slug, n) {
		_, err := os.Lstat(entryDir(inv.dir, id))
		if err != nil && files["sections/"+id+".md"] == nil && files["sources/"+id+".md"] == nil {
			return id
		}
	}
}

// checkUnedited refuses to lose a person's work by putting next in an entry's place.
func checkUnedited(entryPath string, next render.Files, force bool) error {
	if _, err := os.Lstat(entryPath); force || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	files, irregular, err := profile.ReadFiles(entryPath)
	if err != nil {
		return err
	}
	if untouched, _ := profile.Untouched(files); !untouched || len(irregular) > 0 {
		return fmt.Errorf("%s %w, or another program published it", entryPath, ErrEdited)
	}
	if !maps.EqualFunc(files, next, bytes.Equal) && render.HoldsEdits(files) {
		return fmt.Errorf("%s %w", entryPath, ErrEdited)
	}
	return nil
}

// Update is [render.Update] for an entry, under the library's lock. It also
// updates the index, and adds newly cited evidence from evidenceDir.
func Update(ctx context.Context, entryPath string, c *contracts.Compendium, evidenceDir string) error {
	dir, id, ok := Locate(entryPath)
	if !ok {
		return fmt.Errorf("%s is in a folder that is %w", entryPath, ErrNotLibrary)
	}
	return write(ctx, dir, func(inv *inventory) error {
		return inv.change(id, func() error {
			if err := addEvidence(dir, id, c, evidenceDir); err != nil {
				return err
			}
			if err := render.Update(entryDir(dir, id), c); err != nil {
				return err
			}
			// Edited pages may still cite sources that c has dropped.
			updated, err := render.Load(entryDir(dir, id))
			if err != nil {
				return err
			}
			return pruneEvidence(dir, id, updated.Compendium)
		})
	})
}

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
	// In this order, a first publication that ends meanwhile is still seen.
	if isPending(dir) {
		return true
	}
	index, _ := readText(dir, inventoryName)
	root, _ := readText(dir, rootName)
	return strings.HasPrefix(index, inventoryHeading) || root == rootIndex
}

// Locate returns the library and id of the entry at path, if it is one.
func Locate(path string) (dir, id string, ok bool) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", "", false
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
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
	if slices.ContainsFunc(children, func(e fs.DirEntry) bool { return !profile.Hidden(e.Name()) }) && !Is(dir) {
		return fmt.Errorf("%s holds other files and is %w: name a new or empty folder", dir, ErrNotLibrary)
	}
	return nil
}

func notLibrary(dir string) error {
	if checkFolder(dir) != nil {
		return fmt.Errorf("%s is %w; name the folder that was given to --library", dir, ErrNotLibrary)
	}
	return fmt.Errorf("%s is %w; make one with: compendium library import %s INPUT", dir, ErrNotLibrary, text.ShellWord(dir))
}

func entryDir(dir, id string) string { return filepath.Join(dir, entriesName, id) }
