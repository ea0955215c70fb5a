package okf

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

// Watcher spares a long-lived reader from listing a bundle that has not changed.
// The kernel queues an event before the write that causes it returns, so the
// answer never lags. It is not safe for concurrent use.
type Watcher struct {
	dir    string
	asked  bool
	root   os.FileInfo
	events *os.File // nil unless every folder is being watched
}

// NewWatcher returns a watcher of the bundle in dir.
func NewWatcher(dir string) *Watcher { return &Watcher{dir: dir} }

// Changed reports whether the bundle may have changed since the last call. Where
// the system cannot tell, it always may have.
func (w *Watcher) Changed() bool {
	if !w.asked {
		w.asked = true
		return true // most programs ask once, and closing a watch is slow
	}
	root, err := os.Stat(w.dir)
	if err == nil && w.events != nil && os.SameFile(root, w.root) && !w.pending() {
		return false
	}
	w.Close()
	if err == nil {
		w.root = root
		w.watch()
	}
	return true
}

func (w *Watcher) pending() bool {
	defer runtime.KeepAlive(w.events)
	queued, err := unix.IoctlGetInt(int(w.events.Fd()), unix.TIOCINQ)
	return err != nil || queued > 0
}

func (w *Watcher) watch() {
	const mask = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC)
	if err != nil {
		return
	}
	w.events = os.NewFile(uintptr(fd), "inotify")
	// Each folder is watched before it is read, so a new one cannot slip between.
	err = fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case name != "." && entry.Name()[0] == '.':
			return fs.SkipDir
		case !isLocalDisk(filepath.Join(w.dir, name)):
			return unix.ENOTSUP
		}
		_, err = unix.InotifyAddWatch(fd, filepath.Join(w.dir, name), mask)
		return err
	})
	if err != nil {
		w.Close()
	}
}

// isLocalDisk is false for network and shared folders, whose other writers raise no event.
func isLocalDisk(dir string) bool {
	var stat unix.Statfs_t
	local := []uint32{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.F2FS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC}
	return unix.Statfs(dir, &stat) == nil && slices.Contains(local, uint32(stat.Type))
}

// Close releases the watch. The next call of Changed reports true.
func (w *Watcher) Close() {
	if w.events != nil {
		go w.events.Close() // nothing was written, and the kernel takes 10 ms over it
		w.events = nil
	}
}
