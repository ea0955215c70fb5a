package webui

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"time"

	"compendium/internal/base/disk"
	"compendium/internal/run"
	"compendium/library"
)

const manifestName = ".removed.json"

// removed is the manifest of a folder in the bin, which holds one work's files under the names that they had.
type removed struct {
	ID    string    `json:"-"`
	Title string    `json:"title"`
	At    time.Time `json:"at"`
	Names []string  `json:"names"`
}

func (r removed) place() string { return path.Join(run.BinName, r.ID) }

// removed lists the bin, newest first.
func (f folder) removed() (all []removed) {
	entries, _ := os.ReadDir(f.join(run.BinName)) // there may be no bin
	for _, entry := range slices.Backward(entries) {
		gone := removed{ID: entry.Name()}
		file := f.join(path.Join(gone.place(), manifestName))
		if data, err := os.ReadFile(file); err == nil && f.holds(file) && json.Unmarshal(data, &gone) == nil {
			all = append(all, gone)
		}
	}
	return all
}

// isRemoved reports whether the bin holds a name. No new run takes it, so that it can be put back.
func (f folder) isRemoved(name string) bool {
	return slices.ContainsFunc(f.removed(), func(gone removed) bool { return slices.Contains(gone.Names, name) })
}

// remove writes the manifest first, so that a crash leaves a way back. The bin is kept from git, as the files in it may have been.
func (f folder) remove(ctx context.Context, gone removed) (id string, err error) {
	gone.ID = gone.At.UTC().Format("2006-01-02-150405.000000")
	place := f.join(gone.place())
	if !f.holds(place) {
		return "", refusal{http.StatusForbidden, run.BinName + " is a link out of this folder, so nothing is moved there."}
	}
	manifest, _ := json.Marshal(gone) // our own structs always encode
	if err = os.MkdirAll(place, 0o700); err == nil {
		err = errors.Join(disk.WriteFile(place+"/.gitignore", []byte("*\n")), disk.WriteFile(place+"/"+manifestName, manifest))
	}
	if err == nil {
		err = f.move(ctx, gone.Names, ".", gone.place())
	}
	f.forget(gone)
	return gone.ID, err
}

// forget deletes a folder of the bin, unless any of its work's files is still there.
func (f folder) forget(gone removed) {
	if !slices.ContainsFunc(gone.Names, func(name string) bool { return exists(f.join(path.Join(gone.place(), name))) }) {
		_ = os.RemoveAll(f.join(gone.place())) // what stays does no harm
	}
}

// move takes those of some names that are in one folder to another, and keeps a library's index in step. It replaces nothing.
func (f folder) move(ctx context.Context, names []string, from, to string) error {
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !fs.ValidPath(name) || !exists(f.join(path.Join(from, name))) })
	var shelf string
	for _, name := range names {
		if exists(f.join(path.Join(to, name))) {
			return refusal{http.StatusConflict, "Something newer has taken the name " + name + ". Remove that first, and then put this back."}
		} else if dir, _, isEntry := library.Locate(f.join(name)); isEntry {
			shelf, err = dir, library.CheckWritable(dir)
		}
	}
	for _, name := range names {
		if err == nil {
			err = errors.Join(root.MkdirAll(path.Dir(path.Join(to, name)), 0o777), root.Rename(path.Join(from, name), path.Join(to, name)))
		}
	}
	if err == nil && shelf != "" {
		_, err = library.Reindex(context.WithoutCancel(ctx), shelf)
	}
	return err
}
