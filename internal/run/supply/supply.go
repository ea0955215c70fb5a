// Package supply is what a command or a worker hands to the activities without passing it through Temporal.
package supply

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"compendium/internal/base/cores"
	"compendium/internal/base/disk"
	"compendium/internal/collection/source"
	"compendium/internal/journal"
	"compendium/internal/model/profile"
)

// Worker is what a worker brings to the runs that it serves.
type Worker struct {
	// Env supplies endpoints and keys.
	Env profile.Environment
	// Shutdown closes when the worker is stopping.
	Shutdown <-chan struct{}
	// Documents, if set, are the sources of the one run that the worker will
	// serve, which spares reading them back.
	Documents []source.Entry
	// LaidOut, if set, is shown a run whose review has its expected cost, before any of its documents is paid for.
	LaidOut func(journal.Run)
}

type workerKey struct{}

// Attach returns the context from which Temporal is to derive that of each activity.
func (w Worker) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, workerKey{}, w)
}

// WorkerOf returns the worker that an activity runs on.
func WorkerOf(ctx context.Context) Worker {
	w, _ := ctx.Value(workerKey{}).(Worker)
	return w
}

// Sources is a run's record of the user's documents: the list that it began with,
// and its own copy of some of them, which wins over the file from then on.
type Sources journal.Base

// Path is that of a working file among the copies.
func (s Sources) Path(name string) string {
	return filepath.Join(journal.Base(s).Documents(), name)
}

// CopyOf is the path of a document's copy.
func (s Sources) CopyOf(url string) string { return s.Path(disk.Digest([]byte(url))) }

// List returns the documents, or fewer if the list is lost.
func (s Sources) List() []source.Entry { return disk.Unpack[source.Entry](s.Path("list")) }

// Save writes the list, and copies the documents that have no file or, for workers that cannot see the files, all.
func (s Sources) Save(entries []source.Entry, all bool) error {
	const mostWrites = 16 // side by side, since each waits for the disk
	if err := savePacked(s.Path("list"), entries); err != nil {
		return err
	}
	return cores.Try(mostWrites, len(entries), func(i int) error {
		if entries[i].Path != "" && !all {
			return nil
		}
		return s.Keep(entries[i].URL, entries[i].Read)
	})
}

// Keep copies a document once. One that cannot be read is shown to nobody, and needs no copy.
func (s Sources) Keep(url string, read func() (source.Document, error)) error {
	if _, err := os.Stat(s.CopyOf(url)); err == nil {
		return nil
	}
	if document, err := read(); err == nil {
		return savePacked(s.CopyOf(url), []source.Document{document})
	}
	return nil
}

func savePacked[Record any](path string, records []Record) error {
	data, err := disk.Pack(records)
	return cmp.Or(err, journal.MkdirInside(filepath.Dir(path)), journal.WriteInside(path, data))
}
