package disk

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
)

// Op is a step at which a durable write can fail.
type Op string

// The steps.
const (
	OpWrite  Op = "write"
	OpSync   Op = "sync"
	OpRename Op = "rename"
)

var interceptors struct {
	sync.RWMutex
	byDir map[string]func(Op, string) error
}

// Intercept calls fault before each step on a path under dir, and fails the
// step with the error that it returns. It is how tests crash a run at every
// point in turn.
func Intercept(dir string, fault func(op Op, path string) error) (restore func()) {
	interceptors.Lock()
	defer interceptors.Unlock()
	if interceptors.byDir == nil {
		interceptors.byDir = map[string]func(Op, string) error{}
	}
	interceptors.byDir[dir] = fault
	return func() {
		interceptors.Lock()
		defer interceptors.Unlock()
		delete(interceptors.byDir, dir)
	}
}

func before(op Op, path string) error {
	interceptors.RLock()
	defer interceptors.RUnlock()
	for dir, fault := range interceptors.byDir {
		if path != dir && !strings.HasPrefix(path, dir+string(filepath.Separator)) {
			continue
		}
		if err := fault(op, path); err != nil {
			return &fs.PathError{Op: string(op), Path: path, Err: err}
		}
	}
	return nil
}
