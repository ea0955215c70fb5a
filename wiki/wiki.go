package wiki

import (
	"context"
	"path/filepath"

	"compendium/internal/base/text"
	"compendium/internal/wiki/wikistore"
	"compendium/okf"
)

// ErrInvalid marks a request that was refused before anything was written.
var ErrInvalid = wikistore.ErrInvalid

// LintError is a change that was not applied because it adds lint errors.
type LintError = okf.LintError

// Change is what one command did to a wiki.
type Change struct {
	// Page is the page that the command was about, if there is one.
	Page string `json:"page,omitempty"`
	// Created reports that an update made the page.
	Created bool `json:"created,omitempty"`
	// Files were written or removed. There are none if nothing had to change.
	Files  []string `json:"files"`
	Commit string   `json:"commit,omitempty"`
	// Version is that of the page after the change. See [UpdateOptions.IfVersion].
	Version string `json:"version,omitempty"`
	// Notes say what the user should know, such as why there is no commit.
	Notes []string `json:"notes,omitempty"`
	// Warnings are the lint warnings that the change brought.
	Warnings []okf.Problem `json:"warnings,omitempty"`
}

// Wiki is a bundle that can be changed. It is safe for concurrent use.
type Wiki struct {
	Dir string
	// NoCommit leaves changes out of git.
	NoCommit bool
	// DryRun works out each change, and writes nothing.
	DryRun bool
}

// Open returns the wiki in dir, which may be any OKF bundle.
func Open(dir string) (*Wiki, error) {
	s, empty, err := wikistore.Inspect(dir)
	if err != nil {
		return nil, err
	}
	if empty && !s.Interrupted() {
		return nil, wikistore.Invalidf("there is no wiki in %s; make one with: compendium wiki init %s", dir, text.ShellWord(dir))
	}
	return &Wiki{Dir: s.Dir}, nil
}

// Adopt is [Open], but also accepts a folder that is empty or missing, which
// the first change sets up. It writes nothing.
func Adopt(dir string) (*Wiki, error) {
	if _, _, err := wikistore.Inspect(dir); err != nil {
		return nil, err
	}
	return &Wiki{Dir: filepath.Clean(dir)}, nil
}

func (w *Wiki) store() *wikistore.Store {
	return &wikistore.Store{Dir: w.Dir, NoCommit: w.NoCommit, DryRun: w.DryRun}
}

func (w *Wiki) change(ctx context.Context, build func(*draft) error) (Change, error) {
	change, err := w.store().Change(ctx, func(d *wikistore.Draft) error { return build(&draft{d}) })
	return Change(change), err
}

// draft adds the edits that this package makes to a change in hand.
type draft struct{ *wikistore.Draft }

// Recover finishes a change that was interrupted, as the next change would, and says what it did.
func (w *Wiki) Recover(ctx context.Context) (notes []string, err error) {
	return w.store().Recover(ctx)
}

// Originals returns a test for the Markdown files of a bundle that are originals and not pages.
func Originals(b *okf.Bundle) func(path string) bool { return wikistore.Originals(b) }
