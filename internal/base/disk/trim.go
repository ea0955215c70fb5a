package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Trim deletes from a cache's folder what has not been used for 30 days and, past 512 MB, for a week.
// What is in use stays whatever its size, since it would only be made again.
func Trim(dir string) {
	const mostBytes, day = 512 << 20, 24 * time.Hour
	var files []fs.FileInfo
	entries, _ := os.ReadDir(dir) // no folder, no files
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	size := int64(0)
	for _, file := range files {
		size += file.Size()
		if idle := time.Since(file.ModTime()); idle > 30*day || idle > 7*day && size > mostBytes {
			_ = os.RemoveAll(filepath.Join(dir, file.Name())) // tidying only
		}
	}
}

// Touch tells [Trim] that a file is in use, and reports whether it is there.
func Touch(name string) bool { return !os.IsNotExist(os.Chtimes(name, time.Time{}, time.Now())) }
