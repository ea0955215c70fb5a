package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"compendium/internal/base/disk"
)

const (
	ignoreFile   = ".gitignore"
	ignoreAll    = "# These are copies of your own documents. Delete this file to commit them.\n*\n"
	ignoreHidden = ".*\n"
)

// Protect keeps a run's working files from git. If the run holds the user's own
// text, it keeps the saved texts from git too, and everything from other users,
// apart from the group that a cluster's workers may be in.
func (b Base) Protect(private, cluster bool) error {
	rules := ignoreHidden
	if private {
		rules = ignoreAll
	}
	ignore := filepath.Join(b.Evidence(), ignoreFile)
	if _, err := os.Stat(ignore); err != nil {
		if err := os.WriteFile(ignore, []byte(rules), 0o666); err != nil || !private {
			return err
		}
	}
	others := fs.FileMode(0o077)
	if cluster {
		others = 0o007
	}
	for _, path := range append(b.texts(), b.Evidence(), b.Sources(), b.Documents(), b.State(), b.Trace()) {
		if info, err := os.Stat(path); err == nil && private && info.Mode()&others != 0 {
			// Some file systems have no permissions, and a run must still work there.
			_ = os.Chmod(path, info.Mode()&^others)
		}
	}
	return nil
}

// WriteInside writes a file that no one can read who cannot read its folder.
func WriteInside(path string, data []byte) error {
	dir, err := os.Stat(filepath.Dir(path))
	if err == nil {
		err = disk.WriteFile(path, data)
	}
	if err == nil {
		_ = os.Chmod(path, dir.Mode().Perm()&0o666) // as in Protect
	}
	return err
}

// MkdirInside makes a folder, unless it is there, for those who can use the folder above it.
func MkdirInside(path string) error {
	dir, err := os.Stat(filepath.Dir(path))
	if err == nil && os.Mkdir(path, 0o700) == nil {
		_ = os.Chmod(path, dir.Mode()) // as in Protect
	}
	return err
}

// RemoveWorkingFiles deletes the working files in the evidence folder, and the
// folder too if no text is in it. It is for a run that has ended, or has not begun.
func (b Base) RemoveWorkingFiles() {
	entries, _ := os.ReadDir(b.Evidence())
	left := len(entries)
	// What cannot be removed does no harm where it is.
	for _, entry := range entries {
		path := filepath.Join(b.Evidence(), entry.Name())
		if path == b.locks() {
			left--
		} else if path == b.Sources() || path == b.Documents() || path == b.Mailbox() || disk.IsLeftover(entry.Name()) {
			_ = os.RemoveAll(path)
			left--
		}
	}
	ignore := filepath.Join(b.Evidence(), ignoreFile)
	if rules, _ := os.ReadFile(ignore); string(rules) == ignoreHidden || string(rules) == ignoreAll && left == 1 {
		_ = os.Remove(ignore)
	}
	// The locks go last and in one step, since whoever waits for the run makes new ones straight away.
	_ = disk.RemoveAtOnce(b.locks())
	_ = os.Remove(b.Evidence())
}

// Discard deletes a run that bought and published nothing: its sidecars and its
// saved texts. The state goes first, since without it there is no run.
func (b Base) Discard() (err error) {
	for _, path := range append(b.Sidecars(), b.texts()...) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// Retire deletes a run's sidecars and tasks, so that another can go on from its report and its saved texts.
func (b Base) Retire() {
	for _, path := range append(b.Sidecars(), b.Mailbox()) {
		_ = os.RemoveAll(path) // the new run refuses what is left
	}
}

// texts returns the paths of the saved source texts.
func (b Base) texts() (paths []string) {
	entries, _ := os.ReadDir(b.Evidence()) // there may be no folder
	for _, entry := range entries {
		if len(entry.Name()) == len(disk.Digest(nil)+".txt") {
			paths = append(paths, filepath.Join(b.Evidence(), entry.Name()))
		}
	}
	return paths
}
