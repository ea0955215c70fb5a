package disk

import (
	"os"
	"path/filepath"
)

// CacheDir names the program's folder for one kind of data that can be made
// again, under the user's cache folder. It does not create it.
func CacheDir(kind string) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(base, "compendium", kind), nil
}
