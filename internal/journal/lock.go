package journal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"compendium/contracts"
	"compendium/internal/disk"
)

// ErrBusy reports that a live process holds a lock. The system releases a lock
// when its holder dies, so there are no stale ones.
var ErrBusy = errors.New("another process is working on this run")

// Own makes the caller the one command that directs the run.
func (b Base) Own() (release func(), err error) {
	release, err = b.tryLock("run")
	if errors.Is(err, ErrBusy) {
		return nil, fmt.Errorf("%s: %w; wait for it, or stop it first", b.State(), err)
	}
	return release, err
}

// Hold waits until the caller is the only one working on an invocation. Whoever
// holds it and finds a request without an id knows that its sender is dead.
func (j *Journal) Hold(ctx context.Context, key contracts.Key) (release func(), err error) {
	return j.Base.lock(ctx, lockName(key))
}

// TryHold is Hold without the wait: it fails with [ErrBusy].
func (j *Journal) TryHold(key contracts.Key) (release func(), err error) {
	return j.Base.tryLock(lockName(key))
}

// Repair rewrites the derived files, which a crash may have left behind the
// trace, and removes what interrupted writes left.
func (j *Journal) Repair() error {
	return j.locked(func() error {
		for _, path := range j.Base.Sidecars() {
			if err := disk.RemoveLeftovers(path); err != nil {
				return err
			}
		}
		if err := j.catchUp(); err != nil {
			return err
		}
		return j.writeDerived(nil)
	})
}

// RemoveWorkingFiles deletes the dot-files in the evidence folder, and the
// folder too if nothing else is in it. It is for a run that has finished, or
// has not begun.
func (b Base) RemoveWorkingFiles() {
	entries, _ := os.ReadDir(b.Evidence())
	// What cannot be removed does no harm where it is.
	for _, entry := range entries {
		if name := entry.Name(); name == filepath.Base(b.locks()) || name == filepath.Base(b.Sources()) || disk.IsLeftover(name) {
			_ = os.RemoveAll(filepath.Join(b.Evidence(), name))
		}
	}
	_ = os.Remove(b.Evidence())
}

// Discard deletes a run that bought and published nothing: its sidecars and its
// saved texts. The state goes first, since without it there is no run.
func (b Base) Discard() (err error) {
	texts, _ := os.ReadDir(b.Evidence())
	paths := b.Sidecars()
	for _, entry := range texts {
		if len(entry.Name()) == sha256.Size*2+len(".txt") {
			paths = append(paths, filepath.Join(b.Evidence(), entry.Name()))
		}
	}
	for _, path := range paths {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

func lockName(key contracts.Key) string { return "call-" + strings.ReplaceAll(string(key), "/", "-") }

func (b Base) lock(ctx context.Context, name string) (func(), error) {
	return b.acquire(name, func(f *flock.Flock) (bool, error) { return f.TryLockContext(ctx, 5*time.Millisecond) })
}

func (b Base) tryLock(name string) (func(), error) {
	return b.acquire(name, (*flock.Flock).TryLock)
}

func (b Base) acquire(name string, try func(*flock.Flock) (bool, error)) (func(), error) {
	if err := os.MkdirAll(b.locks(), 0o777); err != nil {
		return nil, err
	}
	// Workers on a shared folder may run as other users.
	file := flock.New(filepath.Join(b.locks(), name), flock.SetPermissions(0o666))
	locked, err := try(file)
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, ErrBusy
	}
	return func() { _ = file.Close() }, nil
}
