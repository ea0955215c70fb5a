package wikistore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/base/git"
	"compendium/internal/base/retry"
	"compendium/internal/base/text"
	"compendium/okf"
)

// Git runs a command in the wiki's folder. An editor may hold git's lock for a moment, so that is waited out.
func (w *Store) Git(ctx context.Context, stdin []string, args ...string) (string, error) {
	policy := retry.Policy{Patience: 2 * time.Second, Shortest: 50 * time.Millisecond, Longest: 200 * time.Millisecond}
	input := strings.Join(append(slices.Clip(stdin), ""), "\x00")
	out, err := retry.Do(ctx, policy, func() (string, error) { return git.Run(ctx, w.Dir, input, args...) },
		func(err error) (time.Duration, bool) { return 0, strings.Contains(err.Error(), ".lock") })
	if errors.Is(err, git.ErrNoRepository) {
		err = fmt.Errorf("the wiki is %w", err)
	}
	return out, err
}

// manyPathspecs is where naming files costs git more than looking at all of them.
const manyPathspecs = 500

// Uncommitted returns git's two-letter status of each file of the wiki that has
// one. Given names, it may leave out the other files.
func (w *Store) Uncommitted(ctx context.Context, names ...string) (map[string]string, error) {
	specs := []string{"."}
	if len(names) > 0 && len(names) < manyPathspecs/10 { // these must also fit on a command line
		specs = literally(names...)
	}
	prefix, err := w.Git(ctx, nil, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	out, err := w.Git(ctx, nil, append([]string{"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--"}, specs...)...)
	status := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > len("?? ") {
			status[strings.TrimPrefix(entry[len("?? "):], strings.TrimSuffix(prefix, "\n"))] = entry[:2]
		}
	}
	return status, err
}

// Committed returns a file as the last commit has it, or nil if it has no such
// file. Known is false where git keeps no history of the wiki.
func (w *Store) Committed(ctx context.Context, name string) (data []byte, known bool) {
	if out, err := w.Git(ctx, nil, "cat-file", "--filters", "HEAD:./"+name); err == nil {
		return []byte(out), true
	}
	_, err := w.Git(ctx, nil, "cat-file", "-e", "HEAD:./"+okf.IndexName)
	return nil, err == nil
}

// UnderWay names the operation that git has stopped in the middle of, if any.
func (w *Store) UnderWay(ctx context.Context) string {
	nearest := Store{Dir: disk.RealPath(w.Dir)} // a compile's wiki may have no folder yet
	for StatDir(nearest.Dir) == nil && filepath.Dir(nearest.Dir) != nearest.Dir {
		nearest.Dir = filepath.Dir(nearest.Dir)
	}
	dir, err := nearest.Git(ctx, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return ""
	}
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Stat(filepath.Join(strings.TrimSuffix(dir, "\n"), sign[0])); err == nil {
			return sign[1]
		}
	}
	return ""
}

// Ready fails while git is rebasing, unless NoCommit is set: aborting the rebase
// would discard a change, committed or not. Every change checks this.
func (w *Store) Ready(ctx context.Context) error {
	if !w.NoCommit && !w.DryRun && w.UnderWay(ctx) == "rebase" {
		return Invalidf(`git is in the middle of a rebase, and aborting it would discard this change; first run "git rebase --continue" or "git rebase --abort"`)
	}
	return nil
}

// Ignored returns those of the named files that git is told to leave out.
func (w *Store) Ignored(ctx context.Context, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	out, _ := w.Git(ctx, names, "check-ignore", "-z", "--stdin") // it fails if there are none
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// commitPending commits a change that is in place. What git refuses is left for the next change's commit.
func (w *Store) commitPending(ctx context.Context, p pending) (commit string, notes []string, err error) {
	status, err := w.Uncommitted(ctx, p.Commit...)
	if err != nil {
		return "", []string{"not committed: " + err.Error()}, nil
	}
	var changed, others []string
	for _, name := range p.Commit {
		if status[name] != "" {
			changed = append(changed, name)
		} else {
			others = append(others, name)
		}
	}
	if len(changed) == 0 {
		return "", []string{"not committed: git ignores these files, or has them already"}, w.owe(p.Later)
	}
	if ignored := w.Ignored(ctx, others); len(ignored) > 0 {
		notes = append(notes, fmt.Sprintf(`git ignores %s, such as %s, so a clone will be incomplete; "git add --force" adds one`,
			text.Count(len(ignored), "file"), filepath.Join(w.Dir, ignored[0])))
	}
	if commit, err = w.commit(ctx, p.Subject, changed, status); err != nil {
		notes = append(notes, "not committed until the next change: "+err.Error())
		p.Later = slices.Concat(changed, p.Later)
	}
	return commit, notes, w.owe(p.Later)
}

// commit records the named files and nothing else, whatever is staged.
func (w *Store) commit(ctx context.Context, subject string, names []string, status map[string]string) (string, error) {
	if operation := w.UnderWay(ctx); operation != "" {
		return "", fmt.Errorf("git is in the middle of a %s", operation)
	}
	added := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return status[name] != untracked })
	if len(added) > 0 {
		if _, err := w.Git(ctx, added, "update-index", "--add", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	args := []string{"commit", "--quiet", "--only", "--message", "wiki: " + subject, "--pathspec-from-file=-", "--pathspec-file-nul"}
	if _, err := w.Git(ctx, nil, "var", "GIT_COMMITTER_IDENT"); err != nil {
		args = append([]string{"-c", "user.name=compendium", "-c", "user.email=compendium@localhost"}, args...)
	}
	if _, err := w.Git(ctx, w.pathspecs(ctx, names), args...); err != nil {
		// Left staged, they would slip into the user's next commit.
		_, _ = w.Git(ctx, added, "update-index", "--force-remove", "-z", "--stdin")
		return "", err
	}
	id, err := w.Git(ctx, nil, "rev-parse", "--short", "HEAD")
	return strings.TrimSpace(id), err
}

// literally keeps git from reading paths as patterns.
func literally(names ...string) (specs []string) {
	for _, name := range names {
		specs = append(specs, ":(literal)"+name)
	}
	return specs
}

// pathspecs selects the named files. Git compares each pathspec with each file,
// so thousands are selected by leaving out the few others that have changed.
func (w *Store) pathspecs(ctx context.Context, names []string) []string {
	if len(names) > manyPathspecs {
		if others, err := w.Uncommitted(ctx); err == nil && len(others) < 2*len(names) {
			for _, name := range names {
				delete(others, name)
			}
			var specs []string
			for name := range others {
				specs = append(specs, ":(literal,exclude)"+name)
			}
			return append(specs, ".")
		}
	}
	return literally(names...)
}

// StageSince stages the files that have changed since [Store.Uncommitted] gave before, and the
// conflicts among mended. A file that held someone's unstaged work then is left as it is.
func (w *Store) StageSince(ctx context.Context, before map[string]string, mended []string) error {
	now, err := w.Uncommitted(ctx)
	var names []string
	for name, status := range now {
		was := cmp.Or(before[name], "  ")
		if status[1] != ' ' && (was[1] == ' ' || (was == "UU" || was == "AA") && slices.Contains(mended, name)) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		_, err = w.Git(ctx, names, "update-index", "--add", "--remove", "-z", "--stdin")
	}
	return err
}
