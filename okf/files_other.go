//go:build !unix

package okf

import "os"

// looker returns an lstat for names in root. There is no change time here.
func looker(root *os.Root, _ *os.File) func(name string) entry {
	return func(name string) entry {
		info, err := root.Lstat(name)
		if err != nil {
			return entry{err: err}
		}
		return entry{mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano()}
	}
}

const readFlags = os.O_RDONLY
