package disk

import (
	"io/fs"
	"os"
	"slices"
)

// NewestFirst lists a folder in the order in which a cache should keep its files. A folder that cannot be read has none.
func NewestFirst(dir string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}
