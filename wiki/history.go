package wiki

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// Diff is how a page has changed.
type Diff struct {
	Page string `json:"page"`
	// From is the commit that the page is compared with, or empty if it was not there yet.
	From string `json:"from,omitempty"`
	// Uncommitted reports that the page has edits that are in no commit.
	Uncommitted bool `json:"uncommitted"`
	// Unified is empty if nothing has changed.
	Unified string `json:"diff"`
}

// Diff compares a page as it is now with how it was before its last previous
// commits, following moves. With previous 0 it shows uncommitted edits or, if
// there are none, the last commit's.
func (w *Wiki) Diff(ctx context.Context, page string, previous int) (Diff, error) {
	if previous < 0 {
		return Diff{}, wikistore.Invalidf("the number of versions to go back cannot be negative")
	}
	bundle, err := okf.LoadCached(w.Dir)
	if err != nil {
		return Diff{}, err
	}
	name, err := w.pagePath(bundle, page)
	if err != nil {
		return Diff{}, err
	}
	status, err := w.store().Uncommitted(ctx, name)
	if err != nil {
		return Diff{}, fmt.Errorf("there is no history to compare with: %w", err)
	}
	diff := Diff{Page: name, Uncommitted: status[name] != ""}
	if previous == 0 && !diff.Uncommitted {
		previous = 1
	}
	// Before the first commit this fails, and there are no versions.
	log, _ := w.store().Git(ctx, nil, "log", "--follow", "--no-show-signature", "--format=%h", "--name-only", "-z", "--max-count", strconv.Itoa(previous+1), "--", ":(literal)"+name)
	versions := strings.Split(log, "\x00") // a commit, the page's path in it, and so on
	var before, now []byte
	if at := 2 * previous; at+1 < len(versions) {
		diff.From = versions[at]
		old, _ := w.store().Git(ctx, nil, "cat-file", "blob", diff.From+":"+strings.TrimPrefix(versions[at+1], "\n")) // the commit may have removed it
		before = []byte(old)
	}
	if bundle.Has(name) {
		now, err = bundle.ReadFile(name)
	} else if log == "" {
		err = noSuchPage(bundle, name)
	}
	diff.Unified = unified(name, before, now)
	return diff, err
}

// DiffSince is [Wiki.Diff] back to a commit, branch or tag.
func (w *Wiki) DiffSince(ctx context.Context, page, revision string) (Diff, error) {
	diff, err := w.Diff(ctx, page, 0)
	if err != nil {
		return diff, err
	}
	var commit string
	// Before 2.30, git cannot be told that a name with a leading dash is not an option.
	if !strings.HasPrefix(revision, "-") {
		commit, err = w.store().Git(ctx, nil, "rev-parse", "--verify", "--short", revision+"^{commit}")
	}
	if err != nil || commit == "" {
		return Diff{}, wikistore.Invalidf("git has no commit %q; list them with: git log --oneline", revision)
	}
	diff.From = strings.TrimSpace(commit)
	before, _ := w.store().Git(ctx, nil, "cat-file", "blob", diff.From+":./"+diff.Page) // it may not have had the page
	now, _ := okf.ReadFile(w.Dir, diff.Page)                                            // nor may the wiki now
	diff.Unified = unified(diff.Page, []byte(before), now)
	return diff, nil
}

func unified(name string, before, now []byte) string {
	return udiff.Unified("a/"+name, "b/"+name, okf.Parse(name, before).Text, okf.Parse(name, now).Text)
}
