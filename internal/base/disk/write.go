// Package disk holds the durable writes that everything else uses. When one of
// them returns, the data survives a crash; when a crash interrupts one, readers
// see the old file or the new.
package disk

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const tempMarker = ".tmp-"

// WriteFile replaces path with data, keeping the permissions of an existing file.
func WriteFile(path string, data []byte) error { return WriteWith(path, writing(data)) }

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error { _, err := w.Write(data); return err }
}

// WriteWith is [WriteFile] for content that is too large to hold in memory.
func WriteWith(path string, write func(io.Writer) error) (err error) {
	temp := tempName(path)
	defer func() {
		if err != nil {
			_ = os.Remove(temp) // the write's own error is the one to report
		}
	}()
	old, missing := os.Stat(path)
	perm := fs.FileMode(0o666)
	if missing == nil {
		perm = old.Mode().Perm() // from the start, so that private text is never open to others
	}
	if err := writeSynced(temp, os.O_CREATE|os.O_EXCL, perm, write); err != nil {
		return err
	}
	if missing == nil {
		if err := os.Chmod(temp, perm); err != nil { // the umask may have narrowed it
			return err
		}
	}
	if err := Rename(temp, path); err != nil {
		return err
	}
	// The new name is durable only once its folder is.
	return SyncDir(filepath.Dir(path))
}

// RemoveAtOnce deletes a folder without touching what others put under its name meanwhile.
func RemoveAtOnce(dir string) error {
	temp := tempName(dir)
	if err := os.Rename(dir, temp); err != nil {
		return err
	}
	return os.RemoveAll(temp)
}

// Append adds data to the end of an existing file. A crash or a full disk can
// leave a prefix of data behind, so the file's format must show a torn end.
func Append(path string, data []byte) error {
	return writeSynced(path, os.O_APPEND, 0, writing(data))
}

// Rename is [os.Rename], seen by [Intercept].
func Rename(from, to string) error {
	if err := before(OpRename, to); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// SyncDir makes the names in dir durable.
func SyncDir(dir string) error {
	if err := before(OpSync, dir); err != nil {
		return err
	}
	return syncPath(dir, true)
}

// RemoveLeftovers deletes the temporary files and folders that interrupted
// writes of path left beside it. The caller must be path's only writer.
func RemoveLeftovers(path string) error {
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)+tempMarker
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// IsLeftover reports whether name is that of a temporary file or folder of this package.
func IsLeftover(name string) bool {
	return strings.HasPrefix(name, ".") && strings.Contains(name, tempMarker)
}

// tempName is hidden, and beside path so that renaming it crosses no file system.
func tempName(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+tempMarker+rand.Text()[:8])
}

func writeSynced(path string, flag int, perm fs.FileMode, write func(io.Writer) error) (err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|flag, perm)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if err := before(OpWrite, path); err != nil {
		return err
	}
	if err := write(f); err != nil {
		return err
	}
	if err := before(OpSync, path); err != nil {
		return err
	}
	return f.Sync()
}
