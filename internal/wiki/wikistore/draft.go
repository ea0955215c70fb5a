package wikistore

import (
	"bytes"
	"cmp"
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

	"compendium/internal/base/disk"
	"compendium/okf"
)

// Change is what a draft did. Package wiki documents its fields.
type Change struct {
	Page     string
	Created  bool
	Files    []string
	Commit   string
	Version  string
	Notes    []string
	Warnings []okf.Problem
}

// Draft is a change being put together, under the wiki's lock.
type Draft struct {
	*Store
	Context context.Context
	// Base is the wiki before the change.
	Base    *okf.Bundle
	Now     time.Time
	Changes okf.Changes
	// read holds the hash of each file as the change found it.
	read map[string]string
	// taken holds every path in use, in lower case, since some file systems ignore case.
	taken map[string]bool
	// suffix is where the search for each free name left off.
	suffix map[string]int

	// Page is what the change is about, and Moves gives the new path of each file that it moves.
	Page  string
	Moves map[string]string
	// renamed holds pairs of prints, old then new, of blocks whose links have been rewritten.
	renamed []string
	// tidied are the pages whose reviews [Draft.Tidy] has settled.
	tidied  map[string]bool
	Subject string
	entries []string
	Notes   []string
	// Record commits Page even if its bytes stay as they are.
	Record bool
	// ListsTopics has the root index list the main topics, which every later change then keeps up.
	ListsTopics bool
	// Mends marks a repair, which is not refused for the lint errors that it finds or uncovers.
	Mends bool
}

// Change runs build and applies what it drafts.
func (w *Store) Change(ctx context.Context, build func(*Draft) error) (Change, error) {
	var change Change
	err := w.locked(ctx, func(notes []string) error {
		base, err := w.Load()
		if err != nil {
			return err
		}
		d := &Draft{
			Store: w, Context: ctx, Base: base, Now: time.Now().UTC().Truncate(time.Second), Notes: notes,
			Changes: okf.Changes{}, read: map[string]string{}, suffix: map[string]int{}, tidied: map[string]bool{},
		}
		// A conflict explains whatever else went wrong.
		if err = build(d); !d.Mends {
			err = cmp.Or(RefuseConflicts(base), err)
		}
		if err != nil {
			return err
		}
		change, err = d.apply(ctx)
		return err
	})
	return change, err
}

// locked calls work as the wiki's only writer, after finishing any change that
// was interrupted. The notes say what came of that.
func (w *Store) locked(ctx context.Context, work func(notes []string) error) error {
	if w.DryRun {
		return work(nil)
	}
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

// Get returns a file as the draft has it, or nil if there is none.
func (d *Draft) Get(name string) ([]byte, error) {
	if data, drafted := d.Changes[name]; drafted || !d.Base.Has(name) {
		return data, nil
	}
	data, err := d.Base.ReadFile(name)
	if _, seen := d.read[name]; !seen && err == nil {
		d.read[name] = disk.Digest(data)
	}
	return data, err
}

// Put drafts a file's new contents, or its removal if data is nil.
func (d *Draft) Put(name string, data []byte) {
	d.Changes[name] = data
	d.reserve(name)
}

// Edit drafts what change makes of a file, unless that is what it has.
func (d *Draft) Edit(name string, change func(data []byte) ([]byte, error)) error {
	old, err := d.Get(name)
	if err != nil {
		return err
	}
	data, err := change(old)
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(d.Dir, name), err)
	}
	if !bytes.Equal(data, old) {
		d.Put(name, data)
	}
	return nil
}

func (d *Draft) reserve(name string) {
	d.IsTaken(name)
	d.taken[strings.ToLower(name)] = true
}

// IsTaken reports whether a file has this path, in any letter case.
func (d *Draft) IsTaken(name string) bool {
	if d.taken == nil {
		d.taken = make(map[string]bool, len(d.Base.Files))
		for _, file := range d.Base.Files {
			d.taken[strings.ToLower(file.Path)] = true
		}
	}
	return d.taken[strings.ToLower(name)] || d.Base.Has(name)
}

// FreePath reserves a path for a new page: the id itself if it can be, or else with a number.
func (d *Draft) FreePath(id string) string {
	name := id + ".md"
	for d.IsTaken(name) || okf.IsReserved(name) || IsDeviceName(name) {
		d.suffix[id] = max(d.suffix[id], 1) + 1
		name = fmt.Sprintf("%s-%d.md", id, d.suffix[id])
	}
	d.reserve(name)
	return name
}

// IsDeviceName reports whether Windows could not check out a page of this name.
func IsDeviceName(name string) bool {
	stem := path.Base(okf.ID(name))
	numbered := len(stem) == 4 && '0' <= stem[3] && stem[3] <= '9' && (stem[:3] == "com" || stem[:3] == "lpt")
	return numbered || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

func (d *Draft) apply(ctx context.Context) (Change, error) {
	if err := d.settleReviews(); err != nil {
		return Change{}, err
	}
	change := Change{Page: d.Page, Created: d.Record && !d.Base.Has(d.Page), Files: []string{}, Notes: d.Notes}
	if len(d.Changes) == 0 && !d.Record {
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
	change.Files = slices.Sorted(maps.Keys(d.Changes))
	if data, _ := d.Get(d.Page); data != nil { // a change may be about no page
		change.Version = okf.Parse(d.Page, data).Version()
	}
	if d.DryRun {
		return change, nil
	}
	p, err := d.stage(ctx, after, change.Files)
	if err != nil {
		return Change{}, err
	}
	commit, notes, err := d.finish(ctx, p)
	change.Commit, change.Notes = commit, slices.Concat(d.Notes, notes)
	return change, err
}

// keepBooks drafts the log and the indexes, and returns the wiki as it will be.
func (d *Draft) keepBooks() (*okf.Bundle, error) {
	if err := d.Edit(okf.LogName, func(log []byte) ([]byte, error) { return addToLog(log, d.Now, d.entries) }); err != nil {
		return nil, err
	}
	if err := d.renamePrints(); err != nil {
		return nil, err
	}
	folders := []string{path.Dir(d.Page)}
	for name := range d.Changes {
		if okf.IsMarkdown(name) {
			folders = append(folders, path.Dir(name))
		}
	}
	after := d.Base.With(d.Changes)
	if HasLayout(after) {
		if err := d.allowMerges(); err != nil {
			return nil, err
		}
	}
	indexes, err := d.Reindex(after, folders)
	if err != nil || len(indexes) == 0 {
		return after, err
	}
	maps.Copy(d.Changes, indexes)
	return after.With(indexes), nil
}

// Reindex returns the indexes of b that are out of step: in these folders, or with nil in all.
func (d *Draft) Reindex(b *okf.Bundle, folders []string) (okf.Changes, error) {
	indexes, err := b.Reindex(okf.IndexOptions{Folders: folders, Absolute: DeclaresVersion(d.Dir) || !d.Base.Has(okf.IndexName), Skip: Originals(b)})
	root, changed := indexes[okf.IndexName]
	if !changed {
		root, _ = b.ReadFile(okf.IndexName) // there may be none
	}
	if body := okf.Parse(okf.IndexName, root).Body; err == nil && (d.ListsTopics || strings.Contains(body, beginTopics)) && withTopics(b, body) != body {
		indexes[okf.IndexName], err = okf.SetBody(root, withTopics(b, body))
	}
	return indexes, err
}

// RefuseConflicts fails for a wiki in which git has left the markers of a merge.
func RefuseConflicts(b *okf.Bundle) error {
	var conflicts []okf.Problem
	isOriginal := Originals(b)
	for _, page := range b.Pages {
		for _, p := range page.Problems {
			if p.Code == okf.MergeConflict && !isOriginal(p.Path) {
				conflicts = append(conflicts, p)
			}
		}
	}
	if conflicts == nil {
		return nil
	}
	return &okf.LintError{Problems: conflicts}
}

// lint returns the warnings that the draft brings, and fails if it brings errors.
func (d *Draft) lint(ctx context.Context, after *okf.Bundle) ([]okf.Problem, error) {
	check := func(b *okf.Bundle) []okf.Problem {
		return b.Lint(okf.LintOptions{Now: d.Now, Skip: Originals(b), Rules: []func(*okf.Bundle) []okf.Problem{FlaggedPages}}).Problems
	}
	problems := check(after)
	if len(problems) == 0 {
		return nil, nil
	}
	before := check(d.Base)
	// This change also commits any edits that a person made to the page, so errors in those count as new: compare with the committed page.
	if d.Record && slices.ContainsFunc(before, func(p okf.Problem) bool { return p.Path == d.Page && p.Severity == okf.Error }) {
		if committed, known := d.Committed(ctx, d.Page); known {
			before = check(d.Base.With(okf.Changes{d.Page: committed}))
		}
	}
	for i := range before {
		before[i].Path = cmp.Or(d.Moves[before[i].Path], before[i].Path)
	}
	introduced := okf.Introduced(before, problems)
	if failures := okf.Errors(introduced); len(failures) > 0 && !d.Mends {
		return nil, &okf.LintError{Problems: failures}
	}
	return slices.DeleteFunc(introduced, func(p okf.Problem) bool { return okf.IsLog(p.Path) }), nil
}

// OnDisk returns the hash of a file, or "" if there is none. It fails for a
// path that passes through a symbolic link, which could lead out of the wiki.
func (w *Store) OnDisk(name string, checked map[string]bool) (string, error) {
	for at := name; at != "." && !checked[at]; at = path.Dir(at) {
		info, err := os.Lstat(filepath.Join(w.Dir, at))
		if err == nil && (at == name && !info.Mode().IsRegular() || at != name && !info.IsDir()) {
			return "", Invalidf("cannot write %s: %s is in the way, or is a symbolic link", name, filepath.Join(w.Dir, at))
		}
		checked[at] = at != name
	}
	data, err := os.ReadFile(filepath.Join(w.Dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return disk.Digest(data), err
}
