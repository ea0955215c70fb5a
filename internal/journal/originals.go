package journal

import (
	"errors"
	"os"
	"path"
	"path/filepath"

	"compendium/contracts"
	"compendium/internal/base/disk"
)

// originalsName is hidden, so that nothing which walks a folder takes the copies for documents.
const originalsName = ".originals"

// Documents is the folder in which an unfinished run lists the user's documents, and keeps those that it was shown.
func (b Base) Documents() string { return filepath.Join(b.Evidence(), ".documents") }

// OriginalPath is where an evidence folder keeps the file that a source's text was read from, if it does.
// It is empty for a source whose record, which may come from anybody's bundle, could name another file.
func OriginalPath(evidenceDir string, s contracts.Source) string {
	inside := filepath.Join(s.TextHash, path.Base(s.URL))
	if !filepath.IsLocal(inside) || len(s.TextHash) != len(disk.Digest(nil)) || filepath.Dir(inside) != s.TextHash {
		return ""
	}
	return filepath.Join(evidenceDir, originalsName, inside)
}

// ReadOriginal returns the file at [OriginalPath]. It follows no link out of the evidence folder.
func ReadOriginal(evidenceDir string, s contracts.Source) ([]byte, error) {
	root, err := os.OpenRoot(evidenceDir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(OriginalPath("", s))
}

// SaveOriginal copies a source's file into an evidence folder, no more readable than the run's own. The copies have a .gitignore
// of their own: someone who chooses to commit the saved texts has not seen what else the original files hold.
func (b Base) SaveOriginal(evidenceDir string, s contracts.Source, data []byte) error {
	own, err := os.Stat(b.Evidence())
	if err != nil {
		return err
	}
	name := OriginalPath(evidenceDir, s)
	if name == "" {
		return errors.New("its name cannot be a file's")
	}
	if err := os.MkdirAll(filepath.Dir(name), own.Mode().Perm()&0o770); err != nil {
		return err
	}
	if err := WriteInside(filepath.Join(evidenceDir, originalsName, ignoreFile), []byte("*\n")); err != nil {
		return err
	}
	return errors.Join(disk.RemoveLeftovers(name), WriteInside(name, data))
}
