package wikistore

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/internal/markdown"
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

// merge names the commits of a git merge. Result is empty while it is under way.
type merge struct{ result, ours, theirs, base string }

// Unions returns the indexes and the pages in sources/ that are still as such a merge left them.
func (d *Draft) Unions() (map[string]Union, error) {
	unions := map[string]Union{}
	for name, m := range d.latestMerges(d.Context) {
		if d.Base.Page(name) == nil {
			continue
		}
		now, err := d.Get(name)
		if err != nil {
			return nil, err
		}
		isNow := func(data []byte) bool { return okf.Parse(name, data).Text == okf.Parse(name, now).Text }
		if m.result != "" && !isNow(d.blob(d.Context, m.result, name)) {
			continue
		}
		union, err := d.mergeAgain(d.Context, m, name)
		if err != nil {
			return nil, err
		}
		if _, _, both, ok := markdown.Sides(string(union.Marked)); ok && both != string(union.Marked) && (m.result != "" || isNow([]byte(both))) {
			unions[name] = union
		}
	}
	return unions, nil
}

// latestMerges returns the latest merge of each such file that both branches had changed.
// Git's errors are ignored, since they only mean that there is no such history.
func (w *Store) latestMerges(ctx context.Context) map[string]merge {
	const mostCommits = "200"
	prefix, err := w.Git(ctx, nil, "rev-parse", "--show-prefix")
	if err != nil {
		return nil
	}
	files := func(args ...string) (names []string) {
		out, _ := w.Git(ctx, nil, append(args, "--name-only", "--no-renames", "-z", "--", SourcesDir+"/*.md", okf.IndexName, "*/"+okf.IndexName)...)
		for name := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 || r == '\n' }) {
			names = append(names, strings.TrimPrefix(name, strings.TrimSuffix(prefix, "\n")))
		}
		return names
	}
	latest, merges := map[string]merge{}, map[string]merge{}
	history, _ := w.Git(ctx, nil, "rev-list", "--parents", "--max-count", mostCommits, "HEAD")
	show := []string{"show", "-c", "--format=%H"}
	for _, line := range slices.Backward(strings.Split(history, "\n")) {
		if ids := strings.Fields(line); len(ids) == 3 {
			merges[ids[0]], show = merge{result: ids[0], ours: ids[1], theirs: ids[2]}, append(show, ids[0])
		}
	}
	if len(merges) > 0 {
		var current merge
		for _, field := range files(show...) { // each commit's id is followed by its files
			if m, isCommit := merges[field]; isCommit {
				current = m
			} else {
				latest[field] = current
			}
		}
	}
	m, underWay := map[string]merge{
		"merge":       {ours: "HEAD", theirs: "MERGE_HEAD"},
		"rebase":      {ours: "HEAD", theirs: "REBASE_HEAD", base: "REBASE_HEAD^"},
		"cherry-pick": {ours: "HEAD", theirs: "CHERRY_PICK_HEAD", base: "CHERRY_PICK_HEAD^"},
	}[w.UnderWay(ctx)]
	if underWay {
		m.base = w.baseOf(ctx, m)
		ours := files("diff", m.base, m.ours)
		for _, name := range files("diff", m.base, m.theirs) {
			if slices.Contains(ours, name) {
				latest[name] = m
			}
		}
	}
	return latest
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
