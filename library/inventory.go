package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"compendium/internal/base/disk"
	"compendium/internal/base/markdown"
	"compendium/internal/base/text"
	"compendium/okf"
	"compendium/render/okfreport"
)

const (
	rootName      = "index.md"
	entriesName   = "compendiums"
	inventoryName = "compendiums/index.md"
	// pendingName holds the id of an entry while it and the index may disagree.
	pendingName = ".pending"

	rootIndex        = "# Compendium Library\n\n* [Compendiums](./compendiums/) - Sourced research compendiums.\n"
	inventoryHeading = "# Compendiums"
	noEntries        = "No compendiums."
)

// An inventory is the index of entries. It stands in for the entries
// themselves, so that a change to one need not read the others.
type inventory struct {
	dir   string
	items []item
	// handWritten is set if the index has a line that rewriting it would lose.
	handWritten error
}

type item struct {
	Entry
	line string
}

// readInventory reads the index, and corrects it by the folders that are there.
func readInventory(dir string) (*inventory, error) {
	index, err := readText(dir, inventoryName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	folders, err := entryIDs(dir)
	if err != nil {
		return nil, err
	}
	inv, listed := &inventory{dir: dir}, map[string]item{}
	for i, line := range strings.Split(index, "\n") {
		title, target, description, ok := okfreport.ParseIndexLine(line)
		if id := strings.TrimSuffix(strings.TrimPrefix(target, "./"), "/"); ok && target == "./"+id+"/" {
			listed[id] = item{Entry{id, title, description, entryDir(dir, id)}, line}
		} else if line != "" && line != inventoryHeading && line != noEntries && inv.handWritten == nil {
			inv.handWritten = fmt.Errorf("%s:%d: this line would be lost when the index is rewritten: move it elsewhere, or drop it with: compendium library reindex %s",
				filepath.Join(dir, inventoryName), i+1, text.ShellWord(dir))
		}
	}
	for _, id := range folders {
		if known, found := listed[id]; found {
			inv.items = append(inv.items, known)
		} else {
			inv.add(id)
		}
	}
	inv.sort()
	return inv, nil
}

func entryIDs(dir string) ([]string, error) {
	children, err := os.ReadDir(filepath.Join(dir, entriesName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, child := range children {
		if child.IsDir() && !okfreport.Hidden(child.Name()) {
			ids = append(ids, child.Name())
		}
	}
	return ids, err
}

// add lists the entry with this id. A folder that is no entry is left out, for
// Validate to report: it must not stop work on the others.
func (inv *inventory) add(id string) {
	page, err := okf.ReadFile(entryDir(inv.dir, id), okfreport.RootPage)
	if err != nil {
		return
	}
	s, err := okfreport.Summarize(page)
	if err != nil {
		return
	}
	entry := Entry{id, s.Title, s.Description, entryDir(inv.dir, id)}
	inv.items = append(inv.items, item{entry, markdown.IndexLine("*", s.Title, "./"+id+"/", s.Description)})
}

func (inv *inventory) sort() {
	slices.SortFunc(inv.items, func(a, b item) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), cmp.Compare(a.ID, b.ID))
	})
}

func (inv *inventory) text() string {
	lines := make([]string, len(inv.items))
	for n, i := range inv.items {
		lines[n] = i.line
	}
	return inventoryHeading + "\n\n" + cmp.Or(strings.Join(lines, "\n"), noEntries) + "\n"
}

// change runs apply, which replaces or removes one entry, and then updates the
// index. If the process dies between the two, the next holder of the lock finds
// the pending mark and finishes the job.
func (inv *inventory) change(id string, apply func() error) error {
	if inv.handWritten != nil {
		return inv.handWritten
	}
	if err := disk.WriteFile(filepath.Join(inv.dir, pendingName), []byte(id)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(inv.dir, entriesName), 0o777); err != nil {
		return err
	}
	if err := apply(); err != nil {
		return errors.Join(err, inv.reconcile(id))
	}
	return inv.reconcile(id)
}

// reconcile makes the index agree with whatever is now at id.
func (inv *inventory) reconcile(id string) error {
	inv.items = slices.DeleteFunc(inv.items, func(i item) bool { return i.ID == id })
	inv.add(id)
	inv.sort()
	if _, err := os.Lstat(entryDir(inv.dir, id)); errors.Is(err, fs.ErrNotExist) {
		if err := removeEvidence(inv.dir, id); err != nil {
			return err
		}
	}
	if err := inv.save(); err != nil {
		return err
	}
	return os.Remove(filepath.Join(inv.dir, pendingName))
}

func (inv *inventory) save() error {
	if err := os.MkdirAll(filepath.Join(inv.dir, entriesName), 0o777); err != nil {
		return err
	}
	root := filepath.Join(inv.dir, rootName)
	if _, err := os.Lstat(root); errors.Is(err, fs.ErrNotExist) {
		if err := disk.WriteFile(root, []byte(rootIndex)); err != nil {
			return err
		}
	}
	return disk.WriteFile(filepath.Join(inv.dir, inventoryName), []byte(inv.text()))
}

// finishPending completes the change that a killed process began.
func finishPending(dir string) error {
	id, err := readText(dir, pendingName)
	if errors.Is(err, fs.ErrNotExist) {
		return disk.RemoveLeftovers(filepath.Join(dir, pendingName))
	}
	if id = strings.TrimSpace(id); err != nil || id != filepath.Base(id) || !filepath.IsLocal(id) || strings.HasPrefix(id, ".") {
		return fmt.Errorf("%s does not name an entry: delete it, then run: compendium library reindex %s", filepath.Join(dir, pendingName), text.ShellWord(dir))
	}
	err = errors.Join(
		disk.RecoverDir(entryDir(dir, id)),
		disk.RemoveLeftovers(filepath.Join(dir, rootName)),
		disk.RemoveLeftovers(filepath.Join(dir, inventoryName)),
	)
	if err != nil {
		return err
	}
	inv, err := readInventory(dir)
	if err != nil {
		return err
	}
	return inv.reconcile(id)
}

func isPending(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, pendingName))
	return err == nil
}

func titleKey(title string) string {
	return strings.ToLower(norm.NFC.String(text.OneLine(title)))
}

// readText returns a regular file of the library with LF line ends, and one at its end.
func readText(dir, name string) (string, error) {
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > okfreport.MaxBytes {
		return "", fmt.Errorf("%s is not a regular file of at most %d MB", path, okfreport.MaxBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	content, err := text.Decode(data)
	return strings.TrimRight(strings.ReplaceAll(content, "\r\n", "\n"), " \n") + "\n", err
}
