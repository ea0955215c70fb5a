package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// LocalCache is the folder, in the working folder, that holds the cache when the
// user's cache folder cannot be written, as in a coding agent's sandbox.
const LocalCache = ".compendium-cache"

// LocalRuns is the like folder for [UnnamedRuns], which must outlive a deleted cache.
const LocalRuns = ".compendium-runs"

// UnnamedRuns is the kind of data that is the runs to which the user gave no output.
const UnnamedRuns = "runs"

// Verdicts is the kind of data that is what judges said of drafts' statements.
const Verdicts = "verdicts"

// CacheDir names the program's folder for one kind of data. It does not create it.
func CacheDir(kind string) (string, error) {
	base, err := userFolder(kind)
	if err != nil || !isWritable(base) {
		name := LocalCache
		if kind == UnnamedRuns {
			name = LocalRuns
		}
		if base, err = localFolder(name); err != nil {
			return "", err
		}
	}
	return filepath.Join(base, kind), nil
}

// userFolder is the user's cache or, for runs, which cannot be made again for nothing, a folder that no cleaner empties.
func userFolder(kind string) (string, error) {
	base, err := os.UserCacheDir()
	if state := os.Getenv("XDG_STATE_HOME"); kind == UnnamedRuns && filepath.IsAbs(state) {
		base, err = state, nil
	} else if kind == UnnamedRuns {
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "state")
	}
	return filepath.Join(base, "compendium"), err
}

// RemoveCaches deletes these kinds from the user's cache, and each [LocalCache] and [LocalRuns] in the working
// folder, above it, and anywhere in project. It returns the folders that it could not delete.
func RemoveCaches(project string, kinds ...string) (left []string) {
	remove := func(dir string) {
		if _, err := os.Lstat(dir); err == nil && os.RemoveAll(dir) != nil && !slices.Contains(left, dir) {
			left = append(left, dir)
		}
	}
	for _, kind := range kinds {
		if dir, err := userFolder(kind); err == nil {
			remove(filepath.Join(dir, kind))
		}
	}
	for dir := RealPath("."); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		remove(filepath.Join(dir, LocalCache))
		remove(filepath.Join(dir, LocalRuns))
	}
	_ = filepath.WalkDir(project, func(dir string, entry fs.DirEntry, err error) error { // the visitor never fails
		if err == nil && entry.IsDir() && (entry.Name() == LocalCache || entry.Name() == LocalRuns) {
			remove(dir)
			return fs.SkipDir
		}
		return nil
	})
	return left
}

// isWritable tries, since a sandbox refuses what the permissions allow.
func isWritable(dir string) bool {
	if os.MkdirAll(dir, 0o700) != nil {
		return false
	}
	probe, err := os.CreateTemp(dir, ".probe")
	return err == nil && errors.Join(probe.Close(), os.Remove(probe.Name())) == nil
}

// localFolder returns a folder that only the user can read, and that git ignores.
func localFolder(name string) (string, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	ignore := filepath.Join(dir, ".gitignore")
	if file, err := os.OpenFile(ignore, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_, err = file.WriteString("*\n")
		if err = errors.Join(err, file.Close()); err != nil {
			return "", err
		}
	}
	// A cache holds compiled code and the text of documents, so one that came with somebody else's
	// folder must not be used. Ours lies under a name that no copy of the folder can have foreseen.
	identity, err := identityOf(dir)
	if err != nil {
		return "", err
	}
	own := filepath.Join(dir, Digest([]byte(identity))[:16])
	if !isWritable(own) {
		return "", fmt.Errorf("%s cannot be written", dir)
	}
	return own, nil
}
