package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// View calls read while no writer can change the library that path is, or is an
// entry of. For any other path it just calls read.
func View(ctx context.Context, path string, read func() error) error {
	dir := path
	if !Is(dir) {
		var isEntry bool
		if dir, _, isEntry = Locate(path); !isEntry {
			return read()
		}
	}
	interrupted := false
	err := locked(ctx, dir, (*flock.Flock).TryRLockContext, func() error {
		if interrupted = isPending(dir); interrupted {
			return nil
		}
		return read()
	})
	if !interrupted {
		return err
	}
	if err := write(ctx, dir, func(*inventory) error { return nil }); err != nil {
		return err
	}
	return View(ctx, path, read)
}

// write calls change as the library's only user.
func write(ctx context.Context, dir string, change func(*inventory) error) error {
	return locked(ctx, dir, (*flock.Flock).TryLockContext, func() error {
		if err := finishPending(dir); err != nil {
			return err
		}
		inv, err := readInventory(dir)
		if err != nil {
			return err
		}
		return change(inv)
	})
}

func locked(ctx context.Context, dir string, acquire func(*flock.Flock, context.Context, time.Duration) (bool, error), use func() error) (err error) {
	// Locking the folder itself leaves no file behind, and works in a library that is read-only.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(dir, ".lock"))
	}
	if _, err := acquire(lock, ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock the library %s: %w", dir, err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	return use()
}
