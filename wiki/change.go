package wiki

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"compendium/internal/disk"
	"compendium/okf"
)

// Change is what one command did to a wiki.
type Change struct {
	// Page is the page that the command was about, if there is one.
	Page string `json:"page,omitempty"`
	// Created reports that an update made the page.
	Created bool `json:"created,omitempty"`
	// Files were written or removed. There are none if nothing had to change.
	Files  []string `json:"files"`
	Commit string   `json:"commit,omitempty"`
	// Notes say what the user should know, such as why there is no commit.
	Notes []string `json:"notes,omitempty"`
	// Warnings are the lint warnings that the change brought.
	Warnings []okf.Problem `json:"warnings,omitempty"`
}

// LintError is a change that was not applied because it adds lint errors.
type LintError struct{ Problems []okf.Problem }

func (e *LintError) Error() string {
	lines := []string{"the change was not applied, because it adds lint errors:"}
	for _, p := range e.Problems {
		lines = append(lines, fmt.Sprintf("  %s: [%s] %s", p.Place(), p.Code, p.Message))
	}
	return strings.Join(lines, "\n")
}

// draft is a change being put together, under the wiki's lock.
type draft struct {
	*Wiki
	// base is the wiki before the change.
	base    *okf.Bundle
	now     time.Time
	changes okf.Changes
	// read holds the hash of each file as the change found it.
	read map[string]string
	// taken holds every path in use, in lower case, since some file systems ignore case.
	taken map[string]bool
	// suffix is where the search for each free name left off.
	suffix map[string]int

	// page is what the change is about, and from is where that page was before.
	page, from string
	subject    string
	entries    []string
	notes      []string
	// record commits page even if its bytes stay as they are.
	record bool
}

// change runs build and applies what it drafts.
func (w *Wiki) change(ctx context.Context, build func(*draft) error) (Change, error) {
	var change Change
	err := w.locked(ctx, func(notes []string) error {
		base, err := okf.LoadCached(w.Dir)
		if err != nil {
			return err
		}
		d := &draft{
			Wiki: w, base: base, now: time.Now().UTC().Truncate(time.Second), notes: notes,
			changes: okf.Changes{}, read: map[string]string{}, suffix: map[string]int{},
		}
		if err := build(d); err != nil {
			return err
		}
		change, err = d.apply(ctx)
		return err
	})
	return change, err
}

// locked calls work as the wiki's only writer, after finishing any change that
// was interrupted. The notes say what came of that.
func (w *Wiki) locked(ctx context.Context, work func(notes []string) error) error {
	state, err := w.stateFolder()
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(state, "lock"), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", w.Dir, err)
	}
	defer lock.Close()
	notes, err := w.resume(ctx)
	if err != nil {
		return err
	}
	return work(notes)
}

// get returns a file as the draft has it, or nil if there is none.
func (d *draft) get(name string) ([]byte, error) {
	if data, drafted := d.changes[name]; drafted || !d.base.Has(name) {
		return data, nil
	}
	data, err := d.base.ReadFile(name)
	if _, seen := d.read[name]; !seen && err == nil {
		d.read[name] = disk.Digest(data)
	}
	return data, err
}

// put drafts a file's new contents, or its removal if data is nil.
func (d *draft) put(name string, data []byte) {
	d.changes[name] = data
	d.reserve(name)
}

// edit drafts what change makes of a file, unless that is what it has.
func (d *draft) edit(name string, change func(data []byte) ([]byte, error)) error {
	old, err := d.get(name)
	if err != nil {
		return err
	}
	data, err := change(old)
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(d.Dir, name), err)
	}
	if !bytes.Equal(data, old) {
		d.put(name, data)
	}
	return nil
}

func (d *draft) reserve(name string) {
	d.isTaken(name)
	d.taken[strings.ToLower(name)] = true
}

func (d *draft) isTaken(name string) bool {
	if d.taken == nil {
		d.taken = make(map[string]bool, len(d.base.Files))
		for _, file := range d.base.Files {
			d.taken[strings.ToLower(file.Path)] = true
		}
	}
	return d.taken[strings.ToLower(name)] || d.base.Has(name)
}

// freePath reserves a path for a new page: the id itself if it can be, or else with a number.
func (d *draft) freePath(id string) string {
	name := id + ".md"
	for d.isTaken(name) || okf.IsReserved(name) || isDeviceName(name) {
		d.suffix[id] = max(d.suffix[id], 1) + 1
		name = fmt.Sprintf("%s-%d.md", id, d.suffix[id])
	}
	d.reserve(name)
	return name
}

// isDeviceName reports whether Windows could not check out a page of this name.
func isDeviceName(name string) bool {
	stem := path.Base(okf.ID(name))
	numbered := len(stem) == 4 && '0' <= stem[3] && stem[3] <= '9' && (stem[:3] == "com" || stem[:3] == "lpt")
	return numbered || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

func (d *draft) apply(ctx context.Context) (Change, error) {
	change := Change{Page: d.page, Created: d.record && !d.base.Has(d.page), Files: []string{}, Notes: d.notes}
	if len(d.changes) == 0 && !d.record {
		return change, nil
	}
	if err := d.Ready(ctx); err != nil {
		return Change{}, err
	}
	after, err := d.keepBooks()
	if err != nil {
		return Change{}, err
	}
	if change.Warnings, err = d.lint(ctx, after); err != nil {
		return Change{}, err
	}
	change.Files = slices.Sorted(maps.Keys(d.changes))
	p, err := d.stage(ctx, after, change.Files)
	if err != nil {
		return Change{}, err
	}
	commit, notes, err := d.finish(ctx, p)
	change.Commit, change.Notes = commit, slices.Concat(d.notes, notes)
	return change, err
}

// keepBooks drafts the log and the indexes, and returns the wiki as it will be.
func (d *draft) keepBooks() (*okf.Bundle, error) {
	if err := d.edit(okf.LogName, func(log []byte) ([]byte, error) { return addToLog(log, d.now, d.entries) }); err != nil {
		return nil, err
	}
	folders := []string{path.Dir(d.page)}
	for name := range d.changes {
		if okf.IsMarkdown(name) {
			folders = append(folders, path.Dir(name))
		}
	}
	after := d.base.With(d.changes)
	indexes, err := after.Reindex(okf.IndexOptions{Folders: folders, Absolute: declaresVersion(d.Dir) || !d.base.Has(okf.IndexName), Skip: Originals(after)})
	if err != nil || len(indexes) == 0 {
		return after, err
	}
	maps.Copy(d.changes, indexes)
	return after.With(indexes), nil
}

// lint returns the warnings that the draft brings, and fails if it brings errors.
func (d *draft) lint(ctx context.Context, after *okf.Bundle) ([]okf.Problem, error) {
	check := func(b *okf.Bundle) []okf.Problem {
		return b.Lint(okf.LintOptions{Now: d.now, Skip: Originals(b), Rules: []func(*okf.Bundle) []okf.Problem{flaggedPages}}).Problems
	}
	problems := check(after)
	if len(problems) == 0 {
		return nil, nil
	}
	before := check(d.base)
	// Edits by hand that the change would commit are part of it.
	if d.record && slices.ContainsFunc(before, func(p okf.Problem) bool { return p.Path == d.page && p.Severity == okf.Error }) {
		if committed, known := d.committed(ctx, d.page); known {
			before = check(d.base.With(okf.Changes{d.page: committed}))
		}
	}
	for i := range before {
		if before[i].Path == d.from {
			before[i].Path = d.page
		}
	}
	introduced := okf.Introduced(before, problems)
	if failures := okf.Errors(introduced); len(failures) > 0 {
		return nil, &LintError{failures}
	}
	return introduced, nil
}

// onDisk returns the hash of a file, or "" if there is none. It fails for a
// path that passes through a symbolic link, which could lead out of the wiki.
func (w *Wiki) onDisk(name string, checked map[string]bool) (string, error) {
	for at := name; at != "." && !checked[at]; at = path.Dir(at) {
		info, err := os.Lstat(filepath.Join(w.Dir, at))
		if err == nil && (at == name && !info.Mode().IsRegular() || at != name && !info.IsDir()) {
			return "", invalidf("cannot write %s: %s is in the way, or is a symbolic link", name, filepath.Join(w.Dir, at))
		}
		checked[at] = at != name
	}
	data, err := os.ReadFile(filepath.Join(w.Dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return disk.Digest(data), err
}
