package wikistore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"compendium/internal/base/disk"
	"compendium/internal/base/text"
	"compendium/okf"
)

// A change is first saved whole in one folder, which appears in a single step.
// From then on it will happen: its files are moved into place, by this process
// or by the next to take the lock.
const (
	pendingDir    = "pending"
	pendingName   = "change.json"
	pendingFormat = 1
)

const keptDir = "kept"

type pending struct {
	Format  int           `json:"format_version"`
	Subject string        `json:"subject"`
	Files   []pendingFile `json:"files"`
	// Commit lists the files to commit, and is empty if there is to be no commit.
	Commit []string `json:"commit"`
	// Later lists the files that a later commit is to take along.
	Later []string `json:"later,omitempty"`
}

// pendingFile is saved under its position in the list.
type pendingFile struct {
	Path string `json:"path"`
	// Before is the hash of what it replaces, or empty for a new file.
	Before string `json:"before,omitempty"`
	Remove bool   `json:"remove,omitempty"`
}

func (w *Store) pendingPath(name string) string {
	return filepath.Join(w.Dir, stateDir, pendingDir, name)
}

// Interrupted reports whether a change is half applied.
func (w *Store) Interrupted() bool {
	_, err := os.Lstat(w.pendingPath(pendingName))
	return err == nil
}

func (d *Draft) stage(ctx context.Context, after *okf.Bundle, names []string) (pending, error) {
	p := pending{Format: pendingFormat, Subject: d.Subject}
	files, checked := map[string][]byte{}, map[string]bool{}
	for _, name := range inSafeOrder(names, d.Changes) {
		before, err := d.OnDisk(name, checked)
		if err != nil {
			return p, err
		}
		if read, ok := d.read[name]; ok && read != before || !ok && before != "" && !d.Base.Has(name) {
			return p, fmt.Errorf("%s was saved by another program just now, so nothing was changed; try again", filepath.Join(d.Dir, name))
		}
		if data := d.Changes[name]; data != nil {
			files[strconv.Itoa(len(p.Files))] = data
		}
		p.Files = append(p.Files, pendingFile{name, before, d.Changes[name] == nil})
	}
	if !d.NoCommit {
		p.Commit, p.Later = d.ownFiles(ctx, after, names)
	}
	var err error
	if files[pendingName], err = json.Marshal(p); err != nil {
		return p, err
	}
	if err := ctx.Err(); err != nil {
		return p, err
	}
	return p, disk.ReplaceDir(d.pendingPath(""), files, nil)
}

// inSafeOrder puts first what others link to, so a reader meets few dead links meanwhile.
func inSafeOrder(names []string, changes okf.Changes) []string {
	rank := func(name string) int {
		switch {
		case changes[name] == nil && okf.IsIndex(name):
			return 4
		case changes[name] == nil:
			return 3
		case okf.IsReserved(name):
			return 2
		case okf.IsMarkdown(name):
			return 1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return rank(a) - rank(b) })
}

// Recover finishes a change that was interrupted, as the next change would, and
// says what it did.
func (w *Store) Recover(ctx context.Context) (notes []string, err error) {
	if w.Interrupted() && !w.DryRun {
		err = w.locked(ctx, func(resumed []string) error { notes = resumed; return nil })
	}
	return notes, err
}

func (w *Store) resume(ctx context.Context) ([]string, error) {
	if err := disk.RecoverDir(w.pendingPath("")); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(w.pendingPath(pendingName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var p pending
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	outside := func(f pendingFile) bool { return !IsVisiblePath(f.Path) && !slices.Contains(hiddenFiles, f.Path) }
	if err != nil || p.Format != pendingFormat || slices.ContainsFunc(p.Files, outside) {
		return nil, fmt.Errorf("%s holds a change that this version cannot finish; upgrade, or remove that folder", w.pendingPath(""))
	}
	_, notes, err := w.finish(ctx, p)
	return append([]string{"finished an interrupted change: " + p.Subject}, notes...), err
}

func (w *Store) finish(ctx context.Context, p pending) (commit string, notes []string, err error) {
	checked, folders := map[string]bool{}, map[string]bool{}
	for i, file := range p.Files {
		note, err := w.install(file, w.pendingPath(strconv.Itoa(i)), checked)
		if err != nil {
			return "", nil, fmt.Errorf("%w\nthe change is saved; once that is mended, finish it with: compendium wiki status --bundle %s", err, text.ShellWord(w.Dir))
		}
		if note != "" {
			notes = append(notes, note)
			p.Commit = slices.DeleteFunc(p.Commit, func(name string) bool { return name == file.Path })
		}
		for folder := path.Dir(file.Path); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	for folder := range maps.Keys(folders) {
		if err := disk.SyncDir(filepath.Join(w.Dir, folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", nil, err
		}
	}
	if len(p.Commit) > 0 {
		// Stopping git halfway would leave its lock behind.
		var said []string
		if commit, said, err = w.commitPending(context.WithoutCancel(ctx), p); err != nil {
			return "", nil, err
		}
		notes = append(notes, said...)
	}
	return commit, notes, disk.RemoveDir(w.pendingPath(""))
}

// install moves one file into place, unless someone has edited what it replaces.
func (w *Store) install(file pendingFile, staged string, checked map[string]bool) (note string, err error) {
	if _, err := os.Lstat(staged); !file.Remove && errors.Is(err, fs.ErrNotExist) {
		return "", nil // it was moved before the interruption
	}
	target := filepath.Join(w.Dir, file.Path)
	now, err := w.OnDisk(file.Path, checked)
	switch {
	case err != nil || file.Remove && now == "":
		return "", err
	case now != file.Before && file.Remove:
		return target + " was edited meanwhile, so it was not removed", nil
	case now != file.Before:
		data, err := os.ReadFile(staged)
		if err != nil {
			return "", err
		}
		kept, err := w.KeepCopy(file.Path, data)
		return fmt.Sprintf("%s was edited meanwhile and stays as it is; the change's version is in %s", target, kept), err
	case file.Remove:
		err := os.Remove(target)
		for folder := path.Dir(file.Path); folder != "." && os.Remove(filepath.Join(w.Dir, folder)) == nil; { // it stays if anything is in it
			folder = path.Dir(folder)
		}
		return "", err
	case now == "":
		err = os.MkdirAll(filepath.Dir(target), 0o777)
	default:
		var old fs.FileInfo
		if old, err = os.Stat(target); err == nil {
			err = os.Chmod(staged, old.Mode().Perm())
		}
	}
	if err != nil {
		return "", err
	}
	return "", disk.Rename(staged, target)
}

// KeepCopy saves a version of a page that would otherwise be lost, and returns where.
func (w *Store) KeepCopy(name string, data []byte) (string, error) {
	dir := filepath.Join(w.Dir, stateDir, keptDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	file := filepath.Join(dir, disk.Digest(data)[:8]+"-"+path.Base(name))
	return file, disk.WriteFile(file, data)
}
