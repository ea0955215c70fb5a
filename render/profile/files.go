package profile

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on what is read as one compendium.
const (
	MaxBytes = 256 << 20
	maxFiles = 100_000
)

// Hidden reports whether a slash-separated path is, or is inside, a dot-file
// such as .git. Those are never read, checked or replaced.
func Hidden(name string) bool {
	return name != "." && (strings.HasPrefix(name, ".") || strings.Contains(name, "/."))
}

// ReadFiles reads a folder, without its dot-files. It follows no link inside
// the folder: those, and other files that are not regular, are named in irregular.
func ReadFiles(dir string) (files Files, irregular []string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = root.Close() }() // nothing was written
	files = Files{}
	var total int64
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case Hidden(name) && entry.IsDir():
			return fs.SkipDir
		case err != nil || Hidden(name) || entry.IsDir():
			return err
		case !entry.Type().IsRegular():
			irregular = append(irregular, name)
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if total += info.Size(); total > MaxBytes || len(files) >= maxFiles {
			return fmt.Errorf("more than %d MB or %d files, the limit for one compendium", MaxBytes>>20, maxFiles)
		}
		files[name], err = root.ReadFile(filepath.FromSlash(name))
		return err
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", dir, err)
	}
	return files, irregular, nil
}

func sortedNames(files Files) []string { return slices.Sorted(maps.Keys(files)) }
