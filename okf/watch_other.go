//go:build !linux

package okf

// Watcher spares a long-lived reader from listing a bundle that has not changed,
// on systems that tell of a change without delay. This is not one.
type Watcher struct{}

// NewWatcher returns a watcher of the bundle in dir.
func NewWatcher(string) *Watcher { return &Watcher{} }

// Changed reports whether the bundle may have changed since the last call.
func (*Watcher) Changed() bool { return true }

// Close releases the watch.
func (*Watcher) Close() {}
