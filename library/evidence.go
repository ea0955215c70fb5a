package library

import (
	"bytes"
	"context"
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
	"compendium/internal/collection/page"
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
	return readSaved(evidenceDir, hash+".txt")
}

// ReadPicture returns as a PNG the part of a saved page that is evidence. It fails as [ReadEvidence] does.
func ReadPicture(evidenceDir string, picture contracts.Picture) ([]byte, error) {
	data, err := readSaved(evidenceDir, picture.Hash+".png")
	if err != nil || picture.Box == contracts.WholePage() {
		return data, err
	}
	return page.PNG(context.Background(), "page.png", data, 1, page.Box(picture.Box))
}

func readSaved(evidenceDir, name string) ([]byte, error) {
	hash, kind, _ := strings.Cut(name, ".")
	// The hash comes from a bundle, which must not be able to name another file.
	if raw, err := hex.DecodeString(hash); err != nil || len(raw) != sha256.Size || kind != "txt" && kind != "png" || evidenceDir == "" {
		return nil, fs.ErrNotExist
	}
	data, err := okf.ReadFile(evidenceDir, name)
	if kind == "txt" {
		// Git on Windows adds carriage returns, and saved text has none of its own.
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	if err == nil && disk.Digest(data) != hash {
		err = fmt.Errorf("%s %w", filepath.Join(evidenceDir, name), ErrAltered)
	}
	return data, err
}

// MissingEvidence returns, by their names, the files of c's evidence that one folder has and another lacks.
func MissingEvidence(c *contracts.Compendium, from, to string) (map[string][]byte, error) {
	missing := map[string][]byte{}
	for _, name := range evidenceOf(c) {
		if _, err := readSaved(to, name); err == nil {
			continue
		}
		if data, err := readSaved(from, name); err == nil {
			missing[name] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return missing, nil
}

// evidenceOf names the files of the texts and the pages that c cites.
func evidenceOf(c *contracts.Compendium) (names []string) {
	for _, source := range c.Sources {
		names = append(names, source.TextHash+".txt")
	}
	for _, finding := range c.FindingsByID() {
		for _, quote := range finding.Quotes {
			if quote.IsPicture() {
				names = append(names, quote.Picture.Hash+".png")
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// hasEvidence reports whether the folder has a file for each saved source that c cites.
func hasEvidence(evidenceDir string, c *contracts.Compendium) bool {
	return !slices.ContainsFunc(evidenceOf(c), func(name string) bool {
		_, err := readSaved(evidenceDir, name)
		return errors.Is(err, fs.ErrNotExist) && name != ".txt" // that is the name for a source that was never saved
	})
}

// addEvidence copies what c cites, where it is at hand.
func addEvidence(dir, id string, c *contracts.Compendium, from string) error {
	to, err := evidenceFolder(dir, id)
	if err != nil {
		return err
	}
	added, err := MissingEvidence(c, from, to)
	if len(added) == 0 {
		return err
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
		if hash, kind, _ := strings.Cut(file.Name(), "."); (kind == "txt" || kind == "png") && len(hash) == 2*sha256.Size && !bytes.Contains(pages, []byte(hash)) {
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
