package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"compendium/internal/base/cores"
)

// ReplaceDir makes dir hold files, which are keyed by slash-separated path. It
// builds the new folder beside the old one and swaps the two.
//
// Of what dir held, only what keep selects is carried over; keep is asked about
// files and empty folders, and may be nil. The caller must be dir's only writer.
func ReplaceDir(dir string, files map[string][]byte, keep func(name string) bool) error {
	if err := RecoverDir(dir); err != nil {
		return err
	}
	stage := tempName(dir)
	// After the swap the stage holds the old folder. RecoverDir removes what this cannot.
	defer func() { _ = os.RemoveAll(stage) }()
	if err := fill(stage, files); err != nil {
		return err
	}
	old, err := os.Lstat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = Rename(stage, dir)
	case err == nil:
		err = succeed(stage, dir, old, files, keep)
	}
	if err != nil {
		return err
	}
	return SyncDir(filepath.Dir(dir))
}

// RemoveDir removes dir so that a crash leaves all of it or none.
func RemoveDir(dir string) error {
	doomed := tempName(dir)
	if err := Rename(dir, doomed); err != nil {
		return err
	}
	return errors.Join(SyncDir(filepath.Dir(dir)), os.RemoveAll(doomed))
}

// RecoverDir tidies up after an interrupted [ReplaceDir]. Where the system
// cannot swap two folders in one step, that includes putting the old one back.
func RecoverDir(dir string) error {
	aside := asideName(dir)
	if _, err := os.Lstat(aside); err == nil {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			if err := Rename(aside, dir); err != nil {
				return err
			}
		}
	}
	return RemoveLeftovers(dir)
}

func asideName(dir string) string {
	return filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+tempMarker+"old")
}

func fill(stage string, files map[string][]byte) error {
	if err := os.Mkdir(stage, 0o777); err != nil {
		return err
	}
	made := map[string]bool{".": true}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		local, err := filepath.Localize(name)
		if err != nil {
			return fmt.Errorf("%q is not a path inside a folder: %w", name, err)
		}
		target := filepath.Join(stage, local)
		if parent := path.Dir(name); !made[parent] {
			if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
				return err
			}
			made[parent] = true
		}
		if err := before(OpWrite, target); err != nil {
			return err
		}
		if err := os.WriteFile(target, files[name], 0o666); err != nil {
			return err
		}
	}
	return syncTree(stage, len(files))
}

// succeed puts stage in the place of dir, which exists.
func succeed(stage, dir string, old fs.FileInfo, files map[string][]byte, keep func(string) bool) error {
	if old.IsDir() {
		if err := carryOver(dir, stage, files, keep); err != nil {
			return err
		}
		if err := os.Chmod(stage, old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := before(OpRename, dir); err != nil {
		return err
	}
	if exchange(stage, dir) == nil {
		return nil
	}
	return swapInTwoSteps(stage, dir)
}

func swapInTwoSteps(stage, dir string) error {
	aside := asideName(dir)
	if err := Rename(dir, aside); err != nil {
		return err
	}
	if err := Rename(stage, dir); err != nil {
		return errors.Join(err, Rename(aside, dir))
	}
	return os.RemoveAll(aside)
}

// carryOver links what keep selects into stage, so that it is in both folders
// at the moment of the swap.
func carryOver(dir, stage string, files map[string][]byte, keep func(string) bool) error {
	if keep == nil {
		return nil
	}
	carried := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, replaced := files[name]; err != nil || name == "." || replaced || !keep(name) {
			return err
		}
		from, to := filepath.Join(dir, name), filepath.Join(stage, name)
		if entry.IsDir() {
			if children, err := os.ReadDir(from); err != nil || len(children) > 0 {
				return err
			}
			return os.MkdirAll(to, 0o777)
		}
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		carried++
		return duplicate(from, to, entry)
	})
	if err != nil || carried == 0 {
		return err
	}
	return syncTree(stage, carried)
}

func duplicate(from, to string, entry fs.DirEntry) error {
	if entry.Type() == fs.ModeSymlink {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	if err := os.Link(from, to); err == nil || !entry.Type().IsRegular() {
		return err
	}
	// Some file systems have no hard links.
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeSynced(to, os.O_CREATE|os.O_EXCL, 0o666, writing(data))
}

// syncTree makes a new folder of n files durable. Syncs that run side by side
// share a journal commit; past a few hundred, one sync of the whole file system
// is cheaper, though it also waits for other programs' writes.
func syncTree(dir string, n int) error {
	if err := before(OpSync, dir); err != nil {
		return err
	}
	if n > 256 && syncFileSystem(dir) == nil {
		return nil
	}
	var files []string
	folders := map[string]bool{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.IsDir() || entry.Type().IsRegular()) {
			files, folders[path] = append(files, path), entry.IsDir()
		}
		return err
	})
	return errors.Join(err, cores.Try(32, len(files), func(i int) error { return syncPath(files[i], folders[files[i]]) }))
}

func syncPath(path string, isDir bool) error {
	flag := os.O_RDONLY
	if runtime.GOOS == "windows" {
		flag = os.O_WRONLY // Windows syncs only files that are open for writing
	}
	f, err := os.OpenFile(path, flag, 0)
	if runtime.GOOS == "windows" && (isDir || errors.Is(err, fs.ErrPermission)) {
		return nil // a folder, or a read-only file that was carried over
	}
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
