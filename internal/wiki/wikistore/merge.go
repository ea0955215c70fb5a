package wikistore

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/base/markdown"
	"compendium/okf"
)

// Ancestor returns a file as it was before the two sides of the merge that left
// conflicts in it, or nil if git does not know.
func (w *Store) Ancestor(ctx context.Context, name string) []byte {
	if blob := w.blob(ctx, ":1", name); blob != nil {
		return blob
	}
	// The conflict may have been committed.
	parents, _ := w.Git(ctx, nil, "log", "-1", "--merges", "--format=%P", "--", literally(name)[0])
	base, err := w.Git(ctx, nil, append([]string{"merge-base"}, strings.Fields(parents)...)...)
	if err != nil {
		return nil
	}
	return w.blob(ctx, strings.TrimSpace(base), name)
}

// blob is nil if the commit has no such file.
func (w *Store) blob(ctx context.Context, commit, name string) []byte {
	if blob, err := w.Git(ctx, nil, "cat-file", "blob", commit+":./"+name); err == nil {
		return []byte(blob)
	}
	return nil
}

// JustMerged reports whether a merge is the last thing that git did to a file.
func (w *Store) JustMerged(ctx context.Context, name string) bool {
	parents, _ := w.Git(ctx, nil, "log", "-1", "--format=%P", "--", literally(name)[0]) // there may be no history
	return len(strings.Fields(parents)) > 1 || w.UnderWay(ctx) != ""
}

// Union is a file in which git kept the lines of both branches, where it would otherwise have reported a conflict.
type Union struct {
	// Base is the file before the branches parted. Marked is the merge with conflict markers.
	Base, Marked []byte
}

// merge names the commits that a merge or a rebase joined. Result is empty while it is under way.
type merge struct{ result, ours, theirs, base string }

// recent is how many commits, and entries of the reflog, are searched for merges.
const recent = "--max-count=200"

// Unions returns the indexes and the pages in sources/ that are still as such a merge left them.
// Git's errors are ignored throughout, since they only mean that there is no such history.
func (d *Draft) Unions() (map[string]Union, error) {
	unions := map[string]Union{}
	prefix, err := d.Git(d.Context, nil, "rev-parse", "--show-prefix")
	if err != nil {
		return unions, nil
	}
	for _, merges := range []map[string]merge{d.mergeCommits(d.Context), d.changedByBoth(d.Context, d.latestRebase(d.Context)), d.changedByBoth(d.Context, d.mergeUnderWay(d.Context))} {
		for file, m := range merges {
			name := strings.TrimPrefix(file, strings.TrimSuffix(prefix, "\n"))
			if d.Base.Page(name) == nil {
				continue
			}
			union, ok, err := d.unionOf(m, name)
			if err != nil {
				return nil, err
			} else if ok {
				unions[name] = union
			}
		}
	}
	return unions, nil
}

func (d *Draft) unionOf(m merge, name string) (_ Union, ok bool, _ error) {
	now, err := d.Get(name)
	isNow := func(data []byte) bool { return okf.Parse(name, data).Text == okf.Parse(name, now).Text }
	if err != nil || m.result != "" && !isNow(d.blob(d.Context, m.result, name)) {
		return Union{}, false, err
	}
	union, err := d.mergeAgain(d.Context, m, name)
	_, _, both, ok := markdown.Sides(string(union.Marked))
	return union, ok && both != string(union.Marked) && (m.result != "" || isNow([]byte(both))), err
}

// unionFiles runs a command that lists changes, and returns the files in it of which git keeps both sides.
func (w *Store) unionFiles(ctx context.Context, args ...string) []string {
	args = slices.Concat([]string{"-c", "diff.relative=false"}, args, []string{"--name-only", "--no-renames", "-z", "--", SourcesDir + "/*.md", okf.IndexName, "*/" + okf.IndexName})
	out, _ := w.Git(ctx, nil, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 || r == '\n' })
}

// mergeCommits returns the latest merge commit of each file that differs from both of its parents.
func (w *Store) mergeCommits(ctx context.Context) map[string]merge {
	history, _ := w.Git(ctx, nil, "rev-list", "--parents", recent, "HEAD")
	byID, show := map[string]merge{}, []string{"show", "-c", "--format=%H"}
	for _, line := range slices.Backward(strings.Split(history, "\n")) {
		if ids := strings.Fields(line); len(ids) == 3 {
			byID[ids[0]], show = merge{result: ids[0], ours: ids[1], theirs: ids[2]}, append(show, ids[0])
		}
	}
	if len(byID) == 0 {
		return nil
	}
	latest, current := map[string]merge{}, merge{}
	for _, field := range w.unionFiles(ctx, show...) { // each commit's id is followed by its files
		if m, isCommit := byID[field]; isCommit {
			current = m
		} else {
			latest[field] = current
		}
	}
	return latest
}

// latestRebase reads the reflog, since a finished rebase leaves no other record of its two sides.
func (w *Store) latestRebase(ctx context.Context) (m merge) {
	reflog, _ := w.Git(ctx, nil, "log", "--walk-reflogs", recent, "--format=%H %gs", "HEAD", "--")
	for line := range strings.Lines(reflog) {
		id, action, _ := strings.Cut(line, " ")
		action, _, _ = strings.Cut(action, ": ")
		switch {
		case m.ours != "":
			m.theirs = id
			return m
		case strings.HasSuffix(action, "(finish)"):
			m.result = id
		case strings.HasSuffix(action, "(start)") && m.result != "":
			m.ours = id
		}
	}
	return merge{}
}

func (w *Store) mergeUnderWay(ctx context.Context) merge {
	return map[string]merge{
		"merge":       {ours: "HEAD", theirs: "MERGE_HEAD"},
		"rebase":      {ours: "HEAD", theirs: "REBASE_HEAD", base: "REBASE_HEAD^"},
		"cherry-pick": {ours: "HEAD", theirs: "CHERRY_PICK_HEAD", base: "CHERRY_PICK_HEAD^"},
	}[w.UnderWay(ctx)]
}

// changedByBoth returns a merge under each file that both of its sides changed.
func (w *Store) changedByBoth(ctx context.Context, m merge) map[string]merge {
	if m.theirs == "" {
		return nil
	}
	m.base = w.baseOf(ctx, m)
	both, ours := map[string]merge{}, slices.Sorted(slices.Values(w.unionFiles(ctx, "diff", m.base, m.ours)))
	for _, file := range w.unionFiles(ctx, "diff", m.base, m.theirs) {
		if _, found := slices.BinarySearch(ours, file); found {
			both[file] = m
		}
	}
	return both
}

func (w *Store) baseOf(ctx context.Context, m merge) string {
	if m.base != "" {
		return m.base
	}
	base, _ := w.Git(ctx, nil, "merge-base", m.ours, m.theirs) // unrelated histories have none
	return cmp.Or(strings.TrimSpace(base), "none")
}

// mergeAgain merges a file as git does without the wiki's rules.
func (w *Store) mergeAgain(ctx context.Context, m merge, name string) (union Union, err error) {
	dir, err := os.MkdirTemp("", "compendium-merge")
	if err != nil {
		return union, err
	}
	defer os.RemoveAll(dir)
	union.Base = w.blob(ctx, w.baseOf(ctx, m), name)
	ours, base, theirs := filepath.Join(dir, "ours"), filepath.Join(dir, "base"), filepath.Join(dir, "theirs")
	for file, data := range map[string][]byte{ours: w.blob(ctx, m.ours, name), base: union.Base, theirs: w.blob(ctx, m.theirs, name)} {
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return union, err
		}
	}
	_, _ = w.Git(ctx, nil, "-c", "merge.conflictStyle=merge", "merge-file", ours, base, theirs) // it fails if it wrote markers
	union.Marked, err = os.ReadFile(ours)
	return union, err
}
