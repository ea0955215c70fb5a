//go:build unix

package okf

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// looker returns an lstat for names in dir, or for absolute ones if it is nil. It gives the inode's change time,
// which catches an edit that restored the size and modification time.
func looker(_ *os.Root, dir *os.File) func(name string) entry {
	fd := int(dir.Fd())
	return func(name string) entry {
		var stat unix.Stat_t
		var err error = unix.EINTR
		for errors.Is(err, unix.EINTR) {
			err = unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
		}
		mode := fs.ModeIrregular
		switch stat.Mode & unix.S_IFMT {
		case unix.S_IFREG:
			mode = 0
		case unix.S_IFDIR:
			mode = fs.ModeDir
		case unix.S_IFLNK:
			mode = fs.ModeSymlink
		}
		return entry{mode, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), err}
	}
}

// readFlags has O_NONBLOCK, which means nothing to a regular file, because Go
// would otherwise spend four system calls on setting and clearing it.
const readFlags = os.O_RDONLY | unix.O_NONBLOCK
