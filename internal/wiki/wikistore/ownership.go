package wikistore

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"compendium/internal/base/disk"
	"compendium/okf"
)

const (
	// owedName lists the files that earlier changes could not commit, each with its hash.
	owedName  = "owed.json"
	untracked = "??"
)

// ownFiles returns the files that the change may commit now, and those that must wait for a later
// one. A file other than the change's own page is in neither if someone has uncommitted edits in it.
func (d *Draft) ownFiles(ctx context.Context, after *okf.Bundle, names []string) (now, later []string) {
	theirs, _ := d.Uncommitted(ctx) // committing reports what is wrong with git
	candidates := map[string]bool{}
	for _, name := range names {
		candidates[name] = true
	}
	for name, hash := range d.owed() {
		if theirs[name] == "" {
			continue
		}
		if found, err := d.OnDisk(name, map[string]bool{}); err == nil && found == hash {
			candidates[name] = true
			delete(theirs, name)
		}
	}
	if d.Record {
		candidates[d.Page] = true
	}
	delete(theirs, d.Page)
	for from, to := range d.Moves {
		delete(theirs, from)
		delete(theirs, to)
	}
	for name, status := range theirs {
		// Nobody's text is in a file that the change makes, and git must get a first index and log somehow.
		if candidates[name] && (!d.Base.Has(name) && d.read[name] == "" || isBook(name) && status == untracked) {
			delete(theirs, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		if theirs[name] != "" {
			d.Notes = append(d.Notes, name+" has other uncommitted edits, so it was changed but not committed")
		} else if listed := listedDraft(after, name, theirs); listed != "" {
			d.Notes = append(d.Notes, name+" lists "+listed+", which is in no commit, so it waits for that page")
			later = append(later, name)
		} else {
			now = append(now, name)
		}
	}
	return now, later
}

// isBook reports whether a file is an index, a log or a dot-file that the wiki keeps up by itself.
func isBook(name string) bool { return okf.IsReserved(name) || slices.Contains(hiddenFiles, name) }

// listedDraft returns a page that is in no commit, if name is an index that
// gives its title and description.
func listedDraft(b *okf.Bundle, name string, status map[string]string) string {
	index := b.Page(name)
	if len(status) == 0 || index == nil || !okf.IsIndex(name) {
		return ""
	}
	for _, link := range index.Links {
		to := b.Resolve(name, link)
		if code := status[to.Path]; to.Page != nil && to.Page.IsConcept() && code != "" && (code == untracked || code[0] == 'A') {
			return to.Path
		}
	}
	return ""
}

func (w *Store) owedPath() string { return filepath.Join(w.Dir, stateDir, owedName) }

// owed returns what [Store.owe] recorded. It is empty if that list is missing or damaged: the files then count as the user's.
func (w *Store) owed() (hashes map[string]string) {
	if data, err := os.ReadFile(w.owedPath()); err != nil || json.Unmarshal(data, &hashes) != nil {
		return nil
	}
	return hashes
}

// owe records files that we changed and did not commit, with their hashes, so that the next commit includes them.
func (w *Store) owe(names []string) error {
	if len(names) == 0 {
		return os.RemoveAll(w.owedPath())
	}
	hashes, checked := map[string]string{}, map[string]bool{}
	for _, name := range names {
		if hash, err := w.OnDisk(name, checked); err == nil {
			hashes[name] = hash
		}
	}
	data, err := json.Marshal(hashes)
	if err != nil {
		return err
	}
	return disk.WriteFile(w.owedPath(), data)
}
