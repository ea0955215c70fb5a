package library

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/okf"
	"compendium/render"
	"compendium/render/okfreport"
)

const evidenceName = ".evidence"

// EvidenceDir is the folder that holds the saved sources of the compendium at
// path: the library's for an entry, and otherwise BASE.evidence beside it.
func EvidenceDir(path string) string {
	if dir, id, ok := Locate(path); ok {
		return filepath.Join(dir, evidenceName, id)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return render.Base(path) + evidenceName
}

// ErrAltered marks saved evidence that no longer has the hash it is named by.
var ErrAltered = errors.New("does not match its hash")

// ReadEvidence returns the saved text with this hash. It returns the text
// together with [ErrAltered] if the file was changed.
func ReadEvidence(evidenceDir, hash string) ([]byte, error) {
	// The hash comes from a bundle, which must not be able to name another file.
	if raw, err := hex.DecodeString(hash); err != nil || len(raw) != sha256.Size || evidenceDir == "" {
		return nil, fs.ErrNotExist
	}
	data, err := okf.ReadFile(evidenceDir, hash+".txt")
	// Git on Windows adds carriage returns, and saved text has none of its own.
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if err == nil && disk.Digest(data) != hash {
		err = fmt.Errorf("%s %w", filepath.Join(evidenceDir, hash+".txt"), ErrAltered)
	}
	return data, err
}

// hasEvidence reports whether the folder has a file for each saved source that c cites.
func hasEvidence(evidenceDir string, c *contracts.Compendium) bool {
	saved, _ := os.ReadDir(evidenceDir)    // no folder, no files
	names := map[string]bool{".txt": true} // for a source that was never saved
	for _, file := range saved {
		names[file.Name()] = true
	}
	return !slices.ContainsFunc(c.Sources, func(s contracts.Source) bool { return !names[s.TextHash+".txt"] })
}

// addEvidence copies what c cites, where it is at hand.
func addEvidence(dir, id string, c *contracts.Compendium, from string) error {
	to, err := evidenceFolder(dir, id)
	if err != nil {
		return err
	}
	added := map[string][]byte{}
	for _, source := range c.Sources {
		if _, err := ReadEvidence(to, source.TextHash); err == nil {
			continue
		}
		data, err := ReadEvidence(from, source.TextHash)
		switch {
		case err == nil:
			added[source.TextHash+".txt"] = data
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	if len(added) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	// Sources may be private or under copyright, so they stay out of Git.
	ignore := filepath.Join(filepath.Dir(to), ".gitignore")
	if _, err := os.Lstat(ignore); err != nil {
		if err := errors.Join(disk.RemoveLeftovers(ignore), disk.WriteFile(ignore, []byte("*\n"))); err != nil {
			return err
		}
	}
	return disk.ReplaceDir(to, added, func(string) bool { return true })
}

// pruneEvidence removes the saved sources whose hash no file of the entry gives.
func pruneEvidence(dir, id string) error {
	folder, err := evidenceFolder(dir, id)
	if err != nil {
		return err
	}
	files, _, err := okfreport.ReadFiles(entryDir(dir, id))
	if err != nil {
		return err
	}
	pages := bytes.Join(slices.Collect(maps.Values(files)), nil)
	saved, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range saved {
		if hash, ok := strings.CutSuffix(file.Name(), ".txt"); ok && len(hash) == 2*sha256.Size && !bytes.Contains(pages, []byte(hash)) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, file.Name())))
		}
	}
	return err
}

func removeEvidence(dir, id string) error {
	folder, err := evidenceFolder(dir, id)
	if err != nil {
		return err
	}
	return errors.Join(disk.RemoveLeftovers(folder), os.RemoveAll(folder))
}

// evidenceFolder refuses links, through which a cloned library could have us
// write and delete elsewhere.
func evidenceFolder(dir, id string) (string, error) {
	folder := filepath.Join(dir, evidenceName, id)
	for _, path := range []string{filepath.Dir(folder), folder} {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			return "", fmt.Errorf("%s is a link or a file, where the library needs a folder: move it away", path)
		}
	}
	return folder, nil
}
