//go:build !unix

package okf

import "os"

// looker returns an lstat for names in root, or for absolute ones if it is nil. There is no change time here.
func looker(root *os.Root, _ *os.File) func(name string) entry {
	lstat := os.Lstat
	if root != nil {
		lstat = root.Lstat
	}
	return func(name string) entry {
		info, err := lstat(name)
		if err != nil {
			return entry{err: err}
		}
		return entry{mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano()}
	}
}

const readFlags = os.O_RDONLY
