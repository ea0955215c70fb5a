package run

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/journal"
)

// unnamedLife is how long a finished run that the user did not name can be followed up.
const unnamedLife = 30 * 24 * time.Hour

// isUnnamed reports an ask or a check with no --output and no --format, whose files are kept out of the user's folder.
func (o Order) isUnnamed() bool {
	return o.Request.Task.IsBrief() && o.Output == "" && len(o.Request.Formats) == 0
}

// unnamedDir is the folder of the unnamed runs that were begun in dir.
func unnamedDir(dir string) (string, error) {
	cache, err := disk.CacheDir(disk.UnnamedRuns)
	return filepath.Join(cache, disk.Digest([]byte(disk.RealPath(dir)))[:12]), err
}

// unnamedRuns lists the unnamed runs that were begun in dir.
func unnamedRuns(dir string) []journal.Listing {
	folder, err := unnamedDir(dir)
	if err != nil {
		return nil
	}
	runs, _ := journal.List(folder) // there may have been none
	return runs
}

// unnamedOutput returns the folder for a new unnamed run, and clears it of those that finished long ago.
func unnamedOutput(options Options) (string, error) {
	if options.TemporalAddress != "" {
		return "", errors.New("a cluster's workers must see the run's files; name a shared folder with --output")
	}
	for _, old := range unnamedRuns(".") {
		if old.Status == journal.StatusFinished && time.Since(old.CreatedAt) > unnamedLife {
			for _, path := range append(Outputs(old.Base, old.Request), append(old.Base.Sidecars(), old.Base.Evidence())...) {
				_ = os.RemoveAll(path) // tidying only
			}
		}
	}
	dir, err := unnamedDir(".")
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	return dir + string(filepath.Separator), err
}
