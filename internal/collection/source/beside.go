package source

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"compendium/internal/base/disk"
	"compendium/okf"
)

// maxBesideBytes bounds a file that another links to, such as a style sheet.
const maxBesideBytes = 2 << 20

// besideReader is [content.File.ReadBeside] for the file at a path. Its name has the form of [Document.URL],
// and so says how far up the folder lies that the user gave. For a file given by itself, that is its own.
// It adds to looked, which may be nil, the stamp of each file that it looks for.
func besideReader(file, name string, looked map[string]okf.Stamp) func(string) []byte {
	top, within := filepath.Dir(file), "."
	for range strings.Count(name, "/") - 1 {
		top, within = filepath.Dir(top), path.Join(filepath.Base(top), within)
	}
	return func(link string) []byte {
		folder, err := os.OpenRoot(top)
		if err != nil {
			return nil
		}
		defer folder.Close()
		if !path.IsAbs(link) {
			link = path.Join(within, link)
		}
		link = filepath.FromSlash(strings.TrimPrefix(link, "/"))
		if name := filepath.Join(top, link); looked != nil && filepath.IsLocal(link) {
			looked[name] = okf.StampOf(disk.RealPath(name))
		}
		if info, err := folder.Stat(link); err != nil || !info.Mode().IsRegular() || info.Size() > maxBesideBytes {
			return nil
		}
		data, _ := folder.ReadFile(link) // nil says that it cannot be read
		return data
	}
}
