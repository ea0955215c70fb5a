package okfreport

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

// RootName returns the name under which dir has its [RootPage], which may be in
// another letter case. Such a folder is a compendium with a fault, and no other kind of bundle.
func RootName(dir string) string {
	entries, _ := os.ReadDir(dir) // whoever reads the page meets the error
	name := RootPage
	for _, entry := range entries { // by name, so all lower case comes last
		if strings.EqualFold(entry.Name(), RootPage) {
			name = entry.Name()
		}
	}
	return name
}

// spellings holds a folder's file names by their lower case.
type spellings map[string]string

func spellingsOf(files Files) spellings {
	names := spellings{}
	for name := range files {
		lower := strings.ToLower(name)
		names[lower] = max(names[lower], name)
	}
	return names
}

// hint names the file that is a missing one in another letter case, if there is one.
func (s spellings) hint(missing string) string {
	if found := s[strings.ToLower(missing)]; found != "" {
		return "; rename " + found + ", whose letter case differs"
	}
	return ""
}
