package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"compendium/contracts"
	"compendium/internal/base/disk"
)

// ErrBusy reports that a live process holds a lock. The system releases a lock
// when its holder dies, so there are no stale ones.
var ErrBusy = errors.New("another process is working on this run")

// Own makes the caller the one command that directs the run.
func (b Base) Own() (release func(), err error) {
	// Whoever only asks whether the run is busy holds the lock for a moment.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	release, err = b.Await(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: %w; wait for it, or stop it first", b.State(), ErrBusy)
	}
	return release, err
}

// Await is Own for a caller that would rather wait its turn.
func (b Base) Await(ctx context.Context) (release func(), err error) { return b.lock(ctx, "run") }

// Busy reports whether some command directs the run now.
func (b Base) Busy() bool {
	file := flock.New(filepath.Join(b.locks(), "run"), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	free, err := file.TryRLock()
	return err == nil && !free
}

// Hold waits until the caller is the only one working on an invocation. Whoever
// holds it and finds a request without an id knows that its sender is dead.
func (j *Journal) Hold(ctx context.Context, key contracts.Key) (release func(), err error) {
	unlock, err := j.Base.lock(ctx, lockName(key))
	if err != nil {
		return nil, err
	}
	return func() {
		unlock()
		// Nobody works on an invocation that is done, so its lock need keep nobody out.
		if run, err := j.Snapshot(); err == nil && run.Done(key) {
			_ = os.Remove(filepath.Join(j.Base.locks(), lockName(key))) // what stays goes when the run ends
		}
	}, nil
}

// TryHold is Hold without the wait: it fails with [ErrBusy].
func (j *Journal) TryHold(key contracts.Key) (release func(), err error) {
	return j.Base.acquire(lockName(key), (*flock.Flock).TryLock)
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

func lockName(key contracts.Key) string { return "call-" + strings.ReplaceAll(key.String(), "/", "-") }

func (b Base) lock(ctx context.Context, name string) (func(), error) {
	return b.acquire(name, func(f *flock.Flock) (bool, error) { return f.TryLockContext(ctx, 5*time.Millisecond) })
}

func (b Base) acquire(name string, try func(*flock.Flock) (bool, error)) (func(), error) {
	const mostTries = 10
	for tries := 1; ; tries++ {
		// Workers on a shared folder may run as other users.
		file, locked := flock.New(filepath.Join(b.locks(), name), flock.SetPermissions(0o666)), false
		err := os.MkdirAll(b.locks(), 0o777)
		if err == nil {
			locked, err = try(file)
		}
		if locked && isRemoved(file) {
			err = errors.Join(fs.ErrNotExist, file.Close())
		}
		switch {
		case errors.Is(err, fs.ErrNotExist) && tries < mostTries:
			// The run or the invocation has just ended, and taken the lock with it.
		case err != nil:
			return nil, err
		case !locked:
			return nil, ErrBusy
		default:
			return func() { _ = file.Close() }, nil
		}
	}
}

// isRemoved reports whether a lock's file was deleted between being opened and being locked, so that it keeps nobody out.
func isRemoved(lock *flock.Flock) bool {
	held, err := lock.Stat()
	named, missing := os.Stat(lock.Path())
	return err == nil && (missing != nil || !os.SameFile(held, named))
}
